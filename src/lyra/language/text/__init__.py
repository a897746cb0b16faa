"""Preparing, measuring and cutting text, whatever it says."""
