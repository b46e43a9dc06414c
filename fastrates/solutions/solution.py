"""Check a written solution: read it, follow its prose, judge each link."""

import os
from collections.abc import Iterable, Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from derivations.errors import InputError
from derivations.notation import Source, to_latex
from fastrates.solutions.formulas.arithmetic import Arithmetic
from fastrates.solutions.judging.judge import judged
from fastrates.solutions.links import Link
from fastrates.solutions.reading.documents import Document
from fastrates.solutions.report import Assumption, Report
from fastrates.solutions.text.facts import Fact
from fastrates.solutions.text.given import given_facts
from fastrates.solutions.text.narrative import Narrative


def check_solution(
    text: str | os.PathLike[str], assume: Iterable[Source] = (), integers: Iterable[str] = ()
) -> Report:
    r"""Check each link of each chain in LaTeX, Markdown or a notebook.

    `text` is the solution itself, or a `Path` to it. Only a path lets `\input` be followed.

    >>> report = check_solution(r"For $n \ge 1$, $(n + 1)^2 = n^2 + 1 \ge n$.")
    >>> [link.status.value for link in report.links]
    ['invalid', 'valid']
    """
    solution = Solution(text, assume, integers)
    return solution.report([solution.judge(slice(None))])


class Judged(NamedTuple):
    """Some links, with what they rest on. Each fact comes with its rank in the report."""

    links: list[Link]
    facts: list[tuple[Any, Assumption]]
    guesses: list[Assumption]


class Solution:
    """A document that has been read, and is still to be judged."""

    def __init__(
        self, text: str | os.PathLike[str], assume: Iterable[Source], integers: Iterable[str]
    ) -> None:
        if isinstance(text, os.PathLike):
            path = Path(text)
            self._document = Document(str(path), path.parent)
            text = self._document.text_of(path)
        elif isinstance(text, str):
            self._document = Document("solution")
        else:
            kind = type(text).__name__
            raise InputError(f"expected the text of a solution or a Path, not {kind}")
        self._given = given_facts(assume, integers)
        narrative = Narrative(self._document.read(text), self._given)
        self.steps, self._notices = narrative.steps, narrative.notices
        self.digest = self._document.digest.digest()

    def judge(self, run: slice) -> Judged:
        steps, links, facts, guesses = self.steps[run], [], dict[Fact, None](), list[Assumption]()
        for step, found in zip(steps, judged(steps), strict=True):
            fields = vars(found.verdict) | step.place._asdict()
            links.append(Link(**fields, left=step.left, sign=step.sign, right=step.right))
            facts |= dict.fromkeys(found.facts)
            guesses += [Assumption(text, "", source) for text, source in found.guesses]
        return Judged(links, [*map(_ranked, facts)], guesses)

    def report(self, runs: Sequence[Judged]) -> Report:
        facts = [*map(_ranked, self._given), *(x for run in runs for x in run.facts)]
        stated = (assumption for _, assumption in sorted(facts, key=itemgetter(0)))
        assumed = dict.fromkeys([*stated, *(x for run in runs for x in run.guesses)])
        links, document = tuple(x for run in runs for x in run.links), self._document
        notices = (*document.notices, *self._notices)
        return Report(document.name, links, tuple(assumed), notices, tuple(document.files))


def _ranked(fact: Fact) -> tuple[Any, Assumption]:
    return (_source(fact) == "guessed", fact.sentence, fact.place or ()), _assumption(fact)


def _source(fact: Fact) -> str:
    return str(fact.place or ("given" if fact.from_user else "guessed"))


def _assumption(fact: Fact) -> Assumption:
    is_typeset = fact.is_plain and fact.is_formula
    latex = to_latex(Arithmetic().statement(fact.tree)) if is_typeset else ""
    return Assumption(str(fact), latex, _source(fact))
