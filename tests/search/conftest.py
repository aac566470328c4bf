import pytest

from leanwright.search.prover import Prover
from leanwright.source.text import Source


@pytest.fixture
def prove(folder, workspace):
    """Searches the last hole of a text, and gives the proof and the kinds of move that paid."""

    def search(text, seconds=10):
        with workspace.open(Source.read(folder.write("Case.lean", text))) as document:
            prover = Prover()
            found = prover.prove(document, document.holes[-1], seconds)
        tallies = prover.experience.ledger.tallies
        return found and found.tactics, {kind for kind, tally in tallies.items() if tally.paid}

    return search
