"""Terms: immutable, well-sorted trees that keep the form in which they were written.

Nothing is evaluated on construction, so `x / x` stays as it is. Every operation is total:
the inverse of 0 is 0, and `log` and `sqrt` take unspecified values outside their domains.
Terms are shared, so that two equal trees are one object.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias
from weakref import WeakValueDictionary
from zlib import crc32

from derivations.kernel.sorts import (
    BOOL,
    INTEGER,
    REAL,
    Array,
    Finite,
    Joint,
    KernelError,
    Maps,
    Measured,
    Sample,
    Sort,
    Vectors,
    require,
    widened,
)

remembered = lru_cache(maxsize=4096)


class Head(IntEnum):
    VARIABLE = auto()  # data: its name and sort
    NUMBER = auto()  # data: a Fraction
    SIZE = auto()  # data: a finite set
    ADD = auto()
    MULTIPLY = auto()
    POWER = auto()  # data: a positive integer
    INVERSE = auto()
    EXP = auto()
    LOG = auto()
    SQRT = auto()
    FLOOR = auto()
    MAX = auto()
    INDICATOR = auto()
    APPLY = auto()  # data: a Function
    DEFINED = auto()  # data: a Definition
    DRAW = auto()  # the entry of a sample or a map at an index
    PART = auto()  # data: 0 or 1, the part of an independent pair
    POSITION = auto()  # where a member stands in its finite set, from 0
    MEMBER = auto()  # data: a finite set; the member at a position
    LE = auto()  # data: whether it was written the other way round
    LT = auto()  # likewise
    EQ = auto()
    NOT = auto()
    AND = auto()
    IMPLIES = auto()
    FORALL = auto()  # The arguments of a binder begin with its variable and its body.
    ARGMIN = auto()
    INTEGRAL = auto()  # a sum over a set, or an expectation over a law
    INTEGRABLE = auto()  # that this sum or expectation converges absolutely
    CHOICE = auto()  # some member of which the body is true, if there is one
    TABLE = auto()  # data: its sort; the sample or map whose entries the body gives
    SUPREMUM = auto()  # (x, body, guard), over the x that meet the guard
    SUM = auto()  # (t, body, low, high), over the integers from low to high
    FOLD = auto()  # (t, step, low, high, state, start): the state after a step for each t
    WHEN = auto()  # (condition, then, otherwise)
    ORIGIN = auto()  # data: a space of vectors
    INNER = auto()


BINDERS = frozenset(head for head in Head if Head.FORALL <= head <= Head.FOLD)
Value: TypeAlias = "Term | int | Fraction"


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    """Built by `make`, or by Python's operators; `&`, `|`, `~` and `>>` are the connectives."""

    head: Head
    args: tuple[Term, ...]
    data: Any
    sort: Sort  # Only a variable has the sort INTEGER. Other integers are REAL and `whole`.
    whole: bool
    inner_free: frozenset[Term]
    height: int  # how deeply binders nest
    digest: int  # orders terms the same way in every run

    @property
    def free(self) -> frozenset[Term]:
        return frozenset({self}) if self.head is Head.VARIABLE else self.inner_free

    @property
    def bound(self) -> tuple[Term, ...]:
        """The variables that this term binds, in all its arguments."""
        return _bound(self.head, self.args)

    def fits(self, sort: Sort) -> bool:
        return self.whole if sort == INTEGER else widened(self.sort) == sort

    def __reduce__(self) -> tuple[Any, ...]:
        return make, (self.head, self.args, self.data)

    def __repr__(self) -> str:
        if self.head in (Head.VARIABLE, Head.NUMBER):
            return str(self.data[0] if self.head is Head.VARIABLE else self.data)
        return f"{self.head.name.lower()}({', '.join(map(repr, self.args))})"

    def __bool__(self) -> bool:
        raise KernelError("bool", "a formula has no truth value", "Write (a < b) & (b < c).")

    def __add__(self, other: Value) -> Term:
        return make(Head.ADD, (self, term(other)))

    def __radd__(self, other: Value) -> Term:
        return term(other) + self

    def __mul__(self, other: Value) -> Term:
        return make(Head.MULTIPLY, (self, term(other)))

    def __rmul__(self, other: Value) -> Term:
        return term(other) * self

    def __neg__(self) -> Term:
        return -1 * self

    def __sub__(self, other: Value) -> Term:
        return self + -term(other)

    def __rsub__(self, other: Value) -> Term:
        return term(other) - self

    def __truediv__(self, other: Value) -> Term:
        return self * make(Head.INVERSE, (term(other),))

    def __rtruediv__(self, other: Value) -> Term:
        return term(other) / self

    def __pow__(self, exponent: int) -> Term:
        square = self.args[0] if self.head is Head.SQRT and exponent == 2 else self
        if square is not self and square.head is Head.INNER and square.args[0] is square.args[1]:
            return square  # ‖v‖² is how ⟨v, v⟩ is written.
        mistake = "Write power(x, y) for any other exponent."
        require(type(exponent) is int, "power", "the exponent must be a positive integer", mistake)
        return make(Head.POWER, (self,), exponent)

    def __abs__(self) -> Term:
        return make(Head.MAX, (self, -self))

    def __le__(self, other: Value) -> Term:
        return make(Head.LE, (self, term(other)), False)

    def __lt__(self, other: Value) -> Term:
        return make(Head.LT, (self, term(other)), False)

    def __ge__(self, other: Value) -> Term:
        return make(Head.LE, (term(other), self), True)

    def __gt__(self, other: Value) -> Term:
        return make(Head.LT, (term(other), self), True)

    def eq(self, other: Value) -> Term:
        """The formula `self = other`, for numbers or for members of any sort."""
        return make(Head.EQ, (self, term(other)))

    def __invert__(self) -> Term:
        return make(Head.NOT, (self,))

    def __and__(self, other: Term) -> Term:
        return make(Head.AND, (self, term(other)))

    def __or__(self, other: Term) -> Term:
        return ~(~self & ~term(other))

    def __rshift__(self, other: Term) -> Term:
        return make(Head.IMPLIES, (self, term(other)))

    def __rand__(self, other: Value) -> Term:
        raise _no_formula(other)

    __ror__ = __rrshift__ = __rand__

    def __getitem__(self, index: Value) -> Term:
        return make(Head.DRAW, (self, term(index)))


