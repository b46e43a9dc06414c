"""What a link rests on: the rules that were used, and what they still need."""

from dataclasses import dataclass
from typing import TypeAlias

from sympy.logic.boolalg import Boolean

from derivations.notation import to_text
from fastrates.solutions.text.facts import Fact

# An earlier statement or a guessed range, which a proof must name.
Extra: TypeAlias = Fact | Boolean


class Need(str):
    """A need that is a formula. If it is another line, `links` are the links that claim it."""

    statement: Boolean
    links: range

    @staticmethod
    def of(statement: Boolean, source: str = "", links: range = range(0), text: str = "") -> "Need":
        need = Need((text or to_text(statement)) + (f" ({source})" if source else ""))
        need.statement, need.links = statement, links
        return need


@dataclass(frozen=True)
class Support:
    """The rules that give a statement, and what they need that the text does not say."""

    rules: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()

    @property
    def statements(self) -> list[Boolean]:
        return [need.statement for need in self.needs if isinstance(need, Need)]

    def __add__(self, other: "Support") -> "Support":
        rules, needs = filter(None, self.rules + other.rules), self.needs + other.needs
        return Support(tuple(dict.fromkeys(rules)), tuple(dict.fromkeys(needs)))


def by(rule: str, *needs: str) -> Support:
    return Support((rule,), needs)


def cited(extra: Extra) -> Need:
    if not isinstance(extra, Fact):
        return Need.of(extra)
    links = range(0) if extra.step is None else range(extra.step, extra.step + 1)
    source = f"line {extra.place.line}" if extra.place else ""
    return Need.of(extra.relation, source, links, text=str(extra))


def naming(extras: list[Extra]) -> Support:
    return Support(needs=tuple(map(cited, _without_implied(extras))))


def _without_implied(extras: list[Extra]) -> list[Extra]:
    """Of two numeric bounds on the same side of a variable, only the stronger is kept."""
    kept: dict[object, Extra] = {}
    for extra in extras:
        if isinstance(extra, Fact) or not (extra.is_Relational and extra.rhs.is_number):
            kept[extra] = extra
            continue
        key, sign = (extra.lhs, extra.rel_op[0]), 1 if extra.rel_op[0] == ">" else -1
        earlier: Boolean = kept.setdefault(key, extra)
        if (sign * extra.rhs, len(earlier.rel_op)) > (sign * earlier.rhs, len(extra.rel_op)):
            kept[key] = extra
    return list(kept.values())
