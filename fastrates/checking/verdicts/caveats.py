"""What a whole statement says besides its formula, where that bears on the verdict.

A statement about another quantity is neither passed nor failed on its formula alone, and a formula
is not faulted at points that its author excluded.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import product, starmap
from typing import Any

from sympy import Expr, Ge, Gt, Le, Lt

from derivations.errors import InputError
from derivations.rates.setting import require_consistent
from fastrates.checking.answers.claims import is_about_confidence
from fastrates.checking.answers.clauses import is_harmless
from fastrates.checking.answers.reading import Reading
from fastrates.checking.answers.sides import is_a_name
from fastrates.checking.judgement import Finding, Verdict
from fastrates.checking.questions.glossary import conflict
from fastrates.checking.questions.question import Kind, Question
from fastrates.checking.verdicts import evidence

_TRUE = (Verdict.CORRECT, Verdict.LOOSER, Verdict.VACUOUS)
_FAILED = (Verdict.UNSUPPORTED, Verdict.WRONG)
_COUNTS = (Kind.SAMPLE_SIZE, Kind.CHOICE)
_LINKS = {"=": "==", "<": "<=", "<=": "<=", ">": ">=", ">=": ">="}
_EVENTUALLY = re.compile(r"\b(?:large|big)\b|infty|infinity|∞")


def qualified(reading: Reading, judge: Callable[[Reading], Finding]) -> Finding:
    """The finding on a formula, unless the words round it overturn that."""
    if reading.is_backwards:
        reason = "It says that the smallest samples will do. A sample size is a lower limit."
        return Finding(Verdict.UNSUPPORTED, reason)
    if renamed := _renamed_letter(reading):
        return Finding(Verdict.UNDECIDED, renamed)
    if objection := _objection(reading):
        return evidence.countermodel(reading) or objection
    finding = judge(reading)
    if finding.verdict in _TRUE:
        if reading.aside:
            reason = f"It is true, by {reading.aside}, but it is about another event."
            return Finding(Verdict.UNDECIDED, reason)
        doubt = _false_relation(reading, finding) or _false_step(reading, judge)
        doubt = doubt or _false_conclusion(reading, judge)
        if doubt := doubt or _unread_condition(reading) or _outside_the_theorem(reading):
            return Finding(Verdict.UNDECIDED, f"Its formula would do, but {doubt}.")
        return _attained(reading, finding) or finding
    if finding.verdict in _FAILED and reading.claim.is_pointwise:
        reason = "It claims too much for all members at once, but may be said of each alone."
        return Finding(Verdict.UNDECIDED, reason)
    if finding.verdict in _FAILED and reading.is_weaker:
        reason = (
            "It states less than was asked for, with a formula that would not do for the whole."
        )
        return evidence.countermodel(reading) or Finding(Verdict.UNDECIDED, reason)
    if finding.verdict in _FAILED and _is_restricted(reading):
        return _as_restricted(reading, judge)
    return finding


def _renamed_letter(reading: Reading) -> str | None:
    question = reading.question
    for letter, words in reading.claim.glosses:
        is_the_problems = question.background.theorem and letter in question.variables
        if is_the_problems and (meaning := conflict(question.background.theorem, letter, words)):
            return f"It takes {letter} to be {words}, but here it is {meaning}."
    return None


def _attained(reading: Reading, finding: Finding) -> Finding | None:
    """A theorem gives <=, so a strict bound fails where the theorem's is reached."""
    is_strict = reading.claim.relation in ("<", ">") and reading.subject is not None
    is_sharp = finding.verdict is not Verdict.VACUOUS and not is_about_confidence(reading.question)
    return evidence.countermodel(reading) if is_strict and is_sharp else None


def _is_restricted(reading: Reading) -> bool:
    """An order is about large samples anyway."""
    is_loose = reading.is_order or reading.question.kind == Kind.CHOICE
    return not all(is_loose and _EVENTUALLY.search(x) for x in reading.claim.conditions)


def _objection(reading: Reading) -> Finding | None:
    if problem := _wrong_direction(reading):
        return Finding(Verdict.UNREADABLE, problem)
    if reading.level is not None:
        return Finding(Verdict.UNREADABLE, "State the bound with probability at least 1 - delta.")
    if reading.doubt:
        return Finding(Verdict.UNDECIDED, f"It seems to answer another question: {reading.doubt}.")
    claim, is_a_bound = reading.claim, reading.question.kind == Kind.BOUND
    if claim.is_for_all_sizes and is_about_confidence(reading.question):
        return Finding(Verdict.UNDECIDED, "It is said of all sample sizes at once.")
    is_an_equation = reading.subject is not None and claim.relation == "=" and _is_inexact(reading)
    if is_an_equation or (claim.is_exact and is_a_bound):
        return Finding(Verdict.UNDECIDED, "It gives the value exactly, and a bound is asked for.")
    return None


def _is_inexact(reading: Reading) -> bool:
    """Whether a bound is asked for with its constants, so that an equation claims too much."""
    is_loose = reading.is_order or reading.constants or reading.claim.precision
    return is_about_confidence(reading.question) and not is_loose


