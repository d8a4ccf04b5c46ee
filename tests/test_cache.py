"""Keeping the cache bounded."""

import os
import subprocess
import time

from limonite.base.installation import cache_root
from limonite.query import Layer
from limonite.query.housekeeping import remove_old_layers, trim

HOUR = 3600
DAY = 24 * HOUR


def age(path, seconds):
    os.utime(path, (time.time() - seconds,) * 2)


def names_in(folder):
    return {path.name for path in folder.iterdir()}


def test_layers_go_when_they_are_idle_or_too_many(tmp_path, monkeypatch):
    monkeypatch.setenv("LIMONITE_CACHE", str(tmp_path))
    kept = {"names-a": 0, "names-b": DAY, "names-c": 2 * DAY, "photos-a": 99 * DAY}
    kept |= {f"meaning-{version}": 60 for version in "abcd"}  # perhaps in use
    for name, seconds in (kept | {"names-d": 3 * DAY, "code-a": 31 * DAY}).items():
        (folder := tmp_path / f"{name}-0123abcd").mkdir()
        (folder / "store.sqlite").touch()
        age(folder, seconds)
    remove_old_layers()
    assert names_in(tmp_path) == {f"{name}-0123abcd" for name in kept}


def test_the_least_used_files_go_but_not_those_in_use(tmp_path):
    for hours in range(6):
        (tmp_path / str(hours)).write_bytes(bytes(10))
        age(tmp_path / str(hours), hours * HOUR + 60)
    assert not trim(tmp_path, 60)
    assert trim(tmp_path, 50)
    assert names_in(tmp_path) == {"0", "1"}
    trim(tmp_path, 0)
    assert names_in(tmp_path) == {"0"}


def test_clean_removes_only_what_the_compiler_made(limonite, tmp_path):
    cache = tmp_path / "cache"
    layers = [f"{layer}-01-0123abcd" for layer in Layer]
    for name in [*layers, "incremental", "rust-src-1.2", "mine"]:
        (cache / name / "inner").mkdir(parents=True)
    assert limonite("sysroot", "--clean", env={"LIMONITE_CACHE": cache}).returncode == 0
    assert names_in(cache) == {"mine"}


def test_code_whose_pack_is_gone_is_compiled_again(library, limonitec, tmp_path):
    # The length makes instances that no other test, and no earlier run, has put in a pack.
    length = 100_000 + int.from_bytes(os.urandom(2))
    source = f'fn main() {{ print!("{{}}", std::convert::identity([0u8; {length}]).len()); }}'
    cache = cache_root()
    packs, mark = "code-*/packs/*.o", length.to_bytes(4, "little")
    before = set(cache.glob(packs))
    for _ in range(2):
        assert limonitec("-", stdin=source).returncode == 0
        assert subprocess.check_output([tmp_path / "rust_out"], text=True) == str(length)
        made = {pack: pack.read_bytes() for pack in set(cache.glob(packs)) - before}
        (own,) = [pack for pack, code in made.items() if b"identity" in code and mark in code]
        own.unlink()


def test_a_generic_constant_that_fails_is_not_kept(library, build):
    source = "fn main() { std::alloc::Layout::new::<[u64; usize::MAX / 4]>(); }"
    first = build("main", source, succeeds=False)
    assert "too large" in first
    assert build("main", source, succeeds=False) == first
