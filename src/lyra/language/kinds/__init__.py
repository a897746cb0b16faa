"""What kind of message a text is, whatever it is about."""
