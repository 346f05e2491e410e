"""Answers, written once against the store protocol."""
