"""The call to Z3, which sees polynomial arithmetic and nothing else.

Every atom becomes a fresh unknown, so no division reaches Z3, and neither do its own exp and log.
Only `unsat` counts: the abstraction has more models than the formulas have.
"""

import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

import z3
from flint import fmpq

from derivations.prover.trusted import formulas as f
from derivations.prover.trusted.budget import Budget, ExhaustedError
from derivations.prover.trusted.formulas import Formula, Sign
from derivations.prover.trusted.lazy import lazy
from derivations.prover.trusted.terms import Atom, Monomial, Term, is_integer

_OPERATORS = {
    f.NEGATIVE: "<",
    f.NONPOSITIVE: "<=",
    f.NULL: "=",
    f.NONZERO: "distinct",
    f.NONNEGATIVE: ">=",
    f.POSITIVE: ">",
}
_MAX_NONLINEAR_DEGREE = 40  # beyond it, Z3 can spend long in arithmetic that it does not count
_STEPS_A_CALL = 1000  # the cost of starting Z3
_WAIT = 0.05  # seconds; Windows does not deliver Ctrl-C during a wait
# On rare inputs Z3 sinks into algebraic numbers, where it counts no steps and would never return.
# Processor time, unlike the clock, does not run faster for a call when the machine is busy.
_RUNAWAY_SECONDS, _RUNAWAY_SECONDS_A_STEP = 3, 2e-5
_THREAD = threading.local()


class Method(Enum):
    LINEAR = "linear arithmetic"  # each product is one more unknown; integers are kept
    CELLS = "polynomial arithmetic"  # complete for the reals, but only quick on a few unknowns
    MIXED = "nonlinear arithmetic"  # incomplete, and at ease with many unknowns


_PREPARATION = ("simplify", "propagate-values", "solve-eqs")
# Z3's own `qfnra-nlsat` also has `factor`, which corrupts the heap if the steps run out inside it.
_TACTICS = {Method.CELLS: ("elim-uncnstr", "tseitin-cnf", "nlsat"), Method.MIXED: ("smt",)}


@dataclass(frozen=True)
class Answer:
    unsatisfiable: bool
    used: frozenset[Formula] = frozenset()  # those of the cited formulas that may have been needed
    model: dict[Atom, fmpq] | None = None  # approximate, and only a hint to the search


def _number(c: fmpq) -> str:
    size = f"{abs(c.p)}.0" if c.q == 1 else f"(/ {abs(c.p)}.0 {c.q}.0)"
    return size if c >= 0 else f"(- {size})"


def _unknowns(monomial: Monomial, linear: bool) -> list[str]:
    if linear:
        return ["|" + "".join(f"*{atom}^{k}" for atom, k in monomial) + "|"]
    return [f"|:{atom}|" for atom, k in monomial for _ in range(k)]


@lru_cache(maxsize=1024)
def _text(formula: Formula, linear: bool) -> str:
    if isinstance(formula, Sign):
        summands = " ".join(
            f"(* {_number(c)} {' '.join(_unknowns(m, linear))})" if m else _number(c)
            for m, c in formula.term.parts.items()
        )
        return f"({_OPERATORS[formula.signs]} (+ {summands} 0.0) 0.0)"
    parts = " ".join(_text(part, linear) for part in formula.parts)
    return f"(and true {parts})" if formula.is_and else f"(or false {parts})"


def _script(formulas: Sequence[Formula], integers: frozenset[Atom], method: Method) -> str:
    linear = method is Method.LINEAR
    monomials = {m for formula in formulas for leaf in formula.leaves for m in leaf.term.parts if m}
    if not linear:
        monomials = {((atom, 1),) for monomial in monomials for atom, _ in monomial}
    lines = []
    for monomial in sorted(monomials):
        whole = method is not Method.CELLS and is_integer(Term({monomial: fmpq(1)}), integers)
        [name] = _unknowns(monomial, linear)
        lines.append(f"(declare-const {name} {'Int' if whole else 'Real'})")
    return "".join(lines) + "".join(f"(assert {_text(formula, linear)})" for formula in formulas)


def _degree(formulas: Iterable[Formula]) -> int:
    monomials = (m for formula in formulas for leaf in formula.leaves for m in leaf.term.parts)
    return max((sum(k for _, k in monomial) for monomial in monomials), default=0)


