"""What the prose says that each name is, and whether all of it was understood.

Only the words that stand beside a name describe it, so "independent" elsewhere in a document makes
nothing independent. A word that is not listed here is unread, and may mean anything.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from derivations.elaboration import Role
from derivations.notation.trees import BLANK, Tree
from fastrates.solutions.formulas.sides import listed, memberships, side, tidied
from fastrates.solutions.formulas.tidying import Usage
from fastrates.solutions.formulas.trees import Key, conjuncts, head_of, key_of, substituted
from fastrates.solutions.reading.brackets import latex
from fastrates.solutions.reading.chains import Chain, Statement
from fastrates.solutions.reading.vocabulary import ORDERS
from fastrates.solutions.text.facts import Fact, Shape, stating, subjects
from fastrates.solutions.text.ledger import Scope
from fastrates.solutions.text.phrases import (
    APART,
    CITATION,
    COLLECTION,
    CONNECTING,
    COPIES,
    FIXED,
    INCIDENTAL,
    KNOWN,
    LAWS,
    LEARNT,
    MATRIX,
    NARROWS,
    NOUNS,
    OF_A_LAW,
    PRONOUN,
    PROPERTIES,
    QUALIFIED,
    ROLE_OF,
    STATES,
    TIED,
    VECTOR,
    words_in,
)
from fastrates.solutions.text.sentences import Mention, Mood
from fastrates.solutions.text.turns import may_tell_of_a_change

_REMEMBERED = 4  # descriptions of one name
_COPULA = re.compile(
    r"(?:be|is|are|denotes?) (.*?)(?:,? (?:and )?(?:let|then|so|for)\b.*|[,;:.]| with)?"
)
_ONLY_A_COPULA = re.compile(r"(be|is|are)( an?)?")
_VALUED = re.compile(r"-valued ?(.*?)[,;:.]?")
_AFRESH = re.compile(r"(now )?(any|arbitrary)\b")
_OPENER = re.compile(r".*(?:[,;:]|\b(?:let|for|take|fix|consider|given|with|and|if|that)\b)")
_CONDITIONED = re.compile(r"\b(given|condition\w+ on)$")
_SAYS_APART = re.compile(r"independent|\bi\.? ?i\.? ?d\b")
_CHOSEN = re.compile(
    r"(by|depend\w*|based|using|from|after|according|adaptively)\b|(posi|nega)tive\b"
)
_NUMERIC = re.compile(r"[-\d.,/()\[\]]+")
_LINE = (r"\mathbb{R}", r"\R")
_CONE = re.compile(r"\\mathbb\{S\}\^.*_\W*\+")
_UNREAD_SET = re.compile(r"\\(Delta|triangle|Sigma|Lambda|Pi|text|mathrm|operatorname)")
_SPACE = re.compile(r"\\(mathbb\{R\}|R)\^")


@dataclass(frozen=True)
class Description:
    """Of the `names` that are listed together."""

    names: tuple[Tree, ...]
    words: str
    roles: frozenset[Role]
    is_read: bool  # every word of it was understood
    is_open: bool  # it says what the names are, in words that leave them free to vary
    is_matrix: bool  # or anything else that is no real number or vector
    is_introduction: bool  # "let X be", where X is new
    sentence: int
    scope: Scope
    place: str
    was_apart: bool = False  # it called them independent, and has lapsed
    is_tied: bool = False  # it gives them a value, or calls them dependent
    is_set: bool = False
    is_restricted: bool = False  # it puts them in a set that was not read, such as a simplex
    originals: tuple[Tree, ...] = ()  # of which the names are independent copies

    @property
    def is_apart(self) -> bool:
        return not self.roles.isdisjoint(APART)


@dataclass
class Prose:
    """What a link's surroundings say. It is `understood` if no word so far may say more."""

    described: dict[Key, tuple[Description, ...]]
    understood: bool


