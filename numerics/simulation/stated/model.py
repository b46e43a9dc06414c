"""One world at one size, as an experiment that runs the statement itself."""

import math
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import sympy
from flint import fmpq

from derivations.errors import InputError
from derivations.kernel.sorts import INTEGER, REAL
from derivations.kernel.terms import Head
from numerics.laws import Array, Law
from numerics.models import Evaluator, OutOfReach
from numerics.models.terms import symbols
from numerics.simulation.claim import Claim
from numerics.simulation.compiled import Machine, Spans, domains
from numerics.simulation.compiled.operations import TooLate
from numerics.simulation.compiled.spans import ANY
from numerics.simulation.compiled.stage import MOST_HELD, fraction
from numerics.simulation.experiment import Experiment
from numerics.simulation.formulas import evaluate, variables_in
from numerics.simulation.stated import words
from numerics.simulation.stated.casting import SCALE, Cast
from numerics.simulation.stated.proofs import is_proved
from numerics.simulation.stated.statement import Statement
from numerics.simulation.stated.trial import Trial, trial_of

_PROBES = 2
_MOST_WORK = 10**7
_MOST_FOR_EXACT = 2 * 10**7
_USUAL_WORK = 3 * 10**7
_FEWEST_TRIALS, _EXACT_STEPS = 1000, 2000
_SENT = {"n", "cast", "trial"}


