"""Evaluate a term from the leaves up, refusing any step that would make a huge number.

SymPy computes `9^9^9` the moment it sees it, so each step is sized first, on arguments that are
already evaluated and therefore already small.
"""

import math
from typing import NoReturn

import sympy
from sympy import Basic, Expr, Mul, Rational, S

from derivations.notation.errors import NotationError

MAX_DIGITS = 4000  # Python itself refuses to print an integer of more than 4,300 digits
MAX_RADICAND_DIGITS = 200  # SymPy tries to factor a number under a root
MAX_FUNCTION_NESTING = 8  # SymPy's time can double with each function inside another
TOO_DEEP = f"functions and roots are nested more than {MAX_FUNCTION_NESTING} deep"
_MAX_SYMBOLIC_BINOMIAL = 100
_GROWING = (sympy.exp, sympy.cosh, sympy.sinh)
_ROUNDING = (sympy.floor, sympy.ceiling)
_NEEDING_ALL_DIGITS = (*_ROUNDING, sympy.sin, sympy.cos, sympy.tan, sympy.cot, sympy.sec, sympy.csc)
_MAX_CANCELLED_DIGITS = 1000
_UNDEFINED = (S.ComplexInfinity, S.NaN, S.Infinity, S.NegativeInfinity, S.ImaginaryUnit)


class OddRoot(sympy.Pow):
    """The real root of odd degree, of a number of either sign. Evaluation makes it a power."""


def evaluated(expr: Basic, real: bool = False) -> Basic:
    """The term or relation as SymPy would have built it, or `NotationError` if that is too big.

    With `real`, a part that has no real value is refused too, even if it would later cancel.

    >>> from derivations.notation import read
    >>> evaluated(read("x/x + 2^10"))
    1025
    """
    require_shallow(expr)
    return _evaluated(expr, real)


def require_small(constant: Expr) -> None:
    """Only its size matters here, so 2^1.41421 is spared the root of degree 100,000."""
    require_shallow(constant)
    _evaluated(constant, real=False, roughly=True)


def require_shallow(expr: Basic, depth: int = 0) -> None:
    if isinstance(expr, Expr):
        depth += not expr.exp.is_Integer if expr.is_Pow else expr.is_Function
    if depth > MAX_FUNCTION_NESTING:
        raise NotationError(TOO_DEEP)
    for argument in expr.args:
        require_shallow(argument, depth + 2 * (expr.func is sympy.tanh))  # the slowest by far


