"""Values that the compiler supplies: source locations, and facts about types.

Invariant: the evaluator and the back ends both take them from here, so they always agree.
"""

from __future__ import annotations

import hashlib

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir.queries import lang_item
from limonite.interp.lines import LineStarts
from limonite.interp.type_names import name_of_type
from limonite.mir.types import pointee_type
from limonite.query import Db, query
from limonite.ty import types as t
from limonite.ty.layout import api
from limonite.ty.layout.api import POINTER_SIZE
from limonite.ty.layout.nodes import Layout, Scalar
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import adt_def, layout_of, needs_drop
from limonite.ty.regions import ERASED
from limonite.ty.term import Args, Term
from limonite.ty.values import Allocation, ConstValue, Indirect, Pointer, SliceValue, TypeIdRef

NULLARY_INTRINSICS = ("size_of", "align_of", "needs_drop", "variant_count", "type_name", "type_id")
_TYPE_ID_SIZE = 16
_UNINIT_FILL = 1  # the byte with which `mem::uninitialized` fills its result


@query
def _c_string(db: Db, text: str) -> Allocation:
    return Allocation(text.encode() + b"\0", 1)


def caller_location(db: Db, span: Span) -> Pointer:
    """A `&'static Location<'static>`, for the evaluator."""
    db.state(_evaluated_locations).add(span)
    return Pointer(location_of(db, span))


def location_of(db: Db, span: Span) -> Allocation:
    site = span.source_call_site()
    return _location(db, site.file.name, *db.state(LineStarts).position(site.file, site.lo))


def _evaluated_locations(db: Db) -> set[Span]:
    return set()


def has_evaluated_locations(db: Db) -> bool:
    """Whether any constant so far depends on where something stands in its file."""
    return bool(db.state(_evaluated_locations))


@query
def _location(db: Db, file: str, line: int, column: int) -> Allocation:
    layout = layout_of(db, t.Adt(lang_item(db, "panic_location"), (ERASED,)))
    name, (name_at, line_at, column_at) = _c_string(db, file), layout.offsets[:3]
    data = bytearray(layout.size)
    numbers = (name_at + POINTER_SIZE, POINTER_SIZE, len(name.data) - 1)
    for offset, size, number in (numbers, (line_at, 4, line), (column_at, 4, column)):
        data[offset : offset + size] = number.to_bytes(size, "little")
    return Allocation(bytes(data), layout.align, ((name_at, Pointer(name)),))


@query
def type_name(db: Db, ty: t.Ty) -> SliceValue:
    text = name_of_type(db, ty).encode()
    return SliceValue(Allocation(text, 1), len(text))


def _spelling(head: object) -> str:
    if isinstance(head, tuple):
        return f"({','.join([_spelling(part) for part in head])})"
    return head.key if isinstance(head, DefId) else str(head)


@query
def _term_digest(db: Db, term: Term) -> bytes:
    own = f"{type(term).__name__} {_spelling(term.head)} {len(term.args)}".encode()
    inner = b"".join([_term_digest(db, arg) for arg in term.args])
    return hashlib.blake2b(own + inner, digest_size=_TYPE_ID_SIZE).digest()


@query
def type_id(db: Db, ty: t.Ty) -> Indirect:
    digest = _term_digest(db, ty)
    words = [
        (start, Pointer(TypeIdRef(ty), int.from_bytes(digest[start:][:POINTER_SIZE], "little")))
        for start in range(0, _TYPE_ID_SIZE, POINTER_SIZE)
    ]
    return Indirect(Allocation(bytes(_TYPE_ID_SIZE), POINTER_SIZE, tuple(words)))


def nullary_intrinsic(db: Db, name: str, args: Args) -> ConstValue | None:
    """The result of one of `NULLARY_INTRINSICS`; None for any other name."""
    if name not in NULLARY_INTRINSICS:
        return None
    ty = args[0]
    assert isinstance(ty, t.Ty)
    match name:
        case "size_of":
            return layout_of(db, ty).size
        case "align_of":
            return layout_of(db, ty).align
        case "needs_drop":
            return int(needs_drop(db, MONO_ENV, ty))
        case "type_name":
            return type_name(db, ty)
        case "type_id":
            return type_id(db, ty)
    is_enum = type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM
    return len(adt_def(db, ty.head).variants) if is_enum else 0


def can_be_filled(db: Db, ty: t.Ty, assertion: str) -> str | None:
    """What `assert_inhabited` or one of its kin panics with; None if the type passes."""
    layout = layout_of(db, ty)
    if layout.uninhabited:
        return f"attempted to instantiate uninhabited type `{ty}`"
    if assertion == "assert_zero_valid" and not _allows_fill(db, layout, 0):
        return f"attempted to zero-initialize type `{ty}`, which is invalid"
    if assertion == "assert_mem_uninitialized_valid" and not _allows_fill(db, layout, _UNINIT_FILL):
        return f"attempted to leave type `{ty}` uninitialized, which is invalid"
    return None


def _allows_fill(db: Db, layout: Layout, byte: int) -> bool:
    """Lenient, as rustc is: it looks into neither arrays nor variants."""

    def allows(scalar: Scalar | None) -> bool:
        return scalar is None or scalar.allows(
            int.from_bytes(bytes([byte]) * scalar.size, "little")
        )

    tag = None if layout.tag is None else layout.tag.scalar
    if layout.uninhabited or not (allows(layout.first) and allows(layout.second) and allows(tag)):
        return False
    ty = layout.ty
    if type(ty) is t.Ref or (type(ty) is t.Adt and adt_def(db, ty.def_id).is_box):
        pointee = layout_of(db, pointee_type(ty))
        if pointee.align > 1 or pointee.size:
            return False
    if type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION:
        return True
    fields = [api.field_layout(db, layout, index) for index in range(len(layout.offsets))]
    return all([_allows_fill(db, field, byte) for field in fields])
