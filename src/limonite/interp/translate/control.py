"""Blocks and the jumps between them, as structured Python.

A block that has one way in is written where it is jumped to. Any other has a label: a jump sets
`block`, and a loop holds an `if` for each label, in an order that most jumps just fall through.

Cleanup, and what can only end in a panic, are left out until they are first needed. They then
become a sequel: another function, which takes the locals and finishes the call.

Invariant: a fault in translating a statement is raised only if the statement is reached.
"""

from __future__ import annotations

from heapq import heappop, heappush
from typing import Any

from limonite.interp import arithmetic, dispatch
from limonite.interp.encoding import Value, refusal
from limonite.interp.faults import Fault, Unsupported, Unwinding, located
from limonite.interp.machine import Callee, Machine
from limonite.interp.translate import calls, places, statements
from limonite.interp.translate.routine import Routine
from limonite.interp.translate.writer import Writer
from limonite.mir import nodes as mir
from limonite.mir.passes.unwinding import MAY_UNWIND, abi_may_unwind
from limonite.mir.queries import instance_mir
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.layout.nodes import LayoutError

_DEEPEST = 40  # Python allows 100 levels of indentation
_MOST_ARMS = 8  # a longer `match` looks its target up in a table
_LABELS_PER_GROUP = 8  # a jump skips a whole group with one test
_ABORTS = {mir.UNWIND_TERMINATE: "panic_in_cleanup", mir.UNWIND_FORBIDDEN: "panic_cannot_unwind"}


def function_of(machine: Machine, instance: Instance, overflow_checks: bool) -> Callee:
    if instance.kind is InstanceKind.VIRTUAL:
        return dispatch.virtual_method(machine, instance)
    body = instance_mir(machine.db, instance)
    return translated(machine, instance, body, overflow_checks, is_constant=False)


def translated(
    machine: Machine, instance: Instance, body: mir.Body, overflow_checks: bool, is_constant: bool
) -> Callee:
    routine = Routine(machine, instance, body, overflow_checks, is_constant)
    for required in body.required_consts:
        routine.constant(required)
    w = Writer(routine, is_sequel=False)
    header = [f"def run({calls.parameters(w)}):"]
    w.depth = 1
    calls.begin_call(w)
    _Blocks(w).write(mir.START_BLOCK)
    return w.finish(header)


def _sequel(routine: Routine, start: mir.BlockId | mir.Terminator) -> Callee:
    """Goes on from a block; or, given a terminator, with a panic that has come out of it."""
    found = routine.sequels.get(start)
    if found is None:
        w = Writer(routine, is_sequel=True)
        w.depth = 1
        _Blocks(w).write(start)
        restore = [f" {name} = saved.get({name!r})" for name in w.variables]
        found = routine.sequels[start] = w.finish(["def run(saved):", *restore])
    return found


def _tick(w: Writer) -> None:
    w.line("machine.fuel -= 1")
    with w.under("if machine.fuel < 0:"):
        w.line(w.call("machine.refuel"))


def _refuse(w: Writer, message: str) -> None:
    w.line(w.apply(refusal(message), "None"))


