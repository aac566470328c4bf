"""Runs a job that it is handed on a Ray cluster. Ray is imported only once one is named."""
