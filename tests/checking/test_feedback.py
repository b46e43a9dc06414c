import json
import re
import shlex

import pytest
from flint import arb

from derivations.notation import parse, to_text
from derivations.numerals import rounded
from fastrates.checking import Question, check, question
from fastrates.checking.verdicts.wording import apart

GAP = "l_max*sqrt(({} + log({}/delta))/({}))"
DEVIATION = Question(
    "sqrt(log(2*card_H/delta)/(2*n))",
    "bound",
    (),
    ["n >= 1", "card_H >= 2", "0 < delta < 1"],
    ["n", "card_H"],
)
TAIL = Question("2*exp(-2*n*epsilon^2)", "bound", (), ["n >= 1", "0 < epsilon < 1"], ["n"])
HISTOGRAM = Question(
    GAP.format("K*log(Y)", 2, "2*m"),
    "bound",
    (),
    ["l_max > 0", "K >= 1", "Y >= 2", "m >= 1", "0 < delta < 1"],
    ["K", "Y", "m"],
)


@pytest.mark.parametrize(
    ("asked", "answer", "slip"),
    [
        (DEVIATION, "sqrt(2 log(2|H|/delta)/n)", "2 too many outside the root"),
        (DEVIATION, "sqrt(log(2|H|/delta)/n)", "2 under the root"),
        (DEVIATION, "sqrt(log2(2|H|/delta)/(2n))", "base 2"),
        (DEVIATION, "sqrt(log(|H|/delta)/(2n))", "one side"),
        (DEVIATION, "sqrt(log(2/delta)/(2n))", "union bound"),
        (DEVIATION, "log(2|H|/delta)/(2n)", "square root is missing"),
        (TAIL, "2 exp(-2 n eps)", "epsilon stands where its square should"),
        (TAIL, "2 exp(-n eps^2)", "exponent lacks a factor of 2"),
        (HISTOGRAM, GAP.format("log(K^Y)", 2, "2*m"), "changed places"),
        (HISTOGRAM, GAP.format("K*log(Y)", 2, "2*m").removeprefix("l_max*"), "range of the loss"),
        (HISTOGRAM, GAP.format("K*log(Y)", 1, "m"), "one side.*also.*2 under the root"),
    ],
)
def test_the_likely_slip_is_named_and_a_hint_keeps_the_key(asked, answer, slip):
    full, hinted = check(asked, answer), check(asked, answer, hint=True)
    assert (full.verdict, full.slip) == (hinted.verdict, hinted.slip)
    assert re.search(slip, hinted.message)
    assert to_text(asked.key) in full.message
    assert to_text(asked.key) not in hinted.message
    assert "key is" not in hinted.message


def test_no_slip_is_invented():
    assert check(TAIL, "1/(n + 7)").slip is None


@pytest.mark.parametrize(
    ("answer", "extent"),
    [("4 exp(-2 n eps^2)", "2 times the key"), ("2 exp(-n eps^2)", "and the key is 0.2707")],
)
def test_a_looser_answer_is_told_by_how_much(answer, extent):
    assert extent in check(TAIL, answer).message


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("histogram-risk", GAP.format("Y*log(K)", 2, "2*m")),
        ("hoeffding", r"P(|\bar X - \mu| \ge t) \le e^{-2nt^2/(b-a)^2}"),
        ("hoeffding/sample-size", "log(2/delta)/(2 eps^2)"),
    ],
)
def test_a_wrong_bound_comes_with_a_distribution_that_breaks_it(cli, name, answer):
    judgement = check(name, answer)
    assert judgement.verdict == "wrong"
    command = judgement.message.partition("To see it: fastrates ")[2].splitlines()[0]
    replay = cli(*shlex.split(command))
    assert (replay.status, "violated" in replay.out) == (1, True)


def test_a_true_bound_that_is_not_proved_is_never_wrong():
    """By Hoeffding's bound in terms of kl, a tail is less than the key wherever it is not 1."""
    answer = "exp(-2*n*epsilon^2/(b-a)^2 - n*epsilon^4/(9*(b-a)^4))"
    judgement = check("hoeffding", answer)
    assert judgement.verdict == "unsupported"
    point = judgement.point
    assert parse(answer).subs(point) < question("hoeffding").key.subs(point)
    assert check("hoeffding", answer) == judgement


def test_an_answer_is_not_faulted_outside_the_conditions_that_it_states():
    assert check(TAIL, "2 exp(-2 eps^2 n^2) for n <= 1").verdict == "undecided"
    assert check(TAIL, "2 exp(-2 eps^2 n^2) for n >= 5").verdict == "unsupported"


