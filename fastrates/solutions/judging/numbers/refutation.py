"""Counterexamples that the author would accept, and the reasons to hold one back."""

import re
from collections.abc import Iterable
from functools import cached_property

import sympy
from sympy import Basic, Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from derivations.elaboration.guesses import Usual
from derivations.notation import to_text
from derivations.notation.trees import Tree
from derivations.numerals import rounded, told_apart
from derivations.prover import Verdict, enclose
from fastrates.solutions.formulas.trees import free_names, key_of
from fastrates.solutions.judging.assertion import RECENT, doubt_about, doubt_about_numbers
from fastrates.solutions.judging.findings import listed
from fastrates.solutions.judging.numbers.formula import Formula, Needs, Point
from fastrates.solutions.meaning.premises import Premise
from fastrates.solutions.text.facts import Fact, Shape

SMALL_VALUES = 20
_REFUTING_STEPS = 800_000
_KINKS = (sympy.Abs, sympy.Max, sympy.Min, sympy.floor, sympy.ceiling)
_CHOOSES = re.compile(
    r"optimi[sz]|minimi[sz]|maximi[sz]|choos|choice|\bset|\btak|plug|substitut|\bpick"
)


class Refutation:
    """For a `claim` in plain numbers that was not proved from the facts in force."""

    def __init__(self, formula: Formula, claim: Boolean) -> None:
        self.formula, self.claim, self.step = formula, claim, formula.step
        self.names = claim.free_symbols
        self.unranged = formula.unranged & self.names

    @cached_property
    def region(self) -> list[Boolean]:
        """Inside every range that is stated or usual."""
        return [
            x for x in (*self.formula.known, *self.formula.granted()) if not self.formula.opaque(x)
        ]

    @property
    def has_values(self) -> bool:
        """Whether it is plain arithmetic, once each letter is given its value."""
        equations = (x for x in self.formula.sure if x.is_Equality and x.rhs.is_number)
        return self.names <= {x.lhs for x in equations}

    def from_doubts(self) -> Needs | None:
        is_degenerate = self.formula.case.is_degenerate
        doubts = {x: y for x, y in self._doubts([]).items() if not is_degenerate(y.tree)}
        usual: Needs = dict.fromkeys(self.formula.granted()) if doubts else {}
        return self.formula.needed(self.claim, usual | dict(reversed(doubts.items())))

    def from_ranges(self) -> tuple[Needs, list[str]] | None:
        """The narrower ranges in which it is proved, and the counts that must be integers."""
        formula = self.formula
        for ladder in dict.fromkeys(tuple(formula.narrow(x)) for x in (True, False)):
            needs = formula.needed(self.claim, dict.fromkeys([*ladder, *formula.granted()]))
            if needs is not None:
                return needs, []
        whole = sorted(formula.counts & self.names - formula.integers, key=str)
        if whole and formula.ask(self.claim, [*formula.known, *formula.usual], formula.counts):
            return dict(formula.usual), [f"{x} to be an integer" for x in whole]
        return None

    def _doubts(self, later: Iterable[Fact]) -> dict[Boolean, Premise]:
        doubts = self.formula.doubts(
            Premise(x.tree, x, False) for x in later if x.is_formula and x.is_plain
        )
        if self.claim.is_Relational:
            return doubts
        # An arrow often starts from a line above it, and is also about where that fails.
        facts = {x: premise.fact for x, premise in doubts.items() if premise.fact.step is None}
        return {
            x: doubts[x]
            for x, fact in facts.items()
            if fact.is_constant or fact.shape is Shape.VALUE
        }

    def counterexample(self, *further: Boolean) -> Verdict | None:
        """One that no doubt rules out. Unless the user gave the ranges, `<` may mean `≤`."""
        formula, claim = self.formula, self.claim
        region = [*self.region, *further]
        counters = (
            x for x in self.names if x in formula.counts or formula.is_usually(Usual.INDEX, x)
        )
        for x in sorted(counters, key=str) if self.step.by_induction else ():
            past_the_base = sympy.Gt(x, SMALL_VALUES)
            region += [past_the_base] * formula.is_possible([*region, past_the_base])
        region += (x for x in self._doubts(self.step.sequel) if not formula.opaque(x))
        if claim.is_Relational and claim.rel_op in "<>" and not formula.is_explicit:
            claim = sympy.Rel(*claim.args, f"{claim.rel_op}=", evaluate=False)
        found = formula.ask(claim, region, formula.counts, _REFUTING_STEPS, is_new=True)
        return found if found is not None and found.counterexample is not None else None

    def fails_throughout(self) -> bool:
        """Whether no range that the author may have had in mind would save it."""
        formula, claim = self.formula, self.claim
        if claim.rel_op == "==":
            roots = (x.base for x in claim.atoms(sympy.Pow) if x.exp.is_Rational and x.exp.q > 1)
            hides_a_sign = any(
                base.is_Add or any(x.exp.is_even and x.base.is_Add for x in base.atoms(sympy.Pow))
                for base in roots
            )
            return not hides_a_sign and not claim.has(*_KINKS)
        kinds = (Usual.COUNT, Usual.POSITIVE)
        signed = {x for x in self.unranged if not any(formula.is_usually(k, x) for k in kinds)}
        region = [x for x in self.region if x not in [sympy.Gt(y, 0) for y in signed]]
        opposite = sympy.Rel(*claim.args, claim.negated.rel_op.rstrip("=") + "=", evaluate=False)
        if formula.ask(opposite, region, formula.counts):
            return True
        # With only the sample size left open, it is enough to fail for all typical values.
        is_one_size = len(self.unranged) == 1 and formula.is_usually(
            Usual.SAMPLE_SIZE, *self.unranged
        )
        return is_one_size and bool(
            formula.ask(opposite, [*region, *formula.narrow(False)], formula.counts)
        )

    def few_failures(self) -> str:
        """Which small values fail, where all the others are proved."""
        formula = self.formula
        if len(self.names) != 1 or not self.names <= formula.counts:
            return ""
        [n] = self.names
        if not formula.ask(self.claim, [*self.region, n > SMALL_VALUES], [n]):
            return ""
        inside = (
            k for k in range(SMALL_VALUES + 1) if all(x.subs(n, k) is S.true for x in self.region)
        )
        verdicts = {k: formula.ask(self.claim, [sympy.Eq(n, k)], ()) for k in inside}
        failing = [str(k) for k, x in verdicts.items() if x is not None and x.counterexample]
        return f"it fails only for {n} = {', '.join(failing)}" if 0 < len(failing) < 9 else ""

    # Reasons to hold back

    def reason_to_hold_back(self) -> str:
        step, formula, meanings = self.step, self.formula, self.formula.arithmetic.meanings
        if step.guessed:
            return "the layout does not settle what it claims"
        if doubt := doubt_about(step, formula.link, is_exact=not self.names):
            return doubt
        if self.has_values and (doubt := doubt_about_numbers(step, formula.link)):
            return doubt
        if any(x.is_denial for x in step.doubts):
            return "it is not sure which case it is in"
        if not step.is_certain:
            return "it can be read in another way"
        if lone := self.unexplained():
            return f"{lone[0]} is on one side only, and no stated fact links it"
        if not formula.is_explicit and (
            hidden := sorted(map(str, filter(self._is_tied, self.names)))
        ):
            return f"the text says more about {listed(hidden)} than could be used"
        odd = sorted(str(x) for x in self.unranged if not _is_a_plain_number(meanings[x]))
        return f"{listed(odd)} may not be a free number" if odd and step.has_prose else ""

    def _is_tied(self, x: Symbol) -> bool:
        """Whether something that is no formula in numbers speaks of it."""
        step, name = self.step, self.formula.arithmetic.meanings[x]
        recent = (y for y in (*step.doubts, *step.sequel) if y.sentence >= step.sentence - RECENT)
        is_usual = any(self.formula.is_usually(k, x) for k in (Usual.COUNT, Usual.POSITIVE))
        for fact in (
            y for y in (*step.facts, *recent) if name in y.quantities | y.names and y.step is None
        ):
            is_value = fact.subject == name and fact.shape is Shape.VALUE
            if fact.shape in (Shape.VAGUE, Shape.RANDOM, Shape.MEMBER) and fact.subject == name:
                return True
            if not fact.is_plain and (is_value or not is_usual):
                return True
        # Unread words may relate two names, as "k of the n examples" does.
        said = step.descriptions(key_of(self.formula.arithmetic.meanings[y]) for y in self.names)
        near = [y for y in said if y.sentence >= step.sentence - 2]
        return any(
            not one.is_read
            and name in one.names
            and sum(len(y.names) for y in near if y.sentence == one.sentence) > 1
            for one in near
        )

    def unexplained(self) -> list[Symbol]:
        """The variables that appear or vanish. The author may have put in a value."""
        formula, step = self.formula, self.step
        left, right = (side.free_symbols & self.names for side in (formula.left, formula.right))
        facts = [
            x
            for x, y in formula.sure.items()
            if y.fact.from_user or y.fact.sentence >= step.sentence - RECENT
        ]
        values = {x.lhs for x in facts if x.is_Equality and len(x.free_symbols) == 1}
        appear = [x for x in right - left - values if not _connected(x, facts) & left]
        vanish = [x for x in left - right - values if not _connected(x, facts) & right]
        if not _CHOOSES.search(step.words):
            vanish = [x for x in vanish if not self._belongs_to_the_problem(x)]
        return sorted({*appear, *vanish}, key=str)

    def _belongs_to_the_problem(self, x: Symbol) -> bool:
        """Whether a variable that vanishes is no parameter that was there to be chosen."""
        formula, step, name = self.formula, self.step, self.formula.arithmetic.meanings[x]
        shapes = {fact.shape for fact in step.facts if fact.subject == name}
        is_ranged_here = any(name in x.general and x.sentence == step.sentence for x in step.facts)
        if is_ranged_here and re.search(r"\bfor (all|any|every)\b", step.words):
            return True
        is_tuned = formula.is_usually(Usual.TUNED, x)
        if step.sign != "=" and {Shape.LOWER, Shape.UPPER} <= shapes and len(step.chain) > 1:
            return formula.is_explicit or not (is_tuned or formula.is_usually(Usual.TARGET, x))
        starts = (y.parts[0] for y in step.chain[0].readings[:1])
        return formula.is_explicit and (not is_tuned or any(name in free_names(y) for y in starts))


