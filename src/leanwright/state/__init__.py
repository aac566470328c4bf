"""Settings and run records."""