class Descriptions:
    def __init__(self) -> None:
        self._of: dict[Key, list[Description]] = defaultdict(list)
        self._understood = True
        self._last: Prose | None = None

    def hear(
        self,
        words: str,
        parsed: Sequence[tuple[Mention, list[Chain]]],
        sentence: int,
        scopes: tuple[Scope, Scope],
    ) -> tuple[Prose, list[tuple[Fact, Mention]]]:
        """Take in a sentence: what holds in it, and the facts that its words state.

        `scopes` are its paragraph and its section.
        """
        heard = list(_described(parsed, sentence, scopes))
        found = [description for description, _ in heard]
        for description in found:
            if description.is_tied:
                self.part(map(key_of, description.names))
            for key in dict.fromkeys(map(key_of, (*description.names, *description.originals))):
                is_new = description.is_introduction
                kept = [x for x in self._of[key] if x.sentence == sentence or not is_new]
                self._of[key] = [*kept[-_REMEMBERED:], description]
        is_plain = _is_plain(words) and all(x.is_read for x in found)
        is_plain &= all(mention.formula.environment or _is_range(x) for mention, x in parsed)
        if self._last is not None:  # "This is because ..." may excuse the sentence before.
            self._last.understood &= is_plain and not found
        self._understood &= is_plain
        self._last = Prose(self._all_in_force(), self._understood)
        return self._last, [fact for _, facts in heard for fact in facts]

    def at_risk(self, words: str, parsed: Sequence[tuple[Mention, list[Chain]]]) -> set[Key]:
        """The random names to which a sentence may do something, in words that were not read."""
        random = {
            key
            for key, said in self._of.items()
            if any(x.is_apart or Role.RANDOM in x.roles for x in said)
        }
        if PRONOUN.search(words) and _may_change(words):
            return random
        return random.intersection(map(key_of, acted_on(words, parsed)))

    def refreshed(self) -> Prose:
        """The sentence's prose, once some of its words have ended a scope."""
        return Prose(self._all_in_force(), understood=False)

    def _all_in_force(self) -> dict[Key, tuple[Description, ...]]:
        return {key: tuple(map(_in_force, said)) for key, said in self._of.items()}

    def part(self, tied: Iterable[Key] = ()) -> None:
        """End the independence of the names that were listed with some, or else of all."""
        keys, ended = set(tied) or set(self._of), Scope("", is_open=False)

        def is_undone(said: Description) -> bool:
            return said.is_apart and not keys.isdisjoint(map(key_of, said.names))

        for each in self._of.values():
            each[:] = [replace(x, scope=ended) if is_undone(x) else x for x in each]


def acted_on(words: str, parsed: Sequence[tuple[Mention, list[Chain]]]) -> list[Tree]:
    """The names that stand alone in a sentence which may tell of a change."""
    bare = (c[0].statements[0] for m, c in parsed if c and not m.formula.environment)
    return [name for x in bare if not x.signs for name in _subjects(x)] * _may_change(words)


def _may_change(words: str) -> bool:
    return not _is_plain(words) and may_tell_of_a_change(words)


def _in_force(said: Description) -> Description:
    return said if said.scope.is_open else lapsed(said)


def lapsed(said: Description) -> Description:
    """It may still be meant, so it counts as unread."""
    kinds = said.roles - APART - {Role.CONSTANT, Role.INTEGER}
    kinds |= {Role.RANDOM} if said.is_apart else set()
    return replace(said, roles=kinds, is_read=False, was_apart=said.was_apart or said.is_apart)


def _is_plain(words: str) -> bool:
    rest = CITATION.sub(" ", re.sub("|".join([*PROPERTIES, "their average"]), " ", words))
    return all(word in KNOWN or word in CONNECTING for word in words_in(rest))


def _is_range(chains: list[Chain]) -> bool:
    """Whether a formula only names things, or bounds them by numbers or the set they are in."""
    if len(chains) != 1 or chains[0].arrows:
        return False
    statement = chains[0].statements[0]
    signs = {sign.text for sign in statement.signs}
    others = [latex(x) for x in statement.sides if not listed(x)]
    if r"\in" in signs:
        within = latex(statement.sides[-1])
        return bool(_SPACE.match(within) or _NUMERIC.fullmatch(within) or within in _LINE) or (
            within.startswith(r"\mathcal") and not others
        )
    is_between = len(statement.signs) == 2 and not listed(statement.sides[1])
    return signs <= set(ORDERS) and all(map(_NUMERIC.fullmatch, others[:: 1 + is_between]))


