"""Intrinsics on pointers and memory, with their preconditions."""

from __future__ import annotations

from limonite.interp import accesses, arithmetic, casts, encoding
from limonite.interp.encoding import Conversion, Value, then
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.formulas import NOTHING, formula
from limonite.interp.intrinsics.request import Native, Request, Rule
from limonite.interp.memory import MAX_SIZE, Memory, Pointer, Ptr, plain_bytes, wrapping_offset
from limonite.mir.types import pointee_type
from limonite.ty.layout.nodes import Shape
from limonite.ty.queries import layout_of
from limonite.ty.types import I32, ISIZE

_UNKNOWN = 2  # `ptr_guaranteed_cmp`'s third answer


def _numeric(pointer: Pointer) -> int:
    """The address; or, on a machine that has none, the offset."""
    return pointer.address if type(pointer) is Ptr else pointer


def _share_allocation(left: Pointer, right: Pointer) -> bool:
    return type(left) is Ptr and type(right) is Ptr and left.allocation is right.allocation


def _extent(size: int, count: int) -> int:
    if size * count > MAX_SIZE:
        raise UndefinedBehaviour(f"{count} values of {size} bytes are more than `isize::MAX` bytes")
    return size * count


def _offset(request: Request) -> Native:
    stride = layout_of(request.machine.db, pointee_type(request.type())).size
    return arithmetic.pointer_offset(request.machine, stride, request.type(1))


def _arith_offset(request: Request) -> Native:
    stride = request.layout().size
    return lambda pointer, count: wrapping_offset(pointer, count * stride)


def _slice_get_unchecked(request: Request) -> Native:
    stride, offset = request.layout(2).size, request.machine.memory.offset

    def apply(wide: Value, index: int) -> Pointer:
        if index >= wide[1]:
            raise UndefinedBehaviour(f"index {index} is out of bounds for length {wide[1]}")
        return offset(wide[0], index * stride)

    return apply


