"""The proof language: `from fastrates.proof import *`. The built-in theorems are written in it.

Here it also gets finite models: a refused step shows one, and `theorem` looks for one.
"""

import warnings
from collections.abc import Sequence
from functools import wraps
from textwrap import indent
from typing import Any

from derivations.derivation import Derivation
from derivations.kernel.sorts import REAL
from derivations.kernel.syntax import Process
from derivations.kernel.terms import Term, term
from derivations.tactics import language, refusals
from derivations.tactics.language import *
from derivations.tactics.language import __all__ as __all__
from numerics.models import World, falsify, worlds
from numerics.models.terms import symbols

_STEPS = 200_000


class NoModelWarning(UserWarning):
    """Hypotheses that cannot hold together would prove anything."""


@wraps(language.theorem)  # type: ignore[no-redef]
def theorem(*arguments: Any, **options: Any) -> Derivation:
    derivation = language.theorem(*arguments, **options)
    for hypotheses in dict.fromkeys(proof.hypotheses for proof in derivation.proofs):
        if not _has_model(sorted(hypotheses, key=lambda formula: formula.digest)):
            message = (
                f'no finite model of the hypotheses of "{derivation.title}" was found. Unless '
                "they need a large one, or an infinite one as a density does, check that they "
                "can hold together."
            )
            warnings.warn(message, NoModelWarning, stacklevel=2)
            break
    return derivation


def _has_model(hypotheses: Sequence[Term]) -> bool:
    """Chance seldom makes a process fair at all times, so one that stays at 0 is tried too."""
    still = World()
    for symbol in {x for each in hypotheses for x in symbols(each)}:
        if isinstance(symbol, Process) and symbol.result == REAL:
            still.fix(symbol, term(0))
    starts = [still, World()] if still.rules else [still]
    return any(next(worlds(hypotheses, given, steps=_STEPS), None) is not None for given in starts)


def _countermodel(claim: Term, facts: Sequence[Term]) -> str:
    result = falsify(claim, facts)
    if result.model is None:
        return ""
    return f"given only these facts, {result.reason}\n{indent(str(result.model), '    ')}".rstrip()


refusals.find_model = _countermodel
