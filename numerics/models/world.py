"""A world: the members of each sort, the weights of each law and the table of each function.

Whatever is not given is drawn when it is first read, so a world is no larger than its use.
A member of a basic sort is its position. A pair, a vector, and a sample or array over a small
set are tuples. Any other sample or array is a function of its index.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, Self, TypeAlias

from flint import fmpq

from derivations.errors import InputError
from derivations.kernel.sorts import (
    BOOL,
    INTEGER,
    REAL,
    Indexed,
    Joint,
    Law,
    Sort,
    Vectors,
    parts,
)
from derivations.kernel.terms import Definition, Function, Head, Term
from numerics.models.numbers import ONE

Symbol: TypeAlias = Function | Term | Head  # a head stands for its unspecified values
Cell: TypeAlias = tuple[Symbol, tuple[Hashable, ...]]  # the arguments, then the path to one part
LARGEST_SORT = 100_000
HORIZON = 4

# Most hypotheses want small numbers, so some worlds draw from the unit interval alone.
PALETTES = [
    [fmpq(0), fmpq(1)],
    [fmpq(-1), fmpq(1)],
    [fmpq(k, 4) for k in range(5)],
    [fmpq(k, 8) for k in range(1, 8)],
    [fmpq(k, 2) for k in range(-3, 7)],
    [fmpq(k) for k in range(-3, 5)],
]
_WHOLE = [fmpq(k) for k in (-1, 0, 1, 1, 2, 2, 3, 3)]


class OutOfReach(Exception):
    """This world is too large, or its numbers too extreme, to evaluate the term in."""


@dataclass(frozen=True)
class Rule:
    """A symbol's value: the `body`, or the first member `over` at which the body is least."""

    parameters: tuple[Term, ...]
    body: Term
    over: Term | None = None


