"""One reading of a link, with its forms, its premises and its statements, each found once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from derivations.elaboration.guesses import Usual
from derivations.notation.trees import BLANK, Tree
from fastrates.solutions.formulas.trees import (
    ONE,
    PI,
    ZERO,
    calculated_with,
    free_names,
    head_of,
    is_complement,
    is_named,
    key_of,
    keys_in,
    parts_of,
    relation,
)
from fastrates.solutions.judging.trials import Trial
from fastrates.solutions.meaning.forms import Form, forms, spelt_out
from fastrates.solutions.meaning.premises import (
    Premise,
    bearing_on,
    instances,
    is_optimiser,
    letters_of,
)
from fastrates.solutions.meaning.spaces import Spaces
from fastrates.solutions.meaning.stances import BARE_SKETCH, SKETCH, Stance
from fastrates.solutions.meaning.statements import UNREADABLE, Statement
from fastrates.solutions.meaning.uses import Uses
from fastrates.solutions.text.facts import Fact, Shape, stating
from fastrates.solutions.text.steps import Step
from fastrates.solutions.text.terminology import originals_in, usual_definitions

_MOST_PREMISES, _MOST_FACTS = 14, 40
_NEARBY = 3  # sentences


class Case:
    def __init__(self, step: Step, link: Tree) -> None:
        self.step, self.link = step, link
        self._premises: dict[Tree, list[Premise]] = {}
        self._statements: dict[object, Statement | None] = {}
        self._trials: dict[object, Trial] = {}
        self._unmet: set[object] = set()

    @cached_property
    def _facts(self) -> list[tuple[Fact, bool]]:
        said = [*((x, True) for x in self.step.facts), *((x, False) for x in self.step.doubts)]
        return [x for x in said if x[0].is_formula]

    @cached_property
    def forms(self) -> list[Form]:
        fresh = (x for x in self._facts if x[1] or self._may_be_put_in(x[0]))
        return forms(self.link, [*fresh, *self._usual_definitions], self.step)

    def _may_be_put_in(self, doubt: Fact) -> bool:
        """Not a number that a letter had in an example, or has in one case."""
        is_elsewhere = doubt.is_constant and (
            doubt.local or doubt.sentence < self.step.sentence - 1
        )
        return doubt in self.step.standing or not (is_elsewhere or self.is_degenerate(doubt.tree))

    def is_degenerate(self, need: Tree) -> bool:
        """Whether it is the link again, or pins down a name that both sides of the link have."""
        if set(need.parts) == set(self.link.parts):
            return True
        if need.text != "=" or need.kind != "chain":
            return False
        is_bare = all(x.kind == "name" for x in need.parts) or not all(map(free_names, need.parts))
        left, right = map(keys_in, self.link.parts)
        pinned = {key_of(head_of(x)) for x in need.parts if is_named(x)}
        return is_bare and not pinned.isdisjoint(left & right)

    @cached_property
    def _usual_definitions(self) -> list[tuple[Fact, bool]]:
        return [*usual_definitions(self.step, self.link)]

    @cached_property
    def has_arrays(self) -> bool:
        spaces = Spaces(Uses([self.link], self.step))
        return bool(spaces.vectors or spaces.matrices)

    @cached_property
    def is_self_contained(self) -> bool:
        """Whether the text has just said what each name is. Only then is patience likely to pay."""
        step = self.step
        near = step.sentence - _NEARBY
        facts = (x for x in step.facts if x.from_user or x.defines or x.sentence >= near)
        said = (x for x in step.descriptions(keys_in(self.link)) if x.sentence >= near)
        known = keys_in(*(x.tree for x in facts), *(x for each in said for x in each.names))
        known |= keys_in(*(x.tree for x, _ in self._usual_definitions))
        names = (x for x in free_names(self.link) if x.font != "cal" and x != PI)
        known |= {key_of(x.parts[1]) for x in parts_of(self.link) if is_complement(x)}
        known |= {key_of(x) for x in free_names(self.link) if Usual.TUNED.names(x)}
        has_copies = bool(originals_in([self.link, *(x.tree for x in step.facts)], step.prose))
        return (
            not step.has_prose
            or has_copies
            or all(key_of(x) in known or Usual.COUNT.names(x) for x in names)
        )

    def is_apart(self, link: Tree) -> bool:
        """Whether the sides of a form speak of different things, which nothing known connects."""
        left, right = map(keys_in, link.parts)
        if left <= right or right <= left:
            return False
        connected = keys_in(*(x.tree for x in self.sure(link) if not x.is_usual))
        connected |= keys_in(
            *(x for part in parts_of(link) if part.kind in ("span", "size") for x in part.parts)
        )
        return bool(left - right - connected and right - left - connected)

    def sure(self, link: Tree) -> list[Premise]:
        """What is known of a form of the link. A usual range is among these or the `usual` ones."""
        return [x for x in self._stated(link) if x.is_sure]

    def usual(self, link: Tree) -> list[Premise]:
        return [x for x in self._stated(link) if x.is_usual and not x.is_sure]

    def doubts(self, link: Tree) -> list[Premise]:
        """What was said of it, but may not hold here. The newest come first."""
        said = (
            x
            for fact, is_sure in self._facts[:_MOST_FACTS]
            for x in instances(fact, link, is_sure, self.step)
        )
        return [x for x in bearing_on(link, said) if not x.is_sure][:_MOST_PREMISES]

    def _stated(self, link: Tree) -> list[Premise]:
        if link not in self._premises:
            said = (
                x
                for fact, is_sure in self._facts
                if is_sure
                for x in instances(fact, link, True, self.step)
            )
            gone = [x for x, is_sure in self._usual_definitions if is_sure]
            used = (x for form in self.forms if form.link == link for x in form.used)
            gone[:0] = [x.fact for x in used if x.is_sure and _holds_throughout(x.fact)]
            sure = [spelt_out(x, gone, link) for x in said if x.is_sure]
            rivals = [x.tree for x in sure if is_optimiser(x.fact.tree)][:1]
            ranges = [x for x, is_sure in self._facts if is_sure and x.general and not x.defines]
            sure += [
                x
                for y in rivals
                for fact in ranges
                for x in instances(fact, y, True, self.step)
                if x.is_sure
            ]
            sure = [x for x in dict.fromkeys(sure) if not _is_idle(x.tree)]
            sure = bearing_on(link, sure)[:_MOST_PREMISES]
            self._premises[link] = [*sure, *self._usual_ranges(link, sure)]
        return self._premises[link]

    def _usual_ranges(self, link: Tree, stated: Sequence[Premise]) -> Iterator[Premise]:
        """A letter of which nothing is said has its usual sign. Of any other, that is a need."""
        trees = [link, *(x.tree for x in stated)]
        ranged = {x for each in stated if each.fact.is_plain for x in _bounded_below(each.fact)}
        sizes = [x for tree in trees for x in parts_of(tree) if x.kind == "size"]
        names = (x for tree in trees for x in free_names(tree) if x in calculated_with(tree))
        for name in dict.fromkeys([*names, *sizes]):
            is_count = name.kind == "size" or Usual.COUNT.names(name)
            tree = relation(name, ">=", ONE) if is_count else relation(name, ">", ZERO)
            is_usual = is_count or Usual.POSITIVE.names(name)
            if is_usual and name not in ranged and set(tree.parts) != set(link.parts):
                yield Premise(tree, stating(tree), self._is_unspoken_of(name))

    def _is_unspoken_of(self, name: Tree) -> bool:
        said = self.step.descriptions([(name.text, name.font)])
        facts = (*self.step.facts, *self.step.doubts)
        is_bounded = any(x.subject == name and x.is_constant and x.step is None for x in facts)
        return not (is_bounded or any(x.is_open or (x.words and x.is_read) for x in said))

    def statement(
        self, link: Tree, stance: Stance, further: Sequence[Premise] = ()
    ) -> Statement | None:
        """A form of the link, from what is sure and some further premises."""
        sure = (x for x in self.sure(link) if _is_kept(x, stance))
        return self._read(link, replace(stance, is_bare=False), (*sure, *further))

    def _read(self, link: Tree, stance: Stance, premises: tuple[Premise, ...]) -> Statement | None:
        if (key := (link, stance, premises)) not in self._statements:
            self._statements[key] = None
            with suppress(*UNREADABLE):
                uses = Uses([link, *(x.tree for x in premises)], self.step)
                self._statements[key] = Statement(uses, premises, stance)
        return self._statements[key]

    def outline(self, link: Tree) -> Trial | None:
        """A sketch, which is bare if too few worlds meet all its premises."""
        trial = self.trial(link)
        return trial if trial is None or trial.is_informative else self.trial(link, BARE_SKETCH)

    def trial(self, link: Tree, stance: Stance = SKETCH) -> Trial | None:
        if (read := self.statement(link, stance, self.usual(link))) is None:
            return None
        if (key := (read.claim, read.hypotheses)) not in self._trials:
            self._trials[key] = Trial(read, self._unmet)
        return self._trials[key]


def _is_kept(premise: Premise, stance: Stance) -> bool:
    """A sketch leaves out the premises that its worlds could meet only by luck."""
    if stance.is_bare:
        return premise.fact.is_constant and premise.fact.is_plain
    return not (stance.is_sketch and _is_abstract(premise.tree))


def _is_idle(premise: Tree) -> bool:
    if premise.kind == "forall":
        return _is_idle(premise.parts[3])
    return premise.text == "=" and len(set(premise.parts)) == 1


def _holds_throughout(fact: Fact) -> bool:
    """Whether it defines a name at all its arguments."""
    is_general = all(domain == BLANK for domain in letters_of(fact).values())
    return fact.defines and fact.subject == fact.tree.parts[0] and is_general and not fact.local


def _is_abstract(premise: Tree) -> bool:
    return any(
        (x.kind in ("unknown", "integral", "list") and x.text != "")
        or x.kind == "integral"
        or (x.kind, x.text) == ("chain", "in")
        for x in parts_of(premise)
    )


def _bounded_below(fact: Fact) -> frozenset[Tree]:
    """The names whose usual sign a fact replaces."""
    if fact.from_user or fact.subject is None:
        return fact.quantities
    return frozenset([fact.subject] * (fact.shape in (Shape.LOWER, Shape.VALUE, Shape.OTHER)))
