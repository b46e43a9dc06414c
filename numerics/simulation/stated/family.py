"""The worlds of a statement, as the models that a report shows or a search goes through."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from derivations.errors import InputError
from derivations.kernel.sorts import INTEGER
from derivations.kernel.terms import Head
from numerics.laws import Real
from numerics.simulation.claim import Claim
from numerics.simulation.compiled import TooLarge
from numerics.simulation.floors import Floor
from numerics.simulation.formulas import evaluate, satisfied, variables_in
from numerics.simulation.parameters import Parameter
from numerics.simulation.picks import Pick
from numerics.simulation.programs import UsersFault
from numerics.simulation.stated.casting import SCALE, TILT, Casting, NoModel
from numerics.simulation.stated.deviations import deviation_for
from numerics.simulation.stated.model import Stated
from numerics.simulation.stated.parts import Parts
from numerics.simulation.stated.rivals import choose_rival
from numerics.simulation.stated.statement import Statement
from numerics.simulation.stated.trial import adapted, anatomy_of
from numerics.simulation.trials import pilot
from numerics.simulation.verdict import Contest

_WORLDS = 48
_COMPARED = 12
_COMPARED_AT, _CONFIRMED_AT = 30, 300
_SHORTLIST = 4
_LONGEST_SEARCHED, _LARGEST_COUNTED = 300, 10**5
_LEVEL, _USUAL_TAIL = 0.05, 0.4
_LARGEST_SET = 10**5
_DEAR = 10**7  # numbers handled


class StatedFamily:
    attempts = 120
    floor: Floor | None = None

    def __init__(self, claim: Claim, parts: Any, within: tuple[float, float]) -> None:
        self._statement = statement = Statement(claim)
        self._parts = Parts.read(parts, [*statement.laws, *statement.functions])
        self._within = within
        self.size = statement.size
        self._is_cheap = statement.is_counted  # at any sample size, until a model shows otherwise
        self.attempts = StatedFamily.attempts // (1 if statement.is_counted else 3)
        self.sizes: Sequence[int] = (10, 30, 100, 300, 1000) if statement.has_size else (1,)
        self.variables: Sequence[str] = [self.size, *anatomy_of(claim).letters]
        self.parameters: Mapping[str, Parameter] = {
            SCALE: Parameter(SCALE, 1e-8, 1e8),
            **{
                name: _parameter(name, x)
                for name, x in statement.letters.items()
                if name != self.size
            },
            "model": Parameter("model", 0, 10**9, whole=True),
            **({TILT: Parameter(TILT, 0, 1e12)} if statement.laws else {}),
            "n": Parameter(self.size, 1, 10**12, whole=True),
        }
        self.adapted(claim)

    def adapted(self, claim: Claim) -> Claim:
        self._claim = adapted(claim)
        self._casting = Casting(self._statement, self._parts, claim.dropped)
        self._chosen: dict[Any, Mapping[str, Any]] = {}
        return self._claim

    def droppable(self) -> Collection[str]:
        return [each.name for each in self._claim.stated.hypotheses if each.name]

    def explore(self, pick: Pick) -> None:
        longest = _LARGEST_COUNTED if self._is_cheap else _LONGEST_SEARCHED
        n = pick.scale("n", 1, longest) if self._statement.has_size else pick.among("n", 1)
        if "n" in pick.scales and not self._is_cheap:
            n = pick.values["n"] = min(n, longest)
        pick.among("model", *range(_WORLDS))
        if self._statement.laws and pick.whether(TILT):
            pick.scale(TILT, 0.3 / n**0.5, 30 * n)
        if pick.whether(SCALE) and pick.whether(f"a far {SCALE}"):
            pick.scale(SCALE, 1e-8, 1e8)
        for name in self._statement.free_sizes:
            pick.among(name, 1, 2, 2, 3, 4, 8, 16, 64)
        for name in self._statement.loose:
            if name == self._claim.stated.level and self._claim.stated.kind == "confidence":
                pick.scale(name, 0.001, 0.9)
            elif name != self._statement.deviation:  # It is that of an average, or of a sum.
                pick.scale(name, 0.1 / n**0.5, 4 * n**0.5)
        if (deviation := self._statement.deviation) is not None:
            others = {x: value for x, value in pick.values.items() if x != "n"}
            # The theorem's bound runs from nearly 1 to exp(-20).
            pick.along(deviation, lambda x: self._deviation(n, others, math.exp(-0.05 * 400**x)))

    def build(self, **values: Any) -> Stated:
        n = values.pop("n")
        if "model" not in values or not values.keys() >= set(self._statement.loose):
            if (key := tuple(sorted(values.items()))) not in self._chosen:
                self._chosen[key] = self._most_telling(values)
            return self._model(n, self._at(n, self._chosen[key]))
        return self._model(n, values)

    def _at(self, n: int, values: Mapping[str, Any]) -> Mapping[str, Any]:
        """With a deviation that is unlikely. That of a sum must grow with n to stay so."""
        if (name := self._statement.deviation) is None or name in values:
            return values
        sizes = dict.fromkeys([n, _COMPARED_AT if self._statement.has_size else n])
        at = {size: self._deviation(size, values, _USUAL_TAIL) for size in sizes}
        found = at[n] if at[max(at)] > at[min(at)] else at[[*at][-1]]
        return {**values, name: float(f"{found:.2g}")}

    def _deviation(self, n: int, values: Mapping[str, Any], level: float) -> float:
        """The deviation at which the theorem's own bound is the level, in one world."""
        stated, name = self._claim.stated, self._statement.deviation
        needs = [x for x in stated.conditions if name in variables_in([x])]

        def bound(x: float) -> Real:
            def lookup(letter: str) -> Any:
                return x if letter == name else model.lookup(letter)

            is_claimed = all(satisfied(need, lookup) for need in needs)
            return evaluate(stated.bound, lookup) if is_claimed else -math.inf

        with suppress(NoModel, TooLarge):
            model = self._cast(n, values)
            return deviation_for(level, bound) or 1.0
        return 1.0

    def _cast(self, n: int, values: Mapping[str, Any]) -> Stated:
        letters = {name: value for name, value in values.items() if name != "model"}
        return Stated(
            n=n,
            claim=self._claim,
            statement=self._statement,
            cast=self._casting.cast(values["model"], n, letters),
            values=values,
            within=self._within,
        )

    def _model(self, n: int, values: Mapping[str, Any]) -> Stated:
        model = self._cast(n, values)
        if (rival := self._statement.rival) is not None:
            facts = [x for x in self._casting.hypotheses if rival in x.free]
            sign = -1 if self._claim.relation == ">=" else 1
            with suppress(TooLarge):
                choose_rival(model.cast.stage, model.trial, rival, facts, sign)
        was_cheap, self._is_cheap = self._is_cheap, False  # in case it is too large to run at all
        self._is_cheap = was_cheap & (model.preparation() < _DEAR)
        return model

    def _most_telling(self, fixed: Mapping[str, Any]) -> Mapping[str, Any]:
        """Of a few worlds, the one that presses hardest on a bound that says something there."""
        ranked, faults = [], []
        for number in [fixed["model"]] if "model" in fixed else range(_WORLDS):
            for values in self._variations({**fixed, "model": number}):
                try:
                    ranked.append((self._merit(values), values))
                except UsersFault:
                    raise
                except InputError as fault:
                    faults.append(fault)
            good = {values["model"] for merit, values in ranked if all(merit[:-2])}
            if not ranked and number >= _COMPARED:
                break
            if len(good) >= _COMPARED // 2 or len({x["model"] for _, x in ranked}) >= _COMPARED:
                break
        if not ranked:
            raise next((x for x in faults if not isinstance(x, NoModel)), faults[0])
        ranked.sort(key=lambda each: each[0], reverse=True)
        return self._lasting(ranked) if self._statement.has_size else ranked[0][1]

    def _lasting(self, ranked: Sequence[Any]) -> Mapping[str, Any]:
        """Of the best few, the one that still says something on a larger sample."""
        best = []
        for merit, values in ranked[:_SHORTLIST]:
            with suppress(InputError):
                later = self._merit_at(_CONFIRMED_AT, values)
                best.append(((*map(min, merit[:-1], later), later[-1] > 0, merit[-1]), values))
            if best and all(best[-1][0][:-1]):
                break
        return max(best, key=lambda each: each[0], default=ranked[0])[1]

    def _variations(self, values: dict[str, Any]) -> Iterator[dict[str, Any]]:
        """The usual values of the letters that are free to take any."""
        stated, loose = self._claim.stated, set(self._statement.loose) - values.keys()
        loose.discard(self._statement.deviation)
        if stated.kind == "confidence" and stated.level in loose:
            values, loose = values | {stated.level: _LEVEL}, loose - {stated.level}
        for value in (0.1, 0.5, 2.0, 10.0, 10_000.0) if loose else ():
            yield values | dict.fromkeys(sorted(loose), value)
        if len(loose) != 1:
            yield values

    def _merit(self, values: Mapping[str, Any]) -> tuple[Any, ...]:
        with suppress(NoModel):
            return self._merit_at(_COMPARED_AT if self._statement.has_size else 1, values)
        return self._merit_at(self.sizes[-1], values)

    def _merit_at(self, n: int, values: Mapping[str, Any]) -> tuple[Any, ...]:
        model = self._model(n, self._at(n, values))
        contest = Contest(self._claim, model)
        tally = pilot(model, 0, min(max(10**5 // model.cost(), 2), 1000))
        value = contest.exact() if model.cost() < 100 else None
        value = contest.estimate(tally) if value is None else value
        varies = tally.least < tally.most or not model.trial.drawn
        return (
            not contest.false_hypotheses,
            varies,
            all(model.cast.stage.world.size(sort) > 1 for sort in self._statement.sorts),
            contest.sign * contest.bound
            < contest.sign * contest.trivial * (0.9 if contest.sign * contest.trivial > 0 else 1),
            not model.cast.undecided,
            float(contest.strain(value)),
        )


def _parameter(name: str, meaning: Any) -> Parameter:
    if meaning.head is Head.SIZE:
        return Parameter(name, 1, _LARGEST_SET, whole=True)
    return Parameter(name, whole=meaning.sort == INTEGER)