def _subjects(statement: Statement) -> tuple[Tree, ...]:
    first, *others = statement.sides
    found = listed(first) or (listed(others[0]) if len(statement.signs) == 2 else ())
    if statement.signs and statement.signs[0].text == "=" and r"\dots" in latex(others[0]):
        found += listed(others[0])  # S = (z_1, ..., z_n)
    return tuple(head_of(x) for x in found if x.kind != "size")


def _described(
    parsed: Sequence[tuple[Mention, list[Chain]]], sentence: int, scopes: tuple[Scope, Scope]
) -> Iterator[tuple[Description, list[tuple[Fact, Mention]]]]:
    inline = [(m, c[0].statements[0]) for m, c in parsed if c and not m.formula.environment]
    is_conditional = any(
        _CONDITIONED.search(m.before) and m.after.startswith(",") and not x.signs for m, x in inline
    )
    while inline:
        group = [inline.pop(0)]
        while inline and _is_listed_with(group[-1], inline[0][1]):
            group.append(inline.pop(0))
        names = tuple(name for _, statement in group for name in _subjects(statement))
        if not names:
            continue
        first, (last, statement) = group[0][0], group[-1]
        predicate = _COPULA.fullmatch(last.after)
        phrases = [_OPENER.sub("", first.before, 1), predicate[1] if predicate else ""]
        if first.mood is Mood.CHOICE and not predicate and _CHOSEN.match(last.after):
            phrases[1] = last.after
        if first.cue == "write" and last.after == "for":
            phrases[1] = "shorthand"
        if inline and _is_a_shape(last.after, inline[0][1]):
            phrases[1] += " matrices"
        if is_conditional:
            phrases[0] += " given" * any(_SAYS_APART.search(x) for x in phrases)
        members = [x for _, each in group for x in subjects(each.sides[len(each.signs) == 2])]
        members = [x for x in members if x.kind == "name"]
        properties, originals = [], _originals(names, last, inline)
        if originals:
            phrases[1], last = "iid random", inline.pop(0)[0]
        valued = _VALUED.fullmatch(inline[0][0].after) if inline else None
        if valued and _ONLY_A_COPULA.fullmatch(last.after):
            last, value = inline.pop(0)
            phrases[1] = "complex " * ("C" in latex(value.sides[0])) + valued[1]
            properties += [x for name in members for x in _stated("", name, value)]
        while inline and (found := _property(last.after)):
            phrases[1] = re.sub(f"({found[0]})$", "", phrases[1])
            last, value = inline.pop(0)
            properties += [x for name in members for x in _stated(found[1], name, value)]
            phrases.append("unread" * bool(value.signs))
        scope = scopes[first.mood is not Mood.CASE]
        within = latex(statement.sides[-1]) if statement.signs else ""
        said, known = _description(names, phrases, within, first, sentence, scope)
        templates = [STATES[word] for word in known if word in STATES]
        templates += [r"X \ge 1"] * ({"positive", "integer"} <= {x.rstrip("s") for x in known})
        trees = [x for each in templates for name in members for x in _stated(each, name)]
        trees += [Tree("integer", (x,)) for x in members if Role.INTEGER in said.roles]
        facts = [*map(stating, [*trees, *properties * (said.is_read and bool(known))])]
        facts += [Fact(BLANK, Shape.VAGUE, x) for x in members if NARROWS.search(said.words)]
        is_defined = first.mood is Mood.CHOICE and [x.text for x in statement.signs[:1]] == ["="]
        is_defined &= len(names) == 1
        signs = [x.text for x in statement.signs]
        is_restricted = signs == [r"\in"] and bool(_UNREAD_SET.match(within))
        is_restricted |= bool(valued) and Role.RANDOM not in said.roles
        is_set = signs in ([r"\subset"], [r"\subseteq"]) or bool(COLLECTION.search(said.words))
        said = replace(said, is_restricted=is_restricted, is_set=is_set)
        said = replace(
            said, originals=originals, is_tied=is_defined or bool(TIED.search(said.words))
        )
        yield said, [(replace(fact, place=first.formula.place), first) for fact in facts]


def _is_a_shape(words: str, following: Statement) -> bool:
    """As in "A is d × d"."""
    is_said = re.fullmatch(r"(be|is|are)( \w+)?", words) and not following.signs
    return bool(is_said and r"\cdot" in following.sides[0])


