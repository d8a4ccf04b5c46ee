"""The compact memory against a naive one, and the rules of its interface."""

import random

import pytest

from limonite.interp import floats
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.memory import AllocationKind, Memory, uninitialised, wrapping_offset
from limonite.ty.types import F16, F32, F64, F128

HEAP, STACK = AllocationKind.HEAP, AllocationKind.STACK
SIZE = 40


def abstract(contents):
    pointers = contents.pointers or [None] * len(contents.data)
    return [
        (byte, pointer) if init else None
        for byte, init, pointer in zip(contents.data, contents.marks, pointers)
    ]


@pytest.mark.parametrize("seed", range(5))
def test_stores_and_copies_match_a_list_of_abstract_bytes(seed):
    chance, memory = random.Random(seed), Memory()
    start, other = memory.allocate(SIZE, 8, HEAP), memory.allocate(SIZE, 8, HEAP)
    model = [None] * SIZE
    for _ in range(300):
        size = chance.choice([1, 2, 8, 8, 13])
        contents, expected = uninitialised(size), [None] * size
        match chance.randrange(4):
            case 0:
                data = chance.randbytes(size)
                contents.put_int(0, size, int.from_bytes(data, "little"))
                expected = [(byte, None) for byte in data]
            case 1 if size == 8:
                pointer = wrapping_offset(other, chance.randrange(1000))
                contents.put_pointer(0, pointer)
                expected = [(byte, pointer) for byte in pointer.address.to_bytes(8, "little")]
                assert contents.pointer_at(0) == pointer
            case 2:
                source = chance.randrange(SIZE - size + 1)
                contents = memory.load(wrapping_offset(start, source), size, 1)
                expected = model[source : source + size]
        offset = chance.randrange(-4, SIZE + 4)
        if 0 <= offset <= SIZE - size:
            memory.store(wrapping_offset(start, offset), contents, 1)
            model[offset : offset + size] = expected
        else:
            with pytest.raises(UndefinedBehaviour, match="out of bounds"):
                memory.store(wrapping_offset(start, offset), contents, 1)
        assert abstract(memory.load(start, SIZE, 8)) == model


@pytest.mark.parametrize(
    ("offset", "size", "align", "kind", "complaint"),
    [
        (4, 8, 4, HEAP, "not the start"),
        (0, 4, 4, HEAP, "with size 4"),
        (0, 8, 8, HEAP, "and alignment 8"),
        (0, 8, 4, STACK, "as stack memory"),
    ],
)
def test_memory_is_freed_as_it_was_allocated(offset, size, align, kind, complaint):
    memory = Memory()
    pointer = memory.allocate(8, 4, HEAP)
    with pytest.raises(UndefinedBehaviour, match=complaint):
        memory.deallocate(wrapping_offset(pointer, offset), size, align, kind)


def test_freed_memory_allows_only_empty_accesses():
    memory = Memory()
    pointer = memory.allocate(8, 4, HEAP)
    memory.deallocate(pointer, 8, 4, HEAP)
    assert not memory.load(pointer, 0, 4).data
    with pytest.raises(UndefinedBehaviour, match="has been freed"):
        memory.load(pointer, 1, 1)
    with pytest.raises(UndefinedBehaviour, match="twice"):
        memory.deallocate(pointer, 8, 4, HEAP)


def test_an_access_needs_provenance_and_alignment():
    memory = Memory()
    with pytest.raises(UndefinedBehaviour, match="no provenance"):
        memory.load(64, 1, 1)
    with pytest.raises(UndefinedBehaviour, match="not aligned"):
        memory.load(wrapping_offset(memory.allocate(8, 4, HEAP), 2), 4, 4)


@pytest.mark.parametrize("ty", [F16, F32, F64])
def test_exact_rounding_agrees_with_the_host(ty):
    """`f128` has only the exact path, so that path is checked on the formats that have both."""
    chance, form, wide = random.Random(ty.bits), floats.format_of(ty), floats.format_of(F128)
    for _ in range(300):
        left, right = chance.getrandbits(ty.bits), chance.getrandbits(ty.bits)
        widened = [floats.convert(form, wide, bits) for bits in (left, right)]
        for operation in floats.OPERATIONS.values():
            exact = floats.convert(wide, form, floats.lifted(wide, operation)(*widened))
            assert exact == floats.lifted(form, operation)(left, right)
