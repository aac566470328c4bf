"""Recursive proving of a problem in prose. Its verdicts are a model's, never Lean's."""
