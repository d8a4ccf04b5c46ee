"""The on-disk store: one pickled value per table and key.

Invariant: any value that a compiler writes is right for its key and the store's version, so racing
compilers need not agree, and a killed one leaves whole transactions or nothing. A store that is
found damaged starts anew, and one that cannot be written to keeps new values in memory.
"""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Hashable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from limonite.base.moves import MovedFile, present_span
from limonite.base.sharing import SharedObjects, share
from limonite.base.span import Span
from limonite.query.allowed import find_allowed, sealed
from limonite.query.rows import Damaged, RowFile

MISSING: Any = object()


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
        known: dict[tuple[str, str], Any] = {}

        @cache  # every value names its classes again, and this answers without running Python
        def find(module: str, name: str) -> Any:
            if (module, name) not in known:
                known[module, name] = find_allowed(module, name)
            return known[module, name]

        self._unpickler = type("Unpickler", (pickle.Unpickler,), {"find_class": staticmethod(find)})
        self._known = known
        self._find = find
        self._shared = shared
        self.substitute(share, shared.share)

    def substitute(self, named: Callable[..., Any], actual: Callable[..., Any]) -> None:
        """From now on, stored calls of `named` call `actual`."""
        self._known[named.__module__, named.__name__] = sealed(actual)
        self._find.cache_clear()

    def follow_moves(self, moved: Mapping[Any, MovedFile]) -> None:
        """From now on, a span in the earlier text with one of these keys is read as it is now."""

        def share_or_move(key: Hashable, *recipe: Any) -> Any:
            return moved.get(key) or self._shared.share(key, *recipe)

        self.substitute(share, share_or_move)
        self.substitute(Span, present_span)

    def decode(self, data: bytes) -> Any:
        return self._unpickler(io.BytesIO(data)).load()


class Answers(Protocol):
    """Somewhere that queries' answers are kept: a `Store`, or a compiled crate."""

    def get(self, table: str, key: str, default: Any = MISSING) -> Any: ...

    def put(self, table: str, key: str, value: object) -> None: ...


class Store:
    """One file. Writes are held in memory until `flush`."""

    def __init__(self, path: Path, decoder: Decoder) -> None:
        self.path = path
        # For a store that is of no use empty: fills its file again.
        self.refill: Callable[[], None] | None = None
        self.held: dict[str, Any] = {}  # values that were decoded ahead of time, by row
        self.decoded: list[str] = []  # the rows that were not among those
        self._decoder = decoder
        self._pending: dict[str, bytes] = {}
        self._rows = RowFile(path.absolute())

    @property
    def failure(self) -> OSError | None:
        """Why what is put here will not outlive the compilation."""
        return self._rows.failure

    def get(self, table: str, key: str, default: Any = MISSING) -> Any:
        row = f"{table} {key}"
        if (value := self.held.pop(row, MISSING)) is not MISSING:
            return value
        if (data := self._read(row)) is None:
            return default
        self.decoded.append(row)
        return self._decoder.decode(data)

    def _read(self, key: str) -> bytes | None:
        try:
            return self._pending.get(key) or self._rows.read(key)
        except Damaged:
            self._start_anew()
            return self._rows.read(key)

    def keys(self, table: str, prefix: str) -> list[str]:
        """The keys of `table` that start with `prefix`, in order."""
        return [key.removeprefix(f"{table} ") for key in self._keys(f"{table} {prefix}")]

    def _keys(self, start: str) -> list[str]:
        try:
            found = self._rows.keys(start)
        except Damaged:
            self._start_anew()
            found = self._rows.keys(start)
        return sorted({*found, *[key for key in self._pending if key.startswith(start)]})

    def put(self, table: str, key: str, value: object) -> None:
        self._pending[f"{table} {key}"] = encode(value)

    def discard(self, is_dead: Callable[[Any], bool]) -> None:
        """Removes each value that `is_dead`, in whichever table."""
        rows = [(key, self._read(key)) for key in self._keys("")]
        self._write([key for key, data in rows if data and is_dead(self._decoder.decode(data))])

    def flush(self) -> None:
        if self._pending:
            self._write([])

    def _write(self, deleted: list[str]) -> None:
        try:
            is_written = self._rows.write(self._pending, deleted)
        except Damaged:
            self._start_anew()
            is_written = self._rows.write(self._pending)
        if is_written:
            self._pending.clear()

    def _start_anew(self) -> None:
        self._rows = self._rows.replaced()
        if self.refill is not None:
            self.refill()
            self.catch_up()

    def catch_up(self) -> None:
        """Lets it see what others have written."""
        self._rows.close()
        self._rows = RowFile(self._rows.path)

    def close(self) -> None:
        self.flush()
        self._rows.close()
