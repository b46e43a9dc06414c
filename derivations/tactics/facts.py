"""Facts: theorems that remember how they are to be shown. `have` and `calc` make new ones.

The author states each line and names the facts that justify it; the kernel does the rest.
A fact is printed if it has a reason, and the formulas printed are the kernel's own claims.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TypeAlias

from derivations.derivation import Result
from derivations.kernel import rules
from derivations.kernel.instances import Instance
from derivations.kernel.rules import Theorem
from derivations.kernel.sorts import BOOL, KernelError, require
from derivations.kernel.syntax import power, reals, sides
from derivations.kernel.terms import Head, Term, Value, formula, make, substitute, term, unfold
from derivations.render.conventions import Conventions, following, guards
from derivations.render.formulas import latex
from derivations.tactics.refusals import StepRefused, has_countermodel, step, unproved
from derivations.tactics.search.clauses import restated
from derivations.tactics.search.engine import Search
from derivations.tactics.search.equality import chained
from derivations.tactics.search.existence import Existence
from derivations.tactics.search.grounding import about_any, grounded
from derivations.tactics.search.lemma import Lemma, of_theorem
from derivations.tactics.search.obligations import settled
from derivations.tactics.search.shapes import in_order, is_existence, is_real
from derivations.tactics.subterms import is_numeric
from derivations.tactics.written import written

By: TypeAlias = "Sequence[Fact | Result | Lemma]"
_clock = itertools.count()


@dataclass(frozen=True)
class Link:
    """One printed line."""

    theorem: Theorem
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class Fact:
    theorem: Theorem
    uses: tuple[Fact, ...] = ()
    links: tuple[Link, ...] = ()
    text: str = ""  # the prose that introduces it
    name: str = ""  # of a hypothesis
    details: Fact | None = None  # the steps that a derived rule stands for
    time: int = field(init=False, default_factory=_clock.__next__)

    @property
    def claim(self) -> Term:
        return self.theorem.claim

    @property
    def left(self) -> Term:
        return sides(self.claim)[0]

    @property
    def right(self) -> Term:
        return sides(self.claim)[1]

    def earlier(self) -> tuple[Theorem, ...]:
        """What was proved on the way to it, on no other trust than its own."""
        steps = (each.theorem for each in history(self) if each.theorem.rule != "assume")
        return tuple(dict.fromkeys(x for x in steps if x.trusted <= self.theorem.trusted))

    @property
    def is_admitted(self) -> bool:
        return any(not source for _, source in self.theorem.trusted)

    def __repr__(self) -> str:
        hypotheses = tuple(in_order(self.theorem.hypotheses))
        with following(Conventions().guarding(self.claim, hypotheses, is_provable)):
            return latex(self.claim) + r" \quad \text{(admitted, not proved)}" * self.is_admitted

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {self!r}$"

    def say(self, text: str) -> Fact:
        """Introduce this step with a sentence."""
        return replace(self, text=text)

    def because(self, reason: str) -> Fact:
        """Print this fact as one line, with a reason."""
        return replace(self, links=(Link(self.theorem, reason),))

    def quietly(self) -> Fact:
        """Leave this step out of the printed proof."""
        return replace(self, links=(), details=None)

    def __call__(self, *values: Value) -> Fact:
        """A fact "for all x", at a value of x."""
        theorem = self.theorem
        with step():
            for value in values:
                theorem = rules.instantiate(theorem, term(value))
        return Fact(theorem, (self,))

    def for_all(self, *variables: Term) -> Fact:
        """The fact for all values of variables that no hypothesis mentions."""
        theorem = self.theorem
        with step():
            for x in reversed(variables):
                theorem = rules.generalise(x, theorem)
        return Fact(theorem, (self,))

    def discharge(self, *assumptions: Fact) -> Fact:
        """Turn assumptions into the premises of an implication."""
        theorem = self.theorem
        for assumption in reversed(assumptions):
            theorem = rules.discharge(assumption.claim, theorem)
        return Fact(theorem, (self,))

    def using(self, *by: Fact | Result | Lemma) -> Fact:
        """The conclusion of an implication, whose premise follows from the facts given."""
        implication = unfold(self.claim)
        require(implication.head is Head.IMPLIES, "using", "the fact must be an implication")
        needed, conclusion = implication.args
        theorem = rules.arith(conclusion, self.theorem, premise(needed, by))
        return Fact(theorem, (self, *facts_in(by)))

    def at(self, values: Mapping[Term, Value], by: By = ()) -> Fact:
        """Choose values for free variables. What was assumed of them must follow from `by`."""
        with step():
            for x in values:
                require(x.head is Head.VARIABLE, "at", f"{x!r} must be a variable")
            instance = Instance(values={x: term(value) for x, value in values.items()})
            affected = [h for h in in_order(self.theorem.hypotheses) if h.free & values.keys()]
            # Earlier steps can show that a mean exists only while their own hypotheses stand.
            plain = all(map(is_numeric, affected))
            theorem = self.theorem if plain else settled(self.theorem, self.earlier)
            theorem = rules.specialise(theorem, instance)
        for hypothesis in affected:
            theorem = rules.cut(premise(instance(hypothesis), by), theorem)
        return Fact(theorem, (self, *facts_in(by)))

    def le(self, bound: Value | str, by: By = (), because: str = "", inside: bool = False) -> Fact:
        """Continue the chain with ≤. With `inside`, compare under the sum or expectation first."""
        return self._link(self.right <= self._read(bound, by), by, because, inside)

    def lt(self, bound: Value | str, by: By = (), because: str = "", inside: bool = False) -> Fact:
        return self._link(self.right < self._read(bound, by), by, because, inside)

    def ge(self, bound: Value | str, by: By = (), because: str = "", inside: bool = False) -> Fact:
        return self._link(self.right >= self._read(bound, by), by, because, inside)

    def eq(self, value: Value | str, by: By = (), because: str = "", inside: bool = False) -> Fact:
        return self._link(self.right.eq(self._read(value, by)), by, because, inside)

    def at_most(self, level: Value | str, by: By = (), because: str = "") -> Fact:
        """Like `le`, for comparing a probability that was computed with the one that is claimed."""
        with step(
            because or "at_most", "Is a constant, or the number of events in a union, wrong?"
        ):
            return self.le(level, by, because)

    def _read(self, step: Value | str, by: By) -> Term:
        value = written(step, [self.claim, *(fact.claim for fact in facts_in(by))])
        if isinstance(step, str):
            _require_positive_bases(value, [self, *by])
        return value

    def _link(self, claim: Term, by: By, because: str, inside: bool) -> Fact:
        with step(because or "calc"):
            return self.then(
                have(claim, [*by, *(_pointwise(claim, by) if inside else ())]), because
            )

    def then(self, link: Fact, because: str = "") -> Fact:
        """Continue the chain with a fact that starts where it ends, and with that fact's lines."""
        if link.left is not self.right:
            link = have(_relation(unfold(link.claim), self.right, link.right), [link])
        relations = [unfold(fact.claim) for fact in (self, link)]
        ordered = [relation for relation in relations if relation.head is not Head.EQ]
        one_way = len({relation.data for relation in ordered}) <= 1
        require(one_way, "calc", "a chain may not change direction")
        strongest = max(ordered or relations, key=lambda relation: relation.head is Head.LT)
        claim = _relation(strongest, self.left, link.right)
        theorem = _transitive(claim, self, link)
        added = link.links if link.links and not because else (Link(link.theorem, because),)
        # A chain that is printed absorbs its earlier lines. Any other fact is its first line.
        unlisted = not self.links and self.left is not self.right
        earlier = (Link(self.theorem, ""),) if unlisted else self.links
        return Fact(
            theorem, self.uses + link.uses, earlier + added, self.text, details=self.details
        )


