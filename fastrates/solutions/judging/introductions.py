"""Whether a link is claimed of all values of names that the text has just brought in."""

from derivations.elaboration.guesses import Role, Usual
from derivations.notation.trees import Tree
from fastrates.solutions.formulas.trees import (
    calculated_with,
    free_names,
    is_complement,
    key_of,
    keys_in,
    parts_of,
)
from fastrates.solutions.judging.assertion import is_in_an_unread_case
from fastrates.solutions.judging.cases import Case
from fastrates.solutions.meaning.statements import Statement
from fastrates.solutions.text.facts import Fact, Shape
from fastrates.solutions.text.phrases import RESTRICTS
from fastrates.solutions.text.sentences import Mood

_NEARBY = 2  # sentences


def are_introduced(case: Case) -> bool:
    step, link = case.step, case.link
    if step.mood not in (Mood.RESULT, Mood.REASON, Mood.PLAIN) or not step.words.strip():
        return False  # It may be one more thing that is assumed of them.
    said = (x for each in step.prose.described.values() for x in each)
    recent = [x for x in said if x.is_introduction and x.sentence >= step.sentence - _NEARBY]
    stated = (x for x in step.facts if x.sentence in {y.sentence for y in recent})
    used = [x for form in case.forms for x in form.used if x.is_sure]
    known = keys_in(*(x for each in recent for x in each.names), *map(_brought_in, stated))
    known |= keys_in(*(x.tree if x.is_usual else _brought_in(x.fact) for x in used))
    left, right = map(keys_in, link.parts)
    inner = keys_in(case.forms[-1].link)
    if any(Role.CONSTANT in x.roles for x in step.descriptions(left ^ right)):
        return False  # "for a constant C" means for one that is large enough.
    defined = {x.subject for x in step.facts if x.defines}
    vague = (x.subject for x in step.facts if x.shape is Shape.VAGUE and x.subject not in defined)
    if any(x in free_names(case.forms[-1].link) for x in vague):
        return False
    sets = {key for key in left | right | inner if key[1] == "cal"}
    sets |= keys_in(
        *(
            x.parts[1]
            for x in parts_of(link)
            if is_complement(x) and x.parts[0] not in calculated_with(link)
        )
    )
    return bool(recent) and (left | right | inner) - sets <= known


def _brought_in(fact: Fact) -> Tree:
    """A definition brings in its own name, and leaves the others as they were."""
    return fact.subject if fact.defines and fact.subject is not None else fact.tree


def keeps_independence(case: Case, read: Statement) -> bool:
    """Whether its models keep apart all that the text does."""
    said = case.step.descriptions(keys_in(read.link))
    apart = {x for x in said if x.was_apart or x.is_apart}
    return apart <= {x.described for x in read.cast.chance.sources}


def is_restricted_in_words(case: Case) -> bool:
    """Whether it is said only of, say, a probability vector, or of a case that was not read."""
    said = case.step.descriptions(keys_in(case.link))
    near = (x for x in said if x.sentence >= case.step.sentence - _NEARBY)
    is_narrowed = any(not x.is_read and RESTRICTS.search(x.words) for x in near)
    return is_narrowed or is_in_an_unread_case(case.step)


def is_understood(case: Case, read: Statement) -> bool:
    """Whether nothing that the text says of the link's names was left out of its models."""
    step = case.step
    is_alone = not (step.doubts or step.sequel or step.guessed or step.number)
    is_whole = read.is_exact and not read.is_narrowed and not read.cast.needs
    is_one_reading = step.is_certain and len(step.readings) == 1
    return step.prose.understood and is_alone and is_whole and is_one_reading


def may_absorb_a_constant(case: Case) -> bool:
    """In `2C ≤ C` the constant has changed, and `(2) ≤ (1)` may speak of two formulas."""
    names = free_names(case.link)
    said = case.step.descriptions(map(key_of, names))
    variables = {x.text for y in said if y.roles - {Role.CONSTANT} for x in y.names}
    has_constant = any(Usual.CONSTANT.names(x) and x.text not in variables for x in names)
    return not names or (case.link.text != "=" and has_constant)
