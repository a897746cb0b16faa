"""Putting what was read into the database, in ways that are safe to repeat."""
