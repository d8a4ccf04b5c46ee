"""Whether a body may use a library item that is not stable yet.

Invariant: an item is as stable as the nearest definition around it that says.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import ExpansionKind, Span
from limonite.hir.queries import attrs
from limonite.query import Db, query
from limonite.typeck.body import errors
from limonite.typeck.body.context import BodyContext


@query
def _unstable_feature(db: Db, definition: DefId) -> str | None:
    own = attrs(db, definition)
    unstable = own.get("unstable")
    if unstable is not None:
        feature = unstable.get("feature")
        return None if feature is None else str(feature.value)
    if own.has("stable") or definition.parent is None:
        return None
    return _unstable_feature(db, definition.parent)


def missing_feature(cx: BodyContext, definition: DefId, span: Span) -> str | None:
    """The feature that this use of `definition` needs and lacks."""
    if definition.crate == cx.owner.crate or definition.crate not in cx.db.stored_crates:
        return None
    feature = _unstable_feature(cx.db, definition)
    return None if feature is None or _is_enabled(cx, feature, span) else feature


def check_use(cx: BodyContext, definition: DefId, span: Span) -> None:
    if not cx.trusted and (feature := missing_feature(cx, definition, span)) is not None:
        cx.db.emit(errors.unstable_feature(span, feature))


def require_feature(cx: BodyContext, feature: str, span: Span) -> None:
    if not cx.trusted and not _is_enabled(cx, feature, span):
        cx.db.emit(errors.unstable_feature(span, feature))


def _is_enabled(cx: BodyContext, feature: str, span: Span) -> bool:
    if feature in cx.crate.features:
        return True
    expansion = span.ctxt.expansion
    if expansion is None:
        return False
    is_compilers = expansion.kind in (ExpansionKind.DESUGARING, ExpansionKind.DERIVE)
    return is_compilers or feature in expansion.allow_internal_unstable
