"""Judge each link on its own, under each of its readings."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from sympy import Eq, Symbol

from derivations.errors import InputError
from derivations.notation import to_text
from fastrates.solutions.checking.argument.goals import by_argument
from fastrates.solutions.checking.argument.record import Record, Sources
from fastrates.solutions.checking.arrows import implied
from fastrates.solutions.checking.bench import Bench
from fastrates.solutions.checking.comparisons import approximated, compared
from fastrates.solutions.checking.conventions import is_parameter
from fastrates.solutions.checking.meaning import never_defined, still_needed
from fastrates.solutions.checking.oracle import Oracle
from fastrates.solutions.checking.orders import by_order, is_about_order
from fastrates.solutions.checking.support import Support
from fastrates.solutions.checking.verdicts import unchecked
from fastrates.solutions.links import Status, Verdict
from fastrates.solutions.reading.vocabulary import ARROWS
from fastrates.solutions.terms.atoms import Atom, Kind, atoms, deep_symbols
from fastrates.solutions.text.facts import SIGNS, Fact, Shape
from fastrates.solutions.text.lines import Line
from fastrates.solutions.text.steps import Claim, Step

MAX_READINGS_JUDGED = 6
_MEMORY = 16  # sentences after which a statement about an atom may be about something else
_NEEDLESS_BRACES = re.compile(r"([_^])\{([\w*])\}")
_KINDEST_FIRST = (Status.VALID, Status.CONDITIONAL, Status.UNCHECKED, Status.INVALID)


def judged(steps: Iterable[Step], lines: Iterable[Line]) -> Iterator[tuple[Verdict, list[Fact]]]:
    """Each step's verdict, with the facts that were assumed for it."""
    oracle, record = Oracle(), Record(lines)
    settled = []
    for step in steps:
        facts = _consistent([f for f in step.facts if not _is_restated(f, step)], oracle)
        dropped = [fact for fact in step.facts if fact not in facts]
        doubts = [d for d in step.doubts if _may_rest_on(d, step, record)] + dropped
        settled.append(step := replace(step, facts=facts, doubts=doubts))
        record.verdicts[step.number] = _verdict(step, oracle)
        _consult(Sources(record, step), oracle)
    for step in settled:
        if step.stating:  # only now has its proof been judged
            _consult(Sources(record, step, with_proof=True), oracle)
    for step in settled:
        verdict = record.verdicts[step.number]
        message = _NEEDLESS_BRACES.sub(r"\1\2", verdict.message) + _change_of_direction(step)
        yield replace(verdict, message=message, needs=tuple(map(str, verdict.needs))), step.facts


def _consult(sources: Sources, oracle: Oracle) -> None:
    """Give a link that is still unchecked the verdict that other lines support."""
    step, verdicts = sources.step, sources.record.verdicts
    if verdicts[step.number].status is not Status.UNCHECKED or not step.claims:
        return
    bench = replace(_bench(step, step.claims[0], oracle), premises=(), may_narrow=True)
    verdict = _unless_vacuous(_guarded(partial(by_argument, bench, sources)), bench)
    if verdict.status is Status.VALID:
        verdict = still_needed(step, step.claims[0], bench) or verdict
    if verdict.status is not Status.UNCHECKED:
        verdicts[step.number] = verdict


def _is_restated(fact: Fact, step: Step) -> bool:
    """A lone link is not valid merely because the prose has asserted it too."""
    is_lone = len(step.chain) == 1 and not fact.from_user
    return is_lone and any(_has_sides(fact, claim) for claim in step.claims)


def _has_sides(fact: Fact, claim: Claim) -> bool:
    return set(fact.relation.args) == {claim.left.value, claim.right.value}


def _consistent(facts: list[Fact], oracle: Oracle) -> list[Fact]:
    """Where the prose contradicts itself, the newer statement stands; the user's always do."""

    def is_possible(chosen: list[Fact]) -> bool:
        integers = [fact.subject for fact in chosen if fact.shape is Shape.INTEGER]
        return oracle.is_possible([fact.relation for fact in chosen], integers)

    if is_possible(facts):
        return facts
    kept = [fact for fact in facts if fact.from_user]
    if not is_possible(kept):
        raise InputError(f"the assumptions contradict each other: {', '.join(map(str, kept))}")
    for fact in sorted((f for f in facts if not f.from_user), key=lambda f: -f.sentence):
        kept += [fact] if is_possible([*kept, fact]) else []
    return kept


