"""Language models: calls, their limits, their cache and their prompts.

A model only proposes. Nothing that it says is trusted, and a `ModelFault` costs one attempt.
"""

from leanwright.models.choice import ModelChoice
from leanwright.models.faults import ModelFault
from leanwright.models.model import Model, Models
from leanwright.models.prompting import code_in, prompt
from leanwright.models.usage import Usage

__all__ = ["Model", "ModelChoice", "ModelFault", "Models", "Usage", "code_in", "prompt"]
