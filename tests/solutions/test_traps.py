"""Links that look like something that they are not."""

import pytest

from fastrates.solutions import check_solution
from tests.solutions.marks import GIVEN, MACROS, marks, only

MATRICES = "Let $A, B$ be matrices."


@pytest.mark.parametrize(
    "link",
    [
        r"0 + \l(y) = (y - 1)^2",
        r"(2\l)^2 = 4\l^2",
        r"\r(1 - p) = \r - \r p",
        r"x^2 + \cancelto{0}{2x\mu} + \mu^2 = x^2 + \mu^2",
        r"\frac{\cancel{6}^3}{\cancel{2}} = 3",
        r"d/dx (x^2) = 2x",
        r"1,000n = 1,000 \times 60,000 = 60,000,000",
        r"2{,}500 + 1,500 = 4,000, \quad 1,000 - 1 = 999",
        r"dy/dx + 0 = 2y/x",
    ],
)
def test_correct_work_is_not_accused(link):
    assert "i" not in marks(f"$${link}$$")


@pytest.mark.parametrize(
    "text",
    [
        r"\[\l(x) + \l(y) = \l(x + y)\]",
        r"\[\sum_{k=1}^\infty (e^{-1/k} - e^{-1/(k+1)}) = e^{-1}\]",
        r"\[R(h) \le t \implies \sup_{h \in H} R(h) \le t\]",
        r"\[a_i \le t \implies \max_i a_i \le t\]",
        r"There exists $h \in H$ with $R(h) \le t$. Then \[\sup_{h \in H} R(h) \le t\]",
        r"There is an $i$ with $a_i \le t$. Then \[\max_i a_i \le t\]",
        r"\[\langle Ax, y\rangle = \langle x, Ay\rangle\]",
        r"\[\|Xw - y\|^2 = \|Xw\|^2 - 2\langle w, Xy\rangle + \|y\|^2\]",
        MATRICES + r"\[0 + \det((A + B)(A - B)) = \det(A^2 - B^2)\]",
        MATRICES + r"\[\|ABw\| = \|BAw\|\]",
        r"Let $r = w^2$. \[\arg\min_w ((w - 1)^2 + r) = \arg\min_w (w - 1)^2\]",
        r"\[\sum_{h \in H} \P(A_h) \le |H|\max_{h \in G} \P(A_h)\]",
        r"\[\sum_{k=1}^n \|w\|_{A_k}^2 = n\|w\|_{A_k}^2\]",
        r"\[\|x + y\|_{1/2} \le \|x\|_{1/2} + \|y\|_{1/2}\]",
        r"\[-n \gtrsim n\]",
        r"\[\P'(A) + 0 = \P(A)\]",
        r"\[\E'[X] + 0 = \E[X]\]",
        r"\[\P'(|X| \ge t) \le \E|X|/t\]",
        r"\[\P'(A \cup B) \le \P(A) + \P(B)\]",
        r"\[\E_i[X_i] = X_i\]",
        r"\[\E_{i \sim p}[\ell_i^2] = (\E_{i \sim p}[\ell_i])^2\]",
        r"Let $Z = \sum_i \sigma_i x_i$. Then \[\E_\sigma[e^{tZ}] \le e^{t\E_\sigma[Z]}\]",
        r"Let $y = w + \epsilon$. Then \[\E_\epsilon[y^2] = (\E_\epsilon[y])^2\]",
        r"For $d_n \ge 1$, \[d_n/n = o(1)\]",
        r"Let $d \ge \sqrt n$. \[d/n = O(1/n)\]",
        r"For every $t$, there exists $h$ with $R(h) \le t$. Then \[\sup_h R(h) \le t\]",
        r"Suppose $R(h) \le t$ for all $h \in H$. Then \[\sup_{h \in G} R(h) \le t\]",
        r"Suppose $a_i \le 1$ for $i \in S$. Then \[\sum_{i=1}^n a_i \le n\]",
        r"Suppose $a_i \ge 1$ for at least one $i$. Then \[\sum_{i=1}^n a_i \ge n\]",
        r"Let $f(x) = 2x$ for $x \in [0, 1]$, and zero elsewhere. Then \[f(1) + f(2) = 6\]",
        r"\[\E[\mathbb{1}\{A\} \mid X] = \P(A)\]",
        r"\[\P(\bar X_n - \mu \le \epsilon) \le e^{-2n\epsilon^2}\]",
        r"\[\int_0^\infty g(x)dx = \int_0^t g(x)dx + \int_s^\infty g(x)dx\]",
        r"\[\P(\neg\exists h \in H. R(h) > t) = \P(\forall h \in H. R(h) \ge t)\]",
        r"Let $\Phi(x)$ be the feature. \[\Phi(x) + 1 \le 2\]",
        r"\[|r - 1| + 1 = r\] which is $0$ when $r = 1$, up when $r > 1$ and down when $r < 1$.",
        r"\[\lim_{h \to 0+} |h|/h = \lim_{h \to 0-} |h|/h\]",
        r"\[\min_{k > 0} (t/k + nk) = 2\sqrt{nt}\]",
        r"Let $\eta = 1/\sqrt k$. Then \[\sum_{k=1}^n \eta g_k = \eta\sum_{k=1}^n g_k\]",
    ],
)
def test_a_false_link_is_not_valid(text):
    assert marks(MACROS + text, *GIVEN) in ("c", "u", "s", "i")


