"""How types, constants and signatures are written in C.

Invariant: an integer has an unsigned type, and is cast where its sign matters. Memory is reached
only through types that may alias anything and need no alignment.
"""

from __future__ import annotations

import math
import struct

from limonite.codegen.builder import (
    POINTER,
    UNDEFINED,
    WORD_SIZE,
    MachineType,
    Parameter,
    Passing,
    Signature,
    Value,
)
from limonite.codegen.portable.machine_types import (
    BIT,
    FLOAT_WIDTHS,
    all_ones,
    held_width,
    is_vector,
    lanes_of,
    power_of_two,
)

_FLOATS = {"half": "_Float16", "float": "float", "double": "double", "fp128": "_Float128"}
_INTEGERS = {8: "char", 16: "short", 32: "int", 64: "long", 128: "__int128"}
_LITERAL_FORMATS = {"float": (">f", "f"), "double": (">d", "")}

INTEGER_TYPEDEFS = [
    f"typedef unsigned {name} u{width}; typedef signed {name} i{width};"
    for width, name in _INTEGERS.items()
]


class Types(dict[MachineType, str]):
    """The C name of each machine type. Asking for any type adds the `typedef` that it needs."""

    def __init__(self) -> None:
        super().__init__({POINTER: "ptr"})
        self.definitions: dict[str, str] = {}
        self._in_memory: dict[MachineType, str] = {}
        self._numbered: dict[str, str] = {}

    def __missing__(self, ty: MachineType) -> str:
        if is_vector(ty):
            name = self._vector(ty, "u")
        else:
            name = _FLOATS.get(ty) or f"u{held_width(ty)}"
        self[ty] = name
        return name

    def signed(self, ty: MachineType) -> str:
        return self._vector(ty, "i") if is_vector(ty) else f"i{held_width(ty)}"

    def _vector(self, ty: MachineType, sign: str) -> str:
        """A lane of a mask is a byte, of all ones or all zeros; a pointer is an integer."""
        count, lane = lanes_of(ty)
        count, width = power_of_two(count), held_width(lane)
        element = _FLOATS.get(lane) or f"{sign}{width}"
        name = f"{element.lstrip('_')}x{count}"
        return self._define(name, f"{element} __attribute__((vector_size({count * width // 8})))")

    def in_memory(self, ty: MachineType) -> str:
        found = self._in_memory.get(ty)
        if found is None:
            text = f"{self[ty]} __attribute__((may_alias, aligned(1)))"
            found = self._in_memory[ty] = self._define(f"any_{self[ty]}", text)
        return found

    def block(self, size: int) -> str:
        """Assigning it copies memory, in a way that GCC can split into scalars."""
        text = f"struct __attribute__((may_alias)) {{ char bytes[{size}]; }}"
        return self._define(f"block{size}", text)

    def parameter(self, parameter: Parameter) -> str:
        if parameter.passing is Passing.SIGN_EXTENDED:
            return self.signed(parameter.type)
        if parameter.passing is not Passing.ON_STACK:
            return self[parameter.type]
        # The unaligned field is what keeps a small struct out of the registers.
        size, align = max(parameter.size, WORD_SIZE), parameter.align
        fields = f"char first; short unaligned; char rest[{size - 3}];"
        text = f"struct __attribute__((packed, aligned({align}))) {{ {fields} }}"
        return self._define(f"stacked{size}_{align}", text)

    def result(self, signature: Signature) -> str:
        if returns_address(signature):
            return "ptr"
        parts = [self.parameter(each) for each in signature.results]
        if len(parts) <= 1:
            return parts[0] if parts else "void"
        fields = " ".join([f"{part} r{index};" for index, part in enumerate(parts)])
        return self._define("_".join(parts), f"struct {{ {fields} }}")

    def parameter_list(self, signature: Signature) -> str:
        types = [self.parameter(each) for each in signature.parameters[: signature.fixed_count]]
        if signature.fixed_count is not None:
            return ", ".join([*types, "..."]) if types else ""
        return ", ".join(types) or "void"

    def function_pointer(self, signature: Signature) -> str:
        result = self.result(signature) + convention(signature)
        text = f"typeof({result} (*)({self.parameter_list(signature)}))"
        return self._define(self._numbered.setdefault(text, f"fn{len(self._numbered)}"), text)

    def _define(self, name: str, text: str) -> str:
        self.definitions.setdefault(name, f"typedef {text} {name};")
        return name

    def operand(self, ty: MachineType, value: Value) -> str:
        """An expression that binds as tightly as a cast."""
        if isinstance(value, int):
            return integer(ty, value)
        if value is UNDEFINED:
            return f"({self[ty]}){{}}" if is_vector(ty) else f"({self[ty]})0"
        return value

    def as_lane(self, ty: MachineType, value: Value) -> str:
        operand = self.operand(ty, value)
        return f"(u64){operand}" if ty == POINTER else f"-{operand}" if ty == BIT else operand

    def scalar_constant(self, ty: MachineType, bits: int) -> str:
        if ty == POINTER:
            return f"(ptr){bits}ul"
        if ty not in FLOAT_WIDTHS:
            return integer(ty, bits)
        if ty in _LITERAL_FORMATS:
            layout, suffix = _LITERAL_FORMATS[ty]
            (number,) = struct.unpack(layout, bits.to_bytes(FLOAT_WIDTHS[ty] // 8))
            if math.isfinite(number):
                return f"({number.hex()}{suffix})"
        return self.reinterpreted(f"i{FLOAT_WIDTHS[ty]}", bits, ty)

    def reinterpreted(self, source: MachineType, value: Value, target: MachineType) -> str:
        return f"BITS({self[source]}, {self.operand(source, value)}, {self[target]})"


def convention(signature: Signature) -> str:
    return " __attribute__((ms_abi))" if signature.is_windows else ""


def returns_address(signature: Signature) -> bool:
    """The ABI has a function that writes its result to memory return that address."""
    return bool(signature.parameters) and signature.parameters[0].passing is Passing.RESULT_ADDRESS


def integer(ty: MachineType, bits: int) -> str:
    bits &= all_ones(ty)
    width = held_width(ty)
    if width == 128:
        return f"U128({bits >> 64}ul, {bits & all_ones('i64')}ul)"
    return f"{bits}ul" if width == 64 else f"{bits}u"
