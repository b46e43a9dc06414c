"""The points at which a question is asked: proofs over all of them, and values at a few.

The few are fixed. A typical one makes a natural counterexample, and the samples, which have no
special values, recognise slips. They can refute a claim, but never show that it holds.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from flint import arb
from sympy import Expr, Ge, Le, Lt, Rational, Rel, Symbol

from derivations.errors import InputError
from derivations.notation import to_text
from derivations.prover import Status, enclose, entails, prove, samples
from derivations.rates import Comparison, compare
from derivations.specialisation import substituted
from fastrates.checking.formulas import indices_in
from fastrates.checking.judgement import Point

STEPS = 2_000_000  # for one claim, so that a verdict does not depend on the load
_SAMPLES = 3
_DRAWS = 30
_TYPICAL = {"n": "100", "m": "100", "K": "10", "Y": "3", "delta": "1/20", "epsilon": "1/10"}
_CLOSE = 1e-10
_FAILING = {"<=": (1,), "<": (1,), ">=": (-1,), ">": (-1,), "==": (1, -1), "!=": ()}


@dataclass(frozen=True)
class Domain:
    key: Expr
    assume: tuple[Any, ...]
    integers: tuple[str, ...]
    symbols: tuple[Symbol, ...]

    @cached_property
    def facts(self) -> tuple[Any, ...]:
        """The assumptions, and whatever more the key needs to be defined."""
        if indices_in(self.key):  # The prover sees to those of a sum, which involve its index.
            return self.assume
        return self.assume + self.compare(self.key, self.key).assumed

    def narrowed(self, *facts: Any) -> "Domain":
        return replace(self, assume=tuple(dict.fromkeys((*self.assume, *facts))))

    def widened(self, variables: Iterable[Symbol]) -> "Domain":
        further = sorted({*variables} - {*self.symbols}, key=str)
        return domain_of(self.key, self.assume, self.integers, (*self.symbols, *further))

    def compare(self, answer: Expr, form: Expr, limit: str | None = None) -> Comparison:
        return compare(answer, form, self.assume, self.integers, limit)

    def decide(
        self, left: Expr, sign: str, right: Expr, *further: Any
    ) -> tuple[bool, Point | None]:
        """Whether a claim is proved and, if it is refuted, a point at which it fails."""
        if left == right and sign in ("<=", "==", ">="):
            return True, None
        for k, point in enumerate(() if further else self.landmarks):
            a, b = _value_at(self, left, k), _value_at(self, right, k)
            if (a > b) - (a < b) in _FAILING[sign]:
                return False, point
        claim = Rel(left, right, sign, evaluate=False)
        return _decided(claim, (*self.facts, *further), self.integers)

    def proves(self, left: Expr, sign: str, right: Expr) -> bool:
        return self.seems(left, sign, right) and self.decide(left, sign, right)[0]

    def seems(self, left: Expr, sign: str, right: Expr) -> bool:
        """Whether a claim survives the samples, and so is worth the prover's time."""
        pairs = [] if left == right else zip(self.values(left), self.values(right), strict=True)
        return not any((a > b) - (a < b) in _FAILING[sign] for a, b in pairs)

    def values(self, formula: Expr) -> list[arb]:
        return _values(self, formula)

    def require_admissible(self, point: Point) -> None:
        for x, value in point.items():
            if not value.is_number or (x.name in self.integers and not value.is_Integer):
                whole = "whole " * (x.name in self.integers)
                raise InputError(f"{x} must be a {whole}number, not {to_text(value)}")
        for fact in self.assume:
            special = substituted(fact, point)
            if not special.free_symbols and not entails(special):
                raise InputError(f"the question is only for {to_text(fact)}")

    @cached_property
    def typical(self) -> Point | None:
        def candidates(x: Symbol) -> Iterable[Expr]:
            usual = (
                "10" if x.name == "m" and Symbol("n") in self.symbols else _TYPICAL.get(x.name, "")
            )
            others = "10 3 100" if x.name in self.integers else "2 1/2 1/4 5 1/10 0 100 -1"
            return map(Rational, f"{usual} {others}".split())

        return self._point(candidates)

    @cached_property
    def landmarks(self) -> tuple[Point, ...]:
        """The typical point, the least one, and those that differ from either in one value.

        Most false claims fail at one of them, which is far quicker to see than the prover's search.
        """

        def least(x: Symbol) -> Iterable[Expr]:
            return map(Rational, ("1 2 3" if x.name in self.integers else "1 1/2 0 2").split())

        starts = [x for x in (self.typical, self._point(least, closed=True)) if x is not None]
        moved = (
            {**start, x: Rational(value)}
            for start in starts
            for x in self.symbols
            for value in (("1000000", "2") if x.name in self.integers else ("1000", "1/1000"))
        )
        fitting = (x for x in moved if all(_holds(fact, x, closed=True) for fact in self.assume))
        return *starts, *(x for x in fitting if enclose(self.key, x).is_finite())

    @cached_property
    def samples(self) -> tuple[Point, ...]:
        drawn = islice(samples(self.symbols, self.facts, self.integers), _DRAWS)
        return tuple(islice((x for x in drawn if enclose(self.key, x).is_finite()), _SAMPLES))

    def _point(
        self, candidates: Callable[[Symbol], Iterable[Expr]], closed: bool = False
    ) -> Point | None:
        """For each variable in turn, the first candidate that certainly meets the assumptions."""
        point: dict[Symbol, Expr] = {}
        for x in self.symbols:
            due = [f for f in self.assume if f.has(x) and f.free_symbols <= {x, *point}]
            fitting = (
                v for v in candidates(x) if all(_holds(f, point | {x: v}, closed) for f in due)
            )
            if (value := next(fitting, None)) is None or (
                x.name in self.integers and not value.is_Integer
            ):
                return None
            point[x] = value
        is_covered = all(fact.free_symbols <= {*point} for fact in self.assume)
        return point if is_covered and enclose(self.key, point).is_finite() else None


