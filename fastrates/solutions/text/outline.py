"""Which theorem or problem the text is stating, and which one it is proving."""

import re

from fastrates.solutions.reading.passages import Break
from fastrates.solutions.text.ledger import ANSWERS, STATES_A_PROBLEM

_UNMARKED_SPAN = 8  # sentences for which a statement without an environment is taken to last
_OPENS_A_STATEMENT = re.compile(
    r"\W*(theorem|lemma|proposition|corollary|claim|problem|exercise)\b|\W*(定理|引理)"
)
_OPENS_A_PROOF = re.compile(r"\W*(proof|solution|answer)\b|\W*证明")
_ASKS = re.compile(r"\b(show|prove|claim) (that|the following)\b")


class Outline:
    """Statements are numbered from 1, and 0 stands for none."""

    def __init__(self) -> None:
        self.stating = self.proving = self.count = 0
        self._sentences_left: int | None = None
        self._proof_follows = False

    def cross(self, border: Break) -> None:
        is_statement = STATES_A_PROBLEM.fullmatch(border.name)
        if border.kind == "begin" and is_statement:
            self._state(None)
        elif border.kind == "begin" and ANSWERS.fullmatch(border.name):
            self._prove()
        elif border.kind == "heading" or is_statement or ANSWERS.fullmatch(border.name):
            self.stating = self.proving = 0

    def begin(self, words: str) -> None:
        """A new sentence."""
        if self.stating and self._sentences_left is not None:
            self._sentences_left -= 1
            if self._sentences_left < 0:
                self.stating, self.proving = 0, self.count * self._proof_follows
        if _OPENS_A_PROOF.match(words):
            self._prove()
        elif _OPENS_A_STATEMENT.match(words) and (
            not self.stating or self._sentences_left is not None
        ):
            self._state(_UNMARKED_SPAN)
        elif _ASKS.search(words) and not self.stating:
            self._state(0, proof_follows=True)

    def _state(self, sentences: int | None, proof_follows: bool = False) -> None:
        self.count += 1
        self.stating, self.proving = self.count, 0
        self._sentences_left, self._proof_follows = sentences, proof_follows

    def _prove(self) -> None:
        self.stating, self.proving = 0, self.count
