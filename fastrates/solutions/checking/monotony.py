"""How a term moves when one of its parts does, also from under a sum, a mean or a supremum."""

from functools import lru_cache

import sympy
from sympy import Expr

from fastrates.solutions.checking.bench import Bench
from fastrates.solutions.checking.linearity import EXTREMES, LINEAR
from fastrates.solutions.checking.support import Support
from fastrates.solutions.terms.atoms import Atom, atoms, deep_symbols, replaced_within
from fastrates.solutions.text.facts import FLIPPED, relation

_MONOTONE = (*LINEAR, *EXTREMES)


def helpful_sign(term: Expr, direction: str, part: Expr) -> str | None:
    """The bound on a part that would bound the term, judged at one point. `carries` proves it."""
    if direction == "==":
        return direction
    if not term.has(part):
        outer = next((x for x in _around(term, part) if x.kind in _MONOTONE), None)
        inner = None if outer is None else helpful_sign(term, direction, outer)
        return None if outer is None or inner is None else helpful_sign(outer.body, inner, part)
    return FLIPPED[direction] if _falls(term, part) else direction


@lru_cache(maxsize=4096)
def _falls(term: Expr, part: Expr) -> bool:
    if term.is_Add or term.is_Mul:
        rest, moving = term.as_independent(part, as_Add=term.is_Add)
        if moving != term and (term.is_Add or rest.is_Rational):
            return _falls(moving, part) != bool(term.is_Mul and rest < 0)
    if term == part:
        return False
    point = dict.fromkeys(term.free_symbols, sympy.Float(0.4))
    try:
        low, high = (term.xreplace(point | {part: sympy.Float(x)}) for x in (0.4, 0.41))
        return complex(high - low).real < 0
    except (TypeError, ValueError, OverflowError):
        return False


def carries(
    bench: Bench, term: Expr, direction: str, part: Expr, sign: str, value: Expr
) -> Support | None:
    """That `part sign value` gives `term direction` the term with that value for the part."""
    if sign == "==" or term == part:
        return Support() if sign in ("==", direction) else None
    total, lemmas = Support(), [relation(part, sign, value)]
    for outer in _around(term, part):
        inner = helpful_sign(term, direction, outer)
        if inner is None or outer.kind not in _MONOTONE:
            return None
        if not (support := carries(bench.under(outer), outer.body, inner, part, sign, value)):
            return None
        total += support
        lemmas.append(relation(outer, inner, replaced_within(outer, {part: value})))
    whole = bench.holds(relation(term, direction, replaced_within(term, {part: value})), *lemmas)
    return whole and total + whole


def _around(term: Expr, part: Expr) -> list[Atom]:
    return [x for x in atoms(term) if part in deep_symbols(x.body)]