class Stated(Experiment):
    claim: Claim
    statement: Statement
    cast: Cast
    values: Mapping[str, Any]
    """What the user, or the search, chose."""
    within: tuple[float, float]

    __eq__, __hash__ = object.__eq__, object.__hash__

    def __getstate__(self) -> dict[str, Any]:
        """A worker needs the trial, and not what was remembered while it was planned."""
        return {name: value for name, value in vars(self).items() if name in _SENT}

    @property
    def size(self) -> str:  # type: ignore[override]
        return self.statement.size

    @property
    def quantity(self) -> str:  # type: ignore[override]
        return words.quantity(self.claim)

    @property
    def rounding(self) -> float:  # type: ignore[override]
        ends = (abs(end) if abs(end) < 1e6 else 1 for end in self.span())
        return 1e-12 * max(1, *ends, (1000 * self.values.get(SCALE, 0)) ** 2)

    def description(self) -> str:
        return words.description(self.statement, self.cast)

    @cached_property
    def _machine(self) -> Machine:
        return Machine(self.cast.stage)

    @cached_property
    def trial(self) -> Trial:
        stage, statement = self.cast.stage, self.statement
        return trial_of(self.claim, stage.rewriter, statement.random, self.cast.densities)

    def draw(self, rng: np.random.Generator, trials: int) -> Array:
        return self._run(self._machine, rng, trials)

    def _run(self, machine: Machine, rng: np.random.Generator, trials: int) -> Array:
        given = self.trial.draw(machine.stage, rng, trials)
        return _definite(np.broadcast_to(machine(self.trial.quantity, given), trials))

    @cached_property
    def _probed(self) -> Machine:
        """A machine that has run a few trials, and so knows what one takes."""
        while True:
            machine = Machine(self.cast.stage)
            machine.budget = 10 * _MOST_WORK * _PROBES
            try:
                self._run(machine, np.random.default_rng(0), _PROBES)
            except TooLate:
                if machine.stage.latest > MOST_HELD:
                    raise
                machine.stage.latest *= 2
                continue
            # What does not depend on the draws is now known, and will cost nothing again.
            machine.prepared, machine.work, machine.steps = machine.work, 0, 0
            self._run(machine, np.random.default_rng(0), _PROBES)
            machine.budget = math.inf
            return machine

    @cached_property
    def _costs(self) -> tuple[int, int, int]:
        machine = self._probed
        return int(machine.work / _PROBES) + machine.held, machine.held, machine.steps

    def cost(self) -> int:
        return self._costs[0]

    def preparation(self) -> float:
        """The numbers that were handled once, before any trial."""
        return self._probed.prepared

    def block(self) -> int:
        cost, held, steps = self._costs
        # A recursion takes a step of Python for each round, however many trials share it.
        return max(min(2**24 // held, 2**13), 1) if steps else max(min(2**21 // cost, 2**16), 1)

    def usual_trials(self) -> int:
        return min(max(_USUAL_WORK // self.cost(), 20), 100_000) if self.trial.drawn else 1

    @property
    def is_random(self) -> bool:
        return bool(self.trial.drawn)

    def is_usual(self) -> bool:
        if not self.trial.drawn or self.exact() is not None:
            return True
        if self.usual_trials() < _FEWEST_TRIALS:
            return False
        if self.claim.kind not in ("expectation", "probability"):
            return True
        low, high = (0, 1) if self.claim.kind == "probability" else self.span()
        # An interval is never much narrower than this.
        blur = 20 * (high - low) / self.usual_trials()
        return bool(blur < abs(evaluate(self.claim.bound, self.lookup)) / 3)

    @cached_property
    def _law(self) -> Law | None:
        machine, quantity, cost = self._probed, self.trial.quantity, self.cost()
        if not self.trial.drawn:
            return Law.of([_definite(machine(quantity))], [1])
        x, *others = self.trial.drawn
        every = None if others else domains.outcomes(machine.stage, x, quantity)
        if every is None or every.size * cost > _MOST_FOR_EXACT or every.masses is None:
            return None
        return Law.of(_definite(machine(quantity, {x: every})), every.masses)

    def exact(self) -> Law | None:
        return None if self._errors else self._law

    @cached_property
    def _span(self) -> tuple[float, float]:
        low, high = Spans(self._probed)(self.trial.quantity, self.trial.spans)
        return max(low, self.within[0]), min(high, self.within[1])

    def span(self) -> tuple[float, float]:
        return self._span

    def trivial(self) -> float | None:
        if self.trial.drawn and self.claim.kind != "deterministic":
            return self.span()[self.claim.relation != ">="]
        # With its letters unknown, only the form of the quantity limits it.
        letters = dict.fromkeys(self.trial.quantity.free, ANY)
        is_open = any(x.sort in (REAL, INTEGER) for x in letters)
        span = Spans(self._probed)(self.trial.quantity, letters) if is_open else ANY
        return span[self.claim.relation != ">="]

    @cached_property
    def _errors(self) -> frozenset[int]:
        return Spans(self._probed).errors(self.trial.quantity, self.trial.spans)

    def hypotheses(self) -> dict[str, bool]:
        names = self.statement.hypotheses
        return dict.fromkeys(names.values(), True) | {names[x]: False for x in self.cast.false}

    @cached_property
    def _unshown(self) -> list[str]:
        """The hypotheses that running left open, and that no proof settles either."""
        stage, names = self.cast.stage, self.statement.hypotheses
        return [
            names.get(hypothesis, "")
            for clause, hypothesis in self.cast.undecided.items()
            if not is_proved(clause, stage)
        ]

    def caveats(self) -> dict[str, bool]:
        found = dict.fromkeys(map(words.unshown, self._unshown), True)
        if self._errors:
            harmless = {"<=": {-1}, ">=": {1}}.get(self.claim.relation, set())
            found[words.approximate(self._errors)] = not self._errors <= harmless
        return found | {words.estimated(name): True for name in sorted(self._estimated)}

    def lookup(self, name: str) -> Any:
        if name == self.size:
            return self.n
        if name not in self._numbers:
            if name not in self.statement.letters and name in self.choices():
                return self.choices()[name]
            self._numbers[name] = self._number(name)
        return self._numbers[name]

    @cached_property
    def _numbers(self) -> dict[str, Any]:
        return {}

    def _number(self, name: str) -> Any:
        if (meaning := self.statement.letters.get(name)) is None:
            raise InputError(f"{name} has no one value in this statement")
        if self.cast.stage.programs.keys().isdisjoint(symbols(meaning)):
            with suppress(OutOfReach):  # Rounding could turn a gap of 0 into a tiny one.
                value = Evaluator(self.cast.stage.world, steps=_EXACT_STEPS).value(meaning)
                if type(value) is fmpq and value.height_bits() < 1000:
                    return Fraction(int(value.p), int(value.q))
        formula = self.cast.stage.rewriter(meaning)
        machine = Machine(self.cast.stage)
        machine.budget = 10 * _MOST_WORK
        value = _definite(machine(formula))
        if machine.inexact:
            self._estimated.add(name)
        return Fraction(str(fraction(value)))

    @cached_property
    def _estimated(self) -> set[str]:
        return set()

    def choices(self) -> Mapping[str, sympy.Expr]:
        return self.claim.derivation.quantities

    def settings(self) -> dict[str, Any]:
        return dict(self.values)

    def details(self) -> dict[str, float]:
        shown = variables_in([self.claim.formula, self.claim.bound]) & self.statement.letters.keys()
        shown |= {x for x, value in self.statement.letters.items() if value.head is Head.VARIABLE}
        numbers = {x: self.lookup(x) for x in sorted(shown - {self.size, *self.values})}
        return {x: int(y) if y == int(y) else float(y) for x, y in numbers.items()}


def _definite(values: Array) -> Array:
    if not np.isfinite(values).all():
        raise InputError("in this model the quantity is undefined, or too large for a float")
    return values
