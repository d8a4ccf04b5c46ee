"""Types in memory: which bytes hold which field, which the tag, and which nothing."""

from __future__ import annotations

from itertools import zip_longest

from msgspec.structs import replace

from limonite.base.ids import DefId, DefKind
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.show import records
from limonite.show.bodies import built_body
from limonite.show.entries import Entry, note, record_entry
from limonite.show.spelling import spell
from limonite.show.subject import ADTS, NotShown, Subject
from limonite.ty import fold, queries
from limonite.ty import types as t
from limonite.ty.layout.api import tag_for_variant, variant_layout
from limonite.ty.layout.nodes import Layout, LayoutError, Tag
from limonite.ty.predicates import MONO_ENV
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, HAS_OPAQUE, HAS_TY_PARAM, Term

_NOT_CONCRETE = HAS_TY_PARAM | HAS_ERROR | HAS_ALIAS
_FUTURE_STATES = ("unresumed", "returned", "panicked")


def layouts(subject: Subject) -> list[Entry]:
    db = subject.db
    if (asked := subject.ty) is not None:
        return [_entry(db, asked, asked.def_id if type(asked) is t.Adt else None)]
    entries = []
    for definition, ty in _data_types(subject) if subject.is_checked else ():
        try:
            entries.append(_entry(db, ty, definition))
        except NotShown as reason:
            entries.append(note(f"{reason}", def_span(db, definition)))
    return entries


def _data_types(subject: Subject) -> list[tuple[DefId, t.Ty]]:
    """The chosen types; for a generic one, each instance that the crate's code has."""
    db = subject.db
    named = [
        each
        for each in subject.items()
        if each.kind in ADTS or (each.kind is DefKind.TYPE_ALIAS and each in subject.chosen)
    ]
    own = {each: fold.erase_regions(queries.type_of(db, each)) for each in named}
    used = _used_types(subject) if any([ty.flags & HAS_TY_PARAM for ty in own.values()]) else []
    found: list[tuple[DefId, t.Ty]] = []
    for definition, ty in own.items():
        instances = [each for each in used if each.def_id is definition]
        found += [(definition, each) for each in instances] if instances else [(definition, ty)]
    return found + _futures(subject)


def _futures(subject: Subject) -> list[tuple[DefId, t.Ty]]:
    """Those that the chosen functions return, as an `async fn` does."""
    db = subject.db
    found: list[tuple[DefId, t.Ty]] = []
    for each in subject.owners() if subject.is_sound else ():
        if each.kind in (DefKind.FN, DefKind.ASSOC_FN):
            result = fold.erase_regions(fold.instantiate_erased(queries.fn_sig(db, each)).output)
            if result.flags & HAS_OPAQUE and not result.flags & HAS_TY_PARAM:
                hidden = queries.normalize_erasing(db, MONO_ENV, result)
                if isinstance(hidden, t.Coroutine):
                    found.append((each, hidden))
    return found


def _used_types(subject: Subject) -> list[t.Adt]:
    db = subject.db
    whole = replace(subject, chosen=())
    written = [
        fold.erase_regions(queries.type_of(db, field.def_id))
        for adt in whole.items()
        if adt.kind in ADTS
        for variant in queries.adt_def(db, adt).variants
        for field in variant.fields
    ]
    for definition in whole.bodies():
        body = built_body(db, definition)
        written += [decl.ty for decl in body.locals] if body else []
    parts: dict[Term, None] = {}
    for ty in dict.fromkeys(written):
        parts |= dict.fromkeys(fold.walk(ty))
    return [
        ty for ty in parts if type(ty) is t.Adt and not ty.flags & _NOT_CONCRETE and not ty.escape
    ]


def _entry(db: Db, ty: t.Ty, definition: DefId | None) -> Entry:
    record = layout_record(db, ty)
    declared = queries.adt_def(db, ty.def_id).variants if type(ty) is t.Adt else ()
    parts: list[DefId | None] = []  # what each row is about
    for variant, own in zip_longest(record.variants, declared):
        fields = {field.name: field.def_id for field in own.fields} if own else {}
        parts += [] if variant.name is None else [own.def_id if own else None]
        parts += [fields.get(field.name) for field in variant.fields]
    span, *row_spans = [def_span(db, each) if each else None for each in (definition, *parts)]
    entry = record_entry("layout", record, span, row_spans)
    whole = queries.layout_of(db, queries.normalize_erasing(db, MONO_ENV, ty))
    if whole.tag is not None and whole.tag.niche is not None:
        entry.children.append(note(_niche_text(db, whole, whole.tag, whole.tag.niche.untagged)))
    return entry


