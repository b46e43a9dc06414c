"""The command, its JSON and its page."""

import json
import os
import shutil
from pathlib import Path

import pytest

import fastrates as fr
import fastrates.testing
from fastrates.solutions import batches, check_solution
from fastrates.solutions.judging.judge import separate_runs
from fastrates.solutions.solution import Solution

EXAMPLE = Path(__file__).parents[2] / "examples" / "solutions" / "intervals.tex"


def test_diagnostics_name_the_file_and_the_line(cli):
    run = cli("check-solution", EXAMPLE)
    assert run.status == 1
    assert f"{EXAMPLE}:22: invalid: false at " in run.out
    assert ": valid" not in run.out
    assert run.out.endswith(
        "8 links: 7 checked (5 valid, 1 invalid, 1 conditional), 1 not checked.\n"
    )
    assert ":14: valid: proved in the kernel" in cli("check-solution", EXAMPLE, "--all").out


def test_json(cli):
    record = json.loads(cli("check-solution", EXAMPLE, "--json").out)
    counts = {"valid": 5, "invalid": 1, "suspect": 0, "conditional": 1, "unchecked": 1}
    assert record["counts"] == counts
    (wrong,) = [link for link in record["links"] if link["status"] == "invalid"]
    assert (wrong["line"], sorted(wrong["counterexample"])) == (22, ["delta", "epsilon", "m"])


@pytest.mark.parametrize(
    ("text", "options", "status"),
    [
        (r"$x \cdot x = x^2 \le x$", ["--assume", "0 < x < 1"], 0),
        (r"$x \cdot x = x^2 \le x$", ["--assume", "x > 0"], 1),
        (r"$x \cdot x = x^2 \le x$", ["--assume", "x >"], 2),
        (r"$x \cdot x = x^2 \le x$", [], 3),
        (r"$2m \le 2^m$", ["--assume", "m >= 1", "--integer", "m"], 0),
        (r"$1 + 1 = 2$ \input{missing}", [], 3),
        ("No mathematics.", [], 3),
    ],
)
def test_exit_status(cli, tmp_path, text, options, status):
    (path := tmp_path / "work.tex").write_text(text)
    run = cli("check-solution", path, *options)
    assert run.status == status
    assert "correct" not in run.out


def test_bad_files(cli, tmp_path):
    (binary := tmp_path / "work.pdf").write_bytes(b"%PDF-1.5\n\xe2\xe3\0")
    for path in (binary, tmp_path / "missing.tex", tmp_path):
        run = cli("check-solution", path)
        assert run.status == 2
        assert path.name in run.err


def test_the_report_never_replaces_an_input(cli, tmp_path):
    shutil.copy(EXAMPLE, source := tmp_path / "work.html")
    assert cli("check-solution", source, "-o", source).status == 2
    assert cli("check-solution", source, "-o", tmp_path / "work.tex").status == 2
    assert source.read_bytes() == EXAMPLE.read_bytes()


def test_the_page_in_a_browser(cli, page, tmp_path):
    marked_up = r"\[ \text{<script>document.title = 1</script>} + \href{x}{y} = 1 + f(x) \]"
    source, output = tmp_path / "work.tex", tmp_path / "report.html"
    source.write_text(EXAMPLE.read_text().replace(r"\end{document}", marked_up))
    cli("check-solution", source, "-o", output)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(output.as_uri())
    assert requests == [output.as_uri()]
    assert page.locator("script, math [href]").count() == 0
    assert page.locator(".link").count() == page.locator(".link math").count() == 9
    fraction = page.locator(".invalid mfrac").first
    top, bottom = (fraction.locator("> *").nth(k).bounding_box() for k in (0, 1))
    assert top["y"] < bottom["y"]
    [shown] = page.locator(".link:visible").all_inner_texts()
    assert "line 22 invalid" in shown
    page.get_by_text("5 valid", exact=True).click()
    assert page.locator(".link:visible").count() == 6


def test_jupyter_shows_typeset_links():
    shown = check_solution("$1 + 1 = 3$")._repr_html_()
    assert "<math" in shown
    assert 'class="link invalid"' in shown
    assert "<html" not in shown


def test_control_characters_do_not_reach_the_terminal():
    assert "\x1b" not in str(check_solution("\\[ f(\x1b[2J x) + 1 = g(x) \\] \\input{\x1b[2J}"))


def test_a_page_does_not_show_the_folder(tmp_path):
    (tmp_path / "part.tex").write_text(r"For $n > 0$, \[n + n = 2n\]")
    (tmp_path / "main.tex").write_text(r"\[x + x = 2x\] \input{part} \input{missing}")
    page = check_solution(tmp_path / "main.tex").html()
    assert "<h1>main.tex</h1>" in page
    assert "part.tex:1" in page
    assert tmp_path.name not in page


SLIP = r"Swapping the two, \[ E[\max_h Z_h] \le \max_h E[Z_h] \]"


