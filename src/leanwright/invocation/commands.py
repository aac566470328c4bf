"""Which flags each command takes, and where its types and defaults differ from `flags.py`."""

from collections.abc import Mapping
from typing import NamedTuple

from leanwright.errors import BadInput
from leanwright.invocation.flags import FLAGS, MODEL_FLAGS, ONE_CALL_FLAGS, Flag
from leanwright.invocation.kinds import Value, one_of
from leanwright.invocation.suggest import did_you_mean

Flags = Mapping[str, Flag]


class Positional(NamedTuple):
    name: str
    description: str
    required: bool = False


class Command(NamedTuple):
    summary: str
    positional: Positional | None
    flags: Flags


def _take(*names: str) -> Flags:
    return {name: FLAGS[name] for name in names}


def _vary(name: str, default: Value, *choices: str) -> Flags:
    kind = one_of(*choices) if choices else FLAGS[name].kind
    return {name: FLAGS[name]._replace(kind=kind, default=default)}


def _deprecated(flags: Flags) -> Flags:
    return {
        name: flag._replace(description=f"{flag.description} Deprecated: use autoformalize.")
        for name, flag in flags.items()
    }


_ENGINE = _take("--hole-time", "--jobs", "--allow-native", "--dry-run", "--json")
_OUTPUT = _take("--source", "--output", "--out", "--overwrite", "--level", "--presentation")
_CLAIM = _take("--claim-select", "--mathlib-template", "--no-mathlib-template", "--intent")
_DRAFT_STEP = {"--draft-mode": FLAGS["--mode"], "--draft-elab-check": FLAGS["--elab-check"]}
_DEEP = _take("--deep", "--deep-sorry-budget", "--deep-time-budget")
_CYCLE = {
    **MODEL_FLAGS,
    **_take("--commit", "--golf", "--review-source", "--review-every"),
    **_DEEP,
    **_take("--max-deep-per-cycle", "--deep-snapshot", "--deep-rollback", "--deep-scope"),
    **_take("--deep-max-files", "--deep-max-lines", "--deep-regression-gate"),
}
_UNATTENDED_CYCLE = {
    **_take("--max-cycles", "--max-stuck-cycles", "--max-total-runtime"),
    **_CYCLE,
    **_vary("--commit", "auto"),
    **_vary("--golf", "never"),
    **_vary("--deep", "stuck"),
    **_vary("--deep-sorry-budget", 2),
    **_vary("--deep-time-budget", "20m"),
    **_vary("--deep-max-files", 2),
    **_vary("--deep-max-lines", 200),
}
_OUTER_LOOP = {
    **_take("--formalize", "--source", "--claim-select"),
    "--formalize-rigor": _vary("--rigor", "sketch", "sketch", "checked")["--rigor"],
    **_vary("--statement-policy", "preserve"),
    "--formalize-out": FLAGS["--out"],
}

_TOPIC = Positional("topic", "A claim in words. Needed unless --source is given.")
_SCOPE = Positional("scope", "A file, folder or theorem. The default is the whole project.")

COMMANDS = {
    "draft": Command(
        "State an informal claim in Lean.",
        _TOPIC,
        {**_OUTPUT, **_CLAIM, **_take("--mode", "--elab-check", "--json"), **ONE_CALL_FLAGS},
    ),
    "learn": Command(
        "Explore a subject, a declaration or a file with a tutor.",
        Positional("topic", "A subject, a declaration or a file."),
        {
            **_OUTPUT,
            "--mode": Flag(one_of("auto", "repo", "mathlib"), "auto", "What to explore."),
            **_vary("--intent", "auto", "auto", "usage", "internals", "authoring", "math"),
            **_take("--verify", "--scope", "--style", "--track", "--interactive", "--adaptive"),
            **_take("--json"),
            **ONE_CALL_FLAGS,
        },
    ),
    "formalize": Command(
        "State an informal claim in Lean, then prove it.",
        _TOPIC,
        {
            **_ENGINE,
            **_OUTPUT,
            **_CLAIM,
            **_DRAFT_STEP,
            "--draft-mode": FLAGS["--mode"]._replace(default="attempt"),
            **_take("--rigor", "--verify", "--commit", "--golf"),
            **MODEL_FLAGS,
            **_DEEP,
        },
    ),
    "autoformalize": Command(
        "State and prove the claims of a source, unattended. "
        "Needs --source, --claim-select and --out.",
        None,
        {
            **_take("--source", "--claim-select", "--out", "--statement-policy"),
            **_vary("--rigor", "sketch", "checked", "sketch"),
            **_DRAFT_STEP,
            **_ENGINE,
            **_UNATTENDED_CYCLE,
            **_vary("--commit", "auto", "auto", "never"),
            **_vary("--deep", "stuck", "never", "stuck", "always"),
        },
    ),
    "prove": Command(
        "Fill sorries, asking you between cycles.",
        _SCOPE,
        {
            **_ENGINE,
            **_take("--repair-only", "--planning", "--checkpoint", "--batch-size"),
            **_CYCLE,
        },
    ),
    "autoprove": Command(
        "Fill sorries, unattended.",
        _SCOPE,
        {
            **_ENGINE,
            **_take("--repair-only", "--checkpoint", "--cluster"),
            **_vary("--planning", "on", "on", "off"),
            **_vary("--batch-size", 2),
            **_UNATTENDED_CYCLE,
            **_take("--max-consecutive-deep-cycles"),
            **_deprecated(_OUTER_LOOP),
        },
    ),
    "disprove": Command(
        "Look for a counterexample, and have Lean certify it.",
        Positional("target", "File.lean:LINE, or a declaration's name.", required=True),
        {
            **_ENGINE,
            **_vary("--max-cycles", 3),
            **_vary("--max-stuck-cycles", 2),
            "--max-runtime": FLAGS["--max-total-runtime"]._replace(default="5m"),
            **_take("--commit", "--knowledge-search-budget", "--negation-policy"),
            **ONE_CALL_FLAGS,
        },
    ),
}


def command_named(name: str) -> Command:
    if name not in COMMANDS:
        raise BadInput(
            f"no argument table for {name!r}; use one of {', '.join(COMMANDS)}"
            + did_you_mean(name, COMMANDS)
        )
    return COMMANDS[name]
