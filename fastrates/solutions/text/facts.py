"""What a range, a choice or a hypothesis says, as statements for the prover."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import sympy
from sympy import Expr, S, Symbol
from sympy.logic.boolalg import Boolean

from derivations.notation import to_text
from fastrates.solutions.reading.brackets import Group, Nodes, inside, is_group, latex, split
from fastrates.solutions.reading.chains import Statement
from fastrates.solutions.reading.tokens import Place
from fastrates.solutions.reading.vocabulary import ORDERS
from fastrates.solutions.terms.atoms import Kind, atoms, deep_symbols
from fastrates.solutions.terms.names import lone_name
from fastrates.solutions.terms.quantities import cardinality
from fastrates.solutions.terms.translation import UnreadableError, read_side
from fastrates.solutions.terms.usage import Usage

SIGNS = ORDERS | {"=": "==", r"\ne": "!=", r"\coloneqq": "==", r"\eqqcolon": "==", r"\equiv": "=="}
FLIPPED = {"<=": ">=", ">=": "<=", "<": ">", ">": "<", "==": "=="}
WEAK = {"<": "<=", ">": ">="}
_TURNED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}
_NUMBERS = re.compile(r"(?:\\math(?:bb|bf)\{|\\)([RNZ])\}?(?:[_^]\{(.*)\})?")


class Shape(Enum):
    """What a fact says of its subject."""

    LOWER = auto()
    UPPER = auto()
    VALUE = auto()
    INTEGER = auto()
    REAL = auto()
    RANDOM = auto()
    VAGUE = auto()  # something that could not be read
    OTHER = auto()


@dataclass(frozen=True, eq=False)
class Fact:
    """`place` is None for what the user assumed; `step` numbers the link that claimed it."""

    relation: Boolean
    shape: Shape = Shape.OTHER
    subject: Symbol | None = None
    place: Place | None = None
    from_user: bool = False
    local: bool = False  # holds in one case only, so not under an expectation
    quantified: tuple[tuple[str, str], ...] = ()  # "for all h in H" as a letter and its domain
    step: int | None = None
    sentence: int = 0

    def __str__(self) -> str:
        if self.shape in (Shape.INTEGER, Shape.REAL):
            return f"{self.subject} is {'real' if self.shape is Shape.REAL else 'an integer'}"
        return to_text(self.relation)

    @property
    def symbols(self) -> set[Symbol]:
        return self.relation.free_symbols | ({self.subject} - {None})

    @property
    def is_constant(self) -> bool:
        return len(self.symbols) == 1


def relation(left: Expr, sign: str, right: Expr) -> Boolean:
    return sympy.Rel(left, right, sign, evaluate=False)


def subjects(nodes: Nodes) -> list[Symbol]:
    """The variables that a side lists, as in `a, b` or `X_1, ..., X_n`; none if it is a formula."""
    parts = [part for part in split(_unquantified(nodes), ",") if part != (r"\dots",)]
    found = [_variable(part) for part in parts]
    names = [x for x in found if x is not None]
    if len(names) < len(found):
        return []
    if r"\dots" in nodes and names and "_" in names[0].name:
        names.append(Symbol(names[0].name.rpartition("_")[0] + "_i"))
    return names


def _unquantified(nodes: Nodes) -> Nodes:
    return nodes[1:] if nodes[:1] in ((r"\forall",), (r"\exists",)) else nodes


def _variable(nodes: Nodes) -> Symbol | None:
    if len(nodes) == 1 and is_group(nodes[0], "|"):
        size = cardinality(inside(nodes[0]))
        return size if type(size) is Symbol else None
    name = lone_name(nodes)
    return name.symbol if name and name.key not in ("e", r"\pi") else None


def term(nodes: Nodes, usage: Usage) -> Expr | None:
    """The likeliest reading, if there is one."""
    try:
        return read_side(nodes, usage)[0].value
    except UnreadableError:
        return None


def facts_in(statement: Statement, usage: Usage) -> Iterator[Fact]:
    for (left, right), sign in zip(pairwise(statement.sides), statement.signs, strict=True):
        text = sign.text
        if sign is not statement.signs[-1] and text in _TURNED and subjects(right):
            left, text, right = right, _TURNED[text], left  # `a <= x <= b` is about x
        for fact in _facts_of(left, text, right, usage):
            yield Fact(fact.relation, fact.shape, fact.subject, sign.place)


def _facts_of(left: Nodes, sign: str, right: Nodes, usage: Usage) -> Iterator[Fact]:
    names = subjects(left)
    if sign == r"\subseteq" and None not in (sizes := (cardinality(left), cardinality(right))):
        yield comparison(sizes[0], "<=", sizes[1])
        return
    if sign == r"\sim":
        yield from (Fact(S.true, Shape.RANDOM, x) for x in names)
        return
    if sign == r"\in" or (sign == "=" and r"\dots" in right and "," in right):
        listed = right if sign == r"\in" else (Group(r"\{", right, r"\}"),)
        member = [] if names else [x for x in [term(left, usage)] if x is not None]
        for x in names or member:
            yield from _membership(x, listed, usage)
        return
    lefts, rights = names or [term(left, usage)], subjects(right) or [term(right, usage)]
    if sign not in SIGNS or None in lefts or None in rights:
        infinite = (r"\infty",) in (left[-1:], right[-1:]) and sign in SIGNS
        yield from (Fact(S.true, Shape.VAGUE, x) for x in names or subjects(right) if not infinite)
        return
    yield from (comparison(a, SIGNS[sign], b) for a in lefts for b in rights)


def comparison(left: Expr, sign: str, right: Expr) -> Fact:
    """The subject is a side that is one variable, and does not occur on the other."""
    stated = relation(left, sign, right)
    for subject, other, greater in ((left, right, ">"), (right, left, "<")):
        if type(subject) is Symbol and subject not in deep_symbols(other):
            if atoms(other, kind=Kind.ORDER):
                return Fact(S.true, Shape.VAGUE, subject)
            if sign == "==" and subject is right and atoms(other):
                return Fact(stated, Shape.OTHER, subject)  # "P(A) = epsilon" chooses A
            bound = Shape.LOWER if greater in sign else Shape.UPPER
            return Fact(stated, {"==": Shape.VALUE, "!=": Shape.OTHER}.get(sign, bound), subject)
    return Fact(stated)


def _membership(x: Expr, where: Nodes, usage: Usage) -> list[Fact]:
    subject = x if type(x) is Symbol else None
    vague = [Fact(S.true, Shape.VAGUE, subject)] if subject is not None else []
    whole = [Fact(S.true, Shape.INTEGER, subject)] if subject is not None else []
    if (numbers := _NUMBERS.fullmatch(latex(where))) and subject is not None:
        mark = numbers[2] or ""
        if mark not in ("", "+", "++", ">0", "*", r"\ge0"):
            return vague
        if numbers[1] == "R":
            sign = ">=" if mark == r"\ge0" else ">"
            return [comparison(x, sign, S.Zero) if mark else Fact(S.true, Shape.REAL, subject)]
        least = S.Zero if mark == r"\ge0" else S.One
        return whole if numbers[1] == "Z" and not mark else [*whole, comparison(x, ">=", least)]
    group = where[0] if len(where) == 1 else None
    if not isinstance(group, Group):
        return vague
    parts = split(group.items, ",") if r"\pm" not in group.items else [("1",), ("-", "1")]
    if group.opener == "[" and len(parts) == 1:
        parts = [("1",), (r"\dots",), parts[0]]
    ends = [term(part, usage) for part in (parts[0], parts[-1])]
    if (r"\dots",) in parts and ends[0] in (0, 1, 2):
        return [
            *whole,
            *(
                comparison(x, s, end)
                for s, end in zip((">=", "<="), ends, strict=True)
                if end is not None
            ),
        ]
    if group.opener == r"\{":
        values = [v for part in parts if (v := term(part, usage)) is not None and v.is_Rational]
        if not len(values) == len(parts) <= 4:
            return vague
        limits = [comparison(x, ">=", min(values)), comparison(x, "<=", max(values))]
        return [*limits, Fact(sympy.Or(*(relation(x, "==", v) for v in values)), subject=subject)]
    if group.opener not in ("(", "[") or len(parts) != 2:
        return vague
    signs = (">" + "=" * (group.opener == "["), "<" + "=" * (group.closer == "]"))
    return [
        comparison(x, sign, end) for sign, end in zip(signs, ends, strict=True) if end is not None
    ]


_DESCRIBED_AFTER = re.compile(r"(is|be|are|denotes?)( (?!not\b|if\b|when\b|and\b)[a-z-]+){1,5}")
_DESCRIBED_BEFORE = re.compile(
    r"((positive|non-?negative|random) )?(integers?|reals?|numbers?|constants?|variables?)$"
    r"|(matri(x|ces)|small|large|even|odd)$|(positive|non-?negative)$|(natural|real) numbers?$"
)
# Words that say more of a variable than can be used.
_NARROWS = re.compile(
    r"\b(matri(x|ces)|small|large|tiny|close|even|odd|prime|power|multiple|divisible|less|greater"
    r"|(small|larg)er|at (most|least)|between|its|their|complement|root|solution|m[ia][nx]imi[sz]er"
    r"|universal|absolute|change)\b"
)


def described(names: list[Symbol], before: str, after: str, place: Place) -> Iterator[Fact]:
    """What words say of variables: "a positive integer m", "m is a positive integer"."""
    found = (_DESCRIBED_BEFORE.search(before), _DESCRIBED_AFTER.match(after))
    words = " ".join(match[0] for match in found if match)
    whole = re.search(r"\binteger|natural number", words)
    for x in names:
        said = [Fact(S.true, Shape.INTEGER, x)] if whole else []
        if re.search(r"(?<!-)\bpositive\b(?![ -](semi|definite|label|exampl|point|sampl))", words):
            said.append(comparison(x, ">=", S.One) if whole else comparison(x, ">", S.Zero))
        elif re.search(r"non-?negative", words):
            said.append(comparison(x, ">=", S.Zero))
        elif re.search(r"^(is|be|are) (strictly )?negative$", words):
            said.append(comparison(x, "<", S.Zero))
        if _NARROWS.search(words):
            said.append(Fact(S.true, Shape.VAGUE, x))
        if re.search(r"\brandom\b|noise", words):
            said.append(Fact(S.true, Shape.RANDOM, x))
        yield from (Fact(fact.relation, fact.shape, x, place) for fact in said)
