"""A proof in prose, as a series of items that each have a statement and a proof."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

HEADING = re.compile(r"^# +(\w+) +(\S.*?) *\n\s*^## +statement *$", re.M | re.I)
PROOF = re.compile(r"^## +proof *$", re.M | re.I)


class Item(NamedTuple):
    kind: str
    label: str
    statement: str
    proof: str

    @property
    def heading(self) -> str:
        return f"{self.kind} {self.label}"


def written(items: Sequence[Item]) -> str:
    return "\n".join(
        f"# {item.heading}\n\n## statement\n\n{item.statement}\n\n## proof\n\n{item.proof}\n"
        for item in items
    )


def items_of(text: str, problem: str = "") -> list[Item]:
    """An item that states `problem` is read whole, whatever headings the problem has."""
    items, heading = [], HEADING.search(text)
    while heading:
        start = len(text) - len(text[heading.end() :].lstrip())
        body = start + len(problem) * text.startswith(problem, start)
        following = HEADING.search(text, body)
        stop = following.start() if following else len(text)
        proof = PROOF.search(text, body, stop)
        middle, resume = proof.span() if proof else (stop, stop)
        items.append(
            Item(heading[1], heading[2], text[start:middle].strip(), text[resume:stop].strip())
        )
        heading = following
    return items


def layout_faults(text: str, problem: str) -> Iterator[str]:
    """What can be told without judging the mathematics."""
    items = items_of(text, problem)
    if not items:
        yield "it has no item; write each as `# KIND LABEL`, `## statement` and `## proof`"
        return
    if items[-1].statement != problem:
        yield "the last item's statement must be the whole problem, word for word"
    for label, following in pairwise(sorted(item.label for item in items)):
        if label == following:
            yield f"two items are labelled {label}"
    for at, item in enumerate(items):
        if not (item.statement and item.proof):
            yield f"{item.heading} needs both a statement and a proof"
        # A label such as `1` or `main` is an ordinary word too.
        for later in (other.label for other in items[at + 1 :] if ":" in other.label):
            if re.search(rf"{re.escape(later)}(?![\w-])", item.proof):
                yield f"{item.heading} uses {later}, which comes after it"
