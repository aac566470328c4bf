"""Source files: spans, diffs, baselines, the writer and git."""
