"""Rules for norms and inner products."""

import re
from collections.abc import Iterator
from itertools import combinations, product

import sympy
from sympy import Add, Expr, Symbol

from derivations.notation import symbol
from fastrates.solutions.checking import conventions
from fastrates.solutions.checking.linearity import linear_in
from fastrates.solutions.checking.rules.bounds import Bound, Wanted
from fastrates.solutions.checking.support import by
from fastrates.solutions.terms.atoms import (
    Atom,
    Binder,
    Kind,
    atoms,
    bound,
    letters,
    variables,
)
from fastrates.solutions.terms.expansion import expanded

_SCALARS = {"alpha", "beta", "lambda", "eta", "c", "t", "a", "h"}
_EUCLIDEAN = (Binder(), Binder(domain="2"))
_BALL = re.compile(r"(?:\w\\colon ?)?\\\| ?(\w)\\\|(?:_\{(.*?)\})?\\le ?(1|[A-Z](?:_\{\d\})?)")


def _are_dual(a: Binder, b: Binder) -> bool:
    return {a, b} <= set(_EUCLIDEAN) or {a.domain, b.domain} in ({"1", r"\infty"}, {"", "*"})


def dual_bounds(wanted: Wanted) -> Iterator[Bound]:
    """The supremum of an inner product over a ball is its radius times the dual norm."""
    atom = wanted.atom
    ball = _BALL.fullmatch(atom.binder.index + atom.binder.domain)
    scale, dot = atom.body.as_independent(*atoms(atom.body), as_Add=False)
    if ball is None or not (isinstance(dot, Atom) and dot.kind is Kind.INNER_PRODUCT):
        return
    fixed = [side for side in dot.body.args if ball[1] not in letters(side)]
    if len(fixed) != 1 or Symbol(ball[1]) not in dot.body.args or ball[1] in letters(scale):
        return
    radius = sympy.S.One if ball[3] == "1" else symbol(ball[3])
    for norm in wanted.others(Kind.NORM):
        weight = fixed[0] / norm.body
        is_multiple = all(map(conventions.is_count, weight.free_symbols))
        fits = is_multiple and _are_dual(Binder(domain=ball[2] or ""), norm.binder)
        if fits and (signs := wanted.bench.requires(radius >= 0, scale * weight >= 0)):
            yield Bound(radius * scale * weight * norm, by("the dual norm") + signs)


def norm_bounds(wanted: Wanted) -> Iterator[Bound]:
    atom = wanted.atom
    norms = wanted.others(Kind.NORM)[:4]
    if atom.kind is Kind.INNER_PRODUCT:
        for a, b in combinations(norms, 2) if wanted.sign == "<=" else ():
            if _are_dual(a.binder, b.binder) and {a.body, b.body} == set(atom.body.args):
                rule = "the Cauchy-Schwarz" if a.binder in _EUCLIDEAN else "Hölder's"
                yield Bound(a * b, by(f"{rule} inequality"))
        return
    is_a_norm = not re.match(r"0|\\frac|1/", atom.binder.domain)  # as `p < 1` gives none
    peers = [norm for norm in norms if norm.binder == atom.binder and is_a_norm]
    for peer in peers:
        factor = atom.body / peer.body
        if factor.is_Symbol and factor not in peer.body.free_symbols and factor.name in _SCALARS:
            yield Bound(abs(factor) * peer, by("scaling a norm", f"{factor} to be a number"))
    for signs in product((1, -1), repeat=len(peers)) if peers else ():
        if expanded(atom.body - Add(*(s * x.body for s, x in zip(signs, peers, strict=True)))) == 0:
            if len(peers) == 1 or wanted.sign == "<=":
                yield Bound(Add(*peers), by("the triangle inequality"))
            return


def gathered_bounds(wanted: Wanted) -> Iterator[Bound]:
    """A sum of inner products with one vector is one inner product."""
    total = wanted.atom
    dots = atoms(total.body, kind=Kind.INNER_PRODUCT)
    if len(dots) != 1 or (weight := total.body / dots[0]).has(dots[0]) or not total.binder.letters:
        return
    for fixed, moving in (dots[0].body.args, dots[0].body.args[::-1]):
        if not total.binder.letters & letters(fixed):
            summed = bound(Kind.SUM, total.binder, weight * moving)
            peers = (
                x for x in wanted.others(Kind.INNER_PRODUCT) if set(x.body.args) == {fixed, summed}
            )
            value = next(peers, bound(Kind.INNER_PRODUCT, Binder(), sympy.Tuple(fixed, summed)))
            yield Bound(value, by("linearity"))


def multiplied_out(*terms: Expr) -> list[Expr] | None:
    """The terms with each inner product, and each squared norm beside one, as a bilinear form."""
    products = atoms(*terms, kind=Kind.INNER_PRODUCT)
    norms = [x for x in atoms(*terms, kind=Kind.NORM) if x.binder in _EUCLIDEAN]
    pairs = {x: x.body.args for x in products} | {x**2: (x.body, x.body) for x in norms}
    parts = {side: Add.make_args(expanded(side)) for pair in pairs.values() for side in pair}
    # What stands alone as a term somewhere is a vector, and every other factor is a number.
    alone = (part.as_coeff_Mul()[1] for side in parts.values() for part in side)
    vectors = sorted({x for x in alone if x.is_Symbol}, key=str)
    forms = (
        {side: linear_in(side, vectors) for side in parts}
        if vectors and (products or len(norms) > 1)
        else {}
    )
    weights = {side: form[0] for side, form in forms.items() if form and form[1] == 0}
    names = variables(*(weight for each in weights.values() for weight in each.values()))
    may_be_a_matrix = any(x.name[0].isupper() and not conventions.is_count(x) for x in names)
    if not weights or len(weights) < len(parts) or may_be_a_matrix:
        return None

    def dot(u: Symbol, v: Symbol) -> Expr:
        if u == v:
            return bound(Kind.NORM, Binder(), u) ** 2
        return bound(Kind.INNER_PRODUCT, Binder(), sympy.Tuple(*sorted((u, v), key=str)))

    values = {
        x: Add(*(weights[a][u] * weights[b][v] * dot(u, v) for u, v in product(vectors, repeat=2)))
        for x, (a, b) in pairs.items()
    }
    return [term.xreplace(values) for term in terms]