@pytest.mark.parametrize(
    "text",
    [
        r"\[\sum_{h \in H} \P(A_h) \le |H|\min_{h \in H} \P(A_h)\]",
        r"\[\P(X \ge t \mid X \ge t) \le e^{-t^2/(2\sigma^2)}\]",
        r"\[\P(X \ge (1 + t)\mu \mid X > \mu) \le e^{-t^2\mu/(2 + t)}\]",
        r"\[\P(\hat R(h) = 0 \mid \hat R(h) < t) \le (1 - R(h))^n\]",
        r"\[m_H(\epsilon, \delta) > 100\log(|H|/\delta)/\epsilon\]",
        r"\[\P_{x \sim P}(f(x) > 0) \le t\] So \[\P_{x \sim Q}(f(x) > 0) \le 2t\]",
        r"\[\sum_{h \in H} \P(G(h) = 0) \ge \P(A)\]",
        r"\[\E\sup_{w, c} \sum_i \sigma_i (w x_i + c) = \E\sup_{w, c} \sum_i \sigma_i w x_i\]",
        r"\[\log G(h) < \log G(h)\]",
        r"\[G(h) = O(1/n)\] \[F(h) = O(1/n)\] So \[2G(h) = 2F(h)\]",
        r"\[R_n(\phi \circ H) \le tR_{2n}(H)\]",
        r"\[\frac{\partial}{\partial w_j}((y - w^Tx)^2 + t w_j^2) = 2t w_j\]",
    ],
)
def test_no_need_would_save_it(text):
    assert marks(MACROS + text, *GIVEN)[-1] in ("u", "s")


def test_a_power_before_a_bracket_is_no_transpose():
    assert marks(r"\[2^T(t - 1) = 2^T t - 2^T\]", "T >= 1", "t > 0") == "v"


def test_a_fact_about_all_members_holds_under_a_supremum():
    link = r"\[\sup_{h \in H} R(h) \le 2t\]"
    assert marks(r"Suppose that $R(h) \le t$ for all $h$." + link, *GIVEN) == "v"
    assert marks(r"Suppose that $R(h) \le t$." + link, *GIVEN) != "v"


def test_an_approximation_is_checked_at_the_values_in_the_text():
    assert marks(r"Let $T = 2000$. \[\sqrt{2\ln 2/T} \approx 0.0263\]") == "v"
    assert marks(r"Let $T = 200$. \[\sqrt{2\ln 2/T} \approx 0.0263\]") == "u"


@pytest.mark.parametrize(
    "text",
    [
        r"With $N \ge 2$ experts and $T \ge 1$, \[2\sqrt{T\ln N} + \ln N = O(\sqrt{T\ln N})\]",
        r"For $T \ge 1$ and a tuned $\eta > 0$, \[\eta T + 1/\eta = O(\sqrt T)\]",
    ],
)
def test_an_order_is_not_accused_of_a_limit_that_it_may_not_mean(text):
    assert marks(text) in ("c", "u")


@pytest.mark.parametrize("domain", ["", r"\in [n]", r"= 1, \dots, n", r"\le n"])
def test_a_range_for_every_index_holds_under_a_sum(domain):
    text = rf"Suppose $a_i \le 1$ for all $i {domain}$. Then \[\sum_{{i=1}}^n a_i \le n\]"
    assert marks(text, *GIVEN) == "v"


