"""Whether a statement is a range, a definition, a hypothesis, a passing mention or links."""

import re
from enum import Enum, auto

from fastrates.solutions.formulas.sides import listed
from fastrates.solutions.formulas.sides import side as read
from fastrates.solutions.reading.brackets import Group, Nodes, latex, split
from fastrates.solutions.reading.chains import Statement
from fastrates.solutions.reading.names import arguments, is_name, letters_in, name_end
from fastrates.solutions.reading.vocabulary import STEPS
from fastrates.solutions.text.sentences import Mention, Mood
from fastrates.solutions.text.terminology import is_usually_defined

DEFINING = (r"\coloneqq", r"\equiv")
_NUMBER = re.compile(r"[-+]?([\d.,]+(/\d+)?|\\infty|\\frac\{\d+\}\{\d+\})")
_DERIVES = re.compile(r"(by|then|so|thus|hence|therefore|using)\b")
_STATISTIC = re.compile(r"(\\math..\{|\\text\{|\\)?(P|Pr|E|Var|V|Cov)\}?")


class Role(Enum):
    RANGE = auto()  # `0 < x < 1`, `m = n`
    HYPOTHESIS = auto()  # "suppose a + b = 1"
    DEFINITION = auto()  # its first sign defines; any others are links
    MENTION = auto()  # `R(h) <= epsilon` in passing
    LINKS = auto()


def role(statement: Statement, mention: Mention) -> Role:
    signs, sides = [sign.text for sign in statement.signs], statement.sides
    displayed = bool(mention.formula.environment)
    introduces = mention.mood is Mood.CHOICE or mention.cue in ("where", "with")
    # What has a usual meaning is not defined by "by the chain rule".
    is_derived = displayed and not introduces and bool(_DERIVES.match(mention.before))
    is_derived = is_derived and is_usually_defined(read(sides[0]).readings)
    if is_derived and set(signs) <= STEPS:
        return Role.LINKS
    names = signs[0] == "=" and _is_new_name(sides[0])
    if signs[0] in DEFINING or (
        names and (not STEPS & set(signs[1:]) or (introduces and mention.governed))
    ):
        return Role.DEFINITION
    if _is_range(signs, sides):
        if _compares_numbers(signs, sides[names:]) and not mention.governed:
            return Role.DEFINITION if names else Role.LINKS
        is_claim = displayed and len(signs) == 1 and signs[0] in STEPS and not mention.governed
        return Role.LINKS if is_claim and not all(map(_is_simple, sides)) else Role.RANGE
    is_worked = len(signs) > 1 and mention.mood not in (Mood.CASE, Mood.CHOICE)
    is_worked &= mention.cue not in ("assume", "suppose")
    is_a_result = displayed and (is_worked or mention.cue in ("where", "with", "for"))
    if mention.governed and not is_a_result:
        return Role.HYPOTHESIS
    if len(signs) == 1 and not displayed and not _is_computation(*sides):
        return Role.MENTION
    if set(signs) == {"="} and _gives_values(sides):
        return Role.MENTION
    return Role.LINKS


def _is_new_name(side: Nodes) -> bool:
    """Whether a left side has the form of a definition."""
    if (inside := arguments(side)) is None:
        return is_name(side)
    parts = split(inside, ",", ";")
    return all(map(is_name, parts)) and len(set(parts)) == len(parts) and not _is_a_statistic(side)


def _is_a_statistic(call: Nodes) -> bool:
    stem = split(call[: name_end(call)], "_", "^")[0]
    return bool(_STATISTIC.fullmatch(latex(stem)))


def _are_names(side: Nodes) -> bool:
    return bool(listed(side)) and all(x.kind != "call" for x in listed(side))


def _is_simple(side: Nodes) -> bool:
    return bool(is_name(side) or _NUMBER.fullmatch(latex(side)) or _are_names(side))


def _compares_numbers(signs: list[str], sides: list[Nodes]) -> bool:
    are_numbers = all(_NUMBER.fullmatch(latex(side)) and "," not in side for side in sides)
    return len(sides) > 1 and are_numbers and set(signs) <= STEPS


def _is_range(signs: list[str], sides: list[Nodes]) -> bool:
    sides = [sides[0][1:] if sides[0][:1] == (r"\forall",) else sides[0], *sides[1:]]
    if not STEPS & set(signs) or all(map(_is_simple, sides)):
        return True
    if (r"\dots",) in sides and all(map(_is_simple, sides[: sides.index((r"\dots",))])):
        return True  # `x_1 <= x_2 <= ... <= x_n`
    if len(signs) == 1:
        return any(
            _are_names(a) and not letters_in(a) <= letters_in(b) for a, b in (sides, sides[::-1])
        )
    between = len(signs) == 2 and "=" not in signs and _are_names(sides[1])
    return between and not letters_in(sides[1]) <= letters_in((*sides[0], *sides[2]))


def _is_computation(left: Nodes, right: Nodes) -> bool:
    """Whether a lone relation in running text turns one formula into another."""
    if not letters_in(left) - {"e"} and not letters_in(right) - {"e"}:
        return bool(left and right)
    return bool(letters_in(left) & letters_in(right)) and not any(map(_is_call, (left, right)))


def _is_call(side: Nodes) -> bool:
    inside = arguments(side)
    if inside is None or _is_a_statistic(side):
        return False
    return "," in inside or not {"+", "-"} & set(inside)


def _gives_values(sides: list[Nodes]) -> bool:
    """Whether equations only say what something is: `h(a) = h(b) = 1`, `f(2x) = …`, a set."""
    is_named = [_is_simple(side) or _is_call(side) or side == (r"\dots",) for side in sides]
    return all(is_named) or (len(sides) == 2 and _is_call(sides[0])) or any(map(is_object, sides))


def is_object(side: Nodes) -> bool:
    """A set, a list or a definition by cases."""
    if side[:1] == (r"\{",):
        return True
    if len(side) != 1 or not isinstance(side[0], Group):
        return False
    return side[0].opener.startswith(r"\begin") or (
        bool({",", r"\colon", r"\mid", "|"} & set(side[0].items))
        and side[0].opener in ("(", "[", r"\{")
    )
