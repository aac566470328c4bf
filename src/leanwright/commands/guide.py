"""The choices in a proving run that are a user's."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from leanwright.commands.options import ProvingOptions
from leanwright.commands.summary import HoleResult, Plan, Summary

RerunAnswer = Literal["review", "restate", "retry"]


class Guide:
    """This one is for an unattended run: it goes on, and says no to all that needs consent.

    It is called only from the thread that started the run.
    """

    is_present = False
    """If so, a cycle's holes are listed before its plan, so that their goals can be shown."""

    def approves(self, plan: Plan, holes: Sequence[HoleResult]) -> bool:
        return True

    def on_rerun(self, hole: HoleResult, refusal: str) -> RerunAnswer:
        """The hole was stuck before, and nothing has changed. `restate` ends the run."""
        return "review"

    def may_go_deep(self, holes: Sequence[HoleResult]) -> bool:
        """Under `--deep=ask`."""
        return False

    def may_also_edit(self, files: Sequence[Path]) -> bool:
        """Under `--deep-scope=cross-file`: files that hold the lemmas of a conditional proof."""
        return True

    def sees(self, diff: str) -> None:
        """What a cycle changed in one file."""

    def may_commit(self, subject: str) -> bool:
        return True

    def outside_review(self, briefing: str) -> str | None:
        """The reviewer's answer, if there is one."""
        return None

    def may_refute(self, hole: HoleResult) -> bool:
        """Whether to add `T_counterexample` and `T_salvaged` for a statement under suspicion."""
        return False

    def wants_golf(self) -> bool:
        """Under `--golf=prompt`."""
        return False

    def goes_on(self, summary: Summary, options: ProvingOptions) -> ProvingOptions | None:
        """The options for the next cycle. `None` stops the run."""
        return options
