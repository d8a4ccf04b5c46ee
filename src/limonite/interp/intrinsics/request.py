"""What the rule for an intrinsic is given, and what it makes."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from limonite.interp.encoding import Value
from limonite.interp.machine import Machine
from limonite.ty.instance import Instance
from limonite.ty.layout.nodes import Layout
from limonite.ty.queries import layout_of
from limonite.ty.term import parts
from limonite.ty.types import Ty

Native = Callable[..., Value]  # from the arguments' values to the result's


class Request(Struct, frozen=True):
    machine: Machine
    instance: Instance

    @property
    def name(self) -> str:
        return self.instance.def_id.name

    def type(self, index: int = 0) -> Ty:
        """One of the generic arguments."""
        found: Ty = parts(self.instance)[index]
        return found

    def layout(self, index: int = 0) -> Layout:
        return layout_of(self.machine.db, self.type(index))


Rule = Callable[[Request], Native]
