"""A kernel term as LaTeX, in the form in which its author wrote it.

The print must read back as the term. Whatever is left out or abbreviated here is either plain from
the term alone, or allowed by the `Conventions` of the passage.
"""

import re
from collections.abc import Sequence
from typing import cast

from derivations.kernel import syntax
from derivations.kernel.normal import normal
from derivations.kernel.sorts import BOOL, INTEGER, REAL, Countable, Joint, Law
from derivations.kernel.terms import Head, Term, substitute, term, unfold
from derivations.render import idioms
from derivations.render.conventions import (
    Conventions,
    Name,
    conventions_for,
    is_called,
    is_sequence,
    sources,
    spelling,
)
from derivations.render.idioms import Kept, is_counted, is_negated, is_ordinal
from derivations.render.pieces import Level, Piece, as_finite, fenced, primed, scripted
from derivations.render.shapes import (
    chains_in,
    is_fraction,
    is_plainly_nonnegative,
    is_range_of,
    is_squared_norm,
    signed,
    timed_by,
    trailing_variables,
)

RELATIONS = {
    (Head.LE, False): r"\le",
    (Head.LE, True): r"\ge",
    (Head.LT, False): "<",
    (Head.LT, True): ">",
    (Head.EQ, None): "=",
}
# A place for an argument that the text around it closes off, so that it needs no brackets.
_ENCLOSED = re.compile(r"(?:^|[{(\[,]|\\in) *#(\d)(?= *(?:$|[})\],]|\\(?:not)?in\b))")


def latex(written: Term, at_least: Level = Level.QUANTIFIED) -> str:
    return Printer(conventions_for(written)).latex(written, at_least)


def tex(written: Term) -> str:
    """A term as inline mathematics, for use in prose."""
    return f"${latex(written)}$"


