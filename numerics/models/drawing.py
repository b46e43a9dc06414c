"""Worlds that are drawn by a plan, so that most of their hypotheses hold from the start."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, reduce
from operator import add
from random import Random
from typing import Any, Self

from flint import fmpq

from derivations.kernel import syntax as s
from derivations.kernel.sorts import INTEGER, REAL, Sort, Vectors
from derivations.kernel.terms import Function, Term, term, variable
from numerics.models.meaning import Evaluator
from numerics.models.numbers import INFINITY, ends, simplest
from numerics.models.plans import Plan
from numerics.models.world import Cell, Rule, World

# By scale. Little can fail with one outcome or one member, and much with one draw.
_SIZES = [(2,), (1, 2, 2, 2, 2, 3), (1, 2, 2, 2, 3, 3, 4), (2,)]
_LENGTHS = [(1, 1, 2), (1, 2, 3), (2, 3, 4, 6), (5, 8, 12, 20, 30)]
_COUNTS = [fmpq(k) for k in (1, 2, 5, 12, 30, 100)]
_SHARES = [(1,), (1,), (1, 2), (1, 2, 3), (1, 3, 9), (1, 1, 19)]
_MAGNITUDES = [fmpq(1)] * 4 + [fmpq(10), fmpq(100), fmpq(1, 10)]
EXTREMES = [fmpq(0), fmpq(1)]
_FRACTIONS = [
    *EXTREMES,
    *(fmpq(k, 4) for k in (1, 2, 2, 3)),
    fmpq(1, 10),
    fmpq(9, 10),
    fmpq(1, 100),
]
_DISTANCES = [fmpq(0), fmpq(1, 10), fmpq(1, 4), fmpq(1, 2), fmpq(1), fmpq(1), fmpq(2), fmpq(5)]


class _Circular(Exception):
    """A limit depends on what is being drawn."""


class DrawnWorld(World):
    """Adds to what is `given`. Its sorts grow with the `scale`, which is 0, 1 or 2.

    At the scale 3 only the `indices` of samples, and integer letters, are large.
    """

    def __init__(
        self, plan: Plan, given: World, random: Random, scale: int, indices: Collection[Sort]
    ) -> None:
        super().__init__(random, given.sizes, given.horizon)
        self.plan, self.given, self.scale, self._indices = plan, given, scale, indices
        self.laws, self.cells, self.sorts = dict(given.laws), dict(given.cells), dict(given.sorts)
        self.rules = dict(plan.rules)
        self.fractions = random.choice((EXTREMES, _FRACTIONS))
        """Where in their stated range the values of functions lie."""
        self.unit = fmpq(1)
        """What the real numbers are multiplied by that no two ends confine."""
        self._magnitudes: dict[Any, fmpq] = {}
        self._drawing: dict[Any, None] = {}

    def draw_size(self, sort: Sort) -> int:
        usual = [fmpq(size) for size in (_LENGTHS if sort in self._indices else _SIZES)[self.scale]]
        fitting = [size for size in self._fitting(sort, usual, whole=True) if size >= 1]
        least = min(fitting, default=0)
        return int(self.random.choice([x for x in fitting if x <= max(2 * least, *usual)] or usual))

    def draw_shares(self, count: int) -> list[fmpq]:
        shares = self.random.choice(_SHARES)
        return [fmpq(self.random.choice(shares)) for _ in range(count)]

    def options(self, cell: Cell, sort: Sort) -> Sequence[Any]:
        usual = super().options(cell, sort)
        if sort not in (REAL, INTEGER):
            return usual
        if sort == INTEGER and self.scale == 3 and not cell[1]:
            usual = _COUNTS
        if sort == REAL:
            magnitude = self._magnitudes.setdefault(cell[0], self.random.choice(_MAGNITUDES))
            usual = [x * magnitude * self.unit for x in usual]
        return self._fitting(_ranged(cell), usual, whole=sort == INTEGER) or usual

    def _fitting(self, symbol: Any, usual: Sequence[fmpq], whole: bool) -> list[fmpq]:
        """Values for a symbol within what is stated of it, the ends of its range among them."""
        if symbol in self._drawing:
            raise _Circular
        if symbol in self.plan.choices:
            stated = [self._known(symbol, each) for each in self.plan.choices[symbol]]
            return [x for x in stated if type(x) is fmpq and (x.q == 1 or not whole)]
        low, high, excluded = self._range(symbol)
        if low > -INFINITY and high < INFINITY:
            fractions = (
                self.fractions if isinstance(symbol, Function) and not excluded else _FRACTIONS
            )
            values = [low + (high - low) * fraction for fraction in fractions]
        elif low > -INFINITY or high < INFINITY:
            distances = _DISTANCES if whole else [x * self.unit for x in _DISTANCES]
            values = [*usual, *(low + x if low > -INFINITY else high - x for x in distances)]
        else:
            return list(usual)
        if whole:
            values = [*usual, *(fmpq(x.ceil()) for x in values)]
        return [x for x in values if low <= x <= high and x not in excluded]

    def edited(self, values: Mapping[Cell, Any]) -> Iterator[Self]:
        """This world with other values in some cells, unless they are out of range."""
        if all(self._allows(cell, value) for cell, value in values.items()):
            other = self.copy()
            other.cells.update(values)
            yield other

    def _allows(self, cell: Cell, value: Any) -> bool:
        symbol = _ranged(cell)
        if symbol in self.plan.choices:
            return any(value == self._known(symbol, x) for x in self.plan.choices[symbol])
        if symbol not in self.plan.limits:
            return True
        low, high, excluded = self._range(symbol)
        return low <= value <= high and value not in excluded

    def _range(self, symbol: Any) -> tuple[Any, Any, list[fmpq]]:
        found: tuple[list[Any], list[Any]] = ([-INFINITY], [INFINITY])
        excluded = []
        for limit in self.plan.limits.get(symbol, ()):
            value = self._known(symbol, limit.value)
            if value is not None and type(end := ends(value)[1 - limit.side]) is fmpq:
                if end != value:  # An irrational end gives way to a fraction just inside it.
                    end = simplest(end, end + abs(end) / 100 * (-1 if limit.side else 1))
                found[limit.side].append(end)
                excluded += [end] * limit.strict
        return max(found[0]), min(found[1]), excluded

    def _known(self, symbol: Any, value: Term) -> Any:
        self._drawing[symbol] = None
        try:
            with suppress(_Circular):
                return Evaluator(self).value(value)
        finally:
            del self._drawing[symbol]
        return None

    def shape(self, functions: Iterable[Function]) -> None:
        """Give functions of numbers or vectors a formula, so that a proof can cover all points."""
        for function in functions:
            if function not in self.rules and all(cell[0] != function for cell in self.cells):
                stepped = function in self.plan.choices
                self.rules[function] = self.random.choice(
                    _formulas(function)[: 2 if stepped else None]
                )


@dataclass(frozen=True)
class Coefficient(Function):
    """A number or vector in a function's formula, for each value of its other arguments."""

    value_of: Function | None = None  # set if the function takes it as a value


