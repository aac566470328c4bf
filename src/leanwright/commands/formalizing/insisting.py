"""Asks a model again after a fault, where nothing can go on without its reply."""

from collections.abc import Callable

from leanwright.models import Model, ModelFault
from leanwright.models.prompting import Shape

ATTEMPTS = 3


def insist(
    model: Model, shape: type[Shape], prompt: str, tell: Callable[[str], None] = lambda text: None
) -> Shape:
    """Raises the last attempt's fault. The others are in the run's usage, and are told."""
    for _ in range(ATTEMPTS - 1):
        try:
            return model.ask_for(shape, prompt)
        except ModelFault as fault:
            tell(f"({fault})")
    return model.ask_for(shape, prompt)
