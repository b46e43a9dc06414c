"""Putting questions to the prover, within a budget of its steps."""

from derivations.kernel import rules
from derivations.kernel.oracle import follows
from derivations.kernel.rules import Theorem
from derivations.kernel.syntax import TRUE
from derivations.kernel.terms import Term
from derivations.prover import Entailment
from derivations.tactics.search.grounding import Facts, bearing_on, is_unconstrained
from derivations.tactics.search.lettering import Lettered
from derivations.tactics.subterms import is_numeric

_STEPS_TO_ASK = 2_000
_STEPS_A_FACT = 500  # to match it, or to translate it for the prover


class Asking:
    spares_obligations = True
    overdraft = 0  # steps with which to finish a proof whose parts are found

    def __init__(self, steps: int, patience: int) -> None:
        """`steps` are for all the questions, and `patience` is the most for one."""
        self.steps_left: float = steps
        self._patience = patience
        self._asked: dict[object, Entailment] = {}
        self._hopeless: dict[object, Entailment] = {}  # More patience would not help these.

    @property
    def exhausted(self) -> bool:
        return self.steps_left <= 0

    def follows(self, goal: Term, facts: Facts) -> Theorem | None:
        """The goal by arithmetic alone, with no obligation that it can do without."""
        facts = bearing_on(goal, facts)
        if not self._entails(goal, facts):
            return None
        for spare in [fact for fact in facts if fact.obligations and self.spares_obligations]:
            rest = tuple(fact for fact in facts if fact is not spare)
            facts = rest if self._entails(goal, rest) else facts
        if self._asks(goal, claims(facts)).proved:
            return rules.arith(goal, *facts, steps=self._patience)
        return Lettered(goal, facts).proof(self._patience)

    def _entails(self, goal: Term, facts: Facts) -> bool:
        if self.steps_left <= -self.overdraft:
            return False
        plain = tuple(claim for claim in claims(facts) if is_numeric(claim))
        if is_unconstrained(goal, facts) and not self._asks(~TRUE, plain).proved:
            return False
        outcome = self._asks(goal, claims(facts))
        if outcome.exhausted and (lettered := Lettered(goal, facts)).is_simpler:
            return self._asks(lettered.goal, lettered.facts).proved
        return outcome.proved

    def _asks(self, goal: Term, facts: tuple[Term, ...]) -> Entailment:
        if (goal, facts) in self._hopeless:
            return self._hopeless[goal, facts]
        if (question := (goal, facts, self._patience)) not in self._asked:
            answer = self._asked[question] = follows(*question)
            if not (answer.proved or answer.exhausted):
                self._hopeless[goal, facts] = answer
            self.steps_left -= self._asked[question].spent
            self._handle(len(facts), asking=True)
        return self._asked[question]

    def _handle(self, facts: int, asking: bool = False) -> None:
        self.steps_left -= _STEPS_A_FACT * facts + _STEPS_TO_ASK * asking


def claims(facts: Facts) -> tuple[Term, ...]:
    return tuple(fact.claim for fact in facts)