def _evaluated(expr: Basic, real: bool, roughly: bool = False) -> Basic:
    if not expr.args:
        return expr
    arguments = [_evaluated(argument, real, roughly) for argument in expr.args]
    function = sympy.Pow if expr.is_Pow else expr.func
    if roughly and expr.is_Pow and arguments[1].is_Rational:
        arguments[1] = arguments[1].limit_denominator(12)
    if expr.func is sympy.log and _is_generic(arguments[0]):
        return sympy.log(arguments[0], evaluate=False)
    _check_step(function, arguments)
    if expr.func in _ROUNDING and arguments[0].is_number and not arguments[0].is_Rational:
        arguments = [_between_the_same_integers(arguments[0])]
    try:
        result = function(*arguments)
    except (TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise NotationError("the formula uses a value that is not a real number") from error
    if (expr.is_Mul or expr.is_Add) and _digits(result) > MAX_DIGITS:
        too_large()
    if real and arguments[0].is_number and not (expr.is_Add or expr.is_Mul or _is_real(result)):
        raise NotationError("the formula has no real value: look for 1/0, log(0) or sqrt(-1)")
    return result


def _is_real(term: Expr) -> bool:
    roots = (p for p in term.atoms(sympy.Pow) if p.exp.is_Rational and not p.exp.is_Integer)
    if isinstance(term, sympy.asin | sympy.acos) and _size(term.args[0]) > 1:
        return False
    return not term.has(*_UNDEFINED) and not any(p.base.is_negative for p in roots)


def _between_the_same_integers(constant: Expr) -> Expr:
    """A rational that rounds alike. SymPy takes whatever is very near an integer to be one."""
    value = constant.evalf(100)  # every digit before the point, and some after it
    if not value.is_Float:
        return constant
    nearest = sympy.Integer(value.round())
    in_primes = constant.xreplace({x: _in_primes(x) for x in constant.atoms(sympy.log)})
    if (in_primes - nearest).as_numer_denom()[0] == 0:
        return nearest
    try:
        gap = (constant - nearest).evalf(2, strict=True, maxn=_MAX_CANCELLED_DIGITS)
    except sympy.PrecisionExhausted:
        raise NotationError("a rounded constant is too near a whole number to tell") from None
    return nearest + sympy.sign(gap) / 2


def _in_primes(logarithm: sympy.log) -> Expr:
    """Write log 1000 as 3 log 2 + 3 log 5, which shows that it is 3 log 10."""
    [argument] = logarithm.args
    if not argument.is_Rational or _digits(argument) > MAX_RADICAND_DIGITS:
        return logarithm
    return sympy.Add(*(k * sympy.log(p) for p, k in sympy.factorrat(argument, 100).items()))


def _is_generic(term: Expr) -> bool:
    """Whether SymPy would leave the logarithm of a term alone, which it is slow to find out."""
    return not term.is_number and not term.has(sympy.exp, sympy.I, sympy.zoo, sympy.nan)


def too_large() -> NoReturn:
    raise NotationError(f"the formula holds a number of more than {MAX_DIGITS} digits")


def _check_step(function: type, arguments: list[Expr]) -> None:
    first = arguments[0]
    if function is sympy.Pow:
        _check_power(*arguments)
    elif function in _GROWING:
        for term in sympy.Add.make_args(first):
            coefficient, rest = term.as_coeff_Mul()
            for logarithm in rest.atoms(sympy.log):  # exp(k log b) becomes b^k
                _check_power(logarithm.args[0], coefficient)
        decays = function is sympy.exp and first.is_number and _size(first) < 1e300
        if _size(first) > MAX_DIGITS * math.log(10) and not (decays and first.is_negative):
            too_large()
    elif function is sympy.factorial:
        if math.lgamma(min(_size(first), MAX_DIGITS) + 1) > MAX_DIGITS * math.log(10):
            too_large()
    elif function is sympy.binomial:
        _check_binomial(*arguments)
    elif function in _NEEDING_ALL_DIGITS and _size(first) > 1e90 and not first.is_Rational:
        raise NotationError("a rounded or trigonometric argument must be below 10^90")


def _check_power(base: Expr, exponent: Expr) -> None:
    if not exponent.is_number or exponent is S.NegativeOne:
        return
    digits = _digits(base)
    if base.is_number and not base.is_Rational:
        digits = max(digits, math.log10(max(_size(base), 2)))
    if not digits:
        return
    if exponent.is_Rational and exponent.q > 1 and digits > MAX_RADICAND_DIGITS:
        raise NotationError(f"a number under a root has over {MAX_RADICAND_DIGITS} digits")
    times = max(abs(exponent.p), exponent.q) if exponent.is_Rational else _size(exponent)
    if times > MAX_DIGITS / digits:
        too_large()


def _check_binomial(top: Expr, bottom: Expr) -> None:
    if not (top.is_number and bottom.is_number):
        return
    if top.is_Integer and bottom.is_Integer and top.p >= 0:
        factors = min(bottom.p, top.p - bottom.p)
        if top.p > MAX_DIGITS / math.log10(2) and factors > MAX_DIGITS / _digits(top):
            too_large()
    elif max(_size(top), _size(bottom)) > _MAX_SYMBOLIC_BINOMIAL or not top.is_Rational:
        raise NotationError(
            f"a binomial needs whole numbers, or fractions up to {_MAX_SYMBOLIC_BINOMIAL}"
        )


def _size(term: Expr) -> float:
    """The absolute value of a constant, roughly; 0 for anything else."""
    if not term.is_number:
        return 0
    value = abs(term.evalf(5))
    return float(value) if value.is_Float else 0


def _digits(term: Basic) -> float:
    """How many digits the numeric factors of a term have, each counted with its exponent."""
    digits = 0.0
    for factor in Mul.make_args(term) if isinstance(term, Expr) else ():
        base = factor.base if factor.is_Pow and factor.exp.is_number else factor
        if isinstance(base, Rational):
            digits += math.log10(max(abs(base.p), base.q))
        elif base.is_Add and base is term:
            digits += max(_digits(part) for part in base.args) if base.is_number else 0
    return digits
