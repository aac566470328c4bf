import shutil

import pytest

from leanwright.commands.autoprove import autoprove
from leanwright.commands.options import DeepOptions, ProvingOptions
from leanwright.models import ModelChoice, Models


@pytest.fixture
def case(lone):
    """The one file of a workspace that stays warm, with no state left from earlier tests."""
    shutil.rmtree(lone.project.root / ".leanwright", ignore_errors=True)
    return lone.project.root / "Case.lean"


@pytest.fixture
def models_for(lone):
    return lambda *models, **how: Models(
        lone.project.root, ModelChoice(*(model.name for model in models), **how)
    )


@pytest.fixture
def prove(lone, case, models_for):
    """With so little search that every hole reaches the model."""

    def run(text, model, deep=None, choice=None, **options):
        case.write_bytes(text.encode())
        models, deep = models_for(model, **choice or {}), deep or DeepOptions("never")
        return autoprove(lone, case, ProvingOptions(0.1, models=models, deep=deep, **options))

    return run
