"""What a reader has in mind at each point of a solution: ranges, definitions and earlier claims."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from derivations.notation.trees import BLANK, MEANS, Tree
from fastrates.solutions.formulas.parsing import parsed
from fastrates.solutions.formulas.tidying import Usage, factors_in, plain_key, takes_arguments
from fastrates.solutions.formulas.trees import Key, conjuncts, free_names, keys_in, parts_of
from fastrates.solutions.reading.brackets import Nodes
from fastrates.solutions.reading.chains import Chain, Statement, chains
from fastrates.solutions.reading.passages import Break, Directive
from fastrates.solutions.text import conventions
from fastrates.solutions.text.descriptions import Descriptions, Prose, acted_on
from fastrates.solutions.text.facts import TURNED, Fact, Shape, facts_in, stating
from fastrates.solutions.text.given import from_directive
from fastrates.solutions.text.ledger import Entry, Ledger, Scope
from fastrates.solutions.text.roles import DEFINING, Role
from fastrates.solutions.text.scopes import entry_for, quantifiers
from fastrates.solutions.text.sentences import Mention, Mood, Sentence, sentence
from fastrates.solutions.text.steps import Step
from fastrates.solutions.text.terminology import (
    facts_in_words,
    implicit_in,
    originals_in,
    over_the_original,
)
from fastrates.solutions.text.turns import Turn, turn_in

MAX_WORDS = 1000  # characters of a sentence that a step keeps
_LOOKAHEAD = 2  # sentences after a link in which its conditions may still be given
_MAX_RECENT_STEPS = 200
_MAX_DOUBTS = 40
_INDUCTION_SPAN = 40  # sentences from a mention of induction to the end of its step
_INDUCTION = re.compile(
    r"\binduct(ion|ive(ly)?)\b(?! bias)|\bbase cases?\b|\bby (hand|inspection)|归纳"
    r"|(check|verif)\w* directly|direct(ly)? (check|verif)"
)


class Memory:
    def __init__(self, given: Iterable[Fact]) -> None:
        self.words = ""  # of the current sentence
        self._functions: set[Key] = set()  # the names that have been seen to take arguments
        self._ledger = Ledger(list(given))
        self._descriptions, self._prose = Descriptions(), Prose({}, understood=False)
        self._recent: deque[Step] = deque(maxlen=_MAX_RECENT_STEPS)
        self._scope, self._count = Scope("sentence"), 0
        self._earlier_words, self._conventions = "", Usage()
        self._induction_ends = 0
        self._general: dict[Tree, Tree] = {}

    @property
    def is_stipulating(self) -> bool:
        """Whether this is inside a definition or an assumption, which claims nothing."""
        return self._ledger.section.name.startswith(("def", "assum"))

    def obey(self, directive: Directive) -> None:
        for fact in from_directive(directive):
            numbered = replace(fact, sentence=self._count)
            self._ledger.add(Entry(numbered, self._ledger.section, True, frozenset()))

    def cross(self, border: Break) -> None:
        self._ledger.cross(border)
        if border.kind == "heading":
            self._recent.clear()
            self._conventions = replace(self._conventions, own=frozenset())

    def hear(self, words: str) -> None:
        """Take back what some words turn away from."""
        if not (turn := turn_in(words)):
            return
        if turn is Turn.REARRANGED:
            self._ledger.withdraw(lambda entry: _is_of_a_mean(entry.fact))
        else:
            self._ledger.leave_the_case(self._count, is_denied=turn is Turn.OTHERWISE)
        if turn is Turn.NEW_SETTING:
            self._ledger.withdraw(lambda entry: entry.is_supposed)
        if turn in (Turn.NEW_SETTING, Turn.REARRANGED) or "general case" in words:
            self._descriptions.part()
        self._prose = self._descriptions.refreshed()

    def doubt(self, words: str, found: Sequence[tuple[Mention, list[Chain]]]) -> None:
        """Stop relying on the value or the law of whatever a sentence may have changed."""
        for name in filter(self._ledger.has_a_number, acted_on(words, found)):
            self._ledger.withdraw(partial(_gives_a_value, name))
            unread = Fact(BLANK, Shape.VAGUE, name, sentence=self._count)
            self._ledger.add(Entry(unread, self._ledger.paragraph, True, frozenset()))
        if changed := self._descriptions.at_risk(words, found):
            self._descriptions.part(changed)
            self._ledger.withdraw(lambda entry: not changed.isdisjoint(keys_in(entry.fact.tree)))

    def begin(self, current: Sentence) -> None:
        self._scope.is_open = False
        self._scope, self._count = Scope("sentence"), self._count + 1
        self._earlier_words, self.words = self.words, current.words[:MAX_WORDS]
        self._conventions = conventions.after(current, self._conventions)
        if _INDUCTION.search(current.words):
            self._induction_ends = self._count + _INDUCTION_SPAN
            for step in self._recent:
                step.by_induction = True
        while self._recent and self._recent[0].sentence < self._count - _LOOKAHEAD:
            self._recent.popleft()
        for step in self._recent:
            if step.sentence == self._count - 1:
                step.nearby += " " + self.words

    def describe(self, words: str, found: Sequence[tuple[Mention, list[Chain]]]) -> None:
        """Take in what the words of a sentence say of its names."""
        scopes = self._ledger.paragraph, self._ledger.section
        self._general = quantifiers(found)
        self._prose, facts = self._descriptions.hear(words, found, self._count, scopes)
        for name in self._introduced():
            self._ledger.forget(name)
        for fact, mention in (*facts, *facts_in_words(found)):
            is_fresh = mention.mood in (Mood.PLAIN, Mood.CHOICE)
            said = replace(mention, mood=Mood.RANGE, cue="any") if is_fresh else mention
            self._enter(fact, said, False, Role.RANGE)

    def _introduced(self) -> set[Tree]:
        """The names of which this sentence says "let x be ..."."""
        said = (x for each in self._prose.described.values() for x in each)
        new = (x for x in said if x.sentence == self._count and x.is_introduction and x.words)
        return {name for x in new for name in x.names}

    def usage(self, *sides: Nodes) -> Usage:
        written = [tree for side in sides for tree in parsed(side).readings[:1]]
        parts = [x for tree in written for x in parts_of(tree)]
        calls = (x for x in parts if x.kind == "call" and takes_arguments(x))
        self._functions.update(plain_key(x.parts[0]) for x in calls)
        names = {Tree("name", x.parts, *plain_key(x)) for x in parts if x.kind == "name"}
        numbers = {plain_key(x) for x in names if self._ledger.is_number(x)}
        return replace(
            self._conventions,
            numbers=frozenset(numbers.union(*map(factors_in, written))),
            functions=frozenset(self._functions.intersection(map(plain_key, names))),
        )

    def widen(self, names: Iterable[Tree]) -> None:
        """What is said for all real x rests on no earlier range of x."""
        for name in names:
            self._ledger.forget(name)

    def note(self, statement: Statement, mention: Mention, trailing: bool, role: Role) -> None:
        if statement.signs[0].text in DEFINING:
            mention = replace(mention, mood=Mood.CHOICE)
        remarks = sentence(statement.signs[0].remarks).mentions
        general = quantifiers((x, chains(x.formula)) for x in remarks)
        for fact in facts_in(statement, self.usage(*statement.sides)):
            defining = replace(fact, defines=role is Role.DEFINITION, general=general)
            self._enter(defining, mention, trailing, role)

    def _enter(self, fact: Fact, mention: Mention, trailing: bool, role: Role) -> None:
        fact = replace(fact, sentence=self._count, general={**self._general, **fact.general})
        fact = over_the_original(fact, self._prose)
        scripts = {x for name in fact.names for x in name.parts}
        if not self._introduced().isdisjoint(scripts - fact.general.keys()):
            fact = replace(fact, local=True)  # "Let i be such that a_i < 1" is about that i.
        scopes = (self._scope, self._ledger.paragraph, self._ledger.section, self._ledger.document)
        entry = entry_for(fact, mention, role, trailing, self.words, scopes)
        self._ledger.add(entry)
        about = fact.names if fact.subject is None else set(free_names(fact.subject)[:1])
        for step in self._recent:
            has_room = len(step.doubts) + len(step.sequel) < _MAX_DOUBTS
            if step.readings and has_room and not about.isdisjoint(free_names(step.readings[0])):
                (step.doubts if mention.explains else step.sequel).insert(0, entry.fact)

    def inform(self, step: Step) -> None:
        """Give a step the words and the facts that bear on it."""
        step.sentence, step.nearby, step.prose = self._count, self._earlier_words, self._prose
        step.by_induction = self._count < self._induction_ends
        self._recent.append(step)
        names = [x for link in step.readings for x in free_names(link)]
        step.facts, step.doubts = self._ledger.about([*names, *implicit_in(names)])
        if more := originals_in([*step.readings, *(x.tree for x in step.facts)], self._prose):
            step.facts, step.doubts = self._ledger.about([*names, *implicit_in(names), *more])
        step.standing = {x for x in step.doubts if self._ledger.stands(x)}

    def claim(self, statements: Iterable[Tree], step: Step) -> None:
        """Later links may rest on what one link, or a whole chain, has claimed."""
        for tree in (x for each in statements for x in conjuncts(each)):
            if step.mood is not Mood.DENIED and tree.text in TURNED:
                fact = replace(stating(tree), place=step.place, step=step.number)
                self._ledger.add(
                    Entry(replace(fact, sentence=self._count), self._scope, False, frozenset())
                )


def _gives_a_value(name: Tree, entry: Entry) -> bool:
    return entry.fact.subject == name and entry.fact.shape is Shape.VALUE


def _is_of_a_mean(fact: Fact) -> bool:
    return not fact.defines and any(x.kind in MEANS for x in fact.quantities)
