"""The vtables that a crate's code needs, slot by slot.

Invariant: they are found at the casts that make trait objects. Without errors that includes the
casts in generic code, at each use of it; with errors, only those whose types are known as written.
"""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.mir import nodes as mir
from limonite.mir.queries import instance_mir
from limonite.mir.types import operand_type
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.show import records
from limonite.show.bodies import built_body
from limonite.show.code import compiled_instances
from limonite.show.entries import Entry, record_entry
from limonite.show.spelling import instance_path, item_path, spell, trait_text
from limonite.show.subject import NotShown, Subject
from limonite.traits.api import monomorphize
from limonite.traits.vtables import segments
from limonite.ty import fold, queries
from limonite.ty import types as t
from limonite.ty.instance import VTABLE_HEADER_SLOTS, Instance, SupertraitVtable
from limonite.ty.layout.nodes import LayoutError
from limonite.ty.predicates import MONO_ENV, TraitRef
from limonite.ty.term import HAS_ERROR, HAS_TY_PARAM, Args, Term, flags_of


class _Cast(Struct, frozen=True):
    ty: t.Ty
    target: t.Dynamic
    user: DefId  # whose code has it
    span: Span

    @property
    def trait_ref(self) -> TraitRef | None:
        if self.target.principal is None:
            return None
        principal = fold.instantiate_erased(self.target.principal)
        return TraitRef(principal.def_id, (self.ty, *principal.args))

    @property
    def mentions(self) -> list[DefId]:
        """The types and the trait."""
        parts = [*fold.walk(self.ty), *fold.walk(self.target)]
        return [each.def_id for each in parts if isinstance(each, t.Adt | t.ExistentialTrait)]


class _Table(Struct, frozen=True):
    ty: t.Ty
    name: str  # of the trait object
    trait_ref: TraitRef | None  # None if it has only auto traits


def vtables(subject: Subject) -> list[Entry]:
    db = subject.db
    entries = []
    for table, span in _tables(subject).items():
        slots = _slots(db, table)
        row_spans = [def_span(db, function) if function else None for _, function in slots]
        entries.append(record_entry("vtable", _record(db, table), span, row_spans))
    return entries


def vtable_records(subject: Subject) -> list[records.Vtable]:
    return [_record(subject.db, table) for table in _tables(subject)]


def _record(db: Db, table: _Table) -> records.Vtable:
    slots = tuple([slot for slot, _ in _slots(db, table)])
    return records.Vtable(spell(db, table.ty), table.name, slots)


def _tables(subject: Subject) -> dict[_Table, Span]:
    """Each with the first cast that needs it. Those that its "upcast" slots point to follow."""
    db = subject.db
    found: dict[_Table, Span] = {}
    for cast in _casts(replace(subject, chosen=())):
        if _is_wanted(subject, cast):
            root = cast.trait_ref
            found.setdefault(_Table(cast.ty, spell(db, cast.target), root), cast.span)
            for entry in () if root is None else queries.vtable_entries(db, root):
                if isinstance(entry, SupertraitVtable):
                    name = f"dyn {trait_text(db, entry.trait_ref)}"
                    found.setdefault(_Table(cast.ty, name, entry.trait_ref), cast.span)
    return found


def _is_wanted(subject: Subject, cast: _Cast) -> bool:
    """Not what the library, or a derive, makes of the library's own types."""
    if subject.chosen:
        return any([subject.includes(each) for each in (cast.user, *cast.mentions)])
    local = subject.db.local_crate
    if cast.user.crate == local and not subject.is_boilerplate(cast.user):
        return True
    return cast.user.crate != local and any([each.crate == local for each in cast.mentions])


def _casts(subject: Subject) -> list[_Cast]:
    db = subject.db
    casts = []
    for definition in subject.bodies():
        if (body := built_body(db, definition)) is not None:
            casts += _casts_in(db, body, None)
    for instance in compiled_instances(subject):
        if instance.args:
            casts += _casts_in(db, instance_mir(db, instance), instance.args)
    return casts


def _casts_in(db: Db, body: mir.Body, args: Args | None) -> list[_Cast]:
    casts = [each for promoted in body.promoted for each in _casts_in(db, promoted, args)]
    for statement in [each for block in body.blocks for each in block.statements]:
        if type(statement) is mir.Assign and type(cast := statement.value) is mir.Cast:
            ends = operand_type(body, cast.operand), cast.ty
            is_known = args is not None or not flags_of(ends) & (HAS_TY_PARAM | HAS_ERROR)
            if cast.kind is mir.CastKind.UNSIZE and is_known:
                source, target = [monomorphize(db, MONO_ENV, ty, args or ()) for ty in ends]
                if (pair := _unsized_pair(source, target)) is not None:
                    casts.append(_Cast(*pair, body.def_id, statement.span))
    return casts


def _unsized_pair(source: Term, target: Term) -> tuple[t.Ty, t.Dynamic] | None:
    """The one place where the two types of a cast differ, if a type becomes an object there."""
    if isinstance(source, t.Ty) and isinstance(target, t.Dynamic):
        return None if isinstance(source, t.Dynamic) else (source, target)
    for before, after in zip(source.args, target.args):
        if before is not after:
            return _unsized_pair(before, after)
    return None


def _slots(db: Db, table: _Table) -> list[tuple[records.Slot, DefId | None]]:
    """Each with the definition that it stands for."""
    ty = table.ty
    try:
        layout = queries.layout_of(db, ty)
    except LayoutError as failure:
        raise NotShown(f"the layout of `{spell(db, ty)}` {failure.problem}") from failure
    drop = f"core::ptr::drop_in_place::<{spell(db, ty)}>"
    header = [
        records.Slot("drop", drop if queries.needs_drop(db, MONO_ENV, ty) else None),
        records.Slot("size", layout.size),
        records.Slot("align", layout.align),
    ]
    methods = [] if table.trait_ref is None else _method_slots(db, table.trait_ref)
    return [*[(slot, None) for slot in header], *methods]


def _method_slots(db: Db, trait_ref: TraitRef) -> list[tuple[records.Slot, DefId]]:
    methods = {
        segment.first_slot + index: method
        for segment in segments(db, trait_ref)
        for index, method in enumerate(segment.methods)
    }
    slots = []
    for index, entry in enumerate(queries.vtable_entries(db, trait_ref), VTABLE_HEADER_SLOTS):
        if isinstance(entry, Instance):
            slots.append((records.Slot("method", instance_path(db, entry)), entry.def_id))
        elif entry is None:
            slots.append((records.Slot("vacant", item_path(db, methods[index])), methods[index]))
        else:
            name = f"dyn {trait_text(db, entry.trait_ref)}"
            slots.append((records.Slot("upcast", name), entry.trait_ref.def_id))
    return slots