@dataclass(frozen=True)
class Function:
    """An arbitrary function. Its name is LaTeX, in which `#1`, `#2` may place the arguments."""

    name: str
    domain: tuple[Sort, ...]
    result: Sort = REAL

    def __hash__(self) -> int:
        return hash(self.name)  # Every cell of a model is looked up by its function.

    def __call__(self, *arguments: Value) -> Term:
        return make(Head.APPLY, tuple(map(term, arguments)), self)


@dataclass(frozen=True, repr=False)
class Definition:
    """A name for a term. Every free variable is a parameter, so no name can hide the sample.

    Only the first `shown` parameters are written; the rest are passed on as they stand.
    """

    name: str
    parameters: tuple[Term, ...]
    body: Term
    shown: int
    meaning: str = ""

    def __post_init__(self) -> None:
        variables = {p for p in self.parameters if p.head is Head.VARIABLE}
        require(
            len(variables) == len(self.parameters), "define", "parameters are distinct variables"
        )
        require(self.body.free <= variables, "define", "every free variable must be a parameter")

    def __repr__(self) -> str:
        return self.name

    def __call__(self, *arguments: Value) -> Term:
        passed_on = self.parameters[self.shown :]
        return make(Head.DEFINED, (*map(term, arguments), *passed_on), self)


def _no_formula(value: object) -> KernelError:
    mistake = "Write x.eq(y) for x == y, and ~x.eq(y) for x != y. Bracket each comparison."
    return KernelError("formula", f"{value!r} is not a formula", mistake)


