"""A link as a theorem of the kernel, under the reading that is least favourable to it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.elaboration.guesses import Role
from derivations.kernel import rules
from derivations.kernel.normal import normal
from derivations.kernel.rules import Theorem
from derivations.kernel.sorts import KernelError
from derivations.kernel.syntax import TRUE
from derivations.kernel.terms import Head, Term, substitute, variable
from derivations.tactics.directed.engine import Directed
from derivations.tactics.directed.extremes import is_inhabitation
from derivations.tactics.lemmas import foundations
from derivations.tactics.search.lemma import Lemma
from derivations.tactics.search.shapes import is_existence
from fastrates.solutions.formulas.arithmetic import shown
from fastrates.solutions.formulas.trees import head_of, keys_in
from fastrates.solutions.judging.cases import Case
from fastrates.solutions.judging.findings import DEFINED, Finding, listed, proved
from fastrates.solutions.meaning.forms import Form
from fastrates.solutions.meaning.premises import Premise
from fastrates.solutions.meaning.stances import Stance
from fastrates.solutions.meaning.statements import Statement
from fastrates.solutions.text.phrases import APART

_STEPS, _STEPS_FOR_A_LAW, _FEW_STEPS, _PATIENCE = 400_000, 110_000, 35_000, 60_000


def by_rearranging(case: Case, form: Form) -> Finding | None:
    """The sides have the same normal form."""
    return _proved(case, form, Stance(has_independence=False, is_bare=True), (), depth=None)


def by_search(
    case: Case,
    form: Form,
    depth: int,
    further: Sequence[Premise] = (),
    is_bare: bool = False,
    is_blind: bool = False,
) -> Finding | None:
    """Of the `further` premises, only those that the proof cannot do without are named.

    A search `is_blind` if no world has shown the link to be plausible, and seldom succeeds.
    """
    is_relevant = any(x.is_apart for x in case.step.descriptions(keys_in(form.link)))
    stance = Stance(is_bare=is_bare)
    apart = case.statement(form.link, stance, further) if is_relevant else None
    is_apart = apart is not None and not apart.cast.chance.is_entangled
    return _proved(case, form, replace(stance, has_independence=is_apart), further, depth, is_blind)


def _proved(
    case: Case,
    form: Form,
    stance: Stance,
    further: Sequence[Premise],
    depth: int | None,
    is_blind: bool = False,
) -> Finding | None:
    read = case.statement(form.link, stance, further)
    is_promising = case.is_self_contained and not (is_blind or _has_a_fuller(case, form))
    steps = _STEPS if is_promising else _STEPS_FOR_A_LAW if stance.is_bare else _FEW_STEPS
    if (
        read is None
        or read.cast.chance.is_entangled
        or (proof := _Proof.of(read, depth, steps)) is None
    ):
        return None
    needs = [*read.cast.needs]
    if needs:
        cautious = case.statement(form.link, replace(stance, is_cautious=True), further)
        if cautious is not None and (better := _Proof.of(cautious, depth, steps)):
            read, proof, needs = cautious, better, []
    proof.economise()
    if not proof.is_possible():
        return None
    used = [read.given[x] for x in proof.theorem.hypotheses if x in read.given]
    used.sort(key=[*read.given.values()].index)
    needs += ["the base of each power to be positive"] * proof.lacks_a_base()
    needs += [f"the sides to differ (only {read.link.text}= is shown)"] * proof.is_weak
    how = "by rearranging" if depth is None else "proved in the kernel"
    how += f" ({', '.join(reasons)})" if (reasons := proof.reasons()) else ""
    return proved(how + _source(form), [*form.used, *used], needs, [*_guesses(read, proof.theorem)])


def _has_a_fuller(case: Case, form: Form) -> bool:
    """Patience is kept for the form in which most is spelt out."""
    return any(
        len(x.used) > len(form.used) and all(y.is_sure and y.fact.defines for y in x.used)
        for x in case.forms
    )


class _Proof:
    """Its obligations say only that some means, sums and suprema exist."""

    theorem: Theorem

    def __init__(self, read: Statement, depth: int | None, steps: int) -> None:
        self._steps, self._applied = steps, dict[Theorem, Lemma]()
        self._read, self._depth, self._goal, self.is_weak = read, depth, read.claim, False
        self._facts = [] if depth is None else [*read.hypotheses, *read.conditions, *read.bases]

    @classmethod
    def of(cls, read: Statement, depth: int | None, steps: int) -> "_Proof | None":
        self = cls(read, depth, steps)
        found = self._search(read.claim, self._facts)
        if found is None and read.claim.head is Head.LT and depth is not None:
            self._goal, self.is_weak = (
                read.meaning(replace(read.link, text=f"{read.link.text}=")),
                True,
            )
            found = self._search(self._goal, self._facts)
        if found is None:
            return None
        self.theorem = found
        return self

    def _search(
        self, goal: Term, facts: Sequence[Term], depth: int | None = None
    ) -> Theorem | None:
        try:
            if self._depth is None and depth is None:
                return rules.arith(goal) if normal(goal) in (normal(TRUE), TRUE) else None
            search = Directed(steps=self._steps, patience=min(_PATIENCE, self._steps // 3))
            levels = (self._depth or 0) if depth is None else depth
            proof = search.prove(goal, tuple(map(rules.assume, facts)), levels)
            self._applied |= search.applied
        except (KernelError, RecursionError, ValueError):  # SymPy may refuse an unevaluated term
            return None
        if proof is None or proof.trusted:
            return None
        is_whole = all(is_existence(x) or is_inhabitation(x) for x in proof.obligations)
        return proof if is_whole else None

    def reasons(self) -> list[str]:
        """The lemmas in it that a marker would name."""
        used = (self._applied[x] for x in self.theorem.nodes() if x in self._applied)
        return sorted({x.name for x in used if x not in foundations.topic.lemmas})

    def economise(self) -> None:
        """Drop each premise that is not sure, if the proof can do without it."""
        doubtful = [x for x, premise in self._read.given.items() if not premise.is_sure]
        for spare in reversed(doubtful):
            if spare in self.theorem.hypotheses:
                rest = [
                    x
                    for x in self._facts
                    if x is not spare and (x in self.theorem.hypotheses or x not in doubtful)
                ]
                self.theorem = self._search(self._goal, rest) or self.theorem

    def is_possible(self) -> bool:
        """Anything follows from a contradiction, and the opposite of the link would too."""
        used = [x for x in self._facts if x in self.theorem.hypotheses]
        absurdities = (~self._goal, used), (~TRUE, [*map(_at_one_point, used)])
        return not used or not any(self._search(*each, 0) for each in absurdities)

    def lacks_a_base(self) -> bool:
        known = [*self._read.hypotheses, *self._read.conditions]
        sure = [x for x in known if x not in self._read.given or self._read.given[x].is_sure]
        sure += [x for x in known if x in self.theorem.hypotheses]
        return self._depth is not None and not all(
            self._search(x, sure, 0) for x in self._read.bases
        )


def _at_one_point(fact: Term) -> Term:
    """What holds at every outcome or member, at one that is the same for all facts."""
    while fact.head is Head.FORALL:
        x, body = fact.args
        fact = substitute(body, {x: variable("any point", x.sort)})
    return fact


def _source(form: Form) -> str:
    defined = [
        x.fact for x in form.used if (x.is_sure or x.stands) and x.fact.defines and x.fact.subject
    ]
    names = [
        shown(head_of(x.subject)) + (f" on line {x.place.line}" if x.place else "")
        for x in defined
        if x.subject
    ]
    return f", from the definition of {listed(names)}" * bool(names)


def _guesses(read: Statement, theorem: Theorem) -> Iterator[tuple[str, str]]:
    yield from ((guess, "guessed") for guess in read.guesses)
    yield from described(read)
    if theorem.obligations:
        yield "each mean, sum and supremum exists", "guessed"
    if not theorem.hypotheses.isdisjoint(read.conditions):
        yield DEFINED


def described(read: Statement) -> Iterator[tuple[str, str]]:
    """What was taken from words that say which names are random."""
    uses, is_used = read.cast.uses, {x.described for x in read.cast.chance.sources}
    for said in dict.fromkeys(x for name in uses.free for x in uses.descriptions(name)):
        roles = said.roles - (APART if said not in is_used else set())
        if roles - {Role.INTEGER, Role.FUNCTION} and read.cast.chance.sources:
            yield f"{', '.join(map(shown, said.names))}: {', '.join(sorted(roles))}", said.place
