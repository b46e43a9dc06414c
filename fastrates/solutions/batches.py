"""Several solutions, or a long one, on all cores."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from derivations.errors import InputError
from fastrates.solutions.judging.judge import separate_runs
from fastrates.solutions.report import Report
from fastrates.solutions.solution import Judged, Solution, check_solution
from numerics.execution import open_executor, ordered_map

DOCUMENTS = (".tex", ".md", ".markdown", ".rmd", ".qmd", ".ipynb")
_FEWEST_LINKS = 80  # that are worth the start of a worker
_SHORTEST_RUN = 8


def documents(paths: Sequence[Path]) -> list[Path]:
    """Some files, with each folder replaced by the documents in it that are not hidden."""
    found = []
    for path in paths:
        inside = [
            x
            for x in sorted(path.rglob("*"))
            if x.suffix.lower() in DOCUMENTS
            and x.is_file()
            and not any(part.startswith(".") for part in x.relative_to(path).parts)
        ]
        if path.is_dir() and not inside:
            raise InputError(f"{path} holds no file that ends in {', '.join(DOCUMENTS)}")
        found += inside or [path]
    return list(dict.fromkeys(found))


def check_solutions(
    paths: Sequence[Path], assume: Sequence[str] = (), integers: Sequence[str] = ()
) -> list[Report]:
    """A file that another includes is reported there, where its macros and ranges are known."""
    if len(paths) == 1:
        return [_in_runs(paths[0], tuple(assume), tuple(integers))]
    check = partial(check_solution, assume=assume, integers=integers)
    with open_executor() as executor:
        reports = list(ordered_map(executor, check, paths, len(paths), "Checking solutions"))
    read = {
        x.resolve(): {y.resolve() for y in r.files} for x, r in zip(paths, reports, strict=True)
    }
    return [
        report
        for own, report in zip(map(Path.resolve, paths), reports, strict=True)
        if not any(own in files and other not in read[own] for other, files in read.items())
    ]


def _in_runs(path: Path, assume: tuple[str, ...], integers: tuple[str, ...]) -> Report:
    solution = Solution(path, assume, integers)
    runs = separate_runs(solution.steps, _SHORTEST_RUN)
    workers = min(len(solution.steps) // _FEWEST_LINKS * 2, len(runs), os.cpu_count() or 1)
    if workers < 2 or not path.is_file():  # A pipe is read once.
        return solution.report([solution.judge(slice(None))])
    judge = partial(_judged_in_a_worker, path, assume, integers, solution.digest)
    with open_executor(workers) as executor:
        found = [*ordered_map(executor, judge, runs, len(runs), "Checking links")]
    return solution.report([x or solution.judge(run) for x, run in zip(found, runs, strict=True)])


def _judged_in_a_worker(
    path: Path, assume: tuple[str, ...], integers: tuple[str, ...], digest: bytes, run: slice
) -> Judged | None:
    """Each worker reads the document for itself, once, and gives it back if it has changed."""
    with suppress(InputError, OSError):
        if (solution := _read(path, assume, integers)).digest == digest:
            return solution.judge(run)
    return None


_read = lru_cache(maxsize=1)(Solution)
