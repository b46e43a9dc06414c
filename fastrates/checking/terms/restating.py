"""An answer's statement, set against its theorem's: the same in other words, or another one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from sympy import Expr, S, Symbol

from derivations.derivation import Kind as Bounded
from derivations.elaboration import Context, are_alike
from derivations.elaboration.patterns import plain_name
from derivations.errors import InputError
from derivations.kernel import syntax
from derivations.kernel.sorts import REAL, KernelError, Law, Sample
from derivations.kernel.terms import Head, Term, substitute, unfold
from derivations.notation import to_latex, to_text
from derivations.specialisation import substituted
from derivations.tactics.algebra import from_sympy
from derivations.tactics.subterms import is_numeric
from fastrates.checking.answers import letters, risks, sides
from fastrates.checking.answers.reading import Reading
from fastrates.checking.questions.built_in import question_from
from fastrates.checking.questions.domain import inside
from fastrates.checking.questions.question import Question
from fastrates.checking.terms import events
from fastrates.checking.terms.setting import Setting

_TELLING_SIZE = 12
_OTHER_EVENT = "its event is not the one that was asked about"


def restated(reading: Reading) -> Reading:
    """A bound on a probability, as one on the event that was asked about if it can be."""
    claim = reading.claim
    is_named = sides.is_a_name(claim.styled(claim.subject)) or reading.starts_from_a_formula
    try:
        reading, chance = _with_threshold(reading)
    except InputError:
        return reading if is_named else replace(reading, doubt="its event could not be read")
    if is_named and is_numeric(chance):  # It only gives the bound a name.
        return reading
    reading = replace(reading, subject=chance)
    is_one_sided = claim.relation[:1] in ("<", ">") or claim.order
    if not is_one_sided:
        doubt = "it gives the probability exactly, and a bound is asked for"
        return replace(reading, doubt=doubt)
    if are_alike(chance, Setting.of(reading.question).anatomy.left):
        return reading
    event = events.event_in(chance)
    for question, aside in _related(reading.question) if event is not None else ():
        if found := _about(replace(reading, question=question), event):  # type: ignore[arg-type]
            return replace(found, aside=aside)
    return replace(reading, doubt=_OTHER_EVENT)


def conjecture(reading: Reading) -> tuple[Term, list[Term]] | None:
    """All that an answer claims and may assume, as favourably as it can be read."""
    setting, claim = Setting.of(reading.question), reading.claim
    if reading.is_order or reading.constants or (setting.anatomy.guards and not claim.is_uniform):
        return None
    if claim.is_existential:
        return None
    if reading.question.background.penalty is not None:  # It may have been taken off the formula.
        return None
    with suppress(InputError, KernelError, KeyError):
        bound = from_sympy(reading.formula, setting.anatomy.letters)
        stated = _at_its_level(_relation(reading, setting, bound), reading, setting)
        if all(x.fits(REAL) for x in stated.free) and (claim.subject or claim.level):
            return stated, [*setting.hypotheses, *_provisos(reading, setting)]
    return None


def proves_link(reading: Reading, left: str, sign: str, right: str) -> bool:
    """Whether the kernel proves a link of a chain, in the names and the setting of the theorem."""
    setting = Setting.of(reading.question)
    with suppress(InputError, KernelError):
        a, b = (setting.vocabulary.number(reading.claim.styled(side)) for side in (left, right))
        return setting.proves(a.eq(b) if sign == "=" else a <= b if "<" in sign else a >= b)
    return False


def telling_case(reading: Reading) -> list[Term]:
    """A sample and a level at which a confidence bound says something, as tiny ones do not."""
    setting = Setting.of(reading.question)
    proved, names = setting.proved, setting.anatomy.letters
    if proved.kind is not Bounded.CONFIDENCE or not {proved.size, proved.level} <= {*names}:
        return []
    return [names[proved.size].eq(_TELLING_SIZE), names[proved.level].eq(syntax.number(1, 2))]


# Events


def _with_threshold(reading: Reading) -> tuple[Reading, Term]:
    """The answer's subject. Its own letter for the threshold becomes the theorem's."""
    question, claim = reading.question, reading.claim
    setting, text = Setting.of(question), claim.styled(claim.subject)
    names, threshold = setting.vocabulary, setting.threshold
    if threshold is None:
        return reading, names.number(text)
    ours = Symbol(threshold.data[0])
    known = {*question.variables, *map(str, question.background.definitions)}
    # A letter of the formula is the answer's own, even if some lemma of the theorem has it too.
    own = _unknown_names(text, names.context, {*map(str, reading.formula.free_symbols)}) - known
    if len(own) == 1 and not reading.formula.has(ours):
        theirs = Symbol(own.pop())
        chance = names.naming(to_latex(theirs), threshold).number(text)
        if theirs.name in map(str, reading.defined) or not (
            reading.formula.has(theirs) or reading.formula.is_number
        ):
            raise InputError("its threshold is not that of its formula")
        return _put(reading, theirs, ours).noting(f"with {theirs} for {ours}"), chance
    chance = names.number(text)
    if threshold in chance.free and letters.stands_for(question, reading.formula, ours):
        raise InputError("it has two letters for its threshold")
    return reading, chance


def _unknown_names(text: str, context: Context, own: set[str]) -> set[str]:
    """The plain letters that a text neither binds nor finds in a context."""
    parts = [part for tree in risks.trees(text, context.stems)[:1] for part in tree.walk()]
    bound = {x.text for part in parts if part.kind == "name" for x in part.parts}
    names = (x for x in parts if x.kind == "name" and not x.parts)
    plain = (x for x in names if not (risks.function_role(x) or risks.member_role(x)))
    known = (context.stems - own) | bound | {"e"}
    return {plain_name(x) for x in plain if x.text.partition("_")[0] not in known}


def _put(reading: Reading, letter: Symbol, value: Expr) -> Reading:
    formula = substituted(reading.formula, {letter: value})
    earlier = {x: v.xreplace({letter: value}) for x, v in reading.meanings.items()}
    return replace(reading, formula=formula, meanings={letter: value} | earlier)


def _related(question: Question) -> Iterator[tuple[Question, str]]:
    """The questions that a bound may answer, each with the result that it is instead of this."""
    background, derivation = question.background, Setting.of(question).derivation
    yield question, ""
    if background.two_sided:
        yield background.two_sided, ""
    for name in [None, *derivation.results] if background.theorem and not background.values else ():
        other = derivation if name is None else derivation.results[name]
        if name != background.result and other.kind is Bounded.PROBABILITY:
            asked = question_from(derivation, name)
            hunted = replace(asked.background, theorem=background.theorem)
            yield replace(asked, background=hunted), "/".join(filter(None, [derivation.name, name]))


def _about(reading: Reading, event: Term) -> Reading | None:
    """The reading as a bound on its question's event, if some threshold makes it one."""
    question, claim = reading.question, reading.claim
    setting = Setting.of(question)
    if claim.relation[:1] not in (setting.proved.relation[0], "=", "~"):
        if claim.order:
            return None
        flipped = replace(claim, relation=sides.FLIPPED[claim.relation])
        reading = reading.noting("for the opposite event", formula=1 - reading.formula)
        reading, event = replace(reading, claim=flipped), ~event
    reading, given = replace(reading, subject=None), setting.event(event)
    for asked in setting.failures() if given else ():
        if events.is_same(given or {}, asked):
            return reading
        if setting.threshold is None:
            continue
        letter = Symbol(setting.threshold.data[0])
        value = events.rescaling(given or {}, asked, letter)
        if value is not None and _is_in_range(question, value):
            note = f"restated for the question's event by putting {to_text(value)} for {letter}"
            return _put(reading, letter, value).noting(note)
    return None


