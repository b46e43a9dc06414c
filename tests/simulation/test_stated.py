"""Theorems that have no experiment are simulated from their statements."""

import itertools
import json
import shlex
from contextlib import suppress
from pathlib import Path
from random import Random

import numpy as np
import pytest
from scipy import stats

from derivations.errors import InputError
from derivations.kernel.syntax import expectation, forall, norm, past, prod
from derivations.kernel.terms import substitute, variable
from derivations.library import derive
from numerics.models import World
from numerics.simulation import Pick, Status, simulate
from numerics.simulation.claim import Claim
from numerics.simulation.compiled import Stage
from numerics.simulation.families import family_for
from numerics.simulation.stated import StatedFamily
from numerics.simulation.stated.proofs import is_proved
from tests.simulation import statements

PROOFS = Path(__file__).parents[2] / "examples" / "proofs"
ERM, INTERVAL, NEARLY = (
    PROOFS / f"{x}.py" for x in ("erm", "chebyshev_interval", "approximate_erm")
)
COIN = {"D": [1, 1], "X": [0, 1]}


@pytest.mark.parametrize("path", sorted(PROOFS.glob("*.py")), ids=lambda path: path.stem)
def test_an_example_proof_holds_with_no_sampler(path):
    simulation = simulate(path, n=[10, 30], trials=2000)
    assert simulation.status is Status.HOLDS
    assert simulation.plot().axes[0].get_ylabel()


@pytest.mark.parametrize("state", statements.COURSE, ids=lambda state: state.__name__)
def test_a_later_theorem_holds_and_a_false_bound_for_it_is_violated(state):
    theorem = state()
    simulation = simulate(theorem, n=5, trials=3000)
    assert simulation.status is Status.HOLDS, simulation
    (row,) = simulation.rows
    false = "0" if simulation.claim.inside else f"{row.value - abs(row.value) / 2:.9f} - 10^-9"
    again = simulate(theorem, n=5, trials=3000, bound=false, **row.parameters)
    assert again.status is Status.VIOLATED, again


@pytest.mark.parametrize(("theorem", "has_ties"), [(ERM, True), (NEARLY, True), ("hedge", False)])
def test_a_report_says_how_ties_are_broken_if_a_member_is_picked(theorem, has_ties):
    assert ("a tie goes to the first" in simulate(theorem, n=3, trials=10).setting()) == has_ties


def test_hedge_is_the_real_algorithm():
    losses = np.random.default_rng(0).integers(0, 2, (41, 3))
    weights = np.exp(-np.sqrt(8 * np.log(3) / 40) * (losses[1:].cumsum(0) - losses[1:]))
    regret = ((weights * losses[1:]).sum(1) / weights.sum(1)).sum() - losses[1:].sum(0).min()
    parts = {"ell": lambda t, k: losses[np.clip(t, 0, 40), k]}
    (row,) = simulate("hedge", n=40, K=3, parts=parts).rows
    assert row.exact == pytest.approx(regret)


def test_ucb_is_the_real_algorithm():
    rewards, rounds = np.array([[0, 0.5, 1], [0.2, 0.2, 0.8]]), 7
    regrets = []
    for draws in itertools.product(range(3), repeat=rounds - 1):
        seen = [[], []]
        for t in range(1, rounds + 1):
            hopes = [np.mean(x) + np.sqrt(2 * np.log(t) / len(x)) if x else 99 for x in seen]
            arm = np.argmax(np.round(hopes, 12))
            seen[arm].append(rewards[arm, draws[len(seen[arm])]])
        regrets.append(0.1 * len(seen[1]))
    (row,) = simulate("ucb", n=rounds, model=0, parts={"D": [1, 1, 1], "X": rewards}).rows
    assert row.estimate == pytest.approx(np.mean(regrets), rel=0.003)


def test_exp3_plays_its_arms_with_their_true_chances():
    rate = np.sqrt(np.log(2) / 2)
    after_a_loss = 1 / (1 + np.exp(2 * rate))
    (row,) = simulate("exp3", n=2, K=2, model=0, parts={"ell": lambda t, k: k}).rows
    assert row.estimate == pytest.approx(1 / 2 + (after_a_loss + 1 / 2) / 2, rel=0.01)


