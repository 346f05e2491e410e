"""YAML and SQL text to values with positions, and back."""
