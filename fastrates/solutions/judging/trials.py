"""How a link fares in a few worlds that fit what is assumed."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from itertools import islice, tee
from typing import Any

from derivations.kernel.sorts import REAL
from derivations.kernel.syntax import sides
from derivations.kernel.terms import Head, Term
from fastrates.solutions.meaning.statements import Statement
from numerics.models import Evaluator, OutOfReach
from numerics.models.effort import Effort
from numerics.models.generic import generic_worlds
from numerics.models.numbers import ends, is_narrow
from numerics.models.reading import Bindings

_STEPS_TO_FIT, _STEPS_A_WORLD = 8_000, 4_000
_TRIES, _ENOUGH, _FEWEST = 12, 5, 3
_ROUNDING = 1e-11
_PARTIAL = (Head.INVERSE, Head.LOG, Head.SQRT)


def _defined(at: Evaluator, term: Term, bound: Bindings) -> Any:
    """To a reader, 1/0 and log 0 are no numbers."""
    low, high = ends(at._value(term.args[0], bound))
    is_outside = {Head.INVERSE: low <= 0 <= high, Head.LOG: low <= 0, Head.SQRT: low < 0}
    if is_outside[term.head]:
        raise OutOfReach
    return Evaluator.meanings[term.head](at, term, bound)


class _Witness(Evaluator):
    """One world, which remembers the values of a link's parts for the sake of its edits."""

    meanings = dict(Evaluator.meanings) | dict.fromkeys(_PARTIAL, _defined)

    def _value(self, term: Term, bound: Bindings) -> Any:
        if term.head < Head.ADD or term in bound:
            return super()._value(term, bound)
        key = ("part", term, *map(bound.get, term.free)) if bound else term
        if (value := self._known.get(key)) is None:
            value = self._known[key] = super()._value(term, bound)
        return value

    def sides(self, link: Term) -> tuple[float, float] | None:
        self.steps = _STEPS_A_WORLD
        with suppress(OutOfReach, OverflowError):
            left, right = map(self.value, sides(link))
            if link.args[0].sort != REAL:
                return (1, 1 + (not self.value(link))) if None not in (left, right) else None
            if is_narrow(left) and is_narrow(right):
                return float(ends(left)[0]), float(ends(right)[0])
        return None

    def order(self, link: Term) -> int | None:
        """The sign of the left side less the right, or None where a side has no value."""
        if (values := self.sides(link)) is None:
            return None
        left, right = values
        is_tie = abs(left - right) <= _ROUNDING * max(abs(left), abs(right), 1e-20)
        return 0 if is_tie else 1 if left > right else -1


def fails(sign: str, order: int) -> bool:
    """A tie does not count against `<`, which authors write for `≤`."""
    return order != 0 and {-1: "<", 1: ">"}[order] not in sign


class Trial:
    """Each world is made when it is first needed, as most links fail in the first."""

    def __init__(self, statement: Statement, unmet: set[object]) -> None:
        """`unmet` collects the hypotheses for which no world is found, which forms share."""
        self._unmet = unmet
        self.statement, self.sign = statement, statement.link.text
        self._worlds = {x: tee(self._compared(x), 1)[0] for x in (False, True)}

    def worlds(self, is_signed: bool = False) -> Iterator[tuple[_Witness, int]]:
        """Each with the order of the two sides in it. Their numbers are positive, or signed."""
        return islice(copy(self._worlds[is_signed]), _ENOUGH * (1 + is_signed))

    def _compared(self, is_signed: bool) -> Iterator[tuple[_Witness, int]]:
        if (key := (tuple(self.statement.hypotheses), is_signed)) in self._unmet:
            return
        effort, tries = Effort(_STEPS_TO_FIT, _STEPS_A_WORLD), _TRIES * (1 + is_signed)
        self._unmet.add(key)
        for world in generic_worlds(self.statement.hypotheses, effort, tries, is_signed):
            self._unmet.discard(key)
            at = _Witness(world, lenient=True)
            if (order := at.order(self.statement.claim)) is not None:
                yield at, order
            elif at.steps < 0:
                return

    @property
    def failures(self) -> list[_Witness]:
        return [at for at, order in self.worlds() if fails(self.sign, order)]

    @property
    def has_worlds(self) -> bool:
        return any(self.worlds())

    @property
    def is_informative(self) -> bool:
        return any(islice(self.worlds(), _FEWEST - 1, None))

    def holds(self, sign: str = "", is_signed: bool = False, worlds: int | None = None) -> bool:
        """Whether none of the first `worlds` breaks it, with its own sign or another."""
        tried = islice(self.worlds(is_signed), worlds)
        return not any(fails(sign or self.sign, order) for _, order in tried)

    @property
    def fails_as_a_rule(self) -> bool:
        """An inequality that holds for some positive numbers may be meant for those."""
        if self.sign == "=":
            return len(self.failures) >= _FEWEST
        return all(fails(self.sign, order) for _, order in self.worlds()) and self.is_informative

    def _witnesses(self) -> Iterator[_Witness]:
        yield from dict.fromkeys([*self.failures, *(at for at, _ in self.worlds())])

    def is_an_identity(self, link: Term, has_events: bool) -> bool:
        """Whether the sides of another link are equal in these worlds, and not by a mere chance."""
        if not all(at.order(link) == 0 for at in self._witnesses()):
            return False
        is_steady = has_events and not any(at.order(link) for at, _ in self.worlds(is_signed=True))
        return not has_events or (
            is_steady and sum(at.sides(link) != (0, 0) for at in self.failures) > 1
        )

    def admits(self, link: Term) -> bool:
        """Whether another link with the same sign holds in all these worlds."""
        orders = (at.order(link) for at in self._witnesses())
        if not all(order is not None and not fails(self.sign, order) for order in orders):
            return False
        return not any(fails(self.sign, at.order(link) or 0) for at, _ in self.worlds(True))
