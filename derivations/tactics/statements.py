"""Stating a theorem: the kernel's claim as a printed page, with its bound and its conditions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import sympy

from derivations.derivation import Derivation, Hypothesis, Kind, Result
from derivations.kernel.oracle import follows
from derivations.kernel.sorts import require
from derivations.kernel.terms import Term, Value, term
from derivations.notation import to_latex
from derivations.render.conventions import Conventions, following
from derivations.render.document import Block, Section
from derivations.render.formulas import Printer, latex
from derivations.tactics.algebra import to_sympy
from derivations.tactics.excerpts import MAIN, Argument
from derivations.tactics.facts import By, Fact, facts_in, history, is_provable
from derivations.tactics.narration import Narrator, hypotheses_of
from derivations.tactics.readings import Reading, read_off
from derivations.tactics.refusals import step
from derivations.tactics.search.obligations import closed
from derivations.tactics.search.shapes import in_order
from derivations.tactics.subterms import is_numeric


def theorem(
    title: str,
    fact: Fact,
    *,
    setting: str = "",
    results: Mapping[str, Fact] | None = None,
    introductions: Mapping[str, str] | None = None,
    quantities: Mapping[str, Value] | None = None,
    parameters: Mapping[str, Term] | None = None,
    ranges: By = (),
    existence: Sequence[Fact] = (),
    baseline: Sequence[Term] = (),
    limit: Term | None = None,
    remarks: Sequence[str] = (),
) -> Derivation:
    """Publish a fact as a theorem, whose bound is the plain formula on its right side.

    `results` are further facts to publish with it, each after its prose in `introductions`, and
    `quantities` are the choices that its proof made. `parameters` gives a symbol to a term that is
    not a plain formula, such as a mean, and `ranges` are facts about those. `existence` are facts
    that help to show that its means exist, such as a bound on an integrand. `baseline` lists
    summands to leave out of the bound, such as a penalty. The rate is printed for a growing
    sample, or for `limit` if that is given.
    """
    with step("theorem"):
        further = {
            name: _published(each, [fact, *existence]) for name, each in (results or {}).items()
        }
        fact, symbols = _published(fact, existence), dict(parameters or {})
        every = [fact, *further.values()]
        readings = [_reading(each, symbols, ranges, baseline, limit) for each in every]
        stated = Conventions().covering([*hypotheses_of(fact), fact.claim])
        main, *others = (
            _result(x, y, stated, symbols) for x, y in zip(every, readings, strict=True)
        )
        for each in every:
            granted = hypotheses_of(fact) | hypotheses_of(each)
            stated = stated.guarding(each.claim, tuple(granted), is_provable)
        return Derivation(
            **vars(main),
            title=title,
            results=dict(zip(further, others, strict=True)),
            quantities={k: to_sympy(term(v), symbols) for k, v in (quantities or {}).items()},
            sections=(
                *_argument(fact, main, readings[0], stated, setting, further, introductions or {}),
                *(Section("Remark", (Block(remark),)) for remark in remarks),
                _foundations([main, *others]),
            ),
            argument=Argument({MAIN: fact, **further}, stated, setting, introductions or {}),
            proofs=tuple(each.theorem for each in every),
        )


def _published(fact: Fact, beside: Sequence[Fact]) -> Fact:
    """A fact whose means exist. What the facts beside it assume, such as bounds, may show that."""
    helped = replace(fact, uses=(*fact.uses, *beside))
    spare = in_order({h for each in beside for h in each.theorem.hypotheses if not is_numeric(h)})
    theorem = closed(fact.theorem, helped.earlier, spare)
    named = (each for each in history(*beside) if each.name and each.claim in theorem.hypotheses)
    return replace(fact, theorem=theorem, uses=(*fact.uses, *named))


def _reading(
    fact: Fact,
    symbols: Mapping[str, Term],
    ranges: By,
    baseline: Sequence[Term],
    limit: Term | None,
) -> Reading:
    hypotheses = tuple(hypotheses_of(fact))
    cited = in_order(claim for claim, source in fact.theorem.trusted if source)
    contradictory = follows(term(1) <= 0, (*hypotheses, *cited))
    require(not contradictory, "theorem", "its hypotheses must not contradict each other")
    implied = [r.claim for r in facts_in(ranges) if r.theorem.hypotheses <= fact.theorem.hypotheses]
    return read_off(fact.claim, hypotheses, implied, symbols, baseline, limit)


def _result(
    fact: Fact, reading: Reading, stated: Conventions, symbols: Mapping[str, Term]
) -> Result:
    hypotheses, trusted = hypotheses_of(fact), fact.theorem.trusted
    admitted = in_order(claim for claim, source in trusted if not source)
    stated = stated.guarding(fact.claim, tuple(hypotheses), is_provable)
    latex = Printer(stated.covering([*hypotheses, fact.claim, *admitted])).latex
    return Result(
        statement=latex(fact.claim),
        theorem=fact.theorem,
        parameters={**symbols, **reading.coined},
        kind=reading.kind,
        relation=reading.relation,
        bound=reading.bound,
        conditions=reading.conditions,
        integers=reading.integers,
        size=reading.size,
        sample=reading.sample,
        level=reading.level,
        anatomy=reading.anatomy,
        dependence=reading.dependence,
        baseline_varies=reading.baseline_varies,
        hypotheses=tuple(Hypothesis(name, latex(h)) for h, name in hypotheses.items()),
        cites=tuple(sorted({source for _, source in trusted if source})),
        admitted=tuple(sorted(set(map(latex, admitted)))),
    )


def _argument(
    fact: Fact,
    main: Result,
    reading: Reading,
    stated: Conventions,
    setting: str,
    further: Mapping[str, Fact],
    settings: Mapping[str, str],
) -> list[Section]:
    narrator, granted = Narrator(), fact.theorem.hypotheses
    sections = []
    with following(stated):
        if opening := (*_prose(setting), *narrator.definitions(*hypotheses_of(fact), fact.claim)):
            sections.append(Section("Setting", opening))
        statement = (*narrator.statement(fact, frozenset()), *_letters(reading))
        sections.append(Section(_heading("Theorem", fact), statement))
    with following(stated.naming([*granted, *_steps(fact)])):
        sections.append(Section("Proof", tuple(narrator.proof(fact, granted))))
    if rate := _rate(main, reading):
        sections.append(Section("Rate", _prose(rate)))
    for name, result in further.items():
        if not narrator.has_told(result):
            own = stated.covering([*hypotheses_of(fact), *hypotheses_of(result), result.claim])
            with following(own):
                statement = (*_prose(settings.get(name, "")), *narrator.statement(result, granted))
            with following(own.naming([*granted, *_steps(result)])):
                proof = tuple(narrator.proof(result, granted | result.theorem.hypotheses))
            sections += _proposition(name, result, statement, proof)
    return sections


def _steps(fact: Fact) -> list[Term]:
    return [link.theorem.claim for each in history(fact) for link in each.links]


def _letters(reading: Reading) -> tuple[Block, ...]:
    """What the letters stand for that the bound needed and the author did not give."""
    spelt = ((to_latex(sympy.Symbol(x)), latex(value)) for x, value in reading.coined.items())
    equations = ", ".join(f"${letter} = {value}$" for letter, value in spelt if letter != value)
    return _prose(equations and f"As a formula, the bound has {equations}.")


def _proposition(
    name: str, fact: Fact, statement: tuple[Block, ...], proof: tuple[Block, ...]
) -> Iterator[Section]:
    """A proof that would only repeat the statement becomes the reason beside it."""
    *opening, claim = statement
    if len(proof) == 1 and claim.lines == tuple(replace(x, reason="") for x in proof[0].lines):
        statement, proof = (*opening, replace(claim, lines=proof[0].lines)), ()
    yield Section(_heading(f"Proposition ({name.replace('-', ' ').capitalize()})", fact), statement)
    if proof:
        yield Section("Proof", proof)


def _prose(text: str) -> tuple[Block, ...]:
    return (Block(text),) if text else ()


def _heading(heading: str, fact: Fact) -> str:
    return f"{heading} (admitted, not proved)" if fact.is_admitted else heading


def _rate(main: Result, reading: Reading) -> str:
    n = sympy.Symbol(main.size)
    if main.kind is Kind.PROBABILITY or not main.bound.has(n):
        return ""
    if (rate := replace(main, baseline_varies=()).rate()) in (None, 1):
        return ""
    subject = "bound" if reading.is_whole else "remainder"
    return f"As ${to_latex(n)}$ grows, the {subject} is of order ${to_latex(rate)}$."


def _foundations(results: Sequence[Result]) -> Section:
    admitted = sorted({claim for result in results for claim in result.admitted})
    cites = sorted({source for result in results for source in result.cites})
    sentences = [
        f"This is not a proof: it admits {', '.join(f'${claim}$' for claim in admitted)}."
        if admitted
        else "The kernel checked every step.",
        f"Cited without proof: {'; '.join(cites)}." if cites else "Nothing is cited.",
    ]
    return Section("Rests on", (Block(" ".join(sentences)),))
