"""Panics that unwind, and `catch_unwind`.

Invariant: the library's own panic runtime does the rest. The machine stands in only for the
system's unwinder, which carries one pointer from where it is raised to where it is caught.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.hir.queries import lang_item
from limonite.interp import calls
from limonite.interp.encoding import Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.machine import Callee, Resume, function_at
from limonite.interp.memory import Pointer
from limonite.interp.routine import Frame
from limonite.mir import nodes as mir
from limonite.mir.passes.unwinding import MAY_UNWIND, abi_may_unwind
from limonite.mir.types import operand_type
from limonite.ty import types as t
from limonite.ty.instance import item_instance
from limonite.ty.queries import fn_sig

if TYPE_CHECKING:
    from limonite.interp.program.machine import ProgramMachine

_ABORTS = {mir.UNWIND_TERMINATE: "panic_in_cleanup", mir.UNWIND_FORBIDDEN: "panic_cannot_unwind"}


class _Catch:
    """How the caller of a protected function goes on, whichever way that ends."""

    def __init__(self, resume: Resume, data: Pointer, handler: Callee) -> None:
        self.resume = resume
        self.data = data
        self.handler = handler

    def __call__(self, frame: Frame, value: Value) -> None:
        self.resume(frame, 0)

    def after_handler(self, frame: Frame, value: Value) -> None:
        self.resume(frame, 1)


def catch_unwind(machine: ProgramMachine) -> Callee:
    def call(caller: Frame, args: list[Value], resume: Resume) -> Frame | None:
        attempt, data, handler = args
        catch = _Catch(resume, data, calls.callee_for(machine, function_at(handler)))
        return calls.callee_for(machine, function_at(attempt))(caller, [data], catch)

    return call


def raise_exception(machine: ProgramMachine) -> Callee:
    def call(caller: Frame, args: list[Value], resume: Resume) -> Frame | None:
        machine.scheduler.current.exceptions.append(args[0])
        return _unwind_into(machine, caller)

    return call


def unwind_out_of(machine: ProgramMachine, frame: Frame) -> Frame | None:
    calls.end_call(frame)
    caller, resume = frame.caller, frame.resume
    assert caller is not None
    machine.frame = caller
    if isinstance(resume, _Catch):
        exception = machine.scheduler.current.exceptions.pop()
        return resume.handler(caller, [resume.data, exception], resume.after_handler)
    return _unwind_into(machine, caller)


def _unwind_into(machine: ProgramMachine, frame: Frame) -> Frame | None:
    """The call that `frame` was making has panicked."""
    end = frame.terminator
    if not isinstance(end, MAY_UNWIND) or end.unwind == mir.UNWIND_UNREACHABLE:
        raise UndefinedBehaviour("a panic unwinds into a function that does not allow it")
    if type(end) is mir.Call:
        callee = frame.routine.concrete(operand_type(frame.routine.body, end.function))
        signature = callee.signature if type(callee) is t.FnPtr else fn_sig(machine.db, callee.head)
        if not abi_may_unwind(abi := signature.value.abi):
            raise UndefinedBehaviour(f'a panic unwinds out of a call with the ABI "{abi}"')
    if end.unwind == mir.UNWIND_CONTINUE:
        return unwind_out_of(machine, frame)
    if end.unwind in _ABORTS:
        abort = item_instance(lang_item(machine.db, _ABORTS[end.unwind]))
        return calls.callee_for(machine, abort)(frame, [], calls.never_resume)
    frame.block = end.unwind
    return frame
