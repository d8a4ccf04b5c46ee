"""What one run of the interpreter was asked to check and to allow."""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct


class Aliasing(StrEnum):
    NONE = "none"
    STACKED = "Stacked Borrows"
    TREE = "Tree Borrows"


class Settings(Struct, frozen=True, kw_only=True):
    arguments: tuple[str, ...] = ()  # the program's name first
    environment: dict[str, str] = {}
    seed: int = 0
    aliasing: Aliasing = Aliasing.STACKED
    validation: bool = True
    alignment: bool = True
    races: bool = True
    leaks: bool = True
    strict_provenance: bool = False
    isolated: bool = True
    preemption_rate: float = 0.01  # the chance of a switch of threads after each block
    fixed_schedule: bool = False  # threads take turns in order
    processors: int = 1
