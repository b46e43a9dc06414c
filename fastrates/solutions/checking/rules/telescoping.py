"""Bring sums to one range by shifting them and writing out their ends, so that they cancel."""

from collections.abc import Iterator
from itertools import permutations

import sympy
from sympy import Add, Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from fastrates.solutions.terms.atoms import Atom, Kind, atoms, bound, deep_symbols
from fastrates.solutions.terms.renaming import at_index

_MAX_ENDS = 2  # terms that are written out at each end
_MAX_SUMS = 6


def aligned(*terms: Expr) -> tuple[list[Expr], list[Boolean]]:
    """The terms with each sum put in terms of an earlier one, and the ranges that this takes."""
    current, ranges = list(terms), []
    for _ in range(_MAX_SUMS):
        sums = [x for x in atoms(*current, kind=Kind.SUM) if x.binder.low is not None][:_MAX_SUMS]
        found = next(
            ((a, b, v) for a, b in permutations(sums, 2) for v in _in_terms_of(b, a)), None
        )
        if found is None:
            break
        current = [term.xreplace({found[1]: found[2]}) for term in current]
        ends = (_ends(total) for total in found[:2])
        ranges += [high - low + 1 >= 0 for low, high in ends if high is not S.Infinity]
    return current, ranges


def _ends(total: Atom) -> tuple[Expr, Expr]:
    return total.binder.low, total.binder.high


def _in_terms_of(total: Atom, kept: Atom) -> Iterator[Expr]:
    own, index = total.binder.index, Symbol(kept.binder.index)
    for shift in (0, 1, -1) if own == index.name or index.name not in total.letters else ():
        if at_index(total.body, own, index + shift) != kept.body:
            continue
        (first, last), (low, high) = _ends(total), (end + shift for end in _ends(kept))
        early = _between(total, first, low)
        late = S.Zero if last is high is S.Infinity else _between(total, high + 1, last + 1)
        if early is not None and late is not None:
            yield kept + early + late


def _between(total: Atom, start: Expr, stop: Expr) -> Expr | None:
    """The terms from `start` up to but not including `stop`, or minus those the other way."""
    count = stop - start
    if not count.is_Integer or abs(count) > _MAX_ENDS:
        return None
    first = start if count > 0 else stop
    terms = [at_index(total.body, total.binder.index, first + k) for k in range(abs(count))]
    if None in terms or Add(*terms).has(S.NaN, S.ComplexInfinity):
        return None
    return sympy.sign(count) * Add(*terms)


def by_pascal(*terms: Expr) -> list[Expr]:
    """`C(n + 1, k)` as `C(n, k) + C(n, k - 1)`, where the terms also choose from `n`."""
    bodies = [x.body for x in deep_symbols(*terms) if isinstance(x, Atom) and x.kind is Kind.SUM]
    choices = set().union(*(term.atoms(sympy.binomial) for term in (*terms, *bodies)))
    sizes = {choice.args[0] for choice in choices}
    split = {
        choice: sympy.binomial(n - 1, k) + sympy.binomial(n - 1, k - 1)
        for choice in choices
        for n, k in [choice.args]
        if n - 1 in sizes
    }
    return [_in_sums(term, split) for term in terms]


def with_logarithms_split(*terms: Expr) -> list[Expr]:
    """A sum of `log(a/b)` as one of `log a - log b`, which takes `a` and `b` to be positive."""
    logarithms = {x for total in atoms(*terms, kind=Kind.SUM) for x in total.body.atoms(sympy.log)}
    logarithms |= {x for term in terms for x in term.atoms(sympy.log)} if logarithms else set()
    return [_in_sums(t, {x: sympy.expand_log(x, force=True) for x in logarithms}) for t in terms]


def _in_sums(term: Expr, values: dict[Expr, Expr]) -> Expr:
    sums = atoms(term, kind=Kind.SUM)
    inner = {x: bound(x.kind, x.binder, _in_sums(x.body, values)) for x in sums}
    return term.xreplace(values).xreplace(inner)
