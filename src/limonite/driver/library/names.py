"""The standard library's set-up: expanding and lowering its crates into the cache, once.

Invariant: a crate enters the store in one transaction, after the crates that it uses. So a set-up
that is killed loses only the crate in hand, and a lock keeps two from doing the same work.
A compilation that finds the store damaged or incomplete sets it up again, and goes on.
"""

from __future__ import annotations

import fcntl
from pathlib import Path

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic, FatalError, Level
from limonite.base.files import cannot_write
from limonite.base.ids import crate_id
from limonite.base.options import Cfg, Options
from limonite.base.setup import SetupError
from limonite.base.source import SUPPORT
from limonite.driver.library.rust_src import library_source, mend_library
from limonite.driver.options.target_cfg import target_cfg
from limonite.driver.progress import Progress
from limonite.query import Db, Layer, peek
from limonite.query.housekeeping import mark_used
from limonite.query.rows import fold_log
from limonite.query.versions import layer_folder


class LibraryCrate(Struct, frozen=True):
    name: str
    uses: tuple[str, ...] = ()
    share: int = 1  # of the set-up's time, roughly in per cent
    is_support: bool = False  # our own Rust, mostly standing in for a private dependency
    cfg: tuple[Cfg, ...] = ()
    env: dict[str, str] = {}
    stand_ins: dict[str, str] = {}  # a module's file in the library, and one of ours to replace it

    def root_file(self, source: Path) -> Path:
        return (
            SUPPORT / self.name / "lib.rs" if self.is_support else source / self.name / "src/lib.rs"
        )


_BEFORE_STD = (
    LibraryCrate("core", share=64),
    LibraryCrate("alloc", ("core",), share=8),
    LibraryCrate("libc", ("core",), is_support=True),
    LibraryCrate("cfg_if", ("core",), is_support=True),
    LibraryCrate("rustc_demangle", ("core",), is_support=True),
    LibraryCrate("hashbrown", ("core", "alloc"), is_support=True),
    LibraryCrate("unwind", ("core", "libc")),
    LibraryCrate("panic_unwind", ("core", "alloc", "libc", "unwind")),
    LibraryCrate("panic_abort", ("core", "libc")),
    LibraryCrate("std_detect", ("core", "alloc", "libc")),
)
LIBRARY = (
    *_BEFORE_STD,
    LibraryCrate(
        "std",
        tuple(crate.name for crate in _BEFORE_STD),
        share=14,
        cfg=(("backtrace_in_libstd", None), ("feature", "backtrace")),
        env={"STD_ENV_ARCH": "x86_64"},
        stand_ins={"backtrace/src/symbolize/gimli.rs": "symbolizer/mod.rs"},
    ),
    LibraryCrate("getopts", is_support=True),
    LibraryCrate("test", ("getopts", "libc")),
    LibraryCrate("rustc_literal_escaper", is_support=True),
    LibraryCrate("proc_macro", ("rustc_literal_escaper",)),
    LibraryCrate("macro_host", ("proc_macro",), is_support=True),
)


class LibraryError(Exception):
    """A crate of the library did not compile: its source is damaged, or the compiler is wrong."""

    def __init__(self, crate: str, diagnostics: list[Diagnostic]) -> None:
        errors = [each for each in diagnostics if each.level is Level.ERROR]
        shown = [f"\n  {each.span}: {each.message}" for each in errors[:_ERRORS_SHOWN]]
        super().__init__(f"{len(errors)} errors in the library crate `{crate}`:{''.join(shown)}")


_ERRORS_SHOWN = 20
_REMEDY = (
    "the standard library must be prepared: set LIMONITE_CACHE to a writable folder with free space"
)


def open_library(db: Db) -> None:
    """Lets `db` use the library. `prepare_names` has run."""
    source = library_source()
    for layer in Layer:
        db.open_store(layer, store_path(layer, source))
        mark_used(layer_folder(layer, source))
    db.stored_crates.update(crate.name for crate in LIBRARY)
    names = db.stores[Layer.NAMES]
    names.refill = _prepare_again
    if not _is_built(db, LIBRARY[-1]):
        _prepare_again()
        names.catch_up()
    if db.local_crate in db.stored_crates:
        # A user's `alloc.rs` is not the library's `alloc`.
        db.local_crate = crate_id(db.local_crate, "local")


def is_prepared() -> bool:
    """A quick look, which `open_library` does not rely on."""
    source = library_source()
    return _ready_marker(source).exists() and store_path(Layer.NAMES, source).exists()


def prepare_names(progress: Progress | None = None) -> None:
    """Builds whatever the cache's names layer lacks. Call it on the compiler's big-stack thread."""
    if not is_prepared():
        _prepare_again(progress)


class _StoreEmptied(Exception):
    """It was found damaged during the set-up."""


def _prepare_again(progress: Progress | None = None) -> None:
    source = library_source()
    marker = _ready_marker(source)
    try:
        marker.parent.mkdir(parents=True, exist_ok=True)
        lock = (marker.parent / "lock").open("w")
    except OSError as failure:
        raise SetupError(str(cannot_write(marker.parent, failure)), _REMEDY) from failure
    with lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        mend_library()
        try:
            _build_missing(source, progress)
        except _StoreEmptied:
            _build_missing(source, progress)
        marker.touch()


def _build_missing(source: Path, progress: Progress | None) -> None:
    def start_again() -> None:
        raise _StoreEmptied

    for index, crate in enumerate(LIBRARY):
        db = _database_for(crate, source)
        store = db.stores[Layer.NAMES]
        store.refill = start_again
        if store.failure is None and not _is_built(db, crate):
            if progress is not None:
                done = sum(each.share for each in LIBRARY[:index])
                progress(f"Reading `{crate.name}`", done / 100)
            _build(db, crate, source)
        db.close()
        if store.failure is not None:
            raise SetupError(str(store.failure), _REMEDY)


def tidy_stores() -> None:
    """Leaves each store as one file, which is the quickest to open when it is read-only."""
    for layer in Layer:
        fold_log(store_path(layer, library_source()))


def store_path(layer: Layer, source: Path) -> Path:
    return layer_folder(layer, source) / "store.sqlite"


def _ready_marker(source: Path) -> Path:
    return layer_folder(Layer.NAMES, source) / "ready"


def _database_for(crate: LibraryCrate, source: Path) -> Db:
    cfg = target_cfg(debug_assertions=False, overflow_checks=False, unstable=True)
    options = Options(
        crate_name=crate.name,
        crate_type="lib",
        edition=2024,
        cfg=cfg.union(crate.cfg),
        env=crate.env,
        stand_ins={
            str((source / theirs).resolve()): str(SUPPORT / ours)
            for theirs, ours in crate.stand_ins.items()
        },
        unstable_features=True,
        debug_assertions=False,
        overflow_checks=False,
    )
    db = Db(options)
    db.open_store(Layer.NAMES, store_path(Layer.NAMES, source))
    db.stored_crates.update(each.name for each in LIBRARY)
    return db


def _is_built(db: Db, crate: LibraryCrate) -> bool:
    from limonite.crates.api import crate_info

    return peek(db, crate_info, crate.name) is not None


def _build(db: Db, crate: LibraryCrate, source: Path) -> None:
    from limonite.hir.lower.crate import lower_crate
    from limonite.resolve.api import expand_crate

    try:
        expanded = expand_crate(db, crate.root_file(source), {name: name for name in crate.uses})
        if not db.sink.error_count:
            lower_crate(db, expanded)
    except FatalError:
        pass
    if db.sink.error_count:
        raise LibraryError(crate.name, db.sink.diagnostics)
