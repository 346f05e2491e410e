"""The files, the index's freshness, the one writer and the public API."""
