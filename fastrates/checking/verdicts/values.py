"""Judging an explicit formula against the key, at every point."""

from dataclasses import replace
from functools import partial
from itertools import starmap

from sympy import Abs, Expr, Max, Min, Ne, Pow, Rational, S, ceiling, floor

from derivations.notation import to_text
from fastrates.checking.answers.claims import Claim
from fastrates.checking.formulas import indices_in
from fastrates.checking.judgement import Finding, Point, Verdict
from fastrates.checking.questions.domain import steady_ratio
from fastrates.checking.questions.question import Kind, Question
from fastrates.checking.verdicts import wording

# A decimal counts as a rounding of the key from 2 digits if it is all the answer, else from 3.
_COARSEST_NUMBER, _COARSEST_FACTOR = Rational(1, 20), Rational(1, 200)
_EQUAL = Finding(Verdict.CORRECT, "It equals the key.")
_OPEN = Finding(Verdict.UNDECIDED, "The prover could not compare it with the key.")


def judge_value(question: Question, answer: Expr, claim: Claim) -> Finding:
    forms = question.forms
    values = [] if answer in forms or indices_in(answer) else question.domain.values(answer)
    if values and not any(value.is_finite() for value in values):
        reason = "It has no real value. Look for a negative number under a root or a logarithm."
        return Finding(Verdict.UNREADABLE, reason)
    if question.kind == Kind.SAMPLE_SIZE:
        answer = answer + 1 if answer.is_Integer and claim.relation == ">" else unrounded(answer)
        forms = tuple(map(unrounded, forms))
        if any(_same_count(question, answer, form) for form in forms):
            return _EQUAL
    if finding := matching(question, answer, forms) or _close(question, answer, forms, claim):
        return finding
    if question.kind == Kind.EXACT:
        return _inexact(question, answer, claim)
    finding = _bound(question, answer, forms)
    if finding is _OPEN and question.kind != Kind.LOWER_BOUND:
        # An upper bound says nothing where it divides by zero, so it cannot fail there.
        divisors = {power.base for power in answer.atoms(Pow) if power.exp.is_negative}
        poles = [Ne(x, 0, evaluate=False) for x in sorted(divisors, key=str) if not x.is_number]
        doubtful = [x for x in poles if not question.domain.decide(x.lhs, "!=", S.Zero)[0]]
        if doubtful:
            return _bound(replace(question, assume=(*question.assume, *doubtful)), answer, forms)
    return finding


def matching(question: Question, answer: Expr, forms: tuple[Expr, ...]) -> Finding | None:
    """`correct`, if the answer provably equals one of the forms."""
    for form in [answer] if answer in forms else forms:
        if question.domain.proves(answer, "==", form):
            proved = "a sharper bound that is also proved"
            other = proved if question.background.statement else "another accepted form"
            return _EQUAL if form == forms[0] else Finding(Verdict.CORRECT, f"It equals {other}.")
    return None


def unrounded(size: Expr) -> Expr:
    """The real number from which a sample size suffices."""
    if size.func is ceiling:
        return size.args[0]
    return (size - 1).args[0] if (size - 1).func is floor else size


def _same_count(question: Question, answer: Expr, form: Expr) -> bool:
    counts = [ceiling(x, evaluate=False) for x in (answer, form)]
    return (answer + form).is_number and question.domain.proves(counts[0], "==", counts[1])


def _close(
    question: Question, answer: Expr, forms: tuple[Expr, ...], claim: Claim
) -> Finding | None:
    """`correct`, if the answer is within the tolerance of a form, or is its rounding."""
    precision, domain = claim.precision, question.domain
    coarsest = _COARSEST_NUMBER if answer.is_Rational else _COARSEST_FACTOR
    for form in forms:
        if question.tolerance is not None:
            above = below = Rational(str(question.tolerance)) * Abs(form)
            within = "within the tolerance"
        elif precision is not None and precision <= coarsest:
            # A bound may also be rounded to its safe side.
            above = precision * Abs(answer) * (2 if question.kind == Kind.BOUND else 1)
            below = precision * Abs(answer) * (2 if question.kind == Kind.LOWER_BOUND else 1)
            is_a_count = question.kind == Kind.SAMPLE_SIZE and answer.is_number
            below = S.Zero if is_a_count else below  # Fewer examples do not suffice.
            within = "to the digits given"
        else:
            return None
        claims = (answer, "<=", form + above), (answer, ">=", form - below)
        if all(starmap(domain.seems, claims)) and all(starmap(domain.proves, claims)):
            return Finding(Verdict.CORRECT, f"It agrees with the key {within}.")
    return None


