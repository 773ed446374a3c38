import os
import sqlite3

import pytest
from helpers import run

from tagsmith.cache import files
from tagsmith.cache.store import Store

ENTRIES = {f"key {number}": bytes([number]) * 5000 for number in range(100)}


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("TAGSMITH_CACHE", str(tmp_path))
    Store("kind", "name").put(ENTRIES.items())
    return tmp_path / "kind/name.db"


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[: len(content) // 2],
        lambda content: b"not a database" * 999,
        lambda content: content[:8192] + bytes(8192) + content[16384:],
        lambda content: content.replace(b"\x07" * 100, b"\x08" * 100, 1),
    ],
    ids=["truncated", "replaced", "zeroed pages", "a changed value"],
)
def test_damage_gives_misses_never_wrong_values_and_the_store_goes_on(path, damage):
    path.write_bytes(damage(path.read_bytes()))
    store = Store("kind", "name")
    assert store.get_many(ENTRIES).items() < ENTRIES.items()
    store.put(ENTRIES.items())
    assert store.get_many(ENTRIES) == ENTRIES


def test_it_keeps_no_write_ahead_log_which_network_drives_cannot_share(path):
    assert sqlite3.connect(path).execute("PRAGMA journal_mode").fetchone() != ("wal",)


@pytest.mark.parametrize(
    "write",
    [
        "Store('kind', 'name').put([('large', bytes(10**7))])",
        "save_arrays({'a': numpy.zeros(10**7)}, pathlib.Path('a.safetensors'))",
    ],
)
def test_a_full_disk_gets_a_message_and_loses_nothing(path, tmp_path, write):
    script = f"""
import numpy, pathlib, resource
from tagsmith.cache.store import Store
from tagsmith.core.arrays import save_arrays
from tagsmith.core.errors import plain_errors
resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))
with plain_errors():
    {write}
"""
    assert run(tmp_path, "python", "-c", script, status=1).stderr.startswith("error: can't")
    assert Store("kind", "name").get_many(ENTRIES) == ENTRIES


def test_without_change_times_an_edit_that_keeps_size_and_date_is_noticed(tmp_path, monkeypatch):
    (file := tmp_path / "a.jpg").write_text("rating 3")
    as_on_windows = os.stat(file)
    monkeypatch.setattr(files, "HAS_CHANGE_TIMES", False)
    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", lambda _: as_on_windows)
        before = files.file_state(file)
        file.write_text("rating 4")
        after = files.file_state(file)
    assert after != before
