"""The meaning of a term in a world, by plain enumeration.

It shares no logic with the kernel: no substitution, no normal form and no prover. An answer is
right however the unspecified values are fixed, and is otherwise unknown: `None` for a formula or
a member, and an interval for a number. Four devices keep the enumeration finite.

* A quantifier over the integers or reals tries some points, and covers the rest by intervals.
* The draws of a long or endless sample are enumerated only when they are read.
* Where only a sample's counts matter, its orders are not told apart.
* Where an arg min has a tie, every way of breaking it is tried.
"""

from __future__ import annotations

import itertools
import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Any

from flint import fmpq

from derivations.kernel.sorts import INTEGER, REAL, Indexed, Sample, Sort, Vectors
from derivations.kernel.syntax import TRUE
from derivations.kernel.terms import Head, Term
from numerics.models import numbers
from numerics.models.numbers import (
    ANY,
    INFINITY,
    ONE,
    ZERO,
    Interval,
    Number,
    Truth,
    ends,
    every,
    negated,
)
from numerics.models.reading import SHORT, STEPS, Bindings, Reader
from numerics.models.symmetry import sorted_samples
from numerics.models.terms import landmarks, real_binders
from numerics.models.world import OutOfReach, World, is_finite

_FEW_SAMPLES = 100  # So few are listed at once.
_LONGEST_WINDOW = 2000
_LARGEST_POWER = 200
_MOST_BITS = 20_000
_PLAIN_EXPONENT = 40  # Beyond it, rounding could hide the difference of 1 + exp(-x) from 1.
_POINTS = [fmpq(k, 10) for k in (5, 20, -10, 0, 10, -30, 50, 1, -1)]
_TRIES = (9, 4, 2)  # The more quantifiers over the reals a body holds, the fewer points it gets.


@dataclass
class _Unread(Exception):
    sample: _Draws
    index: Any


@dataclass(eq=False)
class _Draws:
    """All the samples that agree with the draws read so far."""

    read: dict[Any, Any] = field(default_factory=dict)

    def __call__(self, index: Any) -> Any:
        if type(index) is Interval:
            return None
        if index not in self.read:
            raise _Unread(self, index)
        return self.read[index]


