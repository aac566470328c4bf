"""Draws a run's record as one self-contained HTML page."""
