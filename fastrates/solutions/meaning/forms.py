"""A link with definitions and equations put in, so that its sides speak of the same things."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from derivations.notation.trees import BLANK, Tree
from fastrates.solutions.formulas.trees import (
    QUANTITIES,
    bound_by,
    bound_in,
    free_names,
    head_of,
    in_context,
    key_of,
    keys_in,
    matched,
    parts_of,
    substituted,
)
from fastrates.solutions.meaning.chance import is_usually_random
from fastrates.solutions.meaning.premises import Premise, is_optimiser, letters_of, reaches
from fastrates.solutions.text.facts import Fact
from fastrates.solutions.text.steps import Step

_MOVES, _MOST_PARTS = 4, 500


@dataclass(frozen=True)
class Form:
    link: Tree
    used: tuple[Premise, ...] = ()


@lru_cache(maxsize=128)
def lone_names(link: Tree) -> frozenset[Tree]:
    """The names that only one side has."""
    left, right = (_anonymous(side) for side in link.parts)
    return frozenset(left ^ right)


def _anonymous(side: Tree) -> set[Tree]:
    bound = bound_in(side)
    return {
        name.having(*(x if bound.isdisjoint(parts_of(x)) else BLANK for x in name.parts))
        for name in free_names(side)
    }


def forms(link: Tree, facts: Iterable[tuple[Fact, bool]], step: Step) -> list[Form]:
    """The link as it is written, its closest form and its fullest. Each fact is sure or not."""
    equations = [
        (Premise(fact.tree, fact, is_sure, fact in step.standing), old, new)
        for fact, is_sure in facts
        if fact.tree.text == "=" and not is_optimiser(fact.tree)
        for old, new in (fact.tree.parts, fact.tree.parts[::-1])
        if old.kind in QUANTITIES and old not in parts_of(new)
    ]
    found = [Form(link)]
    for _ in range(_MOVES):
        done = {x.fact for x in found[-1].used}
        names = keys_in(found[-1].link)
        fitting = (x for x in equations if x[0].fact not in done and keys_in(x[1]) & names)
        moves = (x for each in fitting for x in _moves(found[-1], *each, step))
        if (best := min(moves, key=_distance, default=None)) is None:
            break
        found.append(best)
    return [*dict.fromkeys([found[0], min(found[1:] or found, key=_distance), found[-1]])]


def spelt_out(premise: Premise, definitions: Iterable[Fact], link: Tree) -> Premise:
    """A premise without the defined names that a form of the link no longer has."""
    form = Form(premise.tree)
    for fact in definitions:
        old, new = fact.tree.parts
        if key_of(head_of(old)) in keys_in(form.link) - keys_in(link):
            letters = {x for x in letters_of(fact) if x != old}
            fits = ((x, matched(old, x, letters)) for x in parts_of(form.link))
            values = {x: substituted(new, each) for x, each in fits if each is not None}
            form = Form(_rewritten(form.link, values))
    return replace(premise, tree=form.link)


def _distance(form: Form) -> tuple[int, int]:
    return len(lone_names(form.link)), sum(not (x.is_sure or x.stands) for x in form.used)


def _moves(form: Form, said: Premise, old: Tree, new: Tree, step: Step) -> Iterator[Form]:
    """An equation is used wherever it fits, or only where the other side lacks what it replaces."""
    fact = said.fact
    letters = {x for x in letters_of(fact) if x != old}
    if not any(
        x.kind == old.kind and matched(old, x, letters) is not None for x in parts_of(form.link)
    ):
        return
    places = [
        (part, values, reaches(fact, values, around, step) and _is_its_own(old, values, around))
        for part, around in in_context(form.link)
        if part.kind == old.kind and (values := matched(old, part, letters)) is not None
        if not (fact.is_constant and around and (old.parts or is_usually_random(old)))  # a case
        if head_of(part).having() not in {name for x in around for name in bound_by(x)}
    ]
    places = [x for x in places if x[2] or all(a == b for a, b in x[1].items()) or fact.defines]
    left, right = (set(parts_of(side)) for side in form.link.parts)
    lone = [x for x in places if (x[0] in left) != (x[0] in right)]
    is_definition = fact.defines and old == fact.subject
    if fact.is_plain and not lone and any(x.kind == "P" for x in parts_of(form.link)):
        return  # A bound on a tail holds at any level, however that is defined.
    for chosen in [places] * is_definition + [lone] + [[x] for x in lone[:3]] * (len(lone) > 1):
        values = {part: substituted(new, each) for part, each, _ in chosen}
        if chosen and len(parts_of(link := _rewritten(form.link, values))) <= _MOST_PARTS:
            used = said if all(x[2] for x in chosen) else Premise(fact.tree, fact, False)
            moved = Form(link, (*form.used, used))
            if is_definition or _distance(moved)[0] <= _distance(form)[0]:
                yield moved


def _is_its_own(old: Tree, values: dict[Tree, Tree], around: tuple[Tree, ...]) -> bool:
    """Whether no binder has taken a letter that the equation is not general in."""
    bound = {key_of(name) for x in around for name in bound_by(x)}
    return all(x in values or key_of(x) not in bound for x in free_names(old))


def _rewritten(tree: Tree, values: dict[Tree, Tree]) -> Tree:
    """A binder captures the letters of a definition, as the author means it to."""
    if tree in values:
        return values[tree]
    kept = 1 if tree.kind == "call" or bound_by(tree) else 0
    values = {old: new for old, new in values.items() if old not in bound_by(tree)}
    parts = tuple(_rewritten(x, values) for x in tree.parts[kept:] if tree.kind != "name")
    return tree if tree.kind == "name" else tree.having(*tree.parts[:kept], *parts)
