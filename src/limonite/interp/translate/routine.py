"""An instance about to be translated: its body, at its own generic arguments.

Invariant: the Python local of a MIR local that is `in_memory` holds a pointer to that memory, or
None while it has none. Any other holds the value itself, or a wide pointer if that is unsized.
"""

from __future__ import annotations

from limonite.interp.constants import constant_value
from limonite.interp.encoding import Value
from limonite.interp.faults import AlreadyReported, Fault, TooGeneric
from limonite.interp.formulas import same
from limonite.interp.machine import Callee, Machine
from limonite.interp.translate.survey import survey_flow
from limonite.mir import nodes as mir
from limonite.mir.duties import duties_of, is_users, protected_arguments
from limonite.mir.types import operand_type
from limonite.traits.api import monomorphize
from limonite.ty import types as t
from limonite.ty.instance import Instance
from limonite.ty.layout.nodes import Layout
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import layout_of
from limonite.ty.term import HAS_TY_PARAM, Term


class Routine:
    """With `is_constant`, the locals that are live at its end stay so, as part of its value."""

    def __init__(
        self,
        machine: Machine,
        instance: Instance,
        body: mir.Body,
        overflow_checks: bool,
        is_constant: bool,
    ) -> None:
        if body.has_errors:
            raise AlreadyReported
        db = self.db = machine.db
        self.machine = machine
        self.instance = instance
        self.body = body
        self.overflow_checks = overflow_checks
        self.is_constant = is_constant
        self.is_users = is_users(db, instance)
        self.duties = duties_of(db, body, self.is_users)
        self.flow = survey_flow(db, body)
        self.sequels: dict[mir.BlockId | mir.Terminator, Callee] = {}  # see `control.py`
        self._types: dict[t.Ty, t.Ty] = {}
        arguments = {local: self.local_layout(local) for local in range(1, body.arg_count + 1)}
        unsized = [local for local in arguments if not arguments[local].sized]
        self.in_memory = self.duties.addressed.difference(unsized)
        # What is done to an argument as the call begins, for those that need anything.
        receivers = {
            local: convert
            for local, layout in arguments.items()
            if (convert := machine.checks.received(instance, layout)) is not same
        }
        protected = protected_arguments(instance, self.duties, receivers, self._refers_to_nothing)
        self.receivers = {local: receivers[local] for local in protected}

    def _refers_to_nothing(self, local: mir.Local) -> bool:
        ty = self.local_layout(local).ty
        if type(ty) is not t.Ref:
            return False
        pointee = layout_of(self.db, ty.pointee)
        return pointee.sized and not pointee.size

    def concrete(self, ty: t.Ty) -> t.Ty:
        found = self._types.get(ty)
        if found is None:
            found = self._types[ty] = monomorphize(self.db, MONO_ENV, ty, self.instance.args)
        return found

    def layout(self, ty: t.Ty) -> Layout:
        """Of a type as the body writes it."""
        return layout_of(self.db, self.concrete(ty))

    def local_layout(self, local: mir.Local) -> Layout:
        return self.layout(self.body.locals[local].ty)

    def operand_type(self, node: mir.Operand) -> t.Ty:
        return self.concrete(operand_type(self.body, node))

    def operand_layout(self, node: mir.Operand) -> Layout:
        return layout_of(self.db, self.operand_type(node))

    def constant(self, node: mir.Constant) -> Value:
        found = constant_value(self.db, node, self.instance.args)
        if found is None:
            raise unresolved(self.instance)
        if type(found) is int:
            return found
        return self.machine.globals.value(found, self.layout(node.ty), self.overflow_checks)


def unresolved(term: Term) -> Fault:
    """Why a query about it has no answer."""
    return TooGeneric() if term.flags & HAS_TY_PARAM else AlreadyReported()
