"""Markdown with TeX in it, as HTML. Tags, links and images stay text."""

import re
import secrets

from markdown_it import MarkdownIt
from markupsafe import Markup

from leanwright.report.mathml import typeset

MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference", "code"])
HEADINGS_ABOVE = 2
"""The page's own levels."""
_INSIDE = r"(?:\\.|[^\\$`\n]|\n(?![ \t]*\n)){1,5000}?"
_DISPLAYED = r"(?:(?!\n[ \t]*\n|\\\[(?<!\\\\\[)).){1,10000}?"
# Formulas are lifted out first, since Markdown would read their `_`, `*`, `|` and `-` as its own.
PIECES = re.compile(
    r"^[ ]*(?P<fence>```+|~~~+)[^`\n]*\n.*?(?:^[ ]*(?P=fence)|\Z)"
    r"|(?<!`)(?P<ticks>`+)[^`\n]+(?P=ticks)"
    r"|\\[\\$]"
    rf"|\$\$(?P<block>{_DISPLAYED})\$\$"
    rf"|\\\[(?P<bracketed>{_DISPLAYED})\\\]"
    r"|(?P<environment>\\begin\{(?P<name>(?:equation|align|gather|multline)\*?)\}"
    rf"{_DISPLAYED}\\end\{{(?P=name)\}})"
    r"|\\\((?P<parenthesised>(?:(?!\\\(|\n[ \t]*\n).){1,5000}?)\\\)"
    rf"|\$(?P<inline>{_INSIDE})\$(?![0-9])",
    re.DOTALL | re.MULTILINE,
)


def markdown(text: str, inline: bool = False) -> Markup:
    """`inline` makes no paragraphs, headings or lists."""
    formulas: list[str] = []
    mark = f"x{secrets.token_hex(8)}"

    def lift(piece: re.Match[str]) -> str:
        block = piece["block"] or piece["bracketed"] or piece["environment"]
        if not (tex := block or piece["parenthesised"] or piece["inline"]):
            return piece[0]
        formulas.append(typeset(tex, is_block=bool(block)))
        return f"{mark}{len(formulas) - 1}x"

    parse = MARKDOWN.parseInline if inline else MARKDOWN.parse
    tokens = parse(PIECES.sub(lift, text.replace("\r\n", "\n")))
    for token in tokens:
        token.info = ""  # a fence's language would become an attribute
        if token.type.startswith("heading_"):
            token.tag = f"h{min(6, int(token.tag[1]) + HEADINGS_ABOVE)}"
        if alignment := str(token.attrs.pop("style", "")):
            token.attrs["class"] = alignment.removeprefix("text-align:")
    html = MARKDOWN.renderer.render(tokens, MARKDOWN.options, {})
    return Markup(re.sub(rf"{mark}([0-9]+)x", lambda found: formulas[int(found[1])], html))
