"""Chernoff's method: Markov's inequality for an exponential, which factorises over a sample.

A *moment bound* is a fact E exp(G(z)) ≤ exp(ψ). Hoeffding's lemma gives one for any bounded G.
"""

from typing import Literal

from derivations.kernel import rules
from derivations.kernel.normal import normal
from derivations.kernel.sorts import KernelError, Sample, require
from derivations.kernel.syntax import exp, expectation, integrable, probability, size, total
from derivations.kernel.terms import Head, Term, Value, fresh, substitute, term, unfold, variable
from derivations.render.formulas import tex
from derivations.render.shapes import signed
from derivations.tactics.algebra import minimiser, tidy
from derivations.tactics.applying import apply
from derivations.tactics.events import combine
from derivations.tactics.facts import By, Fact, assume, calc, facts_in, have, history, summarise
from derivations.tactics.integrals import independent_of
from derivations.tactics.lemmas.exponentials import chord, increasing
from derivations.tactics.lemmas.moments import bounded_moment, exponential_markov, exponents_add
from derivations.tactics.refusals import step
from derivations.tactics.search.clauses import conjuncts
from derivations.tactics.subterms import summand, times


def exp_monotone(smaller: Fact) -> Fact:
    """From x ≤ y, conclude exp(x) ≤ exp(y)."""
    x, y = unfold(smaller.claim).args
    return apply(increasing, by=[smaller], x=x, y=y)


def moment_parts(moment: Fact) -> tuple[Term, Term, Term]:
    """The z, G and ψ of a fact E exp(G(z)) ≤ exp(ψ)."""
    expected, bound = unfold(moment.left), unfold(moment.right)
    is_moment = expected.head is Head.INTEGRAL and unfold(expected.args[1]).head is Head.EXP
    require(is_moment and bound.head is Head.EXP, "moment", "E exp(G) <= exp(psi) is needed")
    return expected.args[0], unfold(expected.args[1]).args[0], bound.args[0]


def finite_mean(moment: Fact) -> list[Fact]:
    """That the mean in a moment bound exists, if a step on the way to it said so."""
    z, exponent, _ = moment_parts(moment)
    need = integrable(z, exp(exponent))
    for each in history(moment):
        says_so = normal(need) in map(normal, conjuncts(each.claim))
        if says_so and each.theorem.hypotheses <= moment.theorem.hypotheses:
            return [Fact(rules.arith(need, each.theorem))]
    return []


def hoeffding_lemma(
    z: Term,
    body: Term,
    within: tuple[Value, Value],
    rate: Term,
    by: By = (),
    mean: Term | None = None,
) -> Fact:
    """E exp(λ(g − E g)) ≤ exp(λ²(b − a)²/8), if `by` shows that a ≤ g ≤ b and a < b."""
    low, high = map(term, within)
    mean = expectation(z, body) if mean is None else mean
    with step("Hoeffding's lemma", "Is the range right, and is it among the facts given?"):
        bounded, wide = have((low <= body) & (body <= high), by), have(low < high, by)
        named = have(expectation(z, body).eq(mean), by)

    with step("Hoeffding's lemma"):
        given = [bounded.for_all(z), wide, named]
        both = apply(bounded_moment, by=given, z=z, W=(z, body), p=low, q=high, r=rate, c=mean)
        width, square = tidy(high - low), signed(rate)[1] ** 2
        proof = (
            calc(expectation(z, exp(rate * (body - mean))))
            .le(chord(low, high, rate, mean, mean), [both], "convexity")
            .le(exp((square if width is term(1) else square * width**2) / 8), [both], "calculus")
        )
        return summarise(proof, "Hoeffding's lemma", [*by, both])


def factorise(sample: Term, moment: Fact, index: Term | None = None) -> Fact:
    """From E exp(G(z)) ≤ exp(ψ), conclude E exp(Σi G(S[i])) ≤ exp(n·ψ), by independence.

    If G and ψ depend on the position in the sample, `index` is that variable.
    """
    with step("independence"):
        z, exponent, psi = moment_parts(moment)
        if not isinstance(sample.sort, Sample):
            raise KernelError("product", f"{sample!r} must be a sample")
        independent_of("product", sample, exponent)
        i = fresh(variable("i", sample.sort.index), moment.claim) if index is None else index
        given = [each.for_all(i) for each in (moment, *finite_mean(moment))]
        added = apply(exponents_add, by=given, S=sample, i=i, z=z, g=(i, z, exponent), f=(i, psi))
        joint = expectation(sample, exp(total(i, substitute(exponent, {z: sample[i]}))))
        summed = times(size(i.sort), psi) if index is None else total(i, psi)
        return have(joint <= exp(summed), [added])


