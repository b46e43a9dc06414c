"""The verdict on `a = b`, `a <= b` and `a ≈ b` among numbers."""

import re
from dataclasses import replace

import sympy
from flint import arb
from sympy import Add, Expr, Symbol
from sympy.logic.boolalg import Boolean

from derivations.elaboration.guesses import Usual
from derivations.notation import evaluated, to_text
from derivations.prover import enclose
from fastrates.solutions.judging.assertion import POSES_A_PROBLEM, doubt_about, is_wanted
from fastrates.solutions.judging.findings import DEFINED, Finding, listed, proved, unchecked
from fastrates.solutions.judging.numbers.formula import LINK_STEPS, Formula, Point
from fastrates.solutions.judging.numbers.refutation import Refutation, at, values_at
from fastrates.solutions.links import Status, Verdict
from fastrates.solutions.text.sentences import Mood

_CITES_A_LAW = re.compile(
    r"\b(using|uses?|inequality|identity|fact|recall|note|observe|for (all|any|every))\b"
)
_IRRATIONAL = re.compile(r"\\(ln|log|sqrt|exp|pi)|e\^")
_MOST_OPERATIONS = 60  # in a formula that is multiplied out


def relation(left: Expr, sign: str, right: Expr) -> Boolean:
    return sympy.Rel(left, right, "==" if sign == "=" else sign, evaluate=False)


def in_numbers(formula: Formula) -> Boolean | None:
    """The link without its means and calls, if they are the same summands on both sides."""
    sides = [formula.left, formula.right]
    if formula.opaque(*sides):
        parts = [[*_summands(side)] for side in sides]
        unknown = [[x for x in each if formula.opaque(x)] for each in parts]
        gap = Add(*map(evaluated, unknown[0])) - Add(*map(evaluated, unknown[1]))
        if sympy.count_ops(gap) > _MOST_OPERATIONS or formula.opaque(gap := sympy.expand_mul(gap)):
            return None
        sides = [Add(*(x for x in each if not formula.opaque(x)), evaluate=False) for each in parts]
        sides[0] = Add(sides[0], gap, evaluate=False) if gap != 0 else sides[0]
    return relation(sides[0], formula.link.text, sides[1])


def _summands(side: Expr) -> list[Expr]:
    return [y for x in side.args for y in _summands(x)] if side.is_Add else [side]


def by_the_prover(formula: Formula, claim: Boolean) -> Finding | None:
    if undefined := _never_defined(formula):
        return undefined
    if not formula.proves(claim, steps=LINK_STEPS):
        return None
    conditions = [x for x in formula.conditions if x.free_symbols]
    unsaid = {x for x in formula.unranged if not formula.is_called_real(x)}
    stated = [x for x in conditions if not x.free_symbols & unsaid]
    verdicts = {
        x: formula.ask(x, formula.sure, formula.integers) for x in stated if not formula.opaque(x)
    }
    gaps = [
        to_text(x) for x, found in verdicts.items() if found is not None and found.counterexample
    ]
    found = formula.finding("by algebra" + ", where it is defined" * bool(gaps), None, *gaps)
    is_presumed = any(x not in verdicts for x in conditions)
    return replace(found, guesses=[*found.guesses, *[DEFINED] * is_presumed])


def _never_defined(formula: Formula) -> Finding | None:
    if formula.is_possible([*formula.known, *formula.conditions]):
        return None
    step, stated = formula.step, [x for x, premise in formula.sure.items() if not premise.is_usual]
    for condition in (x for x in formula.conditions if not formula.is_possible([x, *stated])):
        message = f"it needs {to_text(condition)}, which is false in all the stated range"
        found = formula.ask(condition, stated, formula.integers)
        is_doubted = step.guessed or not step.is_certain or any(x.step is None for x in step.doubts)
        is_doubted |= not condition.free_symbols  # 0 log 0 and 1/0 are conventions, never slips.
        if is_doubted or doubt_about(step, formula.link, True) or formula.opaque(condition):
            return unchecked(message)
        if found is not None and found.counterexample is not None:
            point = dict(found.counterexample)
            verdict = Verdict(
                Status.INVALID, f"undefined{at(point, condition)}: {message}", (), point
            )
            return Finding(verdict, formula.finding("").facts)
    return unchecked("it is never defined in the ranges that its letters have")


