"""Whole commands beside version 0.1.0, which is taken from the history of this clone."""

import io
import os
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.grading import write_class
from benchmarks.harness import Table, best_time, duration
from benchmarks.processes import FOUR_PROBLEMS
from benchmarks.solutions import solution
from derivations.library import derive
from derivations.render.sheets import as_latex

RELEASE = "b9785ff"
ROOT = Path(__file__).parents[1]
JOBS = {
    "`grade`, 500 distinct answers": ("grade", "class.toml", "class.csv", "--workers=2"),
    "`check-solution`, 20 pages of chains": ("check-solution", "pages.tex"),
    "`check-solution`, the course's solutions": ("check-solution", "course.tex"),
}


def _run(program: Path, folder: Path, arguments: tuple[str, ...]) -> None:
    name = "release" if program != ROOT else "today"
    settings = {"PYTHONPATH": str(program), "FASTRATES_CACHE": str(folder / f"{name}-cache")}
    output = ["-o", f"{name}-grades"] if arguments[0] == "grade" else []
    command = [sys.executable, "-m", "fastrates", *arguments, *output]
    run = subprocess.run(command, cwd=folder, env=os.environ | settings, capture_output=True)
    if run.returncode not in (0, 1, 3):  # Those are verdicts.
        raise RuntimeError(run.stderr.decode())


def tables() -> Iterator[Table]:
    with TemporaryDirectory() as name:
        folder, rows = Path(name), []
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder / "release", filter="data")
        write_class(folder, seed=0)
        (folder / "pages.tex").write_text(solution(20), encoding="utf-8")
        (folder / "course.tex").write_text(
            as_latex([*map(derive, FOUR_PROBLEMS)]), encoding="utf-8"
        )
        for job, arguments in JOBS.items():
            # The better of two runs has its theorems in the cache.
            runs = (partial(_run, x, folder, arguments) for x in (folder / "release", ROOT))
            before, now = (best_time(run, repeat=2) for run in runs)
            rows.append([job, duration(before), duration(now), f"{before / now:.1f}x"])
    yield Table("Beside version 0.1.0", ["Command", "0.1.0", "Now", "Ratio"], rows)
