import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.errors import InputError
from derivations.notation import parse
from fastrates.checking import Question, QuestionError, Verdict, check, question


@pytest.mark.parametrize(
    ("fields", "setting"),
    [
        ({"key": "1/(n"}, "key"),
        ({"key": "1/m", "variables": ["n"]}, "key"),
        ({"key": "O(1/n)"}, "key"),
        ({"kind": "upper"}, "kind"),
        ({"kind": "choice"}, "kind"),
        ({"accept": ["1/2n"]}, "accept"),
        ({"assume": ["n > 1", "n < 0"]}, "assume"),
        ({"key": "log(n)", "assume": ["n < 0"]}, "assume"),
        ({"variables": ["n"], "integers": ["m"]}, "integers"),
        ({"key": "1/x", "kind": "rate"}, "limit"),
        ({"tolerance": 5}, "tolerance"),
    ],
)
def test_a_mistake_in_a_question_names_its_field(fields, setting):
    with pytest.raises(QuestionError) as refusal:
        Question(**{"key": "1/n"} | fields)
    assert refusal.value.setting == setting


@pytest.mark.parametrize(
    ("asked", "verdicts"),
    [
        (
            Question("1/3", "exact"),
            {"0.33": "correct", "33.3%": "correct", "0.34": "wrong", "0.3": "undecided"},
        ),
        (Question("1/3", "bound"), {"0.34": "correct", "0.35": "looser", "0.32": "unsupported"}),
        (Question("100", "exact", tolerance=0.02), {"98": "correct", "102.1": "wrong"}),
        (Question("x", "exact", accept=["-x"]), {"-x": "correct", "2x": "wrong"}),
        (
            Question("1/n", "lower-bound", assume=["n >= 1"]),
            {"1/(2n)": "looser", "2/n": "unsupported", "f <= 1/n": "unreadable"},
        ),
        (
            Question("O(1/n)", "rate"),
            {"5/n": "correct", "Omega(1/n^2)": "looser", "o(1/n)": "wrong"},
        ),
        (
            Question("1/n", "bound", assume=["n >= 1"]),
            {"O(1/n)": "looser", "O(1/n^2)": "unsupported"},
        ),
        (Question("1/n", "bound", assume=["n >= 1"], limit="n"), {"O(1/n)": "correct"}),
        (
            Question("3/n", "bound", assume=["n >= 1"], accept=["1/n"]),
            {"2/n": "correct", "1/(2n)": "unsupported"},
        ),
    ],
)
def test_a_teachers_question(asked, verdicts):
    assert {answer: check(asked, answer).verdict for answer in verdicts} == verdicts


def test_an_answer_may_be_a_number_or_a_term():
    assert check(Question("1/3", "exact"), 0.333).verdict == "correct"
    assert (
        check(Question("1/n", "exact"), 1 / sympy.Symbol("n", positive=True)).verdict == "correct"
    )


@pytest.mark.parametrize(
    "answer", ["9^9^9^9", "n + " * 600 + "1", "1/2n + 1/3n + 1/5n + 1/7n", "", None]
)
def test_an_answer_past_a_limit_is_unreadable(answer):
    assert check("constant-predictor", answer).verdict == "unreadable"


@settings(max_examples=25)
@given(st.fractions(0, 3, max_denominator=4), st.integers(1, 4), st.integers(1, 4))
def test_a_verdict_agrees_with_the_values(factor, numerator, power):
    asked = Question("sqrt(log(2/delta)/n)", "bound", (), ["n >= 1", "0 < delta < 1"], ["n"])
    answer = parse(f"({factor}) * (log({numerator}/delta)/n)^({power}/4)")
    judgement = check(asked, answer)
    if (factor, numerator, power) == (1, 2, 2):
        assert judgement.verdict == "correct"
    elif factor >= 1 and numerator >= 2 and power == 2:
        assert judgement.verdict == "looser"
    else:
        assert judgement.verdict == "unsupported"
        assert (answer - asked.key).subs(judgement.point) < 0


PIECES = r"""n 1 2 0.5 c C / + - ( ) { } [ ] | , : = <= \ge \sim O( P( E[ R(h) \hat R^* \min_f log
    \frac \text{ $ ^ _ delta where with for probability is constant and or""".split()


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join) | st.text(max_size=8))
def test_any_text_gets_a_verdict(answer):
    assert check("constant-predictor", answer).verdict in Verdict


def test_a_class_may_have_its_own_letters():
    asked = question("histogram-risk/class-size").in_letters({"K": "B", "Y": "L", "n": "K"})
    assert [check(asked, x).verdict for x in ("L^B", "B^L")] == ["correct", "wrong"]
    with pytest.raises(InputError, match="Y already has a meaning"):
        asked.in_letters({"K": "Y"})


@pytest.mark.parametrize(
    ("key", "kind", "answer", "verdict"),
    [
        (r"\sum_{i=1}^n i", "exact", "n(n+1)/2", "correct"),
        (r"\sum_{i=1}^n i", "bound", "n^2", "looser"),
        ("n(n+1)/2", "exact", r"\sum_{k=1}^{n-1} k", "wrong"),
        (r"\prod_{i=1}^n i", "exact", "n!", "correct"),
        (r"\Gamma(n + 1)", "exact", r"n \Gamma(n)", "correct"),
        (r"\sum_{k=0}^\infty 2^{-k}/n", "exact", "2/n", "correct"),
        ("1/n", "exact", r"\sum_{n=1}^2 n", "unreadable"),
    ],
)
def test_a_key_or_an_answer_may_have_a_sum_a_product_or_gamma(key, kind, answer, verdict):
    assert check(Question(key, kind, assume=["n >= 1"], integers=["n"]), answer).verdict == verdict


def test_a_key_that_is_defined_only_below_zero_has_samples():
    assert len(Question("sqrt(-x)", "exact").domain.samples) == 3