def test_a_gaussian_projection_has_its_chi_square_tails():
    job = {"k": 30, "epsilon": 0.5, "model": 0, "parts": {"x": [[0, 0, 0], [1, 2, -2]]}}
    (row,) = simulate("johnson-lindenstrauss", **job).rows
    assert row.interval[0] < stats.chi2.cdf(15, 30) + stats.chi2.sf(45, 30) < row.interval[1]


def test_a_letter_is_moved_to_the_end_of_its_range():
    simulation = simulate("efron-stein", n=20, trials=10, parts={"D": [1, 1]})
    assert (simulation.status, simulation.worst_ratio) == ("holds", pytest.approx(1, rel=0.03))


@pytest.mark.parametrize(
    ("name", "slip"),
    [
        ("azuma", "exp(-8 epsilon^2/(n c^2))"),
        ("ville", "mu/(4 epsilon)"),
        ("online-gradient-descent", "D G/2"),
    ],
)
def test_a_hypothesis_about_all_times_or_vectors_is_proved_so_a_slip_is_violated(name, slip):
    assert simulate(name, n=8, bound=slip, worst_case=True).status is Status.VIOLATED


def test_no_proof_is_found_of_what_fails_at_a_later_time_or_a_longer_vector():
    wealth = prod((statements.s, 1, statements.t), statements.X(statements.stream[statements.s]))
    u = variable("u", statements.SPACE)
    world = World().weigh(statements.D, [1, 1]).fix(statements.X, [0.5, 1.5])
    stage, later = (
        Stage(world, frozenset(), 5),
        substitute(wealth, {statements.t: statements.t + 1}),
    )

    def always(claim):
        return forall(statements.t, statements.stream, (statements.t >= 0) >> claim)

    forecast = expectation(statements.stream, later, past(statements.t))
    true = [always(forecast <= wealth), always(wealth >= 0), forall(u, norm(u) <= 1 + norm(u) ** 2)]
    false = [always(later <= wealth), always(wealth <= 10**9), forall(u, norm(u) <= 10**9)]
    assert [is_proved(x, stage) for x in true + false] == [True] * 3 + [False] * 3


def test_a_statement_that_sees_only_counts_reaches_a_billion():
    (row,) = simulate(INTERVAL, n=10**9, trials=2000, v=0.25, parts=COIN).rows
    assert row.exact == pytest.approx(1.96 * 0.5 / 10**4.5, rel=1e-3)


@pytest.mark.parametrize(
    ("path", "options"),
    [
        (ERM, ["--drop", "bounded"]),
        (INTERVAL, ["--bound", "sqrt(v/n)"]),
        (INTERVAL, ["--drop", "variance"]),
    ],
)
def test_the_search_breaks_a_slip_and_its_command_shows_it_again(cli, path, options):
    found = json.loads(cli("simulate", path, "--worst-case", *options, "--json").out)
    again = json.loads(cli(*shlex.split(found["commands"][0])[1:], "--json").out)
    assert found["status"] == again["status"] == "violated"
    assert found["rows"][0]["exact"] == again["rows"][0]["exact"]


def test_the_search_leaves_a_true_bound_standing(monkeypatch):
    monkeypatch.setattr(StatedFamily, "attempts", 40)
    simulation = simulate(PROOFS / "frequencies.py", worst_case=True)
    assert (simulation.status, 0.5 < simulation.worst_ratio <= 1) == (Status.HOLDS, True)


def test_a_seed_gives_the_same_rows_on_any_number_of_workers():
    job = {"n": 40, "trials": 20_000, "model": 4}
    assert simulate(statements.random_hedge(), **job, workers=2) == simulate(
        statements.random_hedge(), **job
    )


def test_a_hypothesis_that_was_only_sampled_allows_no_violation():
    job = {"bound": "0", "epsilon": 0.1, "c": 1, "parts": {"D": [1, 1], "F": lambda S: S.sum()}}
    small, large = simulate("mcdiarmid", n=[5, 25], trials=500, **job).rows
    assert (small.status, large.status) == (Status.VIOLATED, Status.INCONCLUSIVE)


