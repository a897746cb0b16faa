"""Notes: Markdown with titles, tags and revisions."""
