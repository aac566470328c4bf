"""Reads the command line, calls `leanwright.commands` and shows the result."""