@pytest.mark.parametrize(("v", "status"), [(1, "holds"), (0.5, "hypothesis-false")])
def test_a_users_law_has_the_hypotheses_checked_on_it(v, status):
    (row,) = simulate(INTERVAL, n=50, trials=2000, v=v, parts={"X": stats.norm(3, 1)}).rows
    assert (row.status, row.false_hypotheses) == (status, () if v == 1 else ("variance",))
    assert row.estimate == pytest.approx(1.96 / 50**0.5, rel=0.1)


@pytest.mark.parametrize(
    ("choice", "status"), [(np.argmin, "holds"), (np.argmax, "hypothesis-false")]
)
def test_a_users_algorithm_has_the_hypotheses_checked_on_it(choice, status):
    parts = {
        "D": {0: 0.4, 1: 0.6},
        "ell": lambda h, z: h != z,
        "A": lambda S: choice([np.mean(h != S) for h in (0, 1)]),
    }
    (row,) = simulate(NEARLY, n=9, trials=500, gamma=0, card_H=2, parts=parts).rows
    assert (row.status, row.exact) == (status, pytest.approx(0.2))


def test_a_part_receives_the_bounds_variables(cli, tmp_path):
    (tmp_path / "parts.py").write_text(
        "parts = {'D': lambda n, delta: {0: 1 - delta / n, 1: delta / n}, 'X': lambda z, v: v * z}"
    )
    options = ["--parts", tmp_path / "parts.py", "--n", 10, "--v", 2, "--delta", 0.5, "--json"]
    record = json.loads(cli("simulate", INTERVAL, *options).out)
    assert record["rows"][0]["exact"] == pytest.approx(2 * 0.05)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"parts": {"Q": [1]}}, "no one part Q; it has D, X"),
        ({"parts": [1]}, "must be a dictionary"),
        ({"parts": "absent.py"}, "absent.py"),
        ({"parts": {"D": [1, -1]}}, "no negative weight"),
        ({"parts": {"D": "fair"}}, "reading the law of D"),
        ({"parts": {"D": [1, 1], "X": [1, 2, 3]}}, "3 values are given"),
        ({"parts": {"D": [1, 1], "X": {0: 1}}}, "given twice"),
        ({"parts": {"X": lambda z: 1 / 0}}, "X failed: ZeroDivisionError"),
        ({"parts": {"X": lambda z: [1, 2]}}, "which is not in"),
        ({"parts": {"X": lambda z, v: v}}, "asks for v"),
        ({"delta": 2}, "fail the hypothesis"),
        ({"drop": "bounded"}, "can do without: variance"),
        ({"sigma": 1}, "no parameter sigma"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_faulty_model_is_explained(options, message):
    with pytest.raises(InputError, match=message):
        simulate(INTERVAL, n=9, trials=50, **options)


@pytest.mark.parametrize("name", ["azuma", "hedge"])
def test_a_trial_that_is_too_large_is_refused(name):
    with pytest.raises(InputError, match="would"):
        simulate(name, n=10**9, model=2)


def test_hypotheses_that_no_world_meets_are_reported():
    given = {"high": statements.mu >= 2, "bounded": statements.in_unit}
    with pytest.raises(InputError, match="no model of the hypotheses was found"):
        simulate(statements.stated("empty", statements.mu <= 1, **given))


def test_a_premise_inside_the_claim_is_checked_like_a_hypothesis():
    theorem = statements.stated("supposing", statements.in_unit >> (statements.mu <= 1))
    (row,) = simulate(theorem, parts={"X": {5: 1}}).rows
    assert (row.status, row.false_hypotheses) == (Status.HYPOTHESIS_FALSE, ("premise",))


def test_a_search_keeps_to_small_samples_once_a_large_one_has_proved_costly():
    family = family_for(Claim.of(derive("fano")))

    def largest():
        pick = Pick(family.parameters, frozenset(), {"model": 0, "M": 4}, Random(0), {"n": 1})
        family.explore(pick)
        return pick.values

    first = largest()
    assert first["n"] == 100_000
    with suppress(InputError):
        family.build(**first)
    assert largest()["n"] == 300
