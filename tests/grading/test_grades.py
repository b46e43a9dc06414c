import os
from functools import partial

import loky
import pytest

import fastrates as fr
from fastrates.grading import findings, grouping, judging
from numerics.workers import Budget

CLASS = r"""id,name,variance,tail
007,Ann Lee,1/n,e^{-2n\epsilon^2}
008,Bo Roy,n^(-1),exp(-n*eps^2)
009,Cy Fox,2/n,exp(-4*n*eps^2)
010,Di Poe,(n+1)/(n^2+n),((
011,Ed Low,,
"""
RULING = "[[question.ruling]]\nanswer = '{}'\ncredit = {}\ncomment = 'See me.'\n"


@pytest.fixture
def grade(save, quiz_text, in_process):
    def run(responses=CLASS, settings="", appended=""):
        assignment = save("quiz.toml", settings + quiz_text + appended)
        return fr.grade(assignment, save("class.csv", responses))

    return run


def scores(grades):
    return [[mark.score for mark in student.marks] for student in grades]


def test_each_verdict_earns_its_credit(grade):
    grades = grade()
    assert scores(grades) == [[2, 4], [2, 2], [0, None], [2, None], [0, 0]]
    assert [student.marks[1].label for student in grades] == [
        "correct",
        "looser",
        "unsupported",
        "unreadable",
        "blank",
    ]
    assert (grades["007"].total, grades["010"].total, grades["010"].score) == (6, None, 2)


def test_a_question_s_credit_overrides_the_assignment_s(grade):
    settings = "credit = {looser = 0.75, unreadable = 0, wrong = 0.1}\n"
    grades = grade(settings=settings, appended="credit = {unsupported = 0.25, correct = 'review'}")
    assert scores(grades)[:4] == [[2, None], [2, 3], [0.2, 1], [2, 0]]


@pytest.mark.parametrize(("rule", "score"), [("first", 0), ("last", 2), ("best", 4)])
def test_the_rule_for_attempts(grade, rule, score):
    tails = ["e^{-2n\\epsilon^2}", "exp(-n*eps^2)", ""]
    rows = ["id,variance,tail", "1,,((", *(f"1,,{tail}" for tail in tails)]
    settings = f"attempts = '{rule}'\ncredit.unreadable = 0\n"
    assert grade("\n".join(rows), settings)["1"].total == score


def test_the_best_attempt_waits_for_one_under_review(grade):
    rows = "id,variance,tail\n1,((,((\n1,1/n,exp(-n*eps^2)\n"
    assert scores(grade(rows, "attempts = 'best'\n")) == [[2, None]]


def test_equivalent_answers_are_grouped_with_those_for_review_first(grade):
    groups = [(group.mark.label, [each.id for each in group.students]) for group in grade().groups]
    assert groups == [
        ("unsupported", ["009"]),
        ("unreadable", ["010"]),
        ("wrong", ["009"]),
        ("looser", ["008"]),
        ("correct", ["007", "008", "010"]),
        ("correct", ["007"]),
    ]


def test_a_shared_fingerprint_alone_does_not_join_answers(grade, monkeypatch):
    monkeypatch.setattr(grouping, "fingerprint", lambda *_: "same")
    rows = "id,variance,tail\n1,n,\n2,2/n,\n3,2(n+1)/(n^2+n),\n"
    assert sorted(len(group.students) for group in grade(rows).groups) == [1, 2]


def test_a_ruling_marks_every_equivalent_answer(grade):
    rulings = RULING.format("exp(-2 n eps^2)^2", 0.25) + RULING.format("((", 0)
    grades = grade(appended=rulings + RULING.format("7", 1))
    assert (grades["009"].total, grades["010"].total, grades.awaiting_review) == (1, 2, 0)
    assert grades["009"].marks[1].ruling == "See me."
    assert grades.notes == ("No answer to question tail matches the ruling on '7'.",)
    with pytest.raises(fr.InputError, match="different rulings"):
        grade(appended=rulings + RULING.format("exp(-4 n eps^2)", 1))


def misbehave(text):
    """Stands in for the worker's job. It fails in the way that an answer names."""
    hoard = []
    while text == "hang":
        pass
    while text == "hoard":
        hoard.append(b"x" * 2**23)
    if text == "crash":
        os._exit(1)
    return judging.Outcome(judging.Verdict.CORRECT, "")


def misbehave_in_turn(task):
    return [misbehave(text) for text in task[1]]


def test_a_runaway_answer_costs_only_itself(quiz, save, monkeypatch):
    monkeypatch.setattr(judging, "_outcomes", misbehave_in_turn)
    monkeypatch.setattr(judging, "_FEWEST_BATCHES", 1)
    monkeypatch.setattr(findings, "ANSWER_BUDGET", Budget(cpu_seconds=6, megabytes=400))
    rows = "id,variance,tail\n1,hang,fine\n2,crash,hoard\n"
    grades = fr.grade(quiz, save("class.csv", rows), workers=2)
    assert scores(grades) == [[None, 4], [None, None]]
    lost = [mark for student in grades for mark in student.marks if mark.verdict == "undecided"]
    assert [mark.message.split()[-1] for mark in lost] == ["time.", "crashed.", "memory."]


def test_a_fault_in_the_checker_is_undecided_whatever_the_credit(grade, monkeypatch):
    monkeypatch.setattr(judging, "check", lambda *_, **__: 1 / 0)
    (mark, _) = grade(settings="credit = {wrong = 1, unreadable = 0}\n")["007"].marks
    assert (mark.verdict, mark.score) == ("undecided", None)


def test_a_worker_that_dies_as_it_starts_leaves_its_answer_for_review(quiz, save, monkeypatch):
    dying = partial(loky.ProcessPoolExecutor, initializer=os._exit, initargs=(1,))
    monkeypatch.setattr("numerics.workers._start_pool", dying)
    grades = fr.grade(quiz, save("class.csv", "id,variance,tail\n1,1/n,\n"), workers=1)
    assert scores(grades) == [[None, 0]]