def _inexact(question: Question, answer: Expr, claim: Claim) -> Finding:
    domain, key = question.domain, question.key
    point, *others = (domain.decide(answer, "==", form)[1] for form in question.forms)
    if point is None or None in others:
        return _OPEN
    true_side = {"<": ">=", ">": "<="}.get(claim.relation[:1])
    if question.background.statement and true_side and domain.proves(answer, true_side, key):
        reason = "It is true as a bound, but the exact value is asked for."
        return Finding(
            Verdict.LOOSER, reason, partial(_by_how_much, question, answer, key, point), point
        )
    is_coarse = answer.is_Rational and claim.precision and question.tolerance is None
    if is_coarse and domain.proves(Abs(answer - key), "<=", claim.precision * Abs(answer)):
        return Finding(Verdict.UNDECIDED, "It has too few digits to tell: give two or more.")
    mine, theirs = wording.distinct(answer, key, point)
    there = f", where it is {mine}" if point else ""
    reason = f"It differs from the key{wording.place(point)}{there}."
    return Finding(Verdict.WRONG, reason, f"The key is {theirs}{' there' * bool(point)}.", point)


def _bound(question: Question, answer: Expr, forms: tuple[Expr, ...]) -> Finding:
    domain, background, key = question.domain, question.background, forms[0]
    is_lower = question.kind == Kind.LOWER_BOUND
    safe, bold = ("<=", ">=") if is_lower else (">=", "<=")
    known = (*forms, *([] if background.trivial is None else [background.trivial]))
    best = (Max if is_lower else Min)(*known, evaluate=False) if known[1:] else key
    whole = ceiling(answer, evaluate=False) if question.kind == Kind.SAMPLE_SIZE else answer

    # One form at a time is far easier to prove than the best of them, which may change.
    is_simple = best is key and whole is answer
    implying = [] if is_simple else (*known[len(forms) :], *forms)
    capped = answer.args if answer.func is best.func and known[1:] else [answer]
    sources = [next((x for x in implying if domain.proves(part, safe, x)), None) for part in capped]
    is_true, point = domain.decide(whole, safe, best) if None in sources else (True, None)
    if point is not None:
        proved = "any proved bound" if background.statement else "the key"
        name = "the best proved bound" if known[1:] and background.statement else "the key"
        reason = f"It claims more than {proved} gives{wording.place(point)}."
        details = wording.values(answer, best, point, name)
        return Finding(Verdict.UNSUPPORTED, reason, details, point)
    if not is_true:
        return _OPEN
    is_sharper, point = (True, None) if key in capped else domain.decide(answer, bold, key)
    if is_sharper:
        return Finding(
            Verdict.CORRECT, "It is as sharp as the key, and follows from what is proved."
        )
    if point is None:
        return _OPEN
    if is_simple or sources == [key]:
        reason = "It is true, but weaker than what was asked."
        return Finding(
            Verdict.LOOSER, reason, partial(_by_how_much, question, answer, key, point), point
        )
    reason = f"It is true, but weaker than what was asked{wording.place(point)}."
    return Finding(Verdict.LOOSER, reason, wording.values(answer, key, point), point)


def _by_how_much(question: Question, answer: Expr, key: Expr, point: Point) -> str:
    domain = question.domain
    ratio = steady_ratio(domain.values(answer), domain.values(key))
    if ratio and abs(ratio - 1) > 1e-3 and not key.is_number:
        return f"It is {wording.factor(ratio)} times the key."
    gap = wording.values(answer, key, point, placed=True)
    order = domain.compare(answer, key, question.limit).ratio if question.limit else None
    return (
        gap if order in (None, 1) else f"{gap} Its ratio to the key is of order {to_text(order)}."
    )
