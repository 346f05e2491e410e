"""The shared catalog: many organisations and projects in one PostgreSQL database."""
