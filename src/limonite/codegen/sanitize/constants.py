"""Constants as checked operands, and the records from which globals get their provenance."""

from __future__ import annotations

import re
from enum import IntEnum

from limonite.base.ids import DefId
from limonite.codegen.attributes import function_traits
from limonite.codegen.builder import UNDEFINED, WORD_SIZE, Chunk, Value
from limonite.codegen.forms import MEMORY, PAIR, ZERO, Form
from limonite.codegen.lower import constants
from limonite.codegen.lower import values as plain_values
from limonite.codegen.lower.context import Operand
from limonite.codegen.sanitize import records, values
from limonite.codegen.sanitize.context import Checker
from limonite.codegen.sanitize.records import record
from limonite.codegen.sanitize.runtime import PLAIN
from limonite.codegen.sanitize.shadows import bare, shadowed
from limonite.codegen.sanitize.shapes import cells_record, trait_digest
from limonite.codegen.symbols import Symbols
from limonite.codegen.unit import Unit
from limonite.hir.queries import attrs, is_foreign
from limonite.interp.link_names import link_name
from limonite.interp.machine import is_mutable_global
from limonite.mir import nodes as mir
from limonite.query import Db
from limonite.ty import queries
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.values import (
    Allocation,
    ConstValue,
    Indirect,
    Pointer,
    PointerTarget,
    SliceValue,
    StaticRef,
    TypeIdRef,
    VtableRef,
)

_NULL = Pointer(Allocation(bytes(WORD_SIZE), WORD_SIZE))
_FUNCTION_IDENTITY = 1 << 63  # which is no size


class _Storage(IntEnum):
    CONSTANT = 0
    MUTABLE = 1
    EXPORTED = 2
    FUNCTION = 3
    VTABLE = 4
    FOREIGN = 5


def is_unchecked(db: Db, function: Instance) -> bool:
    """Whether its code is not made from MIR."""
    if function.kind is not InstanceKind.ITEM:
        return False
    return is_foreign(function.def_id) or function_traits(db, function).naked


def operand(cx: Checker, constant: mir.Constant) -> Operand:
    fx = cx.fx
    form = fx.form_of[constant.ty]
    if form.kind is ZERO or (type(constant.value) is int and form.first[0] == "i"):
        return constants.lower_constant(fx, constant)
    value = constants.evaluate(fx, constant)
    if isinstance(value, Pointer) and type(value.target) is StaticRef:
        # As in the interpreter, the library finds no weak symbol and uses its fallbacks.
        static = value.target.def_id
        if static.crate in cx.db.stored_crates and _is_weak(cx.db, static):
            value = _NULL
    return from_value(cx, value, form)


def _is_weak(db: Db, static: DefId) -> bool:
    return is_foreign(static) and attrs(db, static).text("linkage") == "extern_weak"


def from_value(cx: Checker, value: ConstValue, form: Form) -> Operand:
    result = constants.from_value(cx.fx, value, form)
    if isinstance(value, Pointer):
        result.first = with_provenance(cx, result.first, value, form.first)
    elif isinstance(value, SliceValue):
        result.first = with_provenance(cx, result.first, Pointer(value.allocation), form.first)
    elif isinstance(value, Indirect) and not cx.demands(form).is_plain:
        if form.kind is MEMORY:
            return _in_memory(cx, value, result)
        pointers = dict(value.allocation.pointers)
        if (first := pointers.get(value.offset)) is not None:
            result.first = with_provenance(cx, result.first, first, form.first)
        second = pointers.get(value.offset + form.second_offset)
        if form.kind is PAIR and second is not None:
            result.second = with_provenance(cx, result.second, second, form.second)
    return result


def _in_memory(cx: Checker, value: Indirect, bytes_: Operand) -> Operand:
    form, allocation = bytes_.form, value.allocation
    if allocation.init is not None and not any(allocation.init):
        return plain_values.load(cx.fx, values.temporary(cx, form))
    if allocation.init is None and not allocation.pointers:
        return values.marked(cx, bytes_, PLAIN)
    tag, marks = (
        _tag(cx, bytes_.first, Pointer(allocation, value.offset)),
        cx.b.new_marks(form.size),
    )
    cx.runtime("constant_marks", tag, bytes_.first, form.size, marks)
    return Operand(form, shadowed(bytes_.first, PLAIN, marks), UNDEFINED, bytes_.align)


