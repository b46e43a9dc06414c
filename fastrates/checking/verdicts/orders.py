"""Judging an answer that holds only up to constant factors.

In one variable that is a comparison of orders. In several, one variable at a time can show that two
orders differ, but not that they agree: that takes a proof that the ratio is bounded.
"""

from contextlib import suppress
from dataclasses import dataclass

from sympy import Add, Expr, Rational, S, Symbol, exp

from derivations.errors import InputError
from derivations.notation import parse, to_text
from derivations.numerals import rounded
from derivations.prover import enclose
from derivations.rates import Comparison, Relation, compare
from derivations.rates.setting import read_limit
from fastrates.checking import constants as fitting
from fastrates.checking.answers.claims import Claim
from fastrates.checking.answers.letters import constants_in
from fastrates.checking.judgement import Finding, Verdict
from fastrates.checking.questions.domain import inside
from fastrates.checking.questions.question import SMALL, Kind, Question
from fastrates.checking.verdicts.values import unrounded

_OTHER_ORDER = "It does not have the order of the key"
_ROOM = 64  # the largest constant factor that is tried in several variables


@dataclass(frozen=True)
class _Standing:
    """What is proved of an answer against a form, and the limits in which they are seen to part."""

    at_least: bool
    at_most: bool
    above: Comparison | None
    below: Comparison | None

    def mirrored(self) -> "_Standing":
        return _Standing(self.at_most, self.at_least, self.below, self.above)


def judge_order(question: Question, answer: Expr, claim: Claim) -> Finding:
    if not question.scales:
        return Finding(Verdict.UNREADABLE, "Nothing grows here, so give the value, not an order.")
    finding = _in_the_scales(question, answer, claim)
    is_true = finding.verdict in (Verdict.CORRECT, Verdict.LOOSER)
    return (is_true and _in_the_parameters(question, answer, claim, finding)) or finding


def _in_the_parameters(
    question: Question, answer: Expr, claim: Claim, finding: Finding
) -> Finding | None:
    """A constant may hide a parameter, but not one that the answer names, nor any if universal."""
    if claim.order in ("Omega", "omega") or claim.hides_logs:
        return None
    named = question.key.free_symbols if claim.is_universal else {*question.counts}
    named = (named | answer.free_symbols) - {*question.scales, *constants_in(question, answer)}
    trivial, weaker = question.background.trivial, None
    bold = Relation.LARGER if question.kind == Kind.LOWER_BOUND else Relation.SMALLER
    for x in sorted(named, key=str):
        forms = [*question.forms, *([trivial] if trivial is not None and trivial.has(x) else [])]
        for limit in [x.name] if x in question.counts else [f"{x} -> 0", x.name]:
            first, *others = (_along(question, answer, form, x, limit) for form in forms)
            if first is None or first.relation not in (Relation.SMALLER, Relation.LARGER):
                continue
            if first.relation is not bold:
                weaker = weaker or first
            elif all(other and other.relation is bold for other in others):
                return _too_bold(question, first)
    return _weaker(question, weaker, claim) if weaker and finding.verdict == "correct" else None


def _too_bold(question: Question, comparison: Comparison) -> Finding:
    if question.kind in (Kind.EXACT, Kind.RATE):
        return _parting(Verdict.WRONG, _OTHER_ORDER, comparison)
    return _parting(Verdict.UNSUPPORTED, "It claims a better order than is proved", comparison)


def _in_the_scales(question: Question, answer: Expr, claim: Claim) -> Finding:
    asked, *others = (_standing(question, answer, form, claim) for form in question.forms)
    is_strict = claim.order in ("o", "omega")
    if asked.at_least and asked.at_most and not is_strict:
        return same_order(question, answer, claim)
    if asked.above and any(each.at_least for each in (asked, *others)):
        return _weaker(question, asked.above, claim)
    if not is_strict and asked.at_most and any(other.at_least for other in others):
        return same_order(
            question,
            answer,
            claim,
            "is sharper than the key, and still follows from what is proved",
        )
    refusal = Verdict.WRONG if question.kind in (Kind.EXACT, Kind.RATE) else Verdict.UNSUPPORTED
    if asked.below and all(other.below for other in others):
        return _too_bold(question, asked.below)
    if is_strict and asked.at_least and asked.at_most and not others:
        return Finding(
            refusal, f"{claim.order}(...) claims a strictly better order than the key has."
        )
    return Finding(Verdict.UNDECIDED, "Its order could not be compared with the key's.")


