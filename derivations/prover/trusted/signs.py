"""The rule of signs: what is evident without a solver.

A term's possible signs come from a fact about the same term up to a constant, as n ≥ 1 gives
n + 1 > 0, and from the signs of its summands and their factors.
"""

from collections.abc import Iterable
from functools import lru_cache, reduce

from flint import fmpq

from derivations.prover.trusted.formulas import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Formula,
    Sign,
    mirrored,
)
from derivations.prover.trusted.terms import Atom, Term


def _times(a: int, b: int) -> int:
    return (b if a & POSITIVE else 0) | (mirrored(b) if a & NEGATIVE else 0) | (a & NULL)


def _plus(a: int, b: int) -> int:
    sides = (a | b) & NONZERO
    return ANY if sides == NONZERO else sides | (a & b & NULL)


def _of_number(c: fmpq) -> int:
    return POSITIVE if c > 0 else NEGATIVE if c < 0 else NULL


@lru_cache(maxsize=1024)
def _split(u: Term) -> tuple[Term, fmpq]:
    """(v, c) such that u is (v + c) times its leading coefficient."""
    scale = u.leading
    return Term({m: c / scale for m, c in u.parts.items() if m}), u.parts.get((), 0) / scale


class SignTable:
    def __init__(self, facts: Iterable[Formula]) -> None:
        self._known: dict[Term, list[tuple[fmpq, int]]] = {}
        self._cache: dict[Term, int] = {}
        for fact in facts:
            if isinstance(fact, Sign):
                self.add(fact)

    def add(self, fact: Sign) -> None:
        body, constant = _split(fact.term)
        self._known.setdefault(body, []).append((constant, fact.signs))
        self._cache.clear()

    def evident(self, formula: Formula) -> bool:
        if isinstance(formula, Sign):
            return not self.signs(formula.term) & ~formula.signs
        return (all if formula.is_and else any)(map(self.evident, formula.parts))

    def signs(self, u: Term) -> int:
        if u.number is not None:
            return _of_number(u.number)
        if u not in self._cache:
            self._cache[u] = self._stated(u) & self._from_parts(u)
        return self._cache[u]

    def _stated(self, u: Term) -> int:
        body, constant = _split(u)
        signs = ANY
        for known, known_signs in self._known.get(body, ()):
            signs &= _plus(known_signs, _of_number(constant - known))
        return signs if u.leading > 0 else mirrored(signs)

    def _from_parts(self, u: Term) -> int:
        if u.atom:
            return self._of_atom(u.atom)
        signs = NULL
        for monomial, c in u.parts.items():
            factors = (self._of_power(self.signs(atom.term), k) for atom, k in monomial)
            signs = _plus(signs, reduce(_times, factors, _of_number(c)))
        return signs

    @staticmethod
    def _of_power(signs: int, k: int) -> int:
        return signs if k % 2 else (signs | mirrored(signs)) & NONNEGATIVE

    def _of_atom(self, atom: Atom) -> int:
        if atom.head in ("exp", "pi", "erfc"):
            return POSITIVE
        inner = self.signs(atom.args[0]) if atom.args else ANY
        if atom.head in ("inv", "atan"):
            return inner
        if atom.head == "root" and not inner & NEGATIVE:
            return inner
        if atom.head in ("pow", "factorial") and inner == POSITIVE:
            return POSITIVE
        if atom.head == "log" and inner == POSITIVE:
            return self.signs(atom.args[0] - 1)
        if atom.head == "max" and atom.args[0] == -atom.args[1]:
            return self._of_power(inner, 2)
        return ANY