def _originals(
    names: tuple[Tree, ...], mention: Mention, rest: list[tuple[Mention, Statement]]
) -> tuple[Tree, ...]:
    """The Z of "Z_1, ..., Z_n are independent copies of Z", one for each letter that is copied."""
    found = _subjects(rest[0][1]) if rest and COPIES.fullmatch(mention.after) else ()
    is_plain = all(len(x.parts) == 1 for x in names) and not any(x.parts for x in found)
    return found if is_plain and len(found) == len({*map(key_of, names)}) else ()


def _stated(template: str, name: Tree, value: Statement | None = None) -> list[Tree]:
    """A template has X for the name, and Y for the formula that follows. With none it is `in`."""
    if value is not None and not template:
        return memberships(name, value.sides[0], Usage())
    values = side(value.sides[0]).readings[:1] if value else (BLANK,)
    holes = ({tidied("X"): name, tidied("Y"): each} for each in values)
    return [x for each in holes for x in conjuncts(substituted(tidied(template), each))]


def _is_listed_with(earlier: tuple[Mention, Statement], later: Statement) -> bool:
    mention, statement = earlier
    is_alike = bool(statement.signs) == bool(later.signs)
    return mention.after in (",", "and") and is_alike and bool(_subjects(statement))


def _property(words: str) -> tuple[str, str] | None:
    found = (x for x in PROPERTIES.items() if re.search(rf"\b({x[0]})$", words))
    is_of_the_names = re.match(r"(be|is|are|with|and)\b(?!.*\b(let|their|its|whose)\b)", words)
    return next(found, None) if is_of_the_names else None


def _description(
    names: tuple[Tree, ...],
    phrases: list[str],
    within: str,
    mention: Mention,
    sentence: int,
    scope: Scope,
) -> tuple[Description, list[str]]:
    """A description, and those of its words that state a fact."""
    before, *after = map(words_in, phrases)
    before = [word for word in before if word not in CONNECTING]
    whole = " ".join(phrases)
    # A phrase counts up to its first unread word, which may qualify all that follows it.
    prefixes = [[*takewhile(KNOWN.__contains__, x)] for x in (before, *after)]
    is_read = prefixes == [before, *after]
    prefixes[0] = [*takewhile(KNOWN.__contains__, reversed(before))]
    known = [word for prefix in prefixes for word in prefix]
    if mention.mood in (Mood.DENIED, Mood.GOAL) or QUALIFIED.search(whole):
        known = [word for word in known if ROLE_OF.get(word) in (Role.RANDOM, Role.VECTOR)]
        is_read = is_read and not whole.strip()
    roles = {ROLE_OF[word] for word in known if word in ROLE_OF}
    roles |= {Role.RANDOM} if re.search(r"(?<!not )(?<!-)\brandom\b|\bnoise\b", whole) else set()
    roles |= {Role.RANDOM} if LEARNT.search(whole) and not QUALIFIED.search(whole) else set()
    roles |= {Role.CONSTANT} if re.search(r"\bfixed (before|in advance)\b", whole) else set()
    is_matrix = bool(MATRIX.search(whole))
    is_matrix |= within.startswith((r"\mathbb{C}", r"\mathbb{S}_")) or bool(_CONE.match(within))
    is_matrix |= bool(_SPACE.match(within)) and r"\cdot" in within
    roles |= {Role.VECTOR} if _SPACE.match(within) and not is_matrix else set()
    roles |= {Role.VECTOR} if VECTOR.search(whole) else set()
    naming = ["" if INCIDENTAL.search(phrases[0]) or not before else phrases[0], *phrases[1:]]
    said = " ".join(naming).strip()
    is_open = bool(said) and not is_read and not FIXED.fullmatch(said)
    is_new = mention.cue in ("let", "fix") or (mention.cue in ("for", "take") and bool(before))
    is_new |= bool(_AFRESH.match(phrases[1]))
    description = Description(
        names,
        said,
        frozenset(roles),
        is_read,
        is_open,
        is_matrix,
        is_new,
        sentence,
        scope,
        str(mention.formula.place),
    )
    known = [word for word in known if word not in LAWS or not OF_A_LAW.search(whole)]
    # An unread noun may be what "positive" is said of, as in "positive definite".
    return description, known if is_read or NOUNS.intersection(known) else []
