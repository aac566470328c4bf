"""Puts the page together."""

import base64
import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from leanwright.errors import BadInput
from leanwright.report.diffs import file_diffs
from leanwright.report.plan_tree import PlanTree
from leanwright.report.prose import markdown
from leanwright.report.results import Item, Result, counted, tone
from leanwright.rounds.memory import Memory
from leanwright.state.run_record import RunRecord, TreeLink

PLANS_ON_A_PAGE = 6000
PLANS_IN_A_TREE = range(6, 401)
OPEN_UP_TO = 12
"""With more items than this, each starts folded."""
SLOWEST = 5
PHASES = {
    "search": "Searching for proofs",
    "deep": "Plans and lemmas",
    "repair": "Repairing",
    "refute": "Seeking counterexamples",
    "golf": "Shortening proofs",
    "model": "Working with a model",
    "cluster": "Waiting for the cluster",
    "gate": "Checking at the gate",
    "open": "Opening files",
    "lake": "Lake builds",
    "commit": "Committing",
    "driver": "Compiling the driver, once",
}
STOPS = {
    None: "it was still running, or was killed",
    "completion": "it ran to its end",
    "queue-empty": "nothing was left to try",
    "max-stuck": "it stopped gaining",
    "max-cycles": "it reached --max-cycles",
    "max-iterations": "it reached --max-iterations",
    "max-runtime": "it ran out of time",
    "user-stop": "it was interrupted",
}


@dataclass
class Row:
    number: int
    item: Item
    tree: PlanTree | None


def page(name: str, root: Path, record: RunRecord, result: Result) -> str:
    memory = Memory(root / ".leanwright" / "memory")
    rows = [
        Row(number, item, _tree(memory, link))
        for number, (item, link) in enumerate(_linked(record, result))
    ]
    prose_tree = _tree(Memory(root / "memory"), result.solution.tree) if result.solution else None
    trees = list(filter(None, [prose_tree, *(row.tree for row in rows)]))
    share = PLANS_ON_A_PAGE // max(1, len(trees))
    for tree in trees:
        tree.prune(min(max(share, PLANS_IN_A_TREE[0]), PLANS_IN_A_TREE[-1]))
    by_file: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: (row.item.file, row.item.line or 0)):
        by_file.setdefault(row.item.file, []).append(row)
    seconds = result.seconds if record.seconds is None else record.seconds
    style, script = (_asset(f"page.{kind}") for kind in ("css", "js"))
    return (
        _templates()
        .get_template("page.html")
        .render(
            name=name,
            project=root.resolve().name,
            command=record.command,
            began=datetime.fromtimestamp(record.counters.started, UTC),
            seconds=seconds,
            stopped=STOPS.get(result.stop_reason),
            result=result,
            by_file=by_file,
            prose_tree=prose_tree,
            is_short=len(rows) <= OPEN_UP_TO,
            slowest=sorted(rows, key=lambda row: -row.item.seconds)[:SLOWEST],
            phases=_phases(record.phases, seconds),
            style=style,
            script=script,
            policy=f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}; "
            "base-uri 'none'; form-action 'none'",
        )
    )


def _linked(record: RunRecord, result: Result) -> Iterator[tuple[Item, TreeLink | None]]:
    """Records without `seconds` have no links either, but deep mode's naming gives them."""
    began, seen = record.counters.started, set[str]()
    for item in result.items:
        link, problem_id = item.tree, f"{item.file}/{item.declaration}".replace("..", "_")
        if record.seconds is None and result.deep_runs and problem_id not in seen:
            seen.add(problem_id)
            link = TreeLink(problem_id=problem_id, began=began, ended=began + result.seconds + 1)
        yield item, link


def _tree(memory: Memory, link: TreeLink | None) -> PlanTree | None:
    try:
        tree = link and PlanTree(memory, link)
    except BadInput:
        return None
    return tree if tree and (tree.roots or tree.counterexamples) else None


def _phases(phases: Mapping[str, float], total: float) -> dict[str, float]:
    """The longest first, without those too short to see."""
    longest = sorted(phases.items(), key=lambda entry: -entry[1])
    shown = {PHASES.get(name, name): seconds for name, seconds in longest if seconds > total / 500}
    rest = total - sum(shown.values())
    return shown | {"Everything else": rest} if shown and rest > total / 500 else shown


def _duration(seconds: float) -> str:
    if seconds < 59.95:
        return f"{seconds:.{2 if seconds < 1 else 1}f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("leanwright.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "counted": counted,
        "duration": _duration,
        "file_diffs": file_diffs,
        "markdown": markdown,
        "tone": tone,
    }
    return templates


def _asset(name: str) -> Markup:
    return Markup((files("leanwright.report") / "templates" / name).read_text("utf-8"))


def _source(text: str) -> str:
    """How a Content-Security-Policy admits exactly this inline text."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
