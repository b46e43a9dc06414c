"""Links that say what the author wants, such as a closing `<= delta`, and claim nothing."""

import re

import sympy
from sympy.logic.boolalg import Boolean

from derivations.notation import to_text
from fastrates.solutions.checking import conventions
from fastrates.solutions.checking.refutation import Trial
from fastrates.solutions.checking.verdicts import (
    conditional,
)
from fastrates.solutions.links import Verdict
from fastrates.solutions.terms.atoms import Kind, atoms
from fastrates.solutions.text.sentences import Mood
from fastrates.solutions.text.steps import Claim, Step

_A_DERIVATIVE = re.compile(r"\\nabla|\\frac\{(\\partial|d[^{}]*\}\{d)|\\?\w+'\(")
POSES_A_PROBLEM = re.compile(
    r"\b(solv\w+|roots?|equation|such that|so that|if|when|set\w*|choos\w+|find|want|need"
    r"|requir\w+)\b"
)


def required(statement: Boolean) -> Verdict:
    return conditional(
        f"a requirement, not a claim: needs {to_text(statement)}", to_text(statement)
    )


def is_requirement(trial: Trial, claim: Claim) -> bool:
    """A closing `<= delta` says what the author wants, and `m >= ...` what it takes."""
    step = trial.step
    closes = step.number == step.chain[-1].number and bool(claim.left.written)
    is_wanted = step.mood is Mood.GOAL and not re.search(r"\b(show|prove)", step.words)
    return closes and (_is_a_target(claim) or is_wanted or is_imposed(step, claim))


def _is_a_target(claim: Claim) -> bool:
    """Whether the right side is an accuracy or a confidence that the left side does not have."""
    fresh, right = claim.right.written - claim.left.written, claim.right.value
    named = any(x.name.startswith(("delta", "epsilon", "alpha", "eta")) for x in fresh)
    return named and len(fresh) == 1 and right.free_symbols == fresh and bool(right.is_polynomial())


def is_imposed(step: Step, claim: Claim) -> bool:
    """A bound that is to be at most δ, or a derivative that is set to 0 to find an optimum."""
    left, right = claim.left.value, claim.right.value
    if step.number != step.chain[-1].number:
        return False
    if right == 0 and step.sign == "=":
        is_derivative = bool(_A_DERIVATIVE.match(step.chain[0].left))
        return is_derivative and (
            len(step.chain) > 1 or POSES_A_PROBLEM.search(step.words) is not None
        )
    is_a_bound = all(x.kind is Kind.GROWTH for x in atoms(left)) and left.has(sympy.exp, sympy.log)
    return is_a_bound and step.sign in (r"\le", "<") and _is_a_target(claim)


def asks_for_a_count(trial: Trial) -> bool:
    """A chain that opens with `m >= ...` works out the sample size that it takes."""
    step, size = trial.step, trial.statement.lhs
    opens = len(step.chain) > 1 and step.number == step.chain[0].number
    is_size = size.is_Symbol and conventions.is_count(size) and not trial.statement.rhs.has(size)
    is_tied = any(
        size in fact.symbols and (not fact.is_constant or fact.relation.is_Equality)
        for fact in step.facts
    )
    return opens and is_size and trial.statement.rel_op in (">", ">=") and not is_tied
