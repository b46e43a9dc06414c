"""A false statement gets a small model that really breaks it, and a true one never does."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fastrates as fr
from derivations.kernel import syntax as s
from derivations.kernel.instances import Instance
from derivations.kernel.normal import normal
from derivations.kernel.sorts import Law
from derivations.kernel.terms import term, variable
from fastrates.testing import assert_no_countermodel
from numerics.models import Evaluator, unmet
from tests.models.letters import D, H, S, X, Y, c, f, h, i, loss, t, x, y, z
from tests.models.statements import TWINS, E

QUICK = 15_000


@pytest.mark.parametrize("name", TWINS)
def test_a_mistake_is_refuted_in_a_small_model_and_its_twin_is_not(name):
    false, true, assume = TWINS[name]
    world = fr.falsify(false, assume).model.world
    assert unmet([false, *assume], world) == {false: False} or name == "every member"
    assert max(world.sizes.values(), default=1) <= 2
    twin = fr.falsify(true, assume, steps=2 * QUICK)
    assert (twin.status, twin.model) == ("survived", None)
    assert twin.models > 0


def test_the_printed_table_is_the_evidence():
    result = fr.falsify(TWINS["the mean of a maximum"][0])
    [(_, *rows)] = result.model.tables
    p, xs, ys = ([Fraction(entry) for entry in row[1:]] for row in rows)

    def mean(values):
        return sum(w * value for w, value in zip(p, values, strict=True))

    left, right = mean(map(max, xs, ys)), max(mean(xs), mean(ys))
    assert left > right
    assert result.sides == (str(left), str(right))
    assert p == [Fraction(1, 2)] * 2
    assert {*xs, *ys} <= {-1, 0, 1}


def test_sides_keep_the_order_in_which_they_were_written():
    assert fr.falsify(term(1) >= 2).sides == ("1", "2")
    assert fr.falsify((x <= x) & (x + 1 <= x), [x.eq(5)]).sides == ("6", "5")


@pytest.mark.parametrize(
    ("statement", "assume"),
    [
        ((x / x).eq(1), []),
        (s.sqrt(x) >= 0, []),
        (s.log(x) <= x, []),
        (x > 0, [c.eq(s.log(x))]),
        (s.exp(s.log(x)).eq(x), [x > 0]),
        (s.exp(-1000 - x**2) > 0, []),
        (s.position(s.argmin(h, term(0))).eq(1), [s.size(H).eq(2)]),
        (s.supremum(h, 1, where=c > 0).eq(1), []),
        (s.supremum(x, x) <= 0, []),
        (s.supremum(x, -((1000 * x - 1) ** 2)) >= 0, []),
        (s.exists(t, t**2 > 10**6), []),
        (s.exists(x, (1000 * x).eq(c)), []),
        (c <= 0, [s.forall(x, (1000 * x - 1) ** 2 >= c)]),
        (f(0).eq(0), [s.forall(x, f(x / 1000) ** 2 <= (x / 1000) ** 2)]),
    ],
    ids=repr,
)
def test_nothing_unspecified_rounded_or_merely_sampled_is_evidence(statement, assume):
    assert fr.falsify(statement, assume, steps=QUICK).status == "survived"


def test_a_name_for_one_of_several_minimisers_is_shown_as_open():
    k = variable("k", H)
    result = fr.falsify(c > 0, [k.eq(s.argmin(h, term(0))), s.size(H) >= 2])
    assert result.model.values["k"] == "?"


def test_a_quantified_letter_is_not_confused_with_a_free_one():
    assert fr.falsify(s.forall(x, x > 0), [x > 0]).status == "refuted"
    assert fr.falsify(s.forall(x, (x > 1) >> (x > 0)), [x < 0], QUICK).models > 0


def test_the_answer_depends_neither_on_spelling_nor_on_earlier_calls():
    false, _, assume = TWINS["a centred variable"]
    other = Law("Q")
    w = variable("w", other)
    renamed = Instance({D: other}, {X: s.define("", w, s.random_variable("A", other)(w))})
    first, second = fr.falsify(false, assume), fr.falsify(renamed(false), map(renamed, assume))
    assert (first.sides, first.models) == (second.sides, second.models)
    assert fr.falsify(false, assume) == first


def test_the_assertion_needs_models_and_shows_the_one_that_breaks_it():
    assert_no_countermodel(E(X(z)) ** 2 <= E(X(z) ** 2))
    with pytest.raises(AssertionError, match="probability  1/2  1/2"):
        assert_no_countermodel(E(X(z) * Y(z)).eq(E(X(z)) * E(Y(z))))
    with pytest.raises(AssertionError, match="nothing was tested"):
        assert_no_countermodel(x > 0, [x > y, y > x])
    with pytest.raises(TypeError, match="status"):
        assert fr.falsify(x > 0)


def compounds(parts):
    unary = [s.exp, s.log, s.sqrt, s.floor, abs, E, lambda a: 1 / a, lambda a: s.greatest(h, a)]
    unary += [lambda a: s.expectation(S, s.mean(i, a)), lambda a: s.supremum(x, a, x**2 <= 1)]
    binary = [lambda a, b: a - b, lambda a, b: a * b, lambda a, b: s.indicator(a <= b)]
    return st.builds(lambda g, a: g(a), st.sampled_from(unary), parts) | st.builds(
        lambda g, a, b: g(a, b), st.sampled_from(binary), parts, parts
    )


terms = st.recursive(
    st.sampled_from([x, c, term(2), X(z), X(S[i]), loss(h, z), f(c)]), compounds, max_leaves=5
)


@settings(max_examples=40)
@given(terms)
def test_a_rearrangement_is_never_refuted(a):
    assert fr.falsify(a.eq(normal(a)), steps=2000).status == "survived"


@settings(max_examples=40)
@given(terms, terms, terms)
def test_a_countermodel_stands_however_the_unspecified_is_fixed(a, b, premise):
    result = fr.falsify(a <= b, [premise > 0], steps=2000)
    if result.model is not None:
        at = Evaluator(result.model.world, lenient=True)
        assert at.value(a <= b) is not True
        assert at.value(premise > 0) is not False


def test_a_whole_exponent_may_have_a_negative_base():
    whole = ["n >= 1", "n integer"]
    assert fr.falsify("(1 - x)^n <= exp(-n x)", ["x >= 0", *whole]).status == "refuted"
    assert fr.falsify("x^n >= 0", whole).status == "refuted"
    assert fr.falsify("x^(2n) >= 0", whole).status == "survived"
    assert fr.falsify("x^(n + 1) = x x^n", whole).status == "survived"


def test_a_range_in_words_is_refused_with_what_to_write():
    with pytest.raises(fr.InputError, match="write 'n is a positive integer' as a formula"):
        fr.falsify("n >= 1", ["n is a positive integer"])
