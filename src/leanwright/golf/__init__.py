"""Proposes edits to finished proofs: shorter ones, shared lemmas, and fewer axioms."""
