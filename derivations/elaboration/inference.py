"""A context for bare statements, from how they use their names.

Use settles most of it: what stands in a norm is a vector, and what stands in a probability is an
event. The rest comes from `guesses`, and is reported. All random things share one law, so they may
depend on each other in any way, unless they are said to be independent.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product

from derivations.elaboration import guesses
from derivations.elaboration.context import Context
from derivations.elaboration.elaborator import elaborate_tree, only
from derivations.elaboration.guesses import Role
from derivations.elaboration.likeness import are_alike
from derivations.elaboration.patterns import plain_name
from derivations.elaboration.survey import Kind, Survey, Use, spelt
from derivations.kernel import syntax
from derivations.kernel.sorts import BOOL, INTEGER, REAL, Finite, Law, Sample, Sort, Vectors
from derivations.kernel.terms import Definition, Function, Term, variable
from derivations.notation import NotationError, statement_readings
from derivations.notation.reader import MAX_READINGS
from derivations.notation.trees import Tree, is_dots

CHANCE = Law(r"\Omega")
SPACE = Vectors(r"\mathbb{R}^d")
_ROLES = {
    r"constants?|fixed|deterministic|real(?: numbers?)?|numbers?": Role.CONSTANT,
    r"integers?": Role.INTEGER,
    r"functions?": Role.FUNCTION,
    r"vectors?": Role.VECTOR,
    r"events?": Role.EVENT,
    r"random(?: variables?)?": Role.RANDOM,
    r"independent(?: random variables)?": Role.INDEPENDENT,
    r"i\.?i\.?d\.?": Role.IID,
}
_DECLARATION = re.compile(
    r"(?P<names>.+?)\s+(?:(?:is|are)\s+)?(?:an?\s+)?"
    rf"(?P<roles>(?:(?:{'|'.join(_ROLES)})\s*)+)\.?",
    re.DOTALL,
)
_DESCRIPTION = re.compile(r"\s(?:is|are)\s")


@dataclass(frozen=True)
class Inference:
    context: Context
    statements: tuple[Term, ...]  # one for each text that is not a declaration, in order
    assumptions: tuple[Term, ...]  # what the notation takes for granted, such as n >= 1
    guesses: tuple[str, ...]  # each a sentence, such as "X is a random variable"
    pi: Term | None = None  # the variable that stands for π, which the logic has no term for


def infer(
    texts: str | Iterable[str],
    roles: Mapping[str, Role] | None = None,
    context: Context | None = None,
) -> Inference:
    """Read statements together, and declare the names in them that `context` does not have.

    A text may also be a declaration, such as "X, Y independent" or "X_1, ..., X_n are i.i.d.",
    which does what `roles` does.

    >>> infer("Var(c X) = c Var(X)").guesses
    ('X is a random variable', 'c is a constant')
    """
    context = context or Context()
    said = [(name, [role]) for name, role in (roles or {}).items()]
    statements = []
    for text in [texts] if isinstance(texts, str) else texts:
        if declaration := _declaration(text):
            said.append(declaration)
        else:
            statements.append(text)
    stems = context.stems | {x.text for names, _ in said for x in _names(names, context.stems)}
    stems -= {"..."}
    stems |= {x for text in statements for x in _lone_letters(text, stems)}
    declared = [(_names(names, stems), each) for names, each in said]
    found: list[Inference] = []
    refusals = []
    readings = product(*(statement_readings(text, stems) for text in statements))
    for trees in islice(readings, MAX_READINGS):
        try:
            found.append(_Declarer(Survey(trees, declared, context), context).read(statements))
        except NotationError as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    for meanings in zip(*(each.statements for each in found), strict=True):
        only([meanings[0], *(x for x in meanings if not are_alike(x, meanings[0]))])
    return found[0]


def _declaration(text: str) -> tuple[str, list[Role]] | None:
    if not isinstance(text, str) or len(text) > 200:
        return None
    plain = re.sub(r"\\(?:text|textrm|mbox)\{([^{}]*)\}|\$", r" \1 ", text)
    plain = re.sub(r"independent,? (and )?identically distributed", "iid", " ".join(plain.split()))
    found = _DECLARATION.fullmatch(plain)
    if not found or _DESCRIPTION.search(found["names"]):
        if "identically" in plain or _DESCRIPTION.search(plain):
            raise NotationError(
                f"in words, a name can only be said to be one of: {', '.join(Role)}; "
                f"write {plain!r} as a formula"
            )
        return None
    roles = [role for words, role in _ROLES.items() if re.search(words, found["roles"])]
    return re.sub(r",?\s+and\s+", ", ", found["names"]), roles


def _names(listed: str, stems: frozenset[str]) -> tuple[Tree, ...]:
    names = statement_readings(listed, stems)[0].items
    for name in names:
        if name.kind != "name":
            raise NotationError.at(listed, name.at, "only a name can be declared")
    return names


def _lone_letters(text: str, stems: frozenset[str]) -> Iterator[str]:
    """So that `np` is a product beside a statement about n and p."""
    names = (x for x in statement_readings(text, stems)[0].walk() if x.kind == "name")
    return (x.text for x in names if len(x.text) == 1 and x.text not in "EP")


class _Declarer:
    """Turns what a survey found into sorts, variables and functions."""

    def __init__(self, survey: Survey, context: Context) -> None:
        self.survey, self.context = survey, context
        self.sorts: dict[object, Sort] = {}
        self.assumptions: list[Term] = []
        self.sizes: dict[Tree, Finite] = {}
        self.values: dict[str, Function | Term] = {}
        self.samples: dict[int, Term] = {}
        self.copied: dict[int, Function] = {}
        self.pi: Term | None = None

    def read(self, texts: Sequence[str]) -> Inference:
        for names, roles in self.survey.said:
            if Role.IID in roles and any(map(is_dots, names)) and names[-1].parts:
                last = names[-1].parts[-1]
                if last.kind == "name":
                    self.sizes.setdefault(last, Finite(f"[{spelt(last)}]", plain_name(last)))
        for name in self.survey.sets.values():
            self.context = self.context.naming(spelt(name), self._set(name))
        self.survey.refuse_coordinates()
        for use in self.survey.uses.values():
            self._declare(use)
        for name, of in self.survey.averages.items():
            self._average(name, of)
        context = self.context.discrete() if self.survey.is_given_values else self.context
        pairs = zip(self.survey.trees, texts, strict=True)
        statements = tuple(elaborate_tree(tree, text, context, BOOL) for tree, text in pairs)
        told = tuple(sorted(set(self.survey.guesses)))
        return Inference(context, statements, tuple(dict.fromkeys(self.assumptions)), told, self.pi)

    def _set(self, name: Tree) -> Sort:
        if name.kind == "^":
            return Vectors(rf"\mathbb{{R}}^{{{spelt(name.parts[1])}}}")
        if name in self.survey.laws:
            return Law(spelt(name))
        return Finite(spelt(name), f"card_{plain_name(name)}")

    def _sort(self, slot: object) -> Sort:
        root = self.survey.slots.find(slot)
        if root not in self.sorts:
            self.sorts[root] = self._new_sort(root)
        return self.sorts[root]

    def _new_sort(self, root: object) -> Sort:
        known = self.survey.slots.known(root)
        if isinstance(known, Sort):
            return known
        if isinstance(known, Tree):
            return self._set(known)
        if known is Kind.VECTOR:
            spaces = (self._set(x) for x in self.survey.sets.values() if x.kind == "^")
            return next(
                (x for x in (*self.context.sorts, *spaces) if isinstance(x, Vectors)), SPACE
            )
        if known is None:
            return REAL
        letter = self.survey.slots.variable(root)
        if known is Kind.DRAW:
            return Law(f"P_{{{spelt(letter)}}}")
        name = letter.text[0].upper()
        return Finite(rf"\mathcal{{{name}}}", f"card_{name}")

    def _declare(self, use: Use) -> None:
        name, result = use.name, self._sort(use.slot)
        if name in self.sizes:
            self.context = self.context.declaring(self.sizes[name])
            return
        sorts = [self._sort(slot) for slot in use.arguments]
        if use.role is Role.IID:
            self._observed(use, result)
        elif sorts or use.role in (Role.RANDOM, Role.INDEPENDENT):
            self._function(use, sorts, result)
        else:
            x = variable(plain_name(name), result)
            self.context = self.context.naming(spelt(name), x)
            if name in self.survey.counts and x.whole:
                self.assumptions.append(x >= 1)
            if x.sort == REAL and plain_name(name) == "pi" and not self.survey.is_own(name):
                self.pi = x
        if isinstance(result, Law) and self.survey.slots.is_numeric(use.slot):
            self.context = self.context.declaring(Function("#1", (result,)))

    def _function(self, use: Use, sorts: list[Sort], result: Sort) -> None:
        holes = [f"#{k + 1}" for k in range(len(sorts))]
        name = spelt(use.name, holes[: use.indices])
        if use.role not in (Role.RANDOM, Role.INDEPENDENT):
            is_call = not use.indices and sorts[0] == INTEGER
            made = Function(
                f"{name}({', '.join(holes)})" if is_call else name, tuple(sorts), result
            )
            self.context = self.context.declaring(made)
        elif use.role is Role.INDEPENDENT and sorts:
            problem = "a sequence can be declared i.i.d., but not merely independent"
            raise NotationError(f"{plain_name(use.name)}: {problem}")
        else:
            is_own = use.role is Role.INDEPENDENT
            law = Law(f"P_{{{name}}}") if is_own else CHANCE
            draw = variable(f"omega_{plain_name(use.name)}" if is_own else "omega", law)
            called = f"({', '.join(holes[use.indices :])})" if holes[use.indices :] else ""
            kind = Function if sorts else syntax.RandomVariable
            made = kind(name + called, (*sorts, law), result)
            self.context = self.context.declaring(made, draw)
        self.values[use.name.text] = made

    def _observed(self, use: Use, result: Sort) -> None:
        """Sequences that are declared i.i.d. together are parts of the same draws."""
        group = next(k for k, (names, _) in enumerate(self.survey.said) if use.is_among(names))
        names = self.survey.said[group][0]
        if not self.survey.sequences.intersection(x.text for x in names):
            self._copy(use, group, result)
            return
        if len({x.text for x in names if not is_dots(x)}) > 1:
            self.survey.guesses.append("sequences that are i.i.d. together are parts of one draw")
        if group not in self.samples:
            last = names[-1].parts[-1] if names[-1].parts else names[-1]
            index = self.sizes.get(last, INTEGER)
            law = Law(f"P_{{{spelt(use.name)}}}")
            sample = Sample(f"{law.name}^{{{index.name}}}", law, index)
            self.samples[group] = variable(f"omega_{plain_name(use.name)}", sample)
        drawn = self.samples[group]
        law = drawn.sort.base  # type: ignore[attr-defined]
        made = syntax.RandomVariable(spelt(use.name), (law,), result)
        self.context = self.context.declaring(
            made, drawn, variable(f"z_{plain_name(use.name)}", law)
        )
        self.values[use.name.text] = made

    def _copy(self, use: Use, group: int, result: Sort) -> None:
        """In "X, Y i.i.d." each name is one function, at a draw of its own."""
        name = spelt(use.name)
        made = self.copied.setdefault(group, Function(name, (Law(f"P_{{{name}}}"),), result))
        if made.name != name:
            self.survey.guesses.append(f"{name} is an independent copy of {made.name}")
        draw = variable(f"omega_{plain_name(use.name)}", made.domain[0])
        self.context = self.context.naming(name, made(draw))

    def _average(self, name: Tree, of: Tree) -> None:
        size = name.parts[0] if name.parts else Tree("name", text=guesses.AVERAGE_SIZE)
        last, entry = spelt(size), spelt(of, ["i'"])
        text = rf"\frac{{1}}{{{last}}} \sum_{{i'=1}}^{{{last}}} {entry}"
        tree = statement_readings(text, self.context.stems)[0]
        body = elaborate_tree(tree, text, self.context)
        average: Definition = syntax.define(spelt(name), body, meaning="the average")
        self.context = self.context.declaring(average)