def _wrong_direction(reading: Reading) -> str | None:
    kind, claim = reading.question.kind, reading.claim
    from_below = ">" in claim.relation or claim.order in ("Omega", "omega")
    from_above = "<" in claim.relation or claim.order in ("O", "o")
    if kind == Kind.BOUND and from_below:
        return "It is stated as a lower bound, but an upper one is asked for."
    if kind == Kind.LOWER_BOUND and from_above and not from_below:
        return "It is stated as an upper bound, but a lower one is asked for."
    return None


def _false_relation(reading: Reading, finding: Finding) -> str | None:
    question, claim = reading.question, reading.claim
    is_equal = question.kind == Kind.EXACT and finding.verdict is Verdict.CORRECT
    if is_equal and claim.relation in ("<", ">") and question.background.statement:
        return f"the two sides are equal, and it says {claim.relation}"
    return None


def _false_step(reading: Reading, judge: Callable[[Reading], Finding]) -> str | None:
    """A chain claims each of its links, and that each formula in it is an answer."""
    question, claim = reading.question, reading.claim
    is_loose = claim.order or claim.precision or reading.constants or question.kind in _COUNTS
    if is_loose or not claim.steps:
        return None
    texts = [*(text for text, _ in claim.steps), claim.formula]
    formulas = [*map(reading.step, texts)]
    for k, (text, sign) in enumerate(claim.steps):
        left, right = formulas[k : k + 2]
        if left is None and k and not _is_proved(reading, texts, k):
            return f"its steps through {text} were not proved"
        if left is None or (k == 0 and left.is_Symbol):  # A lone letter only names the bound.
            continue
        if right is None and k + 1 < len(claim.steps):
            return f"its step from {text} could not be read"
        if right is not None and sign in _LINKS and _fails(question, left, _LINKS[sign], right):
            return f"its step from {text} is false"
        is_as_written = formulas[-1] == reading.formula
        if k and is_as_written and judge(replace(reading, formula=left)).verdict in _FAILED:
            return f"it also claims {text}, which does not follow"
    return None


def _is_proved(reading: Reading, sides: list[str], middle: int) -> bool:
    """The two links at a side that is a mean, a probability or a risk. Your own key has no such."""
    if reading.question.background.derivation is None:
        return True

    from fastrates.checking.terms.restating import proves_link

    links = [middle] if middle == 1 and is_a_name(sides[0]) else [middle - 1, middle]
    return all(
        proves_link(reading, sides[k], reading.claim.steps[k][1], sides[k + 1]) for k in links
    )


def _false_conclusion(reading: Reading, judge: Callable[[Reading], Finding]) -> str | None:
    for text in reading.claim.restated:
        value = reading.step(text)
        if value is not None and judge(replace(reading, formula=value)).verdict not in _TRUE:
            return f"it goes on to {text}, which does not follow"
    return None


def _fails(question: Question, left: Expr, sign: str, right: Expr) -> bool:
    return question.domain.decide(left, sign, right)[1] is not None


def _unread_condition(reading: Reading) -> str | None:
    """Words that were not understood may carry a claim to where its theorem is silent."""
    variables = {*reading.question.variables}
    for text in reading.claim.conditions:
        with suppress(InputError):
            if all({*map(str, x.free_symbols)} <= variables for x in reading.facts_in(text)):
                continue
        if text.partition(" = ")[0] in variables or not is_harmless(text):
            return f'it adds "{text}", which was not understood'
    return None


def _outside_the_theorem(reading: Reading) -> str | None:
    """A formula that the theorem gives is not thereby true where the theorem is silent."""
    question, doubt = reading.question, "the range that it states goes outside the theorem's"
    try:
        stated = [] if reading.is_order else reading.conditions()
    except InputError:
        return None
    try:
        if stated:
            require_consistent((*question.assume, *stated), question.integers)
    except InputError:
        return doubt
    ranges = [x for x in question.assume if not {*map(str, x.free_symbols)} & {*question.integers}]
    return doubt if any(starmap(_is_wider, product(stated, ranges))) else None


def _is_wider(stated: Any, assumed: Any) -> bool:
    """Whether both put a number at the same end of a range, and the first one further out."""
    if not all(isinstance(fact, Le | Lt | Ge | Gt) for fact in (stated, assumed)):
        return False
    lower, upper = assumed.lts - stated.lts, stated.gts - assumed.gts
    return bool((lower + upper).is_positive) and 0 in (lower, upper)


def _as_restricted(reading: Reading, judge: Callable[[Reading], Finding]) -> Finding:
    """An answer fails only if it does so within the conditions that it states."""
    question, added = reading.question, " and ".join(reading.claim.conditions)
    with suppress(InputError):
        facts = reading.conditions()
        require_consistent((*question.assume, *facts), question.integers)
        narrower = replace(question, assume=(*question.assume, *facts))
        within = judge(replace(reading, question=narrower))
        if within.verdict in _FAILED:
            return replace(within, restrictions=tuple(facts))
        if within.verdict is Verdict.VACUOUS:
            return within
        # How much a bound is worth for some sample sizes only is for a person to say.
        if within.verdict in _TRUE and not any(x.has(*question.scales[:1]) for x in facts):
            return Finding(Verdict.LOOSER, f'It is true, but only because it adds "{added}".')
    return Finding(Verdict.UNDECIDED, f'As it stands it claims too much, but it adds "{added}".')
