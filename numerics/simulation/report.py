"""What a simulation returns: its rows, as text, JSON, HTML or a plot."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from statistics import linear_regression
from typing import TYPE_CHECKING, Any

import mpmath
import numpy as np
import sympy

from derivations.notation import to_latex, to_text
from numerics.laws import Array, Real
from numerics.simulation import wording
from numerics.simulation.claim import Claim
from numerics.simulation.experiment import Experiment
from numerics.simulation.floors import Contradiction
from numerics.simulation.verdict import FALSE_ALARM, Contest, Row, Status
from numerics.simulation.wording import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False)
class Simulation:
    rows: list[Row]
    claim: Claim = field(compare=False)
    contests: Sequence[Contest] = field(compare=False)
    seed: int
    worst_case: bool
    contradiction: Contradiction | None = None

    @property
    def status(self) -> Status:
        """The gravest status of any row, unless a proved lower bound contradicts the formula."""
        if self.contradiction:
            return Status.VIOLATED
        return next(status for status in Status if any(row.status is status for row in self.rows))

    @property
    def worst_ratio(self) -> Real | None:
        """The ratio that comes closest to a violation, which says how tight the bound is."""
        ratios = [row.ratio for row in self.rows if not row.false_hypotheses]
        closest = min if self.claim.relation == ">=" else max
        return closest((ratio for ratio in ratios if ratio is not None), default=None)

    @property
    def rate(self) -> float | None:
        """The exponent of the power of n that best fits the values. A probability has none."""
        return None if self.claim.kind == "probability" else self._slopes(np.log)[0]

    @property
    def fit(self) -> str:
        """How the values and the bound fall: as powers of n or, for a chance, exponentially."""
        is_event = self.claim.kind == "probability"
        form = "exp({:.3g} {})" if is_event else "{1}^{0:.2f}"
        value, bound = self._slopes(np.asarray if is_event else np.log)
        is_exponential = self.claim.bound.has(sympy.exp) and not self._varying()
        if value is None or (is_event and not (bound and bound < 0 and is_exponential)):
            return ""
        size = self.model.size
        beside = "" if bound is None else f", against {form.format(bound, size)} for the bound"
        return form.format(value, size) + beside

    @property
    def model(self) -> Experiment:
        return self.contests[0].model

    @property
    def title(self) -> str:
        result = f" ({self.claim.result})" if self.claim.result else ""
        return f"{self.claim.derivation.name}{result}: {self.status}"

    @property
    def statistic(self) -> str:
        return wording.statistic(self.claim, self.model)

    def setting(self) -> str:
        """The model in words, with the parameters that all rows share."""
        values = f" Here {wording.settings(shared)}." if (shared := self._shared()) else ""
        return self.model.description() + values

    def _shared(self) -> dict[str, Any]:
        first, *others = (row.parameters for row in self.rows)
        return {k: v for k, v in first.items() if all(other.get(k) == v for other in others)}

    def _varying(self) -> list[str]:
        return sorted({*self.rows[0].parameters} - {*self._shared()})

    def table(self) -> list[list[str]]:
        """The header and the rows, as text."""
        # A search gives a command for each row, with all that differs between them.
        varying = [] if self.worst_case else self._varying()
        cells = [
            {
                self.model.size: str(row.n),
                **{name: number(row.parameters[name]) for name in varying},
                **{name: number(value) for name, value in row.details.items()},
                "estimate": number(row.estimate),
                "interval": "[{}, {}]".format(*(number(end, 3) for end in row.interval)),
                **dict(zip(("exact", "bound"), wording.apart(row.value, row.bound), strict=True))
                | ({"exact": "-"} if row.exact is None else {}),
                "ratio": number(row.ratio, 3),
                "status": f"{row.status}{' (vacuous)' if row.vacuous else ''}",
            }
            for row in self.rows
        ]
        header = [name for name in cells[0] if any(row.get(name) != "-" for row in cells)]
        if self.is_computed():
            header = [name for name in header if name not in ("estimate", "interval")]
        return [header, *([row.get(name, "-") for name in header] for row in cells)]

    def notes(self) -> Iterator[str]:
        rows = self.rows
        if self.claim.is_original and self.claim.stated.admitted:
            yield "The bound rests on an admitted step, so it is not proved."
        if self.contradiction:
            yield str(self.contradiction)
        if self.fit:
            yield f"Fitted rate: {self.fit}."
        if self.model.offset:
            yield f"The ratio, the rate and the plot add the {self.model.offset} to both sides."
        if self.claim.dropped:
            yield f"Dropped, so this is not the theorem: {', '.join(sorted(self.claim.dropped))}."
            if not self.worst_case and all(self.model.hypotheses().values()):
                yield "This model satisfies it anyway. A search for the worst case would not."
        if false := sorted({name for row in rows for name in row.false_hypotheses}):
            yield (
                f"Where the model fails a hypothesis ({', '.join(false)}), the theorem claims "
                "nothing, and the row neither confirms nor refutes it."
            )
        for bound in dict.fromkeys(contest.claim.bound for contest in self.contests):
            if bound != self.claim.bound:
                yield f"Where a parameter is not the proof's choice, the bound is {to_text(bound)}."
        yield from dict.fromkeys(x for contest in self.contests for x in contest.model.caveats())
        if any(row.vacuous for row in rows):
            yield "A vacuous bound is no better than what is true without any theorem."
        if any(row.status is Status.INCONCLUSIVE for row in rows):
            yield self._why_inconclusive()
        if self.worst_case and self.status is not Status.VIOLATED and self.worst_ratio is not None:
            yield f"No violation was found. The worst ratio is {number(self.worst_ratio, 3)}."
        if self.search_command():
            yield "Only this model was tried, and the formula may fail on another."
        if self.is_computed():
            yield "Nothing here is random, so each value is computed once."
            return
        fewest, most = min(row.trials for row in rows), max(row.trials for row in rows)
        trials = f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"
        yield (
            f"{trials} trial{'s' * (most > 1)} a row, seed {self.seed}. "
            f"The intervals all hold except with probability {FALSE_ALARM:g}."
        )

    def commands(self) -> list[str]:
        """After a search, the command line that reproduces each row."""
        commands = []
        for contest, row in zip(self.contests, self.rows, strict=True) if self.worst_case else ():
            if self.contradiction and row.status is not Status.VIOLATED:
                continue
            trials = row.trials if row.exact is None else 0
            commands.append(wording.command(self.claim, contest.model, self.seed, trials))
        return commands

    def search_command(self) -> str:
        """Where a user's formula survived one model, the command line that tries to break it."""
        is_tested = self.claim.is_original or self.worst_case or self.status is Status.VIOLATED
        return "" if is_tested or not self.model.attempts else wording.search_command(self.claim)

    def record(self) -> dict[str, Any]:
        """Everything as JSON values. A number that a float cannot hold is a string."""
        return {
            "name": self.claim.derivation.name,
            "result": self.claim.result,
            "status": self.status,
            "statistic": self.statistic,
            "relation": self.claim.relation,
            "bound": to_text(self.claim.bound),
            "model": self.setting(),
            "rows": [_plain(asdict(row)) for row in self.rows],
            "rate": self.rate,
            "worst_ratio": _plain(self.worst_ratio),
            "notes": list(self.notes()),
            "commands": self.commands(),
            "search": self.search_command() or None,
        }

    def plot(self) -> "Figure":
        from numerics.simulation.plot import figure

        title = self.title + (f"\nfitted rate {self.fit}" if self.fit else "")
        return figure(self.rows, self.contests, title, self.statistic, self.is_computed())

    def svg(self) -> str:
        """The plot as an `<svg>` element, ready to be placed in a page."""
        from numerics.simulation.plot import svg

        return svg(self.plot())

    def __str__(self) -> str:
        claim = f"Claim: {self.statistic} {self.claim.relation} {to_text(self.claim.bound)}"
        table = self.table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        grid = ["  ".join([*map(str.rjust, row[:-1], widths), row[-1]]) for row in table]
        lines = claim, f"Model: {self.setting()}"
        opening = [wording.wrapped(line, indent=len("Model: ")) for line in lines]
        notes = map(wording.wrapped, self.notes())
        commands = [f"To reproduce: {command}" for command in self.commands()]
        commands += [f"To search: {self.search_command()}"] if self.search_command() else []
        return "\n".join([self.title, *opening, "", *grid, "", *notes, *commands])

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from derivations.render.pages import environment

        template = environment("numerics.simulation").get_template("simulation.html")
        relation = {"<=": r"\le", ">=": r"\ge", "=": "="}[self.claim.relation]
        claim = rf"\displaystyle {relation} {to_latex(self.claim.bound)}"
        return template.render(simulation=self, claim=claim)

    def is_computed(self) -> bool:
        """Whether nothing is random, so that there is no estimate."""
        return all(row.exact is not None for row in self.rows) and not self.model.is_random

    def _slopes(self, scale: Callable[[Array], Array]) -> list[float | None]:
        """The slopes of the log of the values and of the bounds, against a function of n."""
        sizes = np.array([row.n for row in self.rows], float)
        slopes: list[float | None] = []
        for sides in zip(
            *((r.value + r.offset, r.bound + r.offset) for r in self.rows), strict=True
        ):
            if np.ptp(sizes) == 0 or min(sides) <= 0:
                slopes.append(None)
            else:
                logarithms = [float(mpmath.log(side)) for side in sides]
                slopes.append(linear_regression(scale(sizes).tolist(), logarithms).slope)
        return slopes

    def _why_inconclusive(self) -> str:
        pairs = zip(self.contests, self.rows, strict=True)
        if any(any(c.model.caveats().values()) and c.strain(row.value) > 1 for c, row in pairs):
            return "So a row that is beyond the bound is inconclusive, and not a violation."
        if self.claim.kind == "expectation" and math.inf in map(abs, self.model.span()):
            return (
                "No number of trials bounds the mean of a quantity that may be arbitrarily large: "
                "say where it lies, with `within`."
            )
        if self.claim.relation == "=":
            return "Trials can refute an equality, but never confirm one."
        return "Where the interval contains the bound, more trials may settle it."


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    is_unwieldy = isinstance(value, mpmath.mpf) or (isinstance(value, float) and math.isinf(value))
    return number(value, 12) if is_unwieldy else value