def test_the_right_reading_of_an_ambiguous_spelling_is_taken_and_shown():
    asked = Question("exp(-t^2/(2*sigma^2))", "bound", assume=["t > 0", "sigma > 0"])
    judgement = check(asked, r"e^{-t^2/2\sigma^2}")
    assert (judgement.verdict, judgement.read_as) == ("correct", asked.key)
    assert "exp(-t^2/(2*sigma^2))" in judgement.message


def test_readings_with_different_verdicts_are_listed():
    judgement = check(Question("1/n", "bound", assume=["n >= 2"]), "1/2n")
    assert judgement.verdict == "unreadable"
    assert "1/(2*n) or n/2" in judgement.message


def test_an_unknown_variable_is_named():
    assert "q is not a variable" in check("constant-predictor", "1/q").message


def test_a_judgement_displays_its_text_as_text():
    shown = check("constant-predictor", "<script>alert(1)</script>")._repr_html_()
    assert "<script>" not in shown
    assert "<math" in check("constant-predictor", "1/n")._repr_html_()


@pytest.mark.parametrize(
    ("name", "answer", "verdict", "status"),
    [
        ("constant-predictor", "1/n", "correct", 0),
        ("constant-predictor", "O(1/n)", "looser", 0),
        ("constant-predictor", "-1/n", "wrong", 1),
        ("constant-predictor", "1/(n", "unreadable", 2),
        ("threshold-fast", "O(1/n)", "unsupported", 3),
    ],
)
def test_the_command_exits_by_the_verdict(cli, name, answer, verdict, status):
    run = cli("check", name, answer, "--json")
    assert (json.loads(run.out)["verdict"], run.status) == (verdict, status)


@pytest.mark.parametrize(
    ("setting", "problem"),
    [("n", "as in --at"), ("q=1", "no variable q"), ("n=0", "only for"), ("n=1.5", "whole number")],
)
def test_a_bad_value_is_refused(cli, setting, problem):
    run = cli("check", "constant-predictor", "1", "--at", setting)
    assert (run.status, problem in run.err) == (2, True)


@pytest.mark.parametrize(
    ("name", "answer", "secret"),
    [
        ("threshold-fast/bins", "m = c_3", "b"),
        ("histogram-risk", "l_max sqrt(log(card_H/delta)/(200m))", r"Y\^K|K\*log"),
        ("constant-predictor/worst-case", "b^2/(8n)", "exactly"),
    ],
)
def test_a_hint_spells_out_no_definition_and_no_true_value(name, answer, secret):
    def shows_it(hint):
        judgement = check(name, answer, hint=hint)
        return bool(re.search(rf"\b({secret})\b", f"{judgement.message} {judgement.read_as}"))

    assert (shows_it(hint=False), shows_it(hint=True)) == (True, False)


def test_a_whole_number_is_not_padded_with_zeros():
    assert rounded(arb(3**10)) == "59049"


def test_a_hint_has_the_numbers_of_its_counterexample():
    message = check("hoeffding", "exp(-4 n eps^2/(b-a)^2)", hint=True).message
    truth, claimed = re.search(r"is above (\S+), but the formula gives (\S+)\.", message).groups()
    assert float(truth) > float(claimed)
    assert re.search(r"\n  n +a +b +p +epsilon\n  \d+ ", message)
    assert "simulate" not in message


@pytest.mark.parametrize(
    ("truth", "claimed", "said"),
    [(0.25, 0.125, "above 0.2"), (0.2, 0.1, "above 0.19"), (0.25, 0.5, "below 0.3")],
)
def test_a_true_value_is_rounded_towards_the_claim(truth, claimed, said):
    assert apart(truth, claimed) == (said, str(claimed))


def test_feedback_is_in_the_letters_of_the_class():
    asked = question("hoeffding").in_letters({"n": "N", "a": "u"})
    feedback, _, command = check(asked, "exp(-4 N eps^2/(b-u)^2)").message.partition("To see it")
    assert not re.search(r"\bn\b|- a\b", feedback)
    assert "has a factor of 2 too many" in command
    assert ("--n " in command, "exp(-2*N*" in command.replace("epsilon^2*", "")) == (True, True)


def test_a_question_shows_what_a_statement_is_about(cli):
    assert r"is about: R(\hat h) - R(h^*)" in cli("check", "finite-class").out
