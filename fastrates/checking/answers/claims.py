"""What an answer claims: its formula, still as text, and all that is said of it."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from sympy import Rational, Symbol

from derivations.notation import NotationError, parse, readings, split_answer, symbol
from derivations.notation.answers import top_level
from derivations.notation.reader import MAX_LENGTH, is_latex
from fastrates.checking.answers import letters, risks, sides
from fastrates.checking.answers.clauses import Clauses, clauses, is_words
from fastrates.checking.answers.sides import Chain
from fastrates.checking.questions.question import Kind, Question

_ORDER_OF = {"<~": "O", ">~": "Omega"}
_ASYMPTOTIC = (r"\sim", r"\asymp", r"\propto", "≍", "∼")
_UNIVERSAL = re.compile(r"\b(?:universal|absolute|numerical)\b(?!\s+value)", re.IGNORECASE)
_QUANTIFIER = re.compile(
    r"(?:\\forall|∀|\b(?:all|every|each|any)|(?P<some>\\exists|∃|\bsome|\bexists))[\s}]*"
    r"(?P<kind>[a-z]{3,}\s+)??(?:[fgh]\b|(?:hypothes[ie]s|(?:classifier|member|function"
    r"|predictor|histogram)s?)(?:\s+[fgh]\b)?)"
    r"(?:\s*(?:\\in|∈|in)\s*(?:\\mathcal\s*)?\{?[HFℋ]\}?(?:_\w)?|\s+in the class)?"
    r"(?:\s+(?:simultaneously|at once))?"
)
_QUANTIFYING = re.compile(r"^(?:all|every|each|any|some)\b|^\\forall|^∀|^\\exists|^∃")
_UP_TO = re.compile(
    r"(?:\\text\{)?[(, ]*(?:up to|ignoring) (?:(?:an?|and|multiplicative|constants?|factors?|terms"
    r"|log(?:s|arithms|arithmic)?)\b ?)+[)}]*"
)
_CONSISTENT = re.compile(r"(?<!not )\bconsistent|\b(?:zero|no) (?:training|empirical)")
_GUARD = re.compile(r"(?:[^:,](?!\bwith\b))*=\s*0\s*(?:,|\band\b|\\wedge|\\land|$)")
_LEVEL = re.compile(r"(?i)\bw\.\s?p\b|\bwith\s+prob|(?:\bP|\\Pr|\{P\})\s*(?:\\[a-zB]+)?[(\[]")
_STARRED = r"\b[RL]\^?\{?(?:\*|\\star|\\ast)\}?"
_STAR_IS_BAYES = re.compile(rf",?\s*(?:where|with|and)\s\W*{_STARRED}\W*(?:\w+ ){{0,2}}Bayes \w+")
_FOR_ALL_SIZES = re.compile(
    r"(?:delta|δ)\W*(?:for (?:all|every|each)|\\forall|∀)\W*[nm]\b[^,:]{0,8}[,:].*(?:<|\\le|≤)"
)
_EXACTLY = re.compile(r"\b(?:is|are|equals|makes) exactly\b")
_DECIMAL = re.compile(r"(?<![\w.])\d*\.\d+")


@dataclass(frozen=True)
class Claim:
    formula: str
    is_latex: bool = False
    relation: str = ""
    """That of the subject to the formula; empty if the formula stands alone."""
    order: str | None = None
    hides_logs: bool = False
    subject: str = ""
    risks: tuple[str, ...] = ()
    """Those that stand beside the formula, each with its sign."""
    steps: tuple[tuple[str, str], ...] = ()
    """Each side before the formula, with its relation to the next."""
    level: str | None = None
    conditions: tuple[str, ...] = ()
    definitions: tuple[tuple[str, str], ...] = ()
    constants: tuple[str, ...] = ()
    is_universal: bool = False
    """Whether its constants are said to depend on nothing."""
    is_uniform: bool = False
    """Whether it is said of every member of the class at once."""
    is_pointwise: bool = False
    """Whether "every member" comes before the level, so that each may have an event of its own."""
    is_existential: bool = False
    """Whether it is said only of some member."""
    is_for_all_sizes: bool = False
    """Whether "for all n" stands between the level and the statement."""
    is_exact: bool = False
    """Whether its words insist on an equation."""
    has_remarks: bool = False
    glosses: tuple[tuple[str, str], ...] = ()
    restated: tuple[str, ...] = ()

    @property
    def precision(self) -> Rational | None:
        """The relative size of half a unit in the last place, if the formula has one decimal."""
        decimals = [Decimal(text) for text in _DECIMAL.findall(self.formula)]
        digits = int("".join(map(str, decimals[0].as_tuple().digits))) if decimals else 0
        return Rational(1, 2 * digits) if len(decimals) == 1 and digits else None

    def styled(self, piece: str) -> str:
        """A piece of the answer, marked as LaTeX if the whole is."""
        return f"${piece}$" if self.is_latex and piece.strip() and not is_latex(piece) else piece


def claim_of(question: Question, text: str) -> Claim:
    if len(text) > MAX_LENGTH:
        raise NotationError(f"the answer is longer than {MAX_LENGTH} characters")
    if _STAR_IS_BAYES.search(text):
        text = re.sub(_STARRED, "R_{Bayes}", _STAR_IS_BAYES.sub("", text))
    up_to = _UP_TO.search(text)
    text = letters.in_letters(question, _UP_TO.sub("", text))
    said = clauses(text, about_a_letter=question.kind in (Kind.SAMPLE_SIZE, Kind.CHOICE))
    chain, level, is_denied, within = _inner_chain(question, said)
    is_announced = not chain.sides[0] or is_words(chain.sides[0])
    if is_announced and chain.relations[:1] == ("=",) and chain.relations[1:]:
        chain = Chain(chain.sides[1:], chain.relations[1:])  # "The chance is P(...) <= ..."
    while len(chain.sides) > 1 and _ends_in_an_afterthought(question, chain):
        if len(chain.sides) == 2:
            chain = chain.reversed()
            break
        chain = replace(chain, sides=chain.sides[:-1], relations=chain.relations[:-1])
    directions = {sign[0] for sign in chain.relations} - {"=", "~"}
    if "!" in directions or len(directions) > 1:
        raise NotationError("state one equation, or a chain of inequalities in one direction")

    names = letters.known_names(question)
    subject = chain.sides[0] if chain.relations else ""
    left, right = sides.side(subject, names), sides.side(chain.sides[-1], names)
    moved = map(sides.negated, left.terms) if left.risks and _are_formulas(question, left) else ()
    terms = (*right.terms, *moved)
    if terms != right.terms:
        subject = " ".join(left.risks).removeprefix("+")
    formula, order, hides_logs = _formula([letters.spelt_out(x) for x in terms])
    relation = next(
        (x for x in chain.relations if x[0] in directions), "".join(chain.relations[:1])
    )
    if said.is_at_most and not level:  # Then its opposite holds with at least the rest.
        relation, level = sides.FLIPPED.get(relation, relation), f"1 - ({said.level})"
        is_denied = True
    asserted = ", ".join([*said.conditions, said.claim])
    quantifier = _QUANTIFIER.search(asserted)
    is_guarded = _CONSISTENT.search(asserted) or _unguarded(asserted) != asserted
    is_existential = quantifier is not None and bool(quantifier["some"]) != is_denied
    is_asymptotic = any(piece[0] in _ASYMPTOTIC for piece in top_level(said.claim))
    return Claim(
        formula,
        is_latex(text),
        relation,
        order=order or _ORDER_OF.get(relation) or ("Theta" if is_asymptotic else up_to and "O"),
        hides_logs=hides_logs or bool(up_to and "log" in up_to[0]),
        subject=subject,
        risks=right.risks,
        steps=tuple(zip(chain.sides, chain.relations, strict=False)),
        level=level or said.level,
        conditions=tuple(filter(None, map(_unquantified, (*said.conditions, *within)))),
        definitions=said.definitions,
        constants=said.constants,
        is_universal=bool(_UNIVERSAL.search(text)),
        is_uniform=bool(quantifier and not is_existential and not is_guarded),
        is_pointwise=bool(_QUANTIFIER.search(_before_the_level(text))),
        is_existential=is_existential and not question.background.is_probability,
        is_for_all_sizes=bool(_FOR_ALL_SIZES.search(text)),
        is_exact=bool(_EXACTLY.search(text)),
        has_remarks=said.has_remarks,
        glosses=said.glosses,
        restated=said.restated,
    )


def is_about_confidence(question: Question) -> bool:
    delta, background = Symbol("delta"), question.background
    has_level = question.key.has(delta) or delta in background.definitions
    return has_level and not background.is_probability


def _inner_chain(
    question: Question, said: Clauses
) -> tuple[Chain, str | None, bool, tuple[str, ...]]:
    """A statement, its level, whether it was denied, and the conditions inside its event.

    `P(A > B) <= δ` is `A <= B` at 1 - δ.
    """
    whole = sides.chain(said.claim)
    is_chance = is_about_confidence(question) and len(whole.sides) == 2
    if not is_chance or (event := sides.event(whole.sides[0])) is None:
        return whole, None, False, ()
    if whole.relations == ("=",):
        raise NotationError("bound the probability, with >= or <=")
    within = clauses(_unguarded(event), about_a_letter=False)
    inner = sides.chain(within.claim)
    if "<" not in whole.relations[0]:
        return inner, whole.sides[1], False, within.conditions
    opposite = tuple(sides.FLIPPED.get(sign, sign) for sign in inner.relations)
    return Chain(inner.sides, opposite), f"1 - ({whole.sides[1]})", True, within.conditions


def _before_the_level(text: str) -> str:
    level = _LEVEL.search(text)
    before = text[: level.start()] if level else ""
    return "" if "simultan" in before or "at once" in before else before


def _unguarded(text: str) -> str:
    """Without the condition that a member has no training error."""
    return _GUARD.sub(lambda x: "" if risks.is_training_risk(x[0].split("=")[0]) else x[0], text)


def _unquantified(condition: str) -> str:
    """What a condition says, besides which members or values it is about."""
    rest = _QUANTIFIER.sub(lambda x: x["kind"] or "", _unguarded(condition))
    return _QUANTIFYING.sub("", rest).strip() if sides.chain(rest).relations else rest.strip()


def _are_formulas(question: Question, side: sides.Side) -> bool:
    with suppress(NotationError):
        text = letters.spelt_out(" ".join(side.terms))
        letters.renaming(question, readings(text, letters.known_names(question))[0])
        return True
    return False


def _ends_in_an_afterthought(question: Question, chain: Chain) -> bool:
    """Whether the last side is a name for the formula before it, or that formula's order."""
    before, last = chain.sides[-2:]
    names = letters.known_names(question)
    if not sides.side(last, names).terms or sides.event(last):
        return True
    with suppress(NotationError):
        formula = parse(letters.spelt_out(" ".join(sides.side(before, names).terms)), names)
        letters.renaming(question, formula)
        if split_answer(last).order:
            return not formula.is_Symbol and question.kind not in (Kind.RATE, Kind.CHOICE)
        return not formula.is_Symbol and not question.key.has(symbol(last))
    return False


def _formula(terms: list[str]) -> tuple[str, str | None, bool]:
    """The sum of some terms, the O(·) round all of them, and whether that hides logarithms."""
    if not terms:
        raise NotationError("the answer holds no formula")
    parts = [split_answer(term) for term in terms]
    order = parts[0].order if len({part.order for part in parts}) == 1 else None
    unused = (k for k in range(1, MAX_LENGTH) if not re.search(rf"C_?\{{?{k}", "".join(terms)))
    written = []
    for term, part in zip(terms, parts, strict=True):
        if part.order and not order and (part.order != "O" or part.hides_logs):
            raise NotationError("only O(...) can stand among other terms")
        # An O(·) among explicit terms is its argument times a constant of its own.
        factor = f" * C_{{{next(unused)}}}" if part.order and not order else ""
        written.append(part.body.strip("$") + factor if part.order else term)
    return " ".join(written).removeprefix("+"), order, any(part.hides_logs for part in parts)
