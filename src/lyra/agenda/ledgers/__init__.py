"""Ledgers: small tables with dated rows and typed fields."""
