"""Points that satisfy some assumptions, for whoever wants to compare formulas by their values."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import Random

import sympy
from flint import fmpq
from sympy import Basic, Expr, Symbol

from derivations.prover.problem import Problem
from derivations.prover.questions import BEYOND_REACH
from derivations.prover.search.sampling import Region, branch, rational
from derivations.prover.trusted import formulas as f
from derivations.prover.trusted.budget import Budget
from derivations.prover.trusted.points import holds_at
from derivations.prover.trusted.terms import term
from derivations.prover.trusted.translation import domain, to_formula, variable

_MISSES = 40  # in a row, before a region counts as too thin to sample
# The logarithms between which a real number and a count are drawn, as a distance from their bound.
_USUAL, _WIDE = ((-2.5, 1.2), (1.5, 4.0)), ((-7.0, 2.3), (-1.0, 11.5))


def samples(
    variables: Iterable[Symbol],
    assume: Iterable[Basic] = (),
    integers: Iterable[str] = (),
    is_wide: bool = False,
) -> Iterator[dict[Symbol, Expr]]:
    """The same points on every run, each checked, and positive if the assumptions allow it.

    They avoid special values, so that two formulas which differ seldom agree at one. Wide ones
    have any sign, and reach more orders of magnitude.

    >>> x, n = sympy.symbols("x n")
    >>> point = next(samples([x, n], [x < 1, n > 1 / x], ["n"]))
    >>> bool(0 < point[x] < 1 < point[n] * point[x]), point[n].is_Integer
    (True, True)
    """
    with suppress(*BEYOND_REACH):
        problem = Problem(sympy.false, tuple(assume), tuple(integers), Budget())
        yield from _drawn(problem, variables, is_wide)


def _drawn(
    problem: Problem, variables: Iterable[Symbol], is_wide: bool
) -> Iterator[dict[Symbol, Expr]]:
    symbols = problem.symbols | {variable(x): x for x in variables}
    whole, random = problem.integers | problem.sizes, Random(0)
    ranges = _WIDE if is_wide else _USUAL
    given = f.every([*problem.traits, *(domain(p) & to_formula(p) for p in problem.assumptions)])
    positive = f.every(f.lt(0, x.term) for x in sorted(symbols))
    for facts in [given] if is_wide else [given & positive, given]:
        misses = 0
        while misses < _MISSES:
            region = Region(branch(f.members(facts), random), symbols, whole, Budget().spend)
            # An early variable may have to be large, to leave room for a later one.
            further = misses / 4 * random.random()
            positions = {x: random.uniform(*ranges[x in whole]) + further for x in sorted(symbols)}
            drawn = region.point(positions)
            values = {} if drawn is None else {x: rational(drawn[x]) for x in symbols}
            point = {x: term(value) for x, value in values.items()}
            if drawn is None or not holds_at(facts, point, whole, Budget()):
                misses += 1
                continue
            misses = 0
            yield {symbols[x]: _exact(value) for x, value in values.items()}


def _exact(value: fmpq) -> Expr:
    return sympy.Rational(int(value.p), int(value.q))
