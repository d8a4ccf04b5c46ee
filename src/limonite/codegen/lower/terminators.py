"""MIR's terminators.

Each rule returns the block that is to follow on without a label, or `ENDED`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.codegen.abi import ADDRESS, IGNORED
from limonite.codegen.builder import Value
from limonite.codegen.lower import assembly, calls, passing, places
from limonite.codegen.lower.context import ENDED, FunctionContext
from limonite.codegen.lower.invoke import Arguments, call_panic, call_termination
from limonite.hir.queries import attrs
from limonite.mir import nodes as mir
from limonite.mir.visit import Use
from limonite.ty.types import BOOL, FnDef


def _goto(fx: FunctionContext, end: mir.Goto) -> mir.BlockId:
    return fx.go_to(end.target)


def _switch(fx: FunctionContext, end: mir.SwitchInt) -> mir.BlockId:
    subject = places.operand(fx, end.operand, Use.INSPECT)
    value, cases, otherwise = subject.first, list(zip(end.values, end.targets)), end.otherwise
    if type(value) is int:
        return fx.go_to(dict(cases).get(value, otherwise))
    if len(cases) == 2 and not fx.optimised and _is_unreachable(fx, otherwise):
        otherwise = cases.pop()[1]  # a two-way branch compiles much more quickly
    if not cases:
        return fx.go_to(otherwise)
    if subject.form.ty is BOOL:
        targets = dict(cases)
        then, other = targets.get(1, otherwise), targets.get(0, otherwise)
        likely = None
        if fx.optimised and _is_cold(fx, then) != _is_cold(fx, other):
            likely = _is_cold(fx, other)
        fx.b.branch(value, fx.label(then), fx.label(other), likely)
    else:
        labelled = [(case, fx.label(target)) for case, target in cases]
        fx.b.switch(subject.form.first, value, labelled, fx.label(otherwise))
    return ENDED


def _is_unreachable(fx: FunctionContext, block: mir.BlockId) -> bool:
    return type(fx.body.blocks[block].terminator) is mir.Unreachable


def _is_cold(fx: FunctionContext, block: mir.BlockId) -> bool:
    """LLVM sees calls of `#[cold]` functions by itself, but not those that leave no call behind."""
    end = fx.body.blocks[block].terminator
    if type(end) is not mir.Call or end.args or type(end.function) is not mir.Constant:
        return False
    function = end.function.ty
    return type(function) is FnDef and attrs(fx.db, function.def_id).has("cold")


def _return(fx: FunctionContext, end: mir.Return) -> mir.BlockId:
    transfer = fx.convention.result
    results: list[Value] = []
    if transfer.mode is not ADDRESS and transfer.mode is not IGNORED:
        passing.send(fx, places.read(fx, mir.RETURN_PLACE), transfer, True, results)
    fx.b.leave(results)
    return ENDED


def _unreachable(fx: FunctionContext, end: mir.Unreachable) -> mir.BlockId:
    return fx.go_to(None)


def _resume(fx: FunctionContext, end: mir.UnwindResume) -> mir.BlockId:
    if fx.unit.profile.unwinds:
        fx.b.resume()
    else:  # it is a foreign exception
        call_termination(fx, mir.UNWIND_FORBIDDEN)
    return ENDED


def _assert(fx: FunctionContext, end: mir.Assert) -> mir.BlockId:
    if end.kind in mir.OVERFLOW_CHECKS and not fx.unit.profile.overflow_checks:
        return fx.go_to(end.target)
    condition, b = places.operand(fx, end.condition).first, fx.b
    if condition == end.expected:
        return fx.go_to(end.target)
    failed, passed = b.new_label(), b.new_label()
    if end.expected:
        b.branch(condition, passed, failed, None)
    else:
        b.branch(condition, failed, passed, None)
    b.start(failed)
    arguments = Arguments(*[places.operand(fx, each) for each in end.args])
    call_panic(fx, end.kind.value, arguments, end.unwind)
    b.start(passed)
    return fx.go_to(end.target)


TERMINATORS: dict[type, Callable[[FunctionContext, Any], mir.BlockId]] = {
    mir.Goto: _goto,
    mir.SwitchInt: _switch,
    mir.Return: _return,
    mir.Unreachable: _unreachable,
    mir.UnwindResume: _resume,
    mir.Drop: calls.lower_drop,
    mir.Call: calls.lower_call,
    mir.Assert: _assert,
    mir.InlineAsm: assembly.lower_assembly,
}
