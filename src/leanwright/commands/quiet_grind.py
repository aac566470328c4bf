"""A failed `grind` prints pages of diagnostics, which take as long to make as its search took."""

from leanwright.lean.syntax import Syntax


def quietened(tree: Syntax) -> str:
    """The tactics, with `grind` told to show only its goal. A written `+verbose` still wins."""
    text = tree.source
    calls = [node for node in tree.walk() if node.kind == "Lean.Parser.Tactic.grind"]
    for call in reversed(calls):
        rest, _, later_lines = text[call.stop :].partition("\n")
        # A longer line must not move the first column of a block that goes on below.
        if "\n" not in call.text and not (rest.strip() and later_lines.strip()):
            after = call.children[0].stop
            text = f"{text[:after]} -verbose{text[after:]}"
    return text
