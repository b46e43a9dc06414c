"""What print may leave unsaid about some formulas, so that they still read back as themselves.

Mathematicians write X for X(z), reuse a letter, and write x^y without saying that x > 0. Each habit
is safe only in some company, so it is decided once for all the formulas that are read together.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import count
from typing import cast

import sympy

from derivations.kernel import syntax
from derivations.kernel.sorts import INTEGER, REAL, Joint, Law, Sample, Sort
from derivations.kernel.terms import Definition, Function, Head, Term, fresh, remembered, substitute
from derivations.notation import to_latex
from derivations.render.idioms import is_built_in, is_counted, plainly, recurrence, shown

# A variable or a size, a function, a definition, a set, or the letter for one part of a pair.
Name = Term | Function | Definition | Sort | tuple[Joint, int]
Source = tuple[Sort, int]  # a law, and how many indices pick out a draw from it
Prover = Callable[[Term, tuple[Term, ...]], bool]


@dataclass(frozen=True, eq=False)
class Conventions:
    primes: Mapping[Name, int] = field(default_factory=dict)
    """For each name met, how many primes tell it from the others of its spelling."""
    crowded: frozenset[Source] = frozenset()
    """The laws from which two draws are in play at once, so that neither may be left out."""
    unguarded: frozenset[Term] = frozenset()
    """The terms whose usual notation has a condition that was not proved."""

    def covering(self, formulas: Sequence[Term]) -> Conventions:
        """These conventions, extended to formulas that are read together."""
        parts, free = _contents(formulas)
        crowded = self.crowded.union(*map(_shared_sources, {free, *map(_in_scope, parts)}))
        return replace(self.naming(formulas), crowded=crowded)

    def naming(self, formulas: Sequence[Term]) -> Conventions:
        """These conventions, with a spelling for each new name. No name changes the one it has."""
        return replace(self, primes=_primes(self.primes, *_contents(formulas)))

    def guarding(self, claim: Term, hypotheses: Sequence[Term], proves: Prover) -> Conventions:
        """These conventions, with no notation in a statement whose condition may fail there."""
        # A hypothesis that is itself in such notation could otherwise vouch for its own reading.
        plain = tuple(h for h in hypotheses if not _has_guard(h))
        unguarded = {
            part
            for formula, known in [*((h, plain) for h in hypotheses), (claim, tuple(hypotheses))]
            for part, condition, given in guards(formula, known)
            if not proves(condition, given)
        }
        return replace(self, unguarded=self.unguarded | unguarded)

    def may_omit(self, draw: Term) -> bool:
        """Whether a variable is a draw that a reader can supply."""
        is_draw = draw.head is Head.VARIABLE and isinstance(draw.sort, Law)
        return is_draw and self.crowded.isdisjoint(sources(draw.sort))


_IN_FORCE = ContextVar[Conventions | None]("conventions", default=None)


@contextmanager
def following(conventions: Conventions) -> Iterator[None]:
    """Print every formula of a passage by the same conventions."""
    token = _IN_FORCE.set(conventions)
    try:
        yield
    finally:
        _IN_FORCE.reset(token)


def conventions_for(*formulas: Term) -> Conventions:
    """Those of the passage being printed, if any, with what these formulas need besides."""
    return (_IN_FORCE.get() or Conventions()).covering(formulas)


# Names


def spelling(name: Name) -> str:
    if isinstance(name, tuple):
        return name[0].letters[name[1]]
    if isinstance(name, Function | Definition) and is_sequence(name) and "#" not in name.name:
        return f"{{{name.name}}}_{{#1}}" if "_" in name.name else f"{name.name}_{{#1}}"
    if not isinstance(name, Term):
        return name.name
    return _symbol(name.data.size_name if name.head is Head.SIZE else name.data[0])


@remembered
def _symbol(name: str) -> str:
    bare = name.rstrip("'")
    return to_latex(sympy.Symbol(bare)) + name[len(bare) :]


def is_sequence(name: Function | Definition) -> bool:
    """Whether the first argument is an integer, which is written as a subscript."""
    if isinstance(name, Function):
        return name.domain[:1] == (INTEGER,)
    return name.shown > 0 and name.parameters[0].sort == INTEGER


def contents(*formulas: Term) -> list[Term]:
    """Every part that a reader meets in some terms, and in the definitions of their names."""
    return list(dict.fromkeys(part for formula in formulas for part in _parts(formula, True)))


def _contents(formulas: Sequence[Term]) -> tuple[list[Term], frozenset[Term]]:
    return contents(*formulas), frozenset[Term]().union(*(formula.free for formula in formulas))


@remembered
def _parts(whole: Term, with_definitions: bool) -> tuple[Term, ...]:
    """Every part that a reader meets in a term, and perhaps in the definitions of its names."""
    inner = shown(whole).parts
    if plainly(whole) is not whole:
        return _parts(plainly(whole), with_definitions)
    if with_definitions and _is_named(whole):
        inner += (whole.data.body,)
    parts = (part for each in inner for part in _parts(each, with_definitions))
    return tuple(dict.fromkeys([whole, *parts]))


def _is_named(part: Term) -> bool:
    return part.head is Head.DEFINED and not is_built_in(part.data)


def names_at(part: Term) -> list[Name]:
    if part.head in (Head.VARIABLE, Head.SIZE):
        return [part]
    if part.head is Head.APPLY or _is_named(part):
        return [part.data]
    if part.head is Head.PART:
        return [(cast(Joint, part.args[0].sort), part.data)]
    for sort in (x.sort for x in shown(part).bound[:1]):
        if sort not in (REAL, INTEGER) and not isinstance(sort, Law):
            return [sort, syntax.size(sort)] if is_counted(sort) else [sort]
    return []


def _looks(name: Name, primes: int) -> set[str]:
    """How a name can appear on the page, whatever its arguments."""
    text = re.sub(r"(?<=#)\d|[{}\s]", "", spelling(name)) + "'" * primes
    if isinstance(name, syntax.RandomVariable | tuple):
        return {text, f"{text}_#", f"{text}(#)"}
    if isinstance(name, Term) and isinstance(name.sort, Sample):
        return {text, f"{text}_#"} if name.sort.index == INTEGER else {text}
    return {f"{text}(#)" if is_called(name) else text}


def is_called(name: Name) -> bool:
    """Whether a name is followed by its arguments in brackets."""
    if isinstance(name, Definition):
        return name.shown > 0 and "#" not in spelling(name)
    return isinstance(name, Function) and bool(name.domain) and "#" not in spelling(name)


def _primes(
    settled: Mapping[Name, int], parts: Iterable[Term], free: frozenset[Term]
) -> dict[Name, int]:
    """Prime a name while it looks like another that can be seen from the same place."""
    names = dict.fromkeys(name for part in parts for name in names_at(part))
    if names.keys() <= settled.keys():
        return dict(settled)
    local = {x for x in names if isinstance(x, Term) and x.head is Head.VARIABLE} - free
    company: dict[Name, set[Name]] = {x: set() for x in local}
    for part in parts:
        for x in _bound_at(part):
            inside = (part.data.body,) if _is_named(part) else shown(part).parts
            met = (each for whole in inside for each in _parts(whole, False))
            seen = {name for each in met for name in names_at(each)}
            around = (whole.free for whole in inside)
            company.setdefault(x, set()).update(seen - local, *around, _bound_at(part))

    def meet(one: Name, other: Name) -> bool:
        if _stands_for(one, other) or _stands_for(other, one):
            return False
        apart = one in local or other in local
        return not apart or other in company.get(one, ()) or one in company.get(other, ())

    primes = dict(settled)
    taken: dict[str, list[Name]] = {}
    # The letters of a bound are also read by programs, so they have the first claim to a spelling.
    for name in sorted(names, key=lambda x: (x not in settled, x in local, not _is_letter(x))):
        if name not in primes:
            primes[name] = next(
                k
                for k in count()
                if not any(meet(name, x) for look in _looks(name, k) for x in taken.get(look, ()))
            )
        for look in _looks(name, primes[name]):
            taken.setdefault(look, []).append(name)
    return primes


def _stands_for(x: Name, observed: Name) -> bool:
    """Whether a variable is a draw, called after a random variable of the same law.

    Their sorts tell them apart, and beside a second draw the random variable shows its argument.
    """
    if not isinstance(x, Term) or not isinstance(observed, syntax.RandomVariable | tuple):
        return False
    law = observed[0] if isinstance(observed, tuple) else observed.domain[0]
    return not {each for each, _ in sources(x.sort)}.isdisjoint(each for each, _ in sources(law))


def _is_letter(name: Name) -> bool:
    return isinstance(name, Term) and name.sort in (REAL, INTEGER)


def _bound_at(part: Term) -> tuple[Term, ...]:
    return tuple(part.data.parameters[: part.data.shown]) if _is_named(part) else shown(part).bound


# Draws


def sources(sort: Sort, indices: int = 0) -> list[Source]:
    """The laws of the draws that a variable holds, each as often as it has such a part."""
    if isinstance(sort, Joint):
        return [(sort, indices), *sources(sort.first, indices), *sources(sort.second, indices)]
    if isinstance(sort, Sample):
        return [(sort, indices), *sources(sort.base, indices + 1)]
    return [(sort, indices)] if isinstance(sort, Law) else []


def _in_scope(part: Term) -> frozenset[Term]:
    return part.free.union(shown(part).bound)


def _shared_sources(variables: frozenset[Term]) -> set[Source]:
    holders = Counter(source for x in variables for source in set(sources(x.sort)))
    return {source for source, holding in holders.items() if holding > 1}


# Notation with a condition


def _guard(part: Term) -> Term | None:
    """The condition under which a term's usual notation means what the kernel means."""
    if part.head is Head.DEFINED and part.data is syntax.power:
        return part.args[0] > 0
    if part.head is Head.MEMBER and is_counted(part.data):
        return (part.args[0] >= 0) & (part.args[0] < syntax.size(part.data))
    return None


