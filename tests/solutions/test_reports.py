"""The command, its JSON and its page."""

import json
import shutil
from pathlib import Path

import pytest

from fastrates.solutions import check_solution

EXAMPLE = Path(__file__).parents[2] / "examples" / "solutions" / "intervals.tex"


def test_diagnostics_name_the_file_and_the_line(cli):
    run = cli("check-solution", EXAMPLE)
    assert run.status == 1
    assert f"{EXAMPLE}:22: invalid: false at " in run.out
    assert ": valid" not in run.out
    assert run.out.endswith(
        "8 links: 7 checked (5 valid, 1 invalid, 1 conditional), 1 not checked.\n"
    )
    assert ":14: valid: by the union bound" in cli("check-solution", EXAMPLE, "--all").out


def test_json(cli):
    record = json.loads(cli("check-solution", EXAMPLE, "--json").out)
    assert record["counts"] == {"valid": 5, "invalid": 1, "conditional": 1, "unchecked": 1}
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
    page.get_by_role("link").click()
    assert "line 22 invalid" in page.locator(":target").inner_text()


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
