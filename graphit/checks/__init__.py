"""A graph to diagnostics."""
