"""A simulation as a plot: the bound, the exact values and the estimates against the sample size."""

import io
import re
import textwrap
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.mathtext import MathTextParser

from numerics.laws import Array
from numerics.simulation.verdict import Contest, Row, Status

# Okabe and Ito's colours, which stay distinct under colour blindness.
_BLUE, _ORANGE, _RED, _GREY = "#0072B2", "#E69F00", "#D55E00", "#777777"
_MATHTEXT = {r"\le": r"\leq", r"\ge": r"\geq"} | {
    rf"\{side}{bar}": sign for side in "lr" for bar, sign in (("vert", "|"), ("Vert", r"\|"))
}
_WIDEST_FORMULA = 200  # points
_MARKS: dict[Status, dict[str, Any]] = {
    Status.VIOLATED: {"marker": "x", "color": _RED},
    Status.HYPOTHESIS_FALSE: {"marker": "s", "color": _GREY, "markerfacecolor": "none"},
}


def figure(
    rows: Sequence[Row], contests: Sequence[Contest], title: str, statistic: str, is_computed: bool
) -> Figure:
    """`is_computed` if no trial was random."""
    rows, claim, model = sorted(rows, key=lambda row: row.n), contests[0].claim, contests[0].model
    columns = [(r.n, r.bound, r.exact, r.estimate, r.value, *r.interval) for r in rows]
    n, *sides = np.array(columns, float).T
    bound, exact, estimate, value, low, high = np.add(sides, [row.offset for row in rows])

    picture = Figure(figsize=(6.4, 4), layout="constrained")
    axes = picture.add_subplot(xscale="log", xlabel=model.size)
    margin = max((n[-1] / n[0]) ** 0.05, 1.2)
    axes.set_xlim(n[0] / margin, n[-1] * margin)
    if n[-1] < 10 * n[0]:  # A short range may hold no power of ten.
        axes.set_xticks(n, [f"{size:g}" for size in n])
        axes.set_xticks([], minor=True)
    _scale(axes, np.concatenate([bound, exact, estimate, high[value == 0]]))
    bottom, top = axes.get_ylim()
    label = "theorem's bound" if claim.is_original else "formula tested"
    axes.plot(n, bound, "d--", color=_ORANGE, markersize=5, label=label, zorder=3)
    if not np.isnan(exact).all():
        axes.plot(n, exact, "_-", color="black", linewidth=1, markersize=12, label="exact")
    if np.isnan(exact).any():
        axes.plot(n, estimate, color=_BLUE, linewidth=1)
    if not is_computed:
        low, high = np.clip([low, high], bottom, top)
        axes.vlines(n, low, high, color=_BLUE, alpha=0.3, linewidth=4, label="interval")
        axes.plot(n, estimate, "o", color=_BLUE, markersize=4, label="estimate", zorder=4)
    if bottom > 0 and (zero := estimate == 0).any():  # A logarithmic axis has no place for it.
        label = "exactly 0" if is_computed else "estimate of 0"
        floor = np.full(zero.sum(), bottom)
        axes.plot(n[zero], floor, "v", color=_BLUE, label=label, clip_on=False, zorder=4)
    for status, style in _MARKS.items():
        if marked := [index for index, row in enumerate(rows) if row.status is status]:
            axes.plot(n[marked], value[marked], ls="none", ms=11, label=status, **style)
    if any(row.vacuous for row in rows):
        _shade_the_vacuous(axes, sorted(contests, key=lambda each: each.model.n))

    axes.set_title(title, loc="left", fontsize="medium", parse_math=False)
    added = f", plus the {model.offset}" if model.offset else ""
    statistic = statistic.removeprefix("the ") + added
    if claim.inside is not None:
        statistic = "probability that the bound fails"
    axes.set_ylabel(_label(statistic), fontsize="small")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.2)
    picture.legend(
        loc="outside lower center", ncols=7, frameon=False, fontsize=8, columnspacing=0.8
    )
    return picture


def _shade_the_vacuous(axes: Axes, contests: Sequence[Contest]) -> None:
    """Shade the bounds that are true without any theorem, which may depend on the size."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    sizes = [left, *(each.model.n for each in contests), right]
    edges = [float(each.trivial) for each in (contests[0], *contests, contests[-1])]
    beyond = top if contests[0].sign > 0 else bottom
    edge = np.clip(edges, bottom, top)
    axes.fill_between(sizes, edge, beyond, color=_GREY, alpha=0.12, lw=0, label="vacuous")


def svg(picture: Figure) -> str:
    text = io.StringIO()
    # A fixed salt and no date make the same plot the same text.
    with matplotlib.rc_context({"svg.hashsalt": "fastrates"}):
        omitted = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        picture.savefig(text, format="svg", metadata=omitted)
    return text.getvalue()[text.getvalue().index("<svg") :]


def _label(text: str) -> str:
    """The text in lines, with each formula typeset if Matplotlib can, and there is room."""

    def typeset(formula: re.Match[str]) -> str:
        latex = re.sub(r"\\[a-zA-Z]+", lambda name: _MATHTEXT.get(name[0], name[0]), formula[0])
        try:
            width = MathTextParser("path").parse(latex).width
        except ValueError:
            width = np.inf
        return latex.replace(" ", "\0") if width < _WIDEST_FORMULA else stand_in

    stand_in = "the event occurs" if text.startswith("probability") else "the left side"
    words = re.sub(r"\$.*?\$", typeset, text)
    lines = textwrap.fill(words, 44, break_long_words=False, break_on_hyphens=False)
    return lines.replace("\0", " ")


def _scale(axes: Axes, values: Array) -> None:
    """A logarithmic scale around the values, mirrored about zero if some are negative."""
    values = values[np.isfinite(values)]
    sizes = np.clip(np.abs(values[values != 0]), 1e-300, 1e300)
    if not sizes.size:
        axes.set_ylim(-1, 1)
    elif values.min() < 0:
        axes.set_yscale("symlog", linthresh=10 ** np.floor(np.log10(sizes.min())))
        axes.set_ylim(2 * values.min(), 2 * max(values.max(), 0))
    else:
        axes.set_yscale("log", nonpositive="mask")
        axes.set_ylim(sizes.min() / 3, sizes.max() * 3)
