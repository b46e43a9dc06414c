"""One meaning of an answer, with all that was done to bring it to the question's terms."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sympy import And, Expr, Symbol

from derivations.kernel.terms import Term
from derivations.notation import (
    NotationError,
    parse,
    readings,
    relation_readings,
    split_answer,
    symbol,
)
from derivations.specialisation import substituted
from fastrates.checking.answers import letters
from fastrates.checking.answers.claims import Claim
from fastrates.checking.questions.question import Kind, Question


@dataclass(frozen=True)
class Reading:
    """`written` is the formula as its author gave it, and `formula` as `question` is asked."""

    question: Question
    claim: Claim
    written: Expr
    formula: Expr
    notes: tuple[str, ...] = ()
    meanings: Mapping[Symbol, Expr] = field(default_factory=dict)
    """What was put for each of the author's letters."""
    level: Expr | None = None
    """The probability with which it is said to hold, where that cannot be made 1 - delta."""
    subject: Term | None = None
    """The term that its formula bounds, unless it was restated as the question's."""
    is_weaker: bool = False
    """Whether it says less than the theorem would with that formula, as one side of two does."""
    has_penalty: bool = False
    """Whether the rest of the statement leaves the penalty to its formula."""
    doubt: str = ""
    """Why it may not be about what was asked."""
    aside: str = ""
    """The result that it is about, and that `question` now asks for, instead of what was asked."""

    @property
    def defined(self) -> tuple[Symbol, ...]:
        return tuple(symbol(name) for name, _ in self.claim.definitions)

    @property
    def is_backwards(self) -> bool:
        """Whether it says that every sample up to some size will do."""
        is_size = self.question.kind == Kind.SAMPLE_SIZE and len(self.claim.subject) <= 1
        return is_size and self.claim.relation in ("<", "<=") and not self.is_order

    @property
    def starts_from_a_formula(self) -> bool:
        """Whether the left side is in the question's letters alone, as an earlier step may be."""
        known = letters.known_names(self.question) | {*self.question.background.reserved}
        with suppress(NotationError):
            body = split_answer(self.claim.styled(letters.spelt_out(self.claim.subject))).body
            return {x.name for x in readings(body, known)[0].free_symbols} <= known
        return False

    def step(self, side: str) -> Expr | None:
        """A side of its chain, if that is a formula in the question's variables."""
        with suppress(NotationError):
            text = self.claim.styled(letters.spelt_out(side))
            formula = self.in_letters(parse(text, names_in(self.question, self.claim)))
            return (
                formula if {*map(str, formula.free_symbols)} <= {*self.question.variables} else None
            )
        return None

    def conditions(self) -> list[Any]:
        """Those that it states, in the question's letters, or `NotationError`."""
        return [fact for text in self.claim.conditions for fact in self.facts_in(text)]

    def facts_in(self, condition: str) -> list[Any]:
        names = names_in(self.question, self.claim) | {*map(str, self.meanings)}
        stated = relation_readings(self.claim.styled(letters.spelt_out(condition)), names)[0]
        fact = self.in_letters(stated)
        parts = fact.args if isinstance(fact, And) else [fact]
        return [x for x in parts if not letters.constants_in(self.question, x)]

    def in_letters(self, formula: Any) -> Any:
        """Another formula of its author's, in the question's letters."""
        known = self.question.background.definitions
        return substituted(substituted(formula, self.meanings), known)

    @property
    def constants(self) -> tuple[Symbol, ...]:
        return letters.constants_in(self.question, self.formula)

    @property
    def is_order(self) -> bool:
        return bool(self.claim.order) or self.question.kind == Kind.RATE

    def noting(self, note: str, **changes: Any) -> Self:
        return replace(self, notes=(*self.notes, note), **changes)


def names_in(question: Question, claim: Claim) -> frozenset[str]:
    own = (*(name for name, _ in claim.definitions), *claim.constants)
    return letters.known_names(question) | {symbol(name).name for name in own}