class _Engine:
    """The Z3 context of one question. What a context has seen changes the cost of later calls."""

    def __init__(self, budget: Budget) -> None:
        self.budget, self.context = budget, z3.Context()
        # Python may free a Z3 object from any thread.
        z3.Z3_enable_concurrent_dec_ref(self.context.ref())
        self._steps = 0

    @lazy
    def _linear(self) -> z3.Solver:
        """Twice as quick as a new one each time."""
        return z3.SimpleSolver(ctx=self.context)

    def solver(self, method: Method, steps: int) -> z3.Solver:
        """A solver that holds no formulas."""
        if method is Method.LINEAR:
            solver = self._linear
            solver.pop(solver.num_scopes())
            solver.push()
        else:
            solver = z3.Then(*_PREPARATION, *_TACTICS[method], ctx=self.context).solver()
        # To Z3 a limit of 0 means none. Its handler for Ctrl-C would swallow the interrupt.
        solver.set(rlimit=max(steps, 1), ctrl_c=False)
        return solver

    def new_steps(self, solver: z3.Solver) -> int:
        """Z3 reports a running total for the context, which wraps at 32 bits."""
        before, self._steps = self._steps, int(solver.statistics().get_key_value("rlimit count"))
        return (self._steps - before) % 2**32


def _run(solver: z3.Solver, steps: int, budget: Budget) -> z3.CheckSatResult:
    """On nonlinear work Z3 heeds a time-out only now and then, so its thread can be left behind."""
    results = []

    def work() -> None:
        with suppress(z3.Z3Exception):  # how some of Z3's procedures report a limit
            results.append(solver.check())

    runaway = time.process_time() + _RUNAWAY_SECONDS + steps * _RUNAWAY_SECONDS_A_STEP
    worker = threading.Thread(target=work, daemon=True)
    try:
        worker.start()
        while worker.is_alive():
            budget.spend(0)
            if time.process_time() > runaway:
                raise ExhaustedError("the solver ran out of processor time")
            worker.join(min(_WAIT, max(budget.seconds, 0)))
    except (ExhaustedError, KeyboardInterrupt):
        del _THREAD.engine
        solver.ctx.interrupt()
        raise
    return results[0] if results else z3.unknown


def _model(solver: z3.Solver, atoms: Iterable[Atom]) -> dict[Atom, fmpq]:
    model, values = solver.model(), {}
    by_name = {unknown.name(): model[unknown] for unknown in model}
    for atom in atoms:
        value = by_name.get(f":{atom}")
        if isinstance(value, z3.AlgebraicNumRef):
            value = value.approx(20)
        numeral = isinstance(value, z3.RatNumRef | z3.IntNumRef)
        values[atom] = fmpq(value.as_string() if numeral else 0)  # type: ignore[union-attr]
    return values


def check(
    given: Sequence[Formula],
    cited: Sequence[Formula],
    integers: frozenset[Atom],
    method: Method,
    steps: int,
    budget: Budget,
) -> Answer:
    """Whether Z3 finds within `steps` that the formulas given and cited cannot all hold."""
    budget.spend(_STEPS_A_CALL)
    formulas, linear = [*given, *cited], method is Method.LINEAR
    if not linear and _degree(formulas) > _MAX_NONLINEAR_DEGREE:
        return Answer(False)
    if hasattr(_THREAD, "engine") and _THREAD.engine.budget is not budget:
        del _THREAD.engine  # first, so that the next one reuses its megabytes
    if not hasattr(_THREAD, "engine"):
        _THREAD.engine = _Engine(budget)
    engine: _Engine = _THREAD.engine
    parsed = z3.parse_smt2_string(_script(formulas, integers, method), ctx=engine.context)
    solver = engine.solver(method, int(min(steps, budget.steps + 1)))
    tracked = {parsed[i]: p for i, p in enumerate(cited, len(given))} if linear else {}
    for i in range(len(formulas) - len(tracked)):
        z3.Z3_solver_assert(engine.context.ref(), solver.solver, parsed[i].as_ast())
    result = solver.check(*tracked) if linear else _run(solver, steps, budget)
    budget.spent += engine.new_steps(solver)
    if result == z3.unsat:
        return Answer(
            True, frozenset([tracked[p] for p in solver.unsat_core()] if linear else cited)
        )
    budget.spend(0)  # If the budget cut Z3 short, that is the reason.
    if result == z3.sat and not linear:
        return Answer(False, model=_model(solver, f.atoms_of(formulas)))
    return Answer(False)