def _niche_text(db: Db, whole: Layout, tag: Tag, untagged: int) -> str:
    """For an enum whose tag is kept in the spare values of a field of the variant `untagged`."""
    path, holder = _holder(db, whole, untagged, tag.offset)
    assert holder.niche is not None
    scalar = holder.niche.scalar
    if (scalar.start, scalar.end) == (1, scalar.mask):
        values = "is never 0"
    else:
        start = scalar.start - (scalar.mask + 1) * (scalar.start > scalar.end)
        values = f"is only ever {records.number_text(start)} to {records.number_text(scalar.end)}"
    variant, field = _names(db, whole, untagged)[0], ".".join(path)
    part = f"the tag of `{field}`" if holder.tag else f"`{field}`"
    place = f"{tag.offset}..{tag.offset + scalar.size}"
    return f"The tag uses spare values: in `{variant}`, {place} is {part}, which {values}."


def _holder(db: Db, whole: Layout, variant: int, offset: int) -> tuple[list[str], Layout]:
    """The innermost field that has its spare values at `offset`, and the names that lead to it."""
    part, names = variant_layout(whole, variant), _names(db, whole, variant)[1]
    for number, (start, ty) in enumerate(zip(part.offsets, part.field_types)):
        field = queries.layout_of(db, ty)
        if field.niche is not None and start + field.niche.offset == offset:
            path, inner = [names[number] if names else f"{number}"], field
            if field.tag is None and isinstance(ty, t.Adt | t.Tuple):
                deeper, inner = _holder(db, field, field.variant, offset - start)
                path += deeper
            return path, inner
    return [], whole  # it restricts its field's values itself, as `NonNull` does


def layout_record(db: Db, ty: t.Ty) -> records.Layout:
    try:
        ty = queries.normalize_erasing(db, MONO_ENV, ty)
        layout = queries.layout_of(db, ty)
        variants = [_variant(db, layout, index) for index in range(len(layout.variants) or 1)]
    except LayoutError as failure:
        raise NotShown(f"the layout of `{spell(db, ty)}` {failure.problem}") from failure
    spare = 0 if layout.niche is None else layout.niche.scalar.spare
    size, align = layout.size, layout.align
    return records.Layout(spell(db, ty), size, align, layout.sized, tuple(variants), spare)


def _variant(db: Db, whole: Layout, index: int) -> records.Variant:
    part = whole.variants[index] if whole.variants else whole
    name, field_names = _names(db, whole, index)
    fields = []
    for number, (offset, ty) in enumerate(zip(part.offsets, part.field_types)):
        field_name = field_names[number] if field_names else f"{number}"
        size = queries.layout_of(db, ty).size
        fields.append(records.Field("field", field_name, spell(db, ty), offset, size))
    if isinstance(whole.ty, t.Coroutine):  # its captures stay where they are in every state
        for number, (offset, ty) in enumerate(zip(whole.offsets, whole.field_types)):
            size = queries.layout_of(db, ty).size
            fields.append(records.Field("field", f"capture {number}", spell(db, ty), offset, size))
    tag = whole.tag
    if tag is not None and not part.uninhabited:
        if (value := tag_for_variant(db, whole, index)) is not None:
            fields.append(records.Field("tag", None, None, tag.offset, tag.scalar.size, value))
    if not fields and not whole.variants and whole.size:
        fields.append(records.Field("field", "value", spell(db, whole.ty), 0, whole.size))
    return records.Variant(name, _with_padding(fields, whole.size))


def _names(db: Db, whole: Layout, index: int) -> tuple[str | None, list[str]]:
    """Of a variant, and of its fields if they have any."""
    if type(whole.ty) is t.Adt and (adt := queries.adt_def(db, whole.ty.def_id)).variants:
        variant = adt.variants[index]
        return variant.name if adt.is_enum else None, [field.name for field in variant.fields]
    if not whole.variants:
        return None, []
    waits = index - len(_FUTURE_STATES)
    return _FUTURE_STATES[index] if waits < 0 else f"suspended {waits}", []


def _with_padding(fields: list[records.Field], size: int) -> tuple[records.Field, ...]:
    padded = []
    end = 0
    for field in [*sorted(fields, key=lambda each: (each.offset, each.size)), None]:
        start = size if field is None else field.offset
        if start > end:
            padded.append(records.Field("padding", None, None, end, start - end))
        if field is not None:
            padded.append(field)
            end = max(end, field.offset + field.size)
    return tuple(padded)
