"""A compiled crate on disk: the `.rlib` and `.rmeta` format.

A file is `MAGIC`, a digest of its MessagePack `Header`, that header, and a `Table`. That holds the
crate's sources and its stored query answers, MIR among them, and no machine code: the final program
compiles what it reaches.
A procedural macro crate's `.so` is the same, with the program that runs its macros.
A `dylib` is a shared library, then such a file, then that file's length.

Invariant: nothing is decoded from a file of another compiler, or from a damaged part of one, and
decoding names only the compiler's own data classes (see `query.allowed`).
"""

from __future__ import annotations

import hashlib
import io
import os
import weakref
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import msgspec

from limonite.base.ids import CrateId, crate_name
from limonite.base.moves import Ends, MovedFile
from limonite.base.sharing import SharedObjects
from limonite.base.source import SourceFile, as_unicode
from limonite.base.version import VERSION
from limonite.crates import errors
from limonite.crates.api import crate_info
from limonite.crates.stamps import CrateStamps
from limonite.crates.table import DamagedTable, Outline, Reader, Table, pack_table
from limonite.expand.files import Inputs
from limonite.query import Db, Layer, query
from limonite.query.engine import stored_answers
from limonite.query.store import MISSING, Decoder, encode
from limonite.query.versions import layer_version

# rustdoc and clippy are built on rustc, which quotes the version in a header like its own.
_VERSION_FOR_RUSTC = b"limonite, whose crates rustdoc and clippy cannot read: unset RUSTC for them"
MAGIC = b"rust\0\0\0\x0a%b%c%b\xc1" % (bytes(8), len(_VERSION_FOR_RUSTC), _VERSION_FOR_RUSTC)
_DIGEST_BYTES = 16
_LENGTH_BYTES = 8
_ENDING = b"rust-end-file"  # which rustc looks for before it reads the header
_HELD_BYTES = 1 << 20  # a larger file stays open instead, though descriptors are few


# The key of an earlier text that some rows still refer to, the key of the present one, and the
# stretches in which they differ.
Move = tuple[bytes, bytes, list[Ends]]


class Header(msgspec.Struct, frozen=True):
    version: str
    crate: CrateId
    dependencies: dict[CrateId, bytes]  # the digest of each direct one, but for the library's
    sources: list[tuple[str, str, bytes]]  # name, path and key; the files may move or change
    outline: Outline
    contents: bytes  # a digest of the table, so that the header's stands for the whole crate
    moves: list[Move]
    interface: bytes  # that of its `CrateStamps`, if it has any


class UnreadableCrate(Exception):
    """Its text says what is wrong with the file."""


class CompiledCrate:
    """A file that has been opened. It answers queries as a `Store` does."""

    def __init__(self, db: Db, path: Path, digest: bytes, header: Header, table: Table) -> None:
        self.path = path
        self.digest = digest
        self.header = header
        self.table = table
        self._decoder = Decoder(db.shared)
        self._sink = db.sink

    def get(self, table: str, key: str, default: Any = MISSING) -> Any:
        try:
            data = self.table.get(row_name(table, key))
            return default if data is None else self._decoder.decode(data)
        except Exception as failure:  # whatever a constructor makes of the wrong arguments
            raise self._damaged(failure) from None

    def program(self) -> bytes:
        """The executable of a procedural macro crate."""
        return self._plain(b"program")

    @property
    def interface(self) -> bytes:
        """Changes with all that another crate can see of it."""
        return self.header.interface or self.digest

    @cached_property
    def stamps(self) -> CrateStamps | None:
        """Only an incremental build leaves them."""
        if not self.header.interface:
            return None
        try:
            return msgspec.msgpack.decode(self._plain(b"stamps"), type=CrateStamps)
        except msgspec.DecodeError as failure:
            raise self._damaged(failure) from None

    def enter_sources(self, shared: SharedObjects) -> None:
        """Comes before any answer is read."""
        for name, path, key in self.header.sources:
            read = partial(self._plain, _source_row(key))
            shared.setdefault(key, _KeptSource(name, path, key, read))
        if moves := self.header.moves:
            self._decoder.follow_moves(
                {old: MovedFile(shared[new], ends) for old, new, ends in moves}
            )

    def _plain(self, row: bytes) -> bytes:
        try:
            return self.table.get(row) or b""
        except DamagedTable as failure:
            raise self._damaged(failure) from None

    def _damaged(self, failure: Exception) -> Exception:
        reason = f"it is damaged ({failure})" if str(failure) else "it is damaged"
        return self._sink.fatal(
            errors.unreadable(None, crate_name(self.header.crate), self.path, reason)
        )

    def put(self, table: str, key: str, value: object) -> None:
        """What is worked out about a finished crate lasts for this compilation only."""


class _KeptSource(SourceFile):
    """Its text is read only when it is needed."""

    __slots__ = ("_read",)

    def __init__(self, name: str, path: str, key: bytes, read: Callable[[], bytes]) -> None:
        super().__init__(name, path, "")
        self._key = key
        self._read = read

    @property
    def text(self) -> str:
        if not self._text:
            self._text = self._read().decode()
        return self._text


def row_name(table: str, key: str) -> bytes:
    return f"{table} {key}".encode()


def _source_row(key: bytes) -> bytes:
    return f"source {key.hex()}".encode()


def loaded_crates(db: Db) -> dict[CrateId, CompiledCrate]:
    """For `db.state`."""
    return {}


