"""A statement is judged as it was made: its event, direction, level, quantifier and range."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastrates.checking import Question, check

TAIL = r"\exp(-2n\epsilon^2/(b-a)^2)"
EXCESS = r"\sqrt{2\log(2|H|/\delta)/n}"
GAP = r"\sqrt{\frac{K\log Y+\log(2/\delta)}{2m}}"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("markov", r"P(X \ge t\mu) \le 1/t"),
        ("chebyshev", r"P(|\mu - X| \ge k\sigma) \le 1/k^2"),
        ("hoeffding", r"P(S_n - n\mu \ge t) \le \exp(-2t^2/(n(b-a)^2))"),
        ("hoeffding", rf"P(\bar X \le \mu - \epsilon) \le {TAIL}"),
        ("hoeffding", rf"P(\mu - \epsilon < \bar X < \mu + \epsilon) \ge 1 - 2{TAIL}"),
        ("hoeffding", r"P(\bar X - E[\bar X] \ge t(b-a)) \le \exp(-2nt^2)"),
        ("hoeffding", r"P((\bar X - E[X_1])/(b-a) \ge t) \le \exp(-2nt^2)"),
        ("finite-class", rf"R(\hat h) - R(h^*) > {EXCESS} with probability at most \delta"),
        ("finite-class", rf"R(\hat h) \le R(h^*) + {EXCESS} except with probability \delta"),
        ("relative-chernoff", r"P(\bar X \le (1-\delta)\mu) \le e^{-n\mu\delta^2/2}"),
        ("finite-class/tail", r"P(\max_h |R(h) - \hat R(h)| > t) \le 2|H|e^{-2nt^2}"),
        ("finite-class", rf"R(\hat h) \le \inf_h R(h) + {EXCESS}"),
        ("finite-class", r"P(R(\hat h) - R(h^*) > t) \le 2|H|e^{-nt^2/2}"),
        ("azuma", r"P(M_n \ge t) \le \exp(-2t^2/(nc^2))"),
    ],
)
def test_the_theorem_in_other_words_is_correct(name, answer):
    assert check(name, answer).verdict == "correct"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("hoeffding", rf"P(\bar X \ge \epsilon) \le {TAIL}"),
        ("hoeffding", rf"P(\bar X - \mu \ge \epsilon) = {TAIL}"),
        ("hoeffding", rf"P(\bar X - \mu \ge \epsilon) \ge {TAIL}"),
        ("hoeffding", rf"P(X_1 - \mu \ge \epsilon) \le {TAIL}"),
        ("hoeffding/deviation", r"|\bar X| \le (b-a)\sqrt{\log(2/\delta)/(2n)}"),
        ("relative-chernoff", r"P(\bar X \ge (1+\epsilon)\mu) \le \exp(-n\mu\epsilon^2/2)"),
        ("finite-class", rf"R(\hat h) \le {EXCESS}"),
        ("finite-class", rf"R(\hat h) - R(h^*) = {EXCESS}"),
        ("finite-class", rf"R(\hat h) \le R(h^*) + {EXCESS} with probability at most 1-\delta"),
    ],
)
def test_the_right_formula_in_a_false_statement_is_wrong_in_a_small_model(name, answer):
    judgement = check(name, answer)
    assert judgement.verdict == "wrong"
    assert "outcome" in judgement.message
    assert judgement.slip is None


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        # True, but the theorem's threshold is not always one of the answer's.
        ("hoeffding", r"P(\bar X - \mu \ge t + 1/n) \le \exp(-2nt^2/(b-a)^2)"),
        # X may be meant as the average.
        ("hoeffding", rf"P(X - \mu \ge \epsilon) \le {TAIL}"),
        ("hoeffding", rf"P(\sup_h |R(h) - \hat R(h)| \ge \epsilon) \le 2{TAIL}"),
        ("hoeffding", rf"P(\bar X - \mu \ge t) \le {TAIL}"),
        ("hoeffding", rf"{TAIL} for \epsilon < 0"),
        ("hoeffding", rf"{TAIL} for \epsilon > -1"),
        ("hoeffding", rf"{TAIL} for all real \epsilon"),
        ("realizable", r"E[R(\hat h)] \le (1 + \log|H|)/n"),
        ("finite-class", rf"R(h^*) \le R(\hat h) + {EXCESS}"),
    ],
)
def test_what_is_neither_derived_nor_refuted_is_undecided(name, answer):
    assert check(name, answer).verdict == "undecided"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("realizable", r"\forall h: R(h) \le \log(|H|/\delta)/n"),
        ("finite-class", rf"\forall h \in H: R(h) \le R(h^*) + {EXCESS}"),
    ],
)
def test_a_bound_for_the_learner_does_not_pass_for_every_member(name, answer):
    assert check(name, answer).verdict == "wrong"


def test_only_a_theorem_with_a_symmetric_hypothesis_covers_the_other_tail():
    answer = r"P(\mu - \bar X \ge t) \le \exp(-nt^2/(2v + 2Gt/3))"
    assert check("bernstein", answer).verdict in ("wrong", "undecided")


def test_a_true_bound_on_another_event_says_so():
    judgement = check("hoeffding/two-sided", rf"P(\bar X - \mu \ge \epsilon) \le {TAIL}")
    assert judgement.verdict == "undecided"
    assert "It is true, by hoeffding, but it is about another event" in judgement.message


@settings(max_examples=12)
@given(st.integers(1, 4), st.integers(0, 3))
def test_a_scaled_threshold_is_judged_by_the_bound_scaled_with_it(divisor, slack):
    answer = rf"P(X \ge {divisor + slack} t) \le \mu/({divisor} t)"
    assert check("markov", answer).verdict == ("looser" if slack else "correct")


def test_an_event_that_would_multiply_out_too_far_is_left_alone():
    answer = rf"P((\bar X + \mu + a + b + n)^{{60}} \ge \epsilon) \le {TAIL}"
    assert check("hoeffding", answer).verdict == "undecided"


def test_a_sample_size_with_its_inequality_backwards_is_wrong():
    size = r"\frac{(b-a)^2}{2\epsilon^2}\log\frac{2}{\delta}"
    answers = rf"n \le {size}", rf"{size} \le n", rf"n(\epsilon, \delta) \le {size}"
    verdicts = [check("hoeffding/sample-size", answer).verdict for answer in answers]
    assert verdicts == ["wrong", "correct", "correct"]


@pytest.mark.parametrize(
    ("name", "answer", "verdict"),
    [
        ("hoeffding", "1", "vacuous"),
        ("finite-class", "1000", "vacuous"),
        ("finite-class", "O(n)", "vacuous"),
        ("constant-predictor", "O(1)", "vacuous"),
        ("markov", "2 mu/epsilon", "looser"),
        ("threshold-slow", "O(1/log(n))", "looser"),
        ("threshold-slow/grid", "m = log(n)", "wrong"),
        ("threshold-slow/approximation", "O(B^2/m)", "looser"),
        ("threshold-slow/approximation", "O(1/(B m))", "wrong"),
        ("threshold-erm", "O(1/(c n))", "correct"),
        ("threshold-erm", "c/n for some constant c", "correct"),
        ("threshold-erm", "O(c/n)", "wrong"),
        ("threshold-erm", "C/n for a universal constant C", "wrong"),
        ("threshold-fast", "O(1/n^2)", "wrong"),
        ("threshold-any-density", "O(1/sqrt(n))", "correct"),
        ("hoeffding", r"\exp(-2n\epsilon^2) if b - a = 1", "looser"),
        ("histogram-risk", f"For the 0/1 loss, {GAP}", "looser"),
        ("histogram-risk", rf"\max_{{y,y'}} \ell(y,y') {GAP}", "correct"),
        ("histogram-risk/class-size", r"|\mathcal H_K| = Y^K", "correct"),
        ("threshold-slow", "the excess risk decays like sqrt(log n / n)", "correct"),
    ],
)
def test_an_answer_gets_the_credit_that_it_earns(name, answer, verdict):
    judgement = check(name, answer)
    assert judgement.verdict == verdict, judgement.message


@pytest.mark.parametrize(
    ("settings", "answer", "verdict"),
    [
        ({}, "1/(2n)", "unsupported"),
        ({"tight": True}, "1/(2n)", "wrong"),
        ({"tight": True}, "O(1/n^2)", "wrong"),
        ({"tight": True}, "2/n", "looser"),
        ({}, "-1/n", "unsupported"),
        ({}, "P(X > 1) <= -1/n", "wrong"),
        ({"probability": True}, "-1/n", "wrong"),
        ({}, "5", "vacuous"),
    ],
)
def test_a_teacher_may_vouch_for_more_than_the_key(settings, answer, verdict):
    assert check(Question("1/n", "bound", assume=["n >= 1"], **settings), answer).verdict == verdict


def test_a_rate_is_judged_in_each_of_its_counts():
    asked = Question("n m", "rate", assume=["n >= 1", "m >= 1"], limit="n")
    verdicts = [check(asked, x).verdict for x in ("O(n)", "O(m n)", "O(n m^2)")]
    assert verdicts == ["wrong", "correct", "looser"]


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("threshold-slow", r"E[L(f_n)] - \inf_{g \in \mathcal F} L(g) = O(\sqrt{\log(n)/n})"),
        ("threshold-slow/approximation", r"\min_{f \in F} R(f) - R^* \le B/(2m)"),
        ("threshold-fast", r"err(\hat f) \le err(f^\star) + O(\log(n)/n)"),
        ("threshold-fast/bin-count", r"P(\min_j N_j < bn/(2m)) \le m e^{-bn/(8m)}"),
        ("constant-predictor", r"Var(\bar Y) = 1/n"),
        ("occam", r"R(\hat h) \le R_{emp}(\hat h) + \sqrt{\log(1/(p\delta))/(2n)}"),
        ("realizable", r"P(\exists h: \hat R(h) = 0, R(h) > \log(|H|/\delta)/n) \le \delta"),
    ],
)
def test_risks_are_read_as_the_terms_of_the_theorem(name, answer):
    assert check(name, answer).verdict == "correct"


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("threshold-slow/estimation", r"E[R(\hat f)] - R^* \le \sqrt{\log(m + 1)/(2n)}"),
        ("threshold-fast", r"E[R(\hat f)] - R(q) = O(\log(n)/n)"),
        ("threshold-fast", r"R(\hat f) - R^* = O(\log(n)/n) with probability 1 - \delta"),
        ("constant-predictor", r"E[\bar Y] = 1/n"),
        ("regression-assumed-tail", r"E[R(\hat f)] \le \hat R(\hat f) + pen(f) + 1/n"),
        ("occam", r"R(h) \le \min_g \hat R(g) + \sqrt{\log(1/(p\delta))/(2n)}"),
        ("histogram-risk", rf"R(h^*) \le \hat R(h_m) - R(h_m) + R(h_m) + \ell_{{\max}}{GAP}"),
    ],
)
def test_the_right_formula_does_not_pass_for_another_quantity(name, answer):
    assert check(name, answer).verdict in ("wrong", "undecided")


def test_what_is_said_of_some_member_is_not_held_against_every_member():
    answer = rf"\exists h: R(h) \le R(h^*) + {EXCESS}"
    assert check("finite-class", answer).verdict == "undecided"


@pytest.mark.parametrize(
    ("name", "chain", "right", "wrong"),
    [
        ("markov", r"P(X \ge t) \le E[X]/(%s) \le \mu/t", "t", "2t"),
        (
            "markov",
            r"P(X \ge \epsilon) \le P(X \ge %s) \le \mu/\epsilon",
            r"\epsilon",
            r"2\epsilon",
        ),
        (
            "sub-gaussian-maximum",
            r"E[\max_j W_j] \le %s \le r\sqrt{2\log M}",
            r"E[\max_j W_j]",
            r"\max_j E[W_j]",
        ),
    ],
)
def test_a_chain_through_means_is_correct_only_if_its_links_are_proved(name, chain, right, wrong):
    assert [check(name, chain % x).verdict for x in (right, wrong)] == ["correct", "undecided"]


@pytest.mark.parametrize(("size", "verdict"), [(738, "correct"), (737, "undecided")])
def test_the_size_at_which_an_answer_ends_is_judged_too(size, verdict):
    at = {"a": 0, "b": 1, "epsilon": "0.05", "delta": "0.05"}
    assert check("hoeffding/sample-size", f"n >= 737.8, so n = {size}", at=at).verdict == verdict


@pytest.mark.parametrize(("sign", "verdict"), [("<", "wrong"), (r"\le", "correct")])
def test_a_strict_bound_on_a_mean_fails_where_the_bound_is_reached(sign, verdict):
    answer = rf"E[\max_j W_j] {sign} r \sqrt{{2 \log M}}"
    assert check("sub-gaussian-maximum", answer).verdict == verdict


@pytest.mark.parametrize(("size", "is_enough"), [("1.0e4", False), ("1.05e4", True)])
def test_a_sample_size_may_not_be_rounded_down(size, is_enough):
    at = {"a": 0, "b": 1, "epsilon": "0.01326", "delta": "0.05"}
    assert (check("hoeffding/sample-size", size, at=at).verdict == "correct") == is_enough
