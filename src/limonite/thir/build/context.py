"""The state of building one body's THIR.

Invariant: it holds facts only; the rules are in the sibling modules.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.crates.api import crate_edition
from limonite.hir import nodes as hir
from limonite.query import Db
from limonite.thir import nodes as thir
from limonite.typeck.results import BodyTypes


class Context:
    __slots__ = ("borrowed", "db", "def_id", "edition", "extended", "has_errors", "types")

    def __init__(self, db: Db, def_id: DefId, types: BodyTypes) -> None:
        self.db = db
        self.def_id = def_id
        self.types = types
        self.edition = crate_edition(db, def_id.crate)
        # For a temporary or a `super let` that lives on: the `let` statement that it lives with.
        self.extended: dict[int, int] = {}
        self.borrowed: set[int] = set()
        self.has_errors = False

    def emit(self, diagnostic: Diagnostic) -> None:
        self.has_errors = True
        self.db.emit(diagnostic)

    def is_2024(self, span: Span) -> bool:
        return span.edition(self.edition) >= 2024

    def resolution(self, node: hir.PathExpr | hir.PathPat) -> hir.Res:
        found = self.types.resolutions.get(node.id)
        if found is not None:
            return found
        return node.path.res if type(node.path) is hir.Path else hir.ERROR_RES

    def written_type(self, written: hir.Ty | None) -> thir.Annotation | None:
        if written is None or written.id not in self.types.user_types:
            return None
        return thir.Annotation(self.types.user_types[written.id], written.span)

    def written_args(self, node: hir.Numbered) -> thir.Annotation | None:
        written = self.types.user_args.get(node.id)
        return None if written is None else thir.Annotation(written, node.span)