def test_a_formula_is_not_pasted_into_another_without_brackets():
    (link,) = check_solution(r"Let $g(x) = f(2x)$. Then \[0 + g(a + b) = f(2a + b)\]").links
    assert "from line" not in link.message


def test_a_comma_in_a_range_is_no_thousands_separator():
    assert marks(r"For $x \in [1,100]$, \[x + x \le 200 \le 1,000 - 4x\]") == "vv"


def test_a_link_is_never_its_own_condition():
    assert marks(r"\[|A| = |B| \le 2|B|\]") == "uv"
    assert marks(r"\[2d - d = d \ge 1\]") == "vu"


@pytest.mark.parametrize(
    "product",
    [r"\frac12.\log(e^{4x})", r"x.\frac42", "x.2", "2.x", "x . 2"],
)
def test_a_low_dot_may_be_a_product(product):
    assert "i" not in marks(rf"For $x > 0$, \[x + x = {product} = 2x\]")


def test_a_low_dot_before_a_term_is_read_as_a_product():
    assert (
        marks(r"For $x > 0$, \[x + x = \frac12.(4x) = \frac{4.x}{2} = x.2 = .5 \cdot 4x\]")
        == "vvvv"
    )


def test_a_wrong_decimal_is_still_accused():
    assert marks(r"For $x > 0$, \[x + x = 2x = 2.5x\]") == "vi"


def test_zero_is_no_choice_of_a_parameter():
    assert marks(r"\[M \le X^2 \|u\|^2\] Then \[M \le \|u\|^2 \|v\|^2\]") == "uu"


def test_a_function_at_sample_points_is_no_law():
    assert "law" not in only(r"\[\sum_{k=1}^m E[y_k] = \sum_{k=1}^m f(x_k)\]").message


def test_a_positive_part_is_a_maximum():
    assert marks(r"For real $x$, \[(1 - x)_+ + [1 + x]_+ \ge 2 = [1 - 2]_+ + 3\]") == "vi"


def test_the_dots_of_an_abbreviation_are_no_products():
    assert "c" not in marks(r"\[x + x = 2x \; s.t. \; x > 0\]")


def test_chebyshev_keeps_to_one_law():
    link = r"For $t > 0$, \[P%s(|X - E[X]| \ge t) \le Var(X)/t^2\]"
    assert (marks(link % ""), marks(link % "'")) == ("v", "u")


@pytest.mark.parametrize(
    "formula",
    [
        r"\inf{t > 0: g(t) \le 2} = 0",
        r"\inf t > 0: g(t) \le 2 = 0",
        r"\Pr{X \ge 3} = 1/8",
        r"\Pr(X \ge 3 = 1/8",
        r"\min_h{L(h) \le 1} = 0",
        r"0 + |{i: a_i > 0}| = 4",
    ],
)
def test_a_sign_inside_a_set_or_an_event_is_not_accused(formula):
    assert "i" not in marks(f"We have $${formula}$$")


def test_braces_that_only_group_still_hold_links():
    assert marks(r"$${1 + 1 = 3}$$ $$2 {=} 1 + 1$$ $$2 + 2 = {4 \le 3}$$") == "ivvi"


@pytest.mark.parametrize(
    "text",
    [
        r"It has $s^2 = 1/(4n)$. So \[ F \le s\sqrt{2n} = \sqrt{1/(4n)}\sqrt{2n} = \sqrt{1/2} \]",
        r"Take $k = a/b + 1$. So \[ F = (c/a) k \ge (c/a)(a/b) = c/b \]",
        r"Set $a = f(u)$ and $g(s) = sa + c/s$. So \[ g(s) \ge 2\sqrt{ac} \] with $s^2 = c/a$.",
        r"Here $Y = 1$ means ill. So $\P(Y = 1) = 1/5 = .2$ and $\P(Y = 0) = 1 - \P(Y = 1) = .8$.",
        r"So \[ \arg\min_w (aw) + w^2 = \arg\min_w (w + a/2)^2 - a^2 = \arg\min_w (w + a/2)^2 \]",
        r"We use $r = 5/100$. Later we use $r = 5/(100B) = 5/1000$.",
        r"So \[ x^2/2 + x^4/12 \le D(1/2 + x/2, 1/2) \le x^2/2 + x^4/5 \]",
        r"So \[ u \ge \min(\E[X]/8, \E[X]/\E[XY]) \ge \E[X]/8 \]",
        r"So \[ |F(u) - G(u)| \le t|G(u)| = tC > 0 \]",
        r"So \[ F \le \max_i 20/p_i \le 20/p_* \]",
        r"Let $C = 4/a - 1$ and $C \le 3$. So \[ F \le C^2 u \le 9u \]",
        r"The kernel $K_2$ is negative, so \[ C^T K_2 C \le 0 \]",
        r"Let $L \le M$, which implies \[ |T(M)|^{1/h} \le |T(L)|^{1/h} \]",
        r"In this case \[ \inf_{f \in F} f(z) \le -\sup_{f \in F} |f(z)| \]",
    ],
)
def test_what_a_reader_would_grant_is_not_flagged(text):
    assert not check_solution(MACROS + text).mistakes


