"""The hunt for a model on which an answer fails. Without one, no bound is called wrong."""

from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from sympy import Eq, Expr, S, Symbol

from derivations.numerals import rounded
from derivations.prover import enclose
from derivations.specialisation import substituted
from fastrates.checking import constants as fitting
from fastrates.checking.answers import sides
from fastrates.checking.answers.claims import is_about_confidence
from fastrates.checking.answers.reading import Reading
from fastrates.checking.formulas import indices_in
from fastrates.checking.judgement import Finding, Verdict
from fastrates.checking.questions.question import Kind
from fastrates.checking.verdicts import wording
from fastrates.checking.verdicts.growth import outgrown
from fastrates.checking.verdicts.values import unrounded

if TYPE_CHECKING:
    from numerics.simulation.violation import Violation

_MODEL_STEPS = 400_000


def with_evidence(reading: Reading, finding: Finding) -> Finding:
    """A finding of `unsupported`, made `wrong` if the answer can be shown to be false."""
    question = reading.question
    if question.tight:
        return replace(finding, verdict=Verdict.WRONG, advice="The key cannot be improved.")
    if not question.background.theorem:
        return _impossible(reading, finding) or finding
    if reading.is_order or reading.constants:
        return outgrown(reading) or finding
    if not indices_in(reading.formula) and (found := _hunted(reading, finding)):
        return found
    unbroken = "No distribution was found on which it fails, but it would need its own proof."
    return replace(finding, advice=unbroken)


def countermodel(reading: Reading) -> Finding | None:
    """`wrong`, if the whole statement fails in a small model of the theorem's hypotheses."""
    if reading.question.background.derivation is None:
        return None

    from fastrates.checking.terms.restating import conjecture, telling_case
    from numerics.models import falsify

    stated = conjecture(reading)
    if stated is None:
        return None
    claim, hypotheses = stated
    outcome = falsify(claim, hypotheses, _MODEL_STEPS)
    if outcome.model is None and (telling := telling_case(reading)):
        outcome = falsify(claim, [*hypotheses, *telling], _MODEL_STEPS // 2)
    if outcome.model is None:
        return None
    values = (
        "the chance that it holds is {}, against {}"
        if is_about_confidence(reading.question)
        else ("its left side is {} and its right side is {}")
    )
    there = f", where {values.format(*outcome.sides)}" if outcome.sides else ""
    return Finding(
        Verdict.WRONG,
        f"As it is stated, it fails in this model{there}.\n{outcome.model}",
        is_of_statement=True,
    )


def _impossible(reading: Reading, finding: Finding) -> Finding | None:
    question = reading.question
    is_chance = question.background.is_probability or sides.event(reading.claim.subject)
    if not is_chance or reading.is_order or reading.constants:
        return None
    if question.kind not in (Kind.BOUND, Kind.LOWER_BOUND):
        return None
    sign, end = (">=", S.Zero) if question.kind == Kind.BOUND else ("<=", S.One)
    point = question.domain.decide(reading.formula, sign, end, *finding.restrictions)[1]
    if point is None:
        return None
    value = rounded(enclose(reading.formula, point))
    reason = f"It is {value}{wording.place(point)}, but a probability lies between 0 and 1."
    return Finding(Verdict.WRONG, reason, point=point)


def _hunted(reading: Reading, finding: Finding) -> Finding | None:
    """`wrong`, if a model within the theorem's hypotheses breaks a formula."""
    question, background, answer = reading.question, reading.question.background, reading.formula
    assume = [Eq(x, value) for x, value in background.conventions.items() if not answer.has(x)]
    assume += finding.restrictions
    bound, preamble = answer, "It fails on this distribution."
    if question.kind == Kind.SAMPLE_SIZE:
        # The answer promises, at each sample size, the target for which it asks that size.
        size = Symbol(background.size)
        target = Symbol("delta" if background.is_probability else "epsilon")
        bound = None if reading.is_backwards else fitting.solved(unrounded(answer), size, target)
        if bound is None:
            bound = (question.domain.typical or {}).get(target)
            assume.append(size <= answer if reading.is_backwards else size >= answer)
        if bound is None:
            return None
        assume += [fact for fact in question.assume if fact.has(target)]
        assume = [substituted(fact, {target: bound}) for fact in assume]
        assume = [fact for fact in assume if fact.free_symbols]
        preamble = (
            f"With a sample of a size that it allows, {target} is missed on this distribution."
        )

    violation = _violation(background.theorem, bound, background.result, tuple(assume))
    if violation is None:
        return None
    truth, claimed = wording.apart(violation.value, violation.bound)
    lines = [
        preamble,
        violation.model,
        wording.table(violation.parameters),
        f"There {violation.statistic} is {truth}, but the formula gives {claimed}.",
    ]
    details = f"More closely, it is {violation.figure}. To see it: {violation.command}"
    return Finding(Verdict.WRONG, "\n".join(lines), details, finding.point)


@lru_cache(maxsize=256)  # A class makes one slip many times, in many spellings.
def _violation(
    theorem: str, bound: Expr, result: str | None, assume: tuple[Any, ...]
) -> "Violation | None":
    from numerics.simulation import find_violation  # NumPy and SciPy are slow to import.

    return find_violation(theorem, bound, result, assume)
