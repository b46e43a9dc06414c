"""The whole `grade` command on 500 students by 10 questions, with 500 distinct answers among them.

Answers are the keys as they stand or with one random slip, written in several ways. A slip that
makes a bound too sharp is the costly case, since it starts a search for a distribution.
"""

import csv
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import sympy

from benchmarks.harness import Table
from derivations.notation import to_latex, to_text
from fastrates.checking import Verdict, question

STUDENTS, ANSWERS_EACH = 500, 50
QUESTIONS = [
    "hoeffding",
    "finite-class/sample-size",
    "threshold-slow",
    "threshold-fast/estimation",
    "regression-assumed-tail",
    "regression-hoeffding/penalty",
    "histogram-risk",
    "histogram-estimation",
    "constant-predictor",
    "constant-predictor/confidence",
]


def with_a_slip(key, random):
    part = random.choice(list(sympy.preorder_traversal(key)))
    factor = random.choice([2, 3, 4, 8])
    slipped = random.choice([part * factor, part / factor, part + 1, part**2, sympy.S.One])
    return key.xreplace({part: slipped})


def typed(formula, random):
    text = random.choice([to_text, to_latex, str, sympy.latex])(formula)
    if random.random() < 0.04:
        return text[:-2]
    return random.choice(["{}", "({})", "{}.", "${}$" if "\\" in text else "{}"]).format(text)


def distinct_answers(name, random):
    key, answers = question(name).key, {}
    while len(answers) < ANSWERS_EACH:
        formula = key if random.random() < 0.4 else with_a_slip(key, random)
        answers[typed(formula, random) or "?"] = None
    return list(answers)


def write_class(folder, seed):
    random = Random(seed)
    tables = "".join(f'[[question]]\nbuiltin = "{name}"\n' for name in QUESTIONS)
    (folder / "class.toml").write_text(f"version = 1\n{tables}")
    columns = [distinct_answers(name, random) * (STUDENTS // ANSWERS_EACH) for name in QUESTIONS]
    rows = zip(range(STUDENTS), *(random.sample(each, STUDENTS) for each in columns), strict=True)
    with (folder / "class.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", *QUESTIONS], *rows])


def tables():
    with TemporaryDirectory() as folder:
        write_class(Path(folder), seed=0)
        command = ["-m", "fastrates", "grade", "class.toml", "class.csv", "--workers=2", "--json"]
        run = subprocess.run([sys.executable, *command], cwd=folder, stdout=subprocess.PIPE)
    marks = [mark for student in json.loads(run.stdout)["students"] for mark in student["marks"]]
    distinct = {(mark["question"], mark["answer"]): mark["verdict"] for mark in marks}
    counts = Counter(distinct.values())
    header = ["Answers", "Distinct", *Verdict]
    row = [f"{len(marks):,}", len(distinct), *(counts[each] for each in Verdict)]
    yield Table("Grading a class", header, [row])
