"""Reminders: noticing them in talk, keeping them, and bringing them up."""
