"""Applying theorems, citing, recursion, text steps and the means that a theorem needs."""

import pytest

import fastrates as fr
from derivations.kernel.normal import normal
from derivations.kernel.sorts import KernelError
from fastrates.proof import *

data = iid()
S, z, i, n = data.S, data.z, data.i, data.n
X, Y = random_variable("X", z.sort), random_variable("Y", z.sort)
x, epsilon = reals("x epsilon")
t, T = integers("t T")
unit, positive = assume(forall(z, (0 <= X(z)) & (X(z) <= 1))), assume(epsilon > 0)


def infinite(result):
    return [each.latex for each in result.hypotheses if "infty" in each.latex]


def test_a_theorem_with_no_sample_grows_in_its_rounds():
    gain = function("g", INTEGER)
    capped = assume(forall(t, gain(t) <= 0))
    assert theorem("Rounds", have(total((t, 1, T), gain(t)) <= 1, [capped])).size == "T"


def test_a_stored_theorem_applies_to_another_function():
    gap = mean(i, X(S[i]) ** 2) - expectation(z, X(z) ** 2)
    tail, hoeffding_inequality = probability(S, gap >= epsilon), fr.derive("hoeffding")
    assert apply(hoeffding_inequality, tail, [unit, positive]).left is tail
    with pytest.raises(StepRefused, match="X"):
        apply(hoeffding_inequality, tail, [unit, positive], a=0, b=number(1, 2))


def test_a_theorem_does_not_apply_to_a_function_of_the_sample():
    learnt = function("g", S.sort, z.sort)
    gap = mean(i, learnt(S, S[i])) - expectation(z, learnt(S, z))
    with pytest.raises(StepRefused, match="must match"):
        apply(fr.derive("hoeffding"), probability(S, gap >= epsilon), [positive], a=0, b=1)


def test_a_fact_is_about_its_own_function_until_it_is_made_a_lemma():
    phi, psi = function("phi", REAL), function("psi", REAL)
    rising = forall(x, phi(x) <= phi(x + 1))
    twice = have(phi(0) <= phi(2), [assume(rising)(0), assume(rising)(1)])
    other = assume(forall(x, psi(x) <= psi(x + 1)))
    assert apply(lemma(twice), by=[other], phi=psi).claim is (psi(0) <= psi(2))
    with pytest.raises(StepRefused):
        have(psi(0) <= psi(3), [twice])


def test_a_citation_is_listed_and_is_no_admission():
    borrowed = cite((x >= 0) >> (probability(z, X(z) >= x) <= exp(-x)), "Lemma 2 (A paper, 2020)")
    result = theorem("A tail", borrowed.using(assume(x >= 0)))
    assert (result.status, result.cites) == ("proved", ("Lemma 2 (A paper, 2020)",))
    assert "Cited without proof: Lemma 2" in result.latex()
    with pytest.raises(StepRefused, match="source"):
        cite(x >= 0, " ")


def test_a_mean_that_may_not_exist_is_a_hypothesis_unless_it_is_bounded():
    def spread(f):
        return have(
            probability(z, abs(f(z)) >= epsilon) <= expectation(z, f(z) ** 2) / epsilon**2,
            [positive],
        )

    assert infinite(theorem("Any", spread(Y))) == [r"\mathbb{E}[Y^2] < \infty"]
    assert infinite(theorem("Bounded", spread(X), existence=[unit])) == []


@pytest.mark.parametrize(("claim", "place"), [(t >= 1, "start"), (t <= 5, "step of")])
def test_induction_says_which_half_fails(claim, place):
    with pytest.raises(StepRefused, match=place):
        induction(t, claim)


def test_a_recursion_says_nothing_before_its_start():
    double = recursion("w_{#1}", t, start=1, step=lambda w: 2 * w)
    assert have(double(3).eq(4), [double.start, double.step(1), double.step(2)])
    with pytest.raises(StepRefused):
        have(double(1).eq(2 * double(0)), [double.start, double.step])


def test_a_whole_power_in_text_is_a_product():
    assert have(r"\mathbb{E}[X^4] \le 1", [unit]).left is expectation(z, X(z) ** 4)


@pytest.mark.parametrize(
    "slip", [lambda: assume(x == 1), lambda: (x == 1) & (x > 0), lambda: indicator(x != 1)]
)
def test_two_equals_signs_suggest_eq(slip):
    with pytest.raises((KernelError, StepRefused), match=r"\.eq"):
        slip()


def test_a_proof_imports_the_file_beside_it(tmp_path):
    start = "from fastrates.proof import *\n[x] = reals('x')\n"
    for factor in (2, 3):
        (tmp_path / "tools.py").write_text(
            f"{start}small = have(x <= {factor}, [assume(x <= 1)])\n"
            "other = theorem('Tool', small)\n"
        )
        (tmp_path / "main.py").write_text(
            f"{start}result = None\nfrom tools import small, other\n"
            "result = theorem('Main', small.le(small.right + 1))\n"
        )
        assert fr.derive(tmp_path / "main.py").bound == factor + 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["main.py", "tools.py"]


def test_a_claim_for_each_time_prints_with_its_range_and_reads_back():
    gain = function("g", INTEGER)
    claim = forall(t, ((1 <= t) & (t <= T)) >> (gain(t) <= 1))
    printed = repr(assume(claim))
    assert printed.endswith(r"\text{ for all integers } 1 \le t \le T")
    assert normal(assume(printed).claim) is normal(claim)


def test_a_power_in_a_text_needs_a_positive_base():
    x, y = reals("x y")
    with pytest.raises(StepRefused, match="base must be positive"):
        have("(-1)^y > 0")
    with pytest.raises(StepRefused, match="base must be positive"):
        calc(0).lt("x^y")
    assert have("x^y > 0", [assume(x > 0)]).claim is (power(x, y) > 0)


def test_a_fact_shows_no_power_whose_base_may_be_negative():
    x, y = reals("x y")
    assert "log" in repr(have(power(x, y) > 0))
    assert "log" not in repr(have(power(2, y) > 0))