def encoded_answers(db: Db) -> dict[bytes, bytes]:
    """For `db.state`: the rows of the local crate so far. Other processes may have made them."""
    return {}


def moved_sources(db: Db) -> dict[bytes, MovedFile]:
    """For `db.state`: by its key, each earlier text that those rows may refer to."""
    return {}


def offered_stamps(db: Db) -> dict[CrateId, CrateStamps]:
    """For `db.state`: the local crate's, if its file is to hold them."""
    return {}


def withheld_rows(db: Db) -> set[bytes]:
    """For `db.state`: those of the local crate that no other crate asks for."""
    return set()


def encode_answers(
    db: Db, layers: tuple[Layer, ...] = tuple(Layer), skipped: Container[bytes] = ()
) -> dict[bytes, bytes]:
    """Brings `encoded_answers` up to date."""
    rows = db.state(encoded_answers)
    for table, key, value in stored_answers(db, db.local_crate, layers):
        if (name := row_name(table, key)) not in rows and name not in skipped:
            rows[name] = encode(value)
    return rows


def _version() -> str:
    return f"{VERSION} {layer_version(Layer.MEANING)}"


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:_DIGEST_BYTES]


def read_crate(db: Db, path: Path) -> CompiledCrate:
    try:
        return _read_crate(db, path)
    except OSError as failure:
        raise UnreadableCrate(f"it cannot be read: {failure.strerror}") from failure


def _read_crate(db: Db, path: Path) -> CompiledCrate:
    read, end = _open(path)
    start = 0
    if read(0, 4) == b"\x7fELF":
        end -= _LENGTH_BYTES
        start = max(0, end - int.from_bytes(read(end, end + _LENGTH_BYTES)))
    preface = io.BytesIO(read(start, start + len(MAGIC) + _DIGEST_BYTES + _LENGTH_BYTES))
    if preface.read(len(MAGIC)) != MAGIC:
        raise UnreadableCrate("it was not made by limonite, which cannot read rustc's crates")
    digest, length = preface.read(_DIGEST_BYTES), int.from_bytes(preface.read())
    start += preface.tell()
    encoded = read(start, min(start + length, end))
    start += length
    if _digest(encoded) != digest:
        raise UnreadableCrate("it is damaged, or was made by another version of limonite")
    try:
        header = msgspec.msgpack.decode(encoded, type=Header)
    except msgspec.DecodeError:
        header = None
    if header is None or header.version != _version():
        raise UnreadableCrate("it was made by another version of limonite")
    if start + header.outline.size + len(_ENDING) == end:
        with suppress(DamagedTable):
            table = Table(header.outline, lambda first, last: read(start + first, start + last))
            return CompiledCrate(db, path, digest, header, table)
    raise UnreadableCrate("it is damaged")


def _open(path: Path) -> tuple[Reader, int]:
    """With its size. What is read stays the same if the file is replaced or removed."""
    with path.open("rb") as file:
        if (size := os.fstat(file.fileno()).st_size) <= _HELD_BYTES:
            data = file.read()
            return lambda start, end: data[start:end], len(data)
        descriptor = os.dup(file.fileno())

    def read(start: int, end: int) -> bytes:
        return os.pread(descriptor, end - start, start)

    weakref.finalize(read, os.close, descriptor).atexit = False
    return read, size


@query
def crate_file(db: Db, program: bytes) -> bytes:
    """The local crate, which has been checked in full. All its outputs hold these same bytes."""
    crate = db.local_crate
    loaded = db.state(loaded_crates)
    info = crate_info(db, crate)
    dependencies = () if info.is_proc_macro else info.dependencies
    files = db.state(Inputs).sources
    withheld = db.state(withheld_rows)
    answers = encode_answers(db, skipped=withheld)
    rows = {name: data for name, data in answers.items() if name not in withheld}
    rows |= {_source_row(each.key): each.text.encode() for each in files}
    if (stamps := db.state(offered_stamps).get(crate)) is not None:
        rows[b"stamps"] = msgspec.msgpack.encode(stamps)
    moved = db.state(moved_sources).items()
    return pack_crate(
        crate,
        {each: loaded[each].digest for each in dependencies if each in loaded},
        [(each.name, kept_path(db, each), each.key) for each in files],
        rows | {b"program": program},
        [(key, each.file.key, each.ends) for key, each in moved if each.ends],
        b"" if stamps is None else stamps.interface,
    )


def pack_crate(
    crate: CrateId,
    dependencies: dict[CrateId, bytes],
    sources: list[tuple[str, str, bytes]],
    rows: dict[bytes, bytes],
    moves: Sequence[Move] = (),
    interface: bytes = b"",
) -> bytes:
    outline, table = pack_table(rows)
    contents = _digest(table)
    header = msgspec.msgpack.encode(
        Header(_version(), crate, dependencies, sources, outline, contents, list(moves), interface)
    )
    length = len(header).to_bytes(_LENGTH_BYTES)
    return b"".join([MAGIC, _digest(header), length, header, table, _ENDING])


def kept_path(db: Db, file: SourceFile) -> str:
    """Only debuggers need it. Without `-g`, a crate file is the same wherever it is built."""
    options = db.options
    return as_unicode(options.remapping.apply(file.path, "debuginfo")) if options.debuginfo else ""


def dylib_ending(db: Db) -> bytes:
    data = crate_file(db, b"")
    return data + len(data).to_bytes(_LENGTH_BYTES)
