"""A link and its premises as the prover sees them, and the questions that it is asked."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

import sympy
from sympy import Basic, Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from derivations.elaboration.guesses import Usual
from derivations.errors import InputError
from derivations.notation import to_text
from derivations.notation.trees import Tree
from derivations.prover import Verdict, entails, prove
from fastrates.solutions.formulas.arithmetic import Arithmetic
from fastrates.solutions.formulas.trees import bound_in, free_names, keys_in, parts_of
from fastrates.solutions.judging.cases import Case
from fastrates.solutions.judging.findings import Finding, proved
from fastrates.solutions.meaning.premises import Premise
from fastrates.solutions.text.facts import Shape

# In the prover's steps, so that a verdict does not depend on the machine's load.
LINK_STEPS, _SIDE_STEPS, _GLANCE = 1_000_000, 300_000, 60_000
_HASTE, _MOST_DOUBTS = 3, 6

Point = dict[Symbol, Expr]
Needs = dict[Boolean, Premise | None]  # a guessed range has no premise


@lru_cache(maxsize=128)
def _asked(
    claim: Boolean, facts: tuple[Boolean, ...], whole: tuple[Symbol, ...], steps: int
) -> Verdict | None:
    with suppress(InputError):
        return prove(claim, facts, whole, steps=steps)
    return None


@lru_cache(maxsize=512)
def _contradict(facts: tuple[Boolean, ...], whole: tuple[Symbol, ...]) -> bool:
    is_shared = max(Counter(x for fact in facts for x in fact.free_symbols).values(), default=2) > 1
    is_simple = all(isinstance(x, Symbol) or x.is_number for fact in facts for x in fact.args)
    return (is_shared or not is_simple) and entails(S.false, facts, whole, _GLANCE)


class Formula:
    """`sure` is known of its `names`. The `doubts` and the `usual` ranges would be needs."""

    def __init__(self, case: Case, link: Tree) -> None:
        self.step, self.link, self.arithmetic = case.step, link, Arithmetic()
        read = self.arithmetic.number if link.kind == "chain" else self.arithmetic.statement
        self.left, self.right = map(read, link.parts)
        self.conditions, self.bases = [*self.arithmetic.conditions], [*self.arithmetic.bases]
        self.names: set[Symbol] = self.left.free_symbols | self.right.free_symbols
        said = {
            self.arithmetic.statement(x.tree): x
            for x in reversed([*case.sure(link), *case.usual(link)])
        }
        said = {x: said[x] for x in reversed(said) if not self.opaque(x) - self.names}
        whole = {x.subject for x in self.step.facts if x.shape is Shape.INTEGER}
        ends = (x for part in parts_of(link) if part.kind == "span" for x in part.parts)
        self.ends = {x for end in ends for x in free_names(end)} - whole - bound_in(link)
        self.integers = {
            x for x, tree in self.arithmetic.meanings.items() if tree in whole | self.ends
        }
        self.sure = self._consistent({x: y for x, y in said.items() if y.is_sure})
        self.usual = {x: y for x, y in said.items() if y.is_usual and not y.is_sure}
        self.case, self._hard = case, set[Boolean]()

    def opaque(self, *formulas: Basic) -> set[Symbol]:
        """The unknowns that stand for a mean, a call or the like."""
        return {x for each in formulas for x in each.free_symbols if self.arithmetic.is_opaque(x)}

    def replace(self, x: Symbol, value: Expr) -> None:
        with sympy.evaluate(False):
            self.left, self.right = (side.xreplace({x: value}) for side in (self.left, self.right))
        self.names = self.left.free_symbols | self.right.free_symbols

    def is_usually(self, kind: Usual, x: Symbol) -> bool:
        tree = self.arithmetic.meanings[x]
        return kind.names(tree) or (tree.kind == "size" and kind is Usual.COUNT)

    def is_called_real(self, x: Symbol) -> bool:
        """As in "for all real x", which leaves out no value."""
        said = self.step.descriptions(keys_in(self.arithmetic.meanings[x]))
        return any(each.is_read and "real" in each.words.split() for each in said)

    def _consistent(self, facts: dict[Boolean, Premise]) -> dict[Boolean, Premise]:
        """Where the prose contradicts itself the newer statement stands, and the user's always."""
        if self.is_possible(facts):
            return facts
        kept: dict[Boolean, Premise] = {}
        for x in sorted(
            facts, key=lambda x: (not facts[x].fact.from_user, -facts[x].fact.sentence)
        ):
            kept |= {x: facts[x]} if self.is_possible([*kept, x]) else {}
        return kept

    def doubts(self, premises: Iterable[Premise] = ()) -> dict[Boolean, Premise]:
        """Those that can hold together with what is known, the newest first."""
        said = (x for x in (*self._doubted, *premises) if x.tree.kind != "forall")
        every = {self.arithmetic.statement(x.tree): x for x in said}
        chosen: dict[Boolean, Premise] = {}
        for x in [x for x in every if x not in self.sure and not self.opaque(x) - self.names][
            :_MOST_DOUBTS
        ]:
            chosen |= (
                {x: every[x]} if self.is_possible([*self.known, *self.usual, *chosen, x]) else {}
            )
        return chosen

    @cached_property
    def _doubted(self) -> list[Premise]:
        return self.case.doubts(self.link)

    @cached_property
    def known(self) -> list[Boolean]:
        """Where the link is claimed: in the stated ranges, and where its sides are defined."""
        return [*self.sure, *(x for x in self.conditions if x.free_symbols)]

    @cached_property
    def unranged(self) -> set[Symbol]:
        stated = [x for x, premise in self.sure.items() if not premise.is_usual]
        real = {x.subject for x in self.step.facts if x.shape is Shape.REAL}
        unsaid = self.names.difference(*(x.free_symbols for x in stated))
        return {x for x in unsaid if self.arithmetic.meanings[x] not in real}

    @cached_property
    def is_explicit(self) -> bool:
        """Whether the user, and not only the prose, has given the range of every variable."""
        given = (x.free_symbols for x, premise in self.sure.items() if premise.fact.from_user)
        names = self.names - self.opaque(self.left, self.right)
        return bool(names) and not names.difference(*given)

    @cached_property
    def counts(self) -> set[Symbol]:
        """A count is an integer, unless the text sets it to a formula."""
        chosen = {x.lhs for x in self.sure if x.is_Equality}
        usual = {x for x in self.arithmetic.meanings if self.is_usually(Usual.COUNT, x)}
        return self.integers | (usual - chosen)

    # Questions

    def ask(
        self,
        claim: Boolean,
        facts: Iterable[Boolean],
        whole: Iterable[Symbol],
        steps: int = _SIDE_STEPS,
        is_new: bool = False,
    ) -> Verdict | None:
        """A claim that has once used up its steps gets fewer, unless the question `is_new`."""
        is_hasty = self.step.has_prose and not self.is_explicit
        steps //= _HASTE ** (
            is_hasty + (not self.case.is_self_contained) + 2 * (claim in self._hard and not is_new)
        )
        found = _asked(claim, *_question(claim, facts, whole), steps)
        self._hard.update([claim] * (found is not None and found.exhausted))
        return found

    def is_possible(self, facts: Iterable[Boolean]) -> bool:
        """False only if the facts are proved to contradict each other."""
        return not _contradict(*_question(S.false, facts, self.integers))

    def proves(
        self, claim: Boolean, further: Iterable[Boolean] = (), steps: int = _SIDE_STEPS
    ) -> bool:
        return bool(self.ask(claim, [*self.known, *further], self.integers, steps))

    def needed(self, claim: Boolean, candidates: Needs) -> Needs | None:
        """A few of the candidates from which a claim is proved. The first are the first dropped."""
        if not candidates or not self.proves(claim, candidates):
            return None
        kept = dict(candidates)
        for spare in candidates:
            rest = [*self.known, *(x for x in kept if x != spare)]
            if self.ask(claim, rest, self.integers, is_new=True):
                del kept[spare]
        return None if {claim, getattr(claim, "reversed", claim)} & kept.keys() else kept

    def finding(self, how: str, needs: Needs | None = None, *further: str) -> Finding:
        premises = [*self.sure.values(), *filter(None, (needs or {}).values())]
        ranges = [to_text(x) for x, premise in (needs or {}).items() if premise is None]
        guesses = [
            (f"{x} is an integer", "guessed")
            for x in self.integers
            if self.arithmetic.meanings[x] in self.ends
        ]
        found = proved(how, premises, [*ranges, *further], sorted(guesses))
        whole = [x for x in self.step.facts if x.shape is Shape.INTEGER]
        return Finding(found.verdict, [*found.facts, *whole], found.guesses)

    # What an author takes for granted

    def granted(self) -> list[Boolean]:
        """A probability is below 1, a power's base is positive, and in C(n, k), n is at least k."""
        signs = [sympy.Gt(x, 0) for x in _ordered(self._unsigned()) if not self.opaque(x)]
        chances = [
            sympy.Lt(x, 1) for x in _ordered(self.names) if self.is_usually(Usual.PROBABILITY, x)
        ]
        binomials = sorted(
            self.left.atoms(sympy.binomial) | self.right.atoms(sympy.binomial), key=str
        )
        choices = [
            sympy.Ge(*x.args)
            for x in binomials
            if x.args[1].free_symbols and (x.args[0] - x.args[1]).free_symbols
        ]
        ranges = [] if self.is_explicit else [*chances, *self.bases, *choices]
        return [*self.usual, *self._possible([*ranges, *signs])]

    def _unsigned(self) -> set[Symbol]:
        """The letters that have no range of their own. `σ² = 1/n` does not allow a negative σ."""
        facts = ((x, premise.fact) for x, premise in self.sure.items())
        ranges = [
            x for x, y in facts if y.from_user or (y.is_constant and y.shape is not Shape.UPPER)
        ]
        real = {x.subject for x in self.step.facts if x.shape is Shape.REAL}
        names = self.names.difference(*(x.free_symbols for x in (*ranges, *self.usual)))
        return {x for x in names if self.arithmetic.meanings[x] not in real}

    def narrow(self, is_small: bool = True) -> list[Boolean]:
        """Ranges that authors leave unsaid, the strongest first. Any letter is small, or large."""
        chosen = {x.lhs for x in self.sure if x.is_Equality}
        names = _ordered(self.names - chosen - self.opaque(self.left, self.right))
        counts = [x for x in names if self.is_usually(Usual.COUNT, x)]
        smalls = [
            x for x in names if x not in counts and (is_small or self.is_usually(Usual.SMALL, x))
        ]
        sizes = [x for x in counts if self.is_usually(Usual.SAMPLE_SIZE, x)]
        return self._possible(
            [
                *(sympy.Le(x, S.Half) for x in smalls),
                *(sympy.Ge(x, least) for least in (3, 2) for x in counts),
                *(
                    sympy.Ge(n, d)
                    for n in sizes
                    for d in counts
                    if self.is_usually(Usual.DIMENSION, d)
                ),
                *(sympy.Le(x, 1) for x in smalls),
                *(sympy.Ge(x, 1) for x in names if x not in counts and x not in smalls),
            ]
        )

    def _possible(self, ranges: Sequence[Boolean]) -> list[Boolean]:
        """Nor does a guess go against a case that the text has just turned to."""
        recent = (x for x in self.step.doubts if x.local and x.sentence >= self.step.sentence - 2)
        cases = [self.arithmetic.statement(x.tree) for x in recent if x.is_formula and x.is_plain]
        known = [*self.known, *cases[:1]]
        known = known if cases and self.is_possible(known) else self.known
        if self.is_possible([*known, *ranges]):
            return [*ranges]
        kept: list[Boolean] = []
        for x in ranges:
            kept += [x] * self.is_possible([*known, *kept, x])
        return kept


def _ordered(names: Iterable[Symbol]) -> list[Symbol]:
    return sorted(names, key=lambda x: x.name)


def _question(
    claim: Boolean, facts: Iterable[Boolean], whole: Iterable[Symbol]
) -> tuple[tuple[Boolean, ...], tuple[Symbol, ...]]:
    kept = tuple(_without_dangling(claim, [*dict.fromkeys(facts)]))
    used = claim.free_symbols.union(*(x.free_symbols for x in kept))
    return kept, tuple(_ordered(used.intersection(whole)))


def _without_dangling(claim: Boolean, facts: list[Boolean]) -> Iterator[Boolean]:
    """`w = ...` and `w >= ...` say nothing about the rest if `w` occurs nowhere else."""
    uses = Counter(x for each in (claim, *facts) for x in each.free_symbols)
    kept = [
        fact
        for fact in facts
        if not fact.is_Relational
        or not any(uses[x] == 1 and not other.has(x) for x, other in (fact.args, fact.args[::-1]))
    ]
    yield from kept if len(kept) == len(facts) else _without_dangling(claim, kept)