class World:
    """Finite sets and laws, with a value for every free variable and function.

    A symbol with an entry in `rules` is computed from it. Any other has its values in `cells`.
    A sequence is constant from the time `horizon` on, and before the time 0.
    """

    def __init__(
        self,
        random: Random | None = None,
        sizes: Mapping[Sort, int] | None = None,
        horizon: int = HORIZON,
    ) -> None:
        self.random, self.horizon = random or Random(0), horizon
        self.sizes: dict[Sort, int] = dict(sizes or {})  # of a space of vectors, its dimension
        self.laws: dict[Sort, tuple[fmpq, ...]] = {}
        self.cells: dict[Cell, Any] = {}
        self.sorts: dict[Cell, Sort] = {}
        self.rules: dict[Symbol, Rule] = {}
        self.palette = self.random.choice(PALETTES)

    def copy(self) -> Self:
        other = copy(self)
        vars(other).update({k: dict(v) for k, v in vars(self).items() if isinstance(v, dict)})
        return other

    def weigh(self, law: Law, shares: Iterable[int | Fraction | fmpq]) -> Self:
        """Give a law one outcome for each share, with a probability in proportion to it."""
        exact = [share if type(share) is fmpq else _exact(share) for share in shares]
        if not exact or min(exact) <= 0:
            raise InputError(f"the law {law.name} needs outcomes, each with a positive weight")
        total = sum(exact)
        self.sizes[law], self.laws[law] = len(exact), tuple(share / total for share in exact)
        return self

    def fix(self, symbol: Function | Term, value: Any) -> Self:
        """Give a variable or function a term, a definition, a number or nested lists of numbers.

        The lists run over the arguments in turn, and then over the parts of the value.
        """
        if isinstance(value, Definition):
            self.rules[symbol] = Rule(value.parameters[: value.shown], value.body)
        elif isinstance(value, Term):
            self.rules[symbol] = Rule((), value)
        elif isinstance(symbol, Function):
            self._fill((symbol, ()), symbol.domain, symbol.result, value)
        else:
            self._fill((symbol, ()), (), symbol.sort, value)
        return self

    def _fill(self, cell: Cell, domain: Sequence[Sort], sort: Sort, value: Any) -> None:
        if not domain and isinstance(sort, Indexed):
            domain, sort = [sort.index], sort.base
        if not domain and not isinstance(sort, Joint | Vectors):
            self.cells[cell] = _exact(value) if sort in (REAL, INTEGER) else value
            self.sorts[cell] = sort
            return
        over = domain[0] if domain else sort
        if not parts(over) and over not in (REAL, INTEGER):
            self.sizes.setdefault(over, len(value))
        pair = [] if domain else list(parts(sort).values())
        places = self.members(over) if domain and is_finite(over) else range(len(value))
        if len(places) != len(value):
            raise InputError(f"{len(value)} values are given for the {len(places)} of {over.name}")
        for k, (place, entry) in enumerate(zip(places, value, strict=True)):
            inner = sort if domain else pair[k] if pair else REAL
            self._fill((cell[0], (*cell[1], place)), domain[1:], inner, entry)

    def size(self, sort: Sort) -> int:
        """How many members a finite sort has, or the dimension of a space of vectors."""
        if size := self.sizes.get(sort):
            return size
        if isinstance(sort, Joint):
            return self.size(sort.first) * self.size(sort.second)
        if isinstance(sort, Indexed):
            return self.size(sort.base) ** self.size(sort.index)
        self.sizes[sort] = 2 if sort == BOOL else self.draw_size(sort)
        return self.sizes[sort]

    def members(self, sort: Sort) -> Sequence[Any]:
        if not is_finite(sort) or self.size(sort) > LARGEST_SORT:
            raise OutOfReach
        if isinstance(sort, Joint | Indexed):
            return list(itertools.product(*map(self.members, self._factors(sort))))
        return (False, True) if sort == BOOL else range(self.size(sort))

    def weights(self, sort: Sort) -> Sequence[fmpq]:
        """The probability of each member of a law, which is never 0, or 1 for each of a set."""
        if weights := self.laws.get(sort):
            return weights
        count = len(self.members(sort))
        if not isinstance(sort, Law):
            return [ONE] * count
        if isinstance(sort, Joint | Indexed):
            factors = map(self.weights, self._factors(sort))
            return [math.prod(each, start=ONE) for each in itertools.product(*factors)]
        return self.weigh(sort, self.draw_shares(count)).laws[sort]

    def _factors(self, sort: Joint | Indexed) -> list[Sort]:
        if isinstance(sort, Joint):
            return [sort.first, sort.second]
        return [sort.base] * self.size(sort.index)

    def cell(self, cell: Cell, sort: Sort) -> Any:
        """A number, a truth value or a member of a basic sort."""
        if (value := self.cells.get(cell)) is None:
            value = self.cells[cell] = self.draw(cell, sort)
            self.sorts[cell] = sort
        return value

    def draw_size(self, sort: Sort) -> int:
        return self.random.choice((1, 2, 2, 3))

    def draw_shares(self, count: int) -> list[fmpq]:
        return [fmpq(self.random.randint(1, 2)) for _ in range(count)]

    def draw(self, cell: Cell, sort: Sort) -> Any:
        return self.random.choice(self.options(cell, sort))

    def options(self, cell: Cell, sort: Sort) -> Sequence[Any]:
        """The values from which a cell is drawn. The functions of one world share a palette."""
        if sort == REAL:
            return self.palette if isinstance(cell[0], Function) else self.random.choice(PALETTES)
        return _WHOLE if sort == INTEGER else self.members(sort)


@lru_cache(maxsize=1024)
def is_finite(sort: Sort) -> bool:
    """Whether a world gives this sort finitely many members."""
    endless = sort in (REAL, INTEGER) or isinstance(sort, Vectors)
    return not endless and all(map(is_finite, parts(sort).values()))


def _exact(number: int | float | Fraction | fmpq) -> fmpq:
    return fmpq(*Fraction(str(number)).as_integer_ratio())
