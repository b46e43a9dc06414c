"""Each limit in the manual's table is tried just past its value, and the refusal must name it."""

import re
from functools import reduce
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
TABLE = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
LIMITS = {
    f"{kind}: {quantity}": int(limit.replace(",", ""))
    for kind, quantity, limit in re.findall(r"^\| ([^|]+) \| ([^|]+) \| ([\d,]+) \|$", TABLE, re.M)
}
QUESTION = '[[question]]\nid = "{}"\nbuiltin = "constant-predictor"\n'
LOCAL = ("Document formula", "Document: included", "Document: nested", "Submission")
ONE_QUESTION = "version = 1\n" + QUESTION.format("q")


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def formula(text):
    return "compare", text, "1"


def document(text, *options):
    return "check-solution", saved("a.tex", text), *options


def macros(tokens, formulas=1):
    """Formulas that each expand to about so many tokens."""
    body = r"\def\a{" + r"\," * 100 + r"} \def\b{" + r"\a" * (tokens // 100 + 1) + "}"
    return document(body + r" $\b$ " * (formulas - 1) + r" $\b = 1$")


def fenced(depth):
    fences = [":" * (3 + j) for j in range(depth)]
    text = reduce(lambda inner, fence: f"{fence}{{note}}\n{inner}\n{fence}", fences, "$1 = 1$")
    return "check-solution", saved("a.md", text)


def including(count):
    names = (saved(f"part{j}.tex", "") for j in range(count))
    return document("".join(rf"\input{{{name}}}" for name in names) + "$1 = 1$")


def histogram(bins=2, labels=2, table="x,y\n0.5,0\n"):
    options = ["--interval", 0, 1, "--labels", ",".join(map(str, range(labels)))]
    return "histogram", saved("a.csv", table), "--bins", bins, *options


def grade(assignment, *responses):
    return "grade", saved("a.toml", assignment), *responses


def submission(files):
    Path("class/ann").mkdir(parents=True)
    for name, text in files.items():
        saved(f"class/ann/{name}", text)
    return grade(ONE_QUESTION, "class", "--json", "--workers", 1)


PAST = {
    "Formula: characters": lambda k: formula("x" * k),
    "Formula: nested brackets": lambda k: formula("(" * k + "x" + ")" * k),
    "Formula: nested functions and roots": lambda k: formula("exp(" * k + "x" + ")" * k),
    "Formula: arguments of max or min": lambda k: formula(f"max({','.join('x' * k)})"),
    "Formula: digits of a number under a root": lambda k: formula(f"sqrt({'7' * k})"),
    "Formula: digits of a number, once worked out": lambda k: formula(f"10^{k}"),
    "Formula: readings, if ambiguous": lambda k: formula(
        "+".join(f"1/2x_{j}y" for j in range(k.bit_length()))
    ),
    "Formula: a fraction in a binomial coefficient": lambda k: formula(f"binomial({k}.5, 2)"),
    "Answer: readings, if ambiguous": lambda k: (
        ("check", "hoeffding", "+".join(f"1/{j + 2}n" for j in range(k.bit_length())))
    ),
    "Statement: degree of a power": lambda k: ("falsify", f"E[X^{{{k}}}] >= 0"),
    "`prove`: parts of a claim, with its functions written out": lambda k: (
        ("prove", "g(g(g(g(x)))) > 0", "--define=f(x) = x*x + x", "--define=g(x) = f(f(f(x)))")
    ),
    "`compare` and `balance`: assumptions": lambda k: (*formula("x"), *["--assume=x > 0"] * k),
    "`balance`: free parameters": lambda k: (
        ("balance", "+".join("abcdfg"[:k]), "--over", ",".join("abcdfg"[:k]), "--no-limit")
    ),
    "Document: included files": including,
    "Document: characters": lambda k: document("a" * k),
    "Document: bytes, with a notebook's pictures": lambda k: document("a" * k),
    "Document: relation signs": lambda k: document("$x = y$\n" * k),
    "Document: tokens from all macros": lambda k: macros(10_000, k // 10_000 + 1),
    "Document: assumptions given": lambda k: document("$x = y$", *["--assume", "x > 0"] * k),
    "Document: nested Markdown fences": fenced,
    "Document formula: tokens": lambda k: document(f"${'x' * k}$"),
    "Document formula: tokens in one side": lambda k: document(f"So $${'{x+1}' * (k // 3)} = x$$"),
    "Document formula: tokens from its macros": macros,
    "Document formula: nested groups": lambda k: document(f"${'{' * k}x{'}' * k} = 1$"),
    "Document formula: signs in a row": lambda k: document(f"$x = {'+1' * (k // 2)}$"),
    "Table: megabytes": lambda k: histogram(table="a" * k * 2**20),
    "Table: cells": lambda k: histogram(table=("0," * 99 + "0\n") * (k // 100 + 1)),
    "Assignment: characters": lambda k: grade("#" * k),
    "Assignment: questions": lambda k: grade(
        "version = 1\n" + "".join(map(QUESTION.format, range(k)))
    ),
    "Assignment: points for a question": lambda k: grade(f"{ONE_QUESTION}points = {k}"),
    "Assignment: choices in a question": lambda k: grade(f"{ONE_QUESTION}choices = {[*range(k)]}"),
    "Assignment: values of a variable": lambda k: grade(f"{ONE_QUESTION}at.n = {[*range(k)]}"),
    "Submission: files to read": lambda k: submission({f"{j}.tex": "" for j in range(k)}),
    "Submission: bytes to read": lambda k: submission({"a.tex": "a" * k}),
    "Submission: bytes of typed answers": lambda k: submission({"answers.txt": "a" * k}),
    "Responses: students": lambda k: grade(
        ONE_QUESTION, saved("a.csv", "id,q\n" + "".join(f"{j},1/n\n" for j in range(k)))
    ),
    "Responses: questions named": lambda k: grade(
        ONE_QUESTION,
        saved("a.csv", "id,question,answer\n" + "".join(f"ann,q{j},1\n" for j in range(k))),
    ),
    "Histogram: bins, over all candidates": histogram,
    "Histogram: labels": lambda k: histogram(labels=k),
    "Histogram: bins times labels": lambda k: histogram(k // 100 + 1, labels=100),
    "Histogram: candidate numbers of bins": lambda k: histogram(
        ",".join(map(str, range(1, k + 1)))
    ),
    "Simulation: n": lambda k: ("simulate", "hoeffding", "--n", k),
    "Simulation: sample sizes": lambda k: ("simulate", "hoeffding", "--n", ",".join("9" * k)),
    "Simulation: trials": lambda k: ("simulate", "hoeffding", "--trials", k),
    "Simulation: numbers in one trial, such as K·Y": lambda k: (
        ("simulate", "histogram-risk", "--K", k // 10 + 1, "--Y", 10)
    ),
    "Simulation: members of a set, in a model built from a statement": lambda k: (
        ("simulate", "fano", "--M", k)
    ),
    "Simulation: workers": lambda k: ("simulate", "hoeffding", "--workers", k),
}


@pytest.mark.parametrize("quantity", LIMITS | PAST)
def test_input_just_past_a_limit_is_refused(quantity, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    limit = LIMITS[quantity]
    run = cli(*PAST[quantity](limit + 1))
    is_local = quantity.startswith(LOCAL)
    message = run.out if is_local or quantity.startswith("Answer") else run.err
    assert ("not read" in message) if is_local else (run.status == 2), run
    assert re.search(rf"\b({limit}|{limit:,}|{re.escape(f'{limit:g}')})\b", message), message[:300]


@pytest.mark.parametrize("command", ["prove", "falsify"])
@pytest.mark.parametrize("nest", ["log({})", r"\sqrt{{{}}}"])
def test_a_claim_that_is_read_as_written_has_the_limit_on_nesting_too(command, nest, cli):
    limit = LIMITS["Formula: nested functions and roots"]
    run = cli(command, reduce(lambda inner, _: nest.format(inner), range(limit + 1), "x") + " > 0")
    assert run.status == 2
    assert f"more than {limit} deep" in run.err
