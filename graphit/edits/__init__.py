"""An intent to a change of text."""
