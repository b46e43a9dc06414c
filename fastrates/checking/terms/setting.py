"""The theorem behind a question, as the terms against which a statement is read."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

from sympy import Expr, Symbol

from derivations.derivation import Anatomy, Derivation, Kind, Result
from derivations.elaboration import are_alike
from derivations.errors import InputError
from derivations.kernel import syntax
from derivations.kernel.sorts import REAL, KernelError, Law
from derivations.kernel.terms import Head, Term, make, substitute, unfold, variable
from derivations.tactics.facts import Fact, assume, have
from derivations.tactics.subterms import is_numeric
from fastrates.checking.answers.risks import Role
from fastrates.checking.questions.question import Question
from fastrates.checking.terms import events
from fastrates.checking.terms.vocabulary import Vocabulary, vocabulary

BOUND = variable("#bound")
"""Stands for the formula of a statement, where only the rest of it is compared."""


@dataclass(frozen=True)
class Setting:
    derivation: Derivation
    result: str | None
    values: Mapping[Symbol, Expr]
    """Those at which the question is asked."""

    @classmethod
    def of(cls, question: Question) -> Self:
        background = question.background
        if background.derivation is None:
            raise TypeError("a teacher's own key has no theorem")
        return cls(background.derivation, background.result, background.values)

    @property
    def proved(self) -> Result:
        return self.derivation if self.result is None else self.derivation.results[self.result]

    @property
    def anatomy(self) -> Anatomy:
        if self.proved.anatomy is None:
            raise TypeError("a result that was specialised has no statement")
        return self.proved.anatomy

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The names of the result that was asked for come before those of the others."""
        results = (self.proved, self.derivation, *self.derivation.results.values())
        names = vocabulary(self.quantity, tuple(dict.fromkeys(x.theorem.claim for x in results)))
        return replace(names, letters=frozenset(self.anatomy.letters))

    @property
    def hypotheses(self) -> tuple[Term, ...]:
        return *self.anatomy.hypotheses, *self.anatomy.premises

    @property
    def quantity(self) -> Term:
        """What the key bounds."""
        return reduce(Term.__sub__, self.anatomy.baseline, self.anatomy.left)

    @cached_property
    def threshold(self) -> Term | None:
        """The one number in a probability's event that is free to take any value."""
        if self.proved.kind is not Kind.PROBABILITY:
            return None
        tied = {x for each in self.hypotheses if each.height > 1 or each.bound for x in each.free}
        free = [x for x in self.anatomy.left.free - tied if x.sort == REAL]
        return free[0] if len(free) == 1 else None

    @property
    def learner(self) -> Term | None:
        """The member of a class that the statement chooses by the sample."""
        learnt = self.vocabulary.members.get(Role.LEARNT)
        return learnt if learnt is not None and learnt.head is not Head.VARIABLE else None

    @property
    def has_a_rival(self) -> bool:
        """Whether the learner is set against every member, and so against the best of them."""
        member = self.vocabulary.members.get(Role.MEMBER)
        return member in self.quantity.free and events.occurs(self.learner, self.quantity)

    @property
    def penalty(self) -> Term | None:
        return self.anatomy.baseline[1] if self.has_a_rival and self.anatomy.baseline[1:] else None

    def proves(self, claim: Term) -> bool:
        """Whether the kernel finds a proof from the theorem's hypotheses and results."""
        known = frozenset(self.hypotheses)
        results = (x.theorem for x in (self.derivation, *self.derivation.results.values()))
        facts = [
            *map(assume, self.hypotheses),
            *(Fact(x) for x in results if x.hypotheses <= known),
        ]
        with suppress(InputError, KernelError):
            return not have(claim, facts).is_admitted
        return False

    def event(self, formula: Term) -> events.Event | None:
        found = events.half_spaces(formula, self.anatomy.letters, self.proved.conditions)
        return found and {x: threshold.xreplace(self.values) for x, threshold in found.items()}

    def failures(self) -> Iterator[events.Event]:
        """The event that the theorem makes unlikely, and its mirror image if that is covered."""
        if self.proved.kind is Kind.PROBABILITY:
            failure = events.event_in(self.anatomy.left)
        else:
            inner = self.quantity.free - self.anatomy.conclusion.free
            members = {x: events.some(x) for x in inner if not isinstance(x.sort, Law)}
            beyond = (
                self.quantity < BOUND if self.proved.relation == ">=" else self.quantity > BOUND
            )
            failure = substitute(beyond, members)
        if failure is not None:
            mirrored = self._mirrored(failure) if self.proved.kind is Kind.PROBABILITY else None
            cases = [failure] if mirrored is None else [failure, mirrored]
            yield from filter(None, map(self.event, cases))

    def _mirrored(self, formula: Term) -> Term | None:
        """With a + b - Z for Z, if the theorem knows nothing of Z but that it lies in [a, b]."""
        known = [x for x in (*self.hypotheses, *self.anatomy.letters.values()) if not is_numeric(x)]
        if len(known) != 1 or known[0].head is not Head.FORALL:
            return None
        z, both = known[0].args
        if both.head is not Head.AND or {part.head for part in both.args} != {Head.LE}:
            return None
        (low, value), (_, high) = (part.args for part in both.args)
        is_range = are_alike(known[0], syntax.forall(z, (low <= value) & (value <= high)))
        if not (is_range and value.args == (z,) and is_numeric(low) and is_numeric(high)):
            return None

        def reflected(part: Term) -> Term:
            part = unfold(part)
            if part.head is Head.APPLY and part.data == value.data:
                return low + high - part
            return make(part.head, tuple(map(reflected, part.args)), part.data)

        return reflected(formula)
