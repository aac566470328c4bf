"""A Lean 4 proving engine. The library API is `leanwright.commands`."""
