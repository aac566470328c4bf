"""Known error texts, the most specific first, each with its cause and its fix."""

import re

from pydantic import BaseModel

from leanwright.lean.classify import ERROR_CLASSES


class Explanation(BaseModel):
    cause: str
    fix: str


REPAIR = "`leanwright repair FILE` often mends it"
SPECIFIC = (
    (
        r"incompatible header|compiled with a different|invalid header",
        "An .olean file was built by another version of Lean.",
        "Make lean-toolchain match your dependencies', then run `lake clean` and `lake build`; "
        "with Mathlib, run `lake exe cache get` first.",
    ),
    (
        r"object file .* does not exist|imports are out of date",
        "An imported module has not been built since it changed.",
        "Run `lake build`, and open the file again.",
    ),
    (
        r"unknown (module prefix|package)",
        "Lean cannot find the library that an import names.",
        "Run from the project's root, through `lake env lean`. Check that the lakefile requires "
        "the library, and run `lake build`.",
    ),
    (
        r"bad import|no such file or directory.*\.lean|import cycle|build cycle detected",
        "An import names a module that is missing, or that imports this one.",
        "Check its spelling and case. After a version bump, run `leanwright repair --upgrade`.",
    ),
    (
        r"cannot import non-.?module|invalid .?import.? command",
        "An import stands after a command, or a `module` file imports one that is not a module.",
        "Put the imports first, and begin each imported file with `module` if this one does.",
    ),
    (
        r"manifest (is )?out of date|missing manifest|not in manifest",
        "The lakefile and lake-manifest.json disagree about the dependencies.",
        "Run `lake update NAME` for the dependency that changed.",
    ),
    (
        r"no default toolchain|toolchain .*not installed|(lean|lake|elan): (command )?not found",
        "No Lean is installed for this project, or it is not on PATH.",
        "Run `leanwright setup`, or install the pinned toolchain with elan.",
    ),
    (
        r"no configuration file|lakefile\.(lean|toml).* (not found|does not exist)",
        "Lake was run outside a project.",
        "Change to the folder that has the lakefile.",
    ),
    (
        r"mk_all|Mathlib\.lean.* out of date",
        "A root file does not list every module.",
        "Run `lake exe mk_all`.",
    ),
    (
        r"declaration uses .?sorry",
        "The declaration has a hole.",
        "`leanwright goals` shows it, and `leanwright autoprove` searches for a proof.",
    ),
    (
        r"motive is not type correct",
        "The term that `rw` would replace occurs in the type of another.",
        "Use `simp only [...]` or `subst`, or generalize the dependent term first.",
    ),
    (
        r"did not find (an occurrence|instance) of the pattern",
        "`rw` matches by syntax, and the goal does not have the lemma's left side as written.",
        "Check the direction (`←`) and implicit arguments; under a binder, use `simp only [...]`.",
    ),
    (
        r"(simp|simp_all|dsimp).? made no progress",
        "No simp lemma applies here.",
        f"Drop the step, or name the definitions to unfold; {REPAIR}.",
    ),
    (
        r"no goals",
        "An earlier step has already closed the goal.",
        f"Delete this step; {REPAIR}.",
    ),
    (
        r"omega could not prove|linarith failed",
        "The goal does not follow by linear arithmetic from the hypotheses in sight.",
        "State the missing bound with `have`. `leanwright disprove` tests whether it is true.",
    ),
    (
        r"fail(ed)? to (show|prove) termination",
        "Lean found no argument that shrinks at each recursive call.",
        "Name one with `termination_by`, and prove that it shrinks in `decreasing_by`.",
    ),
    (
        r"consider marking it as .?noncomputable|failed to compile definition",
        "The definition uses choice, or something else that has no code.",
        "Mark it `noncomputable`.",
    ),
    (
        r"has already been declared",
        "The name is taken, in this file or by an import.",
        "Rename it. If the library has gained it, run `leanwright repair --upgrade`.",
    ),
    (
        r"has been deprecated",
        "The library has renamed this.",
        "`leanwright repair --upgrade` puts the new names in.",
    ),
    (
        r"unknown tactic",
        "The tactic is misspelt, is Lean 3's, or is in a module that the file does not import.",
        f"Check its spelling and import its module; {REPAIR}.",
    ),
    (
        r"unexpected (token|end of input|identifier)",
        "The text does not parse.",
        "Look just before this place for an unclosed bracket, wrong indentation or Lean 3 syntax.",
    ),
)
CLASSES = {
    "timeout": ("A step used up its heartbeats.", "Narrow it to `simp only [...]`, or split it"),
    "recursion_depth": ("A step looped.", "Look for simp lemmas that undo each other"),
    "app_type_mismatch": ("An argument has the wrong type.", "Check the arguments' order"),
    "type_mismatch": ("A term's type is not the one needed.", "Try `.symm`, a cast or `simpa`"),
    "synth_implicit": ("An implicit argument is not determined.", "Give it as `(name := value)`"),
    "unsolved_goals": ("The proof ends with goals open.", "Add steps for the goals shown"),
    "unknown_ident": (
        "No such name is in scope.",
        "Check the imports and namespaces; `leanwright search NAME` finds near names",
    ),
    "synth_instance": (
        "No instance of this class is in scope.",
        "Import or assume it; for `Decidable`, use `classical`",
    ),
    "type_expected": ("A term stands where a type should.", "Check the binder's `:` and brackets"),
}


def explain(text: str) -> Explanation | None:
    general = (
        (pattern, CLASSES[name][0], f"{CLASSES[name][1]}; {REPAIR}.")
        for name, pattern in ERROR_CLASSES
        if name in CLASSES
    )
    plain = " ".join(text.split())
    for pattern, cause, fix in (*SPECIFIC, *general):
        if re.search(pattern, plain, re.I):
            return Explanation(cause=cause, fix=fix)
    return None
