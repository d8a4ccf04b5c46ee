"""What `-C debug-assertions` adds: raw pointers that are followed, and enums that are transmuted.

Invariant: only undefined behaviour fails a check, and a failure aborts, since unsafe code need not
be ready for a panic there. The crate that wrote a function decides whether it has them.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.codegen.builder import POINTER, WORD, Value
from limonite.codegen.forms import Form, align_at
from limonite.codegen.lower import arithmetic, values
from limonite.codegen.lower.context import FunctionContext, Operand, Place
from limonite.codegen.lower.invoke import Arguments, call_panic, is_null
from limonite.hir.queries import find_lang_item
from limonite.mir.nodes import UNWIND_UNREACHABLE
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.layout.nodes import Tag

_MISALIGNED = "panic_misaligned_pointer_dereference"
_NULL = "panic_null_pointer_dereference"
_INVALID_ENUM = "panic_invalid_enum_construction"


def check_pointer(fx: FunctionContext, pointee: Place, borrowed: Form | None) -> None:
    """`pointee` is about to be read or written, or the part `borrowed` of it borrowed."""
    if find_lang_item(fx.db, _NULL) is None:
        return
    b, form = fx.b, pointee.form
    needed = borrowed or form
    if needed.sized and needed.align > 1:
        address = b.convert("ptrtoint", POINTER, pointee.address, WORD)
        is_off = b.compare("ne", WORD, b.binary("and", WORD, address, needed.align - 1), 0)
        usize = fx.forms[t.USIZE]
        _abort_if(fx, is_off, _MISALIGNED, Operand(usize, needed.align), Operand(usize, address))
    if form.sized and (form.size or borrowed is not None):
        _abort_if(fx, is_null(fx, pointee.address), _NULL)


def check_enum(fx: FunctionContext, source: Operand, target: Form) -> None:
    """`source` is about to be transmuted to `target`."""
    ty, layout = target.ty, target.layout
    is_enum = type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM
    if not is_enum or find_lang_item(fx.db, _INVALID_ENUM) is None:
        return
    u128 = fx.forms[t.U128]
    if layout.tag is not None:
        tag, place = layout.tag, values.as_place(fx, source)
        bits, address = f"i{tag.scalar.size * 8}", fx.b.offset(place.address, tag.offset)
        value = fx.b.load(bits, address, align_at(place.align, tag.offset), None)
        shown = Operand(u128, arithmetic.resize(fx, value, bits, u128.first, signed=False))
        _check_tag(fx, target, tag, value, shown)
    elif layout.uninhabited and not source.form.layout.uninhabited:
        _abort(fx, _INVALID_ENUM, Operand(u128, 0))
        fx.b.start(fx.b.new_label())


def _check_tag(fx: FunctionContext, enum: Form, tag: Tag, value: Value, shown: Operand) -> None:
    b, scalar = fx.b, tag.scalar
    bits = f"i{scalar.size * 8}"
    if tag.niche is not None:
        distance = b.binary("sub", bits, value, scalar.start)
        is_outside = b.compare("ugt", bits, distance, (scalar.end - scalar.start) & scalar.mask)
        _abort_if(fx, is_outside, _INVALID_ENUM, shown)
        return
    assert type(enum.ty) is t.Adt
    valid = {each & scalar.mask for each in queries.discriminants(fx.db, enum.ty.def_id)}
    failed, passed = b.new_label(), b.new_label()
    b.switch(bits, value, [(each, passed) for each in sorted(valid)], failed)
    b.start(failed)
    _abort(fx, _INVALID_ENUM, shown)
    b.start(passed)


def _abort_if(fx: FunctionContext, flag: Value, lang: str, *arguments: Operand) -> None:
    failed, passed = fx.b.new_label(), fx.b.new_label()
    fx.b.branch(flag, failed, passed, None)
    fx.b.start(failed)
    _abort(fx, lang, *arguments)
    fx.b.start(passed)


def _abort(fx: FunctionContext, lang: str, *arguments: Operand) -> None:
    call_panic(fx, lang, Arguments(*arguments), UNWIND_UNREACHABLE)
