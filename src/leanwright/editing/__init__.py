"""A written proof as a tree, edits that keep its layout, and what Lean says of the result."""
