"""The search itself. Its work is counted in the prover's steps, so it never depends on the clock.

Taking a goal apart is free, since that must end. Each use of a lemma costs one level of `depth`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from derivations.kernel import oracle, rules
from derivations.kernel import syntax as s
from derivations.kernel.normal import normal
from derivations.kernel.oracle import follows
from derivations.kernel.rules import Theorem
from derivations.kernel.terms import Head, Term, unfold
from derivations.tactics.search.asking import Asking, claims
from derivations.tactics.search.candidates import Candidate, candidates, decided, routine, signs
from derivations.tactics.search.clauses import Clause, restated
from derivations.tactics.search.equality import congruent, has_cases, rewritings, switched
from derivations.tactics.search.grounding import (
    Facts,
    bearing_on,
    distinct,
    entering,
    grounded,
)
from derivations.tactics.search.lemma import Lemma, library
from derivations.tactics.search.matching import Match, match
from derivations.tactics.search.shapes import (
    atoms,
    conditions,
    domain,
    is_existence,
    is_real,
)
from derivations.tactics.search.sums import as_two_sums
from derivations.tactics.subterms import is_numeric, subterms

DEPTH = 3
_GLANCE, _HASTE, _PATIENCE = 20_000, 60_000, 400_000  # for one question
_STEPS_AN_ATTEMPT = 1_500_000
# Most steps need little of the prover, so a depth is tried in haste before it is with patience.
_ATTEMPTS = [(_HASTE, 0), (_HASTE, 1), (_PATIENCE, 0), (_HASTE, 2), (_PATIENCE, 1), (_HASTE, DEPTH)]


class Search(Asking):
    def __init__(
        self,
        lemmas: Sequence[Lemma] = (),
        steps: int = _STEPS_AN_ATTEMPT,
        patience: int = _PATIENCE,
    ) -> None:
        """`lemmas` are tried before those of the library."""
        super().__init__(steps, patience)
        every = (clause for lemma in (*lemmas, *self._library()) for clause in lemma.clauses)
        self.clauses = [clause for clause in every if clause.searched]
        self._goal: Term | None = None  # the author's own
        self.gave_up = False  # whether a failure may be for want of steps
        self._answers: dict[tuple[Term, Facts, int, int], Theorem | None] = {}

    def _library(self) -> Sequence[Lemma]:
        return library()

    def establish(
        self, goal: Term, facts: Facts, ranges: Facts, is_false: Callable[[], bool]
    ) -> Theorem | None:
        """A step that an author wrote, which gets the prover's full patience.

        The `ranges` of the variables are often needed, and sometimes in the way. The long attempts
        are spared if it `is_false`.
        """
        if (opened := unfold(goal)).head is Head.FORALL and not any(
            normal(goal) in map(normal, subterms(fact.claim)) for fact in facts
        ):
            x, body = opened.args
            proof = self.establish(
                body, entering(x, goal, facts), entering(x, goal, ranges), is_false
            )
            return proof and restated(goal, rules.generalise(x, proof))
        if follows(goal, claims(facts), _GLANCE).proved:
            return rules.arith(goal, *facts, steps=_GLANCE)
        self._goal = opened
        ground = grounded(goal, facts)
        first, *others = dict.fromkeys([(*ground, *ranges), ground, (*facts, *ranges), facts])
        outcome = follows(goal, claims(first), _PATIENCE)
        if outcome.proved:
            return rules.arith(goal, *first, steps=_PATIENCE)
        plain = is_existence(goal) or all(map(is_numeric, (goal, *claims(ground))))
        attempts = [] if plain else _ATTEMPTS
        if proof := self._deepening(goal, (*facts, *ranges), attempts[:1]):
            return proof
        for premises in (first, *others) if outcome.exhausted else ():
            if (outcome := follows(goal, claims(premises), oracle.STEPS)).proved:
                return rules.arith(goal, *premises)
            if not outcome.exhausted:
                break
        self.gave_up = outcome.exhausted
        if proof := self._deepening(goal, (*facts, *ranges), attempts[1:2]):
            return proof
        if attempts and is_false():
            self.gave_up = False
            return None
        return self._deepening(goal, (*facts, *ranges), attempts[2:])

    def _deepening(
        self, goal: Term, facts: Facts, attempts: list[tuple[int, int]]
    ) -> Theorem | None:
        for self._patience, depth in attempts:
            self.steps_left = _STEPS_AN_ATTEMPT
            if proof := self.prove(goal, facts, depth):
                return proof
        self.gave_up |= self.exhausted
        return None

    def prove(self, goal: Term, facts: Facts, depth: int = DEPTH) -> Theorem | None:
        """The goal from the facts. That a mean exists is put off, as an obligation."""
        known = next((fact for fact in facts if normal(fact.claim) is normal(goal)), None)
        if known or is_existence(goal):
            return restated(goal, known) if known else rules.defer(goal)
        key = (goal, facts, depth, self._patience)
        if key not in self._answers and not self.exhausted:
            self._answers[key] = None
            self._handle(len(facts), asking=True)
            proof = self._attempt(unfold(goal), facts, depth)
            self._answers[key] = proof and restated(goal, proof)
            if not proof and self.exhausted:
                del self._answers[key]
        return self._answers.get(key)

    def _attempt(self, goal: Term, facts: Facts, depth: int) -> Theorem | None:
        if goal.head is Head.FORALL:
            x, body = goal.args
            proof = self.prove(body, entering(x, goal, facts), depth)
            return proof and rules.generalise(x, proof)
        if goal.head is Head.IMPLIES:
            premise, conclusion = goal.args
            supposed = rules.assume(premise)
            proof = self.prove(conclusion, (*facts, supposed), depth)
            proof = proof and rules.discharge(premise, proof)
            return proof or self.follows(goal, grounded(goal, facts))
        ground = grounded(goal, facts)
        if proof := self.follows(goal, ground):
            return proof
        if goal.head is Head.AND:
            left = self.prove(goal.args[0], facts, depth)
            right = left and self.prove(goal.args[1], facts, depth)
            return left and right and rules.arith(goal, left, right)
        return self._beyond_arithmetic(goal, facts, ground, depth)

    def _beyond_arithmetic(
        self, goal: Term, facts: Facts, ground: Facts, depth: int
    ) -> Theorem | None:
        before = ground
        self._handle(len(ground))
        if plain := self._proved(routine(self, goal, ground)):
            facts = distinct([*facts, *plain])
            ground = grounded(goal, facts)
        ground = distinct([*ground, *rewritings(goal, ground)])
        ground = distinct([*ground, *switched(goal, bearing_on(goal, ground))])
        if len(ground) > len(before) and (proof := self.follows(goal, ground)):
            return proof
        return (
            self._part_by_part(goal, facts, 0)
            or self._with_more(goal, facts, ground, depth)
            or (self._part_by_part(goal, facts, depth) if depth else None)
        )

    def _part_by_part(self, goal: Term, facts: Facts, depth: int) -> Theorem | None:
        same = congruent(self, *s.sides(goal), facts, depth) if goal.head is Head.EQ else None
        return same or self.inside(goal, facts, depth)

    def backward(
        self, goal: Term, facts: Facts, depth: int, clauses: Iterable[Clause] | None = None
    ) -> Theorem | None:
        """The goal as the conclusion of a lemma, whose premises are then proved."""
        for clause in self.clauses if clauses is None else clauses:
            matches = match(clause.claim, goal, Match()) if clause.claim.head is goal.head else ()
            found = next(filter(clause.is_settled, matches), None)
            if found and (proof := clause.apply(found, lambda p: self.prove(p, facts, depth))):
                return restated(goal, proof)
        return None

    def inside(self, goal: Term, facts: Facts, depth: int) -> Theorem | None:
        """A relation between sums or means over one domain, from the relation at each point."""
        if goal.head not in (Head.LE, Head.LT, Head.EQ) or not is_real(goal.args[0]):
            return None
        domains = dict.fromkeys(filter(None, map(domain, atoms(goal))))
        ground = grounded(goal, facts) if domains else ()
        for over in domains:
            for pointwise in as_two_sums(goal, over, claims(ground)):
                is_goal = normal(pointwise) is normal(goal)
                if not is_goal and not self.would_give(goal, ground, pointwise):
                    continue
                if goal.head is Head.EQ:
                    proof = congruent(self, *s.sides(pointwise), facts, depth)
                else:
                    comparisons = (c for c in self.clauses if c.compares_sums)
                    proof = self.backward(pointwise, facts, depth, comparisons)
                if proof and (proof := self.follows(goal, (*ground, proof))):
                    return proof
        return None

    def _with_more(self, goal: Term, facts: Facts, ground: Facts, depth: int) -> Theorem | None:
        """The goal from further facts about its atoms: first their signs, then lemmas."""
        if self.exhausted or (is_numeric(goal) and goal is not self._goal):
            return None
        usual = self._proved(signs(self, goal, facts, ground if depth else ()))
        usual += self._proved(decided(self, goal, facts, ground))
        ground = distinct([*ground, *usual])
        if (usual and (proof := self.follows(goal, ground))) or depth == 0:
            return proof if usual else None
        possible = list(candidates(self, goal, facts, ground, depth - 1))
        self._handle(len(self.clauses))
        for each in possible:
            if self.would_give(goal, ground, each.claim) and (proved := self._proved([each])):
                return self.follows(goal, (*ground, *proved))
        new = self._proved(possible)
        proof = self.prove(goal, distinct([*ground, *new]), depth - 1) if new else None
        return proof or self._by_cases(goal, facts, ground, depth - 1)

    def _by_cases(self, goal: Term, facts: Facts, ground: Facts, depth: int) -> Theorem | None:
        """The goal where an indicator is 1, and where it is 0, if that tells on other atoms."""
        if not any(atom.bound or has_cases(atom) for atom in atoms(goal)):
            return None
        for event in conditions(goal):
            if not any(self.follows(case, ground) for case in (event, ~event)):
                yes = self.prove(event >> goal, facts, depth)
                no = yes and self.prove(~event >> goal, facts, depth)
                return yes and no and rules.arith(goal, yes, no)
        return None

    def would_give(self, goal: Term, ground: Facts, *more: Term) -> bool:
        return self._entails(goal, bearing_on(goal, (*ground, *map(rules.assume, more))))

    def _proved(self, possible: Iterable[Candidate]) -> Facts:
        return tuple(proof for each in possible if (proof := each.prove()))