class Evaluator(Reader):
    """Evaluates terms in a world, which must not be edited meanwhile.

    A `lenient` one fixes the unspecified values at random, and counts numbers as equal that only
    rounding keeps apart. That suits a test of the kernel, but is no evidence against a user's
    statement. `OutOfReach` is raised when the `steps` run out.
    """

    def __init__(self, world: World, lenient: bool = False, steps: float = STEPS) -> None:
        super().__init__(world, lenient, steps)
        self._listed: dict[Term, list[tuple[Any, fmpq]]] = {}

    # Arithmetic

    def _add(self, term: Term, bound: Bindings) -> Any:
        return _plus(self._value(term.args[0], bound), self._value(term.args[1], bound))

    def _multiply(self, term: Term, bound: Bindings) -> Any:
        return _times(self._value(term.args[0], bound), self._value(term.args[1], bound))

    def _inner(self, term: Term, bound: Bindings) -> Number:
        u, v = (self._value(part, bound) for part in term.args)
        if term.args[0] is term.args[1]:
            return sum((numbers.power(x, 2) for x in u), ZERO)
        return sum(map(operator.mul, u, v), ZERO)

    def _power(self, term: Term, bound: Bindings) -> Number:
        base = self._value(term.args[0], bound)
        _keep_small(base, term.data)
        return numbers.power(base, term.data)

    def _exp(self, term: Term, bound: Bindings) -> Number:
        """A power such as 2^n is written exp(n log 2), and is exact for a whole n."""
        [product] = term.args
        if product.head is Head.MULTIPLY and product.args[1].head is Head.LOG:
            y, x = (self._value(each, bound) for each in (product.args[0], *product.args[1].args))
            exact = type(x) is fmpq and type(y) is fmpq
            if exact and x > 0 and y.q == 1 and abs(y) < _LARGEST_POWER:
                _keep_small(x, abs(int(y)))
                return x ** int(y)
        return self._elementary(term, bound)

    def _snapped(self, x: Number) -> Number:
        """For a lenient evaluator, the integer that only rounding may keep a number from."""
        if self.lenient and type(x) is Interval and numbers.is_narrow(x):
            whole = numbers.floor(x.high)
            return whole if x.low <= whole else x
        return x

    def _floor(self, term: Term, bound: Bindings) -> Number:
        return numbers.floor(self._snapped(self._value(term.args[0], bound)))

    def _member(self, term: Term, bound: Bindings) -> Any:
        members, at = self.world.members(term.data), self._floor(term, bound)
        specified = type(at) is fmpq and (self.lenient or 0 <= at < len(members))
        return members[int(at) % len(members)] if specified else None

    def _elementary(self, term: Term, bound: Bindings) -> Number:
        x = self._snapped(self._value(term.args[0], bound))
        if term.head is Head.INVERSE and x == ZERO:
            self.divided_by_zero = True
            return ZERO
        y = _ELEMENTARY[term.head](x)
        if not self.lenient or not numbers.is_narrow(x):
            return y
        if term.head is Head.EXP and numbers.at_most(x * x, _PLAIN_EXPONENT**2) is False:
            raise OutOfReach
        return self._applied(term.head, [x], [REAL], REAL) if y is ANY else y

    # Formulas

    def _compare(self, term: Term, bound: Bindings) -> Truth:
        left, right = (self._value(part, bound) for part in term.args)
        if term.head is Head.EQ:
            return self._equal(left, right, term.args[0].sort)
        gap = self._snapped(right - left)
        if term.head is Head.LE:
            return numbers.at_most(ZERO, gap)
        return negated(numbers.at_most(gap, ZERO))

    def _equal(self, left: Any, right: Any, sort: Sort) -> Truth:
        if left is None or right is None:
            return None
        if sort in (REAL, INTEGER):
            low, high = ends(self._snapped(right - left))
            return False if low > 0 or high < 0 else low == high or None
        if isinstance(left, int):
            return left == right
        pairs = zip(self._parts(left, sort), self._parts(right, sort), strict=True)
        alike = every(self._equal(x, y, part) for (x, part), (y, _) in pairs)
        return alike and None if isinstance(sort, Indexed) and not is_finite(sort.index) else alike

    def _implies(self, term: Term, bound: Bindings) -> Truth:
        given = self._value(term.args[0], bound)
        return given is False or negated(every([given, negated(self._value(term.args[1], bound))]))

    def _when(self, term: Term, bound: Bindings) -> Any:
        test = self._value(term.args[0], bound)
        branches = term.args[1:] if test is None else [term.args[1 if test else 2]]
        return self._common([self._value(each, bound) for each in branches], term.sort)

    # Binders

    def cover(self, binder: Term, bound: Bindings) -> tuple[Sequence[Any], Sequence[Any]]:
        """Some values of a binder's variable, and regions that hold all its other values."""
        x, world = binder.args[0], self.world
        if is_finite(x.sort):
            return world.members(x.sort), []
        if x.sort not in (REAL, INTEGER):
            some = [self.stored(Head.FORALL, (x.sort, k), x.sort) for k in range(4)]
            return some, [self.unknown(x.sort)]
        found = (self._untied(each, bound) for each in landmarks(binder) if each.fits(REAL))
        marks = [each for each in found if type(each) is fmpq]
        if x.sort == REAL:
            tries = _TRIES[min(real_binders(binder) + self.lenient, len(_TRIES)) - 1]
            points = sorted({*_POINTS[:tries], *marks[:tries]})
            edges = [-INFINITY, *points, INFINITY]
            return points, [Interval(*pair) for pair in itertools.pairwise(edges)]
        near = [int(each.floor()) for each in marks if abs(each) < _LONGEST_WINDOW]
        low, high = min([-1, *near]) - 1, max([world.horizon, *near]) + 1
        tails = [Interval(-INFINITY, fmpq(low - 1)), Interval(fmpq(high + 1), INFINITY)]
        return [fmpq(t) for t in range(low, high + 1)], tails

    def listed(self, binder: Term) -> list[tuple[Any, fmpq]]:
        """The values and weights of a binder's variable, or none if its draws are read lazily."""
        x, world = binder.args[0], self.world
        sort = x.sort
        if (key := binder if isinstance(sort, Sample) else x) not in self._listed:
            cases = sorted_samples(binder, world) or []
            if not cases and not _is_read_lazily(sort, world):
                cases = list(zip(world.members(sort), world.weights(sort), strict=True))
            self._listed[key] = cases
        return self._listed[key]

    def _cases(self, binder: Term, bound: Bindings) -> Iterator[tuple[fmpq, list[Any]]]:
        """The weight of each case of a finite sort or a sample, and the binder's parts there."""
        x, world = binder.args[0], self.world
        if listed := self.listed(binder):
            for member, weight in listed:
                yield weight, self._inside(binder, bound, member)
            return
        base = x.sort.base  # type: ignore[attr-defined]
        pending = [(ONE, _Draws())]
        while pending:
            weight, sample = pending.pop()
            try:
                values = self._inside(binder, bound, sample)
            except _Unread as unread:
                if unread.sample is not sample:
                    raise
                for draw, share in zip(world.members(base), world.weights(base), strict=True):
                    pending.append((weight * share, _Draws({**sample.read, unread.index: draw})))
            else:
                yield weight, values

    def _inside(self, binder: Term, bound: Bindings, value: Any) -> list[Any]:
        x = binder.args[0]
        inner = {**bound, x: value}
        return [self._untied(part, inner, x) for part in binder.args[1:]]

    def _covered(self, binder: Term, bound: Bindings) -> Iterator[tuple[bool, list[Any]]]:
        """A binder's parts at each point and then on each region, and whether it is a region."""
        sort = binder.args[0].sort
        if is_finite(sort) or isinstance(sort, Sample):
            yield from ((False, values) for _, values in self._cases(binder, bound))
            return
        for wide, values in zip((False, True), self.cover(binder, bound), strict=True):
            yield from ((wide, self._inside(binder, bound, value)) for value in values)

    def _forall(self, term: Term, bound: Bindings) -> Truth:
        result: Truth = True
        for wide, [holds] in self._covered(term, bound):
            if holds is False or (wide and not (holds and result)):
                return holds and None
            result = result and holds
        return result

    def _integral(self, term: Term, bound: Bindings) -> Any:
        if term.args[0].sort != INTEGER:
            return reduce(_plus, (_times(w, body) for w, [body] in self._cases(term, bound)))
        total = zero = self._zero(term.sort)
        for wide, [body] in self._covered(term, bound):
            if wide and body != zero:
                return self.unknown(term.sort)
            total = _plus(total, body)
        return total

    def _integrable(self, term: Term, bound: Bindings) -> Truth:
        if is_finite(term.args[0].sort):
            return True
        return all(not wide or body == ZERO for wide, [body] in self._covered(term, bound)) or None

    def _supremum(self, term: Term, bound: Bindings) -> Number:
        cases = [each for _, each in self._covered(term, bound) if each[1] is not False]
        if not cases and self.lenient:
            return self._applied(Head.SUPREMUM, (), (), REAL)
        attained = [ends(body)[0] for body, guard in cases if guard]
        highest = max((ends(body)[1] for body, _ in cases), default=INFINITY)
        return numbers.between(max(attained), highest) if attained and highest < INFINITY else ANY

    def _argmin(self, term: Term, bound: Bindings) -> Any:
        best = self._minimisers(term.args[0], term.args[1], bound)
        if len(best) > 1 and not all(map(numbers.is_narrow, best.values())):
            return None
        return self._one_of(list(best), term, bound)

    def _choice(self, term: Term, bound: Bindings) -> Any:
        sort = term.args[0].sort
        if term.args[1] is TRUE and is_finite(sort):  # the blank in the place of an unseen draw
            return self.world.members(sort)[0]
        if _is_read_lazily(sort, self.world):
            return None
        points, regions = self.cover(term, bound)
        truths = [self._inside(term, bound, value)[0] for value in (*points, *regions)]
        if None in truths or any(truths[len(points) :]) or (regions and not any(truths)):
            return self.unknown(sort)
        witnesses = list(itertools.compress(points, truths))
        return self._one_of(witnesses or points, term, bound)

    def times(self, term: Term, bound: Bindings) -> Iterable[fmpq] | None:
        """The range of a sum or a recursion, if its limits are known."""
        low, high = (self._value(limit, bound) for limit in term.args[2:4])
        known = type(low) is fmpq and type(high) is fmpq
        return map(fmpq, range(int(low), int(high) + 1)) if known else None

    def _sum(self, term: Term, bound: Bindings) -> Any:
        t, body = term.args[:2]
        if (times := self.times(term, bound)) is None:
            return self.unknown(term.sort)
        values = (self._untied(body, {**bound, t: now}, t) for now in times)
        return reduce(_plus, values, self._zero(term.sort))

    def _fold(self, term: Term, bound: Bindings) -> Any:
        t, step, _, _, state, start = term.args
        if (times := self.times(term, bound)) is None:
            return self.unknown(term.sort)
        value = self._value(start, bound)
        for now in times:
            value = self._value(step, {**bound, t: now, state: value})
        return value

    def _zero(self, sort: Sort) -> Any:
        return (ZERO,) * self.world.size(sort) if isinstance(sort, Vectors) else ZERO


