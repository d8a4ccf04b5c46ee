"""Whether a crate may use a library item that only types lead to, and that is not stable yet.

Invariant: items that a path names outright are checked by name resolution.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import ExpansionKind, Span
from limonite.crates.api import has_feature
from limonite.query import Db
from limonite.resolve.stability import stability_of
from limonite.ty.queries import param_default
from limonite.ty.types import Adt
from limonite.typeck import errors


def missing_feature(db: Db, user: DefId, definition: DefId, span: Span) -> str | None:
    """The feature that this use of `definition` needs and lacks."""
    if definition.crate == user.crate or definition.crate not in db.stored_crates:
        return None
    feature = stability_of(db, definition).feature
    return None if feature is None or _is_enabled(db, user, feature, span) else feature


def check_use(db: Db, user: DefId, definition: DefId, span: Span) -> None:
    if user.crate not in db.stored_crates:
        if (feature := missing_feature(db, user, definition, span)) is not None:
            require_feature(db, user, feature, span)


def check_overridden_default(db: Db, user: DefId, param: DefId, span: Span) -> None:
    """A parameter whose default is unstable, as an allocator's is, is itself unstable."""
    if param.crate in db.stored_crates and user.crate not in db.stored_crates:
        default = param_default(db, param)
        if type(default) is Adt and stability_of(db, param.container).feature is None:
            check_use(db, user, default.def_id, span)


def require_feature(db: Db, user: DefId, feature: str, span: Span) -> None:
    if user.crate not in db.stored_crates and not _is_enabled(db, user, feature, span):
        db.emit(errors.unstable_feature(span, feature))


def _is_enabled(db: Db, user: DefId, feature: str, span: Span) -> bool:
    if has_feature(db, user.crate, feature):
        return True
    expansion = span.ctxt.expansion
    if expansion is None:
        return False
    is_compilers = expansion.kind in (ExpansionKind.DESUGARING, ExpansionKind.DERIVE)
    return is_compilers or feature in expansion.allow_internal_unstable
