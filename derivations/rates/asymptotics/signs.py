"""Signs of expressions under assumptions, and case splits where a sign is open.

Every decision of the asymptotic calculus comes down to a sign. The rules of signs for sums,
products and powers settle most, and the rest go to the prover.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

import sympy
from sympy import Expr, Rel
from sympy.logic.boolalg import Boolean

from derivations.prover import Entailment, entailment
from derivations.prover.trusted.budget import ExhaustedError
from derivations.rates.effort import once_a_question, spend

ANY = frozenset({-1, 0, 1})
POSITIVE, ZERO, NEGATIVE = frozenset({1}), frozenset({0}), frozenset({-1})
OPERATORS = {
    POSITIVE: ">",
    NEGATIVE: "<",
    ZERO: "==",
    POSITIVE | ZERO: ">=",
    NEGATIVE | ZERO: "<=",
    POSITIVE | NEGATIVE: "!=",
}
# The longest expressions, in nodes, whose signs the prover is asked; a failed proof is slow.
MAX_QUESTION, MAX_PRODUCT = 45, 7
STEPS = 150_000  # of the prover, for one question
_STEPS_A_SIGN = 200


class Unsupported(Exception):
    """The calculus cannot go on. The message says why."""


class Undecided(Unsupported):
    """The answer hangs on a sign that the assumptions leave open."""

    def __init__(self, expr: Expr, options: frozenset[int]) -> None:
        super().__init__(expr, options)
        self.expr, self.options = expr, options


def has_sign(expr: Expr, options: frozenset[int]) -> Rel:
    """The statement that the sign of `expr` is among `options`."""
    return Rel(expr, 0, OPERATORS[options], evaluate=False)


@dataclass(frozen=True)
class Signs:
    """What is assumed. A sign is always the sign wherever the expression is defined."""

    facts: tuple[Boolean, ...] = ()
    integers: tuple[str, ...] = ()

    def given(self, *facts: Boolean) -> "Signs":
        return replace(self, facts=self.facts + facts)

    def proves(self, claim: Boolean) -> bool:
        return _proves(claim, self)

    def possible(self, expr: Expr) -> frozenset[int]:
        """The signs that have not been ruled out."""
        if expr.is_Rational:
            return frozenset({(expr.p > 0) - (expr.p < 0)})
        return _possible(expr, self)

    def shows(self, expr: Expr, allowed: frozenset[int]) -> bool:
        """Whether the sign is proved to be among `allowed`."""
        if expr.is_Rational:
            return self.possible(expr) <= allowed
        claim = has_sign(expr, allowed)
        return claim in self.facts or self.proves(claim)

    def whole(self, expr: Expr) -> bool:
        """Whether the form of `expr` shows that it is an integer."""
        if expr.is_Add or expr.is_Mul:
            return all(map(self.whole, expr.args))
        if expr.is_Pow:
            return self.whole(expr.base) and self.whole(expr.exp) and self.nonnegative(expr.exp)
        rounded = isinstance(expr, sympy.Integer | sympy.floor | sympy.ceiling)
        return rounded or (expr.is_Symbol and expr.name in self.integers)

    def positive(self, expr: Expr) -> bool:
        return self.possible(expr) == POSITIVE

    def nonnegative(self, expr: Expr) -> bool:
        return -1 not in self.possible(expr)

    def sign(self, expr: Expr) -> int:
        options = self.possible(expr)
        if len(options) != 1:
            raise self.doubt(expr)
        return min(options)

    def doubt(self, expr: Expr) -> Undecided:
        """The simplest part of `expr` whose sign is open."""
        parts = expr.args if expr.is_Mul else expr.args[:1] if expr.is_Pow else ()
        for part in parts:
            if len(self.possible(part)) > 1:
                return self.doubt(part)
        return Undecided(expr, self.possible(expr))

    def branches(self, question: Undecided) -> dict[int, "Signs"]:
        """The assumptions for each sign that `question` may have."""
        return {
            sign: self.given(has_sign(question.expr, frozenset({sign})))
            for sign in sorted(question.options)
        }


@once_a_question
def _proves(claim: Boolean, signs: Signs) -> bool:
    found = _entailment(claim, signs)
    spend(found.spent)
    return found.proved


@lru_cache(maxsize=1024)
def _entailment(claim: Boolean, signs: Signs) -> Entailment:
    found = entailment(claim, signs.facts, signs.integers, STEPS)
    if found.exhausted and found.spent <= STEPS:  # It was not the count, so it must not be cached.
        raise ExhaustedError("the solver ran out of processor time")
    return found


@once_a_question
def _possible(expr: Expr, signs: Signs) -> frozenset[int]:
    spend(_STEPS_A_SIGN)
    options = _by_rules(expr, signs)
    length = sum(1 for _ in sympy.preorder_traversal(expr))
    if len(options) == 1 or expr.is_Pow or length > (MAX_PRODUCT if expr.is_Mul else MAX_QUESTION):
        return options
    if expr.is_Mul and sum(len(signs.possible(factor)) > 1 for factor in expr.args) == 1:
        return options
    # Only a stated fact is asked to rule out zero alone: that is slow to fail, and rarely holds.
    stated = any(isinstance(fact, sympy.Ne) for fact in signs.facts)
    for ruled_out in (-1, 1, 0):
        left = options - {ruled_out}
        worth_asking = left and left != options and (ruled_out or stated or len(left) == 1)
        if worth_asking and signs.proves(has_sign(expr, left)):
            options = left
    return options


def _by_rules(expr: Expr, signs: Signs) -> frozenset[int]:
    if expr.is_NumberSymbol or isinstance(expr, sympy.exp | sympy.cosh):
        return POSITIVE
    if expr.is_Mul:
        options = POSITIVE
        for factor in expr.args:
            options = frozenset(a * b for a in options for b in signs.possible(factor))
        return options
    if expr.is_Add:
        parts = [signs.possible(term) for term in expr.args]
        options = ZERO.union(*parts)
        strict = POSITIVE in parts or NEGATIVE in parts
        return options - ZERO if strict and options != ANY else options
    if expr.is_Pow:
        base = signs.possible(expr.base)
        if expr.exp.is_Integer:
            return frozenset(sign ** (1 if expr.exp.is_odd else 2) for sign in base)
        if base == POSITIVE:
            return POSITIVE
        return POSITIVE | ZERO if expr.exp.is_Rational or -1 not in base else ANY
    if isinstance(expr, sympy.Max | sympy.Min):
        extreme = max if isinstance(expr, sympy.Max) else min
        return frozenset(map(extreme, product(*map(signs.possible, expr.args))))
    if isinstance(expr, sympy.factorial):
        return POSITIVE
    if isinstance(expr, sympy.log) and len(expr.args) == 1:
        return signs.possible(expr.args[0] - 1)
    return ANY
