"""The words and numbers in which a simulation is reported."""

import shlex
import textwrap
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import mpmath

from derivations.notation import to_text
from derivations.numerals import told_apart
from numerics.laws import Real
from numerics.simulation.claim import Claim
from numerics.simulation.experiment import Experiment
from numerics.simulation.formulas import narrowed

_WIDTH = 100


def number(value: Real | None, digits: int = 4) -> str:
    if value is None:
        return "-"
    if isinstance(value, int):
        return str(value)
    value = narrowed(value)
    return f"{value + 0:.{digits}g}" if isinstance(value, float) else mpmath.nstr(value, digits)


def apart(first: Real, second: Real) -> tuple[str, str]:
    return told_apart(first, second, number)


def settings(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {_typed(value)}" for name, value in values.items())


def wrapped(text: str, indent: int = 0) -> str:
    return textwrap.fill(
        text, _WIDTH, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False
    )


def statistic(claim: Claim, model: Experiment) -> str:
    """The number that the claim bounds."""
    is_lower, level = claim.relation == ">=", claim.stated.level
    return {
        "expectation": "the mean of {}",
        "probability": "the probability that {}",
        "confidence": f"the {level if is_lower else f'1 - {level}'} quantile of {{}}",
        "deterministic": f"the {'least' if is_lower else 'largest'} value of {{}}",
    }[claim.kind].format(model.quantity)


def command(claim: Claim, model: Experiment, seed: int = 0, trials: int = 0) -> str:
    """The command line that simulates this one model."""
    options = [(model.size, model.n), *model.settings().items()]
    runs = [(name, value) for name, value in (("trials", trials), ("seed", seed)) if value]
    return _command(claim, [*options, *_claimed(claim), *runs])


def search_command(claim: Claim) -> str:
    """The command line that searches every model."""
    assumed = [("assume", to_text(fact)) for fact in claim.assumed]
    return _command(claim, [*_claimed(claim), *assumed]) + " --worst-case"


def _claimed(claim: Claim) -> list[tuple[str, Any]]:
    options = [("result", claim.result)] if claim.result else []
    options += [] if claim.is_original else [("bound", to_text(claim.formula))]
    options += [("parts", claim.parts)] if claim.parts else []
    return options + [("drop", name) for name in sorted(claim.dropped)]


def _command(claim: Claim, options: list[tuple[str, Any]]) -> str:
    words = [word for name, value in options for word in (f"--{name}", _typed(value))]
    return shlex.join(["fastrates", "simulate", claim.source or claim.derivation.name, *words])


def _typed(value: Any) -> str:
    if isinstance(value, mpmath.mpf):
        return number(value)
    is_round = isinstance(value, int) and Decimal(f"{value:.15g}") == value
    return f"{value:.15g}" if is_round or isinstance(value, float) else str(value)
