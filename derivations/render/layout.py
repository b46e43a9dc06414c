"""Breaking formulas and chains into lines that fit a page."""

import re
from collections.abc import Sequence

from derivations.kernel.sorts import BOOL
from derivations.kernel.syntax import sides
from derivations.kernel.terms import Head, Term
from derivations.render.conventions import conventions_for
from derivations.render.document import Line
from derivations.render.formulas import RELATIONS, Printer
from derivations.render.pieces import Level

PAGE_WIDTH = 72  # in average letters, with a margin for the estimate's error
_WIDTHS = [
    (r"\\text\{([^{}]*)\}", lambda match: "x" * len(match[1])),
    (r"\\(left|right)\b", "x"),
    (r"\\(hat|bar|tilde|math\w\w+|operatorname\*?)\b|\\,|\s", ""),
    (r"\\t?frac", "÷"),
    (r"\\(implies|iff)", "xxxxx"),
    (r"\\(log|exp|min|max|sum|prod|sup|inf|mid)(?![a-z]{2})|\\(le|ge|ne)|[=<>]", "xxx"),
    (r"\\sqrt|\\in|[+-]", "xx"),
    (r"\\.", "x"),
]
_COMMAND = re.compile(
    r"\\(?!(?:left|right|hat|bar|tilde|math|operatorname|t?frac|text|implies|iff|log|exp|min|max|sum|prod|sup\b|sup_|inf_|mid|le\b|ge\b|ne\b|sqrt|in\b))[A-Za-z]+"
)
_GROUP = re.compile(r"÷\{([^{}]*)\}\{([^{}]*)\}|([_^])\{([^{}]*)\}|(?<![÷}_^])\{([^{}]*)\}")
_CASES = re.compile(r"\\begin\{cases\}((?:(?!\\begin).)*?)\\end\{cases\}")


def width(formula: str) -> int:
    """Roughly how many letters wide a formula is once typeset."""
    while (flatter := _CASES.sub(_widest_row, formula)) != formula:
        formula = flatter
    formula = _COMMAND.sub("x", formula)
    for pattern, replacement in _WIDTHS:
        formula = re.sub(pattern, replacement, formula)  # type: ignore[call-overload]
    while (flatter := _GROUP.sub(_flatten, formula)) != formula:
        formula = flatter
    return len(formula)


def _widest_row(cases: re.Match[str]) -> str:
    return "xxx" + max(cases[1].split(r"\\"), key=width)


def _flatten(group: re.Match[str]) -> str:
    numerator, denominator, script, small, plain = group.groups()
    if numerator is not None:
        return max(numerator, denominator, key=len) + "x"
    return "x" * round(0.7 * len(small)) if script else plain


def fits_in_prose(formula: str) -> bool:
    is_flat = formula.count(r"\frac") <= 1 and not re.search(r"\\sum|\\prod|\\begin|arg", formula)
    return is_flat and width(formula) <= PAGE_WIDTH // 2


def lines(links: Sequence[tuple[Term, str]], align: bool = True) -> tuple[Line, ...]:
    """Align a chain of relations, each with its reason, or set out one formula of any kind."""
    printer = Printer(conventions_for(*(link for link, _ in links)))
    latex, summands = printer.latex, printer.summands
    first, reason = links[0]
    if not align or first.head not in (Head.LE, Head.LT, Head.EQ) or first.args[0].sort == BOOL:
        *earlier, last = _clauses(first, printer)
        return (*(Line("", clause) for clause in earlier), Line("", last, reason))
    start = sides(first)[0]
    rights = [(RELATIONS[link.head, link.data], sides(link)[1], why) for link, why in links]
    widest = max(width(f"{sign} {latex(right)}") + len(why) * 3 // 4 for sign, right, why in rights)
    if width(latex(start)) + widest <= PAGE_WIDTH or width(latex(start)) <= 12:
        left, indent, result = latex(start), "", []
    else:
        left, indent, result = (
            "",
            r"\quad ",
            [Line("", part) for part in _wrapped(summands(start), 0)],
        )
    for sign, right, why in rights:
        head, *rest = summands(right)
        *earlier, last = _wrapped([f"{indent}{sign} {head}", *rest], width(left))
        for part, note in [*((part, "") for part in earlier), (last, why)]:
            result.append(Line(left if not result else "", part, note))
    return tuple(result)


def _clauses(formula: Term, printer: Printer) -> list[str]:
    whole = printer.latex(formula)
    if width(whole) <= PAGE_WIDTH:
        return [whole]
    if formula.head in (Head.AND, Head.IMPLIES):
        joint = r"\text{and } " if formula.head is Head.AND else r"\implies "
        # An "or" needs its brackets beside an "and".
        loose = formula.head is Head.IMPLIES
        first, second = (
            printer.latex(x, Level.CONNECTIVE if loose or x.head is Head.AND else Level.RELATION)
            for x in formula.args
        )
        return [first, rf"\quad {joint}{second}"]
    return re.split(r"(?= \\implies )|(?= \\ \\text\{ for [^{}]*\} [^()]*$)", whole, maxsplit=1)


def _wrapped(parts: list[str], taken: int) -> list[str]:
    rows = parts[:1]
    for part in parts[1:]:
        if taken + width(f"{rows[-1]} {part}") <= PAGE_WIDTH:
            rows[-1] += f" {part}"
        else:
            rows.append(rf"\qquad {{}}{part}")
    return rows
