"""Factorisation and exact division, by FLINT, with the atoms as indeterminates."""

from collections.abc import Sequence
from functools import lru_cache

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from derivations.prover.trusted.terms import MAX_DEGREE, Atom, Term

_MAX_FACTORED_LENGTH = 400  # FLINT cannot be interrupted, so it only gets small jobs
_MAX_FACTORED_BITS = 2000
Factors = list[tuple[Term, int]]


def to_flint(u: Term, atoms: Sequence[Atom]) -> fmpq_mpoly:
    ring = fmpq_mpoly_ctx.get(("x", len(atoms)))
    powers = ((dict(monomial), c) for monomial, c in u.parts.items())
    return ring.from_dict({tuple(p.get(atom, 0) for atom in atoms): c for p, c in powers})


def from_flint(p: fmpq_mpoly, atoms: Sequence[Atom]) -> Term:
    return Term(
        {
            tuple((atom, int(k)) for atom, k in zip(atoms, powers, strict=True) if k): c
            for powers, c in p.terms()
        }
    )


@lru_cache(maxsize=512)
def factorise(u: Term) -> tuple[fmpq, Factors]:
    """(c, [(f, k), ...]) with u = c Π f^k, where each f has a positive leading coefficient."""
    if u.number is not None:
        return u.number, []
    if len(u.parts) == 1:
        return u.leading, [(atom.term, k) for atom, k in next(iter(u.parts))]
    polynomial = to_flint(u, u.atoms)
    if (
        len(u.parts) > _MAX_FACTORED_LENGTH
        or polynomial.total_degree() > MAX_DEGREE
        or max(c.height_bits() for c in u.parts.values()) > _MAX_FACTORED_BITS
    ):
        return u.leading, [(u * (1 / u.leading), 1)]
    constant, found = polynomial.factor()
    factors = []
    for p, k in found:
        factor = from_flint(p, u.atoms)
        if factor.leading < 0:
            factor, constant = -factor, constant * (-1) ** k
        factors.append((factor, int(k)))
    return constant, sorted(factors, key=repr)


def quotient(u: Term, divisor: Term) -> Term | None:
    """u / divisor, if that is a polynomial."""
    if not set(divisor.atoms) <= set(u.atoms):
        return None
    result, remainder = divmod(to_flint(u, u.atoms), to_flint(divisor, u.atoms))
    return from_flint(result, u.atoms) if remainder.is_zero() else None
