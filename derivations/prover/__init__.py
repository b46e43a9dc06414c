"""Real inequalities: proved, refuted at a checked point, or unknown."""

from derivations.prover.questions import enclose, entailment, entails, find_counterexample, prove
from derivations.prover.samples import samples
from derivations.prover.verdict import Entailment, Status, Verdict

__all__ = [
    "Entailment",
    "Status",
    "Verdict",
    "enclose",
    "entailment",
    "entails",
    "find_counterexample",
    "prove",
    "samples",
]
