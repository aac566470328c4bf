"""Splits shell text into the commands that it would run. Expands nothing and rejects nothing."""

import re
from typing import NamedTuple

# Stands in a word for the output of a command substitution.
UNKNOWN = "$_"

_BLANKS_AND_COMMENT = r"(?:[ \t\r]|\\\n)*(?:#[^\n]*)?"
_REDIRECTION = r"[0-9]*(<<<|<<-?|&>>?|[<>]&|>[>|]|<>|[<>](?!\())"
_PLAIN = r"""[^ \t\r\n;&|()<>'"`\\$]+|\$(?![('"])"""


class Command(NamedTuple):
    words: list[str]
    stdin: list[str]  # the text of its here-documents and here-strings


class Subshell(NamedTuple):
    parts: "Script"


Script = list[Command | Subshell]


class _HereDocument(NamedTuple):
    reader: Command
    end_pattern: str
    expands: bool


def split_script(text: str) -> Script:
    """The commands in running order. Substitutions and `( )` become subshells."""
    return _Scanner(text).script(nested=False)


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.pending: list[_HereDocument] = []

    def take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern, re.DOTALL).match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def script(self, nested: bool) -> Script:
        parts: Script = []
        while True:
            command = self.command(parts)
            if command.words:
                parts.append(command)
            separator = self.take(".")
            if not separator or (separator[0] == ")" and nested):
                return parts
            if separator[0] == "(":
                parts.append(Subshell(self.script(nested=True)))
            elif separator[0] == "\n":
                self.here_documents(parts)

    def command(self, parts: Script) -> Command:
        command = Command([], [])
        while True:
            self.take(_BLANKS_AND_COMMENT)
            if redirection := self.take(_REDIRECTION):
                self.redirect(redirection[1], command, parts)
            elif (word := self.word(parts)) is not None:
                command.words.append(word)
            else:
                return command

    def redirect(self, operator: str, command: Command, parts: Script) -> None:
        self.take(_BLANKS_AND_COMMENT)
        start = self.position
        target = self.word(parts) or ""
        if operator == "<<<":
            command.stdin.append(target)
        elif operator.startswith("<<"):
            indent = r"\t*" if operator == "<<-" else ""
            unquoted = self.text[start : self.position] == target
            end = rf"(.*?)(?<=\n){indent}{re.escape(target)}(?:\r?\n|\Z|(?=\)))"
            self.pending.append(_HereDocument(command, end, expands=unquoted))

    def here_documents(self, parts: Script) -> None:
        for document in self.pending:
            # With no end line this was likely a shift, as in $((1 << 2)): what follows is code.
            if found := self.take(document.end_pattern):
                body = found[1]
                if document.expands:
                    body = _Scanner(body).expanding_text(parts, closer="")
                document.reader.stdin.append(body)
        self.pending.clear()

    def word(self, parts: Script) -> str | None:
        pieces = []
        while (piece := self.piece(parts)) is not None:
            pieces.append(piece)
        return "".join(pieces) if pieces else None

    def piece(self, parts: Script) -> str | None:
        if match := self.take(_PLAIN):
            return match[0]
        if match := self.take(r"\\(.?)"):
            return match[1].strip("\n")
        if match := self.take(r"'([^']*)'?"):
            return match[1]
        if match := self.take(r"\$'((?:\\.|[^'])*)'?"):
            return re.sub(
                r"\\([nt'\\])", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), match[1]
            )
        if self.take(r'\$?"'):
            return self.expanding_text(parts, closer='"')
        return UNKNOWN if self.substitution(parts, opener=r"[$<>]\(") else None

    def expanding_text(self, parts: Script, closer: str) -> str:
        """Text in double quotes or a here-document, where only substitutions run."""
        pieces = []
        while True:
            if self.substitution(parts, opener=r"\$\("):
                pieces.append(UNKNOWN)
            elif match := self.take(rf"\\\n()|\\([\\$`{closer}])|([^\\$`{closer}]+|[\\$])"):
                pieces.append(match[1] or match[2] or match[3] or "")
            else:
                self.take(closer)
                return "".join(pieces)

    def substitution(self, parts: Script, opener: str) -> bool:
        if self.take(opener):
            parts.append(Subshell(self.script(nested=True)))
        elif match := self.take(r"`((?:\\.|[^`])*)`?"):
            parts.append(Subshell(split_script(re.sub(r"\\([\\$`])", r"\1", match[1]))))
        else:
            return False
        return True
