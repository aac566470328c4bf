"""The judge: the only source of "proved". `docs/trust.md` says what it assumes."""
