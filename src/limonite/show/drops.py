"""What the drop checker requires of each value that is dropped, and why.

Invariant: each step is taken by the drop checker's own rule, `owned_by`; this only adds words.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.borrowck.naming import variable_name
from limonite.borrowck.regions.constraints import Constraints, assumptions_of
from limonite.borrowck.regions.drops import owned_by
from limonite.borrowck.regions.goals import normalize
from limonite.hir import queries as hir_queries
from limonite.mir import nodes as mir
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.show.borrows import checkers, with_regions
from limonite.show.entries import Entry, heading, note
from limonite.show.holders import regions_in
from limonite.show.subject import ADTS, Subject
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.term import HAS_FREE_REGION, HAS_TY_PARAM, Term

_MOST_TYPES = 200  # of one value: a type may own ever larger ones


def drops(subject: Subject) -> list[Entry]:
    db = subject.db
    entries = []
    for item in subject.items() if subject.is_checked else ():
        if item.kind in ADTS and (queries.generics_of(db, item).params or item in subject.chosen):
            ty, span = queries.type_of(db, item), def_span(db, item)
            entries.append(heading(db, item, [_drop(db, item, None, ty, span)]))
    for cx in checkers(subject):
        body, owner = cx.body, hir_queries.body_owner(cx.body.def_id)
        dropped = {node.place.local for node in cx.points.nodes if type(node) is mir.Drop}
        children = [
            _drop(db, owner, name, regions_in(cx).local_types[local], body.locals[local].span)
            for local in sorted(dropped)
            if (name := variable_name(body, local))
        ]
        if children:
            entries.append(heading(db, body.def_id, children))
    return entries


def _drop(db: Db, item: DefId, name: str | None, ty: t.Ty, span: Span) -> Entry:
    used: list[Term] = []
    reasons = _reasons(Constraints(assumptions_of(db, item), frozenset()), ty, used, set())
    needed = [with_regions(db, each) for each in dict.fromkeys(used) if _may_dangle(each)]
    spelt = with_regions(db, ty)
    value = f"{name}: {spelt}" if name else spelt
    text = f"dropping {value} needs {', '.join(needed) or 'nothing'} alive"
    return Entry("drop", text, span, reasons, {"name": name, "type": spelt, "needs_alive": needed})


def _may_dangle(term: Term) -> bool:
    return bool(term.flags & (HAS_FREE_REGION | HAS_TY_PARAM))


def _reasons(cx: Constraints, ty: Term, used: list[Term], seen: set[Term]) -> list[Entry]:
    """Adds to `used` what dropping `ty` may use, and says why."""
    db = cx.db
    if not _may_dangle(ty) or ty in seen:
        return []
    if len(seen) == _MOST_TYPES:
        used.append(ty)
        return [note(f"{with_regions(db, ty)}: not followed further")]
    seen.add(ty)
    own: list[Term] = [ty] if type(ty) is t.Param else []
    owned = [normalize(cx, part) for part in owned_by(db, ty, own)]
    used += own
    inner = [entry for part in owned for entry in _reasons(cx, part, used, seen)]
    uses = ", ".join([with_regions(db, each) for each in own if _may_dangle(each)])
    span = None
    if type(ty) is t.Adt and (destructor := queries.destructor(db, ty.def_id)) is not None:
        span = def_span(db, destructor.container)
        why = f"its `Drop` impl may use {uses}" if uses else "its `Drop` impl says `#[may_dangle]`"
    elif uses:
        why = "its destructor is not known here, and may use all of it"
    elif type(ty) is t.Adt and queries.adt_def(db, ty.def_id).lang == "phantom_data":
        why = "it counts as owning its argument"
    else:
        why = "it drops only its parts" if owned else "it owns nothing"
    return [note(f"{with_regions(db, ty)}: {why}", span, inner)]
