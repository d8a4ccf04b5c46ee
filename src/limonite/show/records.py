"""The plain records that the Python API returns, and that `--json` prints.

Invariant: these are public. They hold only strings, numbers and each other, and may gain fields
but never lose one. What `str` makes of them is for people, and may change.
"""

from __future__ import annotations

from html import escape
from typing import Any

from msgspec import Struct

_BYTES_PER_ROW = 8
_COLOURS = {"field": "#4a90d940", "tag": "#e8912d50", "padding": "#8881"}


def as_html(text: str) -> str:
    """Notebooks wrap lines unless told not to, which parts a diagnostic's marks from its code."""
    return f'<pre style="white-space: pre; overflow-x: auto">{escape(text)}</pre>'


class _Shown(Struct, frozen=True):
    """A notebook shows a record as `str` does, alone or in a list."""

    def _repr_html_(self) -> str:
        return as_html(str(self))

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        for number, line in enumerate(str(self).splitlines()):
            if number:
                printer.break_()
            printer.text(line)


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
        return self.rendered.rstrip()


# Types


class Expression(_Shown, frozen=True):
    """An expression, or a variable where it is bound."""

    source: str
    location: Location
    type: str
    adjusted_type: str  # after coercions, and the dereferences and borrows that are left unwritten

    def __str__(self) -> str:
        return f"{' '.join(self.source.split())} : {self.type}"


def number_text(value: int) -> str:
    return f"{value}" if value < 256 else hex(value)


class Field(Struct, frozen=True):
    """A run of bytes in a layout."""

    role: str  # "field", "tag" or "padding"
    name: str | None  # of a field
    type: str | None  # of a field
    offset: int
    size: int
    value: int | None = None  # of a tag: the bits that mean this variant

    def _label(self) -> str:
        if self.role == "field":
            return f"{self.name}: {self.type}"
        if self.value is None:
            return "(padding)"
        return f"(tag = {number_text(self.value)})"

    def __str__(self) -> str:
        return f"{f'{self.offset}..{self.offset + self.size}':<8} {self._label()}"


class Variant(Struct, frozen=True):
    name: str | None  # None unless the type is an enum or a future
    fields: tuple[Field, ...]  # by offset


class Layout(_Shown, frozen=True):
    """In bytes. For an unsized type, `size` is that of its fixed part."""

    type: str
    size: int
    align: int
    is_sized: bool
    variants: tuple[Variant, ...]  # one, unless the type is an enum or a future
    spare_values: int  # how many invalid values an enum around it could use as its tag

    def _title(self) -> str:
        size = f"{self.size}" if self.is_sized else f"{self.size} or more"
        return f"{self.type}: size {size}, align {self.align}"

    def __str__(self) -> str:
        lines = [self._title()]
        for variant in self.variants:
            if variant.name is None:
                lines += [f"  {field}" for field in variant.fields]
            else:
                lines += [f"  {variant.name}", *[f"    {field}" for field in variant.fields]]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        rows = []
        for variant in self.variants:
            cells = [
                f'<div style="flex:{field.size} 1 0;min-width:0;overflow:hidden;padding:2px 0;'
                f'text-align:center;outline:1px solid #888;background:{_COLOURS[field.role]}">'
                f"{field.offset}..{field.offset + field.size}<br>{escape(field._label())}</div>"
                for field in variant.fields
                if field.size
            ]
            rows += [escape(variant.name or ""), '<div style="display:flex">', *cells, "</div>"]
        title = f"<b>{escape(self._title())}</b>"
        return f'<div style="font-family:monospace">{title}<br>{"".join(rows)}</div>'


class Slot(Struct, frozen=True):
    role: str  # "drop", "size", "align", "method", "vacant" or "upcast"
    # A function's path, a number of bytes, or for "upcast" a trait. A "vacant" slot names the
    # method that it is kept for, and "drop" is None if there is nothing to do.
    value: str | int | None