def unproved(formula: Formula, claim: Boolean) -> Finding:
    """The verdict on a formula in plain numbers that has no proof from the facts in force."""
    trial = Refutation(formula, claim)
    if (needs := trial.from_doubts()) is not None:
        return formula.finding("by algebra", needs)
    if excuse := _excuse(trial):
        return excuse
    lone = trial.unexplained()
    if (is_required(formula) and lone) or _asks_for_a_count(trial):
        return required(claim)
    reason = trial.reason_to_hold_back()
    if not reason and not trial.unranged and _is_asserted(trial) and (found := _accusation(trial)):
        return found
    if is_required(formula):
        return required(claim)
    if not lone and (ranges := trial.from_ranges()):
        return formula.finding("by algebra", ranges[0], *ranges[1])
    if reason:
        return unchecked(f"it is not proved, and not accused because {reason}")
    if (refuted := trial.counterexample()) is None:
        return unchecked(
            "no proof was found, and no counterexample that fits all that the text says"
        )
    if _is_false_in_any_range(trial) and (found := _accusation(trial)):
        return found
    missing = f"no range is given for {listed(sorted(map(str, trial.unranged)))}"
    why = missing if trial.unranged else "it may be a condition and not a claim"
    return unchecked(f"it fails{at(dict(refuted.counterexample or {}), claim)}, but {why}")


# Requirements, which say what the author wants and claim nothing


def required(claim: Boolean) -> Finding:
    return proved("a requirement, not a claim", needs=[to_text(claim)])


def is_required(formula: Formula) -> bool:
    """A closing `<= delta` is what the author wants of a bound."""
    step, fresh = formula.step, formula.right.free_symbols - formula.left.free_symbols
    is_target = len(fresh) == 1 and formula.right.free_symbols == fresh
    is_target = (
        is_target and formula.is_usually(Usual.TARGET, *fresh) and formula.right.is_polynomial()
    )
    closes = step is step.chain[-1] and bool(formula.left.free_symbols)
    is_worked_out = step.sign == "=" and len(step.chain) > 1 and not fresh
    return closes and (is_target or (is_wanted(step) and not is_worked_out))


def _asks_for_a_count(trial: Refutation) -> bool:
    """A chain that opens with `m >= ...` works out the sample size that it takes."""
    formula, step, size = trial.formula, trial.step, trial.claim.lhs
    opens = len(step.chain) > 1 and step is step.chain[0] and trial.claim.rel_op in (">", ">=")
    is_size = (
        size.is_Symbol and formula.is_usually(Usual.COUNT, size) and not trial.claim.rhs.has(size)
    )
    is_tied = any(x.has(size) and (x.is_Equality or len(x.free_symbols) > 1) for x in formula.sure)
    return opens and is_size and not is_tied


# Habits of writing that are not mistakes


def _excuse(trial: Refutation) -> Finding | None:
    step, formula, claim = trial.step, trial.formula, trial.claim
    if _is_rounding(trial):
        return proved("it holds only roughly", needs=["rounding"])
    percentages = [r"\%" in side for side in (step.left, step.right)]
    in_per_cent = relation(claim.lhs, claim.rel_op, sympy.Mul(100, claim.rhs, evaluate=False))
    if percentages == [False, True] and formula.proves(in_per_cent):
        return formula.finding("by algebra", None, "the left side to be in per cent too")
    if formula.is_explicit:
        return None
    is_strict = claim.rel_op in "<>" and claim.lhs != claim.rhs
    if is_strict and formula.proves(relation(claim.lhs, f"{claim.rel_op}=", claim.rhs)):
        need = f"the sides to differ (only {claim.rel_op}= is shown)"
        return formula.finding("by algebra", None, need)
    is_in_range = trial.names and not trial.unranged and claim.rel_op != "=="
    if (
        claim.has(sympy.log)
        and not is_in_range
        and not re.search(r"\\ln|\\exp|e\^", step.left + step.right)
    ):
        for base in (2,) if trial.names else (2, 10):
            rebased = (_in_base(side, base) for side in claim.args)
            holds = formula.proves(claim.func(*rebased, evaluate=False), formula.usual)
            if holds and (claim.rel_op == "==" or not trial.from_ranges()):
                return formula.finding("by algebra", None, f"log to have base {base}")
    return None


def _in_base(term: Expr, base: int) -> Expr:
    return term.replace(sympy.log, lambda x: sympy.log(x) / sympy.log(base))


def _is_rounding(trial: Refutation) -> bool:
    """Whether the sides differ only as a rounded number does."""
    step, (left, right) = trial.step, trial.claim.args
    has_decimals = bool(re.search(r"\d\.\d|\\%|\\cdot10\^", step.left + step.right))
    is_numeric = trial.names <= {x.lhs for x in trial.formula.sure if x.is_Equality}
    found = trial.counterexample() if has_decimals or is_numeric else None
    if found is None:
        return False
    a, b = (enclose(side, found.counterexample or {}) for side in (left, right))
    for text, other in ((step.left, b), (step.right, a)) if is_numeric else ():
        if digits := re.fullmatch(r"-?[\d,]*(?:\.(\d+))?", text):
            may_be_rounded = digits[1] or (abs(a) > 10 and not other.is_integer())
            if may_be_rounded and abs(a - b) * 10 ** len(digits[1] or "") < 1:
                return True
    is_close = bool(abs(a - b) <= abs(a) / 50)
    is_irrational = not trial.names and bool(_IRRATIONAL.search(step.left + step.right))
    is_rounded = (has_decimals or is_irrational) and is_close
    return is_rounded and (is_numeric or trial.claim.rel_op == "==")


