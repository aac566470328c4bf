"""The text of a file or a web page."""

import codecs
import io
import logging
import re
from dataclasses import dataclass
from html.parser import HTMLParser
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.literature.web import MAX_BYTES, fetch, is_url

SUFFIXES = (".lean", ".md", ".markdown", ".txt", ".tex", ".html", ".pdf")
FETCH_SECONDS = 30
TEX_COMMENT = re.compile(r"(?<!\\)%.*")
TEX_INPUT = re.compile(r"\\(?:input|include)\{([^}]+)\}")


class Unreadable(BadInput):
    """A source that cannot be had, or whose kind we do not read."""


@dataclass(frozen=True)
class Text:
    content: str
    is_latex: bool = False


def read_source(location: str) -> Text:
    """`location` is a path or a URL."""
    text = _read_url(location) if is_url(location) else _read_file(Path(location))
    if not text.content.strip():
        may_be_scan = is_url(location) or location.lower().endswith(".pdf")
        advice = "if it is a scan, give an excerpt as a .txt" if may_be_scan else "check the path"
        raise Unreadable(f"{location} holds no text; {advice}")
    return text


def _read_file(path: Path) -> Text:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise Unreadable(f"cannot read {path}; give a URL, or a file of kind {', '.join(SUFFIXES)}")
    if suffix == ".tex":
        return Text(_with_inputs(path, path.resolve().parent, set()), is_latex=True)
    return _converted(_bytes_of(path), suffix, str(path))


def _bytes_of(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise Unreadable(f"{path} is over the limit of {MAX_BYTES:,} bytes; give an excerpt")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot read {path}: {error.strerror}; check the path") from error


def _with_inputs(path: Path, folder: Path, seen: set[Path]) -> str:
    """Takes in only `.tex` files of the paper's own folder, since the text may go to a model."""
    seen.add(path.resolve())

    def expanded(found: re.Match[str]) -> str:
        part = (folder / (found[1].removesuffix(".tex") + ".tex")).resolve()
        is_own = part.is_relative_to(folder) and part.is_file() and part not in seen
        return _with_inputs(part, folder, seen) if is_own else found[0]

    return TEX_INPUT.sub(expanded, _converted(_bytes_of(path), ".tex", str(path)).content)


def _read_url(url: str) -> Text:
    try:
        page = fetch(url, FETCH_SECONDS)
    except EnvironmentFailure as failure:
        raise Unreadable(f"{failure}; check the address, or save the page and name it") from failure
    suffix = PurePosixPath(urlsplit(url).path).suffix.lower()
    if page.data.startswith(b"%PDF"):
        suffix = ".pdf"
    elif "html" in page.content_type:
        suffix = ".html"
    elif "tex" in page.content_type.partition("/")[2]:
        suffix = ".tex"
    elif suffix not in SUFFIXES and not page.content_type.startswith("text/"):
        raise Unreadable(f"{url} is {page.content_type}; give a text, HTML or PDF document")
    return _converted(page.data, suffix, url, page.charset)


def _converted(data: bytes, suffix: str, name: str, charset: str | None = None) -> Text:
    if suffix == ".pdf":
        return Text(pdf_text(data, name))
    text = decoded(data, name, charset)
    if suffix == ".tex":
        return Text(TEX_COMMENT.sub("", text), is_latex=True)
    return Text(_Html.text_of(text) if suffix == ".html" else text)


def decoded(data: bytes, name: str, charset: str | None = None) -> str:
    """With LF for every line ending. Old papers are often in Latin-1."""
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_wide else charset or "utf-8")
    except (UnicodeDecodeError, LookupError):
        text = data.decode("cp1252", "replace")
    if "\0" in text:
        raise Unreadable(f"{name} is not text; save it as UTF-8")
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def pdf_text(data: bytes, name: str) -> str:
    try:
        import pypdf
    except ImportError as error:
        raise Unreadable(f"reading {name} needs `pip install 'leanwright[models]'`") from error
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        text = "\n".join(page.extract_text() for page in pypdf.PdfReader(io.BytesIO(data)).pages)
    except Exception as error:  # a damaged file can make pypdf raise anything
        raise Unreadable(f"{name} is no readable PDF ({error}); give an excerpt") from error
    return text.encode(errors="replace").decode()


class _Html(HTMLParser):
    """Keeps headings as Markdown, and formulas as their TeX where the page has it."""

    BLOCKS = frozenset({"p", "div", "li", "br", "tr", "section", "blockquote", "pre"})
    HIDDEN = frozenset({"script", "style", "title", "nav"})

    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._hidden_by: str | None = None

    @classmethod
    def text_of(cls, html: str) -> str:
        parser = cls()
        parser.feed(html)
        parser.close()
        lines = (" ".join(line.split()) for line in "".join(parser._pieces).split("\n"))
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._hidden_by:
            return
        if tex := tag == "math" and dict(attrs).get("alttext"):
            self._pieces.append(f"${tex}$")
        if tex or tag in self.HIDDEN:
            self._hidden_by = tag
        elif heading := re.fullmatch("h([1-6])", tag):
            self._pieces.append("\n\n" + "#" * int(heading[1]) + " ")
        elif tag in self.BLOCKS:
            self._pieces.append("\n\n")

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_by:
            self._hidden_by = None
        elif tag in self.BLOCKS or re.fullmatch("h[1-6]", tag):
            self._pieces.append("\n\n")

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self._pieces.append(data.replace("\n", " "))
