"""Types in memory: their layouts, and their vtables."""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.mir import nodes as mir
from limonite.mir.queries import instance_mir
from limonite.mir.types import operand_type
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.show import records
from limonite.show.bodies import body_of
from limonite.show.code import instance_name, own_instances
from limonite.show.entries import Entry
from limonite.show.subject import NotShown, Subject, read_type
from limonite.traits.api import monomorphize
from limonite.ty import fold, queries
from limonite.ty import types as t
from limonite.ty.instance import SupertraitVtable, VtableEntry
from limonite.ty.layout.api import tag_for_variant
from limonite.ty.layout.nodes import Layout, LayoutError
from limonite.ty.predicates import MONO_ENV, TraitRef
from limonite.ty.term import HAS_ERROR, HAS_TY_PARAM, Term

_ADTS = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)
_NOT_CONCRETE = HAS_TY_PARAM | HAS_ERROR


def layouts(subject: Subject) -> list[Entry]:
    db = subject.db
    if subject.type_text is not None:
        return [_layout_entry(db, read_type(subject, subject.type_text))]
    entries = []
    for ty in _data_types(subject):
        try:
            entries.append(_layout_entry(db, ty))
        except NotShown as reason:
            entries.append(Entry(f"{reason}", def_span(db, ty.def_id)))
    return entries


def _data_types(subject: Subject) -> list[t.Adt]:
    """The chosen types; for a generic one, each instance that the crate's variables have."""
    db = subject.db
    adts = [each for each in subject.items() if each.kind in _ADTS]
    used: dict[Term, None] = {}
    if any(queries.generics_of(db, each).params for each in adts):
        for definition in Subject(db, subject.source, subject.expanded).bodies():
            body = body_of(db, definition, final=False)
            for decl in body.locals if body else ():
                used |= dict.fromkeys(fold.walk(decl.ty))
    found = []
    for adt in adts:
        own = fold.erase_regions(queries.type_of(db, adt))
        instances = [ty for ty in used if type(ty) is t.Adt and ty.def_id is adt]
        instances = [ty for ty in instances if not ty.flags & _NOT_CONCRETE and not ty.escape]
        assert isinstance(own, t.Adt)
        found += instances or [own]
    return found


def _layout_entry(db: Db, ty: t.Ty) -> Entry:
    record = layout_record(db, ty)
    title, *rows = f"{record}".split("\n")
    span = def_span(db, ty.def_id) if type(ty) is t.Adt else None
    return Entry(title, span, [Entry(row[2:]) for row in rows], record)


def layout_record(db: Db, ty: t.Ty) -> records.Layout:
    try:
        layout = queries.layout_of(db, queries.normalize_erasing(db, MONO_ENV, ty))
        variants = [_variant(db, layout, index) for index in range(len(layout.variants) or 1)]
    except LayoutError as problem:
        raise NotShown(f"{problem}") from problem
    spare = 0 if layout.niche is None else layout.niche.scalar.spare
    return records.Layout(f"{ty}", layout.size, layout.align, tuple(variants), spare)


def _variant(db: Db, whole: Layout, index: int) -> records.Variant:
    part = whole.variants[index] if whole.variants else whole
    name, field_names = f"state {index}" * bool(whole.variants), []
    if type(whole.ty) is t.Adt and (adt := queries.adt_def(db, whole.ty.def_id)).variants:
        name = adt.variants[index].name * adt.is_enum
        field_names = [field.name for field in adt.variants[index].fields]
    fields = []
    for number, (offset, ty) in enumerate(zip(part.offsets, part.field_types)):
        field_name = field_names[number] if field_names else f"{number}"
        fields.append(
            records.Field("field", field_name, f"{ty}", offset, queries.layout_of(db, ty).size)
        )
    if whole.tag is not None and not part.uninhabited:
        if (value := tag_for_variant(db, whole, index)) is not None:
            label = f"{'niche' if whole.tag.niche else 'tag'} = {value}"
            fields.append(records.Field("tag", label, "", whole.tag.offset, whole.tag.scalar.size))
    if not fields and not whole.variants and whole.size:
        fields.append(records.Field("field", "value", f"{whole.ty}", 0, whole.size))
    return records.Variant(name, _with_padding(fields, whole.size))


def _with_padding(fields: list[records.Field], size: int) -> tuple[records.Field, ...]:
    padded = []
    end = 0
    for field in [*sorted(fields, key=lambda each: (each.offset, each.size)), None]:
        start = size if field is None else field.offset
        if start > end:
            padded.append(records.Field("padding", "padding", "", end, start - end))
        if field is not None:
            padded.append(field)
            end = max(end, field.offset + field.size)
    return tuple(padded)


# Vtables


def vtables(subject: Subject) -> list[Entry]:
    entries = []
    for record, cast in vtable_records(subject):
        title, *rows = f"{record}".split("\n")
        entries.append(Entry(title, cast.span, [Entry(row[2:]) for row in rows], record))
    return entries


def vtable_records(subject: Subject) -> list[tuple[records.Vtable, mir.Assign]]:
    """One for each type that the crate's code turns into a trait object, with the first cast."""
    db = subject.db
    found: dict[tuple[t.Ty, t.Dynamic], mir.Assign] = {}
    for instance in own_instances(subject):
        body = instance_mir(db, instance)
        for statement in [each for block in body.blocks for each in block.statements]:
            if type(statement) is mir.Assign and type(cast := statement.value) is mir.Cast:
                if cast.kind is mir.CastKind.UNSIZE:
                    ends = operand_type(body, cast.operand), cast.ty
                    source, target = [monomorphize(db, MONO_ENV, ty, instance.args) for ty in ends]
                    if (pair := _unsized_pair(source, target)) is not None:
                        found.setdefault(pair, statement)
    return [(_vtable(db, *pair), cast) for pair, cast in found.items()]


def _unsized_pair(source: Term, target: Term) -> tuple[t.Ty, t.Dynamic] | None:
    """The one place where the two types of a cast differ, if a type becomes an object there."""
    if isinstance(source, t.Ty) and isinstance(target, t.Dynamic):
        return None if isinstance(source, t.Dynamic) else (source, target)
    for before, after in zip(source.args, target.args):
        if before is not after:
            return _unsized_pair(before, after)
    return None


def _vtable(db: Db, ty: t.Ty, target: t.Dynamic) -> records.Vtable:
    layout = queries.layout_of(db, ty)
    drop = f"drop_in_place::<{ty}>" if queries.needs_drop(db, MONO_ENV, ty) else "null"
    slots = [
        records.Slot("drop", drop),
        records.Slot("size", f"{layout.size}"),
        records.Slot("align", f"{layout.align}"),
    ]
    if target.principal is not None:
        trait = fold.instantiate_erased(target.principal)
        listed = queries.vtable_entries(db, TraitRef(trait.def_id, (ty, *trait.args)))
        slots += [_slot(db, entry) for entry in listed]
    return records.Vtable(f"{ty}", f"{target}", tuple(slots))


def _slot(db: Db, entry: VtableEntry) -> records.Slot:
    if entry is None:
        return records.Slot("vacant", "")
    if isinstance(entry, SupertraitVtable):
        return records.Slot("upcast", f"the vtable for {entry.trait_ref}")
    return records.Slot("method", instance_name(db, entry))
