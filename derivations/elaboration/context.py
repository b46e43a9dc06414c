"""What each name is: the variables, functions, definitions and sets that a text may use."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from derivations.elaboration.patterns import hole, pattern_of, places
from derivations.kernel import syntax
from derivations.kernel.sorts import INTEGER, REAL, Finite, Joint, Law, Sort, parts
from derivations.kernel.terms import Definition, Function, Head, Term
from derivations.notation.trees import Tree
from derivations.render.conventions import Conventions, Name, contents, names_at, spelling
from derivations.render.pieces import primed

Declarable = Term | Function | Definition | Sort


@dataclass(frozen=True)
class Entry:
    """One way to write a name. An argument that has no hole is supplied by the reader."""

    pattern: Tree
    meaning: Name
    is_observed: bool = False  # whether its holes are the indices of a draw, as in X_i


@dataclass(frozen=True)
class Context:
    """The names in some terms, and any that were declared besides. The earlier take precedence.

    Names that look alike are told apart by the same primes as in print.
    """

    terms: tuple[Term, ...] = ()
    declared: tuple[Function | Definition | Sort, ...] = ()
    aliases: tuple[Entry, ...] = ()
    is_discrete: bool = False  # whether a mean may be given the value of a random variable
    conventions: Conventions = field(default_factory=Conventions, compare=False)

    @classmethod
    def of(cls, *known: Declarable) -> Context:
        return cls().declaring(*known)

    def declaring(self, *known: Declarable) -> Context:
        """This context with more: a function, definition or sort, or all the names in a term."""
        terms = [x for x in known if isinstance(x, Term)]
        others = [x for x in known if not isinstance(x, Term)]
        return replace(
            self,
            terms=(*self.terms, *terms),
            declared=(*self.declared, *others),
            conventions=self.conventions.naming(terms),
        )

    def naming(self, written: str, meaning: Declarable) -> Context:
        """This context, in which some LaTeX also names a term, function, definition or sort."""
        known = self.declaring(meaning)
        return replace(known, aliases=(*self.aliases, *_entries(written, meaning)))

    def discrete(self) -> Context:
        """This context, for laws under which each value has a positive probability."""
        return replace(self, is_discrete=True)

    @cached_property
    def names(self) -> tuple[Name, ...]:
        """Free variables come first, since a draw that is left out is one of them if it can be."""
        bodies = [x(*x.parameters[: x.shown]) for x in self.declared if isinstance(x, Definition)]
        free = [x for whole in (*self.terms, *bodies) for x in sorted(whole.free, key=repr)]
        met = [name for part in contents(*self.terms, *bodies) for name in names_at(part)]
        found = [*free, *self.declared, *met]
        sorts = dict.fromkeys(inner for x in found for sort in _sorts(x) for inner in _within(sort))
        sizes = [syntax.size(sort) for sort in sorts if isinstance(sort, Finite)]
        letters = [(sort, k) for sort in sorts if isinstance(sort, Joint) for k in (0, 1)]
        return tuple(dict.fromkeys([*found, *sorts, *sizes, *letters, REAL, INTEGER]))

    @cached_property
    def sorts(self) -> tuple[Sort, ...]:
        return tuple(name for name in self.names if isinstance(name, Sort))

    @cached_property
    def variables(self) -> tuple[Term, ...]:
        return tuple(x for x in self.names if isinstance(x, Term) and x.head is Head.VARIABLE)

    @cached_property
    def draws(self) -> tuple[Term, ...]:
        return tuple(x for x in self.variables if isinstance(x.sort, Law))

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        spelt = ((primed(spelling(x), self.conventions.primes.get(x, 0)), x) for x in self.names)
        return (*self.aliases, *(entry for text, x in spelt for entry in _entries(text, x)))

    @cached_property
    def _by_top(self) -> dict[tuple[str, str], list[Entry]]:
        table = defaultdict[tuple[str, str], list[Entry]](list)
        for entry in self.entries:
            table[entry.pattern.kind, entry.pattern.text].append(entry)
        return dict(table)

    def entries_for(self, tree: Tree) -> list[Entry]:
        """The entries that may match a tree."""
        return self._by_top.get((tree.kind, tree.text), [])

    @cached_property
    def conversions(self) -> tuple[Function | Definition, ...]:
        """The functions that are printed as their argument alone."""
        unnamed = (entry.meaning for entry in self.entries_for(hole(0)))
        return tuple(x for x in unnamed if isinstance(x, Function | Definition))

    @cached_property
    def letters(self) -> frozenset[tuple[str, str]]:
        """Each name in each pattern, with its font."""
        trees = (part for entry in self.entries for part in entry.pattern.walk())
        return frozenset((x.text, x.font) for x in trees if x.kind == "name")

    @cached_property
    def stems(self) -> frozenset[str]:
        """For the lexer. A script E or an accented P leaves the plain letter free for a mean."""
        plain = {text for text, font in self.letters if not font}
        stems = {text.split("_")[0] for text, _ in self.letters}
        laws = {sort.name for sort in self.sorts if isinstance(sort, Law)} - {
            spelling(x) for x in self.names if not isinstance(x, Sort)
        }
        return frozenset(stems - ({"E", "P"} - (plain - laws)))


def domain(meaning: Function | Definition | tuple[Joint, int]) -> tuple[Sort, ...]:
    if isinstance(meaning, Definition):
        return tuple(x.sort for x in meaning.parameters[: meaning.shown])
    return meaning[:1] if isinstance(meaning, tuple) else meaning.domain


def _entries(written: str, meaning: Name) -> Iterator[Entry]:
    if (pattern := pattern_of(written)) is None:
        return
    if isinstance(meaning, Term | Sort):
        yield Entry(pattern, meaning)
        return
    sorts, marked = domain(meaning), places(pattern)
    rest = [k for k in range(len(sorts)) if k not in marked]

    def called(arguments: Iterable[int]) -> Entry:
        holes = tuple(map(hole, arguments))
        return Entry(Tree("call", (pattern, *holes), "()") if holes else pattern, meaning)

    yield called(rest)
    if isinstance(meaning, syntax.RandomVariable | tuple) and not marked:
        yield Entry(pattern, meaning, is_observed=True)
        if pattern.kind == "name":
            yield Entry(pattern.having(*pattern.parts, hole(0)), meaning, is_observed=True)
    elif isinstance(meaning, syntax.Process):
        yield called(rest[:-1])
    elif rest and marked:
        are_draws = all(isinstance(sorts[k], Law) for k in rest)
        yield from [Entry(pattern, meaning)] if are_draws or isinstance(meaning, Definition) else []


def _sorts(name: Name) -> tuple[Sort, ...]:
    if isinstance(name, Term):
        return (name.data,) if name.head is Head.SIZE else (name.sort,)
    if isinstance(name, Sort):
        return (name,)
    return (*domain(name), name.result) if isinstance(name, Function) else domain(name)


def _within(sort: Sort) -> list[Sort]:
    return [sort, *(inner for part in parts(sort).values() for inner in _within(part))]