class _Blocks:
    """Labels are numbered by their place in `Flow.order`."""

    def __init__(self, w: Writer) -> None:
        self._w = w
        self._body = w.routine.body
        self._flow = w.routine.flow
        self._labelled: set[mir.BlockId] = set()
        self._pending: list[tuple[int, mir.BlockId]] = []
        self._label = -1  # under which it is writing now

    def write(self, start: mir.BlockId | mir.Terminator) -> None:
        w = self._w
        with w.under("try:"):
            if not isinstance(start, int):
                self._land(start)
            elif start in self._flow.joins:
                self._jump_to_label(start)
            else:
                self._run_from(start)
            if self._pending:
                w.begin(None)
                with w.under("while True:"):
                    self._write_labels()
        w.begin(None)
        with w.under(f"except {w.bind(Unwinding)} as panic:"):
            w.line(f"return {w.bind(self._handler())}(panic, {w.all_locals})")

    def _handler(self) -> Callee:
        routine, source = self._w.routine, self._w.source_map

        def handle(panic: Unwinding, saved: dict[str, Any]) -> Value:
            assert panic.__traceback__ is not None
            site = source.sites[panic.__traceback__.tb_lineno - 1]
            panic.__traceback__ = None  # which would keep every frame that it has left
            if not isinstance(site, MAY_UNWIND):  # this call has cleaned up already
                raise panic
            return _sequel(routine, site)(saved)

        return handle

    def _land(self, end: mir.Terminator) -> None:
        w = self._w
        assert isinstance(end, MAY_UNWIND)
        w.begin(end)
        if type(end) is mir.Call and not abi_may_unwind(abi := calls.abi_of(w, end)):
            _refuse(w, f'a panic unwinds out of a call with the ABI "{abi}"')
        elif end.unwind == mir.UNWIND_UNREACHABLE:
            _refuse(w, "a panic unwinds into a function that does not allow it")
        elif end.unwind in _ABORTS:
            w.line(calls.call_lang_item(w, _ABORTS[end.unwind], []))
        elif end.unwind == mir.UNWIND_CONTINUE:
            self._resume_unwinding()
        else:
            self._hand_over(end.unwind)

    def _resume_unwinding(self) -> None:
        w = self._w
        calls.end_call(w)
        w.begin(None)
        w.line("raise saved['panic']")

    def _hand_over(self, block: mir.BlockId) -> None:
        w, routine = self._w, self._w.routine
        w.begin(None)
        w.line(f"return {w.lazily(lambda: _sequel(routine, block))}({w.all_locals})")

    def _write_labels(self) -> None:
        w = self._w
        while self._pending:
            position, last = w.position(), -1
            with w.under(""):
                for _ in range(_LABELS_PER_GROUP):
                    if self._pending:
                        self._label, block = heappop(self._pending)
                        last = max(last, self._label)
                        with w.under(f"if block == {self._label}:"):
                            self._run_from(block)
            w.fill(position, f"if block <= {last}:")

    def _add_label(self, block: mir.BlockId) -> int:
        label = self._flow.order[block]
        if block not in self._labelled:
            self._labelled.add(block)
            heappush(self._pending, (label, block))
        return label

    def _jump_to_label(self, block: mir.BlockId) -> None:
        label = self._add_label(block)
        self._w.line(f"block = {label}" + "; continue" * (label <= self._label))

    def _jump(self, source: mir.BlockId, target: mir.BlockId) -> mir.BlockId | None:
        """Gives the block to write next, unless a jump to it has been written."""
        block, returning = self._body.blocks[target], self._flow.returning
        if type(block.terminator) is mir.Unreachable and not block.statements:
            return target
        if source in returning and target not in returning:
            self._hand_over(target)
        elif target in self._flow.joins or self._w.depth > _DEEPEST:
            self._jump_to_label(target)
        else:
            return target
        return None

    def _run_from(self, first: mir.BlockId | None) -> None:
        w, index = self._w, first
        while index is not None:
            block = self._body.blocks[index]
            for position, node in enumerate([*block.statements, block.terminator]):
                w.begin(node)
                start = w.position()
                try:
                    self._before(index, position)
                    if isinstance(node, mir.Edge):
                        index = self._end(index, node)
                        break
                    statements.translate(w, node)
                except (Fault, LayoutError) as problem:
                    w.erase_from(start)
                    fault = located(problem)
                    w.line(f"raise {w.bind(type(fault))}({w.bind(fault.message)})")
                    return

    def _before(self, block: mir.BlockId, position: int) -> None:
        w, routine = self._w, self._w.routine
        is_counted_call = routine.is_users or w.machine.at_compile_time
        if not position:
            if block in self._flow.loop_heads or (block == mir.START_BLOCK and is_counted_call):
                _tick(w)
        watcher = w.machine.watcher(routine)
        if watcher is not None:
            w.line(w.apply(watcher, str(block), str(position), w.all_locals))

    def _end(self, block: mir.BlockId, node: mir.Terminator) -> mir.BlockId | None:
        w = self._w
        match node:
            case mir.Call():
                calls.call(w, node)
                if node.target is not None:
                    return self._jump(block, node.target)
                _refuse(w, "a function that must never return has returned")
            case mir.Goto():
                return self._jump(block, node.target)
            case mir.SwitchInt():
                return self._switch(block, node)
            case mir.Drop():
                calls.drop(w, node)
                return self._jump(block, node.target)
            case mir.Assert():
                _assert(w, node)
                return self._jump(block, node.target)
            case mir.Return():
                result = w.simple(statements.operand(w, mir.Move(mir.RETURN_PLACE)))
                calls.end_call(w)
                w.line(f"return {result}")
            case mir.UnwindResume():
                self._resume_unwinding()
            case mir.Unreachable():
                _refuse(w, "unreachable code is reached")
            case mir.InlineAsm() if node.target is not None and _asks_for_features(w, node):
                for output in filter(None, [operand.output for operand in node.operands]):
                    places.assign(w, output, "0")
                return self._jump(block, node.target)
            case _:
                raise Unsupported("inline assembly cannot be evaluated")
        return None

    def _switch(self, block: mir.BlockId, node: mir.SwitchInt) -> mir.BlockId | None:
        w, targets = self._w, dict(zip(node.values, node.targets))
        check = arithmetic.bits_checker(w.machine, w.routine.operand_type(node.operand))
        subject = w.simple(w.apply(check, statements.operand(w, node.operand)))
        if not targets:
            return self._jump(block, node.otherwise)
        if subject.isdigit():
            return self._jump(block, targets.get(int(subject), node.otherwise))
        if len(targets) > _MOST_ARMS:
            table = {bits: self._add_label(target) for bits, target in targets.items()}
            w.line(f"block = {w.bind(table)}.get({subject}, {self._add_label(node.otherwise)})")
            return None
        headers = [f"elif {subject} == {bits}:" for bits in targets]
        headers = [headers[0].removeprefix("el"), *headers[1:], "else:"]
        for header, target in zip(headers, [*targets.values(), node.otherwise]):
            w.begin(node)
            with w.under(header):
                self._run_from(self._jump(block, target))
        return None


def _asks_for_features(w: Writer, node: mir.InlineAsm) -> bool:
    """The library's `cpuid`, whose answer here is that the processor has no optional features."""
    texts = [piece for piece in node.template if isinstance(piece, str)]
    return not w.routine.is_users and "cpuid" in " ".join(texts).split()


def _assert(w: Writer, node: mir.Assert) -> None:
    if node.kind in mir.OVERFLOW_CHECKS and not w.routine.overflow_checks:
        return
    condition = statements.operand(w, node.condition)
    if condition != str(int(node.expected)):
        with w.under(f"if {'not ' * node.expected}{condition}:"):
            args = [statements.operand(w, arg) for arg in node.args]
            w.line(calls.call_lang_item(w, node.kind, args))
