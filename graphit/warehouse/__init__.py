"""Databases: reading their tables, writing SQL for them, and running it."""
