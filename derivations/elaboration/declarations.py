"""The variables that a subscript or a quantifier declares, with their sorts and ranges."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from derivations.elaboration.interface import Elaborator
from derivations.elaboration.patterns import plain_name
from derivations.elaboration.scopes import MisfitError, first_of
from derivations.kernel.normal import normal
from derivations.kernel.sorts import (
    BOOL,
    INTEGER,
    REAL,
    Law,
    Sort,
)
from derivations.kernel.terms import (
    Head,
    Term,
    fresh,
    term,
    variable,
)
from derivations.notation.trees import Tree, declared_by, is_dots, node


@dataclass(frozen=True)
class Declaration:
    name: Tree
    within: Tree | None  # the set or law that is named for it
    conditions: tuple[Tree, ...]


Bound = list[tuple[Term, list[Term]]]  # variables, outermost first, each with what is asked of it
Build = Callable[[Elaborator, Bound], Term]
Rule = Callable[[Elaborator, Tree, Sort | None], Term]


def _declarations(subscript: Tree, around: Tree) -> list[Declaration]:
    r"""Those of `x, y \in A`, `t = 1, \dots, T`, `0 < x < 1` or `h \in H : R(h) > 0`."""
    if subscript.kind in (":", "given"):
        *earlier, last = _declarations(subscript.parts[0], around)
        return [
            *earlier,
            Declaration(last.name, last.within, (*last.conditions, subscript.parts[1])),
        ]
    items, found = list(subscript.items), list[Declaration]()
    if any(map(is_dots, items)) and items[0].kind == "chain" and items[0].text == "=":
        name, low = items[0].parts
        within = Tree("list", (low, *items[1:]), "\\{\\}", at=low.at)
        items = [node("chain", name, within, text="in")]
    for k, item in enumerate(items):
        later = next((x for x in items[k:] if x.kind != "name"), item)
        if item.kind == "name" and later.kind == "chain" and later.parts[0].kind == "name":
            # In `x, y > 0` the range is for both. `_variables` tells when it cannot be.
            item = Tree("shared", (item, *later.parts[1:]), later.text, at=item.at)
        names = [item.parts[0]] if item.kind == "shared" else declared_by(item)
        if not names:
            raise MisfitError(item, "a variable is needed here")
        is_member = item.kind != "name" and item.text in ("in", "sim")
        conditions = () if item.kind == "name" else (item,)
        found += [Declaration(name, None, ()) for name in names[:-1]]
        found.append(Declaration(names[-1], item.parts[1] if is_member else None, conditions))
    if not found:
        raise MisfitError(around, "this needs a variable as its subscript")
    return found


def is_declaration(reader: Elaborator, subscript: Tree) -> bool:
    if subscript.kind == "chain" and subscript.text == "in":
        return True
    return subscript.kind == "name" and any(
        isinstance(x.sort, Law) for x in reader.scope.variables(subscript)
    )


def new_variable(reader: Elaborator, name: Tree, sort: Sort) -> Term:
    for x in reader.scope.variables(name):
        if x.sort == sort:
            return x
    taken = [x.meaning for x in reader.scope.bound if isinstance(x.meaning, Term)]
    return fresh(variable(plain_name(name), sort), *reader.scope.context.variables, *taken)


def _variables(
    reader: Elaborator, declared: Declaration, kinds: type[Sort], usual: Sequence[Sort]
) -> Iterator[tuple[Term, tuple[Tree, ...]]]:
    """The variables that a declaration may mean, likeliest first, and the conditions left."""
    name, within, conditions = declared.name, declared.within, declared.conditions
    known = [x for x in reader.scope.variables(name) if isinstance(x.sort, kinds)]
    if conditions and conditions[0].kind == "shared":
        # A draw is printed bare, even before a variable that has a set.
        stated = reader.scope.sets(within) if within is not None else []
        if stated and not any(x.sort in stated for x in known):
            yield from ((x, ()) for x in known if isinstance(x.sort, Law))
        conditions = (Tree("chain", conditions[0].parts, conditions[0].text, at=name.at),)
    if within is not None and (sorts := reader.scope.sets(within)):
        yield from ((new_variable(reader, name, sort), conditions[1:]) for sort in sorts)
    elif within is not None and _is_integer_range(within):
        yield new_variable(reader, name, INTEGER), conditions
    else:
        yield from ((x, conditions) for x in known)
        others = [x for x in reader.scope.context.sorts if isinstance(x, kinds) and x != BOOL]
        for sort in dict.fromkeys([*usual, *others]):
            if all(x.sort != sort for x in known):
                yield new_variable(reader, name, sort), conditions


def binding(
    reader: Elaborator,
    tree: Tree,
    build: Build,
    kinds: type[Sort] = Sort,
    usual: Sequence[Sort] = (REAL,),
) -> Term:
    """Bind the variables of a subscript, with the first sorts under which the rest makes sense."""

    def bind(outer: Elaborator, rest: list[Declaration], bound: Bound) -> Term:
        if not rest:
            return build(outer, bound)

        def attempt(x: Term, conditions: tuple[Tree, ...]) -> Term:
            inner = outer.within(outer.scope.binding(rest[0].name, x))
            asked = [*map(inner.formula, conditions)]
            low, high, _ = ends_of(x, asked)
            if low is None and high is not None and rest[0].within is None:
                raise MisfitError(tree, f"say where {plain_name(rest[0].name)} starts")
            return bind(inner, rest[1:], [*bound, (x, asked)])

        choices = _variables(outer, rest[0], kinds, usual)
        return first_of((partial(attempt, *choice) for choice in choices), rest[0].name)

    return bind(reader, _declarations(tree.parts[0], tree), [])


def _is_integer_range(within: Tree) -> bool:
    if within.kind == "list":
        return any(map(is_dots, within.parts)) or (within.text, len(within.parts)) == ("[]", 1)
    return within.is_name("N") and within.font == "bb"


def integer_range(reader: Elaborator, within: Tree) -> tuple[Term, Term | None] | None:
    r"""The ends of `[n]`, `\{1, \dots, T\}` or `\{0, 1, \dots\}`."""
    if not _is_integer_range(within):
        return None
    if within.kind == "name":
        raise MisfitError(within, r"this may start at 0 or at 1; write \{1, 2, \dots\} or the like")
    if within.text == "[]":
        return term(1), reader.term(within.parts[0], INTEGER)
    dots = next(k for k, part in enumerate(within.parts) if is_dots(part))
    first = [reader.term(part, INTEGER) for part in within.parts[:dots]]
    are_steps = all(normal(x) is normal(first[0] + k) for k, x in enumerate(first))
    if not first or not are_steps or within.parts[dots + 2 :]:
        raise MisfitError(within, r"write a range as 1, \dots, n, in steps of one")
    return first[0], next((reader.term(x, INTEGER) for x in within.parts[dots + 1 :]), None)


def ends_of(t: Term, conditions: list[Term]) -> tuple[Term | None, Term | None, list[Term]]:
    """The least and the greatest integer that some conditions allow, and the other conditions."""
    ends: list[Term | None] = [None, None]
    pending, others = conditions[::-1], []
    while pending:
        condition = pending.pop()
        if condition.head is Head.AND:
            pending += condition.args[::-1]
            continue
        is_order = condition.head in (Head.LE, Head.LT) and t in condition.args
        side = int(is_order and condition.args[0] is t)
        end = condition.args[side] if is_order else t
        if t.whole and end.whole and t not in end.free and ends[side] is None:
            ends[side] = end if condition.head is Head.LE else end - 1 if side else end + 1
        else:
            others.append(condition)
    return ends[0], ends[1], others
