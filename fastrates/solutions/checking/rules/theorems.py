"""The bounds that the library proves, at a link's own values."""

import sympy
from sympy import Expr, Symbol

from derivations.library import derive

DELTA = Symbol("delta")


def proved(name: str, **values: Expr | int) -> Expr:
    """A theorem's bound, or that of one of its results, such as `finite-class/uniform`.

    >>> proved("markov", mu=1, epsilon=Symbol("t"))
    1/t
    """
    theorem, _, part = name.partition("/")
    found = derive(theorem)
    bound = (found.results[part] if part else found).bound
    return bound.xreplace({Symbol(x): sympy.S(value) for x, value in values.items()})


def failure_at(bound: Expr, level: Expr) -> tuple[Expr, Expr] | None:
    """The δ at which a bound `a + (b log(c/δ))^k` reaches a level, and `level - a`."""
    offset, rest = bound.as_independent(DELTA, as_Add=True)
    logarithms = [x for x in rest.atoms(sympy.log) if x.has(DELTA)]
    for power in (1, 2) if len(logarithms) == 1 else ():
        (logarithm,) = logarithms
        fixed, moving = sympy.expand_mul(rest**power).as_independent(DELTA, as_Add=True)
        if not (weight := moving / logarithm).has(DELTA):
            exponent = sympy.expand_mul(((level - offset) ** power - fixed) / weight)
            return logarithm.args[0] * DELTA * sympy.exp(-exponent), level - offset
    return None
