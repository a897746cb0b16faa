"""What a message says or asks of the things that Lyra keeps, a module for each."""
