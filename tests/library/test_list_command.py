import json
import subprocess
import sys

import pytest

import fastrates as fr


def test_it_names_every_theorem_without_loading_sympy():
    script = "import atexit, sys; atexit.register(lambda: print('sympy' in sys.modules))"
    script += "; from fastrates.cli import main; main(['list'])"
    listing = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert set(fr.theorems()) <= set(listing)
    assert listing[-1] == "False"


def test_each_theorem_stands_under_its_topic(cli):
    sections = {part.partition(":")[0]: part for part in cli("list").out.split("\n\n")}
    assert [topic for topic, text in sections.items() if "  azuma " in text] == ["Martingales"]
    assert "  two-constants " in sections["Lower bounds"]


@pytest.mark.parametrize(
    ("search", "found", "left_out"),
    [
        (["Hoeffding's inequality"], "hoeffding/two-sided", "markov"),
        (["Efron\N{EN DASH}Stein"], "efron-stein", "mcdiarmid"),
        (["mcd"], "mcdiarmid", "efron-stein"),
        (["lower", "bounds", "threshold"], "threshold-lower-bound", "two-constants"),
        (["supermartingales"], "ville", "azuma"),
    ],
)
def test_a_search_keeps_what_has_every_word(cli, search, found, left_out):
    names = [each["name"] for each in json.loads(cli("list", *search, "--json").out)["questions"]]
    assert found in names
    assert left_out not in names


@pytest.mark.parametrize(
    ("search", "advice"),
    [("hoefding", "did you mean hoeffding?"), ("zzz", "shows them all"), ("azuma vc", "try fewer")],
)
def test_a_search_that_finds_nothing_says_what_to_try(cli, search, advice):
    run = cli("list", search)
    assert (run.status, run.out) == (2, "")
    assert advice in run.err
