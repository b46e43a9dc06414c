"""Rules for probabilities: rewriting an event, complements, the union bound, independence."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import sympy
from sympy import Add, And, Basic, Expr, Implies, Mul, Not, Or, S
from sympy.logic.boolalg import Boolean

from fastrates.solutions.checking.bench import Bench
from fastrates.solutions.checking.linearity import EXTREMES, Normaliser
from fastrates.solutions.checking.rules.bounds import Bound, Wanted, independence
from fastrates.solutions.checking.rules.extremes import at_members, at_minimiser
from fastrates.solutions.checking.support import Support, by
from fastrates.solutions.terms.atoms import (
    Atom,
    Binder,
    Kind,
    atoms,
    bound,
    named_by,
    occurs,
)
from fastrates.solutions.terms.renaming import renamed

_REWRITING = by("rewriting the event")


def tail(event: Basic) -> tuple[Expr, Expr] | None:
    """The larger and the smaller side of an event that is one inequality."""
    is_order = event.is_Relational and event.rel_op not in ("==", "!=") and not named_by(event)
    return (event.gts, event.lts) if is_order else None


def quantified(event: Boolean) -> Boolean:
    """The event with `sup > t` and `for all` both written with `some`."""
    if (atom := named_by(event)) is not None:
        if atom.kind is Kind.EVERY:
            return Not(_some(atom.binder, Not(atom.body)))
        return _some(atom.binder, atom.body) if atom.kind is Kind.SOME else event
    if isinstance(event, And | Or | Not):
        return event.func(*map(quantified, event.args))
    for side in tail(event) or ():
        if isinstance(side, Atom) and side.kind in EXTREMES:
            inner = event.func(*(side.body if x is side else x for x in event.args), evaluate=False)
            is_some = (side is event.gts) == (side.kind is Kind.SUPREMUM)
            return _some(side.binder, inner) if is_some else Not(_some(side.binder, Not(inner)))
    return event


def _some(binder: Binder, event: Boolean) -> Boolean:
    return occurs(bound(Kind.SOME, binder, quantified(event)))


def implies(bench: Bench, first: Boolean, second: Boolean) -> Support | None:
    if first == second:
        return Support()
    if support := _implies(bench, first, second):
        return support
    rewritten = quantified(first), quantified(second)
    return _implies(bench, *rewritten) if rewritten != (first, second) else None


def _implies(bench: Bench, first: Boolean, second: Boolean) -> Support | None:
    support, lemmas = Support(), []
    for a, b in product(atoms(first, kind=Kind.SOME), atoms(second, kind=Kind.SOME)):
        for x, y in ((a, b), (b, a)) if a != b and a.binder.agrees_with(b.binder) else ():
            if inner := implies(bench, x.body, y.body):
                support += inner
                lemmas.append(Implies(occurs(x), occurs(y), evaluate=False))
    normaliser = Normaliser(bench, first, second)
    first, second = normaliser.normal(first), normaliser.normal(second)
    if not lemmas and not first.free_symbols & second.free_symbols and not bench.facts:
        return None
    claim = Implies(first, second, evaluate=False)
    if outer := bench.holds(claim, *lemmas):
        return support + normaliser.support + outer
    bounds, members = at_members(first, second)
    if bounds and atoms(claim, kind=Kind.SOME) and (outer := bench.holds(claim, *bounds)):
        return members + normaliser.support + outer
    least, minimiser = at_minimiser(claim, *bounds)
    outer = bench.holds(claim, *bounds, *least) if least else None
    return outer and minimiser + members + normaliser.support + outer


def _related(bench: Bench, first: Boolean, sign: str, second: Boolean) -> Support | None:
    """Whether one event is inside, around or equal to another."""
    forward = implies(bench, first, second) if sign != ">=" else Support()
    backward = implies(bench, second, first) if forward and sign != "<=" else Support()
    return forward + backward if forward and backward else None


def probability_bounds(wanted: Wanted) -> Iterator[Bound]:
    atom, sign = wanted.atom, wanted.sign
    bench = wanted.bench.under(atom)
    peers = [x for x in wanted.others(atom.kind) if x.binder.agrees_with(atom.binder)][:4]
    subtracts = wanted.target is not None and wanted.target.has(S.NegativeOne)
    for peer in peers:
        if support := _related(bench, atom.body, sign, peer.body):
            yield Bound(peer, _REWRITING + support)
        elif subtracts and (support := _related(bench, atom.body, sign, Not(peer.body))):
            yield Bound(1 - peer, by("the complement") + support)
    if len(peers) > 1 and sign != ">=":
        events = [peer.body for peer in peers]
        if support := _related(bench, atom.body, sign, Or(*events)):
            yield Bound(Add(*peers), support + _union(bench, sign, events))
    if atom.kind is Kind.PROBABILITY:
        yield from _by_form(wanted, bench)
    elif isinstance(atom.body, sympy.Ne | sympy.Eq) and wanted.other.has(*atom.body.args):
        yield from _of_signs(atom.body)


def _of_signs(event: Boolean) -> Iterator[Bound]:
    """Whether two signs agree shows in their product."""
    a, b = event.args
    if a.is_Symbol and b.is_Symbol:
        value = (1 + a * b) / 2 if event.is_Equality else (1 - a * b) / 2
        yield Bound(value, by("multiplying signs", f"{a.name} and {b.name} to be -1 or 1"))


def _union(bench: Bench, sign: str, events: list[Boolean]) -> Support:
    if sign == "<=":
        return by("the union bound")
    overlap = Or(*(And(a, b) for a, b in combinations(events, 2)))
    disjoint = bench.holds(Not(overlap)) if events else None
    return by("additivity") + (
        disjoint or Support(needs=("the events to be disjoint (otherwise only <= holds)",))
    )


def _by_form(wanted: Wanted, bench: Bench) -> Iterator[Bound]:
    atom, sign, event = wanted.atom, wanted.sign, quantified(wanted.atom.body)

    def chance(part: Boolean) -> Atom:
        return bound(Kind.PROBABILITY, atom.binder, part)

    some, none = named_by(event), named_by(Not(event))
    if some is not None and some.kind is Kind.SOME and sign != ">=":
        total = bound(Kind.SUM, _range(wanted, Kind.SUM, some.binder), chance(some.body))
        yield Bound(total, _union(bench, sign, []))
    elif none is not None and none.kind is Kind.SOME:
        if sign == ">=":
            total = bound(Kind.SUM, _range(wanted, Kind.SUM, none.binder), chance(none.body))
            yield Bound(1 - total, by("the union bound"))
        powers = {power.exp for power in wanted.other.atoms(sympy.Pow)}
        if wanted.others(Kind.PRODUCT) or none.binder.size in powers:
            each = bound(
                Kind.PRODUCT, _range(wanted, Kind.PRODUCT, none.binder), chance(Not(none.body))
            )
            yield Bound(each, by("independence", *independence(bench, "the events")))
    elif isinstance(event, Or) and sign != ">=":
        for total in wanted.others(Kind.SUM):
            if _is_written_out(total, event.args):
                yield Bound(total, _union(bench, sign, list(event.args)))
        yield Bound(Add(*map(chance, event.args)), _union(bench, sign, list(event.args)))
    elif sign == ">=" and tail(event) and wanted.other.has(sympy.exp):
        yield Bound(1 - chance(event.negated), by("the complement"))
    elif isinstance(event, And) and len(wanted.others(Kind.PROBABILITY)) > 1:
        yield Bound(
            Mul(*map(chance, event.args)), by("independence", "the events to be independent")
        )


def _range(wanted: Wanted, kind: Kind, own: Binder) -> Binder:
    """The range of an index, as the other side spells it out."""
    written = (
        x.binder for x in wanted.others(kind) if x.binder.agrees_with(own) and x.binder.index
    )
    return next(written, own)


def _is_written_out(total: Atom, events: Sequence[Boolean]) -> bool:
    """Whether a sum of `P(A_i)` runs over just the events `A_1`, `A_2`, … that are listed."""
    binder, term = total.binder, total.body
    is_chance = isinstance(term, Atom) and term.kind is Kind.PROBABILITY and not term.binder.given
    if not is_chance or (binder.low, binder.high) != (1, len(events)):
        return False
    return {renamed(term.body, binder.index, str(k + 1)) for k in range(len(events))} == set(events)
