"""Everything that a document assumes, defines or claims, as lines that a link may rest on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from sympy import Expr, Symbol
from sympy.logic.boolalg import Boolean

from derivations.notation import to_latex
from fastrates.solutions.terms.atoms import Atom, Binder, Kind, bound, deep_symbols, letters, opaque
from fastrates.solutions.terms.likeness import arguments
from fastrates.solutions.terms.names import symbol_of
from fastrates.solutions.terms.renaming import renamed
from fastrates.solutions.text.facts import Fact, Shape, relation

_FOR_ALL = re.compile(r"\\forall|\bfor (all|any|each|every)\b|simultaneous|uniformly")
# "For each h, with probability 1 - δ" gives each its own event, and so says nothing of a learnt h.
_ONE_AT_A_TIME = re.compile(
    r"\bfix|(\\forall|\bfor (all|any|each|every)\b)[^,]{0,12}\b[fgh]\b.*(probab|w\.p)"
)
_BARE_SCRIPT = re.compile(r"([_^])([\w*])")


class Reach(Enum):
    """For which members of a class a sentence makes its claim."""

    ALL_AT_ONCE = auto()
    ONE_AT_A_TIME = auto()
    UNSAID = auto()


@dataclass(frozen=True, eq=False)
class Line:
    fact: Fact
    position: int  # how many links come before it
    links: range = range(0)  # those that claim it: one, or a whole chain for its two ends
    stipulated: bool = False  # the words say that it is assumed or defined
    statement: int = 0  # the number of the theorem that it is part of
    reach: Reach = Reach.UNSAID


def reach_of(sentence: str) -> Reach:
    if _ONE_AT_A_TIME.search(sentence):
        return Reach.ONE_AT_A_TIME
    return Reach.ALL_AT_ONCE if _FOR_ALL.search(sentence) else Reach.UNSAID


def corollaries(fact: Fact) -> Iterator[Fact]:
    """What a definition says besides itself."""
    stated = fact.relation
    if stated.is_Equality and stated.lhs.is_Symbol:
        found = (*_of_a_minimiser(stated.lhs, stated.rhs), *_derivatives(stated.lhs, stated.rhs))
        yield from (replace(fact, relation=x, shape=Shape.OTHER, subject=None) for x in found)


def _derivatives(call: Symbol, formula: Expr) -> Iterator[Boolean]:
    """`f(x) = ...` gives `f'(x)` and `f''(x)`."""
    name, _, rest = call.name.partition("(")
    x = symbol_of(rest[:-1]) if len(arguments(call)) == 1 and "^" not in name else None
    if x is None or x not in deep_symbols(formula):
        return
    for primes in (1, 2):
        formula = bound(Kind.DERIVATIVE, Binder(x.name, letters=letters(x)), formula)
        marks = r"\prime" * primes
        yield relation(opaque(f"{name}^{{{marks}}}({rest}", letters(call)), "==", formula)


def _of_a_minimiser(name: Symbol, best: Expr) -> Iterator[Boolean]:
    """`g = argmin f(h)` says that `f(g) = min f(h)`."""
    if not isinstance(best, Atom) or best.kind is not Kind.MINIMISER or not best.binder.index:
        return
    spelled = name.name if isinstance(name, Atom) else _BARE_SCRIPT.sub(r"\1{\2}", to_latex(name))
    value = renamed(best.body, best.binder.index, spelled)
    if value is not None and value != best.body:
        yield relation(value, "==", bound(Kind.INFIMUM, best.binder, best.body))
