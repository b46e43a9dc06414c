"""The laws of exponents and logarithms, applied only to factors that are proved positive."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache, reduce

import sympy
from sympy import Add, Expr, Mul, S, Symbol

from derivations.notation import NotationError, evaluated
from derivations.rates.asymptotics.signs import NEGATIVE, Signs, Unsupported
from derivations.rates.effort import once_a_question

MAX_EXPONENT = 10_000  # of a number that is worked out in full
MAX_FACTORED = 60  # operations in an expression that is put in lowest terms


@lru_cache(maxsize=2048)
def lowest_terms(expr: Expr) -> Expr:
    """A form in which equal rational functions of the parameters look alike."""
    if expr.is_Atom or not expr.has(Add) or size(expr) > MAX_FACTORED:
        return expr
    # Hiding the other parts stops SymPy from expanding them as polynomials of high degree.
    hidden = {part: sympy.Dummy() for part in sorted(_irrational_parts(expr), key=str)}
    factored = sympy.factor(expr.xreplace(hidden))
    return factored.xreplace({dummy: part for part, dummy in hidden.items()})


def _irrational_parts(expr: Expr) -> set[Expr]:
    if expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer and abs(expr.exp) < 9):
        return set().union(*map(_irrational_parts, expr.args))
    return set() if expr.is_Atom else {expr}


def substituted(expr: Expr, values: Mapping[Symbol, Expr]) -> Expr:
    """Like `xreplace`, but it refuses to work out a huge number such as 2^m at m = 10^9."""
    numerical = any(value.is_number and value != 1 for value in values.values())
    if not numerical and all(abs(x.p) <= MAX_EXPONENT for x in expr.atoms(sympy.Rational)):
        return expr.xreplace(values)

    def rebuilt(part: Expr) -> Expr:
        if not part.args:
            return values.get(part, part)
        return part.func(*map(rebuilt, part.args), evaluate=False)

    return worked_out(rebuilt(expr))


def worked_out(written: Expr) -> Expr:
    try:
        return evaluated(written)
    except NotationError as error:
        raise Unsupported(str(error)) from error


def size(expr: Expr) -> int:
    """How much there is to write. A power in disguise, as exp(a log x), counts double."""
    disguised = isinstance(expr, sympy.exp | sympy.Pow) and expr.exp.has(sympy.log)
    return (1 + sum(map(size, expr.args))) * (1 + disguised)


def powers(expr: Expr, signs: Signs) -> dict[Expr, Expr]:
    """A positive expression as a product: each positive base with its exponent."""
    found: dict[Expr, Expr] = defaultdict(lambda: S.Zero)

    def collect(part: Expr, exponent: Expr) -> None:
        if part.is_Rational and max(part.p, part.q) < 10**9:
            for prime, count in sympy.factorrat(part).items():
                found[S(prime)] += count * exponent
        elif isinstance(part, sympy.exp):
            for term in Add.make_args(sympy.expand_mul(part.exp)):
                logs = [f for f in Mul.make_args(term) if isinstance(f, sympy.log)]
                if len(logs) == 1:
                    collect(logs[0].args[0], exponent * term / logs[0])
                else:
                    found[S.Exp1] += exponent * term
        elif part.is_Pow and part.base.is_Rational and part.base > 0 and part.exp.has(sympy.log):
            collect(sympy.exp(part.exp * sympy.log(part.base), evaluate=False), exponent)
        elif part.is_Pow and signs.positive(part.base):
            collect(part.base, exponent * part.exp)
        elif part.is_Pow and part.exp.is_even and signs.possible(part.base) == NEGATIVE:
            collect(-part.base, exponent * part.exp)
        elif part.is_Mul and all(len(signs.possible(factor)) == 1 for factor in part.args):
            for factor in part.args:
                if signs.possible(factor) != NEGATIVE:
                    collect(factor, exponent)
                elif factor.is_Rational:
                    collect(-factor, exponent)
                else:  # a negative base, to an odd power
                    base, odd = factor.as_base_exp()
                    found[-base] += exponent * odd
        else:
            found[part] += exponent

    collect(expr, S.One)
    return {base: reduced for base, e in found.items() if (reduced := lowest_terms(e)) != 0}


def power(expr: Expr, exponent: Expr, signs: Signs) -> Expr:
    """A power of a positive expression, with each base written once."""
    factors = []
    for base, inner in powers(expr, signs).items():
        outer = lowest_terms(inner * exponent)
        if base.is_Rational and abs(outer.as_coeff_Add()[0]) > MAX_EXPONENT:
            raise Unsupported("a constant is too large to work out")
        factors.append(base**outer)
    return Mul(*factors)


def logarithm(expr: Expr, signs: Signs) -> Expr:
    """The logarithm of a positive expression, as a sum."""
    return Add(*(exponent * sympy.log(base) for base, exponent in powers(expr, signs).items()))


@once_a_question
def tidy(expr: Expr, signs: Signs) -> Expr:
    """An equal expression as a person would leave it: like terms and like powers gathered."""
    if expr.is_Atom:
        return expr
    expr = expr.func(*(tidy(argument, signs) for argument in expr.args))
    if expr.is_Add:
        return _gather_terms(expr, signs)
    if isinstance(expr, sympy.log) and signs.positive(expr.args[0]):
        return min(expr, logarithm(expr.args[0], signs), key=size)
    if signs.positive(expr) and not expr.is_Atom:
        expr = min(_gather_powers(expr, signs), expr, lowest_terms(expr), key=size)
    return _without_minus(expr)


def _without_minus(expr: Expr) -> Expr:
    """Write -a/(b - c) as a/(c - b)."""
    coefficient, factors = expr.as_coeff_mul()
    for factor in factors if coefficient < 0 else ():
        base, exponent = factor.as_base_exp()
        if base.is_Add and exponent.is_odd and any(t.as_coeff_Mul()[0] < 0 for t in base.args):
            return Mul(-coefficient, (-base) ** exponent, *(f for f in factors if f != factor))
    return expr


def _gather_powers(expr: Expr, signs: Signs) -> Expr:
    """Write a^p b^(2p) / c^p as (ab²/c)^p; numerical exponents join only if of equal size."""
    groups: dict[Expr, dict[Expr, Expr]] = defaultdict(dict)
    result = S.One
    for base, exponent in powers(expr, signs).items():
        if base is S.Exp1 or exponent.is_Integer or (base.is_Rational and exponent.is_Rational):
            result *= power(base, exponent, signs)
        else:
            multiple, core = exponent.as_coeff_Mul()
            if core == 1:
                multiple, core = sympy.sign(multiple), abs(multiple)
            groups[core][base] = multiple
    for core, multiples in groups.items():
        unit = reduce(sympy.gcd, map(abs, multiples.values()))
        if max(multiples.values()) < 0 or (min(multiples.values()) < 0 and signs.positive(-core)):
            unit = -unit
        inner = Mul(*(power(base, multiple / unit, signs) for base, multiple in multiples.items()))
        result *= inner ** lowest_terms(unit * core)
    return result


def _gather_terms(total: Expr, signs: Signs) -> Expr:
    """Add up the terms whose ratio is simpler than they are."""
    gathered: list[Expr] = []
    for term in total.args:
        for index, other in enumerate(gathered):
            if signs.positive(term) and signs.positive(other):
                ratio = power(term / other, S.One, signs)
                merged = _gather_powers(other * lowest_terms(1 + ratio), signs)
                if size(merged) < size(term + other):
                    gathered[index] = merged
                    break
        else:
            gathered.append(term)
    return min(Add(*gathered), lowest_terms(total), key=size)
