"""Taking inbox items to the user's channels, and acting on the answers."""