def _is_a_plain_number(tree: Tree) -> bool:
    """Capitals may be matrices or events, and `y_i` may take two values only."""
    is_usual = tree.kind == "size" or Usual.COUNT.names(tree) or Usual.POSITIVE.names(tree)
    is_lower = tree.text.islower() and "_" not in tree.text and not tree.font
    return is_usual or (is_lower and all(x.kind == "number" for x in tree.parts))


def _connected(x: Symbol, facts: list[Boolean]) -> set[Symbol]:
    reached = {x}
    while (
        new := {y for fact in facts if fact.free_symbols & reached for y in fact.free_symbols}
        - reached
    ):
        reached |= new
    return reached


def at(point: Point, *terms: Basic) -> str:
    """The values of the variables in some terms, after a space. A point may hold others too."""
    names = sorted({x for term in terms for x in term.free_symbols} & set(point), key=str)
    return " at " + ", ".join(f"{x} = {_number(point[x])}" for x in names) if names else ""


def _number(value: Expr) -> str:
    text = to_text(value)
    return text if len(text) <= 24 else f"about {rounded(enclose(value, {}), 8)}"


def values_at(left: Expr, right: Expr, point: Point) -> tuple[str, str] | None:
    """The two values, with enough digits to tell them apart. A series or an integral has none."""
    balls = enclose(left, point), enclose(right, point)
    return told_apart(*balls) if all(x.is_finite() for x in balls) else None
