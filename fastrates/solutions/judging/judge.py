"""Judge each link, under each of its readings. The cheapest way to a verdict is tried first."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from sympy import S

from derivations.notation.trees import Tree
from derivations.prover import entails
from fastrates.solutions.formulas.arithmetic import (
    Arithmetic,
    is_closed_form,
    is_plain,
    lone_quantities,
    shown,
)
from fastrates.solutions.formulas.trees import (
    PI,
    key_of,
    keys_in,
    parts_of,
)
from fastrates.solutions.judging import chains, proofs
from fastrates.solutions.judging.accusing import accused
from fastrates.solutions.judging.assertion import doubt_about, may_be_loose
from fastrates.solutions.judging.cases import Case
from fastrates.solutions.judging.families import doubt_beyond_their_lists
from fastrates.solutions.judging.findings import Finding, listed, unchecked
from fastrates.solutions.judging.numbers import comparisons
from fastrates.solutions.judging.numbers.arrows import implied
from fastrates.solutions.judging.numbers.formula import Formula
from fastrates.solutions.judging.numbers.optima import is_an_optimum, work_out
from fastrates.solutions.judging.numbers.orders import by_order, is_about_order
from fastrates.solutions.judging.searching import as_a_term
from fastrates.solutions.links import Status
from fastrates.solutions.meaning.forms import Form
from fastrates.solutions.text.facts import Fact, Shape
from fastrates.solutions.text.steps import Step

_MEMORY = 16  # sentences after which a statement may be about something else
_KINDEST_FIRST = (
    Status.VALID,
    Status.CONDITIONAL,
    Status.UNCHECKED,
    Status.SUSPECT,
    Status.INVALID,
)
_GLANCE = 20_000  # steps of the prover
_NO_PROOF = "no proof was found"


def judged(steps: Sequence[Step]) -> list[Finding]:
    """All the steps of a solution, or a run of them that rests on no other."""
    findings, statuses = dict[int, Finding](), dict[int, Status]()
    for step in steps:
        step.facts = [x for x in step.facts if not _is_restated(x, step)]
        step.doubts = [x for x in step.doubts if _may_rest_on(x, step, statuses)]
        _doubt_exclusive_cases(step)
        doubt_beyond_their_lists(step)
        findings[step.number] = _of_a_step(step)
        statuses[step.number] = findings[step.number].status
        for other, found in (
            chains.suspected(step.chain, statuses) if step is step.chain[-1] else ()
        ):
            findings[other.number], statuses[other.number] = found, found.status
    return [*map(_as_reported, steps, findings.values())]


def separate_runs(steps: Sequence[Step], shortest: int) -> list[slice]:
    """Runs of steps that can be judged apart, as none rests on a verdict in another."""
    cuts, earliest = [len(steps)], len(steps)
    for step in reversed(steps):
        recent = (x.step for x in step.doubts if step.sentence - x.sentence <= _MEMORY)
        earliest = min(earliest, step.chain[0].number, *(k for k in recent if k is not None))
        if earliest == step.number and (cuts[-1] - earliest >= shortest or not earliest):
            cuts.append(earliest)
    return [slice(*ends) for ends in pairwise(reversed(cuts))]


def _as_reported(step: Step, found: Finding) -> Finding:
    if found.status is Status.SUSPECT and step.is_accepted:
        found = unchecked("a comment accepts it as it stands")
    message = found.verdict.message + _change_of_direction(step) * (not found.verdict.repair)
    return replace(found, verdict=replace(found.verdict, message=message))


def _is_restated(fact: Fact, step: Step) -> bool:
    """A lone link is not valid merely because the prose has asserted it too."""
    is_same = any(set(fact.tree.parts) == set(link.parts) for link in step.readings)
    return (
        is_same
        and not fact.from_user
        and (len(step.chain) == 1 or (not fact.defines and fact.step is not None))
    )


def _doubt_exclusive_cases(step: Step) -> None:
    """Of "1 when x > 0, and 0 when x <= 0", neither condition is known to hold."""
    cases = [x for x in step.facts if x.local and x.is_constant and x.tree.kind == "chain"]
    if cases[1:] and entails(
        S.false, map(Arithmetic().statement, (x.tree for x in cases)), (), _GLANCE
    ):
        step.facts, step.doubts = [x for x in step.facts if x not in cases], [*cases, *step.doubts]


def _may_rest_on(doubt: Fact, step: Step, statuses: Mapping[int, Status]) -> bool:
    age = step.sentence - doubt.sentence
    if _is_restated(doubt, step):
        return False
    if doubt.step is None:
        is_example = doubt.shape is Shape.VALUE and doubt.is_constant
        return doubt.is_plain or doubt.defines or age <= (_MEMORY // 4 if is_example else _MEMORY)
    if age > _MEMORY or doubt.step >= step.chain[0].number or statuses[doubt.step].is_mistake:
        return False
    if doubt.is_plain and doubt.subject is None:
        return age <= _MEMORY // 4 and statuses[doubt.step] is not Status.VALID
    return True


def _of_a_step(step: Step) -> Finding:
    if not step.readings:
        return unchecked(f"it was not read: {step.unreadable}")
    if sets := _sets_in_arithmetic(step):
        return unchecked(f"it calculates with the set {shown(sets[0])}")
    cases, findings = [Case(step, link) for link in step.readings], []
    for case in cases:
        findings.append(_without_a_repair(case))
        if findings[-1].status is Status.VALID:
            break
    best = min(findings, key=lambda found: _KINDEST_FIRST.index(found.status))
    is_loose = best.status is Status.CONDITIONAL and not is_plain(cases[0].link)
    if is_loose and (flagged := _accused(cases, by_any_edit=False)):
        return flagged
    if best.status is Status.UNCHECKED and (flagged := _accused(cases)):
        return flagged
    if best is not findings[0] and best.status is not Status.UNCHECKED:
        sides = listed([*map(shown, step.readings[findings.index(best)].parts)])
        message = f"{best.verdict.message}, reading the sides as {sides}"
        return replace(best, verdict=replace(best.verdict, message=message))
    return best


def _sets_in_arithmetic(step: Step) -> list[Tree]:
    sums = (x for x in parts_of(step.readings[0]) if x.kind in ("+", "*"))
    names = (name for x in sums for name in x.parts if name.kind == "name")
    return [x for x in names if any(said.is_set for said in step.descriptions([key_of(x)])[-1:])]


def _accused(cases: list[Case], by_any_edit: bool = True) -> Finding | None:
    first = cases[0]
    is_a_comparison = first.link.kind == "chain" and first.link.text != "approx"
    if not is_a_comparison or is_about_order(first.link):
        return None
    if doubt_about(first.step, first.link, is_exact=True) or may_be_loose(first.step):
        return None
    if any(x.is_restricted for x in first.step.descriptions(keys_in(first.link))):
        return None
    if any(x.kind in ("argmin", "argmax") for x in parts_of(first.link)):
        return None  # A world breaks its ties as it likes.
    for case in cases:
        if found := accused(case, by_any_edit):
            trials = (x.trial(x.link) for x in cases if x is not case)
            return found if all(x and x.fails_as_a_rule for x in trials) else None
    return None


def _without_a_repair(case: Case) -> Finding:
    link = case.link
    if is_about_order(link):
        return by_order(case)
    if link.text == "approx":
        return comparisons.approximated(Formula(case, link))
    is_numeric = is_plain(link) and not case.has_arrays
    if link.kind != "chain":
        found = unchecked(_NO_PROOF) if case.has_arrays else implied(Formula(case, link))
        is_open = found.status is Status.UNCHECKED and not is_numeric and not case.is_apart(link)
        return (proofs.by_search(case, Form(link), 1) if is_open else None) or found
    if is_numeric:
        return _in_numbers(case, case.forms[1:]) or unchecked(_NO_PROOF)
    lone = sorted(map(shown, lone_quantities(link)), key=lambda x: (len(x), x))[:2]
    is_optimised = lone and all(map(is_an_optimum, lone_quantities(link))) and not case.has_arrays
    if is_optimised and (best := _in_numbers(case, case.forms)):
        return best
    if lone or case.has_arrays:
        reason = (
            f"it rests on a fact about {listed(lone)} that was not found" if lone else _NO_PROOF
        )
        return as_a_term(case, case.forms) or unchecked(reason)
    found_ = proofs.by_rearranging(case, Form(link)) or _in_numbers(case, case.forms[1:])
    return found_ or as_a_term(case, case.forms) or _by_closed_forms(case) or unchecked(_NO_PROOF)


def _in_numbers(case: Case, others: list[Form]) -> Finding | None:
    """The prover's verdict, if all that is no arithmetic cancels."""
    work_out(formula := Formula(case, case.link))
    if (claim := comparisons.in_numbers(formula)) is None:
        return None
    found = comparisons.by_the_prover(formula, claim) or comparisons.unproved(formula, claim)
    return (as_a_term(case, others) if found.status is Status.UNCHECKED else None) or found


