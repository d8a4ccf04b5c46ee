"""The lints `deprecated` and `deprecated_in_future`, for one use of one definition.

Invariant: what is inside a deprecated item is deprecated with it, and may use the rest of it.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir.queries import attrs
from limonite.query import Db, query
from limonite.resolve.api import describe

_LANGUAGE_VERSION = (1, 95, 0)


@query
def _deprecated_ancestor(db: Db, definition: DefId) -> DefId | None:
    """The nearest definition, from this one outwards, that is marked."""
    if definition.kind is not DefKind.CTOR and attrs(db, definition).has("deprecated"):
        return definition
    return None if definition.parent is None else _deprecated_ancestor(db, definition.parent)


def check_use(db: Db, user: DefId, used: DefId, span: Span) -> None:
    """For what only the lowering of a type resolves. The lint's own pass finds the rest."""
    if user.crate not in db.stored_crates and (found := lint_for(db, user, used, span)):
        db.emit(found)


def lint_for(db: Db, user: DefId, used: DefId, span: Span) -> Diagnostic | None:
    marked = _deprecated_ancestor(db, used)
    if marked is None or marked is _deprecated_ancestor(db, user):
        return None
    attribute = attrs(db, marked).get("deprecated")
    assert attribute is not None
    since, note = attribute.get("since"), attribute.get("note") or attribute
    lint, state = "deprecated", "is deprecated"
    if marked.crate in db.stored_crates and since and _is_still_to_come(str(since.value)):
        lint, state = "deprecated_in_future", "will be deprecated"
    if used.kind is DefKind.CTOR:
        used = used.container
    found = warning(lint, span, f"the {describe(used)} `{used.name}` {state}")
    return found.note(note.value) if isinstance(note.value, str) else found


def _is_still_to_come(version: str) -> bool:
    parts = version.split(".")
    if not all([part.isdigit() for part in parts]):
        return True
    return tuple([int(part) for part in parts]) > _LANGUAGE_VERSION
