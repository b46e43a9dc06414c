"""Checked theorems and lemmas kept on disk, under a key made from all the code that checked them.

A build stores the library's inside the package, and anything else goes to the user's cache. Both
only save time: an entry that is missing, stale or damaged means checking the proof again.
"""

import hashlib
import os
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import sympy
from platformdirs import user_cache_path

PACKAGED = Path(__file__).with_name("checked")

_T = TypeVar("_T")
_LEMMAS = "derivations.tactics.lemmas."  # how their names begin; no theorem's code bears on them


@cache
def _code_key(of_lemma: bool) -> bytes:
    package = Path(__file__).parent
    key = hashlib.sha256(sympy.__version__.encode())
    for source in sorted([*package.rglob("*.py"), *package.rglob("*.lark")]):
        if not (of_lemma and source.is_relative_to(package / "library")):
            key.update(source.read_bytes())
    return key.digest()


def _seal(name: str, contents: bytes) -> bytes:
    return hashlib.sha256(_code_key(name.startswith(_LEMMAS)) + name.encode() + contents).digest()


def cached(name: str, check: Callable[[], _T]) -> _T:
    """What this very code stored under a name, if it is intact, or else a fresh result."""
    folder = Path(os.environ.get("FASTRATES_CACHE") or user_cache_path("fastrates"))
    path = folder / f"{name}.derivation"
    for place in (PACKAGED / path.name, path):
        with suppress(OSError):
            stored = place.read_bytes()
            seal, contents = stored[:32], stored[32:]
            if seal == _seal(name, contents):
                return pickle.loads(contents)
    derivation = check()
    contents = pickle.dumps(derivation)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch:
            draft = Path(scratch, name)
            draft.write_bytes(_seal(name, contents) + contents)
            draft.replace(path)
    return derivation