def _is_read_lazily(sort: Sort, world: World) -> bool:
    if not isinstance(sort, Sample):
        return False
    return not is_finite(sort) or world.size(sort.index) > SHORT or world.size(sort) > _FEW_SAMPLES


def _plus(x: Any, y: Any) -> Any:
    return tuple(map(operator.add, x, y)) if type(x) is tuple else x + y


def _times(x: Any, y: Any) -> Any:
    if type(x) is tuple or type(y) is tuple:
        scale, vector = (y, x) if type(x) is tuple else (x, y)
        return tuple(_times(scale, each) for each in vector)
    if type(x) is not fmpq or x.height_bits() > _MOST_BITS:
        _keep_small(x)
    return x * y


def _keep_small(x: Number, exponent: int = 1) -> None:
    end = x if type(x) is fmpq else x.high if type(x.high) is fmpq else x.low
    if type(end) is fmpq and (end.height_bits() - 1) * exponent > _MOST_BITS:
        raise OutOfReach


@lru_cache(maxsize=1024)
def _number(term: Term) -> fmpq:
    return fmpq(term.data.numerator, term.data.denominator)


_ELEMENTARY = {
    Head.INVERSE: numbers.inverse,
    Head.EXP: numbers.exp,
    Head.LOG: numbers.log,
    Head.SQRT: numbers.sqrt,
}

