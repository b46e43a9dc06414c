"""A theorem's formulas at a model's values, in ball arithmetic, so nothing overflows or cancels."""

import operator
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import mpmath
import sympy
from flint import arb

from derivations.errors import InputError
from derivations.notation import to_text
from derivations.prover import enclose
from numerics.laws import Real

Lookup = Callable[[str], Any]
"""The value of a variable, by name: a number, or a formula in other variables."""

COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_CONNECTIVES: dict[type, Callable[[list[bool]], bool]] = {
    sympy.And: all,
    sympy.Or: any,
    sympy.Not: lambda parts: not parts[0],
    sympy.Implies: lambda parts: not parts[0] or parts[1],
}


class Undefined(InputError):
    """A formula has no finite real value at the model's values."""


def evaluate(formula: sympy.Expr, lookup: Lookup) -> Real:
    """The value of a formula, as a float where one can hold it."""
    return _value(formula, tuple(_exactly(lookup(x.name), lookup) for x in _symbols(formula)))


@lru_cache(maxsize=1024)  # A search moves few values at a time, so most conditions recur.
def _value(formula: sympy.Expr, exact: tuple[sympy.Expr, ...]) -> Real:
    point = dict(zip(_symbols(formula), exact, strict=True))
    ball = enclose(formula, point)
    if not (ball.is_finite() and (ball.rel_accuracy_bits() >= 50 or ball.rad() < 1e-25)):
        values = ", ".join(f"{variable} = {float(value):g}" for variable, value in point.items())
        raise Undefined(f"{to_text(formula)} has no definite value at {values or 'any point'}")
    return 0.0 if ball.contains(0) else midpoint(ball)


def midpoint(ball: arb) -> Real:
    return narrowed(mpmath.mpf(tuple(map(int, ball.mid().man_exp()))))


def narrowed(number: Real) -> Real:
    """The number as a float, unless that would lose it."""
    return float(number) if number == 0 or 1e-300 < abs(number) < 1e300 else mpmath.mpf(number)


def satisfied(condition: Any, lookup: Lookup) -> bool:
    if connective := _CONNECTIVES.get(type(condition)):
        return connective([satisfied(part, lookup) for part in condition.args])
    if not condition.is_Relational:
        return bool(condition)
    sides = [evaluate(side, lookup) for side in condition.args]
    return COMPARISONS[condition.rel_op](*sides)


def variables_in(formulas: Iterable[Any]) -> set[str]:
    return {variable.name for formula in formulas for variable in _symbols(formula)}


@lru_cache(maxsize=1024)
def _symbols(formula: Any) -> tuple[sympy.Symbol, ...]:
    return tuple(sorted(formula.free_symbols, key=str))


def _exactly(value: Any, lookup: Lookup) -> sympy.Expr:
    """A float stands for its shortest decimal, which is what a user typed and a report shows."""
    if isinstance(value, sympy.Basic):
        value = evaluate(value, lookup)
    return _rational(str(value))


_rational = lru_cache(maxsize=1024)(sympy.Rational)