class Vtable(_Shown, frozen=True):
    type: str
    trait: str  # such as "dyn Shape"
    slots: tuple[Slot, ...]

    def __str__(self) -> str:
        lines = [f"{self.type} as {self.trait}"]
        for index, slot in enumerate(self.slots):
            value = "null" if slot.value is None else slot.value
            lines.append(f"  {index:<2} {slot.role:<7} {value}")
        return "\n".join(lines)


# Bodies


class Local(Struct, frozen=True):
    name: str | None  # None for the result and for a temporary
    type: str


class Statement(Struct, frozen=True):
    """A statement or terminator of MIR."""

    operation: str  # such as "assign", "call", "assert" or "drop"
    text: str
    location: Location | None
    callee: str | None  # for "call": the function's path, unless it is called through a pointer

    def __str__(self) -> str:
        return self.text


class Block(Struct, frozen=True):
    statements: tuple[Statement, ...]  # the last is the terminator
    successors: tuple[int, ...]
    is_cleanup: bool  # runs only while a panic unwinds


class Mir(_Shown, frozen=True):
    locals: tuple[Local, ...]  # the result, then the arguments, then the rest
    blocks: tuple[Block, ...]  # it starts in the first
    text: str

    def __str__(self) -> str:
        return self.text.rstrip()


class Loan(_Shown, frozen=True):
    place: str  # as the source writes it; a temporary as MIR does
    is_mutable: bool
    is_temporary: bool
    location: Location | None
    lines: tuple[int, ...]  # those on which it is in force

    def __str__(self) -> str:
        return f"&{'mut ' * self.is_mutable}{self.place} on {lines_text(self.lines)}"


def runs(numbers: tuple[int, ...], dash: str) -> str:
    """Such as `1-3, 7`. The numbers ascend."""
    firsts = [each for at, each in enumerate(numbers) if not at or numbers[at - 1] != each - 1]
    lasts = [each for each, after in zip(numbers, [*numbers[1:], None]) if after != each + 1]
    return ", ".join([f"{a}" if a == b else f"{a}{dash}{b}" for a, b in zip(firsts, lasts)])


def lines_text(lines: tuple[int, ...]) -> str:
    return f"line{'s' * (len(lines) > 1)} {runs(lines, '-')}" if lines else "no line"


# Running


class Byte(Struct, frozen=True):
    """An abstract byte, as the interpreter keeps it."""

    value: int | None  # None if it is uninitialised
    provenance: int | None  # if it is part of a pointer: the number of the allocation

    def __str__(self) -> str:
        digits = "__" if self.value is None else f"{self.value:02x}"
        return digits if self.provenance is None else f"{digits}→{self.provenance}"


class Variable(_Shown, frozen=True):
    name: str
    type: str
    address: int | None  # None if nothing takes its address
    bytes: tuple[Byte, ...]

    def __str__(self) -> str:
        return f"{self.name}: {self.type} = {' '.join(map(str, self.bytes))}"


class Allocation(_Shown, frozen=True):
    number: int
    kind: str  # "stack", "heap", "malloc", "mmap", "global" or "runtime"
    address: int
    size: int
    align: int
    is_live: bool
    bytes: tuple[Byte, ...]  # of a large one, only the first 4096
    allocated_at: Location | None
    freed_at: Location | None

    def __str__(self) -> str:
        title = f"allocation {self.number}: {self.kind}, size {self.size}, align {self.align}"
        lines = [title if self.is_live else f"{title}, freed"]
        for start in range(0, len(self.bytes), _BYTES_PER_ROW):
            row = self.bytes[start : start + _BYTES_PER_ROW]
            lines.append(f"  {start:>4}  {' '.join(map(str, row))}")
        return "\n".join(lines)


class Culprit(Struct, frozen=True):
    """The bytes that a fault or a leak concerns. They may lie outside the allocation."""

    allocation: Allocation
    offset: int
    size: int


class Outcome(Struct, frozen=True):
    """How a program ended. Only the interpreter gives the last two."""

    status: int  # negative if a signal ended it
    stdout: bytes
    stderr: bytes
    diagnostics: tuple[Diagnostic, ...] = ()
    culprit: Culprit | None = None
