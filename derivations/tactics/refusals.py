"""Saying why a step was refused: what was claimed, what is known, and the likely mistake."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from derivations.errors import InputError
from derivations.kernel.normal import normal
from derivations.kernel.oracle import Problem, follows
from derivations.kernel.sorts import BOOL, KernelError
from derivations.kernel.syntax import forall
from derivations.kernel.terms import Head, Term, make, unfold
from derivations.notation import to_text
from derivations.prover import find_counterexample
from derivations.render.formulas import latex
from derivations.tactics.subterms import subterms

_NOT_RULED_OUT = "the facts given do not rule out"
_RAN_OUT = "The search ran out of steps. Split the step, or give it fewer facts."


@dataclass
class StepRefused(InputError):
    """The kernel did not accept a step. That alone does not show the claim to be false."""

    step: str
    rule: str
    condition: str
    mistake: str = ""
    known: tuple[str, ...] = ()
    counterexample: str = ""

    def __str__(self) -> str:
        rows = [f'the step "{self.step}" was refused by the rule {self.rule}']
        rows.append(f"  needed:  {self.condition}")
        rows += [f"  known:   {fact}" for fact in self.known]
        rows += [f"  {note}" for note in (self.counterexample, self.mistake) if note]
        return "\n".join(rows)


@contextmanager
def step(name: str = "", mistake: str = "") -> Iterator[None]:
    """Report a refusal inside a derived rule under that rule's name, with its usual mistake."""
    try:
        yield
    except KernelError as error:
        cause = error.mistake or mistake
        raise StepRefused(name or error.rule, error.rule, error.condition, cause) from None
    except StepRefused as refusal:
        refusal.step = name or refusal.step
        refusal.mistake = f"{mistake} {refusal.mistake}".strip()
        raise


def unproved(name: str, claim: Term, known: Sequence[Term], ran_out: bool = False) -> StepRefused:
    """The refusal of a claim that did not follow from the facts given."""
    facts = tuple(x for x in dict.fromkeys(known) if not _names_a_witness(x, claim, known))
    shown = tuple(latex(fact) for fact in facts)
    mistake, evidence = _likely_mistake(claim, facts), _counterexample(claim, facts)
    if ran_out and (not evidence or evidence.startswith(_NOT_RULED_OUT)):
        mistake = f"{mistake} {_RAN_OUT}".strip()
    return StepRefused(name, "arith", latex(claim), mistake, shown, evidence)


def _names_a_witness(fact: Term, claim: Term, facts: Sequence[Term]) -> bool:
    """Whether it is about the point that would break a "for all", which only the search chose."""
    written = {part for each in (claim, *facts) for part in subterms(each)}
    choices = (part.args for part in subterms(fact) if part.head is Head.CHOICE)
    return any(body.head is Head.NOT and forall(x, body.args[0]) in written for x, body in choices)


def _likely_mistake(claim: Term, facts: tuple[Term, ...]) -> str:
    relation = unfold(claim)
    if relation.head in (Head.LE, Head.LT) and follows(
        make(Head.LE, relation.args[::-1], False), facts
    ):
        optimised = any(part.head is Head.ARGMIN for part in subterms(claim))
        guess = "Is an arg max written for an arg min?" if optimised else ""
        return f"The facts give the opposite inequality. {guess}".strip()
    mentioned = {x for fact in facts for x in fact.free}
    unknown = sorted(latex(x) for x in claim.free - mentioned if x.sort != BOOL)
    if unknown:
        return f"No fact given mentions {', '.join(unknown)}. Is a hypothesis missing from `by`?"
    return ""


# Describes a model in which the facts hold and the claim fails, or returns "". Models live in a
# layer above this one, so `fastrates.proof` puts the search here.
find_model: Callable[[Term, Sequence[Term]], str] | None = None


def has_countermodel(claim: Term, facts: Sequence[Term]) -> bool:
    return bool(find_model and find_model(claim, facts))


def _counterexample(claim: Term, facts: tuple[Term, ...]) -> str:
    problem = Problem(claim, facts)
    # Opaque terms may be related in ways that the facts omit, so only plain numbers refute.
    plain = all(not atom.args for atom in problem.unknowns)
    if not plain and find_model and (model := find_model(claim, facts)):
        return model
    point = find_counterexample(problem.claim, problem.facts, problem.integers)
    if point is None:
        return ""
    names = {
        atom: _as_written(atom, claim, *facts) for atom in problem.unknowns if atom.sort != BOOL
    }
    values = ", ".join(
        f"{name} = {to_text(point[problem.unknowns[atom]])}"
        for atom, name in names.items()
        if problem.unknowns[atom] in point
    )
    if not (plain or values):
        return ""
    return f"{'counterexample:' if plain else _NOT_RULED_OUT} {values}".strip()


def _as_written(atom: Term, *formulas: Term) -> str:
    spellings = (part for formula in formulas for part in subterms(formula) if normal(part) is atom)
    return latex(next(spellings, atom))
