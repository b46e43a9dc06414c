"""The meaning of whatever binds a variable: quantifiers, sums, products and optima."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce
from operator import and_

from derivations.elaboration.declarations import Bound, Rule, binding, ends_of, new_variable
from derivations.elaboration.interface import Elaborator
from derivations.elaboration.scopes import MisfitError, first_of
from derivations.kernel import syntax
from derivations.kernel.sorts import (
    INTEGER,
    REAL,
    Array,
    Countable,
    Finite,
    Indexed,
    Sort,
    widened,
)
from derivations.kernel.terms import (
    Head,
    Term,
    fresh,
    substitute,
    term,
    variable,
)
from derivations.notation.trees import Tree, node
from derivations.notation.vocabulary import INFINITY
from derivations.render import idioms

# Quantifiers


def _quantified(reader: Elaborator, tree: Tree, _: Sort | None) -> Term:
    def build(inner: Elaborator, bound: Bound) -> Term:
        claim = inner.formula(tree.parts[1])
        for x, conditions in reversed(bound):
            if tree.kind == "forall":
                claim = syntax.forall(x, reduce(and_, conditions) >> claim if conditions else claim)
            else:
                claim = syntax.exists(x, reduce(and_, [*conditions, claim]))
        return claim

    return binding(reader, tree, build)


# Sums and products


def _limits(tree: Tree) -> tuple[Tree, Tree, Tree] | None:
    """The variable and the ends of a range that is written below and above."""
    below, above, _ = tree.parts
    if above.kind == "blank":
        return None
    if below.kind != "chain" or below.text != "=" or below.parts[0].kind != "name":
        raise MisfitError(tree, "write a range as i = 1 below, and its end above")
    return below.parts[0], below.parts[1], above


def _ranging(build: Callable[[Tree, Elaborator, Bound], Term], kinds: type[Sort] = Sort) -> Rule:
    def rule(reader: Elaborator, tree: Tree, _: Sort | None) -> Term:
        made = partial(build, tree)
        if (limits := _limits(tree)) is None:
            has_range = tree.parts[0].kind != "name"
            usual = [REAL] if kinds is Sort else [INTEGER] * has_range
            return binding(reader, tree, made, kinds, usual)
        name, low, high = limits
        first = reader.term(low, INTEGER)
        last = None if high.is_name(*INFINITY) else reader.term(high, INTEGER)

        def attempt(sort: Sort) -> Term:
            t = new_variable(reader, name, sort)
            t = fresh(t, first, first if last is None else last)
            conditions = [first <= t, *([] if last is None else [t <= last])] if t.whole else []
            return made(reader.within(reader.scope.binding(name, t)), [(t, conditions)])

        sorts: list[Sort] = [INTEGER]
        if first is term(1) and last is not None and last.head is Head.SIZE:
            known = [x.sort for x in reader.scope.variables(name)]
            is_time = INTEGER in known and last.data not in known
            if idioms.is_counted(last.data):
                sorts.insert(int(is_time), last.data)
        return first_of((partial(attempt, sort) for sort in sorts), tree)

    return rule


def _total(tree: Tree, reader: Elaborator, bound: Bound) -> Term:
    body = reader.quantity(tree.parts[2])
    for x, conditions in reversed(bound):
        low, high, others = ends_of(x, conditions)
        if x.whole and low is None and tree.parts[0].kind != "name" and tree.parts[0].text != "in":
            raise MisfitError(tree, "say where this sum starts")
        if x.whole and tree.parts[0].kind == "name":
            raise MisfitError(tree, "this sum needs limits")
        asked = conditions if low is None or high is None else others
        body = syntax.indicator(reduce(and_, asked)) * body if asked else body
        body = syntax.total(x if low is None or high is None else (x, low, high), body)
    return body


def _product(tree: Tree, reader: Elaborator, bound: Bound) -> Term:
    body = reader.number(tree.parts[2])
    for x, conditions in reversed(bound):
        low, high, others = ends_of(x, conditions)
        body = syntax.when(reduce(and_, others), body, 1) if others else body
        if isinstance(x.sort, Finite):
            t = fresh(variable(x.data[0], INTEGER), body)
            low, high, body = (
                term(1),
                syntax.size(x.sort),
                substitute(body, {x: syntax.member(x.sort, t - 1)}),
            )
            x = t
        if low is None or high is None:
            raise MisfitError(tree, "a product needs a finite range")
        body = syntax.prod((x, low, high), body)
    return body


def _iterate(tree: Tree, reader: Elaborator, bound: Bound) -> Term:
    (t, conditions), rule = bound[0], tree.parts[2].bare
    low, high, _ = ends_of(t, conditions)
    if rule.kind != "mapsto" or len(rule.parts[1].items) != 2 or low is None or high is None:
        raise MisfitError(tree, r"write this as iterate_{t=1}^T(x \mapsto step, start)")
    step, start = rule.parts[1].items
    outer = reader.within(replace(reader.scope, bound=reader.scope.bound[1:]))

    def build(inner: Elaborator, states: Bound) -> Term:
        state = states[0][0]
        begun = outer.term(start, state.sort)
        own = [fresh(x, begun, low, high) if x in begun.free else x for x in (t, state)]
        stepped = substitute(inner.term(step, state.sort), {t: own[0], state: own[1]})
        return syntax.fold((own[0], low, high), own[1], begun, stepped)

    return binding(reader, rule, build)


# Optima


def _optimum(tree: Tree, reader: Elaborator, bound: Bound) -> Term:
    """Over a finite set a maximum is attained. Over any other it is read as a supremum."""
    body, is_upper = reader.number(tree.parts[2]), tree.kind in ("sup", "max over")
    for x, conditions in reversed(bound):
        if tree.kind.endswith("over") and isinstance(x.sort, Finite) and not conditions:
            body = (syntax.greatest if is_upper else syntax.least)(x, body)
        else:
            guard = reduce(and_, conditions) if conditions else syntax.TRUE
            body = (syntax.supremum if is_upper else syntax.infimum)(x, body, guard)
    return body


def _optimiser(tree: Tree, reader: Elaborator, bound: Bound) -> Term:
    (x, conditions), body = bound[0], reader.number(tree.parts[2])
    if bound[1:] or conditions or not isinstance(x.sort, Finite):
        raise MisfitError(tree, "an arg min or arg max is taken over the whole of one finite set")
    return (syntax.argmax if tree.kind == "argmax" else syntax.argmin)(x, body)


def _choice(tree: Tree, reader: Elaborator, bound: Bound) -> Term:
    if bound[1:]:
        raise MisfitError(tree, "only one value can be chosen")
    return syntax.choose(bound[0][0], reduce(and_, [*bound[0][1], reader.formula(tree.parts[2])]))


def _member(reader: Elaborator, tree: Tree, _: Sort | None) -> Term:
    place = reader.number(tree.parts[2])
    return first_of(
        (partial(syntax.member, x, place) for x in reader.scope.sets(tree.parts[0])), tree
    )


def table(reader: Elaborator, entry: Tree, subscript: Tree, wanted: Sort | None) -> Term:
    r"""The sample, map or array `(x_i)_{i \in I}`."""

    def build(inner: Elaborator, bound: Bound) -> Term:
        (i, conditions), known = bound[0], [wanted] if isinstance(wanted, Indexed) else []
        if conditions:
            raise MisfitError(subscript, "the index must range over the whole of a set")

        def of(sort: Indexed) -> Term:
            return syntax.table(sort, i, inner.term(entry, sort.base))

        def array() -> Term:
            base = widened(inner.term(entry).sort)
            return of(Array(f"{{{base.name}}}^{{{i.sort.name}}}", base, i.sort))

        sorts = known or [x for x in reader.scope.context.sorts if isinstance(x, Indexed)]
        return first_of([*(partial(of, x) for x in sorts if x.index == i.sort), array], entry)

    return binding(reader, node("table", subscript), build)


def finite(reader: Elaborator, tree: Tree) -> Term:
    """That a mean or a sum converges absolutely, or that a supremum is finite."""
    value = reader.number(tree)
    if value.head is Head.SUPREMUM:
        return syntax.bounded_above(*value.args)
    if value.head is not Head.INTEGRAL:
        raise MisfitError(tree, "only a mean, an endless sum or a supremum can fail to be finite")
    x, body = value.args
    if body.head is Head.INTEGRAL and tree.kind == "E" and tree.parts[2].bare.kind != "E":
        raise MisfitError(tree, "name the one draw over which this mean is finite")
    is_absolute = body.head is Head.MAX and body.args[1] is -body.args[0]
    return syntax.integrable(x, body.args[0] if is_absolute else body)


RULES: dict[str, Rule] = {
    **dict.fromkeys(["forall", "exists"], _quantified),
    **dict.fromkeys(["sup", "inf", "max over", "min over"], _ranging(_optimum)),
    **dict.fromkeys(["argmax", "argmin"], _ranging(_optimiser, Finite)),
    "sum": _ranging(_total, Countable),
    "prod": _ranging(_product, Countable),
    "iterate": _ranging(_iterate, Countable),
    "some": _ranging(_choice),
    "member": _member,
}
