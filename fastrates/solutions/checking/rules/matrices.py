"""Matrix algebra: multiplying out, transposing, and cancelling a matrix against its inverse."""

import re

from sympy import Add, Expr, Mul, Symbol

from fastrates.solutions.checking.support import Support, by
from fastrates.solutions.checking.verdicts import listed
from fastrates.solutions.terms.atoms import atoms, is_named
from fastrates.solutions.terms.expansion import expanded
from fastrates.solutions.terms.matrices import (
    Inverted,
    NotAProductError,
    in_order,
    is_matrix,
    transposed,
)

_A_TRANSPOSE_OR_AN_INVERSE = re.compile(r"\^\{(T|\\top|-1)\}")
_IDENTITY = re.compile(r"I(_.*)?")


def by_matrix_algebra(left: Expr, right: Expr) -> Support | None:
    """That two sides are equal, whatever the matrices and the vectors are."""
    written = (x.name for x in atoms(left, right) if is_named(x))
    if not any(map(_A_TRANSPOSE_OR_AN_INVERSE.search, written)):
        return None
    try:
        sides = in_order(left), in_order(right)
    except NotAProductError:
        return None
    names = sides[0].free_symbols | sides[1].free_symbols
    ones = {x: 1 for x in names if _IDENTITY.fullmatch(x.name.rstrip("′"))}
    terms = Add.make_args(expanded((sides[0] - sides[1]).xreplace(ones)))
    if Add(*map(_normal, terms)) != 0:
        return None
    letters = {x.name.rstrip("′"): x for x in names if x not in ones}
    kinds = {
        ("a number", "numbers"): [name for name, x in letters.items() if x.is_commutative],
        ("a matrix", "matrices"): [
            name for name, x in letters.items() if not x.is_commutative and is_matrix(x)
        ],
        ("a column vector", "column vectors"): [
            name for name, x in letters.items() if _is_vector(x)
        ],
    }
    needs = (
        f"{listed(sorted(found))} to be {many if found[1:] else one}"
        for (one, many), found in kinds.items()
        if found
    )
    return by("matrix algebra", *needs)


def _is_vector(x: Expr) -> bool:
    return bool(x.is_Symbol and not x.is_commutative and not is_matrix(x))


def _normal(term: Expr) -> Expr:
    """A product with its inverses cancelled, and each `row ... column` taken out as a number."""
    numbers, factors = term.args_cnc()
    factors = _cancelled(factors)
    rest: list[Expr] = []
    for factor in factors:
        rest.append(factor)
        rows = [at for at, x in enumerate(rest) if _is_vector(x) and x.name.endswith("′")]
        if rows and _is_vector(factor) and not factor.name.endswith("′"):
            inner = Mul(*rest[rows[-1] :])
            numbers.append(Symbol(min(str(inner), str(transposed(inner)))))
            del rest[rows[-1] :]
    return Mul(*numbers, *rest)


def _cancelled(factors: list[Expr]) -> list[Expr]:
    """Without each inverse that stands beside the product that it inverts."""
    for at, factor in enumerate(factors):
        run = list(Mul.make_args(factor.args[0])) if isinstance(factor, Inverted) else None
        if run is not None and factors[at + 1 : at + 1 + len(run)] == run:
            return _cancelled(factors[:at] + factors[at + 1 + len(run) :])
        if run is not None and at >= len(run) and factors[at - len(run) : at] == run:
            return _cancelled(factors[: at - len(run)] + factors[at + 1 :])
    return factors
