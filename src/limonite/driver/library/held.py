"""Rows of the library that a server has decoded ahead of time, for its workers.

Invariant: a held value is just what reading its row gives, and the server never uses it. A worker
is a fork, so it has its own copy, and gives that to one compilation only.
"""

from __future__ import annotations

from contextlib import closing
from typing import Any

from limonite.base.sharing import SharedObjects
from limonite.driver.library.names import store_path
from limonite.driver.library.rust_src import library_source
from limonite.query import Db, Layer
from limonite.query.rows import RowFile
from limonite.query.store import Decoder

# A row of the code layer may be discarded, and these never change.
_LAYERS = (Layer.NAMES, Layer.MEANING)
_MOST_BYTES = 12 << 20  # as stored; in memory they take about eight times that

Rows = dict[str, list[str]]  # by the name of their layer


class HeldRows:
    def __init__(self) -> None:
        self.shared = SharedObjects()
        self._values: dict[Layer, dict[str, Any]] = {layer: {} for layer in _LAYERS}
        self._lacking: Rows = {}
        self._decoder = Decoder(self.shared)
        self._bytes = 0

    def load(self, layer_name: str, rows: list[str]) -> None:
        """Raises `OSError` if the store is damaged."""
        layer = Layer(layer_name)
        path, values = store_path(layer, library_source()), self._values[layer]
        if self._bytes < _MOST_BYTES and path.exists():
            with closing(RowFile(path)) as file:  # a connection must not cross a fork
                for row in rows:
                    if row not in values and (data := file.read(row)) is not None:
                        values[row] = self._decoder.decode(data)
                        self._bytes += len(data)

    def lend(self, db: Db) -> None:
        """`db` was made with `shared`, and has opened the library."""
        for layer, values in self._values.items():
            db.stores[layer].held = values
            self._lacking[layer.value] = db.stores[layer].decoded

    def lacking(self) -> Rows:
        """The rows that the compilation which borrowed these has had to read."""
        return self._lacking if self._bytes < _MOST_BYTES else {}


on_offer: list[HeldRows] = []  # in a worker, until a compilation takes them
