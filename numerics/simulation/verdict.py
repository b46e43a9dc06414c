"""One model against one claim.

Each kind of theorem bounds one number: a mean, a probability, the 1 - delta quantile of a quantity
or its largest value. The claim is violated only if that number's exact value, or its whole
finite-sample interval, is on the wrong side of the bound by more than rounding error.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import mpmath

from derivations.errors import InputError
from numerics.laws import RELATIVE_ERROR, Law, Real
from numerics.simulation.claim import Claim
from numerics.simulation.experiment import Experiment
from numerics.simulation.formulas import evaluate, narrowed
from numerics.simulation.tally import Tally

FALSE_ALARM = 1e-6
"""The chance that any interval of one call misses, and so the chance of a wrong verdict."""

# A value below this may have been computed as zero.
_UNDERFLOW = 1e-300


class Status(StrEnum):
    VIOLATED = "violated"
    HYPOTHESIS_FALSE = "hypothesis-false"
    INCONCLUSIVE = "inconclusive"
    HOLDS = "holds"


@dataclass(frozen=True)
class Row:
    """The outcome at one sample size. A number too small for a float is an `mpmath.mpf`."""

    n: int
    estimate: float
    interval: tuple[float, float]
    exact: Real | None
    bound: Real
    ratio: Real | None
    """The exact value, or else the estimate, over a positive bound, each plus the offset."""
    status: Status
    vacuous: bool
    false_hypotheses: tuple[str, ...]
    trials: int
    parameters: Mapping[str, Any]
    details: Mapping[str, float]
    offset: float
    """A part of the theorem's right side that is not in `bound`, and was taken from the left."""

    @property
    def value(self) -> Real:
        low, high = self.interval
        return min(max(self.estimate, low), high) if self.exact is None else self.exact


