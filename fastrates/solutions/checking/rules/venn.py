"""The laws of probability, as algebra on the regions of a Venn diagram."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import sympy
from sympy import Add, And, Expr, Not, Or
from sympy.logic.boolalg import Boolean

from fastrates.solutions.terms.atoms import (
    Binder,
    Kind,
    atoms,
    opaque,
)

MAX_VENN_EVENTS = 4


def venn(*terms: Expr) -> tuple[list[Expr], Boolean] | None:
    """The terms with each probability as a sum over the regions of a Venn diagram.

    The statement returned says that the regions add up to 1.
    """
    chances = atoms(*terms, kind=Kind.PROBABILITY)
    measures = {replace(x.binder, given="", condition=None, outer=frozenset()) for x in chances}
    events = [e for x in chances for e in (x.body, x.binder.condition) if e is not None]
    basic = sorted({leaf for event in events for leaf in _leaves(event)}, key=str)
    if len(chances) < 2 or len(measures - {Binder()}) > 1 or len(basic) > MAX_VENN_EVENTS:
        return None
    if len(basic) == len(events) or len({x.binder.mark for x in chances}) > 1:
        return None
    regions = {
        values: opaque(f"region{''.join(str(int(v)) for v in values)}", (), Kind.MAGNITUDE)
        for values in product((True, False), repeat=len(basic))
    }

    def mass(event: Boolean) -> Expr:
        inside = (
            x
            for values, x in regions.items()
            if _truth(event, dict(zip(basic, values, strict=True)))
        )
        return Add(*inside)

    values = {}
    for x in chances:
        given = x.binder.condition
        if given is not None and mass(given) == 0:
            return None
        values[x] = mass(x.body) if given is None else mass(And(x.body, given)) / mass(given)
    return [term.xreplace(values) for term in terms], sympy.Eq(Add(*regions.values()), 1)


def _positive_form(leaf: Boolean) -> tuple[Boolean, bool]:
    flipped = leaf.is_Relational and leaf.rel_op in ("<=", "<", "!=")
    return (leaf.negated, False) if flipped else (leaf, True)


def _leaves(event: Boolean) -> Iterator[Boolean]:
    if isinstance(event, And | Or | Not):
        for part in event.args:
            yield from _leaves(part)
    else:
        yield _positive_form(event)[0]


def _truth(event: Boolean, values: dict[Boolean, bool]) -> bool:
    if isinstance(event, And | Or):
        return (all if isinstance(event, And) else any)(_truth(x, values) for x in event.args)
    if isinstance(event, Not):
        return not _truth(event.args[0], values)
    leaf, positive = _positive_form(event)
    return values[leaf] == positive