def term(value: Value) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise _no_formula(value)
    exact = type(value) in (int, Fraction)
    require(exact, "term", f"{value!r} is not an exact number", "Write 1/2 as number(1, 2).")
    return make(Head.NUMBER, (), Fraction(value))


def formula(value: object) -> Term:
    if type(value) is not Term or value.sort != BOOL:
        raise _no_formula(value)
    return value


def variable(name: str, sort: Sort = REAL) -> Term:
    return make(Head.VARIABLE, (), (name, sort))


_shared = WeakValueDictionary[tuple[Head, tuple[Term, ...], Any], Term]()


def make(head: Head, args: tuple[Term, ...], data: Any = None) -> Term:
    """The one way to build a term. It refuses whatever is ill-sorted."""
    known = _shared.get((head, args, data))
    return (
        _shared.setdefault((head, args, data), _new(head, args, data)) if known is None else known
    )


def _new(head: Head, args: tuple[Term, ...], data: Any) -> Term:
    sort, bound = _sort_of(head, args, data), _bound(head, args)
    if sort is None or any(x.head is not Head.VARIABLE for x in bound):
        given = ", ".join(_narrowed(argument).name for argument in args) or repr(data)
        raise KernelError(
            "sorts", f"{getattr(data, 'name', head.name.lower())} cannot take {given}"
        )
    if head in (Head.SUM, Head.FOLD):
        outside = [*args[2:4], *args[5:]]
        apart = len(set(bound)) == len(bound) and all(x.free.isdisjoint(bound) for x in outside)
        require(apart, "range", f"{bound[0]!r} must not occur in its own limits or start")
    free = frozenset[Term]().union(*(argument.free for argument in args)).difference(bound)
    height = max((argument.height for argument in args), default=0) + bool(bound)
    digest = hash((head.value, crc32(repr(data).encode()), *(argument.digest for argument in args)))
    exact = sort if head is Head.VARIABLE else widened(sort)
    return Term(head, args, data, exact, sort == INTEGER, free, height, digest)


def _bound(head: Head, args: tuple[Term, ...]) -> tuple[Term, ...]:
    return args[::4] if head is Head.FOLD else args[:1] if head in BINDERS else ()


def _narrowed(written: Term) -> Sort:
    return INTEGER if written.whole else written.sort


def _all_fit(args: Sequence[Term], sorts: Sequence[Sort]) -> bool:
    return len(args) == len(sorts) and all(map(Term.fits, args, sorts))


def _sort_of(head: Head, args: tuple[Term, ...], data: Any) -> Sort | None:
    """The narrowest sort that the term plainly has, or None if it makes no sense."""
    sorts = [widened(argument.sort) for argument in args]
    number = INTEGER if all(argument.whole for argument in args) else REAL
    match head, sorts, data:
        case Head.VARIABLE, [], (str(), Sort() as sort):
            return sort
        case Head.NUMBER, [], Fraction():
            return INTEGER if data.denominator == 1 else REAL
        case (Head.SIZE, [], Finite()) | (Head.POSITION, [Finite()], None):
            return INTEGER
        case Head.ADD | Head.MULTIPLY | Head.MAX, _, None if sorts == [REAL, REAL]:
            return number
        case Head.POWER, _, int() if sorts == [REAL] and data >= 1:
            return number
        case Head.APPLY, _, Function() if _all_fit(args, data.domain):
            return data.result
        case Head.DEFINED, _, Definition() if _all_fit(args, [p.sort for p in data.parameters]):
            return _narrowed(data.body)
        case Head.DRAW, [Sample() | Maps() | Array() as whole, _], None:
            return whole.base if args[1].fits(whole.index) else None
        case Head.PART, [Joint() as pair], 0 | 1:
            return (pair.first, pair.second)[data]
        case Head.MEMBER, _, Finite() if sorts == [REAL]:
            return data
        case Head.EQ, [left, right], None if left == right:
            return BOOL
        case Head.WHEN, [test, left, right], None if test == BOOL and left == right:
            return INTEGER if args[1].whole and args[2].whole else left
        case Head.ORIGIN, [], Vectors():
            return data
        case Head.ADD | Head.INNER, [Vectors() as left, right], None if left == right:
            return left if head is Head.ADD else REAL
        case Head.MULTIPLY, [Vectors() as space, _] | [_, Vectors() as space], None:
            return space if REAL in sorts else None
        case _, [_, body, *_], _ if head in BINDERS:
            return _sort_of_binder(head, args, args[0].sort, body, data)
    return _SIGNATURES.get((head, *sorts))


