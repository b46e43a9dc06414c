"""Terms as SymPy expressions and back, so that SymPy can propose what the kernel then checks.

`to_sympy` is trusted, as every `.bound` and condition passes through it. The rest only proposes:
a wrong guess makes a later step fail.
"""

import math
from collections.abc import Callable, Mapping
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

import sympy

from derivations.kernel import syntax
from derivations.kernel.normal import normal
from derivations.kernel.sorts import REAL, KernelError, require
from derivations.kernel.terms import Head, Term, Value, substitute, term
from derivations.rates import balance
from derivations.render.formulas import latex
from derivations.tactics.facts import By, facts_in
from derivations.tactics.subterms import subterms

_TO_SYMPY: dict[object, Callable[..., Any]] = {
    Head.ADD: sympy.Add,
    Head.MULTIPLY: sympy.Mul,
    Head.INVERSE: lambda x: 1 / x,
    Head.EXP: sympy.exp,
    Head.LOG: sympy.log,
    Head.SQRT: sympy.sqrt,
    Head.FLOOR: sympy.floor,
    Head.MAX: lambda x, y: sympy.Abs(x) if x == -y else sympy.Max(x, y),
    Head.LE: sympy.Le,
    Head.LT: sympy.Lt,
    Head.EQ: sympy.Eq,
    Head.NOT: sympy.Not,
    Head.AND: sympy.And,
    Head.IMPLIES: sympy.Implies,
    syntax.ceil: sympy.ceiling,
    syntax.minimum: sympy.Min,
    syntax.power: sympy.Pow,
}
_FROM_SYMPY: dict[object, Callable[..., Term]] = {
    sympy.exp: syntax.exp,
    sympy.log: syntax.log,
    sympy.floor: syntax.floor,
    sympy.ceiling: syntax.ceil,
    sympy.Abs: abs,
    sympy.Max: lambda *parts: reduce(syntax.maximum, parts),
    sympy.Min: lambda *parts: reduce(syntax.minimum, parts),
}


class NotAFormula(KernelError):
    """A term holds something, such as an expectation, that has no counterpart in SymPy."""


def _convert(written: Term, leaf: Callable[[Term], Any]) -> Any:
    """`leaf` gives a term's symbol, or None to look inside it."""
    symbol = leaf(written)
    if symbol is not None:
        return symbol
    if written.head is Head.NUMBER:
        return sympy.Rational(written.data)
    if written.head is Head.POWER:
        return _convert(written.args[0], leaf) ** written.data
    operation = _TO_SYMPY.get(written.data if written.head is Head.DEFINED else written.head)
    if operation is not None:
        return operation(*(_convert(part, leaf) for part in written.args))
    if written.head is Head.DEFINED and (body := operands(written)):
        return _convert(body[0], leaf)
    raise NotAFormula(
        "formula", f"{latex(written)} is not a plain formula", "Name it in `parameters`."
    )


def to_sympy(written: Term, parameters: Mapping[str, Term] | None = None) -> Any:
    """A plain formula over the symbols of `parse`. `parameters` gives symbols to other terms."""
    names = {normal(value): name for name, value in (parameters or {}).items()}

    def leaf(part: Term) -> Any:
        if names and normal(part) in names:
            return sympy.Symbol(names[normal(part)])
        if part.head is Head.POSITION and normal(part + 1) in names:
            return sympy.Symbol(names[normal(part + 1)]) - 1
        if part.head is Head.SIZE:
            return sympy.Symbol(part.data.size_name)
        if part.head is Head.INNER and normal(syntax.sqrt(part)) in names:
            return sympy.Symbol(names[normal(syntax.sqrt(part))]) ** 2
        is_real = part.head is Head.VARIABLE and part.fits(REAL)
        return sympy.Symbol(part.data[0]) if is_real else None

    return _convert(written, leaf)


