"""Sizes, alignments and offsets that depend on a pointer's metadata."""

from __future__ import annotations

from limonite.codegen.builder import POINTER, WORD, WORD_SIZE, Hints, Value
from limonite.codegen.forms import Form
from limonite.codegen.lower.context import FunctionContext
from limonite.ty import types as t
from limonite.ty.instance import VTABLE_ALIGN, VTABLE_SIZE
from limonite.ty.queries import adt_def

_SIZE = Hints(defined=True, valid=(0, t.ISIZE.max))
_ALIGN = Hints(defined=True, valid=(1, 1 << 29))
_METHOD = Hints(defined=True, non_null=True)


def vtable_pointer(fx: FunctionContext, vtable: Value, slot: int, nullable: bool = False) -> Value:
    hints = _METHOD if fx.optimised and not nullable else None
    return fx.b.invariant_load(POINTER, fx.b.offset(vtable, slot * WORD_SIZE), hints)


def vtable_word(fx: FunctionContext, vtable: Value, slot: int) -> Value:
    """`slot` is that of the size or of the alignment."""
    hints = (_SIZE if slot == VTABLE_SIZE else _ALIGN) if fx.optimised else None
    return fx.b.invariant_load(WORD, fx.b.offset(vtable, slot * WORD_SIZE), hints)


def align_of(fx: FunctionContext, form: Form, metadata: Value) -> Value:
    if type(form.ty) is t.Dynamic:
        return vtable_word(fx, metadata, VTABLE_ALIGN)
    if form.sized or not _has_tail(form):
        return form.align
    tail = _packed(fx, form, align_of(fx, form.fields()[-1][1], metadata))
    if isinstance(tail, int):
        return max(tail, form.align)
    return fx.b.primitive("umax", WORD, (WORD, tail), (WORD, form.align))


def size_of(fx: FunctionContext, form: Form, metadata: Value) -> Value:
    if form.sized or type(form.ty) is t.Foreign:
        return form.size
    if type(form.ty) is t.Dynamic:
        return vtable_word(fx, metadata, VTABLE_SIZE)
    if not _has_tail(form):
        stride = form.inner.size
        return metadata if stride == 1 else fx.b.binary("mul nuw nsw", WORD, metadata, stride)
    offset, tail = form.fields()[-1]
    start = tail_offset(fx, form, offset, tail, metadata)
    end = fx.b.binary("add nuw nsw", WORD, start, size_of(fx, tail, metadata))
    return _round_up(fx, end, align_of(fx, form, metadata))


def tail_offset(fx: FunctionContext, form: Form, offset: int, tail: Form, metadata: Value) -> Value:
    """`offset` is where the layout of `form` would put its last field."""
    if not offset:
        return 0
    return _round_up(fx, offset, _packed(fx, form, align_of(fx, tail, metadata)))


def _has_tail(form: Form) -> bool:
    return type(form.ty) is t.Adt or type(form.ty) is t.Tuple


def _packed(fx: FunctionContext, form: Form, align: Value) -> Value:
    pack = adt_def(fx.db, form.ty.def_id).repr.pack if type(form.ty) is t.Adt else None
    if pack is None:
        return align
    if isinstance(align, int):
        return min(align, pack)
    return fx.b.primitive("umin", WORD, (WORD, align), (WORD, pack))


def _round_up(fx: FunctionContext, size: Value, align: Value) -> Value:
    if isinstance(size, int) and isinstance(align, int):
        return -(-size // align) * align
    b = fx.b
    padded = b.binary("add", WORD, size, b.binary("sub", WORD, align, 1))
    return b.binary("and", WORD, padded, b.binary("sub", WORD, 0, align))
