"""The options by which a user lets the work on prose reach other machines."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from leanwright.literature.arxiv import Arxiv
    from leanwright.rounds.prose.verifier import Verifier


def _arxiv(_: click.Context, __: click.Parameter, is_on: bool) -> "Arxiv | None":
    from leanwright.literature.arxiv import Arxiv

    return Arxiv() if is_on else None


def _verifier(_: click.Context, __: click.Parameter, url: str | None) -> "Verifier | None":
    from leanwright.rounds.prose.verifier import RemoteVerifier

    return RemoteVerifier(url) if url else None


arxiv_option = click.option(
    "--arxiv-search",
    "arxiv",
    is_flag=True,
    envvar="LEANWRIGHT_ARXIV_SEARCH",
    callback=_arxiv,
    help="Search arXiv's theorems. The queries leave this machine.",
)
verifier_option = click.option(
    "--verifier-url",
    "verifier",
    metavar="URL",
    envvar="LEANWRIGHT_VERIFIER_URL",
    callback=_verifier,
    help="Have the verifier at this address judge proofs in prose.",
)
