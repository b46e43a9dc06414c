"""A link as it is handed to the judge: its readings, and all that the text says around it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, product

from derivations.notation.trees import Tree
from fastrates.solutions.formulas.parsing import MAX_READINGS, MAX_SIDE_TOKENS, Parsed
from fastrates.solutions.formulas.sides import SIGNS, side
from fastrates.solutions.formulas.tidying import Usage
from fastrates.solutions.formulas.trees import Key, joined, relation
from fastrates.solutions.reading.brackets import Nodes, leaves
from fastrates.solutions.reading.chains import Statement
from fastrates.solutions.reading.macros import MAX_MACRO_TOKENS
from fastrates.solutions.reading.tokens import RUNAWAY, Place
from fastrates.solutions.reading.vocabulary import ARROWS
from fastrates.solutions.text.descriptions import Description, Prose
from fastrates.solutions.text.facts import Fact
from fastrates.solutions.text.sentences import Mood

MAX_LINK_READINGS = 5


@dataclass(eq=False)
class Step:
    number: int
    place: Place
    sign: str
    left: str  # LaTeX, with the macros expanded
    right: str
    chain: list["Step"]  # the steps of the same statement, or of the same run of arrows
    mood: Mood
    words: str  # of its sentence and its row
    readings: tuple[Tree, ...] = ()  # each has the two sides as its parts, the likeliest first
    is_certain: bool = True  # that it is meant as one of those
    unreadable: str = ""
    prose: Prose = field(default_factory=lambda: Prose({}, understood=False))
    is_accepted: bool = False  # a comment says that it is right as it stands
    facts: list[Fact] = field(default_factory=list)
    doubts: list[Fact] = field(default_factory=list)
    standing: set[Fact] = field(default_factory=set)  # doubts that define a name, and are in force
    sequel: list[Fact] = field(default_factory=list)  # said after it, perhaps as its result
    sentence: int = 0
    nearby: str = ""  # the words of the sentences before and after
    guessed: bool = False  # the layout does not settle what it joins, or that it is asserted
    by_induction: bool = False  # small values may have been dealt with as base cases
    modular: bool = False  # its section speaks of arithmetic in which 1 + 1 may be 0
    has_prose: bool = True  # the document has words, which may say more than was understood

    def descriptions(self, keys: Iterable[Key]) -> list[Description]:
        return [*dict.fromkeys(x for key in keys for x in self.prose.described.get(key, ()))]


def read_link(step: Step, left: Nodes | Statement, right: Nodes | Statement, usage: Usage) -> None:
    """Fill in the step's readings, or the reason why it has none."""
    lefts, rights = (
        _statement(x, usage) if isinstance(x, Statement) else side(x, usage) for x in (left, right)
    )
    # An author who writes `a/2b` twice means it the same way, so like readings come first.
    pairs = sorted(
        product(enumerate(lefts.readings), enumerate(rights.readings)),
        key=lambda p: (p[0][0] != p[1][0], p[0][0] + p[1][0]),
    )
    name = step.sign.lstrip("\\")
    kind, sign = (name, "") if step.sign in ARROWS else ("chain", SIGNS.get(step.sign, name))
    step.readings = tuple(Tree(kind, (a, b), sign) for (_, a), (_, b) in pairs[:MAX_LINK_READINGS])
    step.is_certain = lefts.is_certain and rights.is_certain and len(pairs) <= MAX_LINK_READINGS
    sides = [x for each in (left, right) for x in getattr(each, "sides", [each])]
    if any(RUNAWAY in leaves(x) for x in sides):
        step.readings, step.unreadable = (), f"its macros expand past {MAX_MACRO_TOKENS:,} tokens"
    elif not pairs and step.sign in ARROWS:
        step.unreadable = "an arrow can only join equations and inequalities"
    elif not pairs:
        step.unreadable = f"a side is no formula, or has over {MAX_SIDE_TOKENS:,} tokens"


def _statement(statement: Statement, usage: Usage) -> Parsed:
    signs = [SIGNS.get(sign.text, "") for sign in statement.signs]
    sides = [side(x, usage) for x in statement.sides]
    choices = islice(product(*(x.readings for x in sides)), MAX_READINGS * all(signs))
    readings = (joined("and", map(relation, x, signs, x[1:])) for x in choices)
    return Parsed(tuple(readings), len(signs) == 1 and all(x.is_certain for x in sides))
