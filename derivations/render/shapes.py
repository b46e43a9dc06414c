"""The shapes of term that have a notation of their own, such as -x, ‖v‖² and a ≤ b < c."""

from collections.abc import Sequence

from derivations.kernel import syntax
from derivations.kernel.sorts import INTEGER
from derivations.kernel.terms import Head, Term, term
from derivations.render import idioms


def signed(written: Term) -> tuple[bool, Term]:
    """Whether a product opens with a minus sign, and the product without it."""
    if written.head is Head.NUMBER and written.data < 0:
        return True, term(-written.data)
    if written.head is Head.MULTIPLY and not idioms.is_infimum(written):
        left, right = written.args
        negative, magnitude = signed(left)
        if negative:
            bare = magnitude is term(1) and right.head is not Head.INVERSE
            return True, right if bare else magnitude * right
    return False, written


def is_squared_norm(written: Term) -> bool:
    return written.head is Head.INNER and written.args[0] is written.args[1]


def is_plainly_nonnegative(written: Term) -> bool:
    head, args = written.head, written.args
    if head in (Head.ADD, Head.MULTIPLY):
        return all(map(is_plainly_nonnegative, args))
    if head is Head.POWER:
        return written.data % 2 == 0 or is_plainly_nonnegative(args[0])
    return (
        head in (Head.EXP, Head.INDICATOR)
        or (head is Head.NUMBER and written.data >= 0)
        or (head is Head.MAX and args[1] is -args[0])
        or is_squared_norm(args[0] if head is Head.SQRT else written)
    )


def timed_by(bounds: Sequence[Term], body: Term, negate: bool) -> tuple[Term, Term, Term] | None:
    """The time that a quantifier runs over, its range, and what is said of all or some times."""
    if body.head is Head.IMPLIES:
        guard, claim = body.args[0], ~body.args[1] if negate else body.args[1]
    elif negate and body.head is Head.NOT and body.args[0].head is Head.AND:
        guard, claim = body.args[0].args
    else:
        return None
    [t, *others] = [x for x in bounds if x in guard.free] or bounds
    is_time = t.sort == INTEGER and not others and is_range_of(guard, t)
    return (t, guard, claim) if is_time else None


def is_range_of(guard: Term, x: Term) -> bool:
    """Whether a guard is x > a or a < x < b, and so shows which variable it is about."""
    [links, *others] = chains_in(guard)
    if others or links[2:] or links[0].head not in (Head.LE, Head.LT):
        return False
    return (links[0].args[1] if links[1:] else syntax.sides(guard)[0]) is x


def trailing_variables(written: Term) -> list[Term]:
    """The variables of the sums and suprema with which a product ends."""
    written = idioms.plainly(written)
    if written.head is Head.DEFINED and written.data.name == syntax.EXTREMUM:
        written = written.args[-1]
    if written.head is Head.MULTIPLY or written.bound:
        return [*written.bound[:1], *trailing_variables(written.args[1])]
    return []


def is_fraction(written: Term) -> bool:
    is_quotient = written.head is Head.MULTIPLY and written.args[1].head is Head.INVERSE
    return is_quotient and not signed(written)[0]


def chains_in(formula: Term) -> list[list[Term]]:
    """The parts of a conjunction, with those together that can be written as a <= b < c."""
    if formula.head is not Head.AND:
        return [[formula]]
    (*before, low), (high, *after) = map(chains_in, formula.args)
    ordered = {low[-1].head, high[0].head} <= {Head.LE, Head.LT}
    linked = ordered and low[-1].args[1] is high[0].args[0]
    return [*before, *([low + high] if linked else [low, high]), *after]
