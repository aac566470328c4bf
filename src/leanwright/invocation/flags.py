"""Every flag, described once. `commands.py` says which command has which, and what it changes."""

from typing import NamedTuple

from leanwright.invocation.kinds import (
    BOOL,
    CADENCE,
    CLUSTER,
    COUNT,
    DURATION,
    MODEL,
    PATH,
    SELECTOR,
    TEXT,
    Kind,
    Value,
    at_least,
    one_of,
)

STARTUP = "startup-validated"
SESSION = "session-enforced"
BEST_EFFORT = "best-effort"
ADVISORY = "advisory"

PROMISES = {
    STARTUP: "fixed before any work starts",
    SESSION: "a limit that the run tracks and applies at safe points",
    BEST_EFFORT: "looked at between cycles, so a step under way can run past it",
    ADVISORY: "a hint to the planner; it may be exceeded",
}


class Flag(NamedTuple):
    kind: Kind
    default: Value
    description: str
    enforcement: str = STARTUP


_STRICTNESS = one_of("best-effort", "strict")
_DRAFTING = one_of("skeleton", "attempt")

MODEL_FLAGS = {
    "--model": Flag(MODEL, None, "PROVIDER:NAME, NAME@URL of a server, or cmd:PROGRAM."),
    "--fast-model": Flag(MODEL, None, "A cheaper model, for small steps; unset, --model."),
    "--model-tokens": Flag(at_least(0), 2_000_000, "Tokens for the run; 0 lifts it.", SESSION),
    "--model-jobs": Flag(COUNT, 4, "Model calls at once.", SESSION),
    "--model-timeout": Flag(DURATION, "5m", "Time for one model call; 0 lifts it.", SESSION),
    "--model-cache": Flag(BOOL, True, "Reuse the replies that earlier runs were given."),
}
ONE_MODEL_FLAGS = {name: flag for name, flag in MODEL_FLAGS.items() if name != "--fast-model"}
"""For a command with no step for a cheaper model."""
ONE_CALL_FLAGS = {name: flag for name, flag in ONE_MODEL_FLAGS.items() if name != "--model-jobs"}
"""For one that also makes its calls one after another."""