def assume(claim: Term | str, name: str = "") -> Fact:
    """A hypothesis. Whatever uses it holds only under it, until it is discharged."""
    with step():
        return Fact(rules.assume(_formula(claim)), name=name)


def admit(claim: Term | str) -> Fact:
    """Take a step on trust while drafting. Every result that depends on it says so."""
    with step():
        return Fact(rules.trust(_formula(claim), "")).because("admitted")


def cite(claim: Term | str, source: str) -> Fact:
    """Take a result on the word of a source, for all values of the letters in it.

    State its conditions too, as premises. Every result that depends on it lists the source.
    """
    with step():
        require(bool(source.strip()), "cite", "a source must be named", "A draft can use `admit`.")
        return Fact(rules.trust(_formula(claim), source)).because(source.partition(" (")[0])


def calc(start: Value | str) -> Fact:
    """Open a chain, to be continued with `.le`, `.lt`, `.eq` or `.ge`."""
    start = written(start)
    return Fact(rules.arith(start.eq(start)))


def have(claim: Term | str, by: By = (), because: str = "") -> Fact:
    """Prove a claim from the facts given, by arithmetic and the library's lemmas.

    A general fact or a theorem is used at the terms that the claim mentions, and what a fact
    assumes of plain numbers may be used too.
    """
    with step(because or "have"):
        is_text = isinstance(claim, str)
        claim, facts = _formula(claim, by), facts_in(by)
        if is_text:
            _require_positive_bases(claim, by)
        given = tuple(fact.theorem for fact in facts)
        assumed = {h for each in given for h in each.hypotheses if is_numeric(h)}
        ranges = tuple(map(rules.assume, in_order(assumed - {each.claim for each in given})))
        search = Search([lemma(each) for each in by if not isinstance(each, Fact)])
        stated = [each.claim for each in (*given, *ranges)]
        # From a theorem that rests on trust, even a step with a countermodel may follow.
        is_sound = not any(isinstance(x, Result) and x.theorem.trusted for x in by)
        theorem = search.establish(
            claim, given, ranges, lambda: is_sound and has_countermodel(claim, stated)
        )
        if theorem is None and is_existence(claim):
            theorem = Existence().prove(claim, (*given, *ranges))
        if theorem is None:
            known = grounded(claim, (*given, *ranges))
            raise unproved("have", claim, [each.claim for each in known], search.gave_up)
    return Fact(theorem, facts, (Link(theorem, because),) if because else ())


