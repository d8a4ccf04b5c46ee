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

_BLOCKS_AT_A_TIME = 1 << 20


def evaluate(machine: Machine, instance: Instance, body: mir.Body) -> Value:
    """Runs a body that takes no arguments. The locals that it leaves live stay so."""
    results: list[Value] = []
    enter = calls.entry(Routine(machine, instance, body))
    frame: Frame | None = enter(None, [], lambda frame, value: results.append(value))
    while frame is not None:
        frame = run(machine, frame, _BLOCKS_AT_A_TIME)
    return results[0]


def run(machine: Machine, frame: Frame, blocks: int) -> Frame | None:
    """Runs so many blocks and gives the frame to go on with; None if the thread stops before."""
    try:
        for _ in range(blocks):
            machine.frame = frame
            block = frame.routine.blocks[frame.block] or _prepare_block(frame)
            slots = frame.slots
            for step in block.steps:
                frame.step = step
                step(slots)
            end = frame.step = block.end
            following = end(frame)
            if following is None:
                return None
            frame = following
    except (Fault, LayoutError) as problem:
        fault = as_fault(problem)
        fault.stack = stack_of(machine.frame)
        raise fault from None
    return frame


def stack_of(frame: Frame | None) -> list[tuple[Instance, Span]]:
    stack = []
    while frame is not None:
        span = frame.routine.machine.spans.get(frame.step)
        if span is not None:
            stack.append((frame.routine.instance, span))
        frame = frame.caller
    return stack


def as_fault(problem: Fault | LayoutError) -> Fault:
    if isinstance(problem, Fault):
        return problem
    if problem.problem is LayoutProblem.GENERIC:
        return TooGeneric()
    if problem.problem is LayoutProblem.REPORTED:
        return AlreadyReported()
    return Unsupported(str(problem))


def _prepare_block(frame: Frame) -> PreparedBlock:
    routine, index = frame.routine, frame.block
    body, spans, tick = routine.body, routine.machine.spans, routine.machine.tick
    block, end = body.blocks[index], body.blocks[index].terminator
    steps: list[Step] = []

    def add(span: Span, prepare: Callable[[Routine, Any], Step | None], node: object) -> None:
        spans[frame.step] = span  # for a fault in preparing it
        step = prepare(routine, node)
        if step is not None:
            steps.append(step)
            spans[step] = span

    frame.step = preparing = object()
    if index == mir.START_BLOCK:
        for argument in range(1, body.arg_count + 1):
            add(body.locals[argument].span, statements.receive, argument)
    for statement in block.statements:
        add(statement.span, statements.prepare, statement)
    if tick is not None and (index in routine.survey.loop_heads or type(end) is mir.Call):
        add(end.span, lambda routine, node: lambda slots: tick(), None)
    spans[preparing] = end.span
    jump = _TERMINATORS[type(end)](routine, end)
    spans[jump] = spans.pop(preparing)
    prepared = routine.blocks[index] = PreparedBlock(steps, jump)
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


def _refusal(kind: type[Fault], message: str) -> Jump:
    def jump(frame: Frame) -> Frame:
        raise kind(message)

    return jump


_TERMINATORS: dict[type[mir.Edge], Callable[[Routine, Any], Jump]] = {
    mir.Goto: _goto,
    mir.SwitchInt: _switch,
    mir.Assert: _assert,
    mir.Call: calls.prepare_call,
    mir.Drop: calls.prepare_drop,
    mir.Return: calls.prepare_return,
    mir.Unreachable: lambda routine, node: _refusal(
        UndefinedBehaviour, "unreachable code is reached"
    ),
    mir.UnwindResume: lambda routine, node: lambda frame: routine.machine.resume_unwinding(frame),
    mir.InlineAsm: lambda routine, node: _refusal(
        Unsupported, "inline assembly cannot be evaluated"
    ),
}
