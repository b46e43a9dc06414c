"""From what a student typed to the formulas that it can mean, in the question's own letters."""

from dataclasses import replace

from sympy import Expr, S, Symbol

from derivations.notation import (
    NotationError,
    Source,
    parse,
    symbol,
    to_text,
)
from derivations.specialisation import substituted
from fastrates.checking import constants
from fastrates.checking.answers import letters, risks, sides
from fastrates.checking.answers.claims import Claim, claim_of
from fastrates.checking.answers.clauses import is_words, names_nothing_else
from fastrates.checking.answers.reading import Reading, names_in
from fastrates.checking.formulas import formula_readings, indices_in
from fastrates.checking.questions.question import Kind, Question

MAX_READINGS = 8

_DELTA, _C = Symbol("delta"), Symbol("c")


def read_answer(question: Question, answer: Source) -> list[Reading]:
    """Every reading of an answer, the likeliest first, or `NotationError`."""
    if isinstance(answer, Expr):
        plain = answer.xreplace({x: Symbol(x.name) for x in answer.free_symbols})
        return [_interpreted(Reading(question, Claim(str(answer)), plain, parse(plain)))]
    claim = claim_of(question, str(answer))
    if sides.is_absolute(claim.styled(claim.subject)):
        question = question.background.two_sided or question
    found = formula_readings(claim.styled(claim.formula), names_in(question, claim))
    if len(found) > MAX_READINGS:
        raise NotationError(f"ambiguous: this has over {MAX_READINGS} readings; add brackets")
    taken = {*question.variables, *map(str, question.background.definitions)}
    if clash := sorted(indices_in(found[0]) & taken):
        raise NotationError(f"{clash[0]} has a meaning here, so give the index another letter")
    return [_interpreted(Reading(question, claim, each, parse(each))) for each in found]


def _interpreted(reading: Reading) -> Reading:
    stating = _defined, _inverted, _restated, _renamed, _at_level
    for step in (*stating, _by_convention, _with_penalty, _as_rate):
        reading = step(reading)
    return reading


def _defined(reading: Reading) -> Reading:
    """Put in what the answer's own "where" clauses define. Fixing a variable is a condition."""
    question, claim = reading.question, reading.claim
    texts = {symbol(name): text for name, text in claim.definitions}
    fixed = [f"{x} = {texts.pop(x)}" for x in list(texts) if x.name in question.variables]
    while due := next((x for x in texts if reading.formula.has(x)), None):
        value = parse(claim.styled(texts.pop(due)), names_in(question, claim))
        formula = substituted(reading.formula, {due: value})
        reading = reading.noting(f"with {due} = {to_text(value)}", formula=formula)
    declared = {*map(symbol, claim.constants)} - {*reading.constants}
    free = {x: Symbol(f"C_{k}0") for k, x in enumerate(sorted(declared, key=str), 1)}
    claim = replace(claim, conditions=(*claim.conditions, *fixed))
    return replace(reading, claim=claim, formula=reading.formula.xreplace(free))


def _inverted(reading: Reading) -> Reading:
    """`P(gap > t) <= f(t)` bounds the gap, with probability 1 - δ, by the t at which f is δ."""
    question, claim, letter = reading.question, reading.claim, reading.formula
    is_threshold = letter.is_Symbol and letter.name not in question.variables
    if not (claim.level and is_threshold and question.key.has(_DELTA)) or claim.conditions:
        return reading
    tail = 1 - parse(claim.styled(claim.level), names_in(question, claim) | {letter.name})
    is_a_tail = tail.count(letter) == 1 and not tail.has(_DELTA)
    if not is_a_tail or (root := constants.solved(tail, _DELTA, letter)) is None:
        return reading
    note = f"which is {to_text(root)} where its tail is delta"
    subject = claim.styled(claim.subject)
    is_fixed = sides.side(subject, ()).risks and not risks.names_the_learner(subject)
    claim = replace(
        claim, level=r"1 - \delta", is_pointwise=bool(is_fixed and not claim.is_uniform)
    )
    solved = reading.noting(note, formula=root, claim=claim)
    return solved if question.domain.proves(_renamed(solved).formula, ">=", S.Zero) else reading


def _restated(reading: Reading) -> Reading:
    claim, background = reading.claim, reading.question.background
    is_a_count = reading.question.kind in (Kind.SAMPLE_SIZE, Kind.CHOICE)
    if is_a_count and _is_unsolved(reading):
        return replace(reading, doubt="it is not solved for the number that is asked for")
    is_named = len(claim.subject) <= 1 and not claim.risks  # A lone letter only names the bound.
    if background.derivation is None or (is_named and not claim.level):
        return reading
    asked = f"{reading.question.prompt} {background.theorem} {background.result}"
    is_vague = is_words(claim.subject) and not (claim.risks or sides.is_the_risk(claim.subject))
    if is_vague and not names_nothing_else(claim.subject, asked):
        return replace(reading, doubt=f'it is about "{claim.subject}"')
    if claim.is_existential:
        return replace(reading, doubt="it is said only of some member of the class")

    # A plain answer has no need of these.
    from fastrates.checking.terms.quantities import with_quantity
    from fastrates.checking.terms.restating import restated

    if background.is_probability:
        return reading if is_named else restated(reading)
    return with_quantity(reading)


