"""Reminders as an ICS feed, and the user's own calendars read from ICS."""