def _sort_of_binder(
    head: Head, args: tuple[Term, ...], over: Sort, body: Sort, data: Any
) -> Sort | None:
    summable = body == REAL or isinstance(body, Vectors)
    ranged = over == INTEGER and _all_fit(args[2:4], [INTEGER, INTEGER])
    match head, args[2:], over:
        case Head.FORALL | Head.CHOICE, [], _ if body == BOOL:
            return BOOL if head is Head.FORALL else over
        case Head.ARGMIN, [], Finite() if body == REAL:
            return over
        case Head.INTEGRAL, [], Measured() if summable:
            return _narrowed(args[1]) if isinstance(over, Finite) else body
        case Head.INTEGRABLE, [], Measured() if body == REAL:
            return BOOL
        case Head.TABLE, [], _ if isinstance(data, Sample | Maps | Array):
            return data if over == data.index and args[1].fits(data.base) else None
        case Head.SUPREMUM, [guard], _ if body == REAL and guard.sort == BOOL:
            return REAL
        case Head.SUM, [_, _], _ if ranged and summable:
            return _narrowed(args[1])
        case Head.FOLD, [_, _, state, start], _ if ranged:
            return state.sort if _all_fit([args[1], start], [state.sort] * 2) else None
    return None


_SIGNATURES: dict[tuple[Head | Sort, ...], Sort] = {
    **{(h, REAL): REAL for h in (Head.INVERSE, Head.EXP, Head.LOG, Head.SQRT)},
    **{(h, REAL, REAL): BOOL for h in (Head.LE, Head.LT)},
    **{(h, BOOL, BOOL): BOOL for h in (Head.AND, Head.IMPLIES)},
    (Head.NOT, BOOL): BOOL,
    (Head.FLOOR, REAL): INTEGER,
    (Head.INDICATOR, BOOL): INTEGER,
}


def fresh(like: Term, *avoid: Term) -> Term:
    """The variable `like`, primed until it is free in none of `avoid`."""
    while any(like in other.free for other in avoid):
        like = variable(like.data[0] + "'", like.sort)
    return like


def substitute(within: Term, values: Mapping[Term, Value]) -> Term:
    """Replace free variables all at once, renaming any binder that would capture."""
    pairs = tuple((old, term(new)) for old, new in values.items())
    for old, new in pairs:
        if old.head is not Head.VARIABLE or not new.fits(old.sort):
            raise KernelError("substitute", f"{old!r} must be a variable over {new.sort.name}")
    return _substitute(within, pairs)


@remembered
def _substitute(within: Term, pairs: tuple[tuple[Term, Term], ...]) -> Term:
    pairs = tuple((old, new) for old, new in pairs if old in within.free and old is not new)
    if not pairs:
        return within
    if within.head is Head.VARIABLE:
        return pairs[0][1]
    for x in within.bound:
        pairs += ((x, fresh(x, within, *(new for _, new in pairs))),)
    return make(within.head, tuple(_substitute(part, pairs) for part in within.args), within.data)


def unfold(named: Term) -> Term:
    """A term without the names at its top, and with the entry of a table looked up."""
    if named.head is Head.DEFINED:
        values = dict(zip(named.data.parameters, named.args, strict=True))
        return unfold(substitute(named.data.body, values))
    if named.head is Head.DRAW and (whole := unfold(named.args[0])).head is Head.TABLE:
        return unfold(substitute(whole.args[1], {whole.args[0]: named.args[1]}))
    return named
