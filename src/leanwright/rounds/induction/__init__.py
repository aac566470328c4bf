"""Plans with no model, for Lean goals about recursive definitions."""
