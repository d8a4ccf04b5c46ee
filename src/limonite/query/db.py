"""The state of one compilation.

Invariant: the database holds results and knows no rules; every rule is a query function. What is
stored about the library is computed in a database of its own, which has neither the user's crates
nor their options, so it cannot depend on them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from limonite.base.diagnostics import Diagnostic, DiagnosticSink, Level
from limonite.base.ids import CrateId, DefId, crate_id
from limonite.base.options import Options
from limonite.base.sharing import SharedObjects
from limonite.query.store import Answers, Decoder, Store

T = TypeVar("T")


class Layer(StrEnum):
    """A part of the cache. Each is versioned by the source of the stages that fill it."""

    NAMES = "names"
    MEANING = "meaning"
    CODE = "code"


class Db:
    def __init__(
        self,
        options: Options,
        sink: DiagnosticSink | None = None,
        shared: SharedObjects | None = None,
    ) -> None:
        self.options = options
        self.sink = sink or DiagnosticSink()
        self.local_crate: CrateId = crate_id(options.crate_name, options.metadata)
        self.shared = SharedObjects() if shared is None else shared
        self.stores: dict[Layer, Store] = {}
        # The crates whose results outlive this compilation: those of the standard library.
        self.stored_crates: set[CrateId] = set()
        self.library = self  # the database that answers for those crates; see `part_library`
        self.is_library = False
        self.compiled_crates: dict[CrateId, Answers] = {}  # those read from `.rlib` files
        self.memo: defaultdict[str, dict[Any, Any]] = defaultdict(dict)
        # The results that met an error. They are kept apart so that reading one can be noticed.
        self.tainted: dict[tuple[str, Any], Any] = {}
        self.stack: dict[tuple[str, Any], None] = {}  # the running queries, outermost first
        self.deferred: dict[tuple[str, Any], Callable[[], Any]] = {}  # see `engine.defer`
        # By query: what may have an earlier compilation's answers; see `engine.recall`.
        self.recalled: dict[str, list[Callable[..., Any]]] = {}
        self.emitted: list[Diagnostic] = []  # lints too, whatever their levels
        # The definitions that some query was running for when a diagnostic or lint was emitted.
        self.emitters: set[DefId] = set()
        # Is told what long work is in hand, and "" when it is over.
        self.show_status: Callable[[str], None] = lambda text: None
        self._errors_met_again = 0
        self._delayed: list[Diagnostic] = []
        self._decoder = Decoder(self.shared)
        self._state: dict[Callable[[Db], Any], Any] = {}

    def emit(self, diagnostic: Diagnostic) -> None:
        self.emitters.update([each for _, key in self.stack for each in key if type(each) is DefId])
        self.emitted.append(diagnostic)
        self.sink.emit(diagnostic)

    def error_mark(self) -> int:
        """For `failed_since`."""
        return self.sink.error_count + self._errors_met_again

    def failed_since(self, mark: int) -> bool:
        """Whether the work since `mark` reported an error, or used a result that did.

        It is the same whether that result was computed just now or long before.
        """
        return self.sink.error_count + self._errors_met_again != mark

    def meet_error_again(self) -> None:
        """For a cache that gives out a result which met an error when it was made."""
        self._errors_met_again += 1

    def delay_error(self, diagnostic: Diagnostic) -> None:
        """Fails the compilation, for what is most likely an effect of some other error."""
        self.sink.promise_error()
        self._delayed.append(diagnostic)

    def emit_delayed(self) -> None:
        """They are shown only if nothing else has been."""
        delayed, self._delayed = self._delayed, []
        if delayed and not any(each.level is Level.ERROR for each in self.sink.diagnostics):
            for diagnostic in delayed:
                self.emit(diagnostic)

    def assert_reported(self, what: str) -> None:
        """For a result that only an error, reported by now, can explain."""
        assert self.sink.error_count, f"no error says why {what}"

    def state(self, make: Callable[[Db], T]) -> T:
        """A stage's own per-compilation object, such as the solver's cache, made on first use."""
        found: T | None = self._state.get(make)
        if found is None:
            found = self._state[make] = make(self)
        return found

    def open_store(self, layer: Layer, path: Path) -> None:
        self.stores[layer] = Store(path, self._decoder)

    def part_library(self, options: Options) -> None:
        """From now on, another database with these options answers for `stored_crates`."""
        library = self.library = Db(options, self.sink, self.shared)
        library.is_library = True
        library.stored_crates, library.stores = self.stored_crates, self.stores

    def flush(self) -> None:
        # Earlier layers first: a later one's values refer to theirs.
        for layer in Layer:
            if layer in self.stores:
                self.stores[layer].flush()

    @contextmanager
    def stores_closed(self) -> Iterator[None]:
        """For forking, which a connection to SQLite must not be open across."""
        self.flush()
        for store in self.stores.values():
            store.close()
        try:
            yield
        finally:
            self.reopen_stores()

    def reopen_stores(self) -> None:
        for store in self.stores.values():
            store.catch_up()

    def close(self) -> None:
        self.flush()
        for store in self.stores.values():
            store.close()
        self.stores.clear()