@lru_cache(maxsize=1024)
def is_provable(claim: Term, known: tuple[Term, ...]) -> bool:
    try:
        have(claim, [assume(each) for each in known])
    except StepRefused:
        return False
    return True


def _require_positive_bases(stated: Term, by: By) -> None:
    """The kernel's x^y is exp(y log x), and for any other base that is not what a text says."""
    theorems = [fact.theorem for fact in facts_in(by)]
    known = in_order({x for each in theorems for x in (each.claim, *each.hypotheses)})
    for part, condition, given in guards(stated, tuple(known)):
        if part.data is power and not is_provable(condition, given):
            needed = f"its base must be positive, and {latex(condition)} does not follow"
            with step():
                raise KernelError(latex(part), needed, "Give that fact in `by`.")


def history(*facts: Fact) -> list[Fact]:
    """The facts and all that they use, in the order in which they were made."""
    seen, pending = set(facts), list(facts)
    while pending:
        unseen = set(pending.pop().uses) - seen
        seen |= unseen
        pending += unseen
    return sorted(seen, key=lambda fact: fact.time)


def facts_in(by: By) -> tuple[Fact, ...]:
    return tuple(each for each in by if isinstance(each, Fact))


def for_any(x: Term, by: By) -> By:
    """Some facts, with what they assume of a variable made their premises."""
    return [Fact(about_any(x, f.theorem), (f,)) if isinstance(f, Fact) else f for f in by]


def premise(claim: Term, by: By) -> Theorem:
    """What a rule needs. That a mean exists is put off until the theorem is stated."""
    known = (fact.theorem for fact in facts_in(by) if fact.claim is claim)
    return next(known, None) or (
        rules.defer(claim) if is_existence(claim) else have(claim, by).theorem
    )


def lemma(source: Fact | Result | Lemma) -> Lemma:
    """A fact or theorem as a general statement, for any sorts, functions and values in it."""
    if isinstance(source, Lemma):
        return source
    if not isinstance(source, Fact | Result):
        raise KernelError("by", f"{source!r} must be a fact or a theorem", "Is `assume` missing?")
    return of_theorem(getattr(source, "title", "the lemma"), source.theorem)


def summarise(proof: Fact, reason: str, by: By) -> Fact:
    """Show a derived rule as one line. Its own steps appear only when the reader asks for depth."""
    return Fact(proof.theorem, facts_in(by), (Link(proof.theorem, reason),), details=proof)


def _formula(claim: Term | str, by: By = ()) -> Term:
    around = [fact.claim for fact in facts_in(by)]
    return formula(written(claim, around, BOOL) if isinstance(claim, str) else claim)


def _relation(like: Term, left: Term, right: Term) -> Term:
    return make(like.head, (right, left) if like.data else (left, right), like.data)


def _transitive(claim: Term, first: Fact, second: Fact) -> Theorem:
    """Join two links as a fact about three letters, so that the prover need not look inside."""
    ends = (first.left, first.right, second.right)
    if any(not is_real(end) for end in ends):
        return restated(
            claim, chained(*(restated(unfold(f.claim), f.theorem) for f in (first, second)))
        )
    a, b, c = letters = reals("a b c")
    one, two, both = (
        _relation(unfold(like), *pair)
        for like, pair in ((first.claim, (a, b)), (second.claim, (b, c)), (claim, (a, c)))
    )
    instance = Instance(values=dict(zip(letters, ends, strict=True)))
    theorem = rules.specialise(rules.arith(both, rules.assume(one), rules.assume(two)), instance)
    for link, fact in ((two, second), (one, first)):
        theorem = rules.cut(restated(instance(link), fact.theorem), theorem)
    return theorem


def _pointwise(claim: Term, by: By) -> list[Fact]:
    """The relation between the bodies of two sums or means, with the prover's full patience."""
    left, right = map(unfold, claim.args)
    if not (left.head is right.head is Head.INTEGRAL and left.args[0].sort == right.args[0].sort):
        return []
    x = left.args[0]
    bodies = (left.args[1], substitute(right.args[1], {right.args[0]: x}))
    return [have(make(claim.head, bodies, claim.data), by)]
