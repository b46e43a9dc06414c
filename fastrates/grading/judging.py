"""Judging one answer against any key, and each distinct answer of a class in a worker."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, islice
from operator import itemgetter

from derivations.notation import NotationError, parse, split_answer, to_text
from derivations.notation.reader import MAX_LENGTH
from fastrates.checking import Judgement, Kind, Question, Verdict, check
from fastrates.checking.formulas import indices_in
from fastrates.grading.assignments import Item
from fastrates.grading.assignments.keys import (
    ByHand,
    Choices,
    Entries,
    Infinite,
    Key,
    entries_of,
    infinite_sign,
    key_latex,
)
from fastrates.grading.assignments.unevaluated import Unevaluated
from fastrates.grading.choices import judge_choices
from fastrates.grading.damage import doubt_about, overwritten
from fastrates.grading.equivalence import say_the_same
from fastrates.grading.outcome import WORST_FIRST, Outcome
from fastrates.grading.unevaluated import judge_unevaluated
from fastrates.tables.cells import as_number, ungrouped, with_decimal_points
from numerics.execution import ordered_map
from numerics.workers import Budget, Lost

# The checker counts its own steps. This is far beyond them, for a runaway inside a library.
ANSWER_BUDGET = Budget(cpu_seconds=120, megabytes=1500)
_FEWEST_BATCHES, _LARGEST_BATCH = 20, 25
_CREDITED = (Verdict.CORRECT, Verdict.LOOSER)
_SAYS_NOTHING = {Kind.BOUND: 1, Kind.SAMPLE_SIZE: 1, Kind.LOWER_BOUND: -1}

Answer = tuple[int, str]  # the position of a question, and what was typed


def judge_answer(item: Item, text: str, hide_key: bool = True, flattened_by: str = "") -> Outcome:
    """The outcome of an answer, with the teacher's hint. Run it in a worker, under a budget.

    `flattened_by` names the platform, if it exports raised text on the line.
    """
    if item.pools:
        raise ValueError("the question has no values yet: judge by `item.for_student(id)`")
    outcome = _against(item.question, text, hide_key, flattened_by)
    if outcome.verdict in (Verdict.CORRECT, None):
        return outcome
    for mistake in item.mistakes:
        foreseen = _foreseen(item.question, mistake.answer)
        if text.split() == mistake.answer.split() or say_the_same(item.question, outcome, foreseen):
            return replace(outcome, hint=mistake.hint)
    return replace(outcome, hint=item.hint)


def judge(
    executor: Executor,
    items: Sequence[Item],
    answers: Iterable[Answer],
    hide_key: bool,
    flattened_by: str = "",
) -> dict[Answer, Outcome]:
    def judged(batches: list[list[Answer]]) -> Iterator[tuple[list[Answer], list[Outcome] | Lost]]:
        tasks = [(items[x[0][0]], [text for _, text in x], hide_key, flattened_by) for x in batches]
        results = ordered_map(executor, _outcomes, tasks, description="Checking answers")
        return zip(batches, results, strict=True)

    outcomes: dict[Answer, Outcome] = {}
    distinct = sorted(set(answers))
    batches = list(_batches(distinct))
    while batches:
        alone = []  # A runaway must cost no other answer its verdict.
        for batch, result in judged(batches):
            if not isinstance(result, Lost):
                outcomes.update(zip(batch, result, strict=True))
            elif len(batch) > 1:
                alone += [[answer] for answer in batch]
            else:
                outcomes[batch[0]] = Outcome.abandoned(result.reason)
        batches = alone
    return {answer: outcomes[answer] for answer in distinct}


def _batches(answers: list[Answer]) -> Iterator[list[Answer]]:
    """Answers to one question share most of their work, so they go to one worker."""
    size = max(1, min(len(answers) // _FEWEST_BATCHES, _LARGEST_BATCH))
    for _, group in groupby(answers, key=itemgetter(0)):
        while batch := list(islice(group, size)):
            yield batch


def _outcomes(task: tuple[Item, list[str], bool, str]) -> list[Outcome]:
    item, texts, hide_key, flattened_by = task
    return [_outcome(item, text, hide_key, flattened_by) for text in texts]


def _outcome(item: Item, text: str, hide_key: bool, flattened_by: str) -> Outcome:
    try:
        return judge_answer(item, text, hide_key, flattened_by)
    except MemoryError:
        raise  # so that the worker is replaced
    except Exception as error:  # A fault in the checker must cost this answer alone.
        return Outcome.abandoned(f"it failed with {type(error).__name__}")


@lru_cache
def _foreseen(key: Key, text: str) -> Outcome:
    return _against(key, text, True, "")


def _against(key: Key, text: str, hide_key: bool, flattened_by: str) -> Outcome:
    if isinstance(key, ByHand):
        return Outcome(None, "Your teacher marks this part.")
    if isinstance(key, Choices):
        outcome = judge_choices(key, text, hide_key)
        is_damaged = outcome.verdict is Verdict.UNREADABLE and overwritten(text)
        return replace(outcome, verdict=Verdict.UNDECIDED) if is_damaged else outcome
    if len(text) > MAX_LENGTH:
        return Outcome(Verdict.UNREADABLE, f"The answer is longer than {MAX_LENGTH} characters.")
    if isinstance(key, Entries):
        return _entrywise(key, text, hide_key, flattened_by)
    if sign := infinite_sign(text):
        return _infinite(key, sign)
    if isinstance(key, Infinite):
        return _finite(key, text, hide_key)
    if isinstance(key, Unevaluated):
        return judge_unevaluated(key, text, hide_key)
    return _as_received(key, text, hide_key, flattened_by)


def _entrywise(key: Entries, text: str, hide_key: bool, flattened_by: str) -> Outcome:
    """A tuple is as good as its worst entry."""
    texts = entries_of(text)
    if len(texts) != len(key.keys):
        message = f"Give {len(key.keys)} entries, with commas or semicolons between them."
        return Outcome(Verdict.UNREADABLE, message)
    each = [_against(*pair, hide_key, flattened_by) for pair in zip(key.keys, texts, strict=True)]
    verdict = min((x.verdict for x in each), key=WORST_FIRST.index)
    # What could not be read may be told before any verdict is, so it comes alone.
    lines = [
        f"Entry {k}, {x.verdict}: {x.message}"
        for k, x in enumerate(each, 1)
        if verdict is not Verdict.UNREADABLE or x.verdict is verdict
    ]
    if not all(x.meaning for x in each):
        return Outcome(verdict, "\n".join(lines))
    if verdict is Verdict.WRONG and _is_named(texts):
        # The order of the names is not known here, so `b = 2, a = 1` may be right.
        fits = [(k, x) for k, asked in enumerate(key.keys) for x in texts if _is_right(asked, x)]
        if len({k for k, _ in fits}) == len(texts) == len({x for _, x in fits}):
            verdict, lines = Verdict.UNDECIDED, ["The entries may be named in another order."]
    return Outcome(
        verdict,
        "\n".join(lines),
        read_as=f"({', '.join(x.read_as for x in each)})",
        latex=rf"\left({', '.join(x.latex for x in each)}\right)",
        qualifiers=tuple(x.kind for x in each),
        meaning="; ".join(x.meaning for x in each),
    )


def _is_named(texts: list[str]) -> bool:
    return all(split_answer(text).relations for text in texts)


def _is_right(key: Key, text: str) -> bool:
    return _foreseen(key, text).verdict is Verdict.CORRECT


def _infinite(key: Question | Unevaluated | Infinite, sign: int) -> Outcome:
    spelt = "infinity" if sign > 0 else "-infinity"
    if isinstance(key, Infinite):
        verdict, reason = (Verdict.CORRECT, "") if key.sign == sign else (Verdict.WRONG, "")
    elif isinstance(key, Question) and _SAYS_NOTHING.get(Kind(key.kind)) == sign:
        verdict, reason = Verdict.VACUOUS, " That is true of anything."
    elif isinstance(key, Unevaluated) or indices_in(key.key):  # A series may diverge.
        verdict, reason = Verdict.UNDECIDED, " It was not compared with the key."
    else:
        verdict, reason = Verdict.WRONG, " The answer is finite."
    latex = key_latex(Infinite(sign))
    return Outcome(verdict, f"Read as {spelt}.{reason}", spelt, latex, meaning=spelt)


def _finite(key: Infinite, text: str, hide_key: bool) -> Outcome:
    """Words could mean "infinite", so only a number or a formula in known letters is wrong."""
    unread = Outcome(Verdict.UNREADABLE, "This could not be read as a number or as infinity.")
    parts = split_answer(text)
    try:
        formula = parse(parts.body)
    except NotationError:
        return unread
    is_plain = {*map(str, formula.free_symbols)} <= {*key.variables} and not parts.order
    if not is_plain or {*parts.relations} - {"="} or formula.is_finite is False:
        return unread
    spelt = to_text(formula)
    told = "" if hide_key else f" The key is {'-' * (key.sign < 0)}infinity."
    return Outcome(Verdict.WRONG, f"Read as {spelt}.{told}", spelt, meaning=spelt)


def _as_received(question: Question, text: str, hint: bool, flattened_by: str) -> Outcome:
    """The outcome of an answer, which awaits review if it may not be what the student wrote."""
    judgement = check(question, text, hint=hint)
    outcome = _described(judgement)
    pointed = with_decimal_points(ungrouped(text))
    if judgement.verdict is Verdict.UNREADABLE and pointed != text:
        retried = check(question, pointed, hint=hint)
        # Outside a lone number, the comma could also part a list.
        if retried.verdict in _CREDITED or as_number(pointed) is not None:
            judgement, outcome = retried, _described(retried)
            # A ruling on this spelling is not one on every equal answer.
            outcome = replace(outcome, qualifiers=(*outcome.qualifiers, "separators"))
    if judgement.verdict is Verdict.CORRECT:
        return outcome
    if doubt := doubt_about(question, text, judgement.verdict, flattened_by):
        return Outcome(Verdict.UNDECIDED, f"{doubt} A person should look at the original.")
    return outcome


def _described(judgement: Judgement) -> Outcome:
    verdict, message, formula = judgement.verdict, judgement.message, judgement.read_as
    if formula is None:
        return Outcome(verdict, message)
    return Outcome(
        verdict,
        message,
        to_text(formula),
        judgement.latex,
        judgement.is_order,
        () if verdict is Verdict.CORRECT else judgement.qualifiers,
        to_text(judgement.meaning),
    )
