"""The library API: one module for each command."""
