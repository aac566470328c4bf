"""The entry point. A command's module loads only when it runs, so that start-up stays quick."""

import importlib
import json
import sys
from typing import NoReturn

import click

from leanwright.cli.collector import spare_imports
from leanwright.errors import LeanMissing, LeanwrightError

# Each name is served by `command` in `leanwright.cli.<name>_command`.
COMMANDS = {
    "autoprove": "Fill the sorries of a file, folder, theorem or project.",
    "prove": "Fill sorries at a terminal, asking you between cycles.",
    "disprove": "Look for a counterexample, and have Lean certify it.",
    "repair": "Mend broken proofs, or a whole project after a version bump.",
    "draft": "State an informal claim in Lean.",
    "formalize": "State an informal claim in Lean, then prove it.",
    "autoformalize": "State and prove the claims of a document, unattended.",
    "learn": "Explore a subject, a declaration or a file with a tutor.",
    "solve": "Prove a problem in prose; a model judges the proof.",
    "verifier": "Serve the verifier of proofs in prose, over HTTP.",
    "review": "Report errors, sorries, axioms and style, or what blocks the work.",
    "checkpoint": "Check the changed files, build, and commit.",
    "diagnose": "Check the tools and the project, or explain an error.",
    "golf": "Shorten finished proofs.",
    "refactor": "Cite the library; turn repeated or long subproofs into lemmas.",
    "goals": "List holes with their goals.",
    "try": "Try tactics at a hole; writes nothing.",
    "check": "Show errors and warnings, classified.",
    "search": "Find theorems by name, words, statement or goal.",
    "verify": "Judge a file against its original.",
    "report": "Draw a run as one HTML page.",
    "parse": "Parse a command's arguments and print them as JSON.",
    "contract": "Check or run run-contract records; check file baselines.",
    "mcp": "Serve these tools to a coding agent, over stdio.",
    "hook": "Answer a plugin hook.",
    "setup": "Install Lean into your cache.",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(
            f"leanwright.cli.{cmd_name}_command"
        ).command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Help that comes from the invocation tables needs none of the command's code."""
        if args[0] in COMMANDS and "--help" in args:
            from leanwright.invocation import commands, help_text

            if args[0] in commands.COMMANDS:
                click.echo(help_text(args[0]))
                ctx.exit()
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=LazyGroup)
@click.version_option(package_name="leanwright")
def leanwright() -> None:
    """A Lean 4 proving engine.

    Exit codes: 0 all done, 1 work remains or the answer is no, 2 bad input, 3 a file changed
    during the run, 4 the environment failed.
    """


def main() -> None:
    spare_imports()
    try:
        try:
            exit_code = leanwright(standalone_mode=False)
        except LeanMissing:
            from leanwright.cli.setup_command import offer_setup

            if not offer_setup():
                raise
            exit_code = leanwright(standalone_mode=False)
    except click.ClickException as error:
        error.show()
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        click.echo("error: interrupted", err=True)
        _fail("interrupted", 1)
    except (LeanwrightError, OSError) as error:
        click.echo(f"error: {error}", err=True)
        _fail(str(error), getattr(error, "exit_code", LeanwrightError.exit_code))
    sys.exit(exit_code)


def _fail(message: str, exit_code: int) -> NoReturn:
    if _wants_json(sys.argv[1:]):
        click.echo(json.dumps({"error": message, "exit_code": exit_code}))
    sys.exit(exit_code)


def _wants_json(words: list[str]) -> bool:
    """From the bare words, since parsing them may be what failed."""
    wanted = False
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if name == "--json":
            wanted = (value if equals else following).lower() not in ("false", "no", "0")
    return wanted
