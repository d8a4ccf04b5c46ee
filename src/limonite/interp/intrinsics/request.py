"""What the rule for an intrinsic is given, and what it makes."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from limonite.interp.encoding import Value
from limonite.interp.machine import Machine
from limonite.ty.layout.nodes import Layout
from limonite.ty.queries import layout_of
from limonite.ty.term import Args
from limonite.ty.types import Ty

Native = Callable[..., Value]  # from the arguments' values to the result's


class Request(Struct, frozen=True):
    machine: Machine
    name: str
    args: Args

    def type(self, index: int = 0) -> Ty:
        found = self.args[index]
        assert isinstance(found, Ty)
        return found

    def layout(self, index: int = 0) -> Layout:
        return layout_of(self.machine.db, self.type(index))


Rule = Callable[[Request], Native]
