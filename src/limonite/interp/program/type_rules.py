"""What a type means to validity and to aliasing, for the interpreter and the sanitizer."""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.hir.queries import lang_item
from limonite.interp import shapes
from limonite.interp.memory import PLAIN
from limonite.interp.program.aliasing import PointerKind
from limonite.query import Db, query
from limonite.traits.api import implements, is_unpin
from limonite.ty import types as t
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import adt_def, type_of


def is_opaque(ty: t.Ty) -> bool:
    """Which of its fields hold values is not known."""
    return type(ty) is t.Coroutine or (type(ty) is t.Adt and ty.def_id.kind is DefKind.UNION)


def may_dangle(db: Db, ty: t.Ty) -> bool:
    """`MaybeDangling` has no lang item, but is what `ManuallyDrop` wraps its value in."""
    field = adt_def(db, lang_item(db, "manually_drop")).variants[0].fields[0]
    return type(ty) is t.Adt and ty.head is type_of(db, field.def_id).head


@query
def used_bytes(db: Db, layout: Layout) -> bytes:
    """Zero for each byte that is padding, whichever variant or field of a union is meant."""
    if type(layout.ty) is t.Array:
        element = api.element_layout(db, layout)
        return used_bytes(db, element) * layout.count if layout.size else b""
    if type(layout.ty) is t.Coroutine or not (layout.offsets or layout.variants):
        return PLAIN * layout.size
    used = 0
    for variant in layout.variants or (layout,):
        for offset, field in shapes.members(db, variant):
            used |= int.from_bytes(used_bytes(db, field), "little") << 8 * offset
    if layout.tag is not None:
        used |= int.from_bytes(PLAIN * layout.tag.scalar.size, "little") << 8 * layout.tag.offset
    return used.to_bytes(layout.size, "little")


def is_exclusive(db: Db, pointee: t.Ty) -> bool:
    """Whether a `&mut` to it is the only way to it. A pinned value may point into itself."""
    return is_unpin(db, MONO_ENV, pointee) and implements(db, MONO_ENV, pointee, "unsafe_unpin")


def pointer_kind(ty: t.Ty, two_phase: bool = False) -> PointerKind:
    """Of a reference, a raw pointer or a `Box`."""
    if type(ty) is t.RawPtr:
        return PointerKind.RAW_MUT if ty.mutable else PointerKind.RAW_CONST
    if type(ty) is not t.Ref:
        return PointerKind.BOX
    if two_phase:
        return PointerKind.TWO_PHASE
    return PointerKind.MUTABLE if ty.mutable else PointerKind.SHARED


def has_cells_by_field(db: Db, ty: t.Ty) -> bool:
    """Otherwise, unless it is a sequence, a type that may hold a cell counts as one."""
    if type(ty) is t.Adt:
        return ty.def_id.kind is DefKind.STRUCT and adt_def(db, ty.def_id).lang != "unsafe_cell"
    return isinstance(ty, t.Tuple | t.Closure)
