"""Read a solution from top to bottom, as a marker does, and pick out its links."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from fastrates.solutions.formulas.sides import listed
from fastrates.solutions.formulas.trees import relation
from fastrates.solutions.reading.brackets import Nodes, latex, sized
from fastrates.solutions.reading.chains import Chain, Sign, Statement, chains
from fastrates.solutions.reading.passages import HEADINGS, Break, Directive, Formula, Passage
from fastrates.solutions.reading.tokens import Place
from fastrates.solutions.reading.typesetting import DOUBT, TooLargeError
from fastrates.solutions.reading.vocabulary import BRACKETS, STEPS
from fastrates.solutions.text.facts import Fact
from fastrates.solutions.text.memory import Memory
from fastrates.solutions.text.roles import Role, is_object, role
from fastrates.solutions.text.sentences import Mention, Mood, Sentence, sentence, sentences
from fastrates.solutions.text.steps import Step, read_link

_ACCEPTS = re.compile(r"accept\b", re.IGNORECASE)
_FOR_ALL_REALS = re.compile(r"\b(all|any|every) real\b|\\in *\\(mathbb\{R\}|R)(?![\^_a-zA-Z])")
_HEADING = re.compile(r"(problem|exercise|question|task) \d[\w.()]*")
_MODULAR = re.compile(
    r"\b[pb]?mod(ul(o|ar|us))?(?![a-z])(?! (const|log|lower|of))"
    r"|(finite|binary|galois|prime) field|field (of|with)|\bgf\b|GF\W*\("
    r"|characteristic (\d|two|p\b)|boolean (algebra|ring|arith)|semiring|\bxor\b"
    r"|\\mathbb\W*[FZ]\W*(_\{?[\dnpq]|/)|[𝔽ℤ]|\b(in|over) \S{0,9}[FZfz]\}?_\{?[2pq]"
)


class Narrative:
    """`steps` are the links in reading order; `notices` say what could not be read at all."""

    def __init__(self, passages: Iterable[Passage], given: Iterable[Fact]) -> None:
        self.steps: list[Step] = []
        self.notices: list[str] = []
        self._memory = Memory(given)
        self._previous: Statement | None = None  # what a formula that opens with a sign continues
        has_prose, opened, modular = False, [0], set[int]()
        accepted: set[Place] = set()
        for item in map(_as_a_heading, sentences(passages)):
            if isinstance(item, Directive) and _ACCEPTS.match(item.text):
                accepted.add(item.place)
            elif isinstance(item, Directive):
                self._memory.obey(item)
            elif isinstance(item, Break):
                self._memory.cross(item)
                if item.kind == "heading":
                    self._previous = None
                    opened.append(len(self.steps))
            else:
                has_prose |= bool(re.search(r"\w\w", item.words))
                modular.update(opened[-1:] if _MODULAR.search(item.in_full) else ())
                self._read(item)
        accepted -= (taken := accepted & {step.place for step in self.steps})
        taken |= {place._replace(line=place.line + 1) for place in accepted}
        for step in self.steps:
            step.is_accepted = step.place in taken
            step.has_prose = has_prose
            step.modular = opened[bisect_right(opened, step.number) - 1] in modular

    def _read(self, current: Sentence) -> None:
        self._memory.begin(current)
        self._memory.hear(current.mentions[0].before if current.mentions else current.words)
        parsed = [(mention, self._chains(mention.formula)) for mention in current.mentions]
        linked = [
            at for at, (m, found) in enumerate(parsed) if any(_has_links(c, m) for c in found)
        ]
        if not linked:
            self._memory.doubt(current.words, parsed)
        self._memory.describe(current.words, parsed)
        first, last = (linked[0], linked[-1]) if linked else (len(parsed), len(parsed))
        # "… for n >= 2" and "…, where c = 1" qualify what stands before them.
        early = [at for at in range(last + 1, len(parsed)) if parsed[at][0].explains]
        for at in dict.fromkeys([*range(first), *early, *range(first, len(parsed))]):
            mention, found = parsed[at]
            for chain in found:
                self._chain(chain, mention, trailing=at > first)
            self._memory.hear(mention.after)

    def _chains(self, formula: Formula) -> list[Chain]:
        try:
            return chains(formula)
        except TooLargeError as error:
            self.notices.append(f"{formula.place}: a formula was not read: it {error}")
            return []

    def _chain(self, chain: Chain, mention: Mention, trailing: bool) -> None:
        statements, arrows = chain.statements, chain.arrows
        continues = self._previous if mention.formula.environment or not mention.before else None
        guessed = False
        if arrows and statements[0].sides == [()]:
            if continues and len(statements[1].signs) == 1:
                statements, guessed = [_last_relation(continues), *statements[1:]], True
            else:
                statements, arrows = statements[1:], arrows[1:]
        elif statements[0].signs and not statements[0].sides[0] and continues:
            sides = [continues.sides[-1], *statements[0].sides[1:]]
            statements, guessed = [Statement(sides, statements[0].signs), *statements[1:]], True
        if not arrows:
            self._statement(statements[0], mention, trailing, guessed)
        else:
            self._arrows(Chain(statements, arrows), mention, guessed)
        if statements[-1].signs or mention.formula.environment:
            self._previous = statements[-1] if statements[-1].sides[-1] else None

    def _statement(
        self, statement: Statement, mention: Mention, trailing: bool, guessed: bool
    ) -> None:
        if not statement.signs:
            return
        found = Role.LINKS if guessed else role(statement, mention)
        if found is Role.LINKS and len(statement.signs) == 1 and self._memory.is_stipulating:
            found = Role.MENTION
        if found is Role.LINKS:
            self._links(statement, mention, guessed)
        elif found is Role.DEFINITION:
            head = Statement(statement.sides[:2], statement.signs[:1])
            self._links(Statement(statement.sides[1:], statement.signs[1:]), mention, guessed)
            self._memory.note(head, mention, trailing, found)
            if len(statement.signs) > 1 and all(x.text == "=" for x in statement.signs[1:]):
                ends = Statement([statement.sides[0], statement.sides[-1]], statement.signs[-1:])
                self._memory.note(ends, replace(mention, mood=Mood.RESULT), trailing, Role.MENTION)
        else:
            self._memory.note(statement, mention, trailing, found)
            self._remarks(statement.signs[-1])

    def _remarks(self, sign: Sign) -> str:
        """Enter what is said beside a row, and return its words."""
        remark = sentence(sign.remarks)
        if _FOR_ALL_REALS.search(remark.in_full):
            said = (x.statements[0] for m in remark.mentions for x in self._chains(m.formula))
            self._memory.widen(name for x in said for name in listed(x.sides[0]))
        for mention in remark.mentions:
            if mention.mood not in (Mood.CASE, Mood.RANGE, Mood.CHOICE):
                mention = replace(mention, mood=Mood.RESULT, cue="")
            for chain in self._chains(mention.formula):
                if not chain.arrows and chain.statements[0].signs:
                    statement = chain.statements[0]
                    self._memory.note(statement, mention, True, role(statement, mention))
        return " ".join([remark.words, *("".join(m.formula.tokens) for m in remark.mentions)])

    def _links(self, statement: Statement, mention: Mention, guessed: bool) -> None:
        run: list[Step] = []
        usage = self._memory.usage(*statement.sides)
        is_cut = _is_cut_inside_a_term(statement)
        for left, sign, right in zip(
            statement.sides, statement.signs, statement.sides[1:], strict=False
        ):
            if sign.text in STEPS and left and right and not (is_object(left) or is_object(right)):
                step = self._step(sign, _shown(left), _shown(right), run, mention)
                step.guessed = (guessed and len(run) == 1) or is_cut
                read_link(step, left, right, usage)
                self._memory.inform(step)
        links = [step.readings[0] for step in run if step.readings]
        signs = {link.text.rstrip("=") for link in links} - {""}
        for step in run:
            self._memory.claim(step.readings[:1], step)
        if len(run) == len(links) > 1 and len(signs) < 2 and signs <= {"<", ">"}:
            ends = relation(links[0].parts[0], f"{''.join(signs)}=", links[-1].parts[1])
            self._memory.claim([ends], run[-1])

    def _arrows(self, chain: Chain, mention: Mention, guessed: bool) -> None:
        run: list[Step] = []
        usage = self._memory.usage(
            *(side for statement in chain.statements for side in statement.sides)
        )
        premise = chain.statements[0]
        if len(premise.signs) > 1 and not guessed and role(premise, mention) is Role.LINKS:
            self._links(premise, mention, guessed=True)
        for arrow, after in zip(chain.arrows, chain.statements[1:], strict=True):
            computes = len(after.signs) > 1 and role(after, mention) is not Role.RANGE
            conclusion = Statement(after.sides[:2], after.signs[:1]) if computes else after
            if premise.signs and conclusion.signs:
                step = self._step(arrow, _whole(premise), _whole(conclusion), run, mention)
                step.guessed = (guessed and len(run) == 1) or computes or mention.governed
                read_link(step, premise, conclusion, usage)
                self._memory.inform(step)
            if computes:
                self._links(Statement(after.sides[1:], after.signs[1:]), mention, guessed=True)
            premise = after
        for step in run[-1:]:
            self._memory.claim([x.parts[1] for x in step.readings[:1]], step)

    def _step(self, sign: Sign, left: str, right: str, run: list[Step], mention: Mention) -> Step:
        words = f"{self._memory.words} {self._remarks(sign)}"
        step = Step(
            len(self.steps), sign.place, str(sign.text), left, right, run, mention.mood, words
        )
        run.append(step)
        self.steps.append(step)
        return step


def _as_a_heading(item: Sentence | Break | Directive) -> Sentence | Break | Directive:
    is_one = isinstance(item, Sentence) and not item.mentions and _HEADING.fullmatch(item.words)
    return Break("heading", level=max(HEADINGS.values()) + 1) if is_one else item


def _has_links(chain: Chain, mention: Mention) -> bool:
    first = chain.statements[0]
    if chain.arrows or not first.signs:
        return bool(chain.arrows)
    found = role(first, mention)
    return found is Role.LINKS or (found is Role.DEFINITION and len(first.signs) > 1)


def _is_cut_inside_a_term(statement: Statement) -> bool:
    """A loose colon, or a bracket left open, shows that some signs are inside a set or an event."""
    return any(node in (r"\colon", *BRACKETS) for side in statement.sides[:-1] for node in side)


def _last_relation(statement: Statement) -> Statement:
    return Statement(statement.sides[-2:], statement.signs[-1:])


def _shown(nodes: Nodes) -> str:
    return latex(sized(nodes)).replace(DOUBT, " ")


def _whole(statement: Statement) -> str:
    signs = [f" {sign.text} " for sign in statement.signs]
    return "".join(
        _shown(side) + sign for side, sign in zip(statement.sides, [*signs, ""], strict=True)
    )
