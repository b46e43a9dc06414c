"""The meaning of means, probabilities and variances: what is drawn, and what is given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from operator import and_

from derivations.elaboration.declarations import Bound, Rule, binding, new_variable
from derivations.elaboration.interface import Elaborator
from derivations.elaboration.scopes import MisfitError, described
from derivations.kernel import syntax
from derivations.kernel.sorts import (
    BOOL,
    INTEGER,
    KernelError,
    Law,
    Sort,
)
from derivations.kernel.terms import (
    Function,
    Head,
    Term,
    fresh,
    substitute,
    unfold,
)
from derivations.notation.trees import BLANK, Tree, is_dots
from derivations.render import idioms
from derivations.render.conventions import sources


def _random(*values: Term) -> list[Term]:
    found = {x for value in values for x in value.free if isinstance(x.sort, Law)}
    return sorted(found, key=repr)


def _over_one_draw(reader: Elaborator, build: Callable[[Elaborator], list[Term]]) -> list[Term]:
    """Terms in which the draws that are left out come from one variable, if they can."""
    usual = build(reader)
    laws = [law for x in _random(*usual) for law in set(sources(x.sort))]
    for x in reader.scope.context.draws if len(set(laws)) < len(laws) else ():
        try:
            values = build(reader.within(reader.scope.drawing(x)))
        except MisfitError:
            continue
        if _random(*values) == [x]:
            return values
    return usual


def _at_every_draw(reader: Elaborator, tree: Tree, _: Sort | None) -> Term:
    [claim] = _over_one_draw(reader, lambda inner: [inner.formula(tree.parts[0])])
    for x in _random(claim):
        claim = syntax.forall(x, claim) if tree.kind == "always" else syntax.exists(x, claim)
    return claim


def draws(reader: Elaborator, sample: Term, subscript: Tree) -> syntax.Draws | None:
    r"""The part of a sample that `\le t`, `< t`, `1:t`, `-j` or `\{i : ...\}` picks out."""
    index: Sort = sample.sort.index  # type: ignore[attr-defined]
    parts, kind = subscript.parts, subscript.kind
    if kind == "chain" and parts[0].kind == "blank" and subscript.text in ("<", "<="):
        last = reader.number(parts[1])
        return syntax.past(last - 1 if subscript.text == "<" else last)
    if kind == ":" and parts[0].value == 1:
        return syntax.past(reader.number(parts[1]))
    if kind == "setminus" or (kind == "negative" and index != INTEGER):
        return syntax.all_but(reader.term(parts[0], index))
    if kind == "list" and subscript.bare.kind in (":", "given"):
        name, condition = subscript.bare.parts
        if name.kind == "name":
            i = new_variable(reader, name, index)
            asked = reader.within(reader.scope.binding(name, i)).formula(condition)
            return idioms.Kept(sample, i, asked)
    return None


@dataclass
class _Given:
    fixed: list[Term]  # whole draws and samples
    kept: dict[Term, idioms.Kept]  # parts of samples
    events: list[Term]
    values: list[Term]  # random variables


def _given(reader: Elaborator, condition: Tree) -> _Given:
    given, items = _Given([], {}, [], []), condition.items
    if any(map(is_dots, items)):
        values = [_listed_draws(reader, items, condition)]
        items = items[:1]
    else:
        values = [reader.term(item) for item in items]
    for item, value in zip(items, values, strict=True):
        kept = idioms.kept_alone(unfold(value))
        if kept and kept.sample.head is Head.VARIABLE and kept.sample not in given.kept:
            given.kept[kept.sample] = kept
        elif value.sort == BOOL:
            given.events.append(value)
        elif value.head is Head.VARIABLE and isinstance(value.sort, Law):
            given.fixed.append(value)
        elif reader.scope.context.is_discrete:
            given.values.append(value)
        else:
            problem = f"this is {described(value.sort)}; a mean can be given only draws or events"
            raise MisfitError(item, problem)
    return given


def _listed_draws(reader: Elaborator, items: Sequence[Tree], tree: Tree) -> Term:
    r"""`S_1, \dots, S_t`, or `X_1, \dots, X_t` where nothing else of a draw can be seen."""
    ends = [reader.term(item) for item in (items[0], items[-1])]
    if all(x.head is Head.APPLY and x.data == ends[0].data and len(x.args) == 1 for x in ends):
        law = ends[0].args[0].sort
        functions = (x for x in reader.scope.context.names if isinstance(x, Function))
        seen = {f for f in functions for x in f.domain if law in dict(sources(x))}
        ends = [x.args[0] for x in ends] if seen == {ends[0].data} else ends
    first, last = ends
    is_one_sample = first.head is last.head is Head.DRAW and first.args[0] is last.args[0]
    is_from_first = items[0].parts and items[0].parts[-1].value == 1 and is_dots(items[-2])
    if is_one_sample and is_from_first and items[-1].parts:
        return syntax.only(syntax.past(reader.number(items[-1].parts[-1])), first.args[0])
    raise MisfitError(tree, r"write the draws that are given as S_{\le t}")


def _mean(reader: Elaborator, tree: Tree, _: Sort | None) -> Term:
    """With no subscript, a mean is over everything in it that is random and not given."""
    below, above, body = tree.parts
    if above.kind != "blank":
        raise MisfitError(above, "write this power after the brackets")
    content = body.parts if body.kind == "list" else (body,)
    condition = BLANK
    if len(content) == 1 and content[0].kind == "given":
        content, condition = content[0].parts[0].items, content[0].parts[1]
    if tree.kind != "P" and len(content) != (2 if tree.kind == "Cov" else 1):
        raise MisfitError(body, f"{tree.kind} cannot take {len(content)} arguments")

    def operands(inner: Elaborator) -> list[Term]:
        if tree.kind == "P":
            return [syntax.indicator(reduce(and_, map(inner.formula, content)))]
        return [*map(inner.quantity if tree.kind == "E" else inner.number, content)]

    def build(inner: Elaborator, bound: Bound) -> Term:
        if any(conditions for _, conditions in bound):
            raise MisfitError(below, "this must name draws, and perhaps their laws")
        given = _given(inner, condition)
        inner = inner.within(reduce(lambda scope, x: scope.drawing(x), given.kept, inner.scope))
        values = operands(inner) if bound or given.fixed else _over_one_draw(inner, operands)
        drawn = [x for x, _ in bound] or _random(*values, *given.events, *given.values)
        average = partial(_average, [x for x in drawn if x not in given.fixed], given)
        if tree.kind in ("E", "P"):
            return average(values[0])
        centred = [value - average(value) for value in values]
        return average(centred[0] * centred[1] if centred[1:] else centred[0] ** 2)

    return build(reader, []) if below.kind == "blank" else binding(reader, tree, build, Law, ())


def _average(drawn: list[Term], given: _Given, value: Term) -> Term:
    if not given.events and not given.values:
        for x in reversed(drawn):
            value = syntax.expectation(x, value, given.kept.get(x))
        return value
    if given.values and given.kept:
        raise KernelError("given", "a mean cannot be given both draws and a random variable")
    copies = {x: fresh(x, x, value, *given.events, *given.values) for x in drawn if given.values}
    agree = (substitute(x, copies).eq(x) for x in given.values)
    event = syntax.indicator(reduce(and_, [*(substitute(x, copies) for x in given.events), *agree]))
    plain = partial(_average, [*copies.values()] or drawn, _Given([], given.kept, [], []))
    both = substitute(value, copies)
    is_chance = both.head is Head.INDICATOR
    weighted = syntax.indicator(both.args[0] & event.args[0]) if is_chance else both * event
    return plain(weighted) / plain(event)


def _indicator(reader: Elaborator, tree: Tree, _: Sort | None) -> Term:
    below, body = tree.parts[::2]
    return syntax.indicator(reader.formula(below if body.kind == "blank" else body))


RULES: dict[str, Rule] = {
    **dict.fromkeys(["always", "sometimes"], _at_every_draw),
    **dict.fromkeys(["E", "P", "Var", "Cov"], _mean),
    "1": _indicator,
}