@pytest.mark.parametrize(
    "supposed",
    [
        r"First suppose $b - a = 0$. It is trivial. Now suppose $b - a = 1$.",
        r"Suppose $b - a \le 0$ and $b \ge a + 1$.",
    ],
)
def test_suppositions_that_exclude_each_other_prove_nothing(supposed):
    text = rf"""Let $Z$ be a random variable in $[a, b]$. {supposed} Then
    \[ F = \E[e^{{(Z - a)b + (b - Z)a}}] \ge \E[(Z - a)e^b + (b - Z)e^a] \]"""
    assert "v" not in marks(MACROS + text)


def test_a_capital_between_a_row_and_a_column_is_no_count():
    assert "v" not in marks(r"So \[ F = u^T K u \ge 0 \]")


@pytest.mark.parametrize(("words", "mark"), [("By Taylor", "s"), ("Up to constants", "u")])
def test_only_a_hedge_about_constants_excuses_a_slip_in_an_identity(words, mark):
    assert marks(MACROS + rf"{words}, \[ F \le \E[(X + Y)^2] = \E[X^2 + XY + Y^2] \]")[-1] == mark


def test_no_model_gives_pi_another_value():
    text = r"Let $X$ be a random variable. Then \[ \pi \E[X^2] \ge 3\E[X^2] \]"
    assert not check_solution(MACROS + text).mistakes


def test_a_model_has_pi_itself_and_no_fraction_near_it():
    link = only(MACROS + r"Let $X$ be a random variable. Then \[ \pi \E[X^2] \le 3 \E[X^2] \]")
    assert "π = about 3.14159" in link.model


@pytest.mark.parametrize("letter", [r"\Sigma", r"\Lambda"])
def test_a_declared_number_is_one_whatever_its_letter(letter):
    text = r"Let $@$ and $c$ be constants. Then \[ F \le (@ + c)^2 = @^2 + 2c@ + c^2 \]"
    assert marks(text.replace("@", f"{letter} "))[-1] == "v"


PRODUCT = r"Let $X$ and $Y$ be independent. %s Then \[ \E[XY] = \E[X]\E[Y] \]"


@pytest.mark.parametrize(
    "event",
    [
        "An adversary then replaces $Y$ by a copy of $X$.",
        "Nature tampers with one of them.",
        "$Y$ is then overwritten.",
        "Suppose that they get coupled.",
    ],
)
def test_a_law_is_not_relied_on_once_unread_words_may_have_changed_it(event):
    assert marks(MACROS + PRODUCT % event) in ("c", "u")


@pytest.mark.parametrize(
    "remark", ["", "We want to multiply them.", "They are bounded.", "Nobody doubts this."]
)
def test_a_remark_that_changes_nothing_leaves_a_law_in_force(remark):
    assert marks(MACROS + PRODUCT % remark) == "v"


@pytest.mark.parametrize(
    ("trap", "twin", "link"),
    [
        ("$A$ and $B$ be finite sets", "$A$ and $B$ be reals", r"|A + B| \le |A| + |B|"),
        ("$g$ be the gradient and $w$ any", "$g$ be a number", r"(g \cdot w)^2 = g^2 w^2"),
        ("$x = 1$. Let $y = 2x$. Now set $x = 5$", "$y = 2x$. Now set $x = 5$", "y + 1 = 11"),
        ("$x$ be any real number", "$x > 0$", r"\log(x^2) = 2\log x"),
    ],
)
def test_what_holds_of_some_numbers_is_not_valid_of_other_things(trap, twin, link):
    assert marks(rf"Let {trap}. Then \[ {link} \]") in ("c", "u")
    assert marks(rf"Let {twin}. Then \[ {link} \]") == "v"


