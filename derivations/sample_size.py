"""Inverting a bound: the least sample size from which it stays within a target."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import sympy

from derivations.bound import Bound, Kind
from derivations.errors import InputError
from derivations.notation import NotationError, Source, parse, symbol, to_latex
from derivations.prover import entails, prove
from derivations.specialisation import (
    Point,
    ball_at,
    obstacle_to_growth,
    read_point,
    specialise,
)

LARGEST_SIZE = 2**62
_LARGEST_PLAIN = 16  # SymPy takes exp(-pn/q) for a polynomial of degree p, so a longer p is hidden.


@dataclass(frozen=True)
class SampleSize:
    variable: sympy.Symbol
    formula: sympy.Expr | None  # None if no closed form was established
    number: int | None  # None until every other variable has a value

    def _repr_latex_(self) -> str:
        known = [to_latex(sympy.S(x)) for x in (self.formula, self.number) if x is not None]
        answer = " = ".join(dict.fromkeys(known)) or r"\text{no closed form}"
        return rf"$\displaystyle {to_latex(self.variable)} \ge {answer}$"


def sample_size(result: Bound, values: Mapping[str, Source]) -> SampleSize:
    """A probability is brought down to `delta`, and any other quantity to `epsilon`."""
    n = sympy.Symbol(result.size)
    if result.relation == ">=" or not result.bound.has(n):
        raise InputError("only an upper bound that depends on the sample size can be inverted")
    goal = sympy.Symbol("delta" if result.kind is Kind.PROBABILITY else "epsilon")
    given = {symbol(name).name: value for name, value in values.items()}
    target = parse(given.pop(goal.name, goal))
    if n.name in given or goal.name in result.variables:
        raise InputError(f"{n} is to be found and {goal} is the target: neither can be fixed")
    if target.is_positive is False:
        raise InputError(f"the target {goal} must be positive")
    point = read_point(result, given)
    letters = specialise(replace(result, bound=sympy.Tuple(*result.bound.free_symbols)), point)
    if obstacle := obstacle_to_growth(letters, n):
        raise InputError(f"the bound cannot be inverted, as {obstacle}")
    formula = None
    with suppress(NotationError):  # With these values in it, the bound may hold a huge power.
        formula = _formula(specialise(result, point), n, target)
    if letters.bound.free_symbols | target.free_symbols != {n}:
        return SampleSize(n, formula, None)
    number = _number(replace(result, bound=result.bound - target), point, n)
    return SampleSize(n, formula if formula == number else None, number)


def _formula(result: Bound, n: sympy.Symbol, target: sympy.Expr) -> sympy.Expr | None:
    """The least size that both reaches the target and meets the conditions."""
    given = [*(c for c in result.conditions if not c.has(n)), target > 0]
    if result.kind is Kind.PROBABILITY and target.is_Symbol:
        given.append(target < 1)
    binding = (c for c in result.conditions if c.has(n) and not entails(c, [*given, n >= 1]))
    floors = [_threshold(condition, n, given) for condition in binding]
    root = _crossing(result, n, target)
    if root is None or None in floors:
        return None
    if not root.has(sympy.LambertW) and not _proved(root > 0, given):
        floors.append(sympy.S.One)
    return sympy.Max(sympy.ceiling(root), *floors)


def _proved(claim: sympy.Basic, given: Sequence[sympy.Basic]) -> bool:
    return bool(prove(claim, given).status == "proved")


def _threshold(
    condition: sympy.Basic, n: sympy.Symbol, given: Sequence[sympy.Basic]
) -> sympy.Expr | None:
    """The whole number from which a condition holds, and below which it fails."""
    if not condition.is_Relational:
        return None
    is_strict = condition.rel_op in ("<", ">")
    for root in _roots(condition.lhs, n, condition.rhs):
        beyond = n > root if is_strict else n >= root
        claims = {beyond: condition, ~beyond: ~condition}
        if all(entails(then, [*given, n >= 1, when]) for when, then in claims.items()):
            return sympy.floor(root) + 1 if is_strict else sympy.ceiling(root)
    return None


def _crossing(result: Bound, n: sympy.Symbol, target: sympy.Expr) -> sympy.Expr | None:
    """SymPy proposes where the bound meets the target, and the prover confirms both sides of it."""
    given = [*result.conditions, target > 0]
    if (scale := _log_over_n(result.bound, n)) is not None and _proved(scale > 0, given):
        # log(n)/n peaks at 1/e, and the lower branch of Lambert's function inverts its descent.
        level = sympy.Min(target / scale, 1 / sympy.E)
        return -sympy.LambertW(-level, -1) / level
    # The conditions on n are met separately, and must not hide where the bound crosses.
    given = [*(c for c in given if not c.has(n)), n >= 1]
    for root in _roots(result.bound, n, target):
        claims = {n >= root: result.bound <= target, n < root: result.bound > target}
        if all(_proved(then, [*given, when]) for when, then in claims.items()):
            return root
    return None


def _log_over_n(bound: sympy.Expr, n: sympy.Symbol) -> sympy.Expr | None:
    scale = bound * n / sympy.log(n)
    return None if scale.has(n) else scale


def _roots(bound: sympy.Expr, n: sympy.Symbol, target: sympy.Expr) -> list[sympy.Expr]:
    # Whatever is free of n is held as one positive symbol, so that it comes back as it was written.
    names: dict[sympy.Expr, sympy.Dummy] = {}

    def held(part: sympy.Expr) -> sympy.Expr:
        if part.is_Rational and max(abs(part.p), part.q) <= _LARGEST_PLAIN:
            return part
        if part.is_Rational and part < 0:
            return -held(-part)
        if part == n or not part.has(n):
            return names.setdefault(part, sympy.Dummy(positive=True))
        return part.func(*map(held, part.args))

    equation = held(bound) - held(target)
    if any(part.has(names[n]) for part in equation.atoms(sympy.log, sympy.floor, sympy.Max)):
        return []
    try:
        roots = sympy.solve(
            equation, names[n], simplify=False, check=False, cubics=False, quartics=False
        )
    except NotImplementedError:
        return []
    written = (root.xreplace({name: part for part, name in names.items()}) for root in roots)
    return [root for root in written if not root.has(sympy.I, sympy.CRootOf)]


def _number(excess: Bound, point: Point, n: sympy.Symbol) -> int:
    """The least size from which the bound, less its target, is not positive."""

    def reaches(size: int) -> bool:
        there = {**point, n: sympy.Integer(size)}
        with suppress(InputError):
            ball = ball_at(excess, there)
            # Balls cannot show that two irrationals are equal.
            return bool(ball <= 0) or (ball.contains(0) and specialise(excess, there).bound == 0)
        return False

    # Halving from above finds the last crossing, also of a bound that rises at first.
    enough = LARGEST_SIZE
    if not reaches(enough):
        raise InputError(f"no {n} up to {LARGEST_SIZE:.1e} brings the bound down to that target")
    while enough > 1 and reaches(enough - max(enough // 4, 1)):
        enough -= max(enough // 4, 1)
    return bisect_left(range(enough), True, lo=max(enough * 3 // 4, 1), key=reaches)
