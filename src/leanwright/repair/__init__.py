"""Proposers that mend a broken proof with a small edit, keeping the rest of it."""
