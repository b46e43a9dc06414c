r"""Names as patterns. A name is read by the same grammar as the text that uses it.

So `\hat R_n(f_{#1})` is a tree with a hole, and the text names it wherever it has that shape.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from derivations.notation import NotationError, statement_readings
from derivations.notation.trees import Tree

Holes = dict[int, Tree]
SameFont = Callable[[Tree, Tree], bool]  # for a name in a pattern, and one in the text


@lru_cache(maxsize=1024)
def pattern_of(spelling: str) -> Tree | None:
    """The tree of a name in LaTeX, unless it is one that no text can write."""
    words = frozenset(re.findall(r"(?<![\\A-Za-z])[A-Za-z]+", spelling))
    try:
        return statement_readings(f"${spelling}$", words - {"max", "min"})[0]
    except NotationError:
        return None


def hole(place: int) -> Tree:
    return Tree("hole", text=str(place + 1))


def places(pattern: Tree) -> list[int]:
    return [int(part.text) - 1 for part in pattern.walk() if part.kind == "hole"]


def match(pattern: Tree, tree: Tree, same_font: SameFont) -> Holes | None:
    """What fills each hole, if a tree has the shape of a pattern."""
    holes: Holes = {}

    def fits(wanted: Tree, found: Tree) -> bool:
        if wanted.kind == "hole":
            return holes.setdefault(int(wanted.text) - 1, found) == found
        if (wanted.kind, wanted.text) != (found.kind, found.text):
            return False
        if wanted.kind != "name":
            return all_fit(wanted.parts, found.parts)
        if not same_font(wanted, found):
            return False
        if (word := _word(wanted.parts)) and len(word) > 1 and word == _word(found.parts):
            return True  # LaTeX's x_{val} is a product, and plain text's x_val a word.
        if len(wanted.parts) == len(found.parts):
            return all_fit(wanted.parts, found.parts)
        return all_fit(indices(wanted.parts), indices(found.parts))

    def all_fit(wanted: tuple[Tree, ...], found: tuple[Tree, ...]) -> bool:
        return len(wanted) == len(found) and all(map(fits, wanted, found))

    return holes if fits(pattern, tree) else None


def indices(subscripts: tuple[Tree, ...]) -> tuple[Tree, ...]:
    """The subscripts of `a_{ij}` are i and j."""
    return tuple(x for each in subscripts for x in (each.parts if each.kind == "*" else [each]))


def _word(subscripts: tuple[Tree, ...]) -> str | None:
    letters = indices(subscripts)
    is_word = len(subscripts) == 1 and all(x.kind == "name" and not x.parts for x in letters)
    return "".join(x.text for x in letters) if is_word else None


def plain_name(name: Tree) -> str:
    """What `parse` calls a name whose subscripts are words or numbers: `p_hat_1`."""
    stem, *marks = name.text.split("_")
    scripts = ("".join(x.text for x in part.walk() if x.kind != "list") for part in name.parts)
    plain = [stem, *(mark for mark in marks if mark != "prime"), *scripts]
    return "_".join(plain) + "'" * marks.count("prime")
