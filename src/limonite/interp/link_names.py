"""The names by which an `extern` declaration finds its definition."""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.hir.queries import attrs, is_foreign, lang_item_name, marked_items
from limonite.query import Db, query

PANIC_HANDLER = "rust_begin_unwind"
# The name by which every function that has clean-up code finds the unwinder's callback.
PERSONALITY = "rust_eh_personality"
_EXPORTING_MARKS = ("no_mangle", "export_name", "rustc_std_internal_symbol", "panic_handler")


def link_name(db: Db, definition: DefId) -> str | None:
    """The fixed name of a function or static that binds by name, if it does."""
    marks = attrs(db, definition)
    if is_foreign(definition):
        if marks.text("lang") == "panic_impl":
            return PANIC_HANDLER
        return marks.text("link_name") or definition.name
    if not marks.all:
        return None
    if marks.has("panic_handler"):
        return PANIC_HANDLER
    if marks.has("lang") and lang_item_name(db, definition) == "eh_personality":
        return PERSONALITY
    is_plain = marks.has("no_mangle") or marks.has("rustc_std_internal_symbol")
    return marks.text("export_name") or (definition.name if is_plain else None)


@query
def exported_items(db: Db) -> dict[str | None, DefId]:
    marked = [each for mark in _EXPORTING_MARKS for each in marked_items(db, mark)]
    return {link_name(db, each): each for each in marked}
