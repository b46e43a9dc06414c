"""A bound at given values of its variables. Values outside its conditions are refused."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import sympy
from flint import arb

from derivations.bound import Bound
from derivations.errors import InputError
from derivations.notation import NotationError, Source, evaluated, parse, symbol, to_text
from derivations.prover import enclose, entails, find_counterexample

Point = Mapping[sympy.Symbol, sympy.Expr]


def read_point(result: Bound, values: Mapping[str, Source]) -> Point:
    point = {symbol(name): parse(value) for name, value in values.items()}
    if unknown := sorted({x.name for x in point}.difference(result.variables)):
        known = ", ".join(result.variables)
        raise InputError(f"the bound has no variable {', '.join(unknown)}; it has {known}")
    return point


def substituted(formula: Any, point: Point) -> Any:
    """Substitute without letting SymPy work out a power of unbounded size."""
    with sympy.evaluate(False):
        written = formula.xreplace(point)
    return evaluated(written) if isinstance(written, sympy.Expr) else written


def specialise(result: Bound, point: Point) -> Bound:
    counts = {x: value for x, value in point.items() if x.name in result.integers}
    whole = {value for value in counts.values() if value.is_Symbol}
    conditions = []
    for x, value in counts.items():
        if value.is_number and not value.is_integer:
            raise InputError(f"{x} must be an integer, not {to_text(value)}")
        if not value.is_number and not value.is_Symbol:
            conditions.append(sympy.Eq(sympy.floor(value), value))
    for condition in result.conditions:
        special = substituted(condition, point)
        if special.free_symbols:
            conditions.append(special)
        elif not entails(special, [], []):
            raise InputError(f"the bound is proved only for {to_text(condition)}")
    integers = set(result.integers) - {x.name for x in point} | {x.name for x in whole}
    sizes = _letters(result.size, point)
    return Bound(
        kind=result.kind,
        relation=result.relation,
        bound=substituted(result.bound, point),
        conditions=tuple(conditions),
        integers=tuple(sorted(integers)),
        size=sizes[0] if len(sizes) == 1 else result.size,
        dependence=tuple((x, z) for x, y in result.dependence for z in _letters(y, point)),
        baseline_varies=tuple(y for x in result.baseline_varies for y in _letters(x, point)),
    )


def _letters(name: str, point: Point) -> list[str]:
    """The letters that take the place of one."""
    return sorted(map(str, sympy.Symbol(name).xreplace(point).free_symbols))


def evaluate(result: Bound, point: Point) -> float:
    return float(ball_at(result, point))


def ball_at(result: Bound, point: Point) -> arb:
    special = specialise(replace(result, bound=sympy.S.Zero), point)
    try:
        bound, left_to_balls = substituted(result.bound, point), {}
    except NotationError:  # SymPy would work out a number such as 3^n.
        bound, left_to_balls = result.bound, {x: v for x, v in point.items() if v.is_number}
    if missing := sorted(map(str, bound.free_symbols - left_to_balls.keys())):
        raise InputError(f"the bound needs a value for {', '.join(missing)}")
    require_satisfiable(special)
    if not (value := enclose(bound, left_to_balls)).is_finite():
        raise InputError("the bound is not defined at these values")
    return value


def require_satisfiable(result: Bound) -> None:
    """Variables that were given no value must have one that meets the remaining conditions."""
    conditions = result.conditions
    if conditions and find_counterexample("0 > 1", conditions, result.integers) is None:
        needed = " and ".join(map(to_text, conditions))
        raise InputError(f"the bound is proved only for {needed}, and no such values were found")


def _holds_at_every_count(condition: sympy.Basic, n: sympy.Symbol) -> bool:
    """As "2n is whole" does, which `specialise` asks of a formula put in place of a size."""
    return condition.subs(n, sympy.Dummy(integer=True, positive=True)) is sympy.true


def obstacle_to_growth(result: Bound, n: sympy.Symbol) -> str | None:
    """Why the theorem may say nothing of what happens as one variable alone grows."""
    if n.name in result.baseline_varies:
        return f"it leaves out a term of the right side that varies with {n}"
    for letter, varying in result.dependence:
        if varying == n.name and letter in result.variables:
            return f"{letter} varies with {n} too"
    for condition in result.conditions:
        if condition.has(n) and not _holds_at_every_count(condition, n):
            later = substituted(condition, {n: n + 1})
            if not entails(later, result.conditions, result.integers):
                return f"it is proved only for {to_text(condition)}, which may fail as {n} grows"
    return None
