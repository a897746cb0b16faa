"""Reminders and their delivery, calendars, and the notebook."""
