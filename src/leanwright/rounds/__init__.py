"""Recursive proving: plans, sub-provers and their shared memory."""
