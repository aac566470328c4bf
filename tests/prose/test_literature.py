import pytest
from fake_web import pdf, serving_pages

from leanwright.errors import BadInput, EnvironmentFailure
from leanwright.literature.arxiv import Arxiv
from leanwright.literature.blueprint import Item, items_of, layout_faults, written
from leanwright.literature.claims import marked_claims, selected
from leanwright.literature.reading import read_source

MARKDOWN = """\
# Notes

Theorem 1 below is the main one.

## Theorem 1 (Gauss)

The sum is a square.

### Proof

Pair the terms.

**Definition 2.** A number is *small* if it is below 3.

> **Lemma 3** (parity). Let $n$ be small.
>
> Then $2n$ is even.

Some chatter.

```
Lemma 4. This is code.
```

Corollary 5.1: It ends.
Proof. At once.
"""
LATEX = r"""
\newtheorem{satz}[equation]{Theorem} \newtheorem{defn}{Definition}
% \begin{lemma}Commented out.\end{lemma}
\begin{defn}Small.\end{defn}
\begin{satz}[Gauss~\cite[p.~3]{g}]\label{thm:sum} 50\% of it. \end{satz}
\begin{proof}Pair.\end{proof}
\input{part} \input{../outside}
"""


def claims(location):
    return [(c.title, c.text, c.proof) for c in marked_claims(read_source(str(location)))]


@pytest.mark.parametrize(
    "saved",
    [
        MARKDOWN.encode(),
        MARKDOWN.replace("\n", "\r\n").encode("utf-8-sig"),
        MARKDOWN.encode("utf-16"),
    ],
    ids=["plain", "crlf-bom", "utf-16"],
)
def test_markdown_marks(folder, saved):
    assert claims(folder.write("notes.md", saved)) == [
        ("Theorem 1 (Gauss)", "The sum is a square.", "Pair the terms."),
        ("Lemma 3 (parity)", "Let $n$ be small.\n\nThen $2n$ is even.", ""),
        ("Corollary 5.1", "It ends.", "At once."),
    ]


def test_latex_marks_and_reads_only_its_own_folder(folder):
    folder.write("paper/part.tex", r"\begin{lemma*}Both.\end{lemma*} \input{main}")
    folder.write("outside.tex", r"\begin{lemma}Private.\end{lemma}")
    assert claims(folder.write("paper/main.tex", LATEX)) == [
        (r"Theorem (Gauss~\cite[p.~3]{g}) thm:sum", r"50\% of it.", "Pair."),
        ("Lemma 1", "Both.", ""),
    ]


def test_pdfs_and_urls(folder):
    paper = pdf("Theorem 2.1. Every prime", "is above 1.", "Proof. By definition.")
    expected = [("Theorem 2.1", "Every prime\nis above 1.", "By definition.")]
    html = '<script>x</script><h2>Lemma 1</h2><p>If <math alttext="a&lt;b"><mi>a</mi></math>.</p>'
    pages = {"/abs": ("application/pdf", paper), "/page": ("text/html", html.encode())}
    with serving_pages(pages | {"/logo": ("image/png", b"x")}) as web:
        assert claims(folder.write("a.pdf", paper)) == claims(f"{web.url}/abs") == expected
        assert claims(f"{web.url}/page") == [("Lemma 1", "If $a<b$.", "")]
        for location, cause in {
            f"{web.url}/gone": "404",
            f"{web.url}/logo": "image/png",
            folder.write("cut.pdf", paper[:90]): "no readable PDF",
            folder.write("scan.pdf", pdf()): "holds no text",
            folder.write("a.docx", "x"): "a file of kind",
            folder.write("a.txt", b"\0\1"): "not text",
            "missing.md": "check the path",
        }.items():
            with pytest.raises(BadInput, match=cause):
                read_source(str(location))


def test_selection(folder):
    marked = marked_claims(read_source(str(folder.write("notes.md", MARKDOWN))))
    assert selected(marked, "first") == marked[:1]
    assert selected(marked, "named:PARITY") == marked[1:2]
    assert selected(marked, "regex:square|ends") == [marked[0], marked[2]]
    with pytest.raises(BadInput, match=r"(?s)no claim fits.*3\. Corollary 5\.1: It ends"):
        selected(marked, "named:square")


def test_a_blueprint_keeps_a_problem_that_has_headings_of_its_own():
    problem = "# problem one\n\n## statement\n\nShow it.\n\n## proof\n\n(to do)"
    lemma, main = (
        Item("lemma", "lem:a", "A.", "Clear."),
        Item("theorem", "thm:b", problem, "lem:a."),
    )
    assert items_of(written([lemma, main]), problem) == [lemma, main]

    def faults(*items):
        return " ".join(layout_faults(written(items), problem))

    assert faults(lemma, main) == ""
    assert "word for word" in faults(lemma, main._replace(statement="Show it."))
    assert "comes after it" in faults(lemma._replace(proof="By thm:b."), main)
    assert "two items" in faults(lemma, lemma, main)
    assert "needs both" in faults(lemma._replace(proof=""), main)
    assert "no item" in faults()


def test_theorem_search(tmp_path):
    with serving_pages({"/ok": [{"title": "T", "theorem_id": 3}, "x"], "/odd": {}}) as web:
        arxiv = Arxiv(f"{web.url}/ok", papers_url=web.url)
        [found] = arxiv.search_arxiv_theorems("primes", 2).results
        assert (found.title, found.theorem, found.theorem_id) == ("T", "", "3")
        assert web.requests == [("/ok", {"query": "primes", "task": arxiv.task, "num_results": 2})]
        for path in ("/odd", "/gone"):
            with pytest.raises(EnvironmentFailure):
                Arxiv(web.url + path).search_arxiv_theorems("primes")
        for query, count in ((" ", 1), ("primes", 0)):
            with pytest.raises(BadInput):
                arxiv.search_arxiv_theorems(query, count)
        with pytest.raises(BadInput, match="no arXiv id"):
            arxiv.download("../x", tmp_path)
