"""One turn of conversation: parts that meet only on a `TurnContext`, and a runner."""
