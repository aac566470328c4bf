"""Rules for the cases of an induction: their names, and what is generalized."""

import re

from rapidfuzz import fuzz

from leanwright.editing.edits import replaced, without
from leanwright.editing.tree import kind_of
from leanwright.lean.goal import describe
from leanwright.lean.syntax import Syntax
from leanwright.repair.rules.rule import Proposals
from leanwright.repair.site import Site
from leanwright.source.text import Edit

NOT_PROVIDED = r"alternative [`'](\S+)[`'] has not been provided"


def renamed_case(site: Site) -> Proposals:
    """Lean's message lists the names that would do."""
    found = site.problem.says(NOT_PROVIDED)
    problems = site.draft.problems if found else [site.problem]
    for problem in problems:
        wrong = problem.says(r"(?:invalid alternative name|case tag) [`'](\S+?)[`'][:\s](.*)")
        if not wrong:
            continue
        old, start = wrong[1], site.text.find(wrong[1], problem.start - 1)
        offered = [found[1]] if found else re.findall(r"[`']([^`'\s]+)[`']", wrong[2])
        offered += re.findall(r"^\s*• (\S+)$", wrong[2], re.M)
        suffixes = [old.split(".", at)[-1] for at in range(1, old.count(".") + 1)]
        ranked = sorted(offered, key=lambda name: (name not in suffixes, -fuzz.ratio(name, old)))
        for name in dict.fromkeys([*ranked[:6], *suffixes]):
            yield Edit(start, start + len(old), name) if start >= 0 else None


def vanished_case(site: Site) -> Proposals:
    if site.problem.says("case tag .* not found|invalid alternative name"):
        for node in (site.node, *site.tree.ancestors(site.node)):
            if kind_of(node) in ("case", "inductionAlt", "vcAlt"):
                yield without(site.text, node.start, node.stop)
                return


def fewer_names(site: Site) -> Proposals:
    if not (site.step and site.problem.says("too many variable names")):
        return
    line = site.text[site.problem.start :].partition("=>")[0]
    for word in list(re.finditer(r" +\S+", line.rstrip()))[::-1][:8]:
        yield Edit(site.problem.start + word.start(), site.problem.start + word.end(), "")


def missing_case(site: Site) -> Proposals:
    """Leaves a hole."""
    step = site.step
    if step is None or kind_of(step) not in ("induction", "cases", "funInduction", "funCases"):
        return
    lacking = [
        found[1]
        for problem in site.draft.problems
        if step.start <= problem.start < step.stop and (found := problem.says(NOT_PROVIDED))
    ]
    arms = [n for n in site.tree.find("inductionAlt") if site.tree.steps_around(n)[:1] == [step]]
    if lacking and arms:
        lead = "\n" + " " * arms[-1].column
        new = "".join(f"{lead}| {_pattern(site, step, name)} => sorry" for name in lacking)
        yield Edit(step.stop, step.stop, new)


def _pattern(site: Site, step: Syntax, case: str) -> str:
    types = (h.head for goal in site.goals for h in goal.hypotheses if h.name in step.text.split())
    for inductive in site.scope.constants(types) if site.scope else ():
        for constructor in (c for c in inductive.constructors if c.name == case):
            fields = [field for field in constructor.fields if field.explicit]
            names = [field.name or f"a{at + 1}" for at, field in enumerate(fields)]
            smaller = [n for n, f in zip(names, fields, strict=True) if f.type == inductive.name]
            if kind_of(step) == "induction":
                names += ["ih"] if len(smaller) == 1 else [f"ih_{name}" for name in smaller]
            return " ".join([case, *names])
    return case


def missing_arm(site: Site) -> Proposals:
    """Of a `match`. Leaves a hole."""
    found = site.problem.says(r"^missing cases:?\n(.*)")
    lists = [n for n in site.within_proof("matchAlts") if n.stop > site.problem.start]
    if not (found and lists):
        return
    arms = min(lists, key=lambda node: abs(node.start - site.problem.start))
    patterns = [re.sub(r"^\(([^,]*)\)$", r"\1", line) for line in found[1].strip().split("\n")]
    lead = "\n" + " " * arms.column
    yield Edit(arms.stop, arms.stop, "".join(f"{lead}| {p} => sorry" for p in patterns))


def missing_field(site: Site) -> Proposals:
    """Leaves a hole."""
    found = site.problem.says(r"^fields missing:?([^\n]*)")
    fields = [f for f in site.within_proof("structInstField") if f.start >= site.problem.start]
    if found and fields:
        lead, names = "\n" + " " * fields[0].column, re.findall(r"[`']([^`'\s]+)[`']", found[1])
        yield Edit(fields[0].start, fields[0].start, "".join(f"{n} := sorry{lead}" for n in names))


def generalize(site: Site) -> Proposals:
    for step in [*site.steps, *site.earlier]:
        targets = site.tree.find("elimTarget", within=step)
        if kind_of(step) != "induction" or not targets or not (hole := site.hole_at(step)):
            continue
        head = re.split(r"\swith\b", step.text)[0].rstrip()
        free = [
            h.name
            for h in describe(site.document, hole.states[0]).hypotheses
            if h.is_value and h.in_target and not h.hidden and h.name not in head.split()
        ]
        word = "" if "generalizing" in head else " generalizing"
        for names in dict.fromkeys([*free[::-1][:4], " ".join(free)] if free else []):
            yield Edit(step.start + len(head), step.start + len(head), f"{word} {names}")
        return


def other_intro(site: Site) -> Proposals:
    """A step that introduces or splits more than there now is."""
    step = site.step
    if step and kind_of(step) in ("intro", "rintro", "ext", "renameI", "tacticFunext___"):
        words = step.text.split()
        for at in range(len(words) - 1, 0, -1):
            yield replaced(step, " ".join(words[:at] + words[at + 1 :]))
