"""The cache may save time, and may change nothing else."""

import pytest

from derivations import storage
from derivations.library import check_proof


@pytest.fixture
def checks(tmp_path, monkeypatch):
    """Derive through a new cache, and count how often the proof is really checked."""
    monkeypatch.setenv("FASTRATES_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(storage, "PACKAGED", tmp_path / "package")
    derivation, count = check_proof("hoeffding"), []

    def derive():
        found = storage.cached("hoeffding", lambda: count.append(1) or derivation)
        assert found == derivation
        assert found.latex() == derivation.latex()
        return len(count)

    return derive


def test_a_second_derivation_is_read_back(checks):
    assert [checks(), checks()] == [1, 1]


def test_what_a_build_stored_needs_no_cache_and_no_check(checks, tmp_path):
    checks()
    (tmp_path / "cache").rename(tmp_path / "package")
    assert checks() == 1
    assert not (tmp_path / "cache").exists()


def test_what_other_code_built_is_not_believed(checks, tmp_path, monkeypatch):
    checks()
    (tmp_path / "cache").rename(tmp_path / "package")
    monkeypatch.setattr(storage, "_code_key", lambda _: b"another version")
    assert [checks(), checks()] == [2, 2]


def test_other_code_checks_again(checks, monkeypatch):
    checks()
    monkeypatch.setattr(storage, "_code_key", lambda _: b"another version")
    assert checks() == 2


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b.replace(b"2", b"4")]
)
def test_a_damaged_entry_is_checked_again_and_mended(checks, tmp_path, damage):
    checks()
    [entry] = (tmp_path / "cache").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [checks(), checks()] == [2, 2]


def test_a_cache_that_cannot_be_written_costs_only_time(checks, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert [checks(), checks()] == [1, 2]
