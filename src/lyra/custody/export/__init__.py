"""All of a person's data as JSON and Markdown, and bringing that JSON back in."""