def _offset_from(request: Request) -> Native:
    stride, memory = request.layout().size, request.machine.memory

    def apply(pointer: Pointer, origin: Pointer) -> int:
        distance = _numeric(pointer) - _numeric(origin)
        is_related = _share_allocation(pointer, origin) or type(pointer) is type(origin) is int
        if not is_related and not memory.has_addresses:  # with addresses, the bounds tell
            raise UndefinedBehaviour(f"`{request.name}` is given pointers to different allocations")
        if distance < 0 and request.name.endswith("unsigned"):
            raise UndefinedBehaviour(f"`{request.name}` is given a pointer before its origin")
        memory.dereferenceable(origin, distance, "a distance")
        memory.dereferenceable(pointer, -distance, "a distance")
        if not stride or distance % stride:
            raise UndefinedBehaviour(
                f"{distance} bytes are not a number of values of {stride} bytes"
            )
        return ISIZE.to_bits(distance // stride)

    return apply


def _guaranteed_cmp(request: Request) -> Native:
    memory = request.machine.memory

    def apply(left: Pointer, right: Pointer) -> int:
        if memory.has_addresses or type(left) is type(right) is int:
            return int(_numeric(left) == _numeric(right))
        if (right == 0 and not memory.may_be_null(left)) or (
            left == 0 and not memory.may_be_null(right)
        ):
            return 0
        return _UNKNOWN

    return apply


def _ptr_mask(request: Request) -> Native:
    address = request.machine.memory.address
    return lambda pointer, mask: wrapping_offset(pointer, -(address(pointer) & ~mask))


def _aggregate_raw_ptr(request: Request) -> Native:
    return formula("({0}, {1})" if request.layout().shape is Shape.PAIR else "{0}", 2)


def _ptr_metadata(request: Request) -> Native:
    return formula("{0}[1]" if request.layout(1).size else "NOTHING", 1)


def _alignment(request: Request) -> int:
    return 1 if request.name.startswith("unaligned") else request.layout().align


def _load(request: Request) -> Conversion:
    machine, layout = request.machine, request.layout()
    check = machine.checks.decoded(layout)
    return accesses.loader(machine.memory, layout, 0, _alignment(request), check)


def _read(request: Request) -> Native:
    return then(_load(request), request.machine.checks.copied(request.layout()))


def _transmute(request: Request) -> Native:
    return casts.renewing_transmute(request.machine, request.layout(0), request.layout(1))


def _write(request: Request) -> Native:
    return accesses.storer(request.machine.memory, request.layout(), 0, _alignment(request))


def check_disjoint(memory: Memory, left: Pointer, right: Pointer, size: int, name: str) -> None:
    is_comparable = memory.has_addresses or _share_allocation(left, right)
    if is_comparable and abs(_numeric(left) - _numeric(right)) < size:
        raise UndefinedBehaviour(f"`{name}` is called on ranges that overlap")


def _copy(request: Request) -> Native:
    memory, layout = request.machine.memory, request.layout()
    may_overlap = "nonoverlapping" not in request.name

    def apply(source: Pointer, target: Pointer, count: int) -> Value:
        size = _extent(layout.size, count)
        contents = memory.load(source, size, layout.align)
        if not may_overlap:
            check_disjoint(memory, source, target, size, request.name)
        memory.store(target, contents, layout.align)
        return NOTHING

    return apply


def _volatile_copy(request: Request) -> Native:
    copy = _copy(request)
    return lambda target, source, count: copy(source, target, count)


def _swap(request: Request) -> Native:
    load, store, size = _load(request), _write(request), request.layout().size

    def apply(left: Pointer, right: Pointer) -> Value:
        check_disjoint(request.machine.memory, left, right, size, request.name)
        first, second = load(left), load(right)
        store(left, second)
        return store(right, first)

    return apply


def _write_bytes(request: Request) -> Native:
    memory, layout = request.machine.memory, request.layout()

    def apply(pointer: Pointer, byte: int, count: int) -> Value:
        size = _extent(layout.size, count)
        memory.dereferenceable(pointer, size, "a write")
        memory.store(pointer, plain_bytes(bytes([byte])).repeated(size), layout.align)
        return NOTHING

    return apply


def read_plain(memory: Memory, pointer: Pointer, size: int) -> bytes:
    return encoding.without_provenance(memory, memory.load(pointer, size, 1))


def compare_bytes(memory: Memory, left: Pointer, right: Pointer, size: int) -> int:
    first, second = read_plain(memory, left, size), read_plain(memory, right, size)
    return I32.to_bits((first > second) - (first < second))


def _raw_eq(request: Request) -> Native:
    memory, size = request.machine.memory, request.layout().size
    return lambda left, right: int(not compare_bytes(memory, left, right, size))


RULES: dict[str, Rule] = {
    "offset": _offset,
    "arith_offset": _arith_offset,
    "slice_get_unchecked": _slice_get_unchecked,
    "ptr_offset_from": _offset_from,
    "ptr_offset_from_unsigned": _offset_from,
    "ptr_guaranteed_cmp": _guaranteed_cmp,
    "ptr_mask": _ptr_mask,
    "aggregate_raw_ptr": _aggregate_raw_ptr,
    "ptr_metadata": _ptr_metadata,
    "read_via_copy": _read,
    "volatile_load": _read,
    "unaligned_volatile_load": _read,
    "write_via_move": _write,
    "volatile_store": _write,
    "unaligned_volatile_store": _write,
    "nontemporal_store": _write,
    "copy": _copy,
    "copy_nonoverlapping": _copy,
    "volatile_copy_memory": _volatile_copy,
    "volatile_copy_nonoverlapping_memory": _volatile_copy,
    "typed_swap_nonoverlapping": _swap,
    "write_bytes": _write_bytes,
    "volatile_set_memory": _write_bytes,
    "compare_bytes": lambda request: lambda *args: compare_bytes(request.machine.memory, *args),
    "raw_eq": _raw_eq,
    "transmute": _transmute,
    "transmute_unchecked": _transmute,
}