def operands(written: Term) -> tuple[Term, ...] | None:
    """What `to_sympy` converts on the way to a term, or None if it cannot look inside it."""
    if written.head is Head.DEFINED and written.data not in _TO_SYMPY:
        values = dict(zip(written.data.parameters, written.args, strict=True))
        return (substitute(written.data.body, values),)
    is_plain = written.head in (Head.NUMBER, Head.POWER, Head.DEFINED, *_TO_SYMPY)
    return written.args if is_plain else None


class _Scratch:
    """A calculation in which every name or opaque term is a symbol, presumed positive."""

    def __init__(self, *open_up: Term, positive: bool | None = True) -> None:
        self._open_up, self._positive = frozenset(open_up), positive
        self._symbols: dict[Term, sympy.Symbol] = {}

    def __call__(self, written: Term) -> Any:
        return _convert(written, self._leaf)

    def _leaf(self, part: Term) -> Any:
        if part.head is Head.DEFINED:
            if part.data in _TO_SYMPY or self._open_up & set(subterms(part)[1:]):
                return None
        elif part.head in (Head.NUMBER, Head.POWER, *_TO_SYMPY) and not self._is_difference(part):
            return None
        return self.letter(part)

    def letter(self, part: Term) -> sympy.Symbol:
        name = f"s_{len(self._symbols)}"
        return self._symbols.setdefault(part, sympy.Symbol(name, positive=self._positive))

    def _is_difference(self, part: Term) -> bool:
        """A width such as b − a is held whole, or SymPy would multiply out its square."""
        return (
            bool(self._positive)
            and part.head is Head.ADD
            and part.args[1].head is Head.MULTIPLY
            and part.args[1].args[0] is term(-1)
            and all(x.head is Head.VARIABLE for x in (part.args[0], part.args[1].args[1]))
            and not part.free & self._open_up
        )

    def back(self, expr: Any) -> Term:
        """An expression as a person writes it: one fraction, one root, positive terms first."""
        if expr.is_Symbol:
            return next(part for part, symbol in self._symbols.items() if symbol == expr)
        if expr.is_Integer:
            return term(int(expr))
        if expr is sympy.E:
            return syntax.exp(1)
        if expr.is_Add:
            parts = sorted(expr.args, key=lambda x: (x.could_extract_minus_sign(), x.is_number))
            return reduce(add, map(self.back, parts))
        if expr.func in _FROM_SYMPY:
            return _FROM_SYMPY[expr.func](*map(self.back, expr.args))
        require(expr.is_Mul or expr.is_Pow or expr.is_Rational, "algebra", f"cannot express {expr}")
        if expr.as_coeff_Mul()[0] < 0:
            return -self.back(-expr)
        return self._product(_complements(expr))

    def _product(self, expr: Any) -> Term:
        coefficient, rest = expr.as_coeff_Mul()
        powers = [
            (f, 1) if f.func is sympy.exp else f.as_base_exp() for f in sympy.Mul.make_args(rest)
        ]
        rooted = sympy.Mul(*(base ** (2 * k) for base, k in powers if abs(k) == sympy.S.Half))
        if rooted.as_coeff_Mul()[0] != 1 and rooted.free_symbols:  # √2·√x/2 reads better as √(x/2)
            coefficient, rooted = sympy.S.One, rooted * coefficient**2
        above, below = ([term(k)] if k != 1 else [] for k in (coefficient.p, coefficient.q))
        for base, k in sorted(powers, key=lambda power: not power[0].is_Symbol):
            if base != 1 and abs(k) != sympy.S.Half:
                is_negative = sympy.S(k).could_extract_minus_sign()
                (below if is_negative else above).append(
                    self._power(base, -k if is_negative else k)
                )
        if rooted != 1:
            side, radicand = (below, 1 / rooted) if sympy.numer(rooted) == 1 else (above, rooted)
            side.append(syntax.sqrt(self.back(radicand)))
        numerator = reduce(mul, above) if above else term(1)
        return numerator / reduce(mul, below) if below else numerator

    def _power(self, base: Any, exponent: Any) -> Term:
        if exponent == 1:
            return self.back(base)
        if exponent.is_Integer:
            return self.back(base) ** int(exponent)
        return syntax.power(self.back(base), self.back(exponent))


