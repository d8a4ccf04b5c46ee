"""The plain records that `--json` prints and the Python API returns.

Invariant: these are public. They hold only strings, numbers and each other, and may gain fields
but never lose one.
"""

from __future__ import annotations

from html import escape

from msgspec import Struct


class _Shown(Struct, frozen=True):
    def _repr_html_(self) -> str:
        """For notebooks."""
        return f"<pre>{escape(str(self))}</pre>"


class Location(Struct, frozen=True):
    """Lines and columns count from 1, in characters. The end is just past the text."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Diagnostic(_Shown, frozen=True):
    level: str  # "error" or "warning"
    code: str | None  # such as "E0308", or a lint's name
    message: str
    location: Location | None
    rendered: str  # as the commands print it

    def __str__(self) -> str:
        return self.rendered


class Field(Struct, frozen=True):
    """A run of bytes in a layout. `role` is "field", "tag" or "padding"."""

    role: str
    name: str
    type: str
    offset: int
    size: int

    def __str__(self) -> str:
        what = f"{self.name}: {self.type}" if self.role == "field" else f"({self.name})"
        return f"{f'{self.offset}..{self.offset + self.size}':<9} {what}"


class Variant(Struct, frozen=True):
    name: str  # empty, unless the type is an enum
    fields: tuple[Field, ...]  # by offset


class Layout(_Shown, frozen=True):
    """In bytes. For an unsized type, `size` is that of its fixed part."""

    type: str
    size: int
    align: int
    variants: tuple[Variant, ...]  # one, unless the type is an enum
    spare_values: int  # how many invalid values an enum around it could use as its tag

    def __str__(self) -> str:
        lines = [f"{self.type}: size {self.size}, align {self.align}"]
        for variant in self.variants:
            lines += [f"  {variant.name}"] * bool(variant.name)
            lines += [f"{'    ' if variant.name else '  '}{field}" for field in variant.fields]
        return "\n".join(lines)


class Slot(Struct, frozen=True):
    """`role` is "drop", "size", "align", "method", "vacant" or "upcast"."""

    role: str
    value: str


class Vtable(_Shown, frozen=True):
    type: str
    trait: str
    slots: tuple[Slot, ...]

    def __str__(self) -> str:
        slots = [f"  {at:>2}  {slot.role:<7} {slot.value}" for at, slot in enumerate(self.slots)]
        return "\n".join([f"{self.type} as {self.trait}", *map(str.rstrip, slots)])


class Loan(Struct, frozen=True):
    place: str  # as the source writes it, where it has a name
    mutable: bool
    location: Location | None
    lines: tuple[int, ...]  # those whose code runs while the loan is in force


class Statement(Struct, frozen=True):
    """`kind` is the name of a statement or terminator, such as "Assign", "Call" or "Assert"."""

    kind: str
    text: str
    location: Location | None
    callee: str | None = None  # the path of the function that a "Call" names


class Block(Struct, frozen=True):
    statements: tuple[Statement, ...]  # the last is the terminator
    successors: tuple[int, ...]
    is_cleanup: bool  # runs only while a panic unwinds


class Mir(_Shown, frozen=True):
    blocks: tuple[Block, ...]
    text: str

    def __str__(self) -> str:
        return self.text
