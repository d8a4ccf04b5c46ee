"""The state of lowering one function with checks.

Invariant: a local is in the program's memory only if a pointer may reach it. Any other is private:
it is always valid, and the run-time hears nothing of it.
"""

from __future__ import annotations

from typing import cast

from msgspec import Struct

from limonite.codegen.builder import UNDEFINED, WORD_SIZE, Builder, Value
from limonite.codegen.forms import Form
from limonite.codegen.lower.context import FunctionContext
from limonite.codegen.sanitize import records
from limonite.codegen.sanitize.shadows import ShadowBuilder
from limonite.codegen.sanitize.shapes import Demands, demands_of, pointee_record, shape_record
from limonite.codegen.sanitize.sites import FunctionRecord
from limonite.mir import nodes as mir
from limonite.mir.duties import duties_of, is_users
from limonite.ty.instance import Instance


class InMemory(Struct, gc=False):
    """A place of the program's memory, `skip` bytes after `base`, which must be so aligned."""

    form: Form
    base: Value
    skip: Value = 0
    align: int = 1
    metadata: Value = UNDEFINED


class Home(Struct, gc=False):
    """Of a local that is in memory."""

    index: int  # among the frame's slots
    space: Value
    pointer: Value  # to it; or if it has storage markers, to where its tag and address are kept


class Checker:
    def __init__(self, fx: FunctionContext, instance: Instance, is_entry: bool) -> None:
        self.fx = fx
        self.db = fx.db
        self.is_users = is_users(fx.db, instance)
        self.duties = duties_of(fx.db, fx.body, self.is_users)
        self.plain = fx.b
        self.b = ShadowBuilder(fx.unit, fx.b, is_entry)
        self.b.note_site = self._note_site
        self.runtime = self.b.runtime
        fx.b, fx.has_debug_checks = cast(Builder, self.b), False
        self.homes: dict[mir.Local, Home] = {}
        self.shadow_slots: dict[mir.Local, Value] = {}  # of the private locals that change
        self.record = FunctionRecord(fx.db, self.is_users)
        self.record_name = f"function.{records.reserve(fx.unit)}"
        self._record_address = fx.unit.module.address(self.record_name)

    def in_record(self, offset: int) -> str:
        return self.fx.unit.module.displaced(self._record_address, offset)

    def _note_site(self) -> None:
        span = self.fx.span
        if self.b.noted_site != span:
            self.b.noted_site = span
            self.plain.store("ptr", self.in_record(self.record.site(span)), self.b.frame, WORD_SIZE)

    def demands(self, form: Form) -> Demands:
        return demands_of(self.db, form.layout)

    def shape(self, form: Form) -> str:
        return records.constant(self.fx.unit, shape_record(self.db, form.layout))

    def pointee(self, form: Form) -> str:
        return records.constant(self.fx.unit, pointee_record(self.db, form.layout))

    def refuse_if(self, flag: Value, message: str) -> None:
        if flag != 0:
            self.runtime("refuse_if", flag, self.in_record(self.record.text(message)))

    def refuse(self, message: str) -> None:
        self.refuse_if(1, message)
