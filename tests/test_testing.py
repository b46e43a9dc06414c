"""Each assertion can fail, and says why. `examples/paper` shows each one passing."""

import math

import pytest

import fastrates as fr
from fastrates import testing


def test_a_false_claim_shows_its_counterexample():
    with pytest.raises(AssertionError, match=r"(?s)refuted.*x = "):
        testing.assert_holds("x <= x^2", ["x > 0"])


def test_an_unknown_claim_fails_with_its_reason():
    with pytest.raises(AssertionError, match=r"(?s)unknown.*contradict"):
        testing.assert_holds("x <= 1", ["x > 2", "x < 1"])


def test_unequal_formulas_fail():
    with pytest.raises(AssertionError, match="larger"):
        testing.assert_equal("2/n", "1/n", ["n >= 1"])


def test_different_rates_fail():
    testing.assert_same_rate("2/n", "1/n")
    with pytest.raises(AssertionError, match="larger"):
        testing.assert_same_rate("log(n)/n", "1/n")


def test_a_bound_that_is_too_small_does_not_survive():
    with pytest.raises(AssertionError, match="violated"):
        testing.assert_survives("hoeffding", bound="exp(-4 n epsilon^2)", n=[1000])


def test_a_false_hypothesis_is_no_survival():
    with pytest.raises(AssertionError, match="hypothesis-false"):
        testing.assert_survives("hoeffding", w=3, n=[10])


def test_a_function_that_drops_a_factor_is_caught():
    def tail(n, epsilon, a, b):
        return math.exp(-2 * n * epsilon**2 / (b - a))

    with pytest.raises(AssertionError, match="the function gives"):
        testing.assert_computes(tail, "hoeffding")
    unit = fr.derive("hoeffding").at(a=0, b=1)
    testing.assert_computes(lambda n, epsilon: tail(n, epsilon, 0, 1), unit)


@pytest.mark.parametrize(
    ("text", "message"),
    [("Let $x > 0$. Then $(x+1)^2 = x^2 + 1 \\le 9x^2 + 1$.", "invalid"), ("No formulas.", "")],
)
def test_a_document_fails_with_an_invalid_link_or_nothing_checked(tmp_path, text, message):
    (tmp_path / "a.tex").write_text(text)
    with pytest.raises(AssertionError, match=message or None):
        testing.assert_no_invalid_link(tmp_path / "a.tex")


def test_points_are_found_where_one_variable_must_leave_room_for_another():
    def regret(T, g, m):
        return g * m + T * g * math.exp(-(g**2) * m / 4)

    testing.assert_computes(regret, "explore-then-commit")


def test_a_function_that_is_right_only_for_positive_values_fails():
    def tail(n, epsilon, a, b):
        return math.exp(-2 * n * epsilon**2 / (b - abs(a)) ** 2)

    with pytest.raises(AssertionError, match="a=-"):
        testing.assert_computes(tail, "hoeffding")
