"""What each name in the source means, and the ribs in which names are bound.

Invariant: the ribs nest as the entries do, so a name is looked for outwards from where it stands.
Only what the reader wrote is listed.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, DefKind, crate_name
from limonite.base.span import Expansion, Span
from limonite.hir import nodes as hir
from limonite.hir import queries, visit
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.report.origin import macro_trail, spelling
from limonite.resolve.late.paths import describe
from limonite.resolve.modules import ModuleGraph, name_of
from limonite.show.entries import Entry, heading
from limonite.show.hygiene import in_binding_order
from limonite.show.locations import is_written, locate, position
from limonite.show.spelling import item_path
from limonite.show.subject import Subject

_RIBS: dict[type, str] = {
    hir.Block: "block",
    hir.Arm: "pattern",
    hir.Closure: "closure",
    hir.If: "condition",
}
_PARAMETERS = (DefKind.TYPE_PARAM, DefKind.CONST_PARAM, DefKind.LIFETIME_PARAM)


class _Walk(Struct):
    db: Db
    owner: DefId
    bound_at: dict[int, Span] = {}  # variables and loops, by id
    macro_calls: set[Expansion] = set()


def names(subject: Subject) -> list[Entry]:
    db = subject.db
    entries = []
    for each in subject.items():
        walk = _Walk(db, each)
        found = _imports(walk) if each.kind is DefKind.MOD else []
        found += _names_in(walk, queries.item(db, each))
        body = queries.body(db, each) if queries.has_body(db, each) else None
        if body is not None:
            for kind in (hir.BindingPat, hir.Loop, hir.Block):
                walk.bound_at |= {node.id: node.span for node in visit.find_all(body, kind)}
            found += [entry for param in body.params for entry in _names_in(walk, param)]
        found.sort(key=lambda entry: entry.span.lo if entry.span else 0)
        found += [] if body is None else _names_in(walk, body.value)
        if found and (each.kind is DefKind.IMPL or not subject.is_boilerplate(each)):
            entries.append(heading(db, each, found))
    return entries


def _imports(walk: _Walk) -> list[Entry]:
    module = walk.db.state(ModuleGraph).module(walk.owner)
    entries = []
    for bindings in module.bindings:
        for key, binding in bindings.items():
            named = binding.res
            if binding.via and isinstance(named, DefId) and named.kind is not DefKind.CTOR:
                entries.append(_use_of(walk, name_of(key), binding.span, named))
    for glob in module.globs:
        if glob.span.file.text:
            entries.append(_use_of(walk, "*", glob.span, glob.target))
    return entries


def _names_in(walk: _Walk, node: hir.Node) -> list[Entry]:
    span: Span | None = getattr(node, "span", None)
    called = [] if span is None else _macro_calls(walk, span)
    inner = []
    for child in in_binding_order(node):
        inner += _names_in(walk, child)
        if isinstance(node, hir.MethodCall | hir.TypeRelative) and child is node.segment:
            inner += _member(walk, node)
    if span is None:
        return inner
    if type(node) in _RIBS and any([each.kind == "binding" for each in inner]):
        text = f"rib of the {_RIBS[type(node)]} at {position(span)}"
        return [*called, Entry("rib", text, span, inner)]
    own = _own_name(walk, node) if is_written(span, walk.owner.crate) else None
    return [*called, *filter(None, [own]), *inner]


def _macro_calls(walk: _Walk, span: Span) -> list[Entry]:
    entries = []
    for call in reversed(macro_trail(span)):
        if call not in walk.macro_calls and call.macro is not None:
            walk.macro_calls.add(call)
            if is_written(call.call_site, walk.owner.crate):
                entries.append(_use_of(walk, spelling(call), call.call_site, call.macro))
    return entries


def _own_name(walk: _Walk, node: hir.Node) -> Entry | None:
    match node:
        case hir.BindingPat():
            return _binding(node.name, node.span)
        case hir.GenericParam(synthetic=False):
            return _binding(node.def_id.name, node.span)
        case hir.Lifetime(res=DefId() as param, elided=False):
            return _use_of(walk, param.name, node.span, param)
        case hir.Break() | hir.Continue() if node.target in walk.bound_at:
            target, keyword = walk.bound_at[node.target], type(node).__name__.lower()
            return _use(walk, keyword, node.span, f"the loop at {position(target)}", target)
        case hir.Path():
            return _path(walk, node)
    return None


def _path(walk: _Walk, node: hir.Path) -> Entry | None:
    name, span, res = "::".join([each.name for each in node.segments]), node.span, node.res
    if not node.segments or node.segments[-1].name not in span.snippet():
        return None  # implied, as the type of `self` is
    if isinstance(res, hir.Local):
        bound = walk.bound_at[res.id]
        return _use(walk, name, span, f"the variable bound at {position(bound)}", bound)
    if isinstance(res, DefId):
        return _use_of(walk, name, span, res)
    return _use(walk, name, span, "nothing" if isinstance(res, hir.ErrorRes) else describe(res))


def _member(walk: _Walk, node: hir.MethodCall | hir.TypeRelative) -> list[Entry]:
    segment, meaning = node.segment, "left to type checking"
    if not is_written(segment.span, walk.owner.crate):
        return []
    if node.traits:
        meaning += f"; traits in scope: {', '.join([each.name for each in node.traits])}"
    return [_use(walk, segment.name, segment.span, meaning)]


def _binding(name: str, span: Span) -> Entry:
    return Entry("binding", f"{position(span):<7} binds {name}", span, facts={"name": name})


def _use_of(walk: _Walk, name: str, span: Span, definition: DefId) -> Entry:
    if definition.kind in _PARAMETERS:
        param = queries.generic_param(walk.db, definition)
        return _use(walk, name, span, describe(definition), param.span if param else None)
    if definition.kind is DefKind.MACRO:
        return _use(walk, name, span, f"a macro of {crate_name(definition.crate)}")
    path, defined = item_path(walk.db, definition), def_span(walk.db, definition)
    return _use(walk, name, span, f"{describe(definition)} {path}", defined, path)


def _use(
    walk: _Walk,
    name: str,
    span: Span,
    meaning: str,
    defined: Span | None = None,
    path: str | None = None,
) -> Entry:
    facts = {"name": name, "path": path, "definition": locate(defined, walk.owner.crate)}
    return Entry("use", f"{position(span):<7} {name} → {meaning}", span, facts=facts)
