"""What a new Lean or library version needs outside proofs. No statement changes meaning."""