def _may_rest_on(doubt: Fact, step: Step, record: Record) -> bool:
    age = step.sentence - doubt.sentence
    is_example = isinstance(doubt.relation, Eq) and len(doubt.symbols) == 1
    if atoms(doubt.relation) and age > (_MEMORY // 4 if is_example else _MEMORY):
        return False
    if doubt.step is None:
        return True
    useless = (Status.INVALID,) if atoms(doubt.relation) else (Status.INVALID, Status.VALID)
    is_recent = bool(atoms(doubt.relation)) or age <= _MEMORY // 4
    is_earlier = doubt.step < step.chain[0].number
    return is_recent and is_earlier and record.verdicts[doubt.step].status not in useless


def _verdict(step: Step, oracle: Oracle) -> Verdict:
    if not step.claims:
        return unchecked(f"it was not read: {step.unreadable}")
    if _repeated(step, step.claims[0]):
        step = replace(step, unfolded=None)  # the earlier line would serve as its definition
    verdicts = []
    for claim in step.claims[:MAX_READINGS_JUDGED]:
        verdicts.append(_guarded(partial(_for_reading, step, claim, _bench(step, claim, oracle))))
        if verdicts[-1].status is Status.VALID:
            break
    best = min(verdicts, key=lambda verdict: _KINDEST_FIRST.index(verdict.status))
    if best.status is Status.INVALID and len(step.claims) > MAX_READINGS_JUDGED:
        return unchecked("it has too many readings; add brackets")
    if best is not verdicts[0] and best.status is not Status.UNCHECKED:
        claim = step.claims[verdicts.index(best)]
        sides = f"{to_text(claim.left.value)} and {to_text(claim.right.value)}"
        return replace(best, message=f"{best.message}, reading the sides as {sides}")
    return best


def _bench(step: Step, claim: Claim, oracle: Oracle) -> Bench:
    random = {fact.subject for fact in (*step.facts, *step.doubts) if fact.shape is Shape.RANDOM}
    for x in claim.symbols:
        # Nobody takes the mean of a constant.
        if isinstance(x, Atom) and x.kind in (Kind.EXPECTATION, Kind.VARIANCE):
            inner = deep_symbols(x.body)
            if (
                all(not isinstance(y, Atom) and is_parameter(y) for y in inner)
                and not inner & random
            ):
                random |= inner
    for fact in step.facts:
        others = fact.relation.free_symbols - {fact.subject}
        if fact.shape is Shape.VALUE and any(_is_random(y) for y in others):
            random.add(fact.subject)
    doubts = (d for d in step.doubts if d.relation.free_symbols and d not in _repeated(step, claim))
    # Two things that are both `O(1/n)` are not thereby equal.
    facts, premises = (
        tuple(x for x in said if not atoms(x.relation, kind=Kind.ORDER))
        for said in (step.facts, doubts)
    )
    return Bench(
        oracle,
        facts,
        claim.conditions,
        premises,
        frozenset(random),
        step.words,
        step.independence,
    )


def _is_random(x: Symbol) -> bool:
    if isinstance(x, Atom):
        return x.kind not in (Kind.EXPECTATION, Kind.VARIANCE, Kind.PROBABILITY)
    return not is_parameter(x)


def _guarded(check: Callable[[], Verdict]) -> Verdict:
    try:
        return check()
    except InputError as error:
        return unchecked(f"it was not read: {error}")
    except TypeError as error:
        # SymPy's way of refusing to order a number that is not real, as a rule may make one.
        if not str(error).startswith("Invalid"):
            raise
        return unchecked("a part of it has no real value")


def _for_reading(step: Step, claim: Claim, bench: Bench) -> Verdict:
    if undefined := never_defined(step, claim, bench):
        return undefined
    if step.sign in ARROWS:
        verdict = implied(step, claim, bench)
    elif step.sign == r"\approx":
        verdict = approximated(claim, bench)
    elif is_about_order(step, claim):
        return by_order(step, claim, bench)
    else:
        verdict = compared(step, claim, bench)
    if (
        verdict.status is Status.UNCHECKED
        and (earlier := _repeated(step, claim))
        and earlier[0].place
    ):
        return unchecked(f"it repeats line {earlier[0].place.line}")
    if verdict.status is Status.VALID:
        return still_needed(step, claim, bench) or verdict
    return _unless_vacuous(verdict, bench)


def _unless_vacuous(verdict: Verdict, bench: Bench) -> Verdict:
    """Anything follows from needs that contradict each other, or the text."""
    if bench.admits(Support(needs=verdict.needs)):
        return verdict
    return unchecked("it was found to follow only from conditions that cannot all hold")


def _change_of_direction(step: Step) -> str:
    """A note on the link at which a chain turns round."""
    own = SIGNS.get(step.sign, "=")[0]
    earlier = {SIGNS.get(s.sign, "=")[0] for s in step.chain[:100] if s.number < step.number} - {
        "="
    }
    turns = (
        step.number < step.chain[0].number + 100
        and own != "="
        and len(earlier) == 1
        and own not in earlier
    )
    return "; the chain changes direction here, so it does not compare its two ends" * turns


def _repeated(step: Step, claim: Claim) -> list[Fact]:
    """Earlier claims that are this link itself. To rest on one of them would check nothing."""
    repeats = [doubt for doubt in step.doubts if _has_sides(doubt, claim)]
    return [d for d in repeats if d.shape is not Shape.VALUE or len(step.chain) == 1]
