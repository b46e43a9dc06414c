"""TeX's tokens, each remembering where the author typed it."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple


class Place(NamedTuple):
    """A line of a file, or of a notebook's cell."""

    file: str
    line: int
    cell: int | None = None

    def __str__(self) -> str:
        cell = f"cell {self.cell}:" if self.cell else ""
        return f"{self.file}:{cell}{self.line}"

    def below(self, lines: int) -> "Place":
        return self._replace(line=self.line + lines)


Notice = Callable[[Place, str], None]
"""Tells the author that something was left unread."""


def unheard(place: Place, message: str) -> None:
    """The notice for a fragment, whose document has been read already."""


class Token(str):
    """A command or one character. It compares as its text."""

    __slots__ = ("place",)
    place: Place

    @staticmethod
    @lru_cache(maxsize=256)  # A line has few different tokens, and a document is held whole.
    def at(text: str, place: Place) -> "Token":
        token = Token(text)
        token.place = place
        return token


PARAGRAPH = r"\par"
# No TeX source can spell these tokens, since a command's name has no space in it.
DIRECTIVE = "\\ directive "
RUNAWAY = "\\ runaway"
BULLET = "\\ bullet"  # a line of Markdown that opens an item, unless it is inside a formula

# A package's own commands have an @ among their letters.
_PLAIN = r"\\@*[A-Za-z]+(?:@+[A-Za-z]+)*|\\.|\s+|."
_MARKDOWN = re.compile(_PLAIN, re.DOTALL)
_LATEX = re.compile(
    r"(?P<verbatim>\\begin\{(?P<name>verbatim\*?|Verbatim|lstlisting|minted|comment)\}"
    r".*?(?:\\end\{(?P=name)\}|(?P<endless>\Z))"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s\[{])[^\n]*?(?:(?P=fence)|$)"
    r"|\\(?:url|href)\{[^{}\n]*\})"
    rf"|(?P<comment>%[^\n]*)|{_PLAIN}",
    re.DOTALL | re.MULTILINE,
)
_MARKER = re.compile(r"([*+-]|\d+\.) ")
_DIRECTIVE = re.compile(r"\s*fastrates:\s*(.*)", re.DOTALL)


def directive(comment: str, place: Place) -> Iterator[Token]:
    """The instruction in a comment that starts with `fastrates:`."""
    if found := _DIRECTIVE.match(comment):
        yield Token.at(DIRECTIVE + found[1].strip(), place)


def tokenize(
    text: str, start: Place, latex: bool = True, notice: Notice = unheard
) -> Iterator[Token]:
    """Split text into tokens. Only in LaTeX does `%` open a comment."""
    place = start
    for found in (_LATEX if latex else _MARKDOWN).finditer(text):
        piece = found[0]
        breaks = piece.count("\n")
        if found.lastgroup == "comment":
            yield from directive(piece.lstrip("%"), place)
        elif piece.isspace():
            opens_item = breaks and not latex and _MARKER.match(text, found.end())
            yield Token.at(PARAGRAPH if breaks > 1 else BULLET if opens_item else " ", place)
        elif found.lastgroup != "verbatim":
            yield Token.at("\\ " if piece == "\\\n" else piece, place)
        elif found["endless"] is not None:
            notice(place, f"what follows was not read: {found['name']} is never closed")
        if breaks:
            place = place.below(breaks)


def is_command(token: object) -> bool:
    return isinstance(token, str) and token.startswith("\\") and token[1:].isalpha()


def spelled(tokens: Iterable[str]) -> str:
    """Tokens as source text, with a space wherever a command would run into a letter."""
    parts = [""]
    for token in tokens:
        if token[:1].isalpha() and is_command(parts[-1]):
            parts.append(" ")
        parts.append(token)
    return "".join(parts)


class Stream:
    """Tokens to be read in order, with TeX's ways of taking an argument."""

    def __init__(self, tokens: Iterable[Token]) -> None:
        self.unread = list(tokens)[::-1]
        self.unclosed: Place | None = None  # where a group began that took all that was left

    def __iter__(self) -> Iterator[Token]:
        while self.unread:
            yield self.unread.pop()

    def push(self, tokens: list[Token]) -> None:
        self.unread.extend(reversed(tokens))

    def peek(self) -> str:
        return self.unread[-1] if self.unread else ""

    def take(self, text: str) -> bool:
        """Skip spaces and `text`, if that is what comes next."""
        ahead = len(self.unread) - 1
        while ahead >= 0 and self.unread[ahead] == " ":
            ahead -= 1
        if ahead < 0 or self.unread[ahead] != text:
            return False
        del self.unread[ahead:]
        return True

    def until(self, closer: str) -> list[Token]:
        """What comes before the next `closer` outside braces, or before the end."""
        depth = 0
        taken: list[Token] = []
        for token in self:
            if token == closer and depth <= 0:
                return taken
            depth += (token == "{") - (token == "}")
            taken.append(token)
        if taken:
            self.unclosed = self.unclosed or taken[0].place
        return taken

    def report_unclosed(self, notice: Notice) -> None:
        if self.unclosed:
            notice(self.unclosed, "what follows may not have been read: a bracket is never closed")

    def argument(self) -> list[Token]:
        if self.take("{"):
            return self.until("}")
        while self.peek() == " ":
            self.unread.pop()
        return [] if self.peek() in ("", "}") else [self.unread.pop()]

    def option(self) -> list[Token] | None:
        return self.until("]") if self.take("[") else None

    def word(self) -> str:
        return "".join(self.argument()).strip()
