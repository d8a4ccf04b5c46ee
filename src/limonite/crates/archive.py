"""A compiled crate on disk: the `.rlib` and `.rmeta` format.

A file is `MAGIC`, a digest of the rest, and one MessagePack `Archive`. It holds the crate's stored
query answers, MIR among them, and no machine code: the final program compiles what it reaches.
A procedural macro crate's `.so` is the same, with the program that runs its macros.

Invariant: a file from another compiler, or a damaged one, is refused before any answer in it is
decoded, and decoding names only the compiler's own data classes (see `query.allowed`).
"""

from __future__ import annotations

import hashlib
import os
from pathlib import Path
from typing import Any

import msgspec

from limonite.base.ids import CrateId, crate_name
from limonite.base.source import absolute, as_unicode
from limonite.base.version import VERSION
from limonite.crates import errors
from limonite.crates.api import crate_info
from limonite.expand.files import Inputs
from limonite.query import Db, Layer
from limonite.query.engine import stored_answers
from limonite.query.store import MISSING, Decoder, encode
from limonite.query.versions import layer_version

MAGIC = b"limonite crate\n"
_DIGEST_BYTES = 16


class Archive(msgspec.Struct, frozen=True):
    version: str
    crate: CrateId
    dependencies: dict[CrateId, bytes]  # the digest of each direct one, but for the library's
    sources: list[tuple[str, str, str]]  # name, path and text: the files may move or change
    rows: dict[str, bytes]
    program: bytes  # the executable of a procedural macro crate
    library_folders: list[bytes] = []  # its `-L`, where the final link finds its native libraries


class UnreadableCrate(Exception):
    """Its text says what is wrong with the file."""


class CompiledCrate:
    """An archive that has been read. It answers queries as a `Store` does."""

    def __init__(self, db: Db, path: Path, digest: bytes, archive: Archive) -> None:
        self.path = path
        self.digest = digest
        self.archive = archive
        self._decoder = Decoder(db.shared)
        self._sink = db.sink

    def get(self, table: str, key: str, default: Any = MISSING) -> Any:
        data = self.archive.rows.get(f"{table} {key}")
        if data is None:
            return default
        try:
            return self._decoder.decode(data)
        except Exception as failure:  # whatever a constructor makes of the wrong arguments
            name, reason = crate_name(self.archive.crate), f"it is damaged ({failure})"
            raise self._sink.fatal(errors.unreadable(None, name, self.path, reason)) from None

    def put(self, table: str, key: str, value: object) -> None:
        """What is worked out about a finished crate lasts for this compilation only."""


def loaded_crates(db: Db) -> dict[CrateId, CompiledCrate]:
    """For `db.state`."""
    return {}


def _version() -> str:
    return f"{VERSION} {layer_version(Layer.MEANING)}"


def _digest(data: bytes) -> bytes:
    return hashlib.blake2b(data, digest_size=_DIGEST_BYTES).digest()


def read_crate(db: Db, path: Path) -> CompiledCrate:
    try:
        data = path.read_bytes()
    except OSError as failure:
        raise UnreadableCrate(f"it cannot be read: {failure.strerror}") from failure
    if not data.startswith(MAGIC):
        raise UnreadableCrate("it was not made by limonite, which cannot read rustc's crates")
    start = len(MAGIC) + _DIGEST_BYTES
    digest, payload = data[len(MAGIC) : start], data[start:]
    if _digest(payload) != digest:
        raise UnreadableCrate("it is damaged")
    try:
        archive = msgspec.msgpack.decode(payload, type=Archive)
    except msgspec.DecodeError:
        archive = None
    if archive is None or archive.version != _version():
        raise UnreadableCrate("it was made by another version of limonite")
    return CompiledCrate(db, path, digest, archive)


def crate_file(db: Db, program: bytes = b"") -> bytes:
    """Of the local crate, which has been checked in full."""
    crate = db.local_crate
    loaded = db.state(loaded_crates)
    info = crate_info(db, crate)
    dependencies = () if info.is_proc_macro else info.dependencies
    archive = Archive(
        _version(),
        crate,
        {each: loaded[each].digest for each in dependencies if each in loaded},
        [(each.name, as_unicode(each.path), each.text) for each in db.state(Inputs).sources],
        {f"{table} {key}": encode(value) for table, key, value in stored_answers(db, crate)},
        program,
        [os.fsencode(absolute(folder)) for folder in db.options.search_paths],
    )
    payload = msgspec.msgpack.encode(archive)
    return MAGIC + _digest(payload) + payload
