"""A world as a few small tables of plain text."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import Any

from flint import fmpq
from pylatexenc.latex2text import LatexNodes2Text
from rich.cells import cell_len, set_cell_size

from derivations.kernel.sorts import (
    BOOL,
    INTEGER,
    REAL,
    Finite,
    Indexed,
    Joint,
    Law,
    Sort,
    Vectors,
    parts,
)
from derivations.kernel.syntax import Forecast, Process, size
from derivations.kernel.terms import Function, Term
from derivations.render.conventions import spelling
from derivations.render.formulas import latex
from derivations.render.idioms import is_counted
from numerics.models.certificates import Residue
from numerics.models.drawing import is_continuous
from numerics.models.meaning import Evaluator
from numerics.models.numbers import ends, is_narrow
from numerics.models.terms import subterms, symbols
from numerics.models.world import OutOfReach, World, is_finite

Row = tuple[str, ...]


@dataclass(frozen=True, repr=False)
class Model:
    """The `values` of single things, and `tables` whose first row names the columns."""

    values: dict[str, str]
    tables: tuple[tuple[Row, ...], ...]
    world: World = field(compare=False)

    def __repr__(self) -> str:
        lines = [", ".join(f"{name} = {value}" for name, value in self.values.items())]
        blocks = [*lines, *("\n".join(_aligned(table)) for table in self.tables)]
        return "\n\n".join(filter(None, blocks))

    def _repr_markdown_(self) -> str:
        return f"```\n{self}\n```"


def described(world: World, formulas: Sequence[Term]) -> Model:
    """The parts of a world of which some formulas speak."""
    return _Describer(world, formulas).model()


@lru_cache(maxsize=1024)
def plain(name: str) -> str:
    r"""LaTeX as text, so that `\hat\varepsilon` is ε̂."""
    return " ".join(LatexNodes2Text().latex_to_text(name).split())


def numeral(x: Any) -> str:
    """A fraction exactly, and any other number to six digits or by its ends."""
    if type(x) is fmpq and x.height_bits() <= 40:
        return str(x)
    low, high = (f"{float(end):.6g}" for end in ends(x))
    return f"about {low}" if is_narrow(x) else f"between {low} and {high}"


class _Describer:
    def __init__(self, world: World, formulas: Sequence[Term]) -> None:
        self.world, self.at = world, Evaluator(world)
        self.symbols = list(dict.fromkeys(x for each in formulas for x in symbols(each)))
        binders = (part for each in formulas for part in subterms(each) if part.bound)
        self.letters = {part.args[0].sort: _name(part.args[0]) for part in reversed(list(binders))}
        self.values: dict[str, str] = {}
        self.rows: dict[Sort, dict[str, dict[Any, str]]] = {}

    def model(self) -> Model:
        for law, weights in self.world.laws.items():
            self.rows[law] = {"probability": dict(enumerate(map(numeral, weights)))}
        # A rule may read cells that nothing else has, so its symbol comes first.
        for symbol in sorted(self.symbols, key=lambda each: each not in self.world.rules):
            if not isinstance(symbol, Sort):
                with suppress(OutOfReach):
                    self._add(symbol)
        counted = {}
        for sort, count in self.world.sizes.items():
            if isinstance(sort, Finite) and (sort in self.symbols or sort not in self.rows):
                counted[plain(latex(size(sort)))] = str(count)
        tables = tuple(self._table(sort, rows) for sort, rows in self.rows.items())
        return Model(counted | self.values, tables, self.world)

    def _add(self, symbol: Function | Term) -> None:
        domain, result = _signature(symbol)
        if symbol in self.world.rules and any(map(is_continuous, domain)):
            self._add_formulas(symbol, domain)
            return
        for args in self._arguments(symbol, domain):
            if symbol in self.world.rules:
                value = self.at.applied(symbol, args, domain, result)
            else:
                value = self.at.stored(symbol, args, result)
            if isinstance(symbol, Process) and symbol not in self.world.rules:
                seen = max(0, args[0] - isinstance(symbol, Forecast))
                args = (*args[:-1], args[-1][:seen])  # The later draws are blanks.
            labels = list(map(self._shown, args, domain))
            if isinstance(result, Indexed) and not is_finite(result.index):
                for [*_, t] in self._stored(symbol, len(domain) + 1):
                    entry = self._shown(value(fmpq(t)), result.base)
                    self._enter(result.index, _called(symbol, labels), t, entry)
            elif domain and not parts(domain[-1]) and not is_continuous(domain[-1]):
                bare = len(labels) == 1 and "#" not in _name(symbol)
                column = self.letters.get(domain[-1], "·")
                row = _called(symbol, [] if bare else [*labels[:-1], column])
                self._enter(domain[-1], row, args[-1], self._shown(value, result))
            else:
                self.values[_called(symbol, labels)] = self._shown(value, result)

    def _arguments(self, symbol: Function | Term, domain: Sequence[Sort]) -> Iterable[Any]:
        """Where a symbol was read. One that has a rule is shown at all its arguments."""
        if symbol not in self.world.rules:
            return self._stored(symbol, len(domain))
        return product(*map(self._some, domain))

    def _stored(self, symbol: Function | Term, length: int) -> list[Any]:
        return sorted({path[:length] for each, path in self.world.cells if each == symbol})

    def _some(self, sort: Sort) -> Sequence[Any]:
        if sort == INTEGER:
            return [fmpq(t) for t in range(1, self.world.horizon + 1)]
        return self.world.members(sort)

    def _add_formulas(self, symbol: Function | Term, domain: Sequence[Sort]) -> None:
        residue, names = Residue(self.world), iter("xyzuvw" * len(domain))
        options = [
            [residue.arbitrary(sort, next(names))] if is_continuous(sort) else self._some(sort)
            for sort in domain
        ]
        for args in product(*options):
            name = _called(symbol, list(map(self._shown, args, domain)))
            value = residue.applied(symbol, list(args))
            self.values[name] = self._shown(value, _signature(symbol)[1])

    def _enter(self, sort: Sort, row: str, column: Any, entry: str) -> None:
        self.rows.setdefault(sort, {}).setdefault(row, {})[int(column)] = entry

    def _table(self, sort: Sort, rows: dict[str, dict[Any, str]]) -> tuple[Row, ...]:
        columns = sorted({column for row in rows.values() for column in row})
        labels = [self._shown(column, sort) for column in columns]
        if sort == INTEGER:
            edges = {-1: "≤ -1", self.world.horizon: f"≥ {self.world.horizon}"}
            labels = [edges.get(t, label) for t, label in zip(columns, labels, strict=True)]
        corner = "outcome" if isinstance(sort, Law) else self.letters.get(sort, "")
        body = ((name, *(row.get(k, "any") for k in columns)) for name, row in rows.items())
        return ((corner, *labels), *body)

    def _shown(self, value: Any, sort: Sort) -> str:
        if isinstance(value, Term):
            return plain(latex(value))
        if value is None or callable(value):
            return "?"
        if sort in (REAL, INTEGER):
            return numeral(fmpq(value) if type(value) is int else value)
        if sort == BOOL:
            return str(bool(value)).lower()
        if isinstance(value, tuple):
            inside = [sort.first, sort.second] if isinstance(sort, Joint) else None
            each = sort.base if isinstance(sort, Indexed) else REAL
            shown = ", ".join(map(self._shown, value, inside or [each] * len(value)))
            return shown if isinstance(sort, Vectors) and len(value) == 1 else f"({shown})"
        letter = "" if is_counted(sort) else self.letters.get(sort) or plain(sort.name).lower()
        return f"{letter}{value + 1}"


def _signature(symbol: Function | Term) -> tuple[tuple[Sort, ...], Sort]:
    return (symbol.domain, symbol.result) if isinstance(symbol, Function) else ((), symbol.sort)


def _name(symbol: Function | Term) -> str:
    return plain(symbol.name if isinstance(symbol, Function) else spelling(symbol))


def _called(symbol: Function | Term, labels: Sequence[str]) -> str:
    name = _name(symbol)
    if len(labels) == 1 and labels[0].startswith("("):
        labels = [labels[0][1:-1]]
    if "#" not in name:
        return f"{name}({', '.join(labels)})" if labels else name
    placed = [f"#{k}" in name for k in range(1, len(labels) + 1)]
    for k in range(1, 10):
        name = name.replace(f"#{k}", labels[k - 1] if k <= len(labels) else "·")
    rest = [label for label, used in zip(labels, placed, strict=True) if not used]
    return f"{name}({', '.join(rest)})" if rest else name


def _aligned(table: Sequence[Row]) -> Iterator[str]:
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    for row in table:
        yield "  ".join(map(set_cell_size, row, widths)).rstrip()
