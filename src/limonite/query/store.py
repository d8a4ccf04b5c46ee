"""The on-disk store: one pickled value per table and key, in SQLite.

Invariant: any value that a compiler writes is right for its key and the store's version, so racing
compilers need not agree, and a killed one leaves whole transactions or nothing.
"""

from __future__ import annotations

import fcntl
import io
import pickle
import sqlite3
import sys
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from limonite.base.sharing import SharedObjects
from limonite.query.allowed import find_allowed

MISSING: Any = object()

_OPENING = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA mmap_size = 1073741824;
    CREATE TABLE IF NOT EXISTS items (key TEXT PRIMARY KEY, value BLOB NOT NULL);
"""


def encode(value: object) -> bytes:
    try:
        return pickle.dumps(value, protocol=5)
    except RecursionError:
        buffer = io.BytesIO()
        DeepPickler(buffer).dump(value)
        return buffer.getvalue()


class DeepPickler(pickle._Pickler):
    """For a tree of any depth. Python 3.12 caps recursion through C, but counts it by thread."""

    _LEVELS_PER_THREAD = 200

    def __init__(self, buffer: io.BytesIO) -> None:
        super().__init__(buffer, protocol=5)
        self._depth = 0

    def save(self, obj: object, save_persistent_id: bool = True) -> None:
        save = super().save  # type: ignore[misc]  # the standard stubs leave it out
        self._depth += 1
        if self._depth % self._LEVELS_PER_THREAD:
            save(obj, save_persistent_id)
        else:
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor(1) as thread:
                thread.submit(save, obj, save_persistent_id).result()
        self._depth -= 1


class Decoder:
    """Reads values for one compilation, naming only the compiler's own data classes."""

    def __init__(self, shared: SharedObjects) -> None:
        known: dict[tuple[str, str], Any] = {("limonite.base.sharing", "share"): shared.share}

        @cache  # every value names its classes again, and this answers without running Python
        def find(module: str, name: str) -> Any:
            if (module, name) not in known:
                known[module, name] = find_allowed(module, name)
            return known[module, name]

        self._unpickler = type("Unpickler", (pickle.Unpickler,), {"find_class": staticmethod(find)})
        self._known = known
        self._find = find

    def substitute(self, named: Callable[..., Any], actual: Callable[..., Any]) -> None:
        """From now on, stored calls of `named` call `actual`."""
        self._known[named.__module__, named.__name__] = actual
        self._find.cache_clear()

    def decode(self, data: bytes) -> Any:
        return self._unpickler(io.BytesIO(data)).load()


class Answers(Protocol):
    """Somewhere that queries' answers are kept: a `Store`, or a compiled crate."""

    def get(self, table: str, key: str, default: Any = MISSING) -> Any: ...

    def put(self, table: str, key: str, value: object) -> None: ...


class Store:
    """One SQLite file. Writes are held in memory until `flush`.

    Between flushes it is read in one transaction, which saves taking locks for every row.
    """

    def __init__(self, path: Path, decoder: Decoder) -> None:
        self.path = path
        self._decoder = decoder
        self._pending: dict[str, bytes] = {}
        path.parent.mkdir(parents=True, exist_ok=True)
        self._connection = sqlite3.connect(path, timeout=120, check_same_thread=False)
        # Of two that change the journal's mode at once, SQLite fails one rather than make it wait.
        with path.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self._connection.executescript(_OPENING)
        self._connection.execute("BEGIN")

    def get(self, table: str, key: str, default: Any = MISSING) -> Any:
        full_key = f"{table} {key}"
        data = self._pending.get(full_key)
        if data is None:
            select = "SELECT value FROM items WHERE key = ?"
            row = self._connection.execute(select, (full_key,)).fetchone()
            if row is None:
                return default
            data = row[0]
        return self._decoder.decode(data)

    def keys(self, table: str, prefix: str) -> list[str]:
        """The keys of `table` that start with `prefix`, in order."""
        self.flush()
        start = f"{table} {prefix}"
        select = "SELECT key FROM items WHERE key >= ? AND key < ? ORDER BY key"
        rows = self._connection.execute(select, (start, start + chr(sys.maxunicode)))
        return [key.removeprefix(f"{table} ") for (key,) in rows]

    def put(self, table: str, key: str, value: object) -> None:
        self._pending[f"{table} {key}"] = encode(value)

    def discard(self, is_dead: Callable[[Any], bool]) -> None:
        """Removes each value that `is_dead`, in whichever table."""
        rows = self._connection.execute("SELECT key, value FROM items").fetchall()
        dead = [row for row in rows if is_dead(self._decoder.decode(row[1]))]
        self._write("DELETE FROM items WHERE key = ? AND value = ?", dead)

    def flush(self) -> None:
        if self._pending:
            self._write("INSERT OR REPLACE INTO items VALUES (?, ?)", self._pending.items())
            self._pending.clear()

    def _write(self, statement: str, rows: Iterable[tuple[str, bytes]]) -> None:
        self._connection.commit()  # a reader cannot become a writer once another has written
        with self._connection:
            self._connection.executemany(statement, rows)
        self._connection.execute("BEGIN")

    def close(self) -> None:
        self.flush()
        self._connection.close()
