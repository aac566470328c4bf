import json

import pytest
from pydantic import ValidationError
from scripted_model import Status, when

from leanwright.commands.disprove import DisproveOptions, Guide, disprove
from leanwright.models import ModelChoice, Models
from leanwright.refute.scripts import Script, run_script

HIDDEN = "theorem t (n : Nat) : n * n ≠ 1524157875019052100 := sorry\n"


class Asks(Guide):
    def __init__(self, method, may_run=None):
        self.method, self.may_run, self.menus = method, may_run, []

    def choose(self, cycle, menu):
        self.menus.append(menu)
        return self.method


def refuted_with(model, folder, workspace, guide):
    folder.write("A.lean", HIDDEN)
    models = Models(workspace.project.root, ModelChoice(model.cmd, cache=False))
    return disprove(workspace, "t", DisproveOptions(models=models), guide)


def test_a_suggested_witness_is_certified_and_no_other_suggestion_counts(folder, scripted):
    marker = folder.root / "ran"
    runs_code = f'by run_tac IO.FS.writeFile "{marker}" ""'
    model = scripted({"candidates": [[runs_code], ["sorry"], ["3", "4"], ["7"], ["1234567890"]]})
    folder.write("A.lean", HIDDEN)
    flags = [f"--model={model.cmd}", "--json", "--max-cycles=3"]
    result = json.loads(folder.leanwright("disprove", "t", *flags).stdout)
    assert [row["method"] for row in result["cycles"]] == ["enumerate", "plausible", "suggest"]
    assert (result["outcome"], result["witness"]) == ("REFUTED", {"n": "1234567890"})
    assert not marker.exists() and result["usage"]["faults"][0]["count"] == 2


def test_a_script_runs_only_once_approved(folder, workspace, scripted):
    marker = folder.root / "ran"
    text = f"import math\nopen({str(marker)!r}, 'w')\nprint('n =', math.isqrt(1524157875019052100))"
    replies = {
        "short program": {"language": "python", "text": text},
        "n = 1234567890": {"candidates": [["1234567890"]]},
    }
    model, shown = scripted(when(replies)), []
    declined = refuted_with(model, folder, workspace, Asks("external", shown.append))
    assert (declined.outcome, shown[0].text, marker.exists()) == ("INCONCLUSIVE", text, False)
    approved = refuted_with(model, folder, workspace, Asks("external", lambda script: True))
    assert approved.outcome == "REFUTED" and marker.exists()


def test_a_failing_model_costs_its_cycle_and_no_script_is_offered_unattended(
    folder, workspace, scripted
):
    guide = Asks("suggest")
    model = scripted(Status(500, "overloaded"), {"candidates": [["1234567890"]]})
    result = refuted_with(model, folder, workspace, guide)
    assert "overloaded" in result.cycles[0].error and result.outcome == "REFUTED"
    assert "suggest" in guide.menus[0] and "external" not in guide.menus[0]


def test_a_script_is_stopped_sees_no_key_and_hides_nothing(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "secret")
    script = Script(language="bash", text='echo "[$OPENAI_API_KEY]"; sleep 1000')
    assert run_script(script, seconds=3) == "[]\n"
    with pytest.raises(ValidationError):
        Script(language="bash", text="echo one\x1b[2K\recho two")
