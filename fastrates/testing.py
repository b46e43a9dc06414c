"""Assertions for keeping mathematics under test, with pytest or any other runner.

Each passes only on a positive verdict. A failure shows the counterexample, and a question that
could not be settled fails with the reason.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import fastrates as fr
from derivations.derivation import Result
from derivations.kernel.terms import Term
from derivations.notation import Source
from derivations.prover import samples

__all__ = [
    "assert_computes",
    "assert_equal",
    "assert_holds",
    "assert_no_countermodel",
    "assert_no_invalid_link",
    "assert_same_rate",
    "assert_survives",
]
__tracebackhide__ = True  # pytest then points at the user's line

_DRAWS_FOR_A_POINT = 10


def assert_holds(
    claim: Source,
    assume: Iterable[Source] = (),
    integers: Iterable[str] = (),
    timeout: float | None = None,
) -> None:
    """The prover proves the claim."""
    verdict = fr.prove(claim, assume, integers, timeout)
    _expect(verdict.status == "proved", verdict)


def assert_equal(
    left: Source, right: Source, assume: Iterable[Source] = (), integers: Iterable[str] = ()
) -> None:
    """Two formulas are equal wherever the assumptions hold."""
    comparison = fr.compare(left, right, assume, integers)
    _expect(comparison.relation == "equal", comparison)


def assert_same_rate(
    left: Source, right: Source, limit: str = "n", assume: Iterable[Source] = ()
) -> None:
    """Two formulas are of the same order as `limit` grows."""
    comparison = fr.compare(left, right, assume, limit=limit)
    _expect(comparison.relation == "equal", comparison)


def assert_survives(theorem: Any, **options: Any) -> None:
    """Every row of `simulate(theorem, **options)` holds."""
    simulation = fr.simulate(theorem, **options)
    _expect(simulation.status == "holds", simulation)


def assert_no_countermodel(statement: str | Term, assume: Iterable[str | Term] = ()) -> None:
    """`falsify` finds models of the assumptions, and the statement survives them all."""
    result = fr.falsify(statement, assume)
    _expect(result.status == "survived" and result.models > 0, result)


def assert_computes(
    function: Callable[..., float],
    theorem: str | PathLike[str] | Result,
    points: int = 50,
    tolerance: float = 1e-9,
) -> None:
    """A function, given a bound's variables by name, returns the bound at seeded random points."""
    result = theorem if isinstance(theorem, Result) else fr.derive(theorem)
    _expect(result.status == "proved", "the theorem rests on an admitted step")
    tried = list(islice(_allowed_points(result, points * _DRAWS_FOR_A_POINT), points))
    _expect(len(tried) == points > 0, "too few points met the conditions; fix some with `.at(...)`")
    for point, bound in tried:
        value = function(**point)
        where = ", ".join(f"{name}={number}" for name, number in point.items())
        agrees = math.isclose(value, bound, rel_tol=tolerance, abs_tol=1e-300)
        _expect(agrees, f"at {where} the function gives {value}, but the bound is {bound}")


def assert_no_invalid_link(
    path: str | PathLike[str],
    assume: Iterable[Source] = (),
    integers: Iterable[str] = (),
    baseline: str | PathLike[str] | None = None,
) -> None:
    """No link of a written solution is invalid or suspect, and at least one could be checked.

    With a `baseline`, which `check-solution --update` writes, no less is checked than it records.
    """
    from fastrates.solutions.baselines import lost

    report = fr.check_solution(Path(path), assume, integers)
    statuses = {link.status for link in report.links}
    _expect(not report.mistakes and bool(statuses - {"unchecked"}), report)
    losses = [] if baseline is None else lost([report], Path(baseline))
    _expect(not losses, "\n".join(losses))


def _expect(holds: bool, evidence: object) -> None:
    if not holds:
        raise AssertionError(str(evidence))


def _allowed_points(result: Result, draws: int) -> Iterator[tuple[dict[str, float], float]]:
    """Each value has few digits, so that a failure is easy to repeat."""
    names = sorted(result.bound.free_symbols, key=str)
    for drawn in islice(samples(names, result.conditions, result.integers, is_wide=True), draws):
        point = {
            x.name: int(drawn[x]) if x.name in result.integers else float(f"{float(drawn[x]):.3g}")
            for x in names
        }
        with suppress(fr.InputError):
            yield point, result.value(**point)
