"""Alembic's entry point. The connection arrives inside a transaction that the caller ends."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="lyra_version")
context.run_migrations()