def same_order(
    question: Question, answer: Expr, claim: Claim, said: str = "has the order of the key"
) -> Finding:
    """An answer of the right order may still say less than was asked."""
    hidden = [x.name for x in question.scales if question.key.has(x) and not answer.has(x)]
    if claim.hides_logs:
        return Finding(
            Verdict.LOOSER, "It is true, but hides the logarithmic factors that are asked for."
        )
    if question.kind == Kind.EXACT or not question.limit:
        wanted = "exact value" if question.kind == Kind.EXACT else "bound with its constants"
        return Finding(Verdict.LOOSER, f"It has the right order, but the {wanted} is asked for.")
    if hidden and question.kind != Kind.RATE:
        return Finding(
            Verdict.LOOSER, f"It is true, but hides how the bound depends on {', '.join(hidden)}."
        )
    return Finding(Verdict.CORRECT, f"It {said}.")


def _weaker(question: Question, comparison: Comparison, claim: Claim) -> Finding:
    is_equation = claim.order == "Theta" or (
        question.kind == Kind.EXACT and claim.order is None and claim.relation in ("", "=")
    )
    if is_equation and question.kind in (Kind.EXACT, Kind.RATE):
        return _parting(Verdict.WRONG, _OTHER_ORDER, comparison)
    if is_equation and question.kind != Kind.SAMPLE_SIZE:
        reason = "Theta(...) is a bound on both sides, and what is proved has a better order"
        return _parting(Verdict.UNSUPPORTED, reason, comparison)
    return _parting(
        Verdict.LOOSER, "It is true, but has a worse order than what was asked", comparison
    )


def _parting(verdict: Verdict, reason: str, comparison: Comparison) -> Finding:
    limit, witness = comparison.limit, comparison.above or comparison.below
    if limit is None or witness is None:
        return Finding(verdict, f"{reason}.")
    if comparison.ratio is None:
        return Finding(verdict, f"{reason}, as {limit}.", point=witness.point)
    # A small power overtakes a logarithm only very far out.
    for digits in (6, 30, 1000):
        far = f"10^{-digits if limit.to_zero else digits}"
        point = {**witness.point, limit.variable: parse(far)}
        known = comparison.ratio.free_symbols <= {*point}
        ratio = enclose(comparison.ratio, point) if known else None
        if ratio is not None and (ratio > 1) == bool(comparison.above):
            break
    there = "" if ratio is None else f", which is {rounded(ratio)} at {limit.variable} = {far}"
    details = f"Its ratio to the key is of order {to_text(comparison.ratio)}{there}."
    return Finding(verdict, f"{reason}, as {limit}.", details, point)


