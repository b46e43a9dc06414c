"""How far a fact reaches, whether it can be relied on, and which earlier facts it replaces."""

import re
from dataclasses import replace

from fastrates.solutions.terms.likeness import bare
from fastrates.solutions.text.facts import Fact, Shape
from fastrates.solutions.text.ledger import Entry, Scope
from fastrates.solutions.text.roles import Role
from fastrates.solutions.text.sentences import Mention, Mood

_EVERYTHING = frozenset(Shape) - {Shape.RANDOM}
_EVERYWHERE = re.compile(r"\b(throughout|in all|from now on|henceforth|in what follows)\b")
_BY_CHANCE = re.compile(r"with (high )?prob|w\.p|w\.h\.p|\bevent\b|probability (that|of)")
_FOR_SOME = re.compile(r"\bthere (is|are|exists?)\b|\b(for some|at least one|fix|choose|pick)\b")
_QUANTIFIER = re.compile(
    r"(\\forall|\bfor (all|any|each|every)|\bfor(?= \w ?(\\in|=|\\le|<))) ?(?P<letter>[a-z])\b"
    r" ?(?P<domain>(\\in|=|\\leq?|<) ?(\\mathcal ?)?(\S|(?<=,) )*)?"
)
_INDEXED = re.compile(r"_[ijkt]$")
_AFRESH = re.compile(r"\b(any|all|every|each|arbitrary|let|fix)\b")


def quantifiers(sentence: str) -> tuple[tuple[str, str], ...]:
    """The letters that a sentence is about for all their values, each with its domain if any."""
    found = _QUANTIFIER.finditer(sentence)
    return tuple((each["letter"], bare(each["domain"] or "").rstrip(".,")) for each in found)


def entry_for(
    fact: Fact,
    mention: Mention,
    role: Role,
    trailing: bool,
    words: str,
    scopes: tuple[Scope, Scope, Scope, Scope],
) -> Entry:
    """`trailing` facts follow a link in their sentence, whose `words` these are."""
    sentence, paragraph, section, document = scopes
    is_example = fact.shape is Shape.VALUE and fact.is_constant
    local = mention.mood is Mood.CASE or bool(_BY_CHANCE.search(words) and not fact.is_constant)
    local |= bool(_FOR_SOME.search(words)) and any(map(_INDEXED.search, map(str, fact.symbols)))
    if (trailing or is_example) and (mention.mood is Mood.CASE or mention.cue == "for"):
        scope = sentence if trailing else paragraph
    elif local or is_example or role is Role.HYPOTHESIS:
        scope = section if mention.cue in ("assume", "suppose") and not is_example else paragraph
    else:
        scope = document if _EVERYWHERE.search(words) else section
    certain = _is_certain(fact, mention, role)
    return Entry(replace(fact, local=local), scope, certain, _replaced(fact, mention))


def _is_certain(fact: Fact, mention: Mention, role: Role) -> bool:
    if fact.shape in (Shape.RANDOM, Shape.VAGUE):
        return True
    if mention.mood in (Mood.GOAL, Mood.RESULT, Mood.DENIED) or role in (Role.MENTION, Role.LINKS):
        return False
    if fact.shape is Shape.VALUE or mention.formula.environment:
        return mention.mood is Mood.CHOICE or (mention.mood is not Mood.PLAIN and mention.governed)
    return True


def _replaced(fact: Fact, mention: Mention) -> frozenset[Shape]:
    if fact.shape is Shape.VALUE:
        return _EVERYTHING
    if fact.shape in (Shape.RANDOM, Shape.OTHER) or mention.mood is Mood.REASON:
        return frozenset()
    if mention.mood is Mood.CASE or fact.shape is Shape.VAGUE:
        return frozenset({Shape.VALUE})
    if _AFRESH.search(f"{mention.cue} {mention.before[-30:]}") and fact.shape is not Shape.UPPER:
        return _EVERYTHING - {Shape.INTEGER} if fact.is_constant else frozenset({Shape.VALUE})
    return frozenset({Shape.VALUE, Shape.VAGUE} | ({fact.shape} if fact.is_constant else set()))
