"""Show a link term by term, under a sum, a mean, a product or a supremum that its sides share."""

from collections.abc import Iterator
from dataclasses import replace

import sympy
from sympy import Add, Expr, S

from fastrates.solutions.checking.bench import Bench
from fastrates.solutions.checking.cores import MOMENTS, Show, left_over, reduced
from fastrates.solutions.checking.linearity import LINEAR, linear_in
from fastrates.solutions.checking.support import Need, Support, by
from fastrates.solutions.terms.atoms import Atom, Kind, atoms, letters
from fastrates.solutions.terms.expansion import expanded
from fastrates.solutions.text.facts import FLIPPED

_UNDER = {
    Kind.EXPECTATION: "the expectation",
    Kind.SUM: "the sum",
    Kind.INTEGRAL: "the integral",
    Kind.PRODUCT: "the product",
    Kind.SUPREMUM: "the supremum",
    Kind.INFIMUM: "the infimum",
}


def under_operator(
    bench: Bench, left: Expr, sign: str, right: Expr, show: Show
) -> Iterator[Support]:
    difference = right - left
    candidates = [x for x in atoms(difference) if x.kind in _UNDER]
    done: set[Atom] = set()
    for first in sorted(candidates, key=lambda x: not x.binder.domain):
        group = [x for x in candidates if x.kind is first.kind and _same_range(x, first)]
        linear = linear_in(difference, group) if first not in done else None
        done.update(group)
        if linear is None or not all(bench.is_constant(c, first) for c in linear[0].values()):
            continue
        coefficients, rest = linear
        smaller = [x for x in group if coefficients[x].could_extract_minus_sign()]
        larger = [x for x in group if x not in smaller]
        shares = _share(bench, first, sign, smaller, larger, coefficients, rest)
        if shares is None:
            continue
        low = Add(*(-coefficients[x] * x.body for x in smaller))
        high = Add(*(coefficients[x] * x.body for x in larger)) + shares[0]
        name = _UNDER[first.kind]
        inner = show(bench.under(first), low, sign, high)
        if not inner and bench.may_reduce and not atoms(rest):
            need = (
                reduced(bench.under(first), low, sign, high, show)
                if len(group) > 1
                else _of_each_term(bench.under(first), first, low, sign, high)
            )
            inner = need and Support(needs=tuple(f"{x} under {name}" for x in need.needs))
        if inner:
            inner = replace(inner, needs=tuple(_for_all(need, first) for need in inner.needs))
            yield inner + shares[1] + (Support() if inner.rules else by(f"algebra under {name}"))


def _for_all(need: str, operator: Atom) -> str:
    """What is used under an operator must hold at each value of its index."""
    index = operator.binder.index
    is_a_mean = operator.kind is Kind.EXPECTATION
    if isinstance(need, Need) and not is_a_mean and index in letters(need.statement):
        return Need.of(need.statement, links=need.links, text=f"{need} for all {index}")
    return need


def _same_range(atom: Atom, first: Atom) -> bool:
    return (
        atom.binder == first.binder
        if atom.kind is Kind.EXPECTATION
        else atom.binder.agrees_with(first.binder)
    )


def _share(
    bench: Bench,
    first: Atom,
    sign: str,
    smaller: list[Atom],
    larger: list[Atom],
    coefficients: dict[Atom, Expr],
    rest: Expr,
) -> tuple[Expr, Support] | None:
    """What the terms outside an operator come to under it, if the link can be moved there."""
    if not bench.is_constant(rest, first):
        return None
    if first.kind is Kind.EXPECTATION:
        return rest, bench.taken_out(rest, *coefficients.values())
    if first.kind in LINEAR:
        size = first.binder.size
        if rest == 0 and first.kind is not Kind.INTEGRAL:
            return S.Zero, Support()
        if size is None or size.has(S.Infinity):
            return (S.Zero, Support()) if rest == 0 else None
        support = bench.holds(sympy.Gt(size, 0))
        return (rest / size, support) if support else None
    if first.kind is Kind.PRODUCT:
        return _factor_share(bench.under(first), first, sign, coefficients, rest)
    lone = smaller if first.kind is Kind.SUPREMUM else larger
    if len(lone) != 1 or (sign == "==" and len(coefficients) > 2):
        return None
    support = Support()
    for atom, coefficient in coefficients.items():
        weight = -coefficient if atom in smaller else coefficient
        if (
            positive := Support() if weight.is_number else bench.holds(sympy.Ge(weight, 0))
        ) is None:
            return None
        support += positive
    return rest, support


def _factor_share(
    bench: Bench, first: Atom, sign: str, coefficients: dict[Atom, Expr], rest: Expr
) -> tuple[Expr, Support] | None:
    """A product is compared factor by factor, with another product or with a power."""
    weights, (base, exponent) = sorted(coefficients.values(), key=str), rest.as_base_exp()
    if weights == [-1, 1] and rest == 0:
        share = S.Zero
    elif weights == [-1] and first.binder.size is not None and exponent.has(first.binder.size):
        share = base ** (exponent / first.binder.size)
    else:
        return None
    smaller = next(atom for atom, weight in coefficients.items() if weight == -1)
    positive = Support() if sign == "==" else bench.requires(sympy.Ge(smaller.body, 0))
    return (share, positive) if positive else None


def _of_each_term(bench: Bench, total: Atom, low: Expr, sign: str, high: Expr) -> Support | None:
    """What a bound on a sum or a product needs of each probability, mean or norm in it."""
    term, scale = total.body, (high - low).coeff(total.body)
    base = term.base if term.is_Pow and term.exp == 2 else term
    is_moment = isinstance(base, Atom) and base.kind in MOMENTS
    size = total.binder.size
    # Of other terms, only a bound that has their number as a factor says that it treats all alike.
    is_counted = size is not None and size.is_Symbol and not (high - low).has(size)
    is_bounded = isinstance(base, Atom) and is_counted and expanded(high - low - scale * term) != 0
    if not (is_moment or is_bounded) or total.kind not in (Kind.SUM, Kind.PRODUCT) or scale == 0:
        return None
    if sign == "==" and not _is_an_even_share(
        bench, total, expanded(high - low - scale * term) / scale
    ):
        return None
    is_smaller = scale.could_extract_minus_sign()
    if not is_smaller and sign != "==" and total.binder.low is None:
        return None  # a sum over a class is large because one term is, not because all are
    need = left_over(
        term, expanded(term - (high - low) / scale), sign if is_smaller else FLIPPED[sign]
    )
    if need is None or scale.is_number or sign == "==":
        return need
    positive = bench.holds(sympy.Gt(-scale if is_smaller else scale, 0))
    return positive and need + positive


def _is_an_even_share(bench: Bench, total: Atom, value: Expr) -> bool:
    """Whether the terms may all have a value: it is fixed, and was not divided by their number."""
    size = total.binder.size
    is_divided = size is not None and size.is_Symbol and not (value * size).cancel().has(size)
    return value == 0 or (bench.is_fixed(value) and not is_divided)