def _standing(question: Question, answer: Expr, form: Expr, claim: Claim) -> _Standing:
    if question.kind == Kind.SAMPLE_SIZE:
        answer, form = unrounded(answer), unrounded(form)
    scales, constants = question.scales, constants_in(question, answer)
    moving = [x for x in scales if x is scales[0] or answer.has(x) or claim.is_universal]
    if inner := fitting.inner_constants(answer, moving, constants):
        values = fitting.fitted(answer, form, moving, constants)
        proposed = {
            x: v
            for x, v in values.items()
            if x in inner and question.domain.proves(v, ">=", S.Zero)
        }
        answer, inner = answer.xreplace(proposed), inner - {*proposed}
    trends = [trend for x in moving if (trend := _trend(question, answer, form, x, claim))]
    # An order that depends on a free constant is held against the answer only if it always does.
    firm = [trend for trend in trends if not inner or trend.relation is not Relation.CROSSING]
    above = next((t for t in firm if t.above and t.relation is not Relation.UNKNOWN), None)
    below = next((t for t in firm if t.below and t.relation is not Relation.UNKNOWN), None)
    relations = {trend.relation for trend in trends}
    at_least = bool(trends) and relations <= {Relation.EQUAL, Relation.LARGER}
    at_most = bool(trends) and relations <= {Relation.EQUAL, Relation.SMALLER}
    if len(moving) > 1 and not claim.hides_logs:
        at_least = not (below or inner) and _dominates(question, answer, form, moving)
        at_most = not (above or inner) and _dominates(question, form, answer, moving)
    standing = _Standing(at_least, at_most, above, below)
    from_below = claim.order in ("Omega", "omega") and question.kind != Kind.SAMPLE_SIZE
    return standing.mirrored() if from_below or question.kind == Kind.LOWER_BOUND else standing


def _trend(
    question: Question, answer: Expr, form: Expr, x: Symbol, claim: Claim
) -> Comparison | None:
    is_main = question.limit is not None and read_limit(question.limit).variable == x
    limit = question.limit if is_main else f"{x} -> 0" if x in SMALL else x.name
    return _along(question, answer, form, x, str(limit), claim.hides_logs)


def _along(
    question: Question, answer: Expr, form: Expr, x: Symbol, limit: str, hides_logs: bool = False
) -> Comparison | None:
    if not (answer.has(x) or form.has(x)):
        return None
    if question.kind == Kind.SAMPLE_SIZE:
        answer, form = unrounded(answer), unrounded(form)
    # The other counts are large too, so that log(K) does not vanish.
    facts = (*map(inside, question.assume), *(far_enough(y) for y in question.scales if y != x))
    given = f"Õ({to_text(answer)})" if hides_logs else answer
    with suppress(InputError):  # The assumptions may not let this variable tend to its limit alone.
        return compare(given, form, facts, question.integers, limit)
    return None


def far_enough(x: Symbol) -> Expr:
    return x <= Rational(1, 4) if x in SMALL else x >= 3


def _dominates(question: Question, larger: Expr, smaller: Expr, moving: list[Symbol]) -> bool:
    """Whether a multiple of `larger` is at least `smaller`, once every variable is far enough."""
    big, small = (_parts(question, formula, moving) for formula in (larger, smaller))
    if small <= big:
        return True
    room = S(_ROOM)
    if any(part.has(x) for part in small for x in question.scales if x not in moving):
        room *= 1 + Add(*small).xreplace({x: far_enough(x).rhs for x in moving})
    domain, far = question.domain, [*map(far_enough, question.scales)]
    if domain.decide(room * Add(*big), ">=", Add(*small), *far)[0]:
        return True
    # The multiple may grow as a rate of decay falls, if that is a parameter which it hides.
    decays = (fitting.terms(-x.args[0], moving) for part in small for x in part.atoms(exp))
    rates = {rate for terms in decays for rate, _ in terms if rate.free_symbols}
    hidden = [
        x for x in rates if x.free_symbols.isdisjoint({*larger.free_symbols, *question.scales})
    ]
    if not hidden or not all(domain.proves(x, ">", S.Zero) for x in hidden):
        return False
    room *= Add(1, *(1 / x for x in hidden))
    return domain.decide(room * Add(*big), ">=", Add(*small), *far)[0]


def _parts(question: Question, formula: Expr, moving: list[Symbol]) -> set[Expr]:
    """Terms whose sum has the order of a formula."""
    terms = fitting.terms(formula, moving, constants_in(question, formula))
    if len(terms) > 1 and any(c.could_extract_minus_sign() and not c.is_Add for c, _ in terms):
        return {formula.xreplace(dict.fromkeys(constants_in(question, formula), S.One))}
    return {part for _, part in terms}
