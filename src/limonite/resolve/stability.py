"""Unstable features: which code may use one, and the library's items that need one.

Invariant: an item is as stable as the nearest definition around it that says. What the library's
own macros write may use anything.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import Ident, Span
from limonite.query import Db, declared
from limonite.resolve import errors, macros
from limonite.resolve.names import Res
from limonite.resolve.resolver import Resolver


class Stability(Struct, frozen=True):
    feature: str | None = None  # None if it is stable
    # It was stabilised by accident within an unstable module, and may be named through that.
    excuses_its_path: bool = False


_STABLE = Stability()


@declared()
def stability_of(db: Db, definition: DefId) -> Stability:
    """For a definition of the standard library."""
    raise NotImplementedError


def of(resolver: Resolver, res: Res) -> Stability:
    if not isinstance(res, DefId) or res.crate not in resolver.db.stored_crates:
        return _STABLE
    macro = macros.macro_of(resolver, res)
    return stability_of(resolver.db, res) if macro is None else Stability(macro.unstable_feature)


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
    for ident, res in reversed(trail):
        stability = of(resolver, res)
        if stability.excuses_its_path:
            return
        if stability.feature is not None and not is_allowed(
            resolver, stability.feature, ident.span
        ):
            resolver.db.emit(errors.unstable_item(ident, stability.feature))
            return
