"""Pieces of LaTeX: how tightly each holds together, and the brackets and scripts around it."""

import re
from enum import IntEnum, auto
from typing import NamedTuple

_TALL = re.compile(r"\\(frac|sum|prod|begin|left(?!arrow))")


class Level(IntEnum):
    """How tightly a piece holds together. A looser one is bracketed inside a tighter one."""

    QUANTIFIED = auto()
    IMPLICATION = auto()
    CONNECTIVE = auto()
    RELATION = auto()
    SUM = auto()
    OPEN = auto()  # ends in `log n` or a big sum, which would swallow a following factor
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


class Piece(NamedTuple):
    text: str
    level: Level


def fenced(opening: str, text: str, closing: str) -> str:
    if _TALL.search(text):
        opening, closing = rf"\left{opening}", rf"\right{closing}"
    return f"{opening}{' ' if opening[-1].isalpha() else ''}{text}{closing}"


def scripted(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def primed(name: str, primes: int) -> str:
    is_compound = primes and re.search(r"[#^]", name)
    return (f"{{{name}}}" if is_compound else name) + "'" * primes


def as_finite(quantity: Piece) -> Piece:
    return Piece(rf"{quantity.text} < \infty", Level.RELATION)
