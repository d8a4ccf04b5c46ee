"""The crates of one compilation.

Invariant: a crate's record is fed once, when its expansion ends, and never changes.
"""

from msgspec import Struct

from limonite.base.ids import CrateId, crate_name
from limonite.base.limits import DEFAULT_RECURSION_LIMIT
from limonite.base.options import Cfg
from limonite.query import Db, Layer, declared, query


class CrateInfo(Struct, frozen=True):
    crate: CrateId
    edition: int
    dependencies: tuple[CrateId, ...]  # direct ones
    features: frozenset[str] = frozenset()  # from `#![feature(..)]`
    # The names of the crate's inner attributes, such as "no_std", "no_main" or "staged_api".
    attributes: frozenset[str] = frozenset()
    recursion_limit: int = DEFAULT_RECURSION_LIMIT
    # What its lazy bodies are expanded with, whichever compilation reaches them.
    cfg: frozenset[Cfg] = frozenset()
    env: dict[str, str] = {}
    is_proc_macro: bool = False  # its users run it, and do not link it
    native_libraries: tuple[str, ...] = ()  # from `-l`, for the final link

    @property
    def name(self) -> str:
        return crate_name(self.crate)


@declared(Layer.NAMES)
def crate_info(db: Db, crate: CrateId) -> CrateInfo:
    raise NotImplementedError


@query
def all_crates(db: Db) -> tuple[CrateId, ...]:
    """Every crate that the local one links: dependencies first, the local crate last.

    Of the two panic runtimes, only that of the chosen strategy is among them. The library's own
    database has all the library's crates.
    """
    unused_runtime = "panic_abort" if db.options.panic == "unwind" else "panic_unwind"
    ordered: dict[CrateId, None] = {}

    def visit(crate: CrateId) -> None:
        for dependency in crate_info(db, crate).dependencies:
            if dependency not in ordered and dependency != unused_runtime:
                if not crate_info(db, dependency).is_proc_macro:
                    visit(dependency)
        ordered[crate] = None

    for root in sorted(db.stored_crates) if db.is_library else (db.local_crate,):
        visit(root)
    return tuple(ordered)


def crate_edition(db: Db, crate: CrateId) -> int:
    return crate_info(db, crate).edition


def has_feature(db: Db, crate: CrateId, feature: str) -> bool:
    return feature in crate_info(db, crate).features


def essential_crate(db: Db, name: str) -> CrateId | None:
    """A stable crate of the standard library. Those are never looked for on the search path."""
    is_essential = name in ("core", "alloc", "std", "proc_macro") and name in db.stored_crates
    return name if is_essential and name != db.local_crate else None
