"""All that differs between SQLite and PostgreSQL. Nothing else asks which one is in use."""
