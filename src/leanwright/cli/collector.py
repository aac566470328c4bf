"""By default Python's collector goes over every imported object many times, and again at exit."""

import atexit
import gc

USUAL = gc.get_threshold()
WHILE_IMPORTING = 100_000


def spare_imports() -> None:
    gc.set_threshold(WHILE_IMPORTING)
    atexit.register(gc.freeze)


def imports_are_done() -> None:
    """The work's garbage holds whole files, so from here on it must go promptly."""
    if gc.get_threshold() != USUAL:
        gc.freeze()
        gc.set_threshold(*USUAL)
