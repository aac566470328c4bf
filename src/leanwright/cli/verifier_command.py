"""`leanwright verifier`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from leanwright.cli.model_options import one_call_options
from leanwright.cli.prose_options import arxiv_option
from leanwright.errors import EnvironmentFailure

if TYPE_CHECKING:
    from leanwright.literature.arxiv import Arxiv
    from leanwright.models import ModelChoice


@click.command("verifier")
@click.option("--port", type=click.IntRange(0, 65535), default=8091, show_default=True)
@arxiv_option
@one_call_options
def command(port: int, arxiv: "Arxiv | None", choice: "ModelChoice") -> None:
    """Serve the verifier of proofs in prose on 127.0.0.1, for `solve --verifier-url`.

    The model's limits count for each request.
    """
    from leanwright.models import Models
    from leanwright.rounds.prose.service import verifier_server
    from leanwright.rounds.prose.verifier import ModelVerifier

    def fresh() -> ModelVerifier:
        return ModelVerifier(Models(Path.cwd(), choice).require("verifier"), Path.cwd(), arxiv)

    fresh()
    try:
        server = verifier_server(fresh, port)
    except OSError as error:
        raise EnvironmentFailure(f"port {port}: {error.strerror}; give another --port") from error
    with server, suppress(KeyboardInterrupt):
        click.echo(f"http://127.0.0.1:{server.server_port}")
        server.serve_forever()