@pytest.mark.parametrize(
    ("narrow", "link"),
    [
        (r"a $\{0, 1\}$-valued random variable. Then", r"\Var(X) = \E[X] - \E[X]^2"),
        ("a random variable. If its mean is negative, then", r"|\E[X]| = -\E[X]"),
    ],
)
def test_a_line_is_not_flagged_outside_the_case_that_it_is_said_of(narrow, link):
    assert marks(MACROS + rf"Let $X$ be {narrow} \[ {link} \]") in ("v", "c", "u")
    assert marks(MACROS + rf"Let $X$ be a random variable. Then \[ {link} \]") in ("i", "s")


def test_weights_from_a_simplex_are_not_given_any_values():
    jensen = r"\[ \left(\sum_{i=1}^n p_i a_i\right)^2 \le \sum_{i=1}^n p_i a_i^2 \]"
    assert marks(rf"Let $p \in \Delta_n$ and let $a_i$ be real numbers. Then {jensen}") == "u"


@pytest.mark.parametrize(
    ("line", "mark"),
    [
        (r"1/2 \le 1/3", "i"),
        (r"p = \frac{3}{8} = 0.75", "i"),
        (r"p = \frac{3}{8} = 0.375", "v"),
        (r"\sqrt{2} \approx 1.41", "v"),
        (r"\sqrt{2} \approx 1.48", "c"),
        (r"\sqrt{2} \approx 1.7", "u"),
    ],
)
def test_a_line_of_plain_numbers_is_judged(line, mark):
    assert marks(rf"Hence \[ {line} \]") == mark


def test_the_report_says_when_it_takes_the_sides_to_be_defined():
    report = check_solution(r"We have \[ \log(x^2) = 2\log x \]")
    assert [each.text for each in report.assumptions] == ["each side is defined"]


@pytest.mark.parametrize(
    "text",
    [
        r"Let $A \subset \mathbb{R}^n$. Then \[ A + A = 2A \]",
        r"Let $x \ge 0$. Then \[ |x| = x \quad \forall x \in \mathbb{R} \]",
        r"Let $x \ge 0$. Then \[ |x| = x \quad \text{for all real } x \]",
        r"Let $X$ be a $\mathbb{C}$-valued random variable. Then \[ \E[X^2] = \E[|X|^2] \]",
        PRODUCT % "In the second part, $X$ and $Y$ are any two random variables.",
        PRODUCT % "Now consider the general case.",
        r"Let $a = 2$. Now we double $a$. Then \[ a^2 = 2a \]",
        r"Assume $a \ge b$. If the order is reversed, \[ \max(a, b) = a \]",
    ],
)
def test_a_false_line_is_not_valid_by_a_setting_that_has_gone(text):
    assert marks(MACROS + text) in ("c", "u")


@pytest.mark.parametrize(
    "text",
    [
        r"We use the convention $0 \log 0 = 0$.",
        r"Adding the two gives \[ 0 > 2. \] So they cannot be separated.",
        r"We test whether \[ 2^{10} \le 10^3. \]",
        r"In binary, \[ 101 + 11 = 1000. \]",
        r"Let $n = 100$. Increase $n$ to $400$. Then \[ \sqrt{n} = 20. \]",
        r"The error is $12/200 \times 100 = 6\%$.",
        r"So \[ 100 \ln 20 = 100 \times 3. \]",
        r"Let $h$ be a $\{0,1\}$-valued classifier and $y \in \{0,1\}$. "
        r"Then \[ |h(x) - y| = (h(x) - y)^2. \]",
    ],
)
def test_arithmetic_that_its_author_would_defend_is_not_accused(text):
    assert marks(text) in ("c", "u")


@pytest.mark.parametrize("opening", ["So", "In particular,", "With $n = 3$,"])
def test_a_slip_in_arithmetic_is_still_invalid(opening):
    assert marks(rf"{opening} \[ 17 \cdot 3 = 41. \]") == "i"
