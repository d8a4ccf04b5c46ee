"""A file of rows of bytes, in SQLite, that notices its own damage.

Invariant: a row that is read is as it was written, and one that is not found was never written or
was deleted; anything else is `Damaged`. For that, each row has a checksum and each key has a mark
in a second table. A file that cannot be written to is still read.
"""

from __future__ import annotations

import fcntl
import sqlite3
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from hashlib import blake2b
from pathlib import Path
from zlib import crc32

from limonite.base.files import cannot_write

_TABLES = """
    CREATE TABLE IF NOT EXISTS items (key TEXT PRIMARY KEY, checksum INTEGER, value BLOB);
    CREATE TABLE IF NOT EXISTS marks (mark INTEGER PRIMARY KEY);
"""
_FOR_WRITING = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
_FOR_READING = "BEGIN; SELECT count(*) FROM sqlite_master;"
_LOCK_SECONDS = 120
# SQLite's errors that are the machine's doing. Any other is put down to the file's contents.
_MACHINE_FAULTS = frozenset({
    sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_NOMEM, sqlite3.SQLITE_PERM, sqlite3.SQLITE_PROTOCOL, sqlite3.SQLITE_READONLY,
})  # fmt: skip
_FAULTS = (sqlite3.DatabaseError, UnicodeDecodeError)  # a message may quote the damage


class Damaged(OSError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"the cache's file `{path}` is damaged; delete it")


class RowFile:
    """Between writes it is read in one transaction, which saves taking locks for every row."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.failure: OSError | None = None  # why nothing more is written
        self._inode: int | None = None
        try:
            self._connection = self._open_for_writing()
        except (OSError, *_FAULTS) as failure:
            self.failure = cannot_write(path, failure)
            self._connection = _open_for_reading(path)

    def _open_for_writing(self) -> sqlite3.Connection:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        # Of two that change the journal's mode at once, SQLite fails one rather than make it wait.
        with self._lock():
            script = _FOR_WRITING + _TABLES + _FOR_READING
            try:
                connection = _connect(self.path.as_uri(), script)
            except _FAULTS as failure:
                if not _is_damage(failure):
                    raise
                self._delete_files()
                connection = _connect(self.path.as_uri(), script)
            self._inode = self.path.stat().st_ino
        return connection

    @contextmanager
    def _lock(self) -> Iterator[None]:
        with self.path.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def _delete_files(self) -> None:
        for ending in ("", "-wal", "-shm"):
            Path(f"{self.path}{ending}").unlink(missing_ok=True)

    def read(self, key: str) -> bytes | None:
        execute = self._connection.execute
        try:
            row = execute("SELECT checksum, value FROM items WHERE key = ?", (key,)).fetchone()
            if row is None:
                if execute("SELECT 1 FROM marks WHERE mark = ?", (_mark(key),)).fetchone() is None:
                    return None
            elif type(row[1]) is bytes and row[0] == _checksum(key, row[1]):
                return row[1]
        except _FAULTS as failure:
            raise Damaged(self.path) from failure
        raise Damaged(self.path)

    def keys(self, prefix: str) -> list[str]:
        """Those that start with `prefix`, in order."""
        select = "SELECT key FROM items WHERE key >= ? AND key < ? ORDER BY key"
        try:
            rows = self._connection.execute(select, (prefix, prefix + chr(sys.maxunicode)))
            return [key for (key,) in rows]
        except _FAULTS as failure:
            raise Damaged(self.path) from failure

    def write(self, rows: Mapping[str, bytes], deleted: Sequence[str] = ()) -> bool:
        """All or nothing. Gives whether it was done; if not, `failure` says why."""
        if self.failure is not None:
            return False
        items = [(key, _checksum(key, value), value) for key, value in rows.items()]
        changes = {
            "DELETE FROM items WHERE key = ?": zip(deleted),
            "DELETE FROM marks WHERE mark = ?": zip(map(_mark, deleted)),
            "INSERT OR REPLACE INTO items VALUES (?, ?, ?)": iter(items),
            "INSERT OR IGNORE INTO marks VALUES (?)": zip(sorted(map(_mark, rows))),
        }
        try:
            self._connection.commit()  # a reader cannot become a writer once another has written
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                for statement, values in changes.items():
                    self._connection.executemany(statement, values)
        except _FAULTS as failure:
            if _is_damage(failure):
                raise Damaged(self.path) from failure
            self.failure = cannot_write(self.path, failure)
        self._connection.execute("BEGIN")
        return self.failure is None

    def replaced(self) -> RowFile:
        """An empty file in place of this damaged one, or that which another compiler put there."""
        with suppress(OSError), self._lock():
            if self.path.stat().st_ino == self._inode:
                self._delete_files()
        self.close()
        fresh = RowFile(self.path)
        if fresh.failure is not None:
            fresh.close()
            fresh._connection = _connect(":memory:", _TABLES)
        return fresh

    def close(self) -> None:
        self._connection.close()


def _connect(address: str, script: str) -> sqlite3.Connection:
    connection = sqlite3.connect(address, timeout=_LOCK_SECONDS, check_same_thread=False, uri=True)
    try:
        connection.executescript(script)
    except BaseException:
        connection.close()
        raise
    return connection


def _open_for_reading(path: Path) -> sqlite3.Connection:
    """`ro` needs the files of the write-ahead log, and `immutable` ignores them."""
    for setting in ("mode=ro", "mode=ro&immutable=1"):
        with suppress(*_FAULTS):
            return _connect(f"{path.as_uri()}?{setting}", _FOR_READING)
    return _connect(":memory:", _TABLES)


def fold_log(path: Path) -> None:
    """Moves the write-ahead log into the file, if no compiler is using it."""
    with closing(RowFile(path)):
        pass


def _is_damage(failure: Exception) -> bool:
    return getattr(failure, "sqlite_errorcode", 0) & 0xFF not in _MACHINE_FAULTS


def _checksum(key: str, value: bytes) -> int:
    return crc32(value, crc32(key.encode()))


def _mark(key: str) -> int:
    return int.from_bytes(blake2b(key.encode(), digest_size=8).digest(), signed=True)