class Contest:
    """What is certain about a claim on a model before any trial, and the verdict after some."""

    def __init__(self, claim: Claim, model: Experiment) -> None:
        claim.require_conditions(model)
        self.claim, self.model = claim.on(model), model
        if self.claim is not claim:
            self.claim.require_conditions(model)
        self.bound = evaluate(self.claim.bound, model.lookup)
        self.false_hypotheses = claim.false_hypotheses(model)
        self.is_event = claim.kind == "probability"
        self.span = (0.0, 1.0) if self.is_event else model.span()
        # A lower bound on a quantity is an upper bound on its negative.
        self.sign = -1 if claim.relation == ">=" else 1
        self.offset = model.details()[model.offset] if model.offset else 0.0

    def strain(self, value: Real) -> Real:
        """How hard a value presses on the bound: above 1 where it breaks it."""
        sides = value + self.offset, self.bound + self.offset
        above, below = _pressure(*sides), _pressure(*sides[::-1])
        return {"<=": above, ">=": below, "=": max(above, below)}[self.claim.relation]

    @property
    def trivial(self) -> float:
        """A bound that is true without any theorem."""
        if self.is_event:
            return float(self.sign > 0)
        given = self.model.trivial()
        return self.sign * math.inf if given is None else given

    def exact(self) -> Real | None:
        known = self.model.exact()
        if not isinstance(known, Law):
            return None if known is None else narrowed(known)
        if self.claim.kind in ("expectation", "probability"):
            return known.mean()
        delta = self._delta() if self.claim.kind == "confidence" else 0
        return self.sign * known.map(lambda value: self.sign * value).upper_quantile(delta)

    def estimate(self, tally: Tally) -> float:
        if self.claim.kind == "confidence":
            return self.sign * self._oriented(tally).upper_quantile(self._delta())
        if self.claim.kind == "deterministic":
            return self.sign * self._oriented(tally).most
        return tally.mean

    def status(self, low: Real, high: Real) -> Status:
        """The verdict, given that the bounded number lies between `low` and `high`."""
        if self.false_hypotheses:
            return Status.HYPOTHESIS_FALSE
        # The error of a tiny number is in proportion to its logarithm.
        depth = 1 + abs(float(mpmath.mag(self.bound))) * math.log(2) / 100 if self.bound else 1
        if self.is_event:  # A binomial tail magnifies each rounding about sqrt(n) times.
            depth *= max(1, math.sqrt(self.model.n / 1e10))
        slack = abs(self.bound) * math.expm1(min(RELATIVE_ERROR * depth, 700))
        slack += 0 if self.is_event else self.model.rounding
        floor = -math.inf if self.claim.relation == "<=" else self.bound - slack - _UNDERFLOW
        ceiling = math.inf if self.claim.relation == ">=" else self.bound + slack
        if low > ceiling or high < floor:
            return Status.INCONCLUSIVE if any(self.model.caveats().values()) else Status.VIOLATED
        return Status.HOLDS if floor <= low and high <= ceiling else Status.INCONCLUSIVE

    def row(self, tally: Tally, looks: int) -> Row:
        """The verdict after trials, as one of `looks` that share the chance of a false alarm."""
        exact, estimate = self.exact(), self.estimate(tally)
        interval = self._interval(tally, FALSE_ALARM / (2 * looks))
        if exact is None and (bracket := self.model.bracket()):
            low, high = (narrowed(min(max(end, bracket[0]), bracket[1])) for end in interval)
            interval = low, high
        model, whole = self.model, self.bound + self.offset
        row = Row(
            n=model.n,
            estimate=estimate,
            interval=interval,
            exact=exact,
            bound=self.bound,
            ratio=None,
            status=self.status(*interval) if exact is None else self.status(exact, exact),
            vacuous=self.claim.relation != "="
            and bool(self.sign * whole >= self.sign * self.trivial),
            false_hypotheses=self.false_hypotheses,
            trials=tally.trials,
            parameters=model.settings(),
            details=model.details(),
            offset=self.offset,
        )
        ratio = narrowed(mpmath.mpf(row.value + self.offset) / whole) if whole > 0 else None
        return replace(row, ratio=ratio)

    def _interval(self, tally: Tally, risk: float) -> tuple[float, float]:
        floor, ceiling = self.span
        self._require_span(tally)
        if self.is_event:
            return tally.probability_interval(risk)
        if self.claim.kind == "expectation":
            floor, ceiling = min(floor, tally.least), max(ceiling, tally.most)
            return tally.mean_at_least(floor, risk), -(-tally).mean_at_least(-ceiling, risk)
        if self.claim.kind == "confidence":
            ends = self._oriented(tally).quantile_interval(self._delta(), risk)
            low, high = sorted(self.sign * end for end in ends)
            return max(low, min(floor, tally.least)), min(high, max(ceiling, tally.most))
        if self.claim.relation == "=":
            return tally.least, tally.most
        return self.estimate(tally), self.estimate(tally)

    def _require_span(self, tally: Tally) -> None:
        floor, ceiling = self.span
        if self.is_event and not set(tally.cells) <= {0, 1}:
            raise InputError("the theorem bounds a probability, so a trial must give True or False")
        for value in (tally.least, tally.most):
            slack = RELATIVE_ERROR * abs(value) + self.model.rounding
            if not floor - slack <= value <= ceiling + slack:
                raise InputError(f"a trial gave {value:g}, outside [{floor:g}, {ceiling:g}]")

    def _oriented(self, tally: Tally) -> Tally:
        return tally if self.sign > 0 else -tally

    def _delta(self) -> float:
        level = self.claim.stated.level
        delta = float(self.model.value_of(level))
        if not 0 < delta < 1:
            raise InputError(f"{level} must lie strictly between 0 and 1, not {delta:g}")
        return delta


def _pressure(smaller: Real, larger: Real) -> Real:
    if larger > 0:
        return mpmath.mpf(smaller) / larger
    return math.inf if smaller > larger else -math.inf