def _is_in_range(question: Question, threshold: Expr) -> bool:
    """Whether the answer speaks of every threshold of the question, since its own is at least 0."""
    if not {*map(str, threshold.free_symbols)} <= {*question.variables}:
        return False
    return question.domain.decide(threshold, ">=", S.Zero, *map(inside, question.assume))[0]


# Whole statements


def _relation(reading: Reading, setting: Setting, bound: Term) -> Term:
    """The statement without its level. A member of the class is the learner's, or else any."""
    claim = reading.claim
    if reading.subject is None and (claim.subject or claim.risks):
        raise InputError("its left side is no term")
    left = setting.quantity if reading.subject is None else reading.subject
    sign = claim.relation[:1]
    if sign not in ("<", ">") and (sign != "=" or claim.order or claim.precision):
        sign = setting.proved.relation[0]
    relation = left.eq(bound) if sign == "=" else left <= bound if sign == "<" else left >= bound
    if claim.relation in ("<", ">") and setting.proved.kind is not Bounded.CONFIDENCE:
        relation = left < bound if sign == "<" else left > bound
    for x in sorted(relation.free, key=repr):
        if claim.is_uniform and not (x.fits(REAL) or isinstance(x.sort, Law)):
            relation = syntax.forall(x, relation)
        elif not x.fits(REAL) and setting.learner is not None and x.sort == setting.learner.sort:
            relation = substitute(relation, {x: setting.learner})
    return relation


