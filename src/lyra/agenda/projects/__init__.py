"""Projects, with their decisions and tasks, and the talk about them."""
