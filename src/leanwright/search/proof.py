"""A proof as a tree of tactics, and its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from leanwright.lean.holes import State
from leanwright.search.script import PLACEHOLDER

ARM = re.compile(r"=> \?_$", re.M)
SHORT = 72
"""Steps that fit in this many columns may share a line."""


@dataclass(frozen=True)
class Proof:
    tactic: str
    children: tuple["Proof", ...] = ()
    kind: str = ""
    state: State | None = field(default=None, compare=False)
    """Where it runs."""
    joint: bool = False
    """It leaves several goals that its one child works through in order."""

    def walk(self) -> Iterator["Proof"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def text(self, tidy: bool = True) -> str:
        """Without `tidy` it is exactly the steps that the search ran."""
        parts = [child.text(tidy) for child in self.children]
        if tidy and (tidied := _tidied(self.tactic, parts, self.joint)):
            return tidied
        if len(parts) <= 1:
            return "\n".join([self.tactic, *parts])
        return "\n".join([self.tactic, *map(_named_bullet if tidy else bullet, parts)])


def indented(text: str, columns: int) -> str:
    """All lines but the first."""
    return text.replace("\n", "\n" + " " * columns)


def bullet(text: str) -> str:
    return "· " + indented(text, 2)


def _named_bullet(text: str) -> str:
    first, _, rest = text.partition("\n")
    if rest and first.startswith("rename_i "):
        return _attach(f"next {first.removeprefix('rename_i ')} =>", rest)
    return bullet(text)


def _tidied(tactic: str, parts: list[str], joint: bool) -> str | None:
    if joint or not parts:
        return None
    if len(ARM.findall(tactic)) == len(parts):
        remaining = iter(parts)
        lines = tactic.split("\n")
        return "\n".join(
            _attach(line[:-3], next(remaining)) if ARM.search(line) else line for line in lines
        )
    if len(parts) == 2 and tactic.endswith(f":= {PLACEHOLDER}"):
        return _attach(tactic.removesuffix(PLACEHOLDER) + "by", parts[1]) + "\n" + parts[0]
    is_plain = "\n" not in parts[0] and not re.search(
        r"\bby\b|=>|;", tactic + parts[0].replace("<;>", "")
    )
    if len(parts) > 1 and len(set(parts)) == 1 and is_plain and len(tactic + parts[0]) < SHORT:
        return f"{tactic} <;> {parts[0]}"
    return None


def _attach(head: str, body: str) -> str:
    last = head.rpartition("\n")[2]
    if "\n" not in body and len(last + body) < SHORT:
        return f"{head} {body}"
    depth = len(head) - len(head.lstrip(" ")) + 2
    return head + indented("\n" + body, depth)
