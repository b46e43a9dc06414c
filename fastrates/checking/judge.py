"""`check`: read an answer, judge each of its readings, and word the feedback."""

from collections.abc import Mapping
from os import PathLike

from derivations.errors import InputError
from derivations.notation import NotationError, Source, to_latex, to_text
from fastrates.checking.answers.reading import Reading
from fastrates.checking.interpreting import read_answer
from fastrates.checking.judgement import Finding, Judgement, Verdict
from fastrates.checking.questions import built_in
from fastrates.checking.questions.domain import steady_ratio
from fastrates.checking.questions.question import Kind, Question
from fastrates.checking.verdicts import evidence, wording
from fastrates.checking.verdicts.caveats import qualified
from fastrates.checking.verdicts.choices import judge_choice
from fastrates.checking.verdicts.growth import outgrown
from fastrates.checking.verdicts.orders import judge_order
from fastrates.checking.verdicts.slips import likely_slip
from fastrates.checking.verdicts.unspecified import judge_with_constants
from fastrates.checking.verdicts.vacuity import unless_vacuous
from fastrates.checking.verdicts.values import judge_value, unrounded

Judged = tuple[Reading, Finding]

_FAULTY = (Verdict.LOOSER, Verdict.VACUOUS, Verdict.UNSUPPORTED, Verdict.WRONG)


def check(
    question: Question | str | PathLike[str],
    answer: Source,
    hint: bool = False,
    at: Mapping[str, Source] | None = None,
) -> Judgement:
    """Judge an answer to a `Question`, to a built-in one, or to the bound of a proof file.

    With `hint`, the feedback names the likely slip but shows neither the key nor its values.
    With `at`, the question is asked at given values of some of its variables.

    >>> check(Question("1/n", "bound", assume=["n >= 1"]), "2/n").verdict.value
    'looser'
    """
    asked = question if isinstance(question, Question) else built_in.question(question)
    asked = asked.at(**at) if at else asked
    try:
        readings = read_answer(asked, answer)
    except NotationError as error:
        problem = str(error) if error.position is not None else f"{_told(asked, str(error))}."
        return Judgement(Verdict.UNREADABLE, f"This could not be read: {problem}")
    judged = []
    for reading in readings:
        judged.append((reading, _finding(reading)))
        if judged[-1][1].verdict is Verdict.CORRECT:
            return _judgement(*judged[-1], hint, len(readings))
    # A reading that has no value was not the one meant.
    judged = [pair for pair in judged if pair[1].verdict is not Verdict.UNREADABLE] or judged[:1]
    if len({finding.verdict for _, finding in judged}) > 1:
        listed = " or ".join(to_text(reading.written) for reading, _ in judged)
        message = f"This is ambiguous: it could be {listed}. Add brackets."
        undecided = (pair for pair in judged if pair[1].verdict is Verdict.UNDECIDED)
        if (open_ := next(undecided, None)) is None:
            return Judgement(Verdict.UNREADABLE, message)
        judged = [open_]
    return _judgement(*_with_evidence(judged), hint, len(readings))


def resembles_key(question: Question, answer: str) -> bool:
    """Whether an answer could be right, or one slip from it. It is quick, and proves nothing."""
    try:
        return any(map(_is_near_the_key, read_answer(question, answer)))
    except InputError:
        return False


def _is_near_the_key(reading: Reading) -> bool:
    question, formula = reading.question, unrounded(reading.formula)
    if reading.is_order or reading.constants or question.kind == Kind.CHOICE:
        return True
    values = question.domain.values
    if any(steady_ratio(values(formula), values(unrounded(form))) for form in question.forms):
        return True
    return question.kind != Kind.EXACT and likely_slip(question, formula, True) is not None


def _finding(reading: Reading) -> Finding:
    try:
        return qualified(reading, lambda each: unless_vacuous(each, _on_the_formula(each)))
    except InputError as error:
        reason = "It could not be compared with the key."
        return Finding(Verdict.UNDECIDED, reason, f"The cause: {error}.")


def _on_the_formula(reading: Reading) -> Finding:
    question, answer, claim = reading.question, reading.formula, reading.claim
    if question.kind == Kind.CHOICE:
        return judge_choice(question, answer, claim)
    if not (reading.is_order or reading.constants):
        return judge_value(question, answer, claim)
    finding = (judge_order if reading.is_order else judge_with_constants)(question, answer, claim)
    return (finding.verdict is Verdict.UNDECIDED and outgrown(reading)) or finding


def _with_evidence(judged: list[Judged]) -> Judged:
    """The first reading that no distribution breaks or, if each is broken, the first."""
    broken = []
    for reading, finding in judged:
        if finding.verdict is not Verdict.UNSUPPORTED:
            return reading, finding
        broken.append((reading, evidence.with_evidence(reading, finding)))
        if broken[-1][1].verdict is not Verdict.WRONG:
            return broken[-1]
    return broken[0]


def _judgement(reading: Reading, finding: Finding, hint: bool, readings: int) -> Judgement:
    question, verdict = reading.question, finding.verdict
    is_explicit = not (reading.is_order or reading.constants or question.kind == Kind.CHOICE)
    is_as_asked = not (finding.is_of_statement or reading.aside or reading.is_backwards)
    slip = None
    if verdict in _FAULTY and is_explicit and is_as_asked:
        slip = likely_slip(question, reading.formula, verdict in (Verdict.LOOSER, Verdict.VACUOUS))
    lines = [
        _read_as(reading, readings),
        finding.reason if hint else finding.in_full(),
        finding.advice,
        "A person should judge it." if verdict is Verdict.UNDECIDED else "",
        f"Likely slip: {slip}." if slip else "",
        f"The key is {to_text(question.key)}."
        if verdict in _FAULTY and not (hint or reading.aside)
        else "",
    ]
    message = _told(question, "\n".join(filter(None, lines)))
    # What is put in for a name, such as the proof's c_3, can be a part of the key.
    shown = reading.written if hint else reading.formula
    shown = shown if hint else shown.xreplace(dict(question.background.letters))
    claim, latex = reading.claim, to_latex(shown)
    return Judgement(
        verdict,
        message,
        shown,
        reading.is_order,
        finding.point,
        slip and _told(question, slip),
        meaning=reading.formula,
        qualifiers=(
            claim.order or "O",
            claim.hides_logs,
            claim.level,
            claim.conditions,
            *_about(reading),
            *[claim.relation] * finding.is_of_statement,
        ),
        latex=rf"O\left({latex}\right)" if claim.order == "O" and not claim.hides_logs else latex,
    )


def _told(question: Question, feedback: str) -> str:
    return wording.in_letters(feedback, question.background.letters)


def _about(reading: Reading) -> tuple[object, ...]:
    """What sets a statement apart from its bare formula."""
    claim = reading.claim
    subject = reading.doubt and claim.subject
    marks = reading.is_backwards, claim.is_universal, claim.is_uniform, reading.aside, subject
    return marks if any(marks) else ()


def _read_as(reading: Reading, readings: int) -> str:
    claim, shown = reading.claim, to_text(reading.written)
    shown = f"{'Õ' if claim.hides_logs else claim.order}({shown})" if claim.order else shown
    risks = " and ".join(risk.removeprefix("+").strip() for risk in claim.risks)
    notes = [*([f"beside {risks}"] if risks else []), *reading.notes]
    notes += ["with its remarks left aside"] * claim.has_remarks
    notes += ["by the two ends of its chain"] * (len(claim.steps) > 1)
    doubt = " The spelling is ambiguous, so add brackets." if readings > 1 else ""
    return f"Read as {', '.join([shown, *notes])}.{doubt}"