def _is_unsolved(reading: Reading) -> bool:
    """Whether the left side is neither the unknown nor a step towards its value."""
    subject = reading.claim.styled(reading.claim.subject)
    step = reading.step(subject)
    return bool(subject) and step is None and not sides.is_a_name(subject)


def _renamed(reading: Reading) -> Reading:
    question = _penalised(reading.question) if _has_penalty(reading) else reading.question
    renaming = letters.renaming(question, reading.formula)
    notes = tuple(f"with {stranger} for {meaning}" for stranger, meaning in renaming.items())
    formula = reading.formula.xreplace(renaming)
    if formula.has(*question.background.definitions):
        formula = substituted(formula, question.background.definitions)
    meanings = {**renaming, **reading.meanings}
    return replace(reading, formula=formula, notes=reading.notes + notes, meanings=meanings)


def _at_level(reading: Reading) -> Reading:
    """A bound that fails with probability 2δ is, at δ/2, one that fails with probability δ."""
    if reading.claim.level is None or not reading.question.key.has(_DELTA):
        return reading
    level = parse(reading.claim.styled(reading.claim.level))
    strangers = (x for x in level.free_symbols if x.name not in reading.question.variables)
    level = level.xreplace(dict.fromkeys(strangers, _DELTA))
    share = (1 - level) / _DELTA
    if not (share.is_Rational and share > 0):
        return replace(reading, level=level)
    if share == 1:
        return reading
    formula = substituted(reading.formula, {_DELTA: _DELTA / share})
    return reading.noting("restated with probability 1 - delta", formula=formula)


def _by_convention(reading: Reading) -> Reading:
    """An answer in l_max alone is about losses from l_min = 0."""
    conventions = reading.question.background.conventions
    linked = (fact for fact in reading.question.assume if fact.has(*conventions))
    partners = {x for fact in linked for x in fact.free_symbols}
    if not reading.formula.has(*partners) or reading.formula.has(*conventions):
        return reading
    note = ", ".join(f"at {x} = {value}" for x, value in conventions.items())
    special = reading.question.where(conventions)
    background = replace(special.background, conventions=conventions)
    return reading.noting(note, question=replace(special, background=background))


def _has_penalty(reading: Reading) -> bool:
    """Whether the formula is, or by the rest of the statement must be, remainder plus penalty."""
    if reading.question.background.penalty is None:
        return False
    if reading.has_penalty or reading.subject is not None:
        return reading.has_penalty
    # A c that multiplies everything is a constant, and any other is the length of a code.
    formula = reading.formula
    return bool(formula.has(Symbol("k"), _C) and (formula / _C).has(Symbol("k"), _C))


def _penalised(question: Question) -> Question:
    penalty: Expr = question.background.penalty
    added = sorted({*map(str, penalty.free_symbols)} - {*question.variables})
    return replace(
        question,
        key=question.key + penalty,
        accept=tuple(form + penalty for form in question.accept),
        variables=(*question.variables, *added),
        assume=(*question.assume, *(Symbol(x) > 0 for x in added)),
        background=replace(question.background, theorem=""),
    )


def _with_penalty(reading: Reading) -> Reading:
    if not _has_penalty(reading):
        return reading
    remainder = (reading.formula - reading.question.background.penalty).expand()
    if not remainder.has(_C) and remainder != 0:
        return reading.noting("less its penalty", formula=remainder)
    together = _penalised(reading.question)
    return reading.noting("as remainder and penalty together", question=together)


def _as_rate(reading: Reading) -> Reading:
    """Where a rate suffices, a formula with no constants is one."""
    question, formula = reading.question, reading.formula
    if not question.background.rate_suffices or not question.scales:
        return reading
    parameters = formula.free_symbols - {*question.scales, *reading.constants}
    if parameters == {_C}:
        return reading.noting("with c as the problem's own letter; write C for a free constant")
    is_bare = not (parameters or reading.constants or formula.is_number or reading.claim.order)
    if not is_bare or question.kind == Kind.CHOICE or formula in question.forms:
        return reading
    if not constants.is_scalable(formula, question.scales, (), bare=True):
        return reading
    order = "Omega" if question.kind == Kind.LOWER_BOUND else "O"
    return replace(reading, claim=replace(reading.claim, order=order))
