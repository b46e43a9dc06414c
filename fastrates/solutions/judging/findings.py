"""A verdict with all that it rests on, and the words in which it is given."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from fastrates.solutions.links import Status, Verdict
from fastrates.solutions.meaning.premises import Premise
from fastrates.solutions.text.facts import Fact

DEFINED = "each side is defined", "guessed"


@dataclass(frozen=True)
class Finding:
    """`guesses` are what was taken for granted of names, in words, each with its source."""

    verdict: Verdict
    facts: Sequence[Fact] = ()
    guesses: Sequence[tuple[str, str]] = field(default=())

    @property
    def status(self) -> Status:
        return self.verdict.status


def listed(items: Sequence[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)


def unchecked(reason: str) -> Finding:
    return Finding(Verdict(Status.UNCHECKED, reason))


def proved(
    how: str,
    premises: Iterable[Premise] = (),
    needs: Iterable[str] = (),
    guesses: Sequence[tuple[str, str]] = (),
) -> Finding:
    """Valid, unless it needs something, or rests on a premise that is not sure."""
    premises = [*premises]
    wanted = tuple(
        dict.fromkeys([*(str(x) for x in premises if not (x.is_sure or x.stands)), *needs])
    )
    message = "; ".join(filter(None, [how, f"needs {listed(wanted)}" * bool(wanted)]))
    verdict = Verdict(Status.CONDITIONAL if wanted else Status.VALID, message, wanted)
    return Finding(verdict, [x.fact for x in premises if x.is_sure or x.stands], guesses)
