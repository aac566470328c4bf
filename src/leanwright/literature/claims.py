"""The claims that a document marks as such, and the choice among them."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from leanwright.errors import BadInput
from leanwright.literature.blueprint import items_of
from leanwright.literature.reading import Text

KINDS = "theorem|lemma|proposition|corollary|claim|conjecture|fact|exercise|problem"
OTHER_KINDS = "definition|remark|example|notation|references"
TEX_NAMES = {kind: kind for kind in KINDS.split("|")} | {
    "thm": "theorem",
    "lem": "lemma",
    "prop": "proposition",
    "cor": "corollary",
}
_TITLE = (
    rf"(?:(?:main|key) )?(?:(?P<claim>{KINDS})|{OTHER_KINDS}|(?P<proof>proof|solution))\b"
    r"(?: +(?:[A-Z]\b|\d+)(?:\.\d+)*)?(?: *\([^\n]*?\))?"
)
# A heading; a title in bold or italics; a plain title, which needs its full stop; any heading.
OPENINGS = (
    re.compile(rf"#+ +[*_]*(?P<title>{_TITLE}[^\n]*?)[*_.: ]*$", re.I),
    re.compile(rf"([*_]+)(?P<title>{_TITLE}[^\n*]*?)[.:]?\1(?P<more> *\([^\n]*?\))?[.:]?", re.I),
    re.compile(rf"(?=[A-Z])(?i:(?P<title>{_TITLE}))(?: of [^\n:]*?)? ?[.:](?!\d)"),
    re.compile(r"#+ |---+$"),
)


class Claim(BaseModel):
    title: str
    """With its label, if it has one."""
    text: str
    proof: str = ""

    @property
    def key(self) -> str:
        """One line that stays the same until the claim's words change."""
        digest = hashlib.sha256(" ".join(self.text.split()).encode()).hexdigest()[:6]
        return f"{' '.join(self.title.split())[:40].rstrip()} #{digest}"

    @property
    def line(self) -> str:
        return f"{self.title}: {' '.join(self.text.split())}"[:96]


def marked_claims(text: Text) -> list[Claim]:
    """In document order."""
    if text.is_latex:
        return list(_environments(text.content))
    if items := items_of(text.content):
        return [
            Claim(title=item.heading, text=item.statement, proof=item.proof)
            for item in items
            if not re.fullmatch(OTHER_KINDS, item.kind, re.I)
        ]
    return _titled(text.content)


def _environments(tex: str) -> Iterator[Claim]:
    declared = re.findall(r"\\newtheorem\*?\{([^}]+)\}(?:\[[^\]]*\])?\{([^}]+)\}", tex)
    names = TEX_NAMES | dict(declared)
    wanted = "|".join(re.escape(n) for n, shown in names.items() if re.search(KINDS, shown, re.I))
    environment = (
        rf"\\begin\{{({wanted})(\*?)\}}(?:\s*\[((?:[^\[\]]|\[[^\]]*\])*)\])?(.*?)\\end\{{\1\2\}}"
        r"(?:\s*\\begin\{proof\}(.*?)\\end\{proof\})?"
    )
    counts: Counter[str] = Counter()
    for name, _, title, body, proof in re.findall(environment, tex, re.S):
        counts[kind := names[name].title()] += 1
        label = re.search(r"\\label\{([^}]*)\}", body)
        # TeX's own numbers depend on the style, so a claim is counted only if it has no name.
        parts = [f"({title})" if title else "", label[1] if label else ""]
        yield Claim(
            title=f"{kind} {' '.join(filter(None, parts)) or counts[kind]}",
            text=(body.replace(label[0], "", 1) if label else body).strip(),
            proof=proof.strip(),
        )


def _titled(text: str) -> list[Claim]:
    blocks: list[tuple[dict[str, str | None], list[str]]] = [({}, [])]
    is_code = False
    for line in (re.sub(r"^[ \t>]*", "", line) for line in text.split("\n")):
        is_code ^= line.startswith("```")
        opening = None if is_code else next(filter(None, (o.match(line) for o in OPENINGS)), None)
        if opening:
            blocks.append((opening.groupdict(), []))
        blocks[-1][1].append(line[opening.end() if opening else 0 :])
    claims: list[Claim] = []
    for (found, lines), (following, after) in zip(blocks, [*blocks[1:], ({}, [])], strict=True):
        if found.get("claim") and (body := "\n".join(lines).strip()):
            proof = "\n".join(after).strip() if following.get("proof") else ""
            title = f"{found['title']}{found.get('more') or ''}"
            claims.append(Claim(title=title, text=body if proof else _statement(body), proof=proof))
    return claims


def _statement(body: str) -> str:
    """With no proof to end it, a claim ends with the first paragraph that ends a sentence and is
    followed by no formula, list or conclusion."""
    return re.split(r"(?<=[.?])[*_$]*\n\s*\n(?=[A-Z])(?!Then|Show|Prove|Moreover)", body)[0]


def selected(claims: Sequence[Claim], selector: str | None) -> list[Claim]:
    """`selector` is `first`, `named:TEXT` or `regex:PATTERN`. With none, all."""
    how, _, wanted = (selector or "regex:").partition(":")
    if selector == "first":
        chosen = list(claims[:1])
    elif how == "named":
        chosen = [claim for claim in claims if wanted.casefold() in claim.title.casefold()]
    elif how == "regex":
        try:
            chosen = [claim for claim in claims if re.search(wanted, claim.text)]
        except re.error as error:
            raise BadInput(f"{wanted!r} is no regular expression ({error}); mend it") from error
    else:
        raise BadInput(f"{selector!r} selects nothing; write first, named:TEXT or regex:PATTERN")
    if not chosen:
        raise BadInput(f"no claim fits {selector}; choose among these:\n{listing(claims)}")
    return chosen


def listing(claims: Sequence[Claim]) -> str:
    return "\n".join(f"{number:>3}. {claim.line}" for number, claim in enumerate(claims, 1))
