"""Unstable features: which code may use one, and the library's items that need one.

Invariant: an item is as stable as the nearest definition around it that says. What the library's
own macros write may use anything.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import Ident, Span
from limonite.query import Db, query
from limonite.resolve import errors
from limonite.resolve.names import Res
from limonite.resolve.resolver import Resolver


class Stability(Struct, frozen=True):
    feature: str | None = None  # None if it is stable
    # It was stabilised by accident within an unstable module, and may be named through that.
    excuses_its_path: bool = False


@query
def stability_of(db: Db, definition: DefId) -> Stability:
    """For a definition of the standard library."""
    return Stability()


def is_allowed(resolver: Resolver, feature: str, span: Span) -> bool:
    if resolver.is_trusted or feature in resolver.features:
        return True
    expansion = span.ctxt.expansion
    if expansion is None:
        return False
    if expansion.macro is None or expansion.macro.crate in resolver.db.stored_crates:
        return True
    return feature in expansion.allow_internal_unstable


def require_feature(resolver: Resolver, feature: str, span: Span, what: str) -> None:
    if not is_allowed(resolver, feature, span):
        resolver.db.emit(errors.unstable(span, feature, what))


def check_path(resolver: Resolver, trail: list[tuple[Ident, Res]]) -> None:
    """`trail` holds each segment with its meaning. Only the last unstable one is reported."""
    db = resolver.db
    for ident, res in reversed(trail):
        if isinstance(res, DefId) and res.crate in db.stored_crates:
            stability = stability_of(db, res)
            if stability.feature is not None:
                if not is_allowed(resolver, stability.feature, ident.span):
                    db.emit(errors.unstable_item(ident, stability.feature))
                    return
            elif stability.excuses_its_path:
                return
