"""Starting a compilation: a database with every stage's providers, and the library if it needs one.

Invariant: this is the only module that knows which packages provide queries.
"""

import limonite.borrowck.providers
import limonite.hir.providers
import limonite.interp.providers
import limonite.mir.providers
import limonite.traits.providers
import limonite.typeck.providers  # noqa: F401
from limonite.base.diagnostics import DiagnosticSink
from limonite.base.options import Options
from limonite.driver.library import held
from limonite.driver.library.names import open_library
from limonite.driver.options.target_cfg import target_cfg
from limonite.query import Db


def open_session(options: Options, sink: DiagnosticSink, needs_library: bool = True) -> Db:
    if options.checks is not None:
        import limonite.driver.library.sanitizer  # noqa: F401

    rows = held.on_offer.pop() if needs_library and held.on_offer else None
    db = Db(options, sink, None if rows is None else rows.shared)
    if needs_library:
        open_library(db)
        if rows is not None:
            rows.lend(db)
        db.part_library(_library_options())
    return db


def open_library_session(sink: DiagnosticSink) -> Db:
    """For questions about the library alone, in its own database."""
    return open_session(_library_options(), sink).library


def _library_options() -> Options:
    cfg = target_cfg(debug_assertions=False, overflow_checks=False, unstable=True)
    return Options(crate_name="std", edition=2024, cfg=cfg, unstable_features=True)
