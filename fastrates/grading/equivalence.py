"""Whether two answers say the same.

Proving every pair equal would take quadratic time. So each answer gets a fingerprint, its values at
the question's samples, and only answers with the same one are put to the prover. A fingerprint
alone never joins two answers, and a failure here only leaves them in two groups.
"""

from derivations.notation import parse
from derivations.rates import Relation, rate_of
from fastrates.checking import Question
from fastrates.grading.assignments.keys import Key
from fastrates.grading.outcome import Outcome

_DIGITS = 9


def fingerprint(task: tuple[Question, Outcome]) -> str:
    """Text that equal formulas share, and so do rates of the same order."""
    question, outcome = task
    try:
        formula = parse(outcome.meaning)
        if outcome.is_order and question.limit in question.variables:
            formula = rate_of(formula, question.limit, question.assume) or formula
        values = question.domain.widened(formula.free_symbols).values(formula)
        return " ".join(abs(value).str(_DIGITS, radius=False) for value in values)
    except Exception:
        return outcome.meaning


def are_equivalent(task: tuple[Question, Outcome, Outcome]) -> bool:
    """Whether two formulas are provably equal, or two rates provably of the same order."""
    question, first, second = task
    try:
        one, other = parse(first.meaning), parse(second.meaning)
        if first.is_order and question.limit:
            return question.domain.compare(one, other, question.limit).relation is Relation.EQUAL
        return question.domain.proves(one, "==", other)
    except Exception:
        return False


def say_the_same(key: Key, first: Outcome, second: Outcome) -> bool:
    if not (first.meaning and second.meaning) or first.kind != second.kind:
        return False
    if first.meaning == second.meaning:
        return True
    return isinstance(key, Question) and are_equivalent((key, first, second))
