"""A step that puts a bound in place of a norm or a loss, and changes nothing else."""

import re
from itertools import product

from sympy import Expr, S, Symbol

from fastrates.solutions.checking.bench import Bench
from fastrates.solutions.checking.linearity import Normaliser
from fastrates.solutions.checking.monotony import carries
from fastrates.solutions.checking.support import Need, Support, by
from fastrates.solutions.terms.atoms import (
    Atom,
    Kind,
    deep_symbols,
    is_named,
    replaced_within,
)
from fastrates.solutions.terms.expansion import expanded
from fastrates.solutions.text.facts import relation

_MAX_PARTS = 3
_MAX_BOUNDS = 3
_A_BOUND = re.compile(r"([BCDGLMRUWXbcr]|beta|epsilon|rho|Lambda)(_(\d|[a-z]|max))?")


def by_bounding(bench: Bench, small: Expr, large: Expr) -> Support | None:
    """The bounds are guessed from the letters that appear, and must give the other side exactly."""
    before, after = deep_symbols(small), deep_symbols(large)
    gone = [x for x in before - after if isinstance(x, Atom)]
    norms = [x for x in gone if x.kind is Kind.NORM]
    hidden = deep_symbols(*(x.body for x in norms))
    parts = sorted((x for x in gone if (x in norms or is_named(x)) and x not in hidden), key=str)
    fresh = sorted((x for x in after - before if _A_BOUND.fullmatch(x.name)), key=str)
    is_all_of_it = len(parts) == 1 and small.as_coeff_Mul()[1].as_base_exp()[0] in parts
    if is_all_of_it or not 0 < len(parts) <= _MAX_PARTS or len(fresh) > _MAX_BOUNDS:
        return None
    for bounds in product([*fresh, S.One], repeat=len(parts)):
        if not set(fresh) <= set(bounds):
            continue
        normaliser = Normaliser(bench, small, large)
        bounded = replaced_within(small, dict(zip(parts, bounds, strict=True)))
        fixed = {x: Symbol(f"B_{at}") for at, x in enumerate(fresh)}  # whatever their letters
        sides = [normaliser.normal(replaced_within(side, fixed)) for side in (bounded, large)]
        sides = list(map(_with_roots_taken, sides))
        if expanded(sides[0] - sides[1]) == 0 and (
            steps := _one_by_one(bench, small, parts, bounds)
        ):
            return by("bounding its parts") + steps + normaliser.support
    return None


def _with_roots_taken(term: Expr) -> Expr:
    """Bounds and counts are positive."""
    positive = {x: Symbol(x.name, positive=True) for x in term.free_symbols}
    return term.xreplace(positive)


def _one_by_one(
    bench: Bench, term: Expr, parts: list[Atom], bounds: tuple[Expr, ...]
) -> Support | None:
    total = Support()
    for part, most in zip(parts, bounds, strict=True):
        if not (support := carries(bench, term, "<=", part, "<=", most)):
            return None
        total += Support(needs=(Need.of(relation(part, "<=", most)),)) + support
        term = replaced_within(term, {part: most})
    return total
