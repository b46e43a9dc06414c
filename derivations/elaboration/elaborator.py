"""A tree to a term: names, arithmetic and logic. `binders` and `chance` bind variables.

Sorts pass both ways. Where a name has several meanings, the first that is well sorted is taken.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from fractions import Fraction
from functools import partial, reduce
from itertools import count, pairwise
from operator import add, and_, or_

from derivations.elaboration import binders, chance, declarations, operations
from derivations.elaboration.context import Context, Entry, domain
from derivations.elaboration.likeness import are_alike
from derivations.elaboration.patterns import Holes, indices, places, plain_name
from derivations.elaboration.scopes import MisfitError, Scope, described, first_of, paths
from derivations.kernel import syntax
from derivations.kernel.sorts import (
    BOOL,
    INTEGER,
    REAL,
    Indexed,
    Law,
    Sample,
    Sort,
    Vectors,
    widened,
)
from derivations.kernel.terms import Definition, Head, Term, make, term
from derivations.notation import NotationError, statement_readings
from derivations.notation.trees import Tree, is_dots, is_e
from derivations.notation.vocabulary import INFINITY
from derivations.render.formulas import latex
from derivations.render.idioms import is_counted

MAX_STEPS = 20_000
QUANTITY = Sort("a number or a vector")  # wanted of an operand; no term has it
_ORDER: dict[str, Callable[[Term, Term], Term]] = {
    "<": Term.__lt__,
    "<=": Term.__le__,
    ">": Term.__gt__,
    ">=": Term.__ge__,
}


def elaborate(text: str, context: Context, sort: Sort | None = None) -> Term:
    """The one meaning of a text, of a given sort if there is one. Otherwise `NotationError`."""
    return only(elaborations(text, context, sort))


def elaborations(text: str, context: Context, sort: Sort | None = None) -> tuple[Term, ...]:
    """Every meaning of a text whose brackets leave a doubt, the likeliest first."""
    found: list[Term] = []
    refusals = []
    for tree in statement_readings(text, context.stems):
        try:
            meaning = elaborate_tree(tree, text, context, sort)
        except NotationError as refusal:
            refusals.append(refusal)
            continue
        found += [] if any(are_alike(meaning, other) for other in found) else [meaning]
    if not found:
        raise refusals[0]
    return tuple(found)


def elaborate_tree(tree: Tree, text: str, context: Context, sort: Sort | None = None) -> Term:
    try:
        return Elaborator(Scope(context), count()).term(tree, sort)
    except MisfitError as error:
        raise NotationError.at(text, error.at, str(error)) from None


def only(meanings: Sequence[Term]) -> Term:
    if meanings[1:]:
        listed = "; or ".join(map(latex, meanings[:4]))
        raise NotationError(f"ambiguous: this could be {listed}; add brackets")
    return meanings[0]


_BINDERS = binders.RULES | chance.RULES


class Elaborator:
    """Gives trees their meaning in one scope."""

    def __init__(self, scope: Scope, steps: Iterator[int]) -> None:
        self.scope, self._steps = scope, steps
        self._known: dict[tuple[Tree, int, Sort | None], Term | MisfitError] = {}

    def within(self, scope: Scope) -> Elaborator:
        return Elaborator(scope, self._steps)

    def term(self, tree: Tree, wanted: Sort | None = None) -> Term:
        key = tree, tree.at, wanted
        if key not in self._known:
            if next(self._steps) > MAX_STEPS:
                raise NotationError(
                    f"this has too many possible meanings to try in {MAX_STEPS:,} steps; "
                    "name the set of each variable"
                )
            attempts = (partial(self._as, x, wanted, tree) for x in self._meanings(tree, wanted))
            try:
                self._known[key] = first_of(attempts, tree)
            except MisfitError as error:
                self._known[key] = error
        if isinstance(found := self._known[key], MisfitError):
            raise found
        return found

    def number(self, tree: Tree) -> Term:
        return self.term(tree, REAL)

    def formula(self, tree: Tree) -> Term:
        return self.term(tree, BOOL)

    def quantity(self, tree: Tree) -> Term:
        return self.term(tree, QUANTITY)

    def _meanings(self, tree: Tree, wanted: Sort | None) -> Iterator[Callable[[], Term]]:
        for entry, holes in self.scope.matches(tree):
            if not isinstance(entry.meaning, Sort):
                yield partial(self._named, entry, holes, tree)
        if tree.kind in _BINDERS:
            yield partial(_BINDERS[tree.kind], self, tree, wanted)
        elif tree.kind in operations.RULES:
            yield partial(operations.RULES[tree.kind], self, tree)
        elif tree.kind in _RULES:
            yield partial(_RULES[tree.kind], self, tree, wanted)
        else:
            yield partial(operations.refuse, tree)

    # Sorts

    def _as(self, meaning: Callable[[], Term], wanted: Sort | None, tree: Tree) -> Term:
        value = meaning()
        if wanted is None or _fits(value, wanted):
            return value
        if is_counted(value.sort) and wanted in (REAL, INTEGER, QUANTITY):
            return syntax.position(value) + 1
        if (
            is_counted(wanted)
            and value.whole
            and not (value.head is Head.NUMBER and value.data < 1)
        ):
            return syntax.member(wanted, _one_less(value))
        if isinstance(wanted, Vectors) and value is term(0):
            return syntax.origin(wanted)
        for convert in self.scope.context.conversions:
            if domain(convert) == (value.sort,) and _fits(convert(value), wanted):
                return convert(value)
        needed = wanted.name if wanted == QUANTITY else described(wanted)
        raise MisfitError(tree, f"this is {described(value.sort)}, where {needed} is needed")

    def alike(self, trees: Sequence[Tree], wanted: Sort | None) -> list[Term]:
        """Some terms of one sort, such as the sides of an equation."""
        values = [self.term(tree, wanted) for tree in trees]
        sorts = dict.fromkeys(widened(value.sort) for value in values)
        if len(sorts) == 1:
            return values
        spaces = [sort for sort in sorts if isinstance(sort, Vectors)]
        choices = spaces if wanted == QUANTITY else [*spaces, REAL, *sorts]
        return first_of((partial(self._all, trees, sort) for sort in choices), trees[0])

    def _all(self, trees: Sequence[Tree], sort: Sort) -> list[Term]:
        return [self.term(tree, sort) for tree in trees]

    # Names

    def _named(self, entry: Entry, holes: Holes, tree: Tree) -> Term:
        meaning = entry.meaning
        if isinstance(meaning, Term | Sort):
            return term(meaning)  # type: ignore[arg-type]
        sorts = domain(meaning)
        if entry.is_observed:
            arguments = [self._draw(sorts[0], holes.get(0), tree)]
            arguments += [self._draw(sort, None, tree) for sort in sorts[1:]]
        else:
            arguments = [
                self.term(holes[k], sort) if k in holes else self._left_out(entry, k, tree)
                for k, sort in enumerate(sorts)
            ]
        if isinstance(meaning, tuple):
            return make(Head.PART, (arguments[0],), meaning[1])
        if isinstance(meaning, syntax.Process):
            last = arguments[0] - 1 if isinstance(meaning, syntax.Forecast) else arguments[0]
            arguments[-1] = syntax.only(syntax.past(last), arguments[-1])
        return meaning(*arguments)

    def _left_out(self, entry: Entry, place: int, tree: Tree) -> Term:
        meaning = entry.meaning
        sort = domain(meaning)[place]  # type: ignore[arg-type]
        if isinstance(meaning, Definition):
            own = meaning.parameters[place]
            is_drawn = any(x.sort == sort for x in self.scope.draws)
            if not isinstance(sort, Law) or (not is_drawn and self._is_only_draw(own)):
                return own
        return self._draw(sort, None, tree)

    def _is_only_draw(self, own: Term) -> bool:
        free = (x for whole in self.scope.context.terms for x in whole.free)
        return all(x is own for x in free if x.sort == own.sort)

    def _draw(self, law: Sort, index: Tree | None, tree: Tree) -> Term:
        holder = self.scope.draw(law, int(index is not None), tree)
        found = [*paths(holder, law, None if index is None else partial(self.term, index))]
        if len(found) != 1:
            raise MisfitError(tree, "say of which draw this is a function")
        return found[0]

    def _name(self, name: Tree, _: Sort | None) -> Term:
        """A name that is not declared as it stands may be an entry of one that is."""
        if is_e(name):
            return syntax.exp(1)
        for kept in reversed(range(len(name.parts))):
            if self.has_value(whole := name.having(*name.parts[:kept])):
                return self._entry(self.term(whole), name.parts[kept:], name)
        raise self._undeclared(name)

    def has_value(self, tree: Tree) -> bool:
        return any(not isinstance(entry.meaning, Sort) for entry, _ in self.scope.matches(tree))

    def _undeclared(self, name: Tree) -> MisfitError:
        written, context = plain_name(name), self.scope.context
        if name.is_name(*INFINITY):
            return MisfitError(name, "infinity can only follow a mean, a sum or a supremum and <")
        if is_dots(name):
            return MisfitError(name, r"write a sum with \sum, and a product with \prod")
        if self.scope.sets(name):
            return MisfitError(name, f"{written} is a set, where a value is needed")
        heads = (
            x.pattern.parts[0] if x.pattern.kind == "call" else x.pattern for x in context.entries
        )
        known = [x for x in heads if x.kind == "name"]
        if any(x.text == name.text and (places(x) or x.parts == name.parts) for x in known):
            return MisfitError(name, f"{written} is declared with other arguments or subscripts")
        near = get_close_matches(written, map(plain_name, known), 1)
        advice = f" (did you mean {near[0]}?)" if near and near[0] != written else ""
        return MisfitError(name, f"{written} is not declared{advice}")

    def _entry(self, whole: Term, scripts: Sequence[Tree], tree: Tree) -> Term:
        for place, script in enumerate(scripts):
            sort = whole.sort
            if not isinstance(sort, Indexed):
                raise MisfitError(tree, f"this is {described(whole.sort)}, which has no entries")
            if isinstance(sort, Sample) and (kept := chance.draws(self, whole, script)):
                whole = syntax.only(kept, whole)
            elif script.kind == "*" and isinstance(sort.base, Indexed):
                return self._entry(whole, [*indices((script,)), *scripts[place + 1 :]], tree)
            else:
                whole = whole[self.term(script, sort.index)]
        return whole

    def _index(self, tree: Tree, wanted: Sort | None) -> Term:
        base, *scripts = tree.parts
        if base.value == 1 and len(scripts) == 1:
            return syntax.indicator(self.formula(scripts[0]))
        if base.kind == "norm" and [x.value for x in scripts] == [2]:
            return self.term(base)
        if base.kind == "norm":
            raise MisfitError(scripts[0], "only the norm of the inner product is supported")
        if (
            base.kind == "list"
            and base.text == "()"
            and declarations.is_declaration(self, scripts[0])
        ):
            return binders.table(self, base, scripts[0], wanted)
        return self._entry(self.term(base), scripts, tree)

    def _call(self, tree: Tree, _: Sort | None) -> Term:
        head, *arguments = tree.parts
        if (factors := self.factors(tree)) is not None:
            return self.quantity(Tree("*", factors, at=tree.at))
        return self._entry(self.term(head), arguments, tree)

    def factors(self, call: Tree) -> tuple[Tree, Tree] | None:
        """The two factors, if what looks like a call is a number before a bracket."""
        if call.kind != "call" or len(call.parts) != 2:
            return None
        head, inside = call.parts
        try:
            self.quantity(head)
        except MisfitError:
            return None
        if any(entry.pattern.parts[0].kind != "hole" for entry, _ in self.scope.matches(call)):
            return None
        if call.is_exposed:
            raise MisfitError(inside, "it is unclear how far this product reaches; add brackets")
        return head, Tree("list", (inside,), call.text, at=inside.at)

    def _numeral(self, tree: Tree, _: Sort | None) -> Term:
        return term(Fraction(tree.text))

    def _list(self, tree: Tree, wanted: Sort | None) -> Term:
        if len(tree.parts) > 1:
            if wanted not in (BOOL, None):
                raise MisfitError(tree.parts[1], "a comma cannot be part of a formula")
            return reduce(and_, map(self.formula, _shared(tree.parts)))
        if tree.text == "[]" and wanted in (REAL, QUANTITY) and tree.parts[0].kind == "chain":
            return syntax.indicator(self.formula(tree.parts[0]))
        return self.term(tree.parts[0], wanted)

    def _total(self, tree: Tree, _: Sort | None) -> Term:
        return reduce(add, self.alike(tree.parts, QUANTITY))

    def _cases(self, tree: Tree, wanted: Sort | None) -> Term:
        """The first case that applies. The last must cover whatever the others leave."""
        if len(tree.parts) % 2 == 0:
            *earlier, last = map(self.formula, tree.parts[1::2])
            if not earlier or not are_alike(last, ~reduce(or_, earlier)):
                raise MisfitError(tree.parts[-1], 'the last case must be "otherwise"')
        *values, result = self.alike(tree.parts[::2], wanted)
        for value, condition in reversed([*zip(values, tree.parts[1::2], strict=False)]):
            result = syntax.when(self.formula(condition), value, result)
        return result

    # Relations

    def _chain(self, tree: Tree, _: Sort | None) -> Term:
        links = zip(tree.text.split(), pairwise(tree.parts), strict=True)
        if len(tree.parts) == 2:
            return self._relation(tree.text, *tree.parts)
        single = (Tree("chain", sides, sign, at=sides[0].at) for sign, sides in links)
        return reduce(and_, map(self.formula, single))

    def _relation(self, sign: str, left: Tree, right: Tree) -> Term:
        if sign == "<" and right.bare.is_name(*INFINITY) and not self.has_value(right):
            return binders.finite(self, left.bare)
        if sign in _ORDER:
            return _ORDER[sign](self.number(left), self.number(right))
        if sign in ("=", "!="):
            one, other = self.alike([left, right], None)
            return one.eq(other) if sign == "=" else ~one.eq(other)
        if sign == "notin":
            return ~self.formula(Tree("chain", (left, right), "in", at=left.at))
        if sign == "in":
            return self._membership(left, right)
        raise MisfitError(right, "a law can be given only to the variable of a mean")

    def _membership(self, member: Tree, within: Tree) -> Term:
        if sorts := self.scope.sets(within):
            first_of((partial(self.term, member, sort) for sort in sorts), member)
            return syntax.TRUE
        if ends := declarations.integer_range(self, within):
            x = self.term(member, INTEGER)
            return reduce(and_, [ends[0] <= x, *([] if ends[1] is None else [x <= ends[1]])])
        if within.kind == "list" and within.text == "\\{\\}":
            return reduce(or_, (self._relation("=", member, each) for each in within.parts))
        if within.kind != "list" or len(within.parts) != 2:
            raise MisfitError(within, "this is no declared set, nor an interval such as (0, 1]")
        (low, high), links = within.parts, []
        if not (low.kind == "negative" and low.parts[0].is_name(*INFINITY)):
            links.append(self._relation("<" if within.text[0] == "(" else "<=", low, member))
        if not high.is_name(*INFINITY):
            links.append(self._relation("<" if within.text[1] == ")" else "<=", member, high))
        return reduce(and_, links) if links else syntax.TRUE


_RULES: dict[str, Callable[[Elaborator, Tree, Sort | None], Term]] = {
    "name": Elaborator._name,
    "number": Elaborator._numeral,
    "index": Elaborator._index,
    "call": Elaborator._call,
    "list": Elaborator._list,
    "+": Elaborator._total,
    "cases": Elaborator._cases,
    "chain": Elaborator._chain,
}


def _fits(value: Term, wanted: Sort) -> bool:
    if wanted == QUANTITY:
        return value.fits(REAL) or isinstance(value.sort, Vectors)
    return value.fits(wanted)


def _one_less(value: Term) -> Term:
    if value.head is Head.NUMBER:
        return term(value.data - 1)
    if value.head is Head.ADD and value.args[1] is term(1):
        place = value.args[0]
        return place.args[0] if place.head is Head.FLOOR else place
    return value - 1


def _shared(items: Sequence[Tree]) -> Iterator[Tree]:
    """In `a, b > 0` the relation is said of both, and in `0 < a, b < 1` both ends are."""
    for k, item in enumerate(items):
        later = next((x for x in items[k:] if x.kind != "name"), item)
        is_subject = item.kind == "name" and later.kind == "chain"
        if is_subject and later.parts[0].kind == "name":
            yield later.having(item, *later.parts[1:])
            continue
        yield item
        low = items[k - 1]
        is_range = k and _is_half_range(low, 0) and _is_half_range(item, 1)
        if is_range and low.text[0] == item.text[0] and low.parts[1] != item.parts[0]:
            yield low.having(low.parts[0], item.parts[0])
            yield item.having(low.parts[1], item.parts[1])


def _is_half_range(tree: Tree, end: int) -> bool:
    is_order = tree.kind == "chain" and tree.text in _ORDER
    is_constant = is_order and not any(x.kind == "name" for x in tree.parts[end].walk())
    return is_constant and tree.parts[1 - end].kind == "name"
