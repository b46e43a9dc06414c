"""Whether an answer bounds the quantity that its theorem does, in the mean or with confidence."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from derivations.derivation import Kind
from derivations.errors import InputError
from derivations.kernel import syntax
from derivations.kernel.sorts import KernelError, Sample
from derivations.kernel.terms import Term, substitute
from derivations.notation.trees import Tree
from derivations.tactics.subterms import is_numeric, replaced
from fastrates.checking.answers import risks, sides
from fastrates.checking.answers.reading import Reading
from fastrates.checking.answers.risks import Role
from fastrates.checking.terms import events
from fastrates.checking.terms.setting import BOUND, Setting

_OF_NEW_DATA = re.compile(r"\b(test|true|generali[sz]ation|population)\b")
_OTHER_QUANTITY = "the quantity that it bounds is not the one that was asked about"


def with_quantity(reading: Reading) -> Reading:
    """The reading with the term that its formula bounds, and a doubt if that was not asked for."""
    claim, setting = reading.claim, Setting.of(reading.question)
    is_named = sides.is_a_name(claim.styled(claim.subject))
    is_the_risk = sides.is_the_risk(claim.subject) and Role.LEARNT in setting.vocabulary.members
    is_of_training = "training error" in reading.question.prompt and not setting.vocabulary.members
    if is_of_training and _OF_NEW_DATA.search(claim.subject):
        return replace(reading, doubt=_OTHER_QUANTITY)
    if not (claim.risks or is_the_risk) and (
        reading.starts_from_a_formula or (is_named and not _is_declared(reading, setting))
    ):
        return _of_the_right_kind(reading, setting)
    left = "R(h_S)" if is_the_risk or (is_named and claim.risks) else claim.subject
    text = claim.styled(" ".join([f"({left})", *(f"- ({x.lstrip('+')})" for x in claim.risks)]))
    try:
        gaps = setting.vocabulary.numbers(text, opens_minima=setting.has_a_rival)
    except InputError:
        return replace(reading, doubt="its terms could not be read in the theorem's names")
    if (
        is_named and all(map(is_numeric, gaps)) and not claim.risks
    ):  # It only gives the bound a name.
        return reading
    if claim.risks or not is_the_risk:  # Those words may be short for the excess risk.
        with suppress(InputError):
            reading = replace(reading, subject=_averaged(setting.vocabulary.number(text), setting))
    if setting.anatomy.guards and claim.is_uniform:  # They go without saying only for one member.
        return replace(reading, doubt="it is about every member, with no condition")
    for gap in gaps:
        mean = _averaged(gap, setting)
        noted = reading if mean is gap else reading.noting("in the mean")
        if _is_asked(reading, setting, mean):
            is_weaker = _is_weaker(reading, setting, mean)
            return _of_the_right_kind(replace(noted, is_weaker=is_weaker), setting)
        if setting.penalty is not None and _is_asked(reading, setting, mean - setting.penalty):
            return _of_the_right_kind(replace(noted, has_penalty=True), setting)
    return replace(reading, doubt=_OTHER_QUANTITY)


def _is_declared(reading: Reading, setting: Setting) -> bool:
    """Whether a name has a meaning in the theorem. A bare R may stand for any risk."""
    text = reading.claim.styled(reading.claim.subject)
    if any(risks.function_role(sides.inside_means(tree)) for tree in risks.trees(text)):
        return False
    with suppress(InputError):
        return bool(setting.vocabulary.numbers(text))
    return False


def _of_the_right_kind(reading: Reading, setting: Setting) -> Reading:
    claim, kind = reading.claim, setting.proved.kind
    is_mean = any(map(_has_a_mean, risks.trees(claim.styled(claim.subject))))
    if kind is Kind.CONFIDENCE and is_mean:
        doubt = "it bounds a mean, and a bound that holds with high probability is asked for"
        return replace(reading, doubt=doubt)
    if kind is Kind.EXPECTATION and claim.level and not is_mean:
        return replace(reading, doubt="it holds with some probability, and a mean is asked for")
    return reading


def _has_a_mean(tree: Tree) -> bool:
    """Whether it is a mean, or has the mean of a risk in it."""
    return tree.bare.kind == "E" or any(x.kind == "E" and risks.has_a_risk(x) for x in tree.walk())


def _averaged(gap: Term, setting: Setting) -> Term:
    """Where a mean is asked for, an answer may leave it out."""
    if setting.proved.kind is Kind.EXPECTATION:
        for sample in sorted(gap.free - setting.quantity.free, key=repr):
            gap = syntax.expectation(sample, gap) if isinstance(sample.sort, Sample) else gap
    return gap


def _is_asked(reading: Reading, setting: Setting, gap: Term) -> bool:
    with suppress(InputError, KernelError):
        if setting.proved.kind is not Kind.CONFIDENCE:
            instances = _instances(gap, setting, reading.claim.is_uniform)
            is_alike = any(events.is_alike(x, setting.quantity) for x in instances)
            is_exact = setting.proved.relation == "="  # It may be reached through another term.
            return is_alike or (is_exact and setting.proves(gap.eq(setting.quantity)))
        failures = list(_failures(reading, setting))
        given = _stated_failures(reading, setting, gap)
        return any(events.is_within(x, whole) for x in given for whole in failures)
    return False


def _is_weaker(reading: Reading, setting: Setting, gap: Term) -> bool:
    """Whether the theorem's statement could fail, and this one hold."""
    if setting.proved.kind is not Kind.CONFIDENCE:
        return False
    with suppress(InputError):
        given = _stated_failures(reading, setting, gap)
        return not any(events.is_within(whole, x) for x in given for whole in setting.failures())
    return True


def _stated_failures(reading: Reading, setting: Setting, gap: Term) -> Iterator[events.Event]:
    is_lower = setting.proved.relation == ">="
    for each in _instances(gap, setting, reading.claim.is_uniform):
        yield from filter(None, [setting.event(each < BOUND if is_lower else each > BOUND)])


def _instances(gap: Term, setting: Setting, is_uniform: bool) -> Iterator[Term]:
    """A member that is not named is the learner's, or any. What holds of any holds of both."""
    members = setting.vocabulary.members
    yield gap
    if Role.MEMBER not in members:
        return
    member, learnt = members[Role.MEMBER], members[Role.LEARNT]
    if member is not learnt:
        yield from [] if is_uniform else [substitute(gap, {member: learnt})]
    if member not in gap.free:
        gap = replaced(gap, learnt, member)
    if member.free == {member}:
        yield substitute(gap, {member: events.some(member)})


def _failures(reading: Reading, setting: Setting) -> Iterator[events.Event]:
    yield from setting.failures()
    background, learnt = reading.question.background, setting.vocabulary.members.get(Role.LEARNT)
    if background.is_uniform and learnt is not None:
        gap = replaced(setting.quantity, learnt, events.some(learnt))
        yield setting.event((abs(gap) if background.covers_both_sides else gap) > BOUND) or {}
