"""Providers for what `hir.queries` declares."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.base.ids import DefId, DefKind, crate_root
from limonite.base.span import Span
from limonite.hir import impls, queries
from limonite.hir import nodes as hir
from limonite.hir.lower.lazy import lower_lazy_body
from limonite.query import Db, peek, provides
from limonite.query.engine import def_span
from limonite.resolve.names import enclosing_mod, narrower
from limonite.resolve.stability import Stability, stability_of

_PARAMETERS = (DefKind.TYPE_PARAM, DefKind.CONST_PARAM, DefKind.LIFETIME_PARAM)


def _fed_by_enclosing_body(db: Db, target: Callable[..., Any], def_id: DefId) -> Any:
    """What lowering the lazy body around `def_id` feeds to `target`, if anything."""
    for owner in reversed(impls.lazy_owners(db, def_id)):
        queries.body(db, owner)
    return peek(db, target, def_id)


@provides(queries.item)
def _item(db: Db, def_id: DefId) -> hir.Item:
    found: hir.Item | None = _fed_by_enclosing_body(db, queries.item, def_id)
    assert found is not None, f"{def_id} is a {def_id.kind.name}, and has no item"
    return found


@provides(queries.body)
def _body(db: Db, owner: DefId) -> hir.Body:
    found: hir.Body | None = _fed_by_enclosing_body(db, queries.body, owner)
    return found or lower_lazy_body(db, owner)


@provides(queries.visibility)
def _visibility(db: Db, def_id: DefId) -> hir.Visibility:
    found = queries.definition(db, def_id)
    if found is None:
        return enclosing_mod(def_id)
    visibility = found.visibility
    if def_id.kind is DefKind.CTOR:
        for field in queries.variant(db, def_id).fields:
            visibility = narrower(visibility, field.visibility)
        if visibility is None and found.attrs.has("non_exhaustive"):
            return crate_root(def_id.crate)
    return visibility


@provides(stability_of)
def _stability_of(db: Db, definition: DefId) -> Stability:
    own = queries.attrs(db, definition)
    if (unstable := own.get("unstable")) is not None and (feature := unstable.get("feature")):
        return Stability(str(feature.value))
    if own.has("stable") or definition.parent is None:
        return Stability(None, own.has("rustc_allowed_through_unstable_modules"))
    return stability_of(db, definition.parent)


@provides(def_span)
def _def_span(db: Db, definition: DefId) -> Span:
    if definition.kind in (DefKind.CLOSURE, DefKind.INLINE_CONST):
        nested = queries.body(db, queries.body_owner(definition)).nested[definition]
        return nested.header_span if isinstance(nested, hir.Closure) else nested.span
    if definition.kind in _PARAMETERS:
        found: hir.GenericParam | hir.Definition | None = queries.generic_param(db, definition)
    else:
        found = queries.definition(db, definition)
    return def_span(db, definition.container) if found is None else found.span
