"""Where a derived graph is kept for reading."""