# Accusations


def _is_asserted(trial: Refutation) -> bool:
    """A relation on its own may be an equation to solve, or a condition on its variables."""
    step, formula = trial.step, trial.formula
    if len(step.chain) > 1:
        return not is_wanted(step)
    if POSES_A_PROBLEM.search(step.words):
        return False
    here = (
        x
        for x, y in formula.sure.items()
        if y.fact.sentence == step.sentence and y.fact.is_constant
    )
    are_ranged_here = not trial.names.difference(*(x.free_symbols for x in here))
    is_general = re.search(
        r"\bfor\b" if are_ranged_here else r"\bfor (all|any|every)\b", step.words
    )
    evaluates = formula.link.parts[0].kind in ("sum", "integral")
    is_given = formula.is_explicit and step.mood is not Mood.RESULT
    return bool(not trial.names or not step.has_prose or is_general or evaluates or is_given)


def _is_false_in_any_range(trial: Refutation) -> bool:
    step, claim = trial.step, trial.claim
    is_cited = bool(_CITES_A_LAW.search(step.words)) and not POSES_A_PROBLEM.search(step.words)
    is_equation = claim.rel_op == "==" and len(step.chain) == 1 and len(trial.names) == 1
    is_to_be_solved = is_equation and claim.lhs.is_polynomial() and step.has_prose and not is_cited
    if is_to_be_solved or not (_is_asserted(trial) or is_cited):
        return False
    # With no prose at all, the user's assumptions are all that there is to know.
    is_complete = not step.has_prose and any(fact.from_user for fact in step.facts)
    return is_complete or trial.fails_throughout()


def _accusation(trial: Refutation) -> Finding | None:
    if (found := trial.counterexample()) is None:
        return None
    formula, claim, point = trial.formula, trial.claim, dict(found.counterexample or {})
    values = values_at(claim.lhs, claim.rhs, point)
    message = f"false{at(point, claim)}" + ": the left side is {} and the right side is {}".format(
        *values or "  "
    ) * bool(values)
    common = sorted(map(str, formula.opaque(formula.left, formula.right)))
    notes = [
        f"leaving out {listed(common)}, on both sides" * bool(common),
        trial.few_failures(),
        _what_survives(trial),
    ]
    verdict = Verdict(Status.INVALID, "; ".join(filter(None, [message, *notes])), (), point, values)
    return Finding(verdict, formula.finding("").facts)


def _what_survives(trial: Refutation) -> str:
    claim, is_equation = trial.claim, trial.claim.rel_op == "=="
    directions = {x.text[0] for other in trial.step.chain for x in other.readings[:1]} & {"<", ">"}
    if (is_equation and len(directions) != 1) or claim.rel_op in ("<=", ">="):
        return ""
    sign = f"{directions.pop() if is_equation else claim.rel_op}="
    if not trial.formula.ask(
        relation(claim.lhs, sign, claim.rhs), trial.region, trial.formula.integers
    ):
        return ""
    return (
        f"{sign} does hold"
        + ", which is all that the chain needs, so its conclusion survives" * is_equation
    )


def _is_rounded(text: str, value: arb, written: arb) -> bool:
    """Whether a numeral is within a unit of its last digit. Closing zeros are only places."""
    numeral = re.fullmatch(
        r"-?(\d*\.\d+|\d+?(?=0*$))0*(?:\\%|\\cdot10\^.*)?", text.replace(",", "")
    )
    digits = int(numeral[1].replace(".", "")) if numeral else 0
    return bool(digits and abs(value - written) < abs(written) / max(digits, 20))


def approximated(formula: Formula) -> Finding:
    """`≈` is checked between numbers, which the text may have given to letters, or as `=`."""
    point: Point = {
        x.lhs: x.rhs
        for x in formula.sure
        if x.is_Equality and isinstance(x.lhs, Symbol) and x.rhs.is_number
    }
    if not formula.names <= point.keys() and formula.proves(
        relation(formula.left, "=", formula.right)
    ):
        return formula.finding("by algebra")
    if not formula.names <= point.keys() or not (
        values := values_at(formula.left, formula.right, point)
    ):
        return unchecked("an approximation states no error to check")
    a, b = enclose(formula.left, point), enclose(formula.right, point)
    if _is_rounded(formula.step.right, a, b) or _is_rounded(formula.step.left, b, a):
        return formula.finding(f"the sides are {values[0]} and {values[1]}, to the digits given")
    if abs(a - b) <= abs(a) / 20:
        sides = f"the sides are {values[0]} and {values[1]}"
        return formula.finding(sides, None, "an error of up to 5% to be meant")
    return unchecked(f"the sides are {values[0]} and {values[1]}, which differ by more than 5%")
