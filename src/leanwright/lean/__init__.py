"""Lean itself: toolchain, project, driver processes and the files that they hold open."""
