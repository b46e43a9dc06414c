"""What the rest of a chain says of a link that fails in a model.

Such a link may hold by something that was not understood. But a chain whose signs point both ways
compares nothing, and what is only carried from line to line should not change on the way.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from derivations.notation.trees import Tree
from fastrates.solutions.formulas.trees import ZERO, free_names, parts_of, substituted
from fastrates.solutions.judging.assertion import doubt_about
from fastrates.solutions.judging.cases import Case
from fastrates.solutions.judging.edits import SHOWN, Slip, slip_between
from fastrates.solutions.judging.findings import Finding
from fastrates.solutions.links import Status, Verdict
from fastrates.solutions.text.steps import Step

# The fewest parts of a term that count as a copy: between two copies of it, and after one.
_BETWEEN_COPIES, _AFTER_A_COPY = 3, 6


def suspected(
    chain: Sequence[Step], statuses: Mapping[int, Status]
) -> Iterator[tuple[Step, Finding]]:
    """The links of one chain that it speaks against. `statuses` go by number."""
    if any(statuses[x.number].is_mistake for x in chain):
        return
    for run in _runs(chain):
        for step, repair in (*_turned(run, statuses), *_miscopied(run)):
            if statuses[step.number] is not Status.VALID and _fails(step):
                yield (
                    step,
                    Finding(
                        Verdict(Status.SUSPECT, f"it fails in a model; {repair}", repair=repair)
                    ),
                )
                break


def _runs(chain: Sequence[Step]) -> Iterator[list[Step]]:
    """Links that follow each other, with no other kind of sign between them."""
    run: list[Step] = []
    for step in (x for x in chain if x.readings and x.readings[0].kind == "chain"):
        if run and run[-1].right != step.left:
            yield run
            run = []
        run.append(step)
    yield run


def _fails(step: Step) -> bool:
    if doubt_about(step, step.readings[0], is_exact=True):
        return False
    trials = (Case(step, link).trial(link) for link in step.readings)
    return all(
        trial is not None and not (trial.holds() and trial.holds(is_signed=True))
        for trial in trials
    )


def _turned(run: Sequence[Step], statuses: Mapping[int, Status]) -> Iterator[tuple[Step, str]]:
    if run and (run[-1].readings[0].text, run[-1].readings[0].parts[1]) == (">", ZERO):
        run = run[:-1]  # A closing "> 0" is a remark on the bound.
    ways = {way: [x for x in run if x.readings[0].text in (way, f"{way}=")] for way in "<>"}
    for way, other in ("<>", "><"):
        is_alone = len(ways[way]) == 1 and bool(ways[other])
        if is_alone and statuses[ways[way][0].number] is Status.UNCHECKED:
            line = ways[other][0].place.line
            yield (
                ways[way][0],
                f"with {SHOWN[f'{other}=']}, as on line {line}, the chain compares its two ends",
            )


def _miscopied(run: Sequence[Step]) -> Iterator[tuple[Step, str]]:
    sides = [x.readings[0].parts[0] for x in run[:1]] + [x.readings[0].parts[1] for x in run]
    counts = [Counter(parts_of(side)) for side in sides]
    for k, step in enumerate(run, 1):
        before, side, after = counts[k - 1], counts[k], counts[k + 1 : k + 2]
        for slip in _slips(side, before):
            size = max(len(parts_of(x)) for x in (slip.copy, slip.original))
            is_long = size >= _BETWEEN_COPIES * (1 if slip.is_inside else 2)
            is_long &= not _is_an_argument(slip.copy, sides[k], before)
            if is_long and after and _replaces(slip, side, *after):
                repair = f"a term that is only carried along changes here: try it {slip.words}"
                yield from ((x, repair) for x in run[k - 1 : k + 1])
            elif size >= _AFTER_A_COPY and step.sign == "=" and slip.is_enclosed:
                is_kept = any(x[slip.copy] for x in after)
                if (
                    not is_kept
                    and substituted(sides[k], {slip.copy: slip.original}) != sides[k - 1]
                ):
                    yield step, f"a term seems to be miscopied: try it {slip.words} on the right"


def _is_an_argument(part: Tree, side: Tree, before: Counter[Tree]) -> bool:
    """Whether it stands in a function that is new in this side, and so was not carried there."""
    calls = (x for x in parts_of(side) if x.kind == "call" and part in parts_of(x)[1:])
    return any(not before[x.parts[0]] for x in calls)


def _slips(side: Counter[Tree], source: Counter[Tree]) -> Iterator[Slip]:
    """The parts of a side that stand for parts of another, but for one slip. Longest first."""
    originals = defaultdict(list)
    for part in source:
        originals[free_names(part)[-2:]].append(part)
    for copy in sorted(side, key=lambda x: -len(parts_of(x))):
        for original in originals[free_names(copy)[-2:]] if free_names(copy) else ():
            if (slip := slip_between(copy, original)) and _replaces(slip, side, source):
                yield slip


def _replaces(slip: Slip, side: Counter[Tree], source: Counter[Tree]) -> bool:
    """Whether only a side has the copy, and lacks an original that the source has."""

    def apart(whole: Counter[Tree], one: Tree, other: Tree) -> int:
        return whole[one] - whole[other] * parts_of(other).count(one)  # One may hold the other.

    copy, original = slip.copy, slip.original
    is_new = apart(source, copy, original) == 0 < apart(side, copy, original)
    return is_new and apart(side, original, copy) < apart(source, original, copy)
