"""What the parts of the source mean: each name's definition, and each expression's type.

Invariant: only what the reader wrote is listed; code from desugarings and from other crates'
macros is walked through in silence.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries, visit
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.resolve.late.paths import describe
from limonite.show.entries import Entry, dump, excerpt
from limonite.show.hir_text import parameter_name
from limonite.show.subject import Subject, readable_path
from limonite.thir.queries import thir_body
from limonite.typeck.results import BodyTypes, typeck

_RIBS: dict[type, str] = {
    hir.Block: "block",
    hir.Arm: "match arm",
    hir.Closure: "closure",
    hir.If: "condition",
}
_PARAMETERS = (DefKind.TYPE_PARAM, DefKind.CONST_PARAM, DefKind.LIFETIME_PARAM)


def _is_written(span: Span, owner: DefId) -> bool:
    made_by = span.ctxt.expansion
    return made_by is None or (made_by.macro is not None and made_by.macro.crate == owner.crate)


def _at(span: Span) -> str:
    return "{}:{}".format(*span.file.position(span.lo))


def heading(db: Db, definition: DefId, children: list[Entry]) -> Entry:
    path = readable_path(db, definition)
    return Entry(path, def_span(db, definition), children, {"item": path})


# Names


def names(subject: Subject) -> list[Entry]:
    """The ribs nest as the entries do: a name is looked for outwards from where it stands."""
    db = subject.db
    entries = []
    for each in subject.items():
        found = _names_in(db, each, queries.item(db, each), {})
        if queries.has_body(db, each):
            body = queries.body(db, each)
            variables = {pat.id: pat.span for pat in visit.find_all(body, hir.BindingPat)}
            found += _names_in(db, each, body, variables)
        if found:
            entries.append(heading(db, each, found))
    return entries


def _names_in(db: Db, owner: DefId, node: hir.Node, variables: dict[int, Span]) -> list[Entry]:
    children = visit.children(node)
    if isinstance(node, hir.LetStmt | hir.Let):  # its variables are bound last
        children = children[1:] + children[:1]
    inner = [entry for child in children for entry in _names_in(db, owner, child, variables)]
    span: Span | None = getattr(node, "span", None)
    if span is None or not _is_written(span, owner):
        return inner
    if type(node) in _RIBS and any(
        isinstance(each.facts, dict) and "binds" in each.facts for each in inner
    ):
        return [Entry(f"rib of the {_RIBS[type(node)]} at {_at(span)}", span, inner)]
    match node:
        case hir.BindingPat(name=name):
            return [Entry(f"{_at(span):<7} binds {name}", span, facts={"binds": name}), *inner]
        case hir.GenericParam():
            name = parameter_name(node.def_id)
            return [Entry(f"{_at(span):<7} binds {name}", span, facts={"binds": name}), *inner]
        case hir.Path(res=hir.Local(id=local)):
            meaning = f"the variable bound at {_at(variables[local])}"
        case hir.Path(res=hir.SelfTyAlias() | hir.SelfTyParam()) if span.snippet() == "self":
            return inner  # the type that `self` leaves unwritten
        case hir.Path():
            meaning = _meaning(db, node.res)
        case hir.Lifetime(res=DefId() as param):
            meaning = _meaning(db, param)
        case hir.TypeRelative() | hir.MethodCall():
            span, meaning = node.segment.span, "left to type checking"
            if node.traits:
                meaning += f"; traits in scope: {', '.join([each.name for each in node.traits])}"
            return [*inner, _use(span, meaning)]
        case _:
            return inner
    return [_use(span, meaning), *inner]


def _use(span: Span, meaning: str) -> Entry:
    name = excerpt(span)
    return Entry(f"{_at(span):<7} {name} → {meaning}", span, facts={"name": name, "means": meaning})


def _meaning(db: Db, res: hir.Res) -> str:
    if isinstance(res, hir.ErrorRes):
        return "nothing"
    if not isinstance(res, DefId):
        return describe(res)
    if res.kind in _PARAMETERS:
        return f"{describe(res)} {parameter_name(res)}"
    return (
        f"{describe(res)} {readable_path(db, res.container if res.kind is DefKind.CTOR else res)}"
    )


# Types


def types(subject: Subject) -> list[Entry]:
    db = subject.db
    return [
        heading(db, owner, found)
        for owner in subject.owners()
        if (found := _types_in(db, typeck(db, owner), queries.body(db, owner)))
    ]


def _types_in(db: Db, known: BodyTypes, node: hir.Node) -> list[Entry]:
    inner = [entry for child in visit.children(node) for entry in _types_in(db, known, child)]
    if not isinstance(node, hir.Expr | hir.BindingPat) or isinstance(node, hir.Block):
        return inner
    ty = known.node_types.get(node.id)
    if ty is None or not _is_written(node.span, known.owner):
        return inner
    text = f"{excerpt(node.span)} : {ty}"
    facts: dict[str, object] = {"type": f"{ty}"}
    if steps := known.adjustments.get(node.id):
        text += f"  (then {', '.join([step.kind for step in steps])} → {steps[-1].target})"
        facts["adjusted_type"] = f"{steps[-1].target}"
    if (callee := known.resolutions.get(node.id)) is not None:
        facts["resolves_to"] = readable_path(db, callee)
        text += f"  (by {facts['resolves_to']})"
    return [Entry(text, node.span, inner, facts)]


def thir(subject: Subject) -> list[Entry]:
    entries = []
    for definition in subject.bodies():
        if (body := thir_body(subject.db, definition)) is not None:
            parts = [dump(param) for param in body.params] + [dump(body.value)]
            entries.append(heading(subject.db, definition, parts))
    return entries
