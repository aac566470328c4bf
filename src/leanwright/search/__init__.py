"""Finds proofs with no model."""
