"""`deprecated` and `deprecated_in_future`.

Invariant: what is inside a deprecated item is deprecated with it, and may use the rest of it.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import attrs
from limonite.lint.context import LintContext, Nodes, TypedBody
from limonite.query import Db, query
from limonite.resolve.api import describe

_LANGUAGE_VERSION = (1, 95, 0)
_PARAMETERS = (DefKind.TYPE_PARAM, DefKind.CONST_PARAM)


def check(cx: LintContext) -> None:
    for item in cx.items:
        _check_paths(cx, item.def_id, cx.signature(item))
    for body in cx.bodies:
        _check_paths(cx, body.owner, body.nodes)
        _check_members(cx, body)
    for each in cx.resolver.imports:
        meanings = [binding.res for binding in each.bindings if binding is not None]
        if each.source is not None and meanings and type(meanings[0]) is DefId:
            _check_use(cx, each.scope.module.def_id, meanings[0], each.source.span)


def _check_paths(cx: LintContext, user: DefId, nodes: Nodes) -> None:
    for path in nodes.of(hir.Path):
        if type(path.res) is DefId and path.res.kind not in _PARAMETERS:
            _check_use(cx, user, path.res, path.segments[-1].span)


def _check_members(cx: LintContext, body: TypedBody) -> None:
    nodes, user = body.nodes, body.owner
    for call in nodes.of(hir.MethodCall):
        _check_use(cx, user, body.named_by(call), call.segment.span)
    for value in nodes.of_either(hir.PathExpr, hir.PathPat):
        if type(value.path) is hir.TypeRelative:
            _check_use(cx, user, body.named_by(value), value.path.segment.span)
    for access in nodes.of(hir.Field):
        _check_use(cx, user, body.accessed_field(access), access.span)
    for whole in nodes.of_either(hir.StructExpr, hir.StructPat):
        for part in whole.fields:
            _check_use(cx, user, body.listed_field(whole, part), part.span)


@query
def _deprecated_ancestor(db: Db, definition: DefId) -> DefId | None:
    """The nearest definition, from this one outwards, that is marked."""
    if definition.kind is not DefKind.CTOR and attrs(db, definition).has("deprecated"):
        return definition
    return None if definition.parent is None else _deprecated_ancestor(db, definition.parent)


def _check_use(cx: LintContext, user: DefId, used: DefId | None, span: Span) -> None:
    db = cx.db
    marked = None if used is None else _deprecated_ancestor(db, used)
    if used is None or marked is None or marked is _deprecated_ancestor(db, user):
        return
    attribute = attrs(db, marked).get("deprecated")
    assert attribute is not None
    since, note = attribute.get("since"), attribute.get("note") or attribute
    lint, state = "deprecated", "is deprecated"
    if marked.crate in db.stored_crates and since and _is_still_to_come(str(since.value)):
        lint, state = "deprecated_in_future", "will be deprecated"
    if not cx.levels.may_fire(lint):
        return
    if used.kind is DefKind.CTOR:
        used = used.container
    found = warning(lint, span, f"the {describe(used)} `{used.name}` {state}")
    cx.emit(found.note(note.value) if isinstance(note.value, str) else found)


def _is_still_to_come(version: str) -> bool:
    parts = version.split(".")
    if not all([part.isdigit() for part in parts]):
        return True
    return tuple([int(part) for part in parts]) > _LANGUAGE_VERSION