def with_provenance(cx: Checker, address: Value, pointer: Pointer, ty: str = "ptr") -> Value:
    """`address` is the constant for `pointer`, at the machine type `ty`."""
    if not _has_provenance(pointer.target):
        return address
    as_pointer = address if ty == "ptr" else cx.plain.convert("inttoptr", ty, address, "ptr")
    return shadowed(address, _tag(cx, as_pointer, pointer))


def _tag(cx: Checker, address: Value, pointer: Pointer) -> Value:
    base = cx.plain.element(bare(address), 1, -pointer.offset % (1 << 64), "")
    return cx.runtime("global", datum(cx.fx.unit, pointer.target), base)[0]


def _has_provenance(target: PointerTarget) -> bool:
    if isinstance(target, Allocation):
        return bool(target.data) or target.identity is not None
    return not isinstance(target, TypeIdRef)


def datum(unit: Unit, target: PointerTarget) -> str:
    """The address of its `Datum`."""
    db = unit.db
    if isinstance(target, Instance):
        storage = _Storage.FOREIGN if is_unchecked(db, target) else _Storage.FUNCTION
        return records.constant(unit, record(storage, 0, 1, _FUNCTION_IDENTITY, None, None, 0))
    if isinstance(target, VtableRef):
        return records.address_of(unit, ("datum", target), lambda: _vtable_chunks(unit, target))
    storage = _Storage.MUTABLE if is_mutable_global(db, target) else _Storage.CONSTANT
    contents: PointerTarget | None = target
    if isinstance(target, StaticRef):
        static, marks = target.def_id, attrs(db, target.def_id)
        contents = None if is_foreign(static) else queries.static_allocation(db, static)
        if marks.has("thread_local"):
            storage = _Storage.MUTABLE
        elif storage is _Storage.MUTABLE and (link_name(db, static) or marks.has("link_section")):
            storage = _Storage.EXPORTED
    if not isinstance(contents, Allocation):
        return records.constant(unit, record(_Storage.FOREIGN, 0, 1, 0, None, None, 0))
    size = len(contents.data)
    if not contents.pointers and contents.init is None:
        return records.constant(unit, record(storage, size, contents.align, size, None, None, 0))
    return records.address_of(
        unit, ("datum", target), lambda: _chunks(unit, storage, contents, size, None)
    )


def _vtable_chunks(unit: Unit, vtable: VtableRef) -> list[Chunk]:
    db, principal = unit.db, vtable.principal
    trait = "no trait" if principal is None else f"`{principal.value}`"
    cells, digest = cells_record(db, queries.layout_of(db, vtable.ty)), trait_digest(db, principal)
    implementation = record(cells, f"`{vtable.ty}` for {trait}", digest)
    whole = queries.vtable_allocation(db, vtable.ty, principal)
    supertraits = tuple([each for each in whole.pointers if type(each[1].target) is VtableRef])
    identity = digest ^ int(db.state(Symbols).identity(vtable.ty)[0], 16)
    contents = Allocation(whole.data, whole.align, supertraits)
    return _chunks(unit, _Storage.VTABLE, contents, identity, implementation)


def _chunks(
    unit: Unit, storage: _Storage, contents: Allocation, identity: int, implementation: bytes | None
) -> list[Chunk]:
    gaps = [gap.span() for gap in re.finditer(b"\0+", contents.init or b"")]
    pointers = [each for each in contents.pointers if _has_provenance(each[1].target)]
    head = [storage, len(contents.data), contents.align, identity, implementation]
    head += [record(*records.listed(gaps)) if gaps else None]
    whole = record(*head, *records.listed([(at, each.offset, 0) for at, each in pointers]))
    chunks: list[Chunk] = []
    position = 0
    for index, (_, pointer) in enumerate(pointers, 1):
        end = (len(head) + 3 * index) * WORD_SIZE  # where this row's last field is
        chunks += [whole[position:end], datum(unit, pointer.target)]
        position = end + WORD_SIZE
    return [*chunks, whole[position:]] if whole[position:] else chunks
