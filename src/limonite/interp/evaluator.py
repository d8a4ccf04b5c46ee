"""Running MIR: preparing blocks, and the loop that steps through them.

Invariant: calls push a `Frame` and never recurse in Python, so a machine can stop between any two
blocks. A fault leaves with the stack at which it was raised.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from limonite.base.span import Span
from limonite.hir.queries import lang_item
from limonite.interp import calls, statements
from limonite.interp.encoding import Value
from limonite.interp.faults import (
    AlreadyReported,
    Fault,
    TooGeneric,
    UndefinedBehaviour,
    Unsupported,
)
from limonite.interp.machine import Machine
from limonite.interp.routine import Frame, Jump, PreparedBlock, Routine, Step
from limonite.mir import nodes as mir
from limonite.ty.instance import Instance, item_instance
from limonite.ty.layout.nodes import LayoutError, LayoutProblem


def evaluate(machine: Machine, instance: Instance, body: mir.Body) -> Value:
    """Runs a body that takes no arguments. The locals that it leaves live stay so."""
    results: list[Value] = []
    enter = calls.entry(Routine(machine, instance, body))
    run(enter(None, [], lambda frame, value: results.append(value)))
    return results[0]


def run(frame: Frame | None) -> None:
    while frame is not None:
        routine, slots = frame.routine, frame.slots
        block = routine.blocks[frame.block] or _prepare_block(frame)
        step = None
        try:
            for step in block.steps:
                step(slots)
            step = None
            frame = block.end(frame)
        except (Fault, LayoutError) as problem:
            assert frame is not None
            span = frame.terminator.span if step is None else block.spans[block.steps.index(step)]
            raise _located(problem, frame, span) from None


def as_fault(problem: Fault | LayoutError) -> Fault:
    if isinstance(problem, Fault):
        return problem
    if problem.problem is LayoutProblem.GENERIC:
        return TooGeneric()
    if problem.problem is LayoutProblem.REPORTED:
        return AlreadyReported()
    return Unsupported(str(problem))


def _located(problem: Fault | LayoutError, frame: Frame, span: Span) -> Fault:
    fault = as_fault(problem)
    fault.stack = [(frame.routine.instance, span)]
    while frame.caller is not None:
        frame = frame.caller
        fault.stack.append((frame.routine.instance, frame.terminator.span))
    return fault


def _prepare_block(frame: Frame) -> PreparedBlock:
    routine = frame.routine
    block = routine.body.blocks[frame.block]
    steps: list[Step] = []
    spans: list[Span] = []
    span = block.terminator.span
    if frame.block in routine.survey.loop_heads:
        tick = routine.machine.tick
        steps.append(lambda slots: tick())
        spans.append(span)
    try:
        for statement in block.statements:
            span = statement.span
            if (step := statements.prepare(routine, statement)) is not None:
                steps.append(step)
                spans.append(span)
        span = block.terminator.span
        end = _TERMINATORS[type(block.terminator)](routine, block.terminator)
    except (Fault, LayoutError) as problem:
        raise _located(problem, frame, span) from None
    prepared = routine.blocks[frame.block] = PreparedBlock(steps, spans, end)
    return prepared


def _goto(routine: Routine, node: mir.Goto | mir.Assert) -> Jump:
    target = node.target

    def jump(frame: Frame) -> Frame:
        frame.block = target
        return frame

    return jump


def _switch(routine: Routine, node: mir.SwitchInt) -> Jump:
    subject, otherwise = statements.operand(routine, node.operand), node.otherwise
    target_of = dict(zip(node.values, node.targets)).get

    def jump(frame: Frame) -> Frame:
        frame.block = target_of(subject(frame.slots), otherwise)
        return frame

    return jump


def _assert(routine: Routine, node: mir.Assert) -> Jump:
    if node.optional and not routine.machine.overflow_checks:
        return _goto(routine, node)
    condition, expected = statements.operand(routine, node.condition), node.expected
    target = node.target

    def jump(frame: Frame) -> Frame | None:
        if condition(frame.slots) == expected:
            frame.block = target
            return frame
        panic = item_instance(lang_item(routine.db, node.kind))
        args = [statements.operand(routine, arg) for arg in node.args]
        return calls.direct_call(routine.machine, panic, args, calls.never_resume)(frame)

    return jump


def _refusal(kind: type[Fault], message: str) -> Callable[[Routine, Any], Jump]:
    def jump(frame: Frame) -> Frame:
        raise kind(message)

    return lambda routine, node: jump


_TERMINATORS: dict[type[mir.Edge], Callable[[Routine, Any], Jump]] = {
    mir.Goto: _goto,
    mir.SwitchInt: _switch,
    mir.Assert: _assert,
    mir.Call: calls.prepare_call,
    mir.Drop: calls.prepare_drop,
    mir.Return: calls.prepare_return,
    mir.Unreachable: _refusal(UndefinedBehaviour, "unreachable code is reached"),
    mir.UnwindResume: _refusal(Unsupported, "unwinding cannot be evaluated"),
    mir.InlineAsm: _refusal(Unsupported, "inline assembly cannot be evaluated"),
}