FLAGS = {
    **MODEL_FLAGS,
    # Statements and output
    "--source": Flag(TEXT, None, "A file or URL to read the mathematics from."),
    "--claim-select": Flag(SELECTOR, None, "Which claims of --source to take."),
    "--out": Flag(PATH, None, "The file to write, inside the working directory."),
    "--output": Flag(one_of("chat", "scratch", "file"), "chat", "Where the result goes."),
    "--overwrite": Flag(BOOL, False, "Let --out replace a file that exists."),
    "--mathlib-template": Flag(BOOL, False, "Start the file with Mathlib's header."),
    "--no-mathlib-template": Flag(BOOL, False, "Leave Mathlib's header out."),
    "--level": Flag(
        one_of("beginner", "intermediate", "expert"), "intermediate", "Whom to explain for."
    ),
    "--presentation": Flag(
        one_of("informal", "supporting", "formal", "auto"), "auto", "How much Lean to show."
    ),
    "--intent": Flag(one_of("auto", "usage", "math"), "math", "What you want to understand."),
    "--verify": Flag(_STRICTNESS, "best-effort", "Whether an unverified step halts the work."),
    "--mode": Flag(_DRAFTING, "skeleton", "State the claim only, or also try to prove it."),
    "--elab-check": Flag(_STRICTNESS, "best-effort", "Whether a draft must elaborate cleanly."),
    "--rigor": Flag(
        one_of("checked", "sketch", "axiomatic"), "checked", "What the result may leave unproved."
    ),
    "--statement-policy": Flag(
        one_of("preserve", "rewrite-generated-only", "adjacent-drafts"),
        "rewrite-generated-only",
        "What to do with a statement that needs redrafting.",
    ),
    # Teaching
    "--scope": Flag(
        one_of("auto", "file", "changed", "project", "topic"), "auto", "How widely to look."
    ),
    "--style": Flag(one_of("tour", "socratic", "exercise", "game"), "tour", "How to teach."),
    "--track": Flag(
        one_of("nng-like", "set-theory-like", "analysis-like", "proofs-reintro"),
        None,
        "The series of levels for --style=game.",
    ),
    "--interactive": Flag(BOOL, False, "With --style=socratic, hold answers back."),
    "--adaptive": Flag(one_of("on", "off"), "on", "Adjust style and level to the learner."),
    # Proving
    "--repair-only": Flag(BOOL, False, "Fix errors and leave sorries alone."),
    "--planning": Flag(one_of("ask", "on", "off"), "ask", "Whether to plan before each cycle."),
    "--review-source": Flag(
        one_of("internal", "external", "both", "none"), "internal", "Who reviews the work."
    ),
    "--review-every": Flag(CADENCE, "checkpoint", "When to review; a number counts sorries."),
    "--checkpoint": Flag(BOOL, True, "End each cycle with a checkpoint."),
    "--batch-size": Flag(COUNT, 1, "Sorries to hand to a model in one cycle.", ADVISORY),
    "--commit": Flag(one_of("ask", "auto", "never"), "ask", "Whether to commit the run's edits."),
    "--golf": Flag(one_of("prompt", "auto", "never"), "prompt", "Whether to shorten new proofs."),
    "--deep": Flag(
        one_of("never", "ask", "stuck", "always"), "never", "When to make a deep attempt."
    ),
    "--deep-sorry-budget": Flag(COUNT, 1, "Sorries in one deep attempt.", SESSION),
    "--deep-time-budget": Flag(DURATION, "10m", "Time to plan for one deep attempt.", ADVISORY),
    "--max-deep-per-cycle": Flag(at_least(0), 1, "Deep attempts in one cycle.", SESSION),
    "--max-consecutive-deep-cycles": Flag(COUNT, 2, "Cycles in a row that go deep.", SESSION),
    "--deep-snapshot": Flag(one_of("stash"), "stash", "How to save files first (reserved)."),
    "--deep-rollback": Flag(
        one_of("on-regression", "on-no-improvement", "always", "never"),
        "on-regression",
        "When to undo a deep attempt.",
    ),
    "--deep-scope": Flag(one_of("target", "cross-file"), "target", "Where deep edits may go."),
    "--deep-max-files": Flag(COUNT, 1, "Files that one deep attempt may edit.", SESSION),
    "--deep-max-lines": Flag(COUNT, 120, "Lines one deep attempt may add or delete.", SESSION),
    "--deep-regression-gate": Flag(
        one_of("strict", "off"), "strict", "Whether a regression undoes a deep attempt."
    ),
    "--max-cycles": Flag(COUNT, 20, "Stop after this many cycles.", SESSION),
    "--max-stuck-cycles": Flag(COUNT, 3, "Stop after this many stuck cycles in a row.", SESSION),
    "--max-total-runtime": Flag(
        DURATION, "120m", "Start no new cycle after this long; 0 lifts the budget.", BEST_EFFORT
    ),
    "--knowledge-search-budget": Flag(COUNT, 3, "Knowledge searches in one cycle.", SESSION),
    "--negation-policy": Flag(
        one_of("counterexample-only"), "counterexample-only", "What a refutation adds (reserved)."
    ),
    "--formalize": Flag(
        one_of("never", "restage", "auto"), "never", "Whether to draft or redraft statements."
    ),
    # The engine
    "--hole-time": Flag(DURATION, "30s", "All the Lean search that one hole gets.", SESSION),
    "--jobs": Flag(COUNT, None, "Lean processes at once; unset, what cores and memory allow."),
    "--cluster": Flag(CLUSTER, None, "A Ray cluster to search on: HOST:PORT, or auto."),
    "--allow-native": Flag(BOOL, False, "Also accept native_decide and bv_decide."),
    "--dry-run": Flag(BOOL, False, "Print the diff and write nothing."),
    "--json": Flag(BOOL, False, "Print one JSON value; all else goes to stderr."),
}
