"""One module for each database engine. Nothing else in Lyra asks which one is in use."""