Evaluator.meanings = {
    Head.VARIABLE: Evaluator._variable,
    Head.NUMBER: lambda at, term, bound: _number(term),
    Head.SIZE: lambda at, term, bound: fmpq(at.world.size(term.data)),
    Head.ADD: Evaluator._add,
    Head.MULTIPLY: Evaluator._multiply,
    Head.POWER: Evaluator._power,
    **dict.fromkeys(_ELEMENTARY, Evaluator._elementary),
    Head.EXP: Evaluator._exp,
    Head.FLOOR: Evaluator._floor,
    Head.MAX: lambda at, term, bound: numbers.maximum(*(at._value(x, bound) for x in term.args)),
    Head.INDICATOR: lambda at, term, bound: numbers.indicator(at._value(term.args[0], bound)),
    Head.APPLY: Evaluator._apply,
    Head.DEFINED: Evaluator._defined,
    Head.DRAW: Evaluator._draw,
    Head.PART: Evaluator._part,
    Head.POSITION: Evaluator._position,
    Head.MEMBER: Evaluator._member,
    **dict.fromkeys(
        (Head.LE, Head.LT, Head.EQ),
        lambda at, term, bound: at._untied(term, bound, meaning=Evaluator._compare),
    ),
    Head.NOT: lambda at, term, bound: negated(at._value(term.args[0], bound)),
    Head.AND: lambda at, term, bound: every(at._value(x, bound) for x in term.args),
    Head.IMPLIES: Evaluator._implies,
    Head.FORALL: Evaluator._forall,
    Head.ARGMIN: Evaluator._argmin,
    Head.INTEGRAL: Evaluator._integral,
    Head.INTEGRABLE: Evaluator._integrable,
    Head.CHOICE: Evaluator._choice,
    Head.TABLE: Evaluator._table,
    Head.SUPREMUM: Evaluator._supremum,
    Head.SUM: Evaluator._sum,
    Head.FOLD: Evaluator._fold,
    Head.WHEN: Evaluator._when,
    Head.ORIGIN: lambda at, term, bound: at._zero(term.data),
    Head.INNER: Evaluator._inner,
}
