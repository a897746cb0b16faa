"""The parts of a turn, one a file. They never call each other."""