class Printer:
    """Prints any number of terms by one set of conventions."""

    def __init__(self, conventions: Conventions) -> None:
        self._conventions = conventions
        self._pieces: dict[Term, Piece] = {}

    def latex(self, written: Term, at_least: Level = Level.QUANTIFIED) -> str:
        text, level = self._piece(written)
        return text if level >= at_least else fenced("(", text, ")")

    def _piece(self, written: Term) -> Piece:
        if written not in self._pieces:
            self._pieces[written] = self._layout(idioms.plainly(written))
        return self._pieces[written]

    def _layout(self, written: Term) -> Piece:
        args, data = written.args, written.data
        negative, magnitude = signed(written)
        if negative:
            return Piece(f"-{self.latex(magnitude, Level.OPEN)}", Level.SUM)
        match written.head:
            case Head.VARIABLE | Head.SIZE:
                return Piece(self._name(written), Level.ATOM)
            case Head.NUMBER if data.denominator == 1:
                return Piece(str(data), Level.ATOM)
            case Head.NUMBER:
                return Piece(rf"\tfrac{{{data.numerator}}}{{{data.denominator}}}", Level.PRODUCT)
            case Head.ADD if is_ordinal(written):
                return self._piece(args[0].args[0])
            case Head.ADD:
                return Piece(" ".join(self.summands(written)), Level.SUM)
            case Head.MULTIPLY if idioms.is_infimum(written):
                x, negated, guard = args[1].args
                return self._optimum(r"\inf", x, negated.args[1], guard)
            case Head.MULTIPLY:
                return self._product(*args)
            case Head.INVERSE:
                return self._product(term(1), written)
            case Head.POWER:
                return self._power(args[0], str(data))
            case Head.EXP:
                return self._exponential(args[0])
            case Head.LOG:
                return self._logarithm(args[0])
            case Head.SQRT if is_squared_norm(args[0]):
                return self._between(r"\lVert", args[0].args[0], r"\rVert")
            case Head.INNER if is_squared_norm(written):
                return self._power(syntax.sqrt(written), "2")
            case Head.INNER:
                pair = ", ".join(map(self.latex, args))
                return Piece(fenced(r"\langle", pair, r"\rangle"), Level.ATOM)
            case Head.ORIGIN:
                return Piece("0", Level.ATOM)
            case Head.WHEN:
                return self._cases(written)
            case Head.SQRT:
                return Piece(rf"\sqrt{{{self.latex(args[0])}}}", Level.POWER)
            case Head.FLOOR:
                return self._between(r"\lfloor", args[0], r"\rfloor")
            case Head.MAX if args[1] is -args[0]:
                return self._between(r"\lvert", args[0], r"\rvert")
            case Head.MAX:
                return self._call(r"\max", args)
            case Head.INDICATOR:
                return Piece(r"\mathbf{1}" + self._between(r"\{", args[0], r"\}").text, Level.ATOM)
            case Head.APPLY:
                return self._applied(written)
            case Head.DEFINED:
                return self._named(written)
            case Head.DRAW if isinstance(args[0].sort, Law):
                return self._indexed(self.latex(args[0], Level.ATOM), args[1])
            case Head.DRAW:
                return self._call(self.latex(args[0], Level.ATOM), args[1:])
            case Head.PART:
                return self._part(args[0], data)
            case Head.POSITION if is_counted(args[0].sort):
                return Piece(f"{self.latex(args[0], Level.SUM)} - 1", Level.SUM)
            case Head.POSITION:
                return self._call(r"\operatorname{position}", args)
            case Head.MEMBER if is_counted(data) and written not in self._conventions.unguarded:
                return self._piece(idioms.ordinal(written))
            case Head.MEMBER:
                return self._call(rf"\operatorname{{member}}_{{{self._name(data)}}}", args)
        return self._formula(written) if written.sort == BOOL else self._binder(written)

    def _binder(self, written: Term) -> Piece:
        x, body, *further = written.args
        match written.head:
            case Head.ARGMIN if is_negated(body):
                return self._optimum(r"\operatorname*{arg\,max}", x, body.args[1])
            case Head.ARGMIN:
                return self._optimum(r"\operatorname*{arg\,min}", x, body)
            case Head.SUPREMUM:
                return self._optimum(r"\sup", x, body, *further)
            case Head.CHOICE:
                return self._call(rf"\operatorname*{{some}}_{{{self._range(x)}}}", [body])
            case Head.TABLE:
                return self._table(written)
            case Head.SUM:
                return self._big(rf"\sum{self._limits(x, *further)}", body)
            case Head.FOLD:
                return self._fold(written)
        return self._total(x, body) if isinstance(x.sort, Countable) else self._expectation(written)

    # Arithmetic

    def summands(self, written: Term, later: frozenset[Term] = frozenset()) -> list[str]:
        """The parts of a sum, each with its sign; a long line may be broken between them."""
        if written.head is not Head.ADD or is_ordinal(written):
            return [self._summand(written, Level.QUANTIFIED, later)]
        negative, magnitude = signed(written.args[1])
        if negative and signed(magnitude)[0]:
            negative, magnitude = False, signed(magnitude)[1]
        return [
            *self.summands(written.args[0], later | written.args[1].free),
            f"{'-' if negative else '+'} {self._summand(magnitude, Level.OPEN, later)}",
        ]

    def _summand(self, written: Term, at_least: Level, later: frozenset[Term]) -> str:
        """A sum or supremum is closed off before a later term that has its variable."""
        text = self.latex(written, at_least)
        is_open = self._piece(signed(written)[1]).level is Level.OPEN
        reaches = is_open and not {*map(self._name, later)}.isdisjoint(
            map(self._name, trailing_variables(written))
        )
        return fenced("(", text, ")") if reaches else text

    def _cases(self, written: Term) -> Piece:
        rows = []
        while written.head is Head.WHEN:
            condition, value, written = written.args
            rows.append(rf"{self._case(value)} & \text{{if }} {self._case(condition)}")
        rows.append(rf"{self._case(written)} & \text{{otherwise}}")
        return Piece(r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", Level.OPEN)

    def _case(self, written: Term) -> str:
        return self.latex(written, Level.CONNECTIVE)

    def _between(self, opening: str, inside: Term, closing: str) -> Piece:
        return Piece(fenced(opening, self.latex(inside), closing), Level.ATOM)

    def _product(self, left: Term, right: Term) -> Piece:
        if right.head is Head.INVERSE:
            above, below = self.latex(left), self.latex(right.args[0])
            return Piece(rf"\frac{{{above}}}{{{below}}}", Level.PRODUCT)
        head, tail = self.latex(left, Level.PRODUCT), self.latex(right, Level.OPEN)
        numeral = r"\d|\\t?frac\{\d+\}\{\d+\}"
        joint = " "
        looks_mixed = tail.startswith(r"\frac") and re.search(r"\d$|frac", head)
        looks_called = re.match(r"(\\left)?\(", tail) and head.endswith(self._functions())
        if re.match(numeral, tail) or looks_mixed or looks_called:
            joint = r" \cdot "
        elif re.match(r"\\math(bb|bf)", tail) or left.head is Head.SQRT:
            joint = r"\,"
        is_open = self._piece(right).level is Level.OPEN
        return Piece(head + joint + tail, Level.OPEN if is_open else Level.PRODUCT)

    def _power(self, base: Term, exponent: str) -> Piece:
        text = self.latex(base, Level.ATOM)
        if re.search(r"\^(\{[^{}]*\}|.)$", text):
            text = f"({text})"
        return Piece(f"{text}^{scripted(exponent)}", Level.POWER)

    def _exponential(self, power: Term) -> Piece:
        exponent = re.sub(r"^(-?)\\t?frac\{(\d+)\}\{(\d+)\}$", r"\1\2/\3", self.latex(power))
        is_short = len(exponent) <= 32 and not re.search(r"frac|sum|sqrt", exponent)
        if is_short and "e" not in map(spelling, self._conventions.primes):
            return Piece(f"e^{scripted(exponent)}", Level.POWER)
        return Piece(r"\exp" + fenced("(", exponent, ")"), Level.POWER)

    def _logarithm(self, inside: Term) -> Piece:
        text, level = self._piece(inside)
        if level is Level.ATOM and not inside.args:
            return Piece(rf"\log {text}", Level.OPEN)
        if is_fraction(inside):
            return Piece(rf"\log{text}", Level.OPEN)
        return Piece(r"\log" + fenced("(", text, ")"), Level.POWER)

    # Names

    def _name(self, name: Name) -> str:
        return primed(spelling(name), self._conventions.primes.get(name, 0))

    def _functions(self) -> tuple[str, ...]:
        return tuple(map(self._name, filter(is_called, self._conventions.primes)))

    def _call(self, name: str, args: Sequence[Term]) -> Piece:
        listed = fenced("(", ", ".join(map(self.latex, args)), ")") if args else ""
        return Piece(name + listed, Level.ATOM)

    def _filled(self, name: str, args: Sequence[Term], own: Sequence[Term] = ()) -> Piece:
        """A name with its arguments in the places that it marks, and any others after it.

        Those are left out only if each is the name's `own` parameter, or a draw that may be.
        """
        if "#" not in name:
            return self._call(name, args)
        enclosed = {place.start(1) for place in _ENCLOSED.finditer(name)}

        def argument(place: re.Match[str]) -> str:
            level = Level.SUM if place.start(1) in enclosed else Level.ATOM
            return self.latex(args[int(place[1]) - 1], level)

        text = re.sub(r"(?<=[_^])\{(\w)\}", r"\1", re.sub(r"#(\d)", argument, name))
        rest = [k for k in range(len(args)) if f"#{k + 1}" not in name]
        if all(args[k] in own[k : k + 1] or self._conventions.may_omit(args[k]) for k in rest):
            return Piece(text, Level.ATOM)
        return self._call(text, [args[k] for k in rest])

    def _applied(self, value: Term) -> Piece:
        name, args = self._name(value.data), value.args
        if isinstance(value.data, syntax.Process):
            return self._process(value)
        is_random = isinstance(value.data, syntax.RandomVariable) and "#" not in name
        is_random = is_random and all(map(self._conventions.may_omit, args[1:]))
        return (is_random and self._observed(name, args[0])) or self._filled(name, args)

    def _process(self, value: Term) -> Piece:
        name, args = self._name(value.data), idioms.process_arguments(value)
        if args is None:  # It is given other draws than its own, so they must be shown.
            return self._filled(name, value.args)
        return self._filled(name, args[:-1] if self._conventions.may_omit(args[-1]) else args)

    def _named(self, named: Term) -> Piece:
        definition, args = named.data, named.args
        if definition is syntax.power and named in self._conventions.unguarded:
            return Piece(r"\exp" + self._between("(", unfold(named).args[0], ")").text, Level.POWER)
        if definition is syntax.power:
            flat = re.sub(r"^(-?)\\t?frac\{(\w+)\}\{(\w+)\}$", r"\1\2/\3", self.latex(args[1]))
            return self._power(args[0], flat)
        if definition is syntax.ceil:
            return self._between(r"\lceil", args[0], r"\rceil")
        if definition is syntax.minimum:
            return self._call(r"\min", args)
        if definition.name == syntax.EXTREMUM:
            return self._extremum(named)
        own = () if is_sequence(definition) else definition.parameters
        return self._filled(self._name(definition), args[: definition.shown], own)

    # Draws

    def _indexed(self, name: str, index: Term) -> Piece:
        base = f"{{{name}}}" if "_" in name or name.endswith(")}") else name
        return Piece(f"{base}_{scripted(self.latex(index))}", Level.ATOM)

    def _observed(self, name: str, draw: Term) -> Piece | None:
        """A random variable by its name alone or with its example's index, if that is enough."""
        whole, indices = draw, list[Term]()
        while whole.head in (Head.PART, Head.DRAW):
            indices += whole.args[1:]
            whole = whole.args[0]
        is_sole = sources(whole.sort).count((draw.sort, len(indices))) == 1
        if not is_sole or indices[1:] or not self._conventions.may_omit(whole):
            return None
        return self._indexed(name, indices[0]) if indices else Piece(name, Level.ATOM)

    def _part(self, pair: Term, which: int) -> Piece:
        letter = self._name((cast(Joint, pair.sort), which))
        return self._observed(letter, pair) or self._call(letter, [pair])

    def _table(self, table: Term) -> Piece:
        if kept := idioms.kept_alone(table):
            return Piece(self._kept(kept), Level.ATOM)
        if parts := idioms.redrawing(table):
            sample, j, draw = self.latex(parts[0], Level.ATOM), *map(self.latex, parts[1:])
            base = f"{{{sample}}}" if "^" in sample else sample
            return Piece(rf"{base}^{{({j} \leftarrow {draw})}}", Level.ATOM)
        entries = self._between("(", table.args[1], ")").text
        return Piece(f"{entries}_{{{self._range(table.args[0])}}}", Level.ATOM)

    def _kept(self, kept: Kept) -> str:
        if kept.last is not None:
            which = rf"\le {self.latex(kept.last)}"
        elif kept.omitted is not None:
            which = f"\\setminus {self.latex(kept.omitted)}"
            if kept.index.sort != INTEGER:  # Among the integers, -j would be an index.
                which = f"-{self.latex(kept.omitted, Level.OPEN)}"
        else:
            which = rf"\{{{self.latex(kept.index)} : {self._case(kept.condition)}\}}"
        sample = self.latex(kept.sample, Level.ATOM)
        return f"{{{sample}}}_{{{which}}}" if "_" in sample else f"{sample}_{{{which}}}"

    # Sums, means and optima

    def _range(self, bound: Term) -> str:
        if isinstance(bound.sort, Law):
            return self.latex(bound)
        return rf"{self.latex(bound)} \in {self._name(bound.sort)}"

    def _limits(self, t: Term, low: Term, high: Term) -> str:
        return f"_{{{self.latex(t)}={self.latex(low)}}}^{scripted(self.latex(high))}"

    def _big(self, operator: str, body: Term) -> Piece:
        return Piece(f"{operator} {self.latex(body, Level.OPEN)}", Level.OPEN)

    def _optimum(self, operator: str, bound: Term, body: Term, guard: Term = syntax.TRUE) -> Piece:
        over = self._range(bound)
        if guard is not syntax.TRUE:
            is_plain = bound.sort == REAL and is_range_of(guard, bound)
            over = self.latex(guard) if is_plain else f"{over} : {self._case(guard)}"
        return self._big(f"{operator}_{{{over}}}", body)

    def _fold(self, fold: Term) -> Piece:
        t, step, low, high, state, start = fold.args
        limits = self._limits(t, low, high)
        if (factor := idioms.factor_of(fold)) is not None:
            return self._big(rf"\prod{limits}", factor)
        rule = rf"{self._range(state)} \mapsto {self._case(step)}, {self._case(start)}"
        return Piece(rf"\operatorname*{{iterate}}{limits}{fenced('(', rule, ')')}", Level.POWER)

    def _extremum(self, named: Term) -> Piece:
        """The least of -f and the greatest of f share their optimiser, so the value must decide."""
        if named.args and (best := named.args[-1]).head is Head.ARGMIN:
            bound, body = best.args
            readings = {r"\min": body} | ({r"\max": body.args[1]} if is_negated(body) else {})
            for operator, optimised in readings.items():
                if normal(substitute(optimised, {bound: best})) is normal(named):
                    return self._optimum(operator, bound, optimised)
        return self._piece(unfold(named))

    def _total(self, bound: Term, body: Term) -> Piece:
        if is_counted(bound.sort):
            return self._big(rf"\sum{self._limits(bound, term(1), syntax.size(bound.sort))}", body)
        return self._big(rf"\sum_{{{self._range(bound)}}}", body)

    def _expectation(self, mean: Term, absolute: bool = False) -> Piece:
        (bound, body), given = mean.args, ""
        others = mean.free
        if conditional := idioms.conditioned(mean):
            kept, body = conditional
            bound, given = kept.sample, rf" \mid {self._kept(kept)}"
            others -= {bound}
        is_mean = body.head is Head.INTEGRAL and isinstance(body.args[0].sort, Law)
        nested = is_mean and not idioms.conditioned(body)
        is_alone = not any(isinstance(x.sort, Law) for x in others)
        is_implied = is_alone and (given or (self._conventions.may_omit(bound) and not nested))
        script = "" if is_implied else f"_{scripted(self.latex(bound))}"
        if body.head is Head.INDICATOR and mean.head is Head.INTEGRAL:
            event = fenced("(", self.latex(body.args[0]) + given, ")")
            return Piece(rf"\mathbb{{P}}{script}{event}", Level.POWER)
        inside = self.latex(abs(body) if absolute else body)
        bracketed = inside if absolute and not given else fenced("[", inside + given, "]")
        return Piece(rf"\mathbb{{E}}{script}{bracketed}", Level.POWER)

    def _integrable(self, formula: Term) -> Piece:
        x, body = formula.args
        absolute = not is_plainly_nonnegative(body)
        if isinstance(x.sort, Law):
            return as_finite(self._expectation(formula, absolute))
        return as_finite(self._total(x, abs(body) if absolute else body))

    def _is_implied(self, draw: Term, binder: Term) -> bool:
        """Whether a binder need not name its draw, as nothing else in it is random."""
        is_alone = not any(isinstance(x.sort, Law) for x in binder.free)
        return is_alone and self._conventions.may_omit(draw)

    # Logic

    def _formula(self, formula: Term) -> Piece:
        if (supremum := idioms.finite_supremum(formula)) is not None:
            return as_finite(self._piece(supremum))
        match formula.head:
            case Head.INTEGRABLE:
                return self._integrable(formula)
            case Head.CHOICE | Head.FOLD:
                return self._binder(formula)
            case Head.EQ if formula.args[0].sort == BOOL:
                return Piece(r" \iff ".join(map(self._case, formula.args)), Level.IMPLICATION)
            case Head.NOT:
                return self._negated(formula.args[0])
            case Head.FORALL:
                return self._quantified(formula, negate=False)
            case Head.IMPLIES:
                given, then = (self.latex(part, Level.CONNECTIVE) for part in formula.args)
                return Piece(rf"{given} \implies {then}", Level.IMPLICATION)
            case Head.AND:
                chains = [*map(self._chained, chains_in(formula))]
                level = Level.CONNECTIVE if chains[1:] else Level.RELATION
                return Piece(r" \text{ and } ".join(chains), level)
        left, right = map(self.latex, syntax.sides(formula))
        return Piece(f"{left} {RELATIONS[formula.head, formula.data]} {right}", Level.RELATION)

    def _chained(self, chain: list[Term]) -> str:
        if len(chain) == 1:
            return self.latex(chain[0], Level.RELATION)
        links = (f"{RELATIONS[link.head, False]} {self.latex(link.args[1])}" for link in chain)
        return " ".join([self.latex(chain[0].args[0]), *links])

    def _negated(self, formula: Term) -> Piece:
        args, data = formula.args, formula.data
        match formula.head:
            case Head.LE | Head.LT | Head.NOT:
                return self._piece(syntax.negation(formula))
            case Head.EQ if args[0].sort != BOOL:
                return Piece(r" \ne ".join(map(self.latex, args)), Level.RELATION)
            case Head.FORALL:
                return self._quantified(formula, negate=True)
            case Head.AND:
                either = (self.latex(~part, Level.RELATION) for part in args)
                return Piece(r" \text{ or } ".join(either), Level.CONNECTIVE)
            case Head.IMPLIES:
                return self._piece(args[0] & ~args[1])
            case Head.DEFINED if data.name.count(r" \in ") == 1 and idioms.keeps_its_name(formula):
                name = self._name(data).replace(r" \in ", r" \notin ")
                text = self._filled(name, args[: data.shown], data.parameters).text
                return Piece(text, Level.RELATION)
        return Piece(rf"\text{{not }} {self.latex(formula, Level.ATOM)}", Level.RELATION)

    def _quantified(self, formula: Term, negate: bool) -> Piece:
        bounds, body = [], formula
        while body.head is Head.FORALL:
            bound, body = body.args
            bounds.append(bound)
        if timed := timed_by(bounds, body, negate):
            t, guard, claim = timed
            draws = [x for x in bounds if x is not t]
            if all(not negate and x in claim.free and self._is_implied(x, formula) for x in draws):
                always = r",\text{ always}" * bool(draws)
                each = "for some integer" if negate else "for all integers"
                scope = rf"\text{{ {each} }} {self.latex(guard)}{always}"
                return Piece(rf"{self.latex(claim, Level.IMPLICATION)} \ {scope}", Level.QUANTIFIED)
        sets, body = ({}, body) if negate else idioms.memberships(bounds, body)
        inner = self.latex(~body if negate else body, Level.IMPLICATION)
        # A draw that appears only through its random variables has no name in print.
        words = re.findall(r"\\[A-Za-z]+|[A-Za-z]'*", inner)
        unseen = [x for x in bounds if x in body.free and self.latex(x) not in words]
        named = [x for x in bounds if x not in unseen or not self._is_implied(x, formula)]
        # In "x, t in Z" the set would be read as that of both.
        with_sets = [
            k for k, x in enumerate(named) if x.sort != REAL and not isinstance(x.sort, Law)
        ]
        bare = {x: x for x in named[max(with_sets, default=-1) + 1 :]} | sets
        ranges = ", ".join(self.latex(bare[x]) if x in bare else self._range(x) for x in named)
        unnamed, each = ("sometimes", "for some ") if negate else ("always", "for all ")
        scopes = [rf"\text{{ {each}}} {ranges}"] if named else []
        scopes += [rf"\text{{ {unnamed}}}"] if named != bounds else []
        return Piece(rf"{inner} \ {','.join(scopes)}", Level.QUANTIFIED)
