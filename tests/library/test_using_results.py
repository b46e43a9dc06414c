"""Specialising, evaluating and inverting a theorem."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastrates as fr
from fastrates.testing import assert_equal

HISTOGRAM = {"K": 10, "Y": 3, "m": 1000, "delta": 0.05, "l_min": 0, "l_max": 1}
LARGE = {"K": 1000, "Y": 10, "m": 10**6, "delta": 0.05, "l_min": 1, "l_max": 3}


@pytest.mark.parametrize(
    ("name", "result", "values", "expected"),
    [
        ("histogram-risk", None, HISTOGRAM, 0.08565922),
        ("histogram-risk", "one-sided", HISTOGRAM, 0.08361177),
        ("histogram-estimation", None, HISTOGRAM, 0.17131843),
        ("histogram-estimation", "one-sided", HISTOGRAM, 0.12860616),
        ("histogram-estimation", "difference", HISTOGRAM, 0.16722353),
        ("histogram-risk", None, LARGE, 0.06791574),
        ("histogram-estimation", "one-sided", LARGE, 0.07063194),
    ],
)
def test_reference_values(name, result, values, expected):
    derivation = fr.derive(name)
    chosen = derivation.results[result] if result else derivation
    assert chosen.value(**values) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize(
    ("name", "textbook"),
    [
        ("hoeffding", "exp(-2*n*epsilon^2/(b-a)^2)"),
        ("relative-chernoff", "exp(-n*mu*epsilon^2/2)"),
        ("relative-chernoff-upper", "exp(-n*mu*epsilon^2/(2+epsilon))"),
        ("kl-chernoff", "exp(-n*(q*log(q/mu) + (1-q)*log((1-q)/(1-mu))))"),
        ("finite-class", "2*sqrt(log(2*card_H/delta)/(2*n))"),
        ("realizable", "(log(card_H) + log(1/delta))/n"),
        ("hold-out", "sqrt(2*log(2*M/delta)/n)"),
        ("occam", "sqrt((log(1/p) + log(1/delta))/(2*n))"),
        ("structural-risk", "2*sqrt(log(2*N/(p*delta))/(2*n))"),
        ("explore-then-commit", "m*g + T*g*exp(-m*g^2/4)"),
    ],
)
def test_the_derived_bound_is_the_textbook_one(name, textbook):
    derivation = fr.derive(name)
    assert_equal(derivation.bound, textbook, derivation.conditions, derivation.integers)


def test_a_specialised_result_keeps_its_remaining_conditions():
    special = fr.derive("finite-class").at(card_H="2^d", n=200)
    assert special.variables == ("d", "delta")
    with pytest.raises(fr.InputError, match="proved only for"):
        special.value(d=3, delta=2)
    with pytest.raises(fr.InputError, match="proved only for"):
        special.value(d=0.5, delta=0.5)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"n": 2.5}, "must be an integer"),
        ({"n": 0}, "proved only for"),
        ({"delta": 1}, "proved only for"),
        ({"size": 3}, "no variable size"),
        ({"n": 10}, "needs a value for card_H, delta"),
    ],
)
def test_values_outside_the_theorem_are_refused(values, message):
    with pytest.raises(fr.InputError, match=message):
        fr.derive("finite-class").value(**values)


def test_rates():
    assert fr.derive("finite-class").rate() == fr.parse("1/sqrt(n)")
    assert fr.derive("histogram-risk").at(Y=2).rate("K") == fr.parse("sqrt(K)")


def test_a_sample_size_as_a_formula():
    size = fr.derive("finite-class").sample_size()
    assert size.formula == fr.parse("ceil(2*log(2*card_H/delta)/epsilon^2)")
    assert size.number is None


def test_a_tail_is_inverted_at_delta():
    size = fr.derive("hoeffding").sample_size(a=0, b=1, epsilon=0.1, delta=0.05)
    assert size.number == size.formula == math.ceil(50 * math.log(20))


def test_a_tail_is_inverted_at_values_with_many_digits():
    size = fr.derive("hoeffding").sample_size(a=0, b=1, epsilon=0.01326, delta=0.05)
    assert size.number == size.formula == math.ceil(math.log(20) / (2 * 0.01326**2))


def test_a_bound_that_would_be_a_huge_power_has_a_value_and_a_sample_size():
    chernoff = fr.derive("kl-chernoff")
    assert chernoff.value(n=1000, mu=1 / 3, q=0.5) == pytest.approx((8 / 9) ** 500, 1e-9, 0)
    assert chernoff.sample_size(mu=0.1, q=0.2, delta=0.05).number == 68
    assert fr.derive("bennett").sample_size(v=0.1234, G=1, epsilon=0.01, delta=0.05).number == 7591


def test_a_target_that_is_met_exactly_counts_as_reached():
    assert fr.derive("constant-predictor").sample_size(epsilon=0.01).number == 100


@settings(max_examples=5)
@given(st.floats(1e-4, 1))
def test_the_size_for_log_n_over_n_is_the_least(epsilon):
    fast = fr.derive("threshold-fast").at(b=1, B=1, c=0.25)
    size = fast.sample_size(epsilon=epsilon)
    assert fast.value(n=size.number) <= epsilon < fast.value(n=size.number - 1)
    assert size.formula == size.number


def test_a_bound_with_no_closed_inverse_still_gives_a_number():
    slow = fr.derive("threshold-slow").at(B=2)
    size = slow.sample_size(epsilon=0.1)
    assert size.formula is None
    assert slow.value(n=size.number) <= 0.1 < slow.value(n=size.number - 1)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"epsilon": 0}, "positive"),
        ({"n": 5}, "is to be found"),
        ({"epsilon": 1e-30}, "no n up to"),
    ],
)
def test_a_senseless_inversion_is_refused(values, message):
    with pytest.raises(fr.InputError, match=message):
        fr.derive("finite-class").sample_size(card_H=2, delta=0.1, **values)


def test_the_printed_rate_is_of_what_has_one():
    assert "the bound is of order" in fr.derive("threshold-fast").latex()
    assert "the remainder is of order" in fr.derive("regression-fast").latex()
    assert "Rate" not in fr.derive("rademacher").latex()
