r"""Whether two lines speak of the same quantity, though one leaves out a font or a subscript."""

import re
from functools import lru_cache

from sympy import Basic, Rel, Symbol

from fastrates.solutions.terms.atoms import Atom, Binder, Kind, atoms, is_named

_DECORATION = re.compile(r"\\(math[a-z]+|text)(?![a-z])|[\\{} ]")


@lru_cache(maxsize=4096)
def bare(name: str) -> str:
    r"""`L_{\mathcal{D}}(\hat{h})` as `L_D(hath)`."""
    return _DECORATION.sub("", name)


def head(x: Symbol) -> str:
    """The bare name before the arguments."""
    return bare(x.name.partition("(")[0])


def arguments(x: Symbol) -> list[str]:
    """The arguments of a call, in LaTeX."""
    _, opened, rest = x.name.partition("(")
    if not opened or not rest.endswith(")"):
        return []
    found, depth = [""], 0
    for character in rest[:-1]:
        depth += (character in "({[") - (character in ")}]")
        if depth < 0:
            return []
        if character in ",;" and depth == 0:
            found.append("")
        else:
            found[-1] += character
    return found


def alike(one: Basic, other: Basic) -> bool:
    """Inside an event, `>` and `>=` count as one."""
    if one == other:
        return True
    if isinstance(one, Symbol) and isinstance(other, Symbol):
        if not isinstance(one, Atom) or not isinstance(other, Atom):
            return bare(one.name) == bare(other.name)
        if is_named(one) or is_named(other):
            return is_named(one) and is_named(other) and bare(one.name) == bare(other.name)
        return have_one_operator(one, other) and alike(one.body, other.body)
    peers = atoms(other)
    same = {x: next((y for y in peers if alike(x, y)), x) for x in atoms(one)}
    return bool(_weakened(one.xreplace(same)) == _weakened(other))


def have_one_operator(one: Atom, other: Atom) -> bool:
    if one.kind is not other.kind:
        return False
    a, b = one.binder, other.binder
    if one.kind is Kind.PROBABILITY:
        a, b = _without_law(a), _without_law(b)
    if one.kind is Kind.NORM:
        return a.domain == b.domain or {a.domain, b.domain} == {"", "2"}
    pairs = ((bare(a.index), bare(b.index)), (bare(a.domain), bare(b.domain)))
    return a.given == b.given and all(x == y or not (x and y) for x, y in pairs)


def _without_law(measure: Binder) -> Binder:
    return Binder(domain=measure.domain.partition(r"\sim")[0], given=measure.given)


def _weakened(term: Basic) -> Basic:
    is_order = term.is_Relational and term.rel_op not in ("==", "!=")
    return Rel(term.gts, term.lts, ">=", evaluate=False) if is_order else term