def _at_its_level(relation: Term, reading: Reading, setting: Setting) -> Term:
    claim, proved = reading.claim, setting.proved
    if proved.kind is Bounded.PROBABILITY:
        # X may be meant as the average, or as the sum, where the theorem has a sample.
        laws = [
            unfold(x).args[:1] for x in (setting.anatomy.left, reading.subject) if x is not None
        ]
        if len({isinstance(z.sort, Sample) for law in laws for z in law}) > 1 or claim.level:
            raise InputError("it is unclear what is drawn")
        return relation
    if proved.kind is Bounded.EXPECTATION and not claim.level:
        return relation
    samples = [x for x in relation.free if isinstance(x.sort, Sample)]
    if proved.kind is Bounded.CONFIDENCE and not samples and reading.level is None:
        return relation  # What is not random is likely only if it is true.
    if proved.kind is not Bounded.CONFIDENCE or len(samples) != 1:
        raise InputError("it has no level")
    level = 1 - Symbol(proved.level) if reading.level is None else reading.level
    return syntax.probability(samples[0], relation) >= from_sympy(level, setting.anatomy.letters)


def _provisos(reading: Reading, setting: Setting) -> Iterator[Term]:
    """The answer's own conditions, and that no range is met at its degenerate end."""
    question, names = reading.question, setting.anatomy.letters
    fixed = {**question.background.conventions, **setting.values}
    if reading.level is not None and reading.level.is_number and reading.level != 1:
        fixed[Symbol(setting.proved.level)] = 1 - reading.level
    yield from (names[x.name].eq(from_sympy(value, names)) for x, value in fixed.items())
    for fact in (*map(inside, question.assume), *reading.conditions()):
        if fact.is_Relational:
            left, right = (from_sympy(side, names) for side in fact.args)
            signs = {"<": left < right, "<=": left <= right, ">": left > right, ">=": left >= right}
            yield (signs | {"==": left.eq(right), "!=": ~left.eq(right)})[fact.rel_op]
        else:
            raise InputError("a condition is not a relation")
    if reading.subject is not None and setting.proved.kind is Bounded.PROBABILITY:
        yield from (~x.eq(0) for x in _fixed_means(reading.subject))


def _fixed_means(whole: Term) -> Iterator[Term]:
    """Those in an event: a threshold of k standard deviations presumes that there is a variance."""
    for part in map(unfold, whole.args):
        if part.head is Head.INTEGRAL and not events.is_random(part):
            yield part
        else:
            yield from _fixed_means(part)
