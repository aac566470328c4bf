"""Counterexamples: finds them by testing, and has Lean certify them."""