def tail_of_moment(
    event: Term, moment: Fact, level: Term, by: By = (), because: str = "independence"
) -> Fact:
    """From E exp(T) ≤ exp(ψ), conclude P(event) ≤ exp(ψ − level), if the event forces T ≥ level."""
    x, grown, psi = moment_parts(moment)
    given = [have(event >> (grown >= level), by).for_all(x), moment, *finite_mean(moment)]
    both = apply(exponential_markov, by=given, z=x, A=(x, event), W=(x, grown), c=level, d=psi)
    return (
        calc(probability(x, event))
        .le(moment.left / exp(level), [both], "Markov")
        .le(exp(psi - level), [both], because)
    )


def chernoff(
    sample: Term, event: Term, moment: Fact, level: Term, by: By = (), index: Term | None = None
) -> Fact:
    """From E exp(G(z)) ≤ exp(ψ), conclude P(event) ≤ exp(n·ψ − level).

    `by` must show that the event forces Σi G(S[i]) ≥ level.
    """
    with step("Chernoff's method"):
        return tail_of_moment(event, factorise(sample, moment, index), level, by)


def hoeffding_tail(
    average: Term,
    mean: Term,
    within: tuple[Value, Value],
    deviation: Term,
    by: By,
    upper: bool = True,
) -> tuple[Fact, Term]:
    """One side of Hoeffding's inequality, step by step, and the λ that is best for it."""
    sample, i, z, body = summand(average)
    rate = fresh(variable("lambda"), average, deviation, *(fact.claim for fact in facts_in(by)))
    positive = assume(rate >= 0)
    moment = hoeffding_lemma(z, body, within, rate if upper else -rate, by, mean)
    event = (average - mean if upper else mean - average) >= deviation
    level = size(i.sort) * rate * deviation
    tail = chernoff(sample, event, moment, level, [positive])
    signs = have((deviation >= 0) & (term(within[0]) < within[1]), by)
    return optimise(tail, rate, [signs, *by])


def optimise(tail: Fact, rate: Term, by: By = ()) -> tuple[Fact, Term]:
    """From a bound exp(φ(λ)), the bound at the λ that minimises φ, and that λ."""
    with step("optimise"):
        [exponent] = unfold(tail.right).args
        best = minimiser(exponent, rate)
        attained = substitute(exponent, {rate: best})
        least, chosen = tidy(attained), tail.at({rate: best}, by)
        simplified = exp_monotone(have(attained <= least, by))
        reason = f"the best {tex(rate)}"
        bound = have(chosen.left <= exp(least), [chosen, simplified], reason)
        return bound.say(f"The exponent is least at {tex(rate.eq(best))}, which gives"), best


def hoeffding(
    average: Term,
    mean: Term,
    within: tuple[Value, Value],
    deviation: Value,
    by: By = (),
    side: Literal["both", "above", "below"] = "both",
) -> Fact:
    """P(|average − mean| > ε) ≤ 2 exp(−2nε²/(b − a)²), or half of that for one side.

    `average` is a sample mean and `mean` its expectation. `by` must show that each term of the
    average lies `within` (a, b), and that ε ≥ 0.
    """
    with step("Hoeffding"):
        gaps = {"both": abs(average - mean), "above": average - mean, "below": mean - average}
        require(side in gaps, "Hoeffding", f"side must be one of {', '.join(gaps)}")
        uppers = (True, False) if side == "both" else (side == "above",)
        tails = [hoeffding_tail(average, mean, within, term(deviation), by, up)[0] for up in uppers]
        proof = combine(gaps[side] > deviation, *tails)
        if side == "both":
            proof = have(proof.left <= times(term(2), tails[0].right), [proof])
        return summarise(proof, "Hoeffding", by)
