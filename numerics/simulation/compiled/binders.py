"""Running the terms that bind a variable, for many samples at once.

Each binder gives its variable a new axis, in front of those in use, and its body is computed once
for all the values by broadcasting. A long axis is taken in pieces, so memory stays bounded. A term
is remembered in the innermost scope that binds one of its variables, and so is never computed again
inside a binder on which it does not depend.

A tie for an arg min goes to the first member.
"""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from derivations.kernel.sorts import (
    INTEGER,
    REAL,
    Law,
    Sample,
    Vectors,
)
from derivations.kernel.syntax import TRUE
from derivations.kernel.terms import Head, Term
from numerics.laws import Array
from numerics.models.terms import subterms
from numerics.simulation.compiled import domains
from numerics.simulation.compiled.arrays import (
    SHORT,
    Scope,
    both,
    first_true,
    moved,
    padded,
    rank_of,
    runs,
)
from numerics.simulation.compiled.domains import Domain
from numerics.simulation.compiled.operations import ROUNDING, Operations
from numerics.simulation.compiled.rewriting import summand
from numerics.simulation.compiled.stage import EARLIEST, MOST_HELD, Stage, TooLarge

_PIECE = 2**16
_LARGEST_PIECE = 2**19  # A short axis is kept whole, within this many numbers.
_DRAWS, _FEW_DRAWS = 2000, 64


