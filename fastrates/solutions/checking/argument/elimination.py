"""Put lines together: replace each quantity that one side lacks by a line's bound on it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count, islice

import sympy
from sympy import Basic, Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from fastrates.solutions.checking.argument.instances import instances
from fastrates.solutions.checking.argument.record import Sources
from fastrates.solutions.checking.bench import Bench
from fastrates.solutions.checking.linearity import linear_in
from fastrates.solutions.checking.monotony import carries, helpful_sign
from fastrates.solutions.checking.support import Need, Support
from fastrates.solutions.terms.atoms import Atom, Kind, atoms, deep_symbols, opaque, replaced_within
from fastrates.solutions.terms.expansion import as_written
from fastrates.solutions.terms.likeness import alike
from fastrates.solutions.text.facts import FLIPPED, WEAK, relation
from fastrates.solutions.text.lines import Line

MAX_LINES = 4  # in one argument
_MAX_GOALS = 8
_MAX_BOUNDS = 3  # that are tried for one quantity
_MAX_QUANTITIES = 6
_SOME_CONSTANT = Symbol("C_0")

Close = Callable[[Bench, Expr, str, Expr], Support | None]


@dataclass(frozen=True)
class _Move:
    """`part sign value`, by a line, turns one side of the goal into a harder one."""

    side: Expr
    direction: str  # of the old side to the new one
    part: Expr
    sign: str
    value: Expr
    weight: Expr  # by which the line was divided, and which must be positive
    line: Line
    stated: Boolean  # the line, as it reads for this link
    needs: tuple[str, ...]  # for it to be read so


@dataclass(frozen=True)
class _Goal:
    left: Expr
    sign: str  # "<=" or "=="
    right: Expr
    moves: tuple[_Move, ...] = ()

    @property
    def unmatched(self) -> list[Symbol]:
        """The quantities on one side only: atoms before letters, and the outermost first."""
        found = deep_symbols(self.left) ^ deep_symbols(self.right)
        outer = self.left.free_symbols | self.right.free_symbols
        return sorted(found, key=lambda x: (not isinstance(x, Atom), x not in outer, x.name))


def from_lines(
    bench: Bench, sources: Sources, left: Expr, sign: str, right: Expr, close: Close
) -> Support | None:
    """A best-first search. `close` shows what is left once the lines have been put in."""
    start = _Goal(right, "<=", left) if sign == ">=" else _Goal(left, sign, right)
    order, seen = count(), {(start.left, start.right)}
    waiting = [((0, 0), next(order), start)]
    for _ in range(_MAX_GOALS):
        if not waiting or bench.budget.is_spent:
            break
        goal = heappop(waiting)[2]
        rest = close(bench, goal.left, goal.sign, goal.right) if goal.moves else None
        if rest and (support := _justified(bench, goal)) and bench.admits(rest + support):
            return rest + support
        for new in _successors(bench, sources, goal) if len(goal.moves) < MAX_LINES else ():
            if (new.left, new.right) not in seen:
                seen.add((new.left, new.right))
                rank = sum(isinstance(x, Atom) for x in new.unmatched), len(new.unmatched)
                heappush(waiting, (rank, next(order), new))
    return None


def _justified(bench: Bench, goal: _Goal) -> Support | None:
    total = Support()
    for move in goal.moves:
        positive = Support() if move.weight.is_number else bench.holds(sympy.Gt(move.weight, 0))
        carried = carries(bench, move.side, move.direction, move.part, move.sign, move.value)
        if not (positive and carried):
            return None
        total += Support(needs=(_citation(move), *move.needs)) + positive + carried
    return total


def _citation(move: _Move) -> Need:
    fact = move.line.fact
    where = f"line {fact.place.line}" if fact.place else "given"
    is_instance = not all(map(alike, move.stated.args, fact.relation.args))
    return Need.of(move.stated, "from " * is_instance + where, move.line.links)


def _successors(bench: Bench, sources: Sources, goal: _Goal) -> Iterator[_Goal]:
    for x in goal.unmatched[:_MAX_QUANTITIES]:
        if isinstance(x, Atom) and x.kind is Kind.ORDER:
            continue
        on_left = x in deep_symbols(goal.left)
        side, direction = (goal.left, goal.sign) if on_left else (goal.right, FLIPPED[goal.sign])
        for move in islice(_moves(bench, sources, goal, x, side, direction), _MAX_BOUNDS):
            changed = replaced_within(side, {move.part: move.value})
            if not changed.has(S.NaN, S.ComplexInfinity, S.ImaginaryUnit):
                left, right = (changed, goal.right) if on_left else (goal.left, changed)
                yield _Goal(left, goal.sign, right, (*goal.moves, move))


def _moves(
    bench: Bench, sources: Sources, goal: _Goal, x: Symbol, side: Expr, direction: str
) -> Iterator[_Move]:
    present = deep_symbols(goal.left, goal.right)
    around = side.atoms(sympy.Abs, sympy.log, sympy.Pow) if isinstance(x, Atom) else set()
    parts = [*sorted((p for p in around if p.has(x)), key=str), x]
    for line in sources.about(x):
        for instance, needs in instances(line, x, bench):
            stated = _without_orders(_in_terms_of(instance, present), goal)
            if stated is None or any(move.stated == stated for move in goal.moves):
                continue
            for part in parts:
                for sign, value, weight in _bounds(stated, part):
                    helps = sign == "==" or sign == helpful_sign(side, direction, part)
                    if helps and x not in deep_symbols(value):
                        yield _Move(side, direction, part, sign, value, weight, line, stated, needs)


def _without_orders(stated: Boolean, goal: _Goal) -> Boolean | None:
    """`a = O(b)` is `a <= C b`, and serves only a link that is itself about an order."""
    orders = atoms(stated, kind=Kind.ORDER)
    if not orders:
        return stated
    if not atoms(goal.right, kind=Kind.ORDER) or atoms(stated.lhs, kind=Kind.ORDER):
        return None
    values = {x: _SOME_CONSTANT * x.body for x in orders if x.binder.domain == "O"}
    is_upper = stated.rel_op not in (">", ">=")
    return relation(stated.lhs, "<=", stated.rhs.xreplace(values)) if is_upper else None


def _in_terms_of(stated: Boolean, present: set[Symbol]) -> Boolean:
    """A line with each of its atoms spelt as the link spells it."""
    peers = sorted((x for x in present if isinstance(x, Atom)), key=str)
    same = {x: y for x in atoms(stated) if x not in present for y in peers if alike(x, y)}
    return as_written(stated, same)


def _bounds(stated: Boolean, part: Basic) -> Iterator[tuple[str, Expr, Expr]]:
    """A line solved for a part: a sign, a value, and the weight that the part had."""
    unknown = opaque("unknown", ())
    sign = WEAK.get(stated.rel_op, stated.rel_op)
    left, right = (side.doit(deep=False).xreplace({part: unknown}) for side in stated.args)
    if sign == ">=":
        left, sign, right = right, "<=", left
    signed = (left.args[0], -left.args[0]) if isinstance(left, sympy.Abs) and sign == "<=" else ()
    for small in signed or (left,):
        linear = linear_in(small - right, [unknown])
        if linear is None or (weight := linear[0][unknown]) == 0 or atoms(weight):
            continue
        is_negative = weight.could_extract_minus_sign()
        value = -linear[1] / weight
        yield (FLIPPED[sign] if is_negative else sign), value, -weight if is_negative else weight
