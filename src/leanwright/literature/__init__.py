"""Mathematics in prose: reading documents, the claims that they mark, and theorem search."""
