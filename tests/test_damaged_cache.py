"""A cache that is damaged, incomplete or read-only gives the same programs."""

import pickle
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from limonite.base.ids import DefKind, def_id
from limonite.base.installation import cache_root
from limonite.base.sharing import SharedObjects
from limonite.base.source import LibraryFile, checksum_of
from limonite.base.span import ROOT
from limonite.codegen.llvm.download import llvm_library
from limonite.driver.library.rust_src import library_source
from limonite.query import Layer
from limonite.query.store import Decoder, Store, encode
from limonite.query.versions import layer_folder

VALUES = {f"key {number}": f"value {number}" * (number % 90) for number in range(300)}


def open_store(path):
    return Store(path, Decoder(SharedObjects()))


def fill(path):
    store = open_store(path)
    for key, value in VALUES.items():
        store.put("table", key, value)
    store.close()


def spoiled(data, rng):
    start = rng.randrange(len(data))
    match rng.randrange(4):
        case 0:
            return data[:start]
        case 1:
            return data[:start] + rng.randbytes(len(data[start:][:4096])) + data[start + 4096 :]
        case 2:  # in a key, where it can hide a row
            start = data.index(b"table key", start % data.rindex(b"table key")) + 6
    return data[:start] + bytes([data[start] ^ 1 << rng.randrange(8)]) + data[start + 1 :]


def test_damage_anywhere_in_a_store_never_changes_or_hides_a_value(tmp_path):
    path, rng = tmp_path / "store.sqlite", random.Random(1)
    fill(path)
    whole, refills = path.read_bytes(), []
    for _ in range(150):
        path.write_bytes(spoiled(whole, rng))
        store = open_store(path)
        store.refill = lambda: refills.append(fill(path))
        found = {key: store.get("table", key, None) for key in VALUES}
        # What is damaged past opening is empty from the start, which its user looks for.
        assert found in (VALUES, dict.fromkeys(VALUES))
        store.put("table", "new", 1)
        store.close()
    assert len(refills) > 30


def test_a_store_that_cannot_be_written_is_read_and_keeps_new_values_in_memory(tmp_path):
    path = tmp_path / "store.sqlite"
    fill(path)
    path.with_suffix(".lock").unlink()
    path.with_suffix(".lock").mkdir()  # which stops even root
    store = open_store(path)
    store.put("table", "new", 1)
    store.flush()
    assert (store.get("table", "key 1"), store.get("table", "new")) == ("value 1", 1)
    assert f"cannot write `{path}`" in str(store.failure)
    assert open_store(path).get("table", "new", None) is None


def test_a_library_file_that_has_changed_is_mended_or_refused(tmp_path, monkeypatch):
    path = tmp_path / "lib.rs"
    stored = encode(LibraryFile("library/lib.rs", checksum_of("right"), "right"))
    path.write_text("wrong")
    monkeypatch.setattr(LibraryFile, "folder", str(tmp_path))
    monkeypatch.setattr(LibraryFile, "mend", lambda: None, raising=False)
    with pytest.raises(OSError, match="has changed"):
        Decoder(SharedObjects()).decode(stored).line_text(1)
    monkeypatch.setattr(LibraryFile, "mend", lambda: path.write_text("right"))
    assert Decoder(SharedObjects()).decode(stored).text == "right"


@pytest.mark.parametrize(
    "target",
    [
        b"climonite.base.ids\ndef_id\n",
        b"climonite.base.ids\ndef_id\n(Vmain\ntR",
        b"climonite.base.sharing\nshare\n",
        b"climonite.base.span\nROOT\n",
        b"climonite.ty.term\nintern\n",
        b"cmsgspec._utils\nrebuild\n",
    ],
)
def test_stored_data_cannot_set_attributes(target):
    with pytest.raises(pickle.UnpicklingError, match="may not change"):
        Decoder(SharedObjects()).decode(target + b"(N(Vkey\nVchanged\ndtb.")
    assert (def_id("main").key, ROOT.key, vars(def_id)) == ("main", 0, {})


def test_stored_data_can_get_no_attribute_but_a_member_of_an_enumeration():
    decode = Decoder(SharedObjects()).decode
    template = b"cbuiltins\ngetattr\n(climonite.base.ids\nDefKind\nV%s\ntR."
    assert decode(template % b"MOD") is DefKind.MOD
    with pytest.raises(pickle.UnpicklingError, match="may not read"):
        decode(template % b"__class__")


@pytest.fixture
def cache(library, tmp_path, monkeypatch):
    """A copy of the prepared cache in another place, for this test's commands."""
    source, copy = library_source(), tmp_path / "cache"
    for layer in Layer:
        folder = layer_folder(layer, source)
        (copy / folder.name).mkdir(parents=True)
        with (
            closing(sqlite3.connect(folder / "store.sqlite")) as original,
            closing(sqlite3.connect(copy / folder.name / "store.sqlite")) as duplicate,
        ):
            original.backup(duplicate)
        skipped = shutil.ignore_patterns("store.*", ".limonite-*")
        shutil.copytree(folder, copy / folder.name, ignore=skipped, dirs_exist_ok=True)
    if source.is_relative_to(cache_root()):
        (copy / source.parent.name).symlink_to(source.parent)
    monkeypatch.setenv("LIMONITE_LLVM", str(llvm_library()))
    monkeypatch.setenv("LIMONITE_CACHE", str(copy))
    yield copy
    shutil.rmtree(copy)


def check_a_program(word, *wrapper):
    # The length makes instances that are in no pack yet.
    length = random.randrange(100_000, 200_000)
    source = f'fn main() {{ print!("{word} {{}}", std::convert::identity([0u8; {length}]).len()) }}'
    command = [*wrapper, sys.executable, "-m", "limonite", "run", "-"]
    result = subprocess.run(command, input=source, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == (f"{word} {length}", "")


def test_every_layer_is_made_again_in_the_middle_of_a_compilation(cache):
    for pack in cache.glob("code-*/packs/*.o"):
        pack.write_bytes(pack.read_bytes()[:-100])
    check_a_program("packs")
    assert not list(cache.glob("code-*/warm"))  # so that the set-up's packs are made again
    for store in cache.glob("*/store.sqlite"):
        with closing(sqlite3.connect(store)) as connection, connection:
            damaged = "key NOT LIKE 'crate_info %' AND key NOT LIKE '%core/%'"
            connection.execute(f"UPDATE items SET checksum = 0 WHERE {damaged}")
    check_a_program("stores")


def test_a_read_only_cache_compiles(cache):
    mount = 'mount --bind "$0" "$0" && mount -o remount,ro,bind "$0" && exec "$@"'
    wrapper = ["unshare", "-rm", "sh", "-c", mount, cache]
    if not shutil.which("unshare") or subprocess.run([*wrapper, "true"]).returncode:
        pytest.skip("this machine does not let a user mount a folder")
    check_a_program("read-only", *wrapper)
