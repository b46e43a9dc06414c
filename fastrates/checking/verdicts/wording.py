"""Formulas, numbers and points as feedback shows them."""

import math
import re
from collections.abc import Mapping
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import Any

import mpmath
import sympy
from sympy import Expr, Symbol

from derivations.notation import to_text
from derivations.numerals import told_apart
from derivations.prover import enclose
from fastrates.checking.judgement import Point

_ARTICLE = r"(?<![-+*/=] )\b[aA] (?!and\b)(?=[a-z]{3})"
_COMMAND_OR_WORD = re.compile(rf"To see it: .*|{_ARTICLE}|(?<![\\'])\b(?P<word>\w+)")


def in_letters(feedback: str, letters: Mapping[Symbol, Symbol]) -> str:
    """With a class's own letters, except in a command line, which needs the theorem's."""
    spelt = {ours.name: theirs.name for ours, theirs in letters.items()}
    return _COMMAND_OR_WORD.sub(lambda x: spelt.get(x["word"], x[0]), feedback)


def place(point: Point) -> str:
    """The words "at n = 3" or, where there is no variable, nothing."""
    settings = ", ".join(f"{x} = {to_text(point[x])}" for x in sorted(point, key=str))
    return f" at {settings}" if point else ""


def distinct(answer: Expr, key: Expr, point: Point) -> tuple[str, str]:
    """Both values at a point, with enough digits to tell them apart."""
    return told_apart(enclose(answer, point), enclose(key, point))


def values(
    answer: Expr, key: Expr, point: Point, name: str = "the key", placed: bool = False
) -> str:
    mine, theirs = distinct(answer, key, point)
    there = f"At{place(point).removeprefix(' at')} it" if placed else "There it"
    return f"{there if point else 'It'} is {mine}, and {name} is {theirs}."


def apart(truth: Any, claimed: Any) -> tuple[str, str]:
    """A true value to just the digits that put it beyond a claimed one, as it may be the key."""
    true, other = (Decimal(mpmath.nstr(mpmath.mpf(x), 14)) for x in (truth, claimed))
    if not true:
        return f"at {'least' if other < 0 else 'most'} 0", f"{other:.4g}"
    word, rounding = ("above", ROUND_FLOOR) if true > other else ("below", ROUND_CEILING)
    limits: dict[str, Any] = {"Emin": MIN_EMIN, "Emax": MAX_EMAX}
    inside = Context(20, **limits).next_toward(true, other)
    for digits in range(1, 15):
        coarse = Context(digits, rounding, **limits).plus(inside)
        shown = Context(digits + 3, **limits).normalize(other)
        if coarse.compare(shown) == true.compare(other):
            break
    return f"{word} {_plain(coarse)}", _plain(shown)


def _plain(value: Decimal) -> str:
    return f"{value:f}" if abs(value.adjusted()) < 7 else f"{value:e}"


def table(values: Mapping[str, Any]) -> str:
    """Some names over their values."""
    cells = [(name, f"{x:.15g}" if isinstance(x, float) else str(x)) for name, x in values.items()]
    rows = ("  ".join(cell[k].ljust(max(map(len, cell))) for cell in cells) for k in (0, 1))
    return "\n".join(f"  {row}".rstrip() for row in rows)


def factor(ratio: float) -> str:
    """A constant factor, exactly if it is a small fraction or the root of one."""
    square = Fraction(ratio**2).limit_denominator(64) if 0 < ratio < 1e3 else 0
    if square and math.isclose(square, ratio**2, rel_tol=1e-9):
        return to_text(sympy.sqrt(sympy.Rational(square)))
    return f"{ratio:.4g}"
