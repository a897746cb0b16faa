"""Building prompts within a backend's limits. Their wording is in `turn/prompts/`."""
