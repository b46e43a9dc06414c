"""A statement and its assumptions, as text or as formulas of the proof language."""

from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from typing import NamedTuple, TypeAlias

from derivations.elaboration import infer
from derivations.errors import InputError
from derivations.kernel.sorts import INTEGER, Law
from derivations.kernel.syntax import floor, forall, indicator, position, power
from derivations.kernel.terms import (
    Head,
    Term,
    formula,
    fresh,
    make,
    remembered,
    substitute,
    unfold,
    variable,
)
from derivations.notation import NotationError
from derivations.render.conventions import spelling
from numerics.models.display import plain
from numerics.models.terms import everywhere, is_numeric, subterms

Statement: TypeAlias = str | Term


class Conjecture(NamedTuple):
    claim: Term
    hypotheses: list[Term]
    guesses: tuple[str, ...]  # what its undeclared letters were taken to be
    pi: Term | None = None


def conjecture(statement: Statement, assume: Statement | Iterable[Statement]) -> Conjecture:
    given = [statement, *([assume] if isinstance(assume, Statement) else assume)]
    texts = [each for each in given if isinstance(each, str)]
    if not texts:
        claim, *hypotheses = map(formula, given)
        return _opened(Conjecture(claim, hypotheses, ()))
    if len(texts) < len(given):
        raise InputError("give the statement and its assumptions all as text, or all as formulas")
    if _is_declaration(texts[0]):
        raise InputError(f"{statement!r} declares its names and claims nothing; assume it instead")
    read = infer(texts)
    claim, *assumed = map(_with_signed_powers, read.statements)
    claim, hypotheses, guesses, _ = _opened(
        Conjecture(claim, [*assumed, *read.assumptions], read.guesses)
    )
    ranges = [x for x in hypotheses if is_numeric(x)]
    general = [x for x in _general_variables(hypotheses) if x is not read.pi]
    closed = []
    for each in hypotheses:  # A premise shares its letters with its conclusion.
        over = [x for x in general if x in each.free and (each in assumed or x not in claim.free)]
        over = [] if each in ranges else over
        guesses += tuple(
            f"what is assumed holds for every {plain(spelling(x))}"
            for x in over
            if not isinstance(x.sort, Law)
        )
        guards = [x for x in ranges if not x.free.isdisjoint(over)]
        closed.append(_for_all(over, reduce(lambda body, guard: guard >> body, guards, each)))
    return Conjecture(claim, closed, tuple(dict.fromkeys(guesses)), read.pi)


@remembered
def _with_signed_powers(whole: Term) -> Term:
    """The kernel's power needs a positive base, but in a text a whole exponent does not."""
    whole = make(whole.head, tuple(map(_with_signed_powers, whole.args)), whole.data)
    if whole.head is not Head.DEFINED or whole.data is not power or not whole.args[1].whole:
        return whole
    base, exponent = whole.args
    if base.head is Head.NUMBER and base.data > 0:
        return whole
    is_odd = exponent - 2 * floor(exponent / 2)
    return (1 - 2 * indicator(base < 0) * is_odd) * power(abs(base), exponent)


def _general_variables(hypotheses: list[Term]) -> list[Term]:
    """To assume X ≥ 0 or a_i ≥ 0 is to assume it of every outcome, or of every i.

    That is the reading most favourable to the claim. It is taken for a draw, and for a letter
    that stands in a function's argument in each assumption that has it. An assumption in plain
    numbers about an index, such as i ≠ j, only says which indices are meant.
    """

    def is_general(x: Term, within: Term) -> bool:
        is_argument = any(part.head is Head.APPLY and x in part.free for part in subterms(within))
        return is_argument or (x.sort == INTEGER and is_numeric(within))

    found = dict.fromkeys(x for each in hypotheses for x in subterms(each) if x in each.free)
    return [
        x
        for x in found
        if isinstance(x.sort, Law)
        or all(is_general(x, each) for each in hypotheses if x in each.free)
    ]


def _for_all(variables: list[Term], body: Term) -> Term:
    """An integer that numbers the members of a set, as in X_i, ranges over that set alone."""
    for x in reversed(variables):
        counted = (y for y in subterms(body) if y.head is Head.MEMBER and y.args[0] is x - 1)
        if (member := next(counted, None)) is not None:
            own = fresh(variable(x.data[0], member.sort), body)
            x, body = own, substitute(everywhere(body, member, own), {x: position(own) + 1})
        body = forall(x, body)
    return body


def _is_declaration(text: str) -> bool:
    with suppress(NotationError):  # It may need its assumptions to be read.
        return not infer(text).statements
    return False


def _opened(stated: Conjecture) -> Conjecture:
    """The claim without its opening quantifiers, and its premises among the hypotheses."""
    claim, hypotheses = unfold(stated.claim), stated.hypotheses
    if claim.head is Head.FORALL:
        x, body = claim.args
        return _opened(stated._replace(claim=substitute(body, {x: fresh(x, claim, *hypotheses)})))
    if claim.head is Head.IMPLIES:
        premise, conclusion = claim.args
        return _opened(stated._replace(claim=conclusion, hypotheses=[*hypotheses, premise]))
    return stated._replace(claim=claim)
