"""One definition, and what can be asked about it."""

from __future__ import annotations

from collections.abc import Callable
from html import escape
from typing import TypeVar

from msgspec.structs import replace

from limonite.api.boundary import Error
from limonite.api.session import Session
from limonite.base.ids import DefId, DefKind
from limonite.hir import queries as hir_queries
from limonite.query.engine import def_span
from limonite.show import bodies, borrows, expressions, layouts, records
from limonite.show.locations import locate
from limonite.show.spelling import item_path, spell
from limonite.show.subject import ADTS
from limonite.ty import fold, queries
from limonite.typeck.privacy.reach import crate_reach

T = TypeVar("T")

# The definitions that are items to the API, and what it calls them.
KINDS = {
    DefKind.MOD: "module",
    DefKind.STRUCT: "struct",
    DefKind.ENUM: "enum",
    DefKind.UNION: "union",
    DefKind.TRAIT: "trait",
    DefKind.TYPE_ALIAS: "type",
    DefKind.ASSOC_TYPE: "type",
    DefKind.FN: "function",
    DefKind.ASSOC_FN: "function",
    DefKind.CLOSURE: "closure",
    DefKind.CONST: "constant",
    DefKind.ASSOC_CONST: "constant",
    DefKind.STATIC: "static",
}
_TYPES = (*ADTS, DefKind.TYPE_ALIAS)


class Item:
    """A definition of the crate or of one that it uses. Get it from `Crate.item` or `items`."""

    def __init__(self, session: Session, definition: DefId) -> None:
        self._session = session
        self._db = session.db
        self._definition = definition
        self._path = item_path(self._db, definition)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Item):
            return NotImplemented
        return self._session is other._session and self._definition is other._definition

    def __hash__(self) -> int:
        return hash(self._definition)

    def __repr__(self) -> str:
        return f"<limonite.Item: {self.kind} {self.path}>"

    def _repr_html_(self) -> str:
        shown = self.type if self._definition.kind not in ADTS else None
        typed = "" if shown is None else f": {escape(shown)}"
        return f"<pre>{self.kind} <b>{escape(self.path)}</b>{typed}</pre>"

    @property
    def path(self) -> str:
        """Such as `shapes::area` or `<Square as Shape>::area`."""
        return self._path

    @property
    def kind(self) -> str:
        """One of "module", "struct", "enum", "union", "trait", "type", "function", "closure",
        "constant" and "static"."""
        return KINDS[self._definition.kind]

    @property
    def is_public(self) -> bool:
        """Whether another crate could use it; for another crate's item, whether it is `pub`."""
        db, definition = self._db, self._definition
        if definition.kind is DefKind.CLOSURE:
            return False
        if definition.crate == db.local_crate:
            return self._session.ask(lambda: definition in crate_reach(db).reachable)
        return self._session.ask(lambda: hir_queries.visibility(db, definition) is None)

    @property
    def location(self) -> records.Location | None:
        """Of its header."""
        definition = self._definition
        return self._session.ask(lambda: locate(def_span(self._db, definition), definition.crate))

    @property
    def type(self) -> str | None:
        """A function's signature, a constant's or static's type, or what a type's name means."""
        db, definition = self._db, self._definition
        if self.kind == "function":
            return self._session.ask(
                lambda: spell(db, fold.instantiate_erased(queries.fn_sig(db, definition)))
            )
        is_defined = (
            definition.kind is DefKind.ASSOC_TYPE and definition.container.kind is DefKind.IMPL
        )
        if definition.kind in _TYPES or self.kind in ("constant", "static") or is_defined:
            return self._session.ask(lambda: spell(db, queries.type_of(db, definition)))
        return None

    @property
    def has_body(self) -> bool:
        """Whether it has code, and so expressions, MIR and loans."""
        return self._session.ask(lambda: hir_queries.has_body(self._db, self._definition))

    def layout(self) -> records.Layout:
        """Of a struct, enum, union or alias. For a generic one, use `Crate.layout`."""
        db, definition = self._db, self._definition
        if definition.kind not in _TYPES:
            raise Error(f"`{self.path}` is not a struct, enum, union or type alias")
        return self._session.ask(
            lambda: layouts.layout_record(db, fold.erase_regions(queries.type_of(db, definition)))
        )

    def expressions(self) -> list[records.Expression]:
        """Those that are written in its body, with their types; each before those inside it."""
        return self._about_body(lambda: expressions.expression_records(self._db, self._definition))

    def mir(self, *, final: bool = False) -> records.Mir:
        """As it is built; or with `final`, once drops are elaborated."""

        def record() -> records.Mir | None:
            body = bodies.body_of(replace(self._session.subject, final=final), self._definition)
            return None if body is None else bodies.mir_record(self._db, body)

        return self._about_body(record)

    def loans(self) -> list[records.Loan]:
        """The borrows that the borrow checker follows, even if it then finds an error."""

        def listed() -> list[records.Loan] | None:
            checker = borrows.checker_for(self._db, self._definition)
            return None if checker is None else borrows.loan_records(checker)

        return self._about_body(listed)

    def _about_body(self, question: Callable[[], T | None]) -> T:
        """`question` gives None if an error is in the way."""

        def answer() -> T:
            if not self.has_body:
                raise Error(f"`{self.path}` has no body")
            if (found := question()) is None:
                raise self._session.failure()
            return found

        return self._session.ask(answer)
