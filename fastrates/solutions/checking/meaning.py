"""Whether a link's sides mean anything: they must be defined, and their factors must commute."""

from dataclasses import replace

from sympy import Mul

from derivations.notation import to_text
from fastrates.solutions.checking.bench import Bench
from fastrates.solutions.checking.caution import reason_to_hold_back
from fastrates.solutions.checking.support import Support
from fastrates.solutions.checking.verdicts import at, conditional, listed, supported, unchecked
from fastrates.solutions.links import Status, Verdict
from fastrates.solutions.terms.atoms import Atom, atoms, variables
from fastrates.solutions.text.facts import Shape
from fastrates.solutions.text.steps import Claim, Step


def never_defined(step: Step, claim: Claim, bench: Bench) -> Verdict | None:
    stated = replace(bench, conditions=())
    if bench.oracle.is_possible([*claim.conditions, *stated.known(*claim.conditions)]):
        return None
    needs = listed([to_text(condition) for condition in claim.conditions])
    message = f"it is never defined in the stated ranges: it needs {needs}"
    names = variables(*claim.conditions)
    for condition in claim.conditions:
        known = stated.known(condition)
        if not atoms(condition) and not bench.oracle.is_possible([condition, *known]):
            message = f"it needs {to_text(condition)}, which is false in all the stated range"
            doubted = any(doubt.symbols & names for doubt in step.doubts if doubt.step is None)
            point = bench.oracle.counterexample(condition, known, bench.integers)
            if (
                point is not None
                and not doubted
                and not reason_to_hold_back(step, claim, bench, set())
            ):
                return Verdict(
                    Status.INVALID, f"undefined{at(point, condition)}: {message}", (), point
                )
    return unchecked(message)


def still_needed(step: Step, claim: Claim, bench: Bench) -> Verdict | None:
    """What keeps a proved link from being valid."""
    if gaps := _gaps(claim, bench):
        return conditional(f"needs {listed(gaps)} to be defined", *gaps)
    if len(names := _multiplied_matrices(step, claim)) > 1:
        return supported(Support(needs=(f"{listed(names)} to commute",)))
    return None


def _gaps(claim: Claim, bench: Bench) -> list[str]:
    """The conditions of definedness that fail somewhere inside the stated ranges."""
    stated = replace(bench, conditions=())
    return [
        to_text(condition)
        for condition in claim.conditions
        if not atoms(condition)
        and not stated.unranged(condition)
        and bench.oracle.counterexample(condition, stated.known(condition), bench.integers)
        is not None
    ]


def _multiplied_matrices(step: Step, claim: Claim) -> list[str]:
    """Capitals in one product that the text does not give as numbers, but algebra takes so."""
    vague = {
        f.subject for f in step.facts if f.shape is Shape.VAGUE and str(f.subject)[0].isupper()
    }
    inner = [x for x in claim.symbols if isinstance(x, Atom)] if vague else []
    terms = [claim.left.value, claim.right.value, *(x.body for x in inner)]
    products = set().union(*(term.atoms(Mul) for term in terms))
    return max(
        (sorted(map(str, p.free_symbols & vague)) for p in products),
        key=lambda names: (len(names), names),
        default=[],
    )