def _by_closed_forms(case: Case) -> Finding | None:
    """The prover knows the sums, integrals and functions of which the kernel knows little."""
    link = case.link
    is_for_the_prover = any(map(_is_beyond_the_kernel, parts_of(link)))
    if not is_for_the_prover or not (trial := case.trial(link)):
        return None
    formula = Formula(case, link)
    claim = comparisons.relation(formula.left, link.text, formula.right)
    is_possible = trial.statement.is_narrowed or trial.holds()
    return formula.finding("by algebra") if is_possible and formula.proves(claim) else None


def _is_beyond_the_kernel(part: Tree) -> bool:
    is_closed = part.kind in ("sum", "prod", "integral") and is_closed_form(part)
    return is_closed or part == PI or part.kind in ("binomial", "factorial", "root", "sin", "cos")


def _change_of_direction(step: Step) -> str:
    """A note on the link at which a chain turns round."""
    signs = [
        x.text[:1]
        for other in step.chain[:100]
        if other.number <= step.number
        for x in other.readings[:1]
    ]
    earlier = set(signs[:-1]) & {"<", ">"}
    turns = bool(step.readings) and len(earlier) == 1 and signs[-1] in {"<", ">"} - earlier
    return "; the chain changes direction here, so it does not compare its two ends" * turns
