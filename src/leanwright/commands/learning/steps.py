"""A key step of a lesson, and how far Lean bears it out."""

from typing import Literal

from pydantic import BaseModel

from leanwright.commands.check import SNIPPET
from leanwright.commands.formalizing.vetting import split_imports
from leanwright.commands.learning.profile import Presentation
from leanwright.commands.screened_snippet import check_screened
from leanwright.errors import BadInput
from leanwright.gate.whole_file import verify
from leanwright.lean.project import ImportFailure
from leanwright.lean.workspace import Workspace
from leanwright.source.text import Source


class Step(BaseModel):
    text: str
    code: str
    label: Literal["verified", "partially-verified", "unverified"] = "unverified"
    """Of the code. Whether the text says the same is not checked."""
    problem: str = ""

    def shown(self, presentation: Presentation) -> str:
        words = f"[{self.label}] {self.text}" + (f"\n  ({self.problem})" if self.problem else "")
        code = "\n".join(f"    {line}" for line in self.code.splitlines())
        parts = {"informal": [words], "supporting": [words, code], "formal": [code, words]}
        return "\n".join(filter(None, parts[presentation]))


def checked(workspace: Workspace, text: str, code: str) -> Step:
    step = Step(text=text, code=code.strip())
    try:
        diagnostics = check_screened(workspace, step.code).diagnostics if step.code else None
    except (BadInput, ImportFailure) as refusal:
        step.problem = str(refusal)
        return step
    if diagnostics is None:
        step.problem = "it has no Lean code"
    elif errors := [d.message for d in diagnostics if d.severity == "error"]:
        step.problem = errors[0]
    else:
        holes = ["it has a hole" for d in diagnostics if d.category == "sorry"]
        step.problem = next(iter(holes or _hidden_gaps(workspace, step.code)), "")
        step.label = "partially-verified" if step.problem else "verified"
    return step


def _hidden_gaps(workspace: Workspace, code: str) -> list[str]:
    """Citing an unfinished lemma draws no warning, so code with imports goes to the gate."""
    source = Source(workspace.project.root / SNIPPET, code)
    imports, body = split_imports(workspace, source)
    if not imports:
        return []
    header = Source(source.path, code.removesuffix(body))
    return verify(workspace.project, header, source, allow_native=False).reasons