domain_of = lru_cache(maxsize=256)(Domain)
"""A worker is sent its question anew with each answer, and should find the points only once."""


@lru_cache(maxsize=256)  # A class spells one formula in many ways.
def _decided(
    claim: Rel, facts: tuple[Any, ...], integers: tuple[str, ...]
) -> tuple[bool, Point | None]:
    outcome = prove(claim, facts, integers, steps=STEPS)
    return outcome.status is Status.PROVED, outcome.counterexample


@lru_cache(maxsize=2048)  # The slips of a key are the same for every answer.
def _values(domain: Domain, formula: Expr) -> list[arb]:
    return [enclose(formula, point) for point in domain.samples]


@lru_cache(maxsize=1024)
def _value_at(domain: Domain, formula: Expr, landmark: int) -> arb:
    return enclose(formula, domain.landmarks[landmark])


def inside(fact: Any) -> Any:
    """Nothing is meant at the end of a range, such as epsilon = 0, where a tail stops decaying."""
    return Lt(0, fact.gts, evaluate=False) if isinstance(fact, Le | Ge) and fact.lts == 0 else fact


def steady_ratio(values: list[arb], others: list[arb]) -> float | None:
    """The ratio of two formulas, if it is the same at every sample."""
    ratios = [a / b for a, b in zip(values, others, strict=True)]
    if len(ratios) == _SAMPLES and all(abs(ratio / ratios[0] - 1) < _CLOSE for ratio in ratios):
        return float(ratios[0])
    return None


def _holds(fact: Any, point: Point, closed: bool) -> bool:
    """The end of a range counts only if it is to be `closed`."""
    if not isinstance(fact, Rel):
        return False
    left, right = enclose(fact.lhs, point), enclose(fact.rhs, point)
    if closed and fact.rel_op in ("<=", ">=") and left == right:
        return True
    if fact.rel_op == "!=":
        return bool(left < right or left > right)
    return bool(left < right if "<" in fact.rel_op else ">" in fact.rel_op and left > right)
