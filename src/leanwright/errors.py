"""Failures that reach the user. Each message gives the cause and the next step."""


class LeanwrightError(Exception):
    exit_code = 4


class BadInput(LeanwrightError):
    exit_code = 2


class FileChanged(LeanwrightError):
    """Someone else edited a file between our reading it and our writing it."""

    exit_code = 3


class EnvironmentFailure(LeanwrightError):
    """Lean, Lake, git or the machine let us down."""

    exit_code = 4


class WriteFailure(EnvironmentFailure):
    """A file could not be written, as on a full disk, and was left as it was."""


class LeanMissing(EnvironmentFailure):
    """There is no Lean at all, which `leanwright setup` can cure."""
