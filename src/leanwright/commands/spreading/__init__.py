"""`--cluster`: nodes search, and the parent screens, gates and writes what they offer."""
