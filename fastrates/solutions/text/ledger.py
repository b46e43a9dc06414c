"""What has been said of each variable, and how much of it is still in force.

A fact whose scope has ended, or that a later one has replaced, becomes a doubt. A doubt never makes
a link valid, but no link is accused at a point that a doubt rules out.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from derivations.notation.trees import Tree
from fastrates.solutions.formulas.trees import Key, free_names, key_of, quantities
from fastrates.solutions.reading.passages import Break
from fastrates.solutions.text.facts import Fact, Shape, denied

MAX_FACTS = 24  # for one link
_REMEMBERED = 12  # for one letter: so many open facts, and so many doubts
STATES_A_PROBLEM = re.compile(r"th[emor]*|lem\w*|prop\w*|cor\w*|claim|prob\w*|question|exercise")
ANSWERS = re.compile(r"proof|sol\w*|answer")


@dataclass(eq=False)
class Scope:
    kind: str
    name: str = ""
    level: int = 0
    is_open: bool = True


@dataclass(eq=False)
class Entry:
    fact: Fact
    scope: Scope
    certain: bool
    replaces: frozenset[Shape]  # the shapes of its subject's earlier facts that it puts aside
    is_asserted: bool = False
    is_supposed: bool = False  # by "if" or "suppose", so that the text may turn to another case


@dataclass
class Ledger:
    given: list[Fact]  # by the caller, for the whole document
    document: Scope = field(default_factory=lambda: Scope("document"))
    paragraph: Scope = field(default_factory=lambda: Scope("paragraph"))
    _nested: list[Scope] = field(default_factory=list)
    _problem: Scope | None = None  # the statement that a proof may follow
    _case: list[Entry] = field(default_factory=list)  # what the latest supposition says
    _entries: dict[Key, list[Entry]] = field(default_factory=lambda: defaultdict(list))

    @property
    def section(self) -> Scope:
        return self._nested[-1] if self._nested else self.document

    def add(self, entry: Entry) -> None:
        fact = entry.fact
        if fact.shape is Shape.VALUE and entry.certain and fact.subject is not None:
            self._outdate_uses_of(fact)
        if entry.is_supposed:
            self._case = [*(x for x in self._case if x.fact.sentence == fact.sentence), entry]
        for key in dict.fromkeys(map(key_of, _about(fact))):
            entries = [*self._entries[key], entry]
            live = [e for e in entries if e.certain and e.scope.is_open]
            kept = [e for e in live if e.scope is self.document or e.fact.from_user][
                -_REMEMBERED:
            ] + live[-_REMEMBERED:]
            self._entries[key] = [e for e in entries[:-_REMEMBERED] if any(e is k for k in kept)]
            self._entries[key] += entries[-_REMEMBERED:]

    def _outdate_uses_of(self, value: Fact) -> None:
        """After "x = 1, y = 2x, now x = 5", y may have kept its value or followed x."""
        name = value.tree.parts[0]
        earlier = (x for x in self._entries.get(key_of(free_names(name)[0]), ()) if x.certain)
        old = [x.fact for x in earlier if x.fact.shape is Shape.VALUE and x.fact.subject == name]
        if old and old[-1].tree != value.tree:
            since = range(old[-1].sentence, value.sentence)
            for entry in (x for entries in self._entries.values() for x in entries):
                if entry.fact.defines and name in entry.fact.names and entry.fact.sentence in since:
                    entry.certain = entry.is_asserted = False

    def leave_the_case(self, sentence: int, is_denied: bool) -> None:
        """After "otherwise" the opposite may hold, and after "in general" nothing need."""
        self._end_the_paragraph()
        for entry in self._case:
            entry.certain = False
            if is_denied and entry.fact.is_formula:
                entry.fact = replace(denied(entry.fact), sentence=sentence)
        self._case = []

    def withdraw(self, is_ended: Callable[[Entry], bool]) -> None:
        for entry in (x for entries in self._entries.values() for x in entries):
            entry.certain &= entry.fact.from_user or not is_ended(entry)

    def forget(self, name: Tree) -> None:
        for entry in self._entries.get(key_of(name), ()):
            entry.certain &= entry.fact.from_user or entry.fact.subject != name

    def _end_the_paragraph(self) -> None:
        self.paragraph.is_open = False
        self.paragraph = Scope("paragraph")

    def cross(self, border: Break) -> None:
        self._end_the_paragraph()
        if border.kind == "heading":
            self._problem, self._case = None, []
            self._close(lambda s: s.kind == "heading" and s.level >= border.level, outermost=True)
            self._nested.append(Scope("heading", level=border.level))
        elif border.kind == "item":
            if self.section.kind == "item":
                self._nested.pop().is_open = False
            self._nested.append(Scope("item"))
        elif border.kind == "begin" and border.name != "document":
            resumed = self._problem if ANSWERS.fullmatch(border.name) else None
            scope = resumed or Scope("begin")
            scope.name, scope.is_open = border.name, True
            self._nested.append(scope)
        elif border.kind == "end":
            ended = self._close(lambda s: s.kind == "begin" and s.name == border.name)
            if STATES_A_PROBLEM.fullmatch(border.name) or ANSWERS.fullmatch(border.name):
                self._problem = ended if STATES_A_PROBLEM.fullmatch(border.name) else None
        del self._nested[:-50]

    def _close(self, matches: Callable[[Scope], bool], outermost: bool = False) -> Scope | None:
        found = [at for at, scope in enumerate(self._nested) if matches(scope)]
        if not found:
            return None
        at = found[0 if outermost else -1]
        closed, self._nested = self._nested[at:], self._nested[:at]
        for scope in closed:
            scope.is_open = False
        return closed[0]

    def is_number(self, name: Tree) -> bool:
        """Whether a range or a value is in force for it."""
        if any(name in fact.quantities for fact in self.given):
            return True
        ranges = (Shape.LOWER, Shape.UPPER, Shape.INTEGER, Shape.REAL, Shape.VALUE)
        live = (
            e.fact for e in self._entries.get(key_of(name), ()) if e.certain and e.scope.is_open
        )
        return any(x.shape in ranges and x.is_plain and _may_be(x.subject, name) for x in live)

    def has_a_number(self, name: Tree) -> bool:
        said = (
            e.fact for e in self._entries.get(key_of(name), ()) if e.certain and e.scope.is_open
        )
        return any(x.subject == name and x.shape is Shape.VALUE and x.is_constant for x in said)

    def stands(self, fact: Fact) -> bool:
        """Whether it gives a name a formula, and is the last word on that name in an open scope."""
        if not fact.defines or fact.is_constant or fact.local or fact.subject is None:
            return False
        entries = self._entries[key_of(free_names(fact.subject)[0])]
        *_, last = (
            x
            for x in entries
            if x.fact is fact
            or (x.fact.step is None and x.replaces and x.fact.subject == fact.subject)
        )
        return last.fact is fact and last.scope.is_open and last.is_asserted

    def about(self, names: Iterable[Tree]) -> tuple[list[Fact], list[Fact]]:
        """The facts in force that bear on some names, and the doubts, the newest first."""
        waiting = [*dict.fromkeys(names)]
        seen, direct = set(waiting), set(waiting)
        facts: dict[Fact, None] = {}
        doubts: dict[Fact, None] = {}
        while waiting and len(facts) < MAX_FACTS:
            x = waiting.pop(0)
            standing, doubted = self._sorted(x)
            standing += [fact for fact in self.given if x in fact.names]
            doubted = [d for d in doubted if x in direct or d.shape is Shape.VALUE]
            facts |= dict.fromkeys(standing)
            doubts |= dict.fromkeys(doubted)
            leading = [
                *standing,
                *(d for d in doubted[:1] if x in direct and d.shape is Shape.VALUE),
            ]
            new = dict.fromkeys(
                y for fact in leading for y in free_names(fact.tree) if y not in seen
            )
            waiting += new
            seen.update(new)
        newest = sorted((d for d in doubts if d not in facts), key=lambda fact: -fact.sentence)
        return list(facts), newest

    def _sorted(self, name: Tree) -> tuple[list[Fact], list[Fact]]:
        standing: list[Entry] = []
        doubts: list[Fact] = []
        for entry in reversed(self._entries.get(key_of(name), ())):
            if not any(_may_be(x, name) for x in _about(entry.fact)):
                continue
            replaced = any(_replaces(later, entry) for later in standing)
            if entry.certain and entry.scope.is_open and not replaced:
                standing.append(entry)
            elif not any(_starts_afresh(later, entry) for later in standing):
                doubts.append(entry.fact)
        return [entry.fact for entry in standing], doubts


def _about(fact: Fact) -> Iterable[Tree]:
    """The names by which a fact is found."""
    if fact.subject is not None and not fact.from_user:
        return free_names(fact.subject)[:1]
    opaque = [x for x in quantities(fact.tree) if x.kind not in ("name", "size")]
    found = (free_names(x)[:1] if x.kind == "call" else free_names(x) for x in opaque)
    return [name for names in found for name in names] or free_names(fact.tree)


def _may_be(said: Tree | None, name: Tree) -> bool:
    """What is said of `c_1` says nothing of `c_2`, but what is said of `c_i` may."""
    if said is None or key_of(said) != key_of(name) or len(said.parts) != len(name.parts):
        return False
    return all(
        a == b or None in (a.value, b.value) for a, b in zip(said.parts, name.parts, strict=True)
    )


def _replaces(later: Entry, earlier: Entry) -> bool:
    new, old = later.fact, earlier.fact
    if _is_another_case(later, earlier):
        return True
    if old.from_user or new.subject != old.subject:
        return False
    if new.subject is None:  # "Now suppose b - a = 1" ends "suppose b - a = 0".
        trees = new.tree, old.tree
        are_values = all(x.text == "=" and x.parts[1].kind == "number" for x in trees)
        return are_values and trees[0].parts[0] == trees[1].parts[0]
    if new.sentence == old.sentence:
        return new.shape is old.shape is Shape.VALUE and new.place != old.place
    return old.shape in later.replaces or (new.local and old.local)


def _is_another_case(later: Entry, earlier: Entry) -> bool:
    """As "suppose a <= b" is, after "suppose a >= b"."""
    new, old = later.fact, earlier.fact
    are_apart = later.is_supposed and earlier.is_supposed and new.sentence != old.sentence
    return are_apart and not new.is_constant and new.quantities == old.quantities


def _starts_afresh(later: Entry, earlier: Entry) -> bool:
    """A letter that is introduced again has nothing to do with its use in a closed section."""
    if _is_another_case(later, earlier):
        return True
    introduced = later.fact.shape in (Shape.LOWER, Shape.VALUE, Shape.REAL) and not later.fact.local
    ended = not earlier.scope.is_open and earlier.scope.kind in ("heading", "begin", "item")
    return (
        introduced
        and ended
        and Shape.VALUE in later.replaces
        and later.fact.subject == earlier.fact.subject
    )