class Binders(Operations):
    def __init__(self, stage: Stage) -> None:
        super().__init__(stage)
        self.inexact: set[Term] = set()
        """The binders that were tried at only some of their values."""
        self.tried: dict[Term, Array] = {}
        """The values that each binder over an endless sort was given."""
        self.may_estimate = True
        """Whether a mean over too many samples is taken over some, or refused."""
        self.prepared = 0.0
        """The work that went on what does not depend on the draws."""
        self.held = 1
        """The most numbers that one value of a variable has held."""

    def __call__(self, term: Term, given: Mapping[Term, Domain] | None = None) -> Array:
        """The value of a term; with `given` variables, one for each position in their domains."""
        self._has_underflow = False
        with np.errstate(all="call", call=self._note):
            if not given:
                return self._value(term, self._root)
            size = next(iter(given.values())).size
            return np.concatenate([self._rows(term, given, at) for at in runs(size, _PIECE)])

    def _rows(self, term: Term, given: Mapping[Term, Domain], at: Array) -> Array:
        scope = self._root
        for x, domain in given.items():
            values = domain.at(at)
            self.held = max(self.held, values[0].size)
            scope = Scope(scope, frozenset([x]), {x: values}, 1, len(at), domain.is_counts)
        return np.broadcast_to(self._value(term, scope), at.shape + self.stage.shape(term.sort))

    def _table(self, term: Term, scope: Scope) -> Array:
        i, entry = term.args
        size = math.prod(self.stage.shape(term.sort))
        if size * scope.volume > 4 * MOST_HELD:
            raise TooLarge(f"a table would hold more than {MOST_HELD:,} numbers")
        self.held = max(self.held, size)
        inner = self._over_all(i, scope)
        self._spend(inner.volume)
        return moved(self._spread(entry, inner), 0, scope.axes)

    def _domain(self, binder: Term, scope: Scope) -> Domain:
        if binder.args[0].sort == INTEGER:
            domain = self._times(binder, scope)
        elif (binder, Domain) in self._root.known:
            domain = self._root.known[binder, Domain]
        else:
            domain = self._root.known[binder, Domain] = self._values(binder)
        if not domain.is_whole:
            self.inexact.add(binder)
        return domain

    def _values(self, binder: Term) -> Domain:
        x, is_mean = binder.args[0], binder.head is Head.INTEGRAL
        uses = binder.args if binder.head is Head.CHOICE else binder.args[1:]
        every = domains.outcomes(self.stage, x, *uses, rarest=not is_mean)
        is_nested = isinstance(x.sort, Sample) and _has_another_sample(binder)
        if every and not (is_nested and every.size > _DRAWS):
            return every
        if not isinstance(x.sort, Law):
            tries = domains.probes(self.stage, binder, self._numbers(binder))
            guard = binder.args[-1]
            is_ball = binder.head is Head.SUPREMUM and isinstance(x.sort, Vectors)
            if is_ball and guard.free <= {x, *self.stage.constants}:
                inside = np.flatnonzero(self(guard, {x: tries}) == 1)
                tries = Domain.of(tries.at(inside), is_whole=False) if len(inside) else tries
            self.tried[binder] = tries.at(np.arange(tries.size))
            return tries
        if is_mean and not self.may_estimate:
            raise TooLarge("a mean is over too many samples")
        rng = np.random.default_rng([binder.height, *x.data[0].encode()])
        size = _DRAWS if is_mean and not is_nested else _FEW_DRAWS
        if not domains.has_counts(self.stage, x, *uses):
            self._spend(size * math.prod(self.stage.shape(x.sort)))
        return domains.drawn(self.stage, rng, x, size, *uses)

    def _times(self, binder: Term, scope: Scope) -> Domain:
        reach: dict[int, float] = {}
        for side, limit in domains.limits(binder):
            if math.isfinite(furthest := float((side * self._value(limit, scope)).max())):
                reach[side] = min(reach.get(side, math.inf), furthest)
        t, *within = binder.args
        is_tabled = not self.stage.programs and binder.head is not Head.INTEGRAL
        if len(reach) < 2 and is_tabled and all(domains.is_only_looked_up(t, x) for x in within):
            return domains.times(-1, max(self.stage.world.horizon, 2))  # It is constant outside.
        first = -math.floor(reach.get(-1, 0))
        last = math.floor(reach.get(1, max(self.stage.horizon, first)))
        return domains.times(first, max(last, first), is_whole=len(reach) == 2)

    def _numbers(self, binder: Term) -> Array:
        """The numbers that a binder's body looks up."""
        found = [np.zeros(1)]
        for part in subterms(binder):
            if part.head is Head.APPLY and part.sort == REAL:
                table = self.stage.table(part.data)
                found += [] if table is None else [table.ravel()]
            elif part.head is Head.NUMBER or part in self.stage.constants:
                found += [self._value(part, self._root).ravel()] if part.sort == REAL else []
        return np.concatenate(found)

    def _pieces(self, x: Term, domain: Domain, scope: Scope) -> Iterator[tuple[Array, Scope]]:
        """Runs of positions in a domain, each with a scope in which x takes those values."""
        self._spend(domain.size * scope.volume)
        own = 1 if domain.is_counts else math.prod(self.stage.shape(x.sort))
        if domain.is_basic and domain.size <= min(SHORT, _LARGEST_PIECE // scope.volume):
            yield np.arange(domain.size), self._over_all(x, scope)
            return
        for at in runs(domain.size, max(_PIECE // (scope.volume * own), 1)):
            yield at, scope.along(x, domain.at(at), domain.is_counts)

    def _over_all(self, x: Term, scope: Scope) -> Scope:
        """The one scope in which x takes all its values, which its binders can then share."""
        if (x, Scope) not in scope.known:
            at = np.arange(self.stage.length(x.sort))
            values = at + float(EARLIEST) if x.sort == INTEGER else self.stage.members(x.sort, at)
            known = scope.known[x, Scope] = scope.along(x, values).known
            known[Scope] = None if x.sort == INTEGER or rank_of(x.sort) else known[x]
        known = scope.known[x, Scope]
        return Scope(scope, frozenset([x]), known, scope.axes + 1, scope.volume * len(known[x]))

    def _spread(self, body: Term, inner: Scope) -> Array:
        """The body's value with all the axes of a scope, and the whole length of its own."""
        value = self._value(body, inner)
        value = value[(None,) * (inner.axes + rank_of(body.sort) - value.ndim)]
        length = inner.volume // inner.outer.volume  # type: ignore[union-attr]
        return value if len(value) == length else np.broadcast_to(value, (length, *value.shape[1:]))

    def _integral(self, term: Term, scope: Scope) -> Array:
        (x, body), rank = term.args, rank_of(term.sort)
        found = summand(term)
        is_counted = found is not None and scope.home(found[0].free).is_counts
        if found and is_counted:
            sample, x, body = found
            domain, counts = domains.listed(self.stage, x.sort), self._value(sample, scope)
            weights: Array | None = np.moveaxis(
                counts[(None,) * (scope.axes + 1 - counts.ndim)], -1, 0
            )
        else:
            domain = self._domain(term, scope)
            weights = None if domain.masses is None else padded(domain.masses, scope.axes)
        total = size = np.zeros(self.stage.shape(term.sort))
        for at, inner in self._pieces(x, domain, scope):
            values = self._spread(body, inner)
            if weights is not None:
                shares = padded(weights[at[0] : at[-1] + 1], rank)
                values = shares * (np.where(shares == 0, 0, values) if self._has_nan else values)
                size = size if is_counted else size + np.abs(values).sum(axis=0)
            total = total + values.sum(axis=0)
        # A mean that is 0 must not be missed by rounding, as no comparison could tell.
        return np.where(np.abs(total) < ROUNDING / 100 * size, 0, total) if size.any() else total

    def _integrable(self, term: Term, scope: Scope) -> Array:
        is_finite_sum = self.stage.is_listed(term.args[0].sort) or isinstance(
            term.args[0].sort, Law
        )
        return self._unless(np.asarray(not is_finite_sum), np.asarray(True))

    def _forall(self, term: Term, scope: Scope) -> Array:
        truth = np.asarray(True)
        for _, inner in self._pieces(term.args[0], self._domain(term, scope), scope):
            each = self._spread(term.args[1], inner)
            least = each.min(axis=0)
            truth = both(
                truth, least if each.dtype == bool else np.where((each == 0).any(0), 0, least)
            )
        return truth

    def _supremum(self, term: Term, scope: Scope) -> Array:
        x, body, guard = term.args
        most = np.asarray(-np.inf)
        for _, inner in self._pieces(x, self._domain(term, scope), scope):
            values = self._spread(body, inner)
            if guard is not TRUE:
                allowed = self._value(guard, inner)
                values = np.where(
                    allowed == 0, -np.inf, values * np.where(allowed == 0, 1, allowed)
                )
            most = np.maximum(most, values.max(axis=0))
        return self._unless(most == -np.inf, most)

    def _argmin(self, term: Term, scope: Scope) -> Array:
        """Also a choice, which is the first member of which a formula is true."""
        (x, body), rank = term.args, rank_of(term.sort)
        if body is TRUE:
            return np.zeros(self.stage.shape(x.sort), np.int8 if isinstance(x.sort, Law) else float)
        domain = self._domain(term, scope)
        least, best = np.asarray(np.inf), np.asarray(0)
        for at, inner in self._pieces(x, domain, scope):
            scores = self._spread(body, inner)
            scores = 1.0 - (scores == 1) if term.head is Head.CHOICE else scores
            low = scores.min(axis=0)
            slack = ROUNDING * np.abs(low)
            first = at[0] + first_true(scores <= low + slack)
            if at[0]:
                first, low = np.where(low + slack < least, first, best), np.minimum(least, low)
            best, least = first, low
        missing = least > 0 if term.head is Head.CHOICE else np.isnan(least)
        return self._unless(missing, domain.at(best), rank)


def _has_another_sample(binder: Term) -> bool:
    others = (x for x in subterms(binder) if x.head is Head.VARIABLE and x is not binder.args[0])
    return any(isinstance(x.sort, Sample) for x in others)


Binders.meanings = {
    **Operations.meanings,
    Head.FORALL: Binders._forall,
    **dict.fromkeys((Head.ARGMIN, Head.CHOICE), Binders._argmin),
    Head.INTEGRAL: Binders._integral,
    Head.INTEGRABLE: Binders._integrable,
    Head.TABLE: Binders._table,
    Head.SUPREMUM: Binders._supremum,
}
