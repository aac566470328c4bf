"""TeX as MathML that holds nothing but mathematics."""

import re
import unicodedata
from contextlib import suppress
from itertools import pairwise
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

MAX_CHARACTERS = 10_000
DEFINES_MACROS = re.compile(r"\\(def|(re)?new(command|environment))(?![A-Za-z])")
"""A few of these can expand without end."""
ALIGNED = re.compile(r"(\\(?:begin|end))\s*\{(?:aligned|align|eqnarray\*?)\}")
CENTRED = re.compile(r"(\\(?:begin|end))\s*\{(?:gather\*?|gathered|multline\*?)\}")
UNSHOWN = re.compile(
    r"\\(?:begin|end)\s*\{equation\*?\}|\\label\s*\{[^{}]*\}|\\qedhere"
    r"|(?<=\\\\)\[-?[0-9.]+[a-z]{2}\]"
)
CHARACTER = re.compile(r"&#x([0-9A-Fa-f]{1,6});")
"""How the converter writes symbols. It escapes nothing itself."""

MINUS, CLOSES = "&#x02212;", re.compile(r"&#x0(0029|005D|007D|007C|0021|230[9B]|27E9|221E);")
UNSPACED, TAKE_LIMITS = "∞∂∇∅/|‖′!", ("lim", "sup", "inf", "max", "min")

ELEMENTS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mphantom"),
    *("mfrac", "msqrt", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover"),
    *("mtable", "mtr", "mtd", "menclose"),
}
SWITCHES = {
    *("display", "displaystyle", "mathvariant", "stretchy", "fence", "form", "largeop"),
    *("movablelimits", "accent", "accentunder", "columnalign", "notation"),
}
LENGTHS = {"width", "lspace", "rspace", "minsize", "maxsize", "linethickness", "scriptlevel"}
SMALL_LENGTH = re.compile(r"[0-9](\.[0-9]{1,4})?(em|ex|pt|px)?|-0?\.[0-9]{1,4}em")
"""So that no formula can cover the page."""


def typeset(tex: str, is_block: bool) -> Markup:
    """What cannot be typeset is shown as it was written."""
    if len(tex) <= MAX_CHARACTERS and not DEFINES_MACROS.search(tex):
        plain = ALIGNED.sub(r"\1{align*}", CENTRED.sub(r"\1{matrix}", UNSHOWN.sub("", tex)))
        with suppress(Exception):  # the converter meets bad TeX with errors of any kind
            math = convert_to_element(plain, display="block" if is_block else "inline")
            kind = "formula block" if is_block else "formula"
            return Markup('<span class="{}">{}</span>').format(kind, Markup(_written(math)))
    return Markup('<code class="tex">{}</code>').format(tex)


def _written(element: Element) -> str:
    tag = element.tag if element.tag in ELEMENTS else "mrow"
    if tag == "msub" and element[0].text in TAKE_LIMITS:
        tag, element[0].attrib["movablelimits"] = "munder", "true"
    for before, sign in pairwise(element if tag in ("mrow", "mtd") else ()):
        if sign.text == MINUS and before.tag == "mo" and not CLOSES.fullmatch(before.text or ""):
            sign.attrib["form"] = "prefix"
    text = CHARACTER.sub(lambda found: chr(int(found[1], 16)), element.text or "")
    if tag in ("mi", "mo") and len(text) == 1 and unicodedata.category(text) in ("Sm", "Po"):
        # The converter takes some signs for variables, and the reverse, which spoils the spacing.
        tag = "mi" if text in UNSPACED and element.get("stretchy") != "true" else "mo"
    attributes = "".join(
        f' {name}="{value}"'
        for name, value in element.attrib.items()
        if (name in SWITCHES and value.isalpha())
        or (name in LENGTHS and SMALL_LENGTH.fullmatch(value))
    )
    if tag in ("mi", "mo") and len(text) > 1 and text.isalpha() and text != "mod":
        attributes += ' class="function"' + ' lspace="0" rspace="0"' * (tag == "mo")
    if variant := element.get("mathvariant"):
        text = "".join(_styled(character, variant) for character in text)
    return f"<{tag}{attributes}>{escape(text)}{''.join(map(_written, element))}</{tag}>"


def _styled(character: str, variant: str) -> str:
    """Browsers ignore `mathvariant`, and want Unicode's own bold, script and other letters."""
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    style = variant.upper().replace("BOLD-", "BOLD ")
    for name in (f"MATHEMATICAL {style}", style.replace("FRAKTUR", "BLACK-LETTER")):
        with suppress(KeyError):
            return unicodedata.lookup(f"{name} {letter}")
    return character