def _complements(product: Any) -> Any:
    """Write (p − 1)/(q − 1) as (1 − p)/(1 − q)."""
    powers = map(sympy.Expr.as_base_exp, sympy.Mul.make_args(product))
    short = [base for base, k in powers if abs(k) == 1 and base.as_coeff_Add()[0] < 0]
    return product.xreplace({base: -base for base in short}) if len(short) == 2 else product


def from_sympy(formula: Any, letters: Mapping[str, Term]) -> Term:
    """A plain formula as a term, given what its letters stand for."""
    scratch = _Scratch(positive=None)
    return scratch.back(
        formula.xreplace({x: scratch.letter(letters[x.name]) for x in formula.free_symbols})
    )


def tidy(written: Value) -> Term:
    """The same term with its numbers worked out and its fractions cancelled. Names are kept."""
    scratch = _Scratch()
    expr = scratch(term(written))
    expanded = sympy.expand_mul(expr)
    return scratch.back(expanded if expr.is_Add and not expanded.is_Add else expr)


@lru_cache(maxsize=1024)
def minimiser(objective: Term, x: Term) -> Term:
    """The x at which an objective is stationary, such as the best λ in Chernoff's method."""
    scratch = _Scratch(x)
    return _root(scratch, scratch(objective).diff(scratch(x)), x)


@lru_cache(maxsize=1024)
def solve(equation: Term, x: Term) -> Term:
    """The x that satisfies an equation, such as the ε at which a tail equals δ."""
    scratch = _Scratch(x)
    left, right = map(scratch, syntax.sides(equation))
    return _root(scratch, left - right, x)


def _root(scratch: _Scratch, expr: Any, x: Term) -> Term:
    unknown, value = scratch(x), sympy.S.Zero
    # Undoing one operation at a time keeps the shape that a person would write.
    while expr != unknown:
        split = expr.as_independent(unknown, as_Add=expr.is_Add)
        if expr.is_Add and split[0] != 0:
            expr, value = split[1], value - split[0]
        elif expr.is_Mul and split[0] != 1:
            expr, value = split[1], value / split[0]
        elif expr.func is sympy.exp:
            varying = expr.exp.as_independent(unknown, as_Add=True)[1]
            sign = -1 if varying.could_extract_minus_sign() else 1
            expr, value = sign * expr.exp, _logarithm(value**sign)
        elif expr.is_Pow and expr.exp.is_Rational:
            expr, value = expr.base, value ** (1 / expr.exp)
        else:
            roots = sympy.solve(expr - value, unknown, simplify=False, check=False)
            roots = [root for root in roots if root.is_real is not False]
            require(bool(roots), "solve", f"SymPy found no closed form for {latex(x)}")
            return scratch.back(min(roots, key=lambda root: root.could_extract_minus_sign()))
    return scratch.back(value)


def _logarithm(product: Any) -> Any:
    """Write log(2 Y^K) as K log Y + log 2, which can be evaluated when the power cannot."""
    powers = [f for f in sympy.Mul.make_args(product) if f.is_Pow and not f.exp.is_number]
    return sympy.log(product / sympy.Mul(*powers)) + sum(f.exp * sympy.log(f.base) for f in powers)


def balanced(objective: Term, over: Term, limit: Term, by: By = ()) -> Term:
    """The choice of `over` that gives an objective its best order as `limit` grows.

    The facts in `by` give the ranges of the other quantities; names count as quantities.
    """
    scratch = _Scratch(over, limit, positive=None)
    ranges = [part for fact in facts_in(by) for part in sympy.And.make_args(scratch(fact.claim))]
    choice = balance(scratch(objective), scratch(over), scratch(limit), ranges, math.inf).choice
    require(choice is not None, "balance", f"no choice of {latex(over)} was found")
    return scratch.back(choice)
