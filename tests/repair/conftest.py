import pytest

from leanwright.commands.options import ProvingOptions
from leanwright.commands.repair import repair
from leanwright.commands.repair_result import RepairOptions
from leanwright.editing.draft import drafts_of
from leanwright.lean.document import Document
from leanwright.lean.project import Project
from leanwright.source.text import Source


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    """The failing declarations of a text, in a Lean that stays warm from test to test."""
    root = tmp_path_factory.mktemp("drafts")
    opened = []

    def drafts(text):
        source = Source(root / "Case.lean", text)
        if opened and opened[0].accepts(source):
            opened[0].update(source, skip_proofs=False)
        else:
            while opened:
                opened.pop().close()
            opened.append(Document(Project(root), source, skip_proofs=False))
        return [draft for draft in drafts_of(opened[0]) if draft.problems]

    yield drafts
    while opened:
        opened.pop().close()


@pytest.fixture
def run_repair(workspace):
    def run(target=None, upgrade=False, hole_time=2, **options):
        proving = ProvingOptions(hole_time=hole_time, **options)
        return repair(workspace, target, RepairOptions(proving, upgrade))

    return run
