"""From a claim in words to a Lean statement, for `draft`, `formalize` and `autoformalize`."""