def test_a_suspect_link_fails_until_it_is_accepted(cli, tmp_path):
    (path := tmp_path / "work.tex").write_text(f"$1 + 1 = 2$.\n{SLIP}")
    run = cli("check-solution", path, "--no-strict")
    assert run.status == 1
    assert run.out.startswith(f"{path}:2: suspect: ")
    assert "\n    outcome " in run.out
    with pytest.raises(AssertionError, match="holds with ≥"):
        fastrates.testing.assert_no_invalid_link(path)
    for accepted in (f"{SLIP} % fastrates: accept", f"% fastrates: accept\n{SLIP}"):
        path.write_text(f"$1 + 1 = 2$.\n{accepted}")
        assert cli("check-solution", path, "--no-strict").status == 0
    path.write_text(f"{SLIP} % fastrates: accept\n{SLIP}\n$1 + 1 = 3$ % fastrates: accept")
    assert [link.line for link in check_solution(path).mistakes] == [2, 3]


def test_a_folder_is_checked_with_each_file_once(cli, tmp_path):
    (tmp_path / "main.tex").write_text(r"Let $0 < x < 1$. \input{part}")
    (tmp_path / "part.tex").write_text(r"Then $x \cdot x = x^2 \le x$.")
    (tmp_path / "notes.md").write_text("$1 + 1 = 3$")
    (tmp_path / ".draft.md").write_text("$1 + 1 = 4$")
    run = cli("check-solution", tmp_path, "--json")
    reports = json.loads(run.out)["reports"]
    assert run.status == 1
    found = [(Path(x["file"]).name, [link["status"] for link in x["links"]]) for x in reports]
    assert found == [("main.tex", ["valid", "valid"]), ("notes.md", ["invalid"])]
    assert cli("check-solution", tmp_path, "-o", tmp_path / "report.html").status == 2


def test_a_baseline_notices_a_link_that_is_no_longer_checked(cli, tmp_path):
    paper, baseline = tmp_path / "paper.tex", tmp_path / "checked.json"
    text = "\\[ f(x) + 1 = g(x) \\]\n\\[ x + x = 2x \\]"
    paper.write_text(text)
    command = "check-solution", paper, "--no-strict", "--baseline", baseline
    assert cli(*command).status == 2
    assert cli(*command, "--update").status == 0
    paper.write_text("New words.\n\n" + text.replace("x + x = 2x", "y + y = 2y"))
    assert cli(*command).status == 0
    paper.write_text(text.replace("2x", "h(x)"))
    run = cli(*command)
    assert (run.status, run.out.count(": lost: ")) == (1, 1)
    assert f"{paper}:2: lost: " in run.out
    baseline.write_text("[]")
    assert "is not a baseline" in cli(*command).err


def test_a_long_solution_has_the_same_report_on_several_cores(tmp_path, monkeypatch):
    part = r"""\section{Part @} Let $x > @$. Then \[ (x + @)^2 \ge x^2 + @ = x^2 + @ + 1. \]
        We know that \[ F(x) \le G(x) \le @, \] and so \[ 2F(x) \le 2G(x) \le 2 \cdot @. \]"""
    filler = "Nothing happens. " * 20
    path = tmp_path / "long.tex"
    path.write_text("".join(part.replace("@", str(k)) + filler for k in range(1, 5)))
    monkeypatch.setattr(batches, "_FEWEST_LINKS", 8)
    monkeypatch.setattr(batches, "_SHORTEST_RUN", 1)
    runs = separate_runs(Solution(path, (), ()).steps, 1)
    assert 4 <= len(runs) < 12  # The later chains of a part rest on its earlier ones.
    [report] = batches.check_solutions([path])
    assert report.record() == fr.check_solution(path).record()
    assert {"valid", "invalid", "conditional"} <= {link.status for link in report.links}


@pytest.fixture
def long_text(monkeypatch):
    """Two parts, the second of them false, which are judged on separate cores."""
    monkeypatch.setattr(batches, "_FEWEST_LINKS", 1)
    monkeypatch.setattr(batches, "_SHORTEST_RUN", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    return r"\[ 2 + 3 = 5. \] " + "Nothing happens. " * 20 + r"\[ 3 + 4 = 8. \]"


def test_a_long_solution_is_read_whole_from_a_pipe(long_text):
    reading, writing = os.pipe()
    with os.fdopen(reading):
        with os.fdopen(writing, "w") as pipe:
            pipe.write(long_text)
        [report] = batches.check_solutions([Path(f"/dev/fd/{reading}")])
    assert [link.status for link in report.links] == ["valid", "invalid"]


def test_a_file_saved_during_its_check_is_judged_as_it_was_read(long_text, tmp_path, monkeypatch):
    path, start = tmp_path / "long.tex", batches.open_executor

    def saving_first(workers):
        path.write_text("Nothing is left.")
        return start(workers)

    path.write_text(long_text)
    monkeypatch.setattr(batches, "open_executor", saving_first)
    [report] = batches.check_solutions([path])
    assert [link.status for link in report.links] == ["valid", "invalid"]
