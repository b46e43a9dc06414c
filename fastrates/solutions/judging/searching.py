"""Which forms of a link are worth a search for a proof, and from which premises."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.notation.trees import Tree
from fastrates.solutions.formulas.arithmetic import is_plain, lone_quantities
from fastrates.solutions.formulas.trees import (
    ZERO,
    calculated_with,
    in_context,
    is_named,
    parts_of,
    quantities,
    relation,
)
from fastrates.solutions.judging import proofs
from fastrates.solutions.judging.cases import Case
from fastrates.solutions.judging.findings import Finding
from fastrates.solutions.judging.trials import Trial
from fastrates.solutions.links import Status
from fastrates.solutions.meaning.forms import Form
from fastrates.solutions.meaning.premises import Premise, closed
from fastrates.solutions.meaning.stances import SKETCH, Stance
from fastrates.solutions.text.facts import Shape, stating

_DEPTH = 2
_MOST_SIGNS, _MOST_LINES = 8, 3
_LARGEST = 120  # parts of a link, beyond which only its normal form is tried


def as_a_term(case: Case, forms: Sequence[Form]) -> Finding | None:
    """Evaluate each form, and look for a proof of one that survives."""
    found = []
    for form in (x for x in forms if not case.is_apart(x.link)):
        if proof := _of_a_form(case, form):
            found.append(proof)
            if proof.status is Status.VALID:
                break
    return min(found, key=lambda x: len(x.verdict.needs), default=None) or _from_other_lines(case)


def _of_a_form(case: Case, form: Form) -> Finding | None:
    """What holds with no premises is a law, and is found sooner without them."""
    tried = None
    for is_bare in (True, False):
        trial = case.trial(form.link, replace(SKETCH, is_bare=is_bare))
        if trial is not None and trial.statement.cast.spaces.has_other_norms:
            trial = case.trial(form.link, Stance(is_bare=is_bare))  # A sketch relates no two norms.
        if trial not in (None, tried) and (found := _of_a_trial(case, form, trial, is_bare)):
            return found
        tried = trial
    return None


def _of_a_trial(case: Case, form: Form, trial: Trial, is_bare: bool) -> Finding | None:
    if not trial.holds(worlds=1):
        return None
    if found := proofs.by_rearranging(case, form):
        return found
    if len(parts_of(form.link)) > _LARGEST or not trial.holds():
        return None
    if not (trial.has_worlds or case.is_self_contained):
        return None
    is_general = form.link.text == "=" or trial.holds(is_signed=True, worlds=6)
    signs = [] if is_general else [*_signs(form.link, case)][:_MOST_SIGNS]
    return proofs.by_search(
        case, form, _DEPTH, [*case.usual(form.link), *signs], is_bare, not trial.has_worlds
    )


def _signs(link: Tree, case: Case) -> Iterator[Premise]:
    """That each name is not negative, which authors often leave unsaid."""
    known = {x.fact.subject for x in (*case.sure(link), *case.usual(link))}
    known |= {x.subject for x in case.step.facts if x.shape is Shape.RANDOM}  # It has its own law.
    places = (
        closed(relation(x, ">=", ZERO), around)
        for x, around in in_context(link)
        if is_named(x) and x not in known and any(quantities(x)) and x in calculated_with(link)
    )
    for tree in dict.fromkeys(places):
        if set(tree.parts) != set(link.parts):
            yield Premise(tree, stating(tree), is_sure=False)


def _from_other_lines(case: Case) -> Finding | None:
    """An inequality that follows from what was claimed or mentioned of its very terms."""
    link, lone = case.link, lone_quantities(case.link)
    if link.text == "=" or not lone or len(parts_of(link)) > _LARGEST:
        return None
    said = (x.tree for x in case.step.doubts if not is_plain(x.tree))
    if not lone <= {part for tree in said for part in quantities(tree)}:
        return None
    near = (x for x in case.doubts(link) if not lone.isdisjoint(quantities(x.tree)))
    useful = [x for x in near if not case.is_degenerate(x.tree)][:_MOST_LINES]
    if not lone <= {part for x in useful for part in quantities(x.tree)}:
        return None
    return proofs.by_search(case, Form(link), 0, [*useful, *case.usual(link)])
