"""How well the moment of a message is read."""
