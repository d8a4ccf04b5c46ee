"""Each expression's type, and the typed tree that is built from those types.

Invariant: types are listed only for what the reader wrote. A macro call or a piece of sugar, such
as `vec![1]` or `0..3`, is one expression, with the reader's own expressions inside it.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries, visit
from limonite.query import Db
from limonite.show import records
from limonite.show.entries import Entry, heading, walk
from limonite.show.locations import excerpt, is_written, location_of, position, written_span
from limonite.show.spelling import applied_path, implementation, item_path, spell
from limonite.show.subject import Subject
from limonite.show.trees import dump
from limonite.thir.queries import thir_body
from limonite.typeck.results import BodyTypes, typeck

# The desugarings whose parts are the compiler's business.
_PLUMBING = ("for", "while", "?", "await", "async", "try", "format_args")
_OPERATORS = (hir.MatchSource.TRY, hir.MatchSource.AWAIT)  # their `match` is all of `a?`, `a.await`


def types(subject: Subject) -> list[Entry]:
    db = subject.db
    return [
        heading(db, owner, found)
        for owner in subject.owners()
        if not subject.is_boilerplate(owner) and (found := _types_of(db, owner))
    ]


def expression_records(db: Db, definition: DefId) -> list[records.Expression]:
    return [
        records.Expression(
            entry.span.snippet(),
            location_of(entry.span),
            f"{entry.facts['type']}",
            f"{entry.facts['adjusted_type']}",
        )
        for _, entry in walk(_types_of(db, definition))
        if entry.span is not None
    ]


def _types_of(db: Db, definition: DefId) -> list[Entry]:
    owner = queries.body_owner(definition)
    body = queries.body(db, owner)
    return _types_in(db, typeck(db, owner), body.nested.get(definition, body), None)


def _types_in(db: Db, known: BodyTypes, node: hir.Node, around: Span | None) -> list[Entry]:
    """`around` is the text of the nearest expression above this one that is listed."""
    span = _text_of(known, node, around)
    inner = [
        entry
        for child in visit.children(node)
        for entry in _types_in(db, known, child, span or around)
    ]
    if span is None or not isinstance(node, hir.Numbered):
        return inner
    ty, steps = spell(db, known.node_types[node.id]), known.adjustments.get(node.id, [])
    adjusted = spell(db, steps[-1].target) if steps else ty
    text = f"{excerpt(span)} : {ty}"
    if adjusted != ty:
        text += f"  → {adjusted} by {', '.join([step.kind for step in steps])}"
    path = None
    if (meant := known.resolutions.get(node.id)) is not None:
        meant, args = implementation(db, known.owner, meant, known.node_args.get(node.id, ()))
        path = item_path(db, meant)
        text += f"  (calls {applied_path(db, meant, args)})" * (not isinstance(node, hir.PathExpr))
    facts = {"type": ty, "adjusted_type": adjusted, "path": path}
    return [Entry("expression", f"{position(span):<7} {text}", span, inner, facts)]


def _text_of(known: BodyTypes, node: hir.Node, around: Span | None) -> Span | None:
    """None unless the node is to be listed."""
    if not isinstance(node, hir.Expr | hir.BindingPat) or node.id not in known.node_types:
        return None
    crate = known.owner.crate
    if is_written(node.span, crate):
        return None if isinstance(node, hir.Block) else node.span
    is_plumbing = any([node.span.is_desugaring(name) for name in _PLUMBING])
    is_whole = isinstance(node, hir.Match) and node.source in _OPERATORS
    if isinstance(node, hir.BindingPat) or (is_plumbing and not is_whole):
        return None
    span = written_span(node.span, crate)
    return None if span == around else span


def thir(subject: Subject) -> list[Entry]:
    db = subject.db
    entries = []
    for definition in subject.bodies():
        if (body := thir_body(db, definition)) is not None:
            parts = [dump(db, part) for part in (*body.params, body.value)]
            entries.append(heading(db, definition, parts))
    return entries
