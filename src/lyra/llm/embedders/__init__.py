"""Turning text into vectors: in this process, or on one of the user's backends."""
