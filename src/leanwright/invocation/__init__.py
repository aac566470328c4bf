"""The one parser of command arguments. Standard library only, so that hooks start fast."""

from leanwright.invocation.block import read_block, write_block
from leanwright.invocation.commands import COMMANDS
from leanwright.invocation.display import help_text, resolved_inputs
from leanwright.invocation.kinds import duration_seconds
from leanwright.invocation.parser import parse, parse_words
from leanwright.invocation.result import Option, ParseResult

__all__ = [
    "COMMANDS",
    "Option",
    "ParseResult",
    "duration_seconds",
    "help_text",
    "parse",
    "parse_words",
    "read_block",
    "resolved_inputs",
    "write_block",
]
