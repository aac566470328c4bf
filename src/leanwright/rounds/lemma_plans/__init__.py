"""Rounds on a Lean goal whose plans are lemmas that a model has sketched."""
