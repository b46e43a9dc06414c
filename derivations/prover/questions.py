"""What the rest of the product asks of the prover."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

import sympy
from flint import arb
from sympy import Basic, Expr, Symbol

from derivations.notation import Source, symbol
from derivations.prover.arguments import Names, Relations, Texts, allowance
from derivations.prover.attempt import Attempt
from derivations.prover.counterexamples import Counterexamples
from derivations.prover.problem import Problem
from derivations.prover.search.tree import Search
from derivations.prover.trusted.balls import NAN, Valuation, precision
from derivations.prover.trusted.budget import Budget, ExhaustedError
from derivations.prover.trusted.sequents import Sequent
from derivations.prover.trusted.terms import TooLargeError
from derivations.prover.trusted.translation import (
    UnsupportedError,
    domain,
    to_formula,
    to_term,
    variable,
)
from derivations.prover.verdict import Entailment, Status, Verdict

PROOF_STEPS = 10_000_000
ENTAILMENT_STEPS = 1_500_000
REFUTATION_STEPS = 400_000
BEYOND_REACH = (TooLargeError, RecursionError, UnsupportedError)


def prove(
    claim: Source,
    assume: Relations = (),
    integers: Names = (),
    timeout: float | None = None,
    *,
    define: Texts = (),
    steps: float | None = None,
) -> Verdict:
    """Prove or refute a claim about real numbers.

    The work is limited in `steps` of about a microsecond, so the verdict is the same on any
    machine. A `timeout` in seconds is a deadline, and a long one also allows more steps. `define`
    has functions of your own, such as "h(p) = -p*log(p)".

    >>> prove("log(1 + x) <= x", assume=["x > -1"])
    proved: the claim holds wherever the assumptions do
    >>> prove("2^n >= n^2", assume=["n >= 1"], integers=["n"])
    refuted: the claim fails at n = 3, where the left side is 8 and the right side is 9
    """
    budget = allowance(timeout, PROOF_STEPS)
    budget = budget if steps is None else Budget(steps, budget.seconds)
    return decide(Problem(claim, assume, integers, budget, define))


def decide(problem: Problem) -> Verdict:
    """`prove`, for a caller that has a budget of its own."""
    try:
        return Attempt(problem).verdict()
    except UnsupportedError as error:
        reason = str(error).replace("{", "{{").replace("}", "}}")
    except (TooLargeError, RecursionError):
        reason = "the formulas are too large for the prover"
    return Verdict(Status.UNKNOWN, problem.claim, problem.assumptions, reason)


def find_counterexample(
    claim: Source, assume: Relations = (), integers: Names = (), timeout: float | None = None
) -> dict[Symbol, Expr] | None:
    """An exact point, checked, at which the assumptions hold and the claim is defined and false.

    >>> find_counterexample("x <= sqrt(x)")
    {x: 2}
    """
    problem = Problem(claim, assume, integers, allowance(timeout, PROOF_STEPS))
    with suppress(ExhaustedError, *BEYOND_REACH):
        point = Counterexamples(problem, problem.claim).search(REFUTATION_STEPS)
        return None if point is None else problem.values(point)
    return None


def entails(
    claim: Basic,
    facts: Iterable[Basic] = (),
    integers: Iterable[str | Symbol] = (),
    steps: float = ENTAILMENT_STEPS,
) -> bool:
    """Whether the claim is proved from the facts. False means only that no proof was found.

    Nothing need be defined: 1/0 is 0, and other functions have unknown values outside their
    domains. Contradictory facts entail anything. The work is limited in `steps` of about a
    microsecond, so the answer does not depend on the load.

    >>> x = Symbol("x")
    >>> entails(sympy.exp(x) >= 1, [x >= 0]), entails(sympy.sqrt(x) >= 0)
    (True, False)
    """
    return entailment(claim, facts, integers, steps).proved


def entailment(
    claim: Basic,
    facts: Iterable[Basic] = (),
    integers: Iterable[str | Symbol] = (),
    steps: float = ENTAILMENT_STEPS,
) -> Entailment:
    """`entails`, with the steps that it took and whether they ran out.

    >>> x = Symbol("x")
    >>> entailment(sympy.exp(x) >= x * sympy.E, steps=100).exhausted, entailment(x > 0).exhausted
    (True, False)
    """
    budget = Budget(steps)
    search = Search(budget)
    whole = frozenset(variable(symbol(name)) for name in integers)
    try:
        sequent = Sequent(search.session.context(map(to_formula, facts), whole), to_formula(claim))
        proved = bool(sequent.accept(search.prove_routine(sequent)))
    except ExhaustedError:
        return Entailment(proved=False, exhausted=True, spent=budget.spent)
    except BEYOND_REACH:
        proved = False
    return Entailment(proved, not proved and budget.steps < 0, budget.spent)


def enclose(expr: Expr, point: Mapping[Symbol, Expr | int]) -> arb:
    """A ball that holds the value at an exact point. It is NaN unless the value is defined.

    >>> enclose(sympy.log(Symbol("x")), {Symbol("x"): 2}).str(10)
    '[0.6931471806 +/- 4.01e-11]'
    """
    with suppress(*BEYOND_REACH), precision(256):
        exact = {variable(x): to_term(sympy.sympify(v, strict=True)) for x, v in point.items()}
        at = Valuation({x: Valuation().value(u) for x, u in exact.items()})
        return arb(at.value(to_term(expr))) if at.truth(domain(expr)) else NAN
    return NAN
