"""Everything that a document assumes, defines or claims, as lines that a link may rest on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from derivations.notation import to_latex
from fastrates.solutions.terms.atoms import Atom, Kind, bound
from fastrates.solutions.terms.renaming import renamed
from fastrates.solutions.text.facts import Fact, Shape, relation

_FOR_ALL = re.compile(r"\\forall|\bfor (all|any|each|every)\b|simultaneous|uniformly")
# "For each h, with probability 1 - δ" gives each its own event, and so says nothing of a learnt h.
_ONE_AT_A_TIME = re.compile(
    r"\bfix|(\\forall|\bfor (all|any|each|every)\b)[^,]{0,12}\b[fgh]\b.*(probab|w\.p)"
)
_BARE_SCRIPT = re.compile(r"([_^])([\w*])")


@dataclass(frozen=True, eq=False)
class Line:
    fact: Fact
    position: int  # how many links come before it
    links: range = range(0)  # those that claim it: one, or a whole chain for its two ends
    stipulated: bool = False  # the words say that it is assumed or defined
    statement: int = 0  # the number of the theorem that it is part of
    uniform: bool = False  # it is said of all members of a class at once


def is_uniform(sentence: str) -> bool:
    return bool(_FOR_ALL.search(sentence)) and not _ONE_AT_A_TIME.search(sentence)


def of_a_minimiser(fact: Fact) -> Iterator[Fact]:
    """`g = argmin f(h)` says that `f(g) = min f(h)`."""
    stated = fact.relation
    if not stated.is_Equality or not stated.lhs.is_Symbol or not isinstance(stated.rhs, Atom):
        return
    name, best = stated.lhs, stated.rhs
    if best.kind is not Kind.MINIMISER or not best.binder.index:
        return
    spelled = name.name if isinstance(name, Atom) else _BARE_SCRIPT.sub(r"\1{\2}", to_latex(name))
    value = renamed(best.body, best.binder.index, spelled)
    if value is not None and value != best.body:
        least = relation(value, "==", bound(Kind.INFIMUM, best.binder, best.body))
        yield replace(fact, relation=least, shape=Shape.OTHER, subject=None)
