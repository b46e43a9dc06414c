"""Any text gives a report or an InputError, and no verdict contradicts arithmetic."""

from contextlib import suppress

import numpy as np
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.notation import to_latex
from fastrates import InputError
from fastrates.solutions import check_solution

PIECES = r"""$ $$ \[ \] \( \) { } ( ) [ ] \{ \} | \| & \\ ^ _ ' , . : ; ! / + - * = = < \le \le
\ge \ne \in
\sim \iff \implies \approx \lesssim := 0 1 2 0.5 x n i e d h X E P O \mathbb{E} \Pr \epsilon
\infty \dots \frac \binom \sqrt \log \exp \sum \prod \int \sup \min \hat \mathcal \text \tag \left
\right \quad \mid \cup \forall \exists \overset \underbrace \over \langle \rangle \begin{align}
\end{align} \begin{cases} \end{cases} \begin \end \def \let \newcommand \x # #1 % ``` \input
\section \item \intertext let for if where""".split()
SOUP = st.lists(st.sampled_from([*PIECES, " ", "\n", "\n\n"]), max_size=25).map(" ".join)
DOCUMENTS = st.one_of(
    st.text(max_size=60),
    SOUP,
    st.builds("Let ${}$. $${} \\le {}$$".format, SOUP, SOUP, SOUP),
    st.builds("# Title\n$$P({}) = \\sum_{{{}}} {}$$".format, SOUP, SOUP, SOUP),
)

x, y = sympy.symbols("x y")
TERMS = st.recursive(
    st.sampled_from([x, y, sympy.S.One, sympy.S(2), sympy.S.Half]),
    lambda inner: st.one_of(
        st.builds(lambda a, b: a + b, inner, inner),
        st.builds(lambda a, b: a - b, inner, inner),
        st.builds(lambda a, b: a * b, inner, inner),
        st.builds(lambda a: a**2 / 3, inner),
    ),
    max_leaves=5,
)


@settings(max_examples=150)
@given(DOCUMENTS)
def test_any_text_gives_a_report_or_an_input_error(text):
    with suppress(InputError):
        report = check_solution(text)
        assert all(1 <= link.line <= len(text) + 1 for link in report.links)
        assert report.summary in str(report)
        assert report.summary in report.html()


@given(TERMS, TERMS)
def test_verdicts_agree_with_arithmetic(left, right):
    text = rf"$$0 + {to_latex(left)} \le 0 + {to_latex(right)}$$".replace("+ -", "-")
    (link,) = check_solution(text, ["0 <= x <= 2", "0 <= y <= 2"]).links
    grid = [{x: sympy.S(a) / 2, y: sympy.S(b) / 2} for a in range(5) for b in range(5)]
    if link.status == "invalid":
        assert (left - right).subs(link.counterexample) > 0
    if link.status == "valid":
        assert all((left - right).subs(point) <= 0 for point in grid)


SMALL = st.integers(-1, 1)


@settings(max_examples=60)
@given(SMALL, SMALL, SMALL, st.lists(st.tuples(SMALL, st.booleans(), SMALL), max_size=2))
def test_shifted_sums_are_valid_only_if_they_agree(low, high, shift, ends):
    def offset(k):
        return f"{k:+}" if k else ""

    left = rf"\sum_{{i={2 + low}}}^{{n{offset(high)}}} a_{{i{offset(shift)}}}"
    right = r"\sum_{i=2}^n a_i" + "".join(
        f" {'+' if sign >= 0 else '-'} a_{{{'n' + offset(k) if late else 2 + k}}}"
        for sign, late, k in ends
    )
    n, a = 8, [3**k for k in range(12)]
    written = sum((1 if sign >= 0 else -1) * a[(n if late else 2) + k] for sign, late, k in ends)
    agree = sum(a[2 + low + shift : n + high + shift + 1]) == sum(a[2 : n + 1]) + written
    (link,) = check_solution(f"$${left} = {right}$$", ["n >= 5"]).links
    assert (link.status == "valid") == agree


FACTORS = st.lists(st.sampled_from(["A", "B", "A^T", "B^T", "(AB)^T", "A^{-1}"]), max_size=3)


@settings(max_examples=60)
@given(FACTORS, FACTORS, st.booleans())
def test_matrix_algebra_agrees_with_numbers(first, second, flipped):
    rng = np.random.default_rng(0)
    a, b, u, v = rng.normal(size=(3, 3)), rng.normal(size=(3, 3)), *rng.normal(size=(2, 3))
    values = {"A": a, "B": b, "A^T": a.T, "B^T": b.T, "(AB)^T": (a @ b).T}
    values["A^{-1}"] = np.linalg.inv(a)

    def form(row, factors, column):
        return np.linalg.multi_dot([row, np.eye(3), *map(values.get, factors), column])

    other = f"v^T{''.join(second)}u" if flipped else f"u^T{''.join(second)}v"
    (link,) = check_solution(f"$$u^T{''.join(first)}v = {other}$$").links
    if "matrix algebra" in link.message or link.status == "valid":
        assert np.isclose(form(u, first, v), form(v, second, u) if flipped else form(u, second, v))
