"""The nine kinds of entry and the settings, each declared once."""
