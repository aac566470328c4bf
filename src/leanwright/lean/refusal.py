"""Syntax that we never elaborate on another's word, since it runs code or weakens checking."""

from leanwright.lean.syntax import Syntax

RUNS_CODE = frozenset(
    {"run_tac", "run_cmd", "run_elab", "run_meta", "run_conv", "run_tacq", "by_elab", "by_elabq"}
    | {"#eval", "#eval!", "#guard", "#guard_expr", "#guard_msgs", "#exit", "eval%", "include_str"}
    | {"macro", "macro_rules", "elab", "elab_rules", "syntax", "notation", "declare_syntax_cat"}
    | {"initialize", "builtin_initialize", "simproc", "dsimproc", "simproc_decl", "dsimproc_decl"}
    | {"unsafe", "implemented_by", "extern", "axiom", "idbg", "plausible", "#test", "polyrith"}
    | {"#leansearch", "#loogle", "#search", "#statesearch"}
)
NATIVE = frozenset({"native_decide", "bv_decide", "bv_decide?", "bv_check"})
UNSAFE_NAMES = frozenset({"unsafeIO", "unsafeBaseIO", "unsafeEIO", "unsafeCast", "lcProof"})
NATIVE_NAMES = frozenset({"ofReduceBool", "ofReduceNat", "reduceBool", "reduceNat"})
HARMLESS_OPTIONS = (
    *("pp.", "trace.", "linter.", "backward.", "synthInstance.", "exponentiation.", "tactic."),
    *("maxRecDepth", "maxHeartbeats", "autoImplicit", "relaxedAutoImplicit", "diagnostics"),
    *("grind.", "simprocs", "smartUnfolding", "mvcgen.", "aesop.", "hygiene"),
)
ATTRIBUTES = frozenset(
    {"simp", "grind", "ext", "congr", "refl", "symm", "trans", "coe", "norm_cast", "push_cast"}
    | {"reducible", "semireducible", "irreducible", "inline", "specialize", "instance", "expose"}
    | {"match_pattern", "elab_as_elim", "induction_eliminator", "cases_eliminator", "deprecated"}
    | {"simps", "to_additive", "gcongr", "mono", "fun_prop", "continuity", "measurability"}
)


def refusal(tree: Syntax, allow_native: bool) -> str | None:
    """Why this syntax must not be elaborated, if it must not."""
    for node in tree.walk():
        if node.kind.endswith(".letRecDecl") and any(node.outermost("Lean.Parser.Term.attributes")):
            return "an attribute on a `let rec` may register code to run"
        if node.kind.startswith("Aesop.") and node.text == "tactic":
            return "Aesop's `tactic` rules run code"
    tokens = [node for node in tree.walk() if node.kind in ("atom", "ident")]
    words = [token.text.replace("«", "").replace("»", "") for token in tokens]
    for token, previous, word, following in zip(
        tokens, ["", *words], words, [*words[1:], ""], strict=False
    ):
        is_keyword, last = token.kind == "atom", word.rpartition(".")[2]
        if word in RUNS_CODE if is_keyword else last in UNSAFE_NAMES:
            return f"`{word}` runs code or bypasses the kernel"
        if word in ("extern", "implemented_by", "init") and previous in ("@[", "[", ","):
            return f"`{word}` runs code"
        configures_native = word == "native" and (previous in ("+", ".") or following == ":=")
        is_native = word in NATIVE if is_keyword else last in NATIVE_NAMES or configures_native
        if is_native and not allow_native:
            return f"`{word}` runs compiled code; --allow-native admits it"
        if word == "set_option" and not following.startswith(HARMLESS_OPTIONS):
            return f"`set_option {following}` may weaken checking"
        # Lean evaluates a `config := …` term, which could set `native` without naming it.
        if word == "config" and following == ":=" and "decide" in words and not allow_native:
            return "`decide` with a `config` may run compiled code; use `+kernel` and the like"
    return None


def attribute_refusal(tree: Syntax) -> str | None:
    for node in tree.walk():
        if node.kind == "Lean.Parser.Term.attrInstance":
            words = (n.text for n in node.children[-1].walk() if n.kind in ("atom", "ident"))
            if (word := next(words, "")) not in ATTRIBUTES:
                return f"the attribute `{word}` may register code for Lean to run"
    return None
