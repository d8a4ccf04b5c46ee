"""Writing the constant data that the run-time reads; `support/sanitizer/records.rs` has its types.

Invariant: a record refers to its parts by their distance, so it is plain bytes, and can be put
whole into a larger one.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Hashable, Sequence

from limonite.codegen.builder import WORD_SIZE, Chunk, DataTraits, Linkage
from limonite.codegen.unit import Unit
from limonite.ty.values import Allocation

WORD_MASK = (1 << 64) - 1
_LONGEST_NAME = 240

# A number; or a link to another record, to text, or to nothing.
Field = int | bytes | str | None

_NO_CONTENTS = Allocation(b"", 1)


def text(words: str) -> bytes:
    if len(words) > _LONGEST_NAME:
        words = f"{words[:_LONGEST_NAME]}..."
    return words.replace("\0", " ").encode(errors="replace") + b"\0"


def record(*fields: Field) -> bytes:
    """A word for each field, and then what they link to."""
    words, tail = [], bytearray()
    placed: dict[bytes, int] = {}
    for index, field in enumerate(fields):
        if field is None or isinstance(field, int):
            words.append((field or 0) & WORD_MASK)
            continue
        part = text(field) if isinstance(field, str) else field
        if part not in placed:
            placed[part] = len(tail)
            tail += part + bytes(-len(part) % WORD_SIZE)
        words.append((len(fields) - index) * WORD_SIZE + placed[part])
    return struct.pack(f"<{len(words)}Q", *words) + tail


def listed(rows: Sequence[Sequence[Field]]) -> list[Field]:
    """The fields of a `List`."""
    return [len(rows), *[field for row in rows for field in row]]


def address_of(unit: Unit, key: Hashable, contents: Callable[[], list[Chunk]]) -> str:
    """Of a constant that each unit defines once for a key. `contents` may ask for it again."""
    found = unit.constants.get(key)
    if found is None:
        name = f"checks.{len(unit.constants)}"
        found = unit.constants[key] = unit.module.address(name), _NO_CONTENTS
        unit.module.define_data(name, Linkage.PRIVATE, contents(), WORD_SIZE, DataTraits())
    return found[0]


def constant(unit: Unit, contents: bytes) -> str:
    return address_of(unit, contents, lambda: [contents])


def reserve(unit: Unit) -> int:
    """A number that no other constant of the unit has."""
    number = len(unit.constants)
    unit.constants["reserved", number] = "", _NO_CONTENTS
    return number
