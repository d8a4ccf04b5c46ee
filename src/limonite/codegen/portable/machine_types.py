"""Taking the builder's machine types apart.

Invariant: an integer of an unusual width, such as `i1` or `i24`, is held in the next usual one.
"""

from __future__ import annotations

from functools import cache

from limonite.codegen.builder import POINTER, MachineType, Unsupported

FLOAT_WIDTHS = {"half": 16, "float": 32, "double": 64, "fp128": 128}
BIT: MachineType = "i1"
_WIDEST = 128


def is_vector(ty: MachineType) -> bool:
    return ty[0] == "<"


@cache
def lanes_of(vector: MachineType) -> tuple[int, MachineType]:
    """Their number and their type."""
    count, _, lane = vector[1:-1].split()
    return int(count), lane


@cache
def width_of(scalar: MachineType) -> int:
    return 64 if scalar == POINTER else FLOAT_WIDTHS.get(scalar) or int(scalar[1:])


@cache
def held_width(scalar: MachineType) -> int:
    width = max(8, power_of_two(width_of(scalar)))
    if width > _WIDEST:
        raise Unsupported(f"integers of {width_of(scalar)} bits")
    return width


def power_of_two(least: int) -> int:
    return 1 << (least - 1).bit_length()


def all_ones(scalar: MachineType) -> int:
    return (1 << width_of(scalar)) - 1


def lane_bits(vector: MachineType, bits: int) -> list[int]:
    """The bits of each lane of a constant."""
    count, lane = lanes_of(vector)
    return [bits >> width_of(lane) * index & all_ones(lane) for index in range(count)]