def _ranged(cell: Cell) -> Any:
    """The symbol whose stated range a cell keeps to."""
    return getattr(cell[0], "value_of", None) or cell[0]


def is_continuous(sort: Sort) -> bool:
    return sort == REAL or isinstance(sort, Vectors)


@lru_cache(maxsize=1024)
def _formulas(function: Function) -> list[Rule]:
    """A constant and a step, and then a line, parabolas, a corner and a ramp."""
    parameters = tuple(variable(f"x_{k}", sort) for k, sort in enumerate(function.domain, 1))
    points = [x for x in parameters if is_continuous(x.sort)]
    others = [x for x in parameters if x not in points]

    def coefficient(name: str, sort: Sort = REAL, value_of: Function | None = None) -> Term:
        domain = tuple(x.sort for x in others)
        return Coefficient(f"{name} of {function!r}", domain, sort, value_of)(*others)

    def along(k: int, x: Term) -> Term:
        slope = coefficient(f"slope {k}", x.sort)
        return (slope * x if k else x) if x.sort == REAL else s.inner(slope, x)

    line = reduce(add, (along(k, x) for k, x in enumerate(points)))
    level, knot = coefficient("level", function.result, function), coefficient("knot")
    shapes = [level, s.when(line >= knot, coefficient("step", function.result, function), level)]
    if is_continuous(function.result):
        square = reduce(add, (x**2 if x.sort == REAL else s.inner(x, x) for x in points))
        bends = [line, square, (line - knot) ** 2, abs(line - knot)]
        bends.append(s.maximum(term(0), s.minimum(1, line)))
        shapes += [level + bend * coefficient("scale", function.result) for bend in bends]
    if function.result == points[0].sort:
        shapes.append(level + coefficient("gain") * points[0])
    return [Rule(parameters, shape) for shape in shapes]
