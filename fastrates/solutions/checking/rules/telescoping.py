"""Bring sums to one range by shifting them and writing out their ends, so that they cancel."""

from collections.abc import Iterator
from itertools import permutations

import sympy
from sympy import Add, Expr, S, Symbol

from derivations.notation import to_text
from fastrates.solutions.checking.bench import Bench
from fastrates.solutions.checking.linearity import Normaliser
from fastrates.solutions.checking.support import Support, by
from fastrates.solutions.terms.atoms import Atom, Kind, atoms, bound, deep_symbols
from fastrates.solutions.terms.renaming import at_index

_MAX_ENDS = 2  # terms that are written out at each end
_MAX_SUMS = 6


def telescoped(bench: Bench, left: Expr, right: Expr) -> tuple[list[Expr], Support] | None:
    """The two sides with their sums lined up, or None if that changes nothing."""
    if not any(isinstance(x, Atom) and x.kind is Kind.SUM for x in deep_symbols(left, right)):
        return None
    chosen = _by_pascal(left, right)
    split = _with_logarithms_split(*chosen)
    normaliser = Normaliser(bench, left, right)
    sides = [normaliser.normal(side) for side in split]
    support = by("Pascal's rule" * (chosen != [left, right]))
    if split != chosen:
        support += by("splitting logarithms", "each factor under a logarithm to be positive")
    for _ in range(_MAX_SUMS):
        sums = [x for x in atoms(*sides, kind=Kind.SUM) if x.binder.low is not None][:_MAX_SUMS]
        pairs = ((a, b, value) for a, b in permutations(sums, 2) for value in _in_terms_of(b, a))
        if (found := next(pairs, None)) is None:
            break
        kept, total, value = found
        if (ranged := _as_written(bench, kept, total)) is None:
            return None
        sides = [side.xreplace({total: value}) for side in sides]
        support += by("lining up the sums") + ranged
    return (sides, support + normaliser.support) if any(support.rules) else None


def _as_written(bench: Bench, *sums: Atom) -> Support | None:
    """No range may run backwards, and a series must leave nothing behind at infinity."""
    finite = [high - low + 1 >= 0 for low, high in map(_ends, sums) if high is not S.Infinity]
    vanishing = (f"{to_text(sums[0].body)} to tend to 0",) * (len(finite) < len(sums))
    ranged = bench.requires(*finite)
    return ranged and ranged + Support(needs=vanishing)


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


def _by_pascal(*terms: Expr) -> list[Expr]:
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


def _with_logarithms_split(*terms: Expr) -> list[Expr]:
    """A sum of `log(a/b)` as one of `log a - log b`, which takes `a` and `b` to be positive."""
    logarithms = {x for total in atoms(*terms, kind=Kind.SUM) for x in total.body.atoms(sympy.log)}
    logarithms |= {x for term in terms for x in term.atoms(sympy.log)} if logarithms else set()
    return [_in_sums(t, {x: sympy.expand_log(x, force=True) for x in logarithms}) for t in terms]


def _in_sums(term: Expr, values: dict[Expr, Expr]) -> Expr:
    sums = atoms(term, kind=Kind.SUM)
    inner = {x: bound(x.kind, x.binder, _in_sums(x.body, values)) for x in sums}
    return term.xreplace(values).xreplace(inner)