@remembered
def _has_guard(whole: Term) -> bool:
    body = (whole.data.body,) if whole.head is Head.DEFINED else ()
    return _guard(whole) is not None or any(map(_has_guard, (*whole.args, *body)))


def guards(whole: Term, known: tuple[Term, ...]) -> Iterator[tuple[Term, Term, tuple[Term, ...]]]:
    """Each guarded term as it is printed, with its condition where it is used and what is known."""
    return _guards(whole, {}, known, frozenset())


def _guards(
    part: Term, values: Mapping[Term, Term], known: tuple[Term, ...], opened: frozenset[Definition]
) -> Iterator[tuple[Term, Term, tuple[Term, ...]]]:
    part = plainly(part)
    if not _has_guard(part):
        return
    if (condition := _guard(part)) is not None:
        yield part, substitute(condition, values), known
    if _is_named(part) and part.data not in opened:
        arguments = (substitute(each, values) for each in part.args)
        passed = dict(zip(part.data.parameters, arguments, strict=True))
        steps = recurrence(part.data) or ()
        for x in _bound_at(part) if steps else ():  # Every earlier value is used too.
            passed[x] = fresh(x, *known, *passed.values())
        for each in steps or [part.data.body]:
            yield from _guards(each, passed, known, opened | {part.data})
    bound, parts = shown(part)
    for x in bound:
        values = {**values, x: fresh(x, part, *known, *values.values())}
    for each in parts:
        within = (substitute(x, values) for x in _range_of(part, each))
        yield from _guards(each, values, (*known, *within), opened)
        if part.head in (Head.AND, Head.IMPLIES):
            known = (*known, substitute(each, values))


def _range_of(binder: Term, part: Term) -> tuple[Term, ...]:
    """What is known of a bound variable in a part of its binder."""
    if not binder.bound or binder.args[0] not in part.free:
        return ()
    if binder.head in (Head.SUM, Head.FOLD):
        t, _, low, high, *_ = binder.args
        return low <= t, t <= high
    is_guarded = binder.head is Head.SUPREMUM and part is not binder.args[2]
    return (binder.args[2],) if is_guarded and not _has_guard(binder.args[2]) else ()
