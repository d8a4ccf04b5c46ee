"""A builder that carries each machine value's shadow along with it.

So the ordinary lowering takes values apart, puts them together and passes them, and their
provenance and uninitialised bytes follow. A temporary has marks on the stack, beside its bytes.
A call's shadows go through one array, which leaves every signature as it is.

Invariant: nothing here checks an access. An address without marks is loaded and stored as it is.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from limonite.codegen.builder import (
    POINTER,
    UNDEFINED,
    WORD,
    WORD_SIZE,
    Builder,
    Hints,
    Label,
    Landing,
    Linkage,
    MachineType,
    Passing,
    Signature,
    Unsupported,
    Value,
)
from limonite.codegen.sanitize import runtime
from limonite.codegen.sanitize.runtime import FOREIGN, MARK_SIZE, PLAIN, UNINITIALISED, Mode
from limonite.codegen.unit import Unit

_SIZES = {POINTER: 8, "half": 2, "float": 4, "double": 8, "fp128": 16}
_SAME_BYTES = ("ptrtoint", "inttoptr", "bitcast")


class Shadowed(str):
    """A value with its shadow; or the address of a temporary, with that of its marks."""

    __slots__ = ("marks", "shadow")
    shadow: Value
    marks: Value | None


def shadowed(value: Value, shadow: Value, marks: Value | None = None) -> Value:
    made = Shadowed(value)
    made.shadow, made.marks = shadow, marks
    return made


def shadow_of(value: Value) -> Value:
    if type(value) is Shadowed:
        return value.shadow
    return UNINITIALISED if value is UNDEFINED else PLAIN


def marks_of(address: Value) -> Value | None:
    return address.marks if type(address) is Shadowed else None


def bare(value: Value) -> Value:
    return str.__str__(value) if type(value) is Shadowed else value


def _size_of(ty: MachineType) -> int:
    if ty[0] == "<":
        count, _, lane = ty[1:-1].split()
        return int(count) * _size_of(lane)
    return _SIZES.get(ty) or int(ty[1:]) // 8


class CallPlan(Struct, kw_only=True):
    """How the next call differs from the most general one between checked functions."""

    is_lean: bool = False  # the callee looks only at the shadows of pointers, and of memory
    is_c: bool = False  # memory that is passed by its address has no marks on the other side
    mode: Value | None = None  # if it may be foreign; see `runtime.Mode`
    has_plain_result: bool = False
    on_unwind: Callable[[], None] | None = None  # writes the report, if it must not unwind


_GENERAL = CallPlan()


class ShadowBuilder:
    """What it does not define goes to `plain`. `note_site` precedes all that may report."""

    def __init__(self, unit: Unit, plain: Builder, is_entry: bool) -> None:
        self.plain = plain
        self.frame = plain.stack_slot(runtime.FRAME_SIZE, WORD_SIZE)
        self.plan = _GENERAL
        self.note_site: Callable[[], None] = lambda: None
        self.noted_site: object = None
        self.on_finish: Callable[[], None] = lambda: None
        # While a pointer is unsized: the shadows of the vtables that it may get.
        self.vtables: dict[Value, Value] | None = None
        self.holds_nothing = False  # whether the frame has no locals or protectors to end
        self._unit = unit
        self._is_entry = is_entry  # whether unchecked code may call the function
        self._pads: dict[Label | Callable[[], None], Label] = {}
        for name in (runtime.PASSED, runtime.CURRENT):
            unit.module.declare_data(name, Linkage.PROGRAM, thread_local=False)
        self._passed = unit.module.address(runtime.PASSED)

    def __getattr__(self, name: str) -> Any:
        found = self.__dict__[name] = getattr(self.plain, name)
        return found

    def runtime(self, name: str, *arguments: Value) -> Sequence[Value]:
        signature, needs_site = runtime.entry_point(name)
        if needs_site:
            self.note_site()
        function = self._unit.c_function(runtime.PREFIX + name, signature)
        return self.plain.call(signature, function, arguments, may_unwind=False)

    def passed(self, index: int) -> str:
        return self._unit.module.displaced(self._passed, index * WORD_SIZE)

    def _shadow(self, value: Value) -> Value:
        return self.vtables.get(value, shadow_of(value)) if self.vtables else shadow_of(value)

    # Control

    def start(self, label: Label) -> None:
        self.noted_site = None
        self.plain.start(label)

    def finish(self) -> None:
        for target, pad in list(self._pads.items()):
            self.start(pad)
            self.runtime("land", self.frame)
            if isinstance(target, str):
                self.plain.jump(target)
            else:
                target()
        self.on_finish()
        self.plain.finish()

    def leave(self, results: Sequence[Value]) -> None:
        for index, value in enumerate(results):
            self.plain.store(WORD, shadow_of(value), self.passed(index), WORD_SIZE)
        if self._is_entry:
            self.runtime("leave_to_c", self.frame, len(results))
        elif self.holds_nothing:
            b, current = self.plain, self._unit.module.address(runtime.CURRENT)
            parent = b.load(POINTER, b.offset(self.frame, runtime.PARENT_OFFSET), WORD_SIZE, None)
            b.store(POINTER, parent, current, WORD_SIZE)
        else:
            self.runtime("leave", self.frame)
        self.plain.leave(results)

    def resume(self) -> None:
        if self._is_entry:
            self.runtime("unwind_to_c", self.frame)
        else:
            self.runtime("go_outside", int(Mode.QUIET), 0)  # for the unwinder calls back
        self.plain.resume()

    def exception(self) -> Value:
        return shadowed(self.plain.exception(), FOREIGN)

    def call(
        self,
        signature: Signature,
        callee: Value,
        arguments: Sequence[Value],
        unwind: tuple[Label, Landing] | None = None,
        may_unwind: bool = True,
    ) -> Sequence[Value]:
        plan, self.plan = self.plan, _GENERAL
        self.note_site()
        self._pass(signature, arguments, plan)
        if plan.mode is not None:
            self.runtime("go_outside", plan.mode, len(arguments))
        if plan.on_unwind is not None:
            unwind = self._pad(plan.on_unwind), Landing.CATCH
        elif unwind is not None:
            unwind = self._pad(unwind[0]), unwind[1]
        elif may_unwind and self._is_entry:
            unwind = self._pad(self.resume), Landing.CLEANUP
        results = self.plain.call(signature, callee, arguments, unwind, may_unwind)
        if plan.mode is not None:
            self.runtime("land", self.frame)
        if plan.has_plain_result:
            return results
        return [
            shadowed(value, self.plain.load(WORD, self.passed(index), WORD_SIZE, None))
            for index, value in enumerate(results)
        ]

    def _pad(self, target: Label | Callable[[], None]) -> Label:
        """Where a panic comes first, so that the run-time learns which calls it has ended."""
        if target not in self._pads:
            self._pads[target] = self.plain.new_label()
        return self._pads[target]

    def _pass(self, signature: Signature, arguments: Sequence[Value], plan: CallPlan) -> None:
        if len(arguments) > runtime.PASSED_COUNT:
            raise Unsupported(f"a checked call with more than {runtime.PASSED_COUNT} arguments")
        for index, (parameter, value) in enumerate(zip(signature.parameters, arguments)):
            marks = marks_of(value)
            if marks is not None and not plan.is_c:
                self.plain.store(POINTER, marks, self.passed(index), WORD_SIZE)
                continue
            if marks is not None and parameter.passing is Passing.RESULT_ADDRESS:
                self.runtime("fill_marks", marks, parameter.size, FOREIGN)
            elif marks is not None:
                self.runtime("share_marks", marks, parameter.size)
            if not plan.is_lean or parameter.type == POINTER:
                self.plain.store(WORD, shadow_of(value), self.passed(index), WORD_SIZE)

    # Memory

    def new_marks(self, size: int) -> Value:
        return self.plain.stack_slot(size * MARK_SIZE, MARK_SIZE)

    def stack_slot(self, size: int, align: int) -> Value:
        marks = self.new_marks(size)
        self.plain.fill(marks, MARK_SIZE, UNINITIALISED, size * MARK_SIZE)
        return shadowed(self.plain.stack_slot(size, align), PLAIN, marks)

    def load(self, ty: MachineType, address: Value, align: int, hints: Hints | None) -> Value:
        value, marks = self.plain.load(ty, address, align, None), marks_of(address)
        if marks is None:
            return value
        return shadowed(value, self.runtime("summary", marks, _size_of(ty))[0])

    def store(self, ty: MachineType, value: Value, address: Value, align: int) -> None:
        self.plain.store(ty, value, address, align)
        if (marks := marks_of(address)) is not None:
            self.runtime("spread", marks, _size_of(ty), self._shadow(value))

    def invariant_load(self, ty: MachineType, address: Value, hints: Hints | None) -> Value:
        value = self.plain.invariant_load(ty, address, None)
        if self.vtables is None or ty != POINTER:
            return value
        (self.vtables[value],) = self.runtime("entry", shadow_of(address), address)
        return value

    def offset(self, address: Value, amount: Value) -> Value:
        return self.element(address, 1, amount, "")

    def element(self, address: Value, stride: int, index: Value, flags: str) -> Value:
        moved = self.plain.element(address, stride, index, "")
        if type(address) is not Shadowed:  # perhaps null, to which an integer's bits are added
            return shadowed(moved, shadow_of(index)) if type(index) is Shadowed else moved
        marks = address.marks and self.plain.element(address.marks, stride * MARK_SIZE, index, "")
        return shadowed(moved, address.shadow, marks)

    def copy(
        self,
        target: Value,
        target_align: int,
        source: Value,
        source_align: int,
        size: Value,
        overlapping: bool = False,
        volatile: bool = False,
    ) -> None:
        self.plain.copy(target, target_align, source, source_align, size, overlapping, volatile)
        if (marks := marks_of(target)) is not None:
            self.copy_marks(marks, marks_of(source), int(size))

    def copy_marks(self, target: Value, source: Value | None, size: int) -> None:
        if source is None:
            self.runtime("fill_marks", target, size, PLAIN)
        else:
            self.plain.copy(target, MARK_SIZE, source, MARK_SIZE, size * MARK_SIZE)

    def fill(
        self, target: Value, align: int, byte: Value, size: Value, volatile: bool = False
    ) -> None:
        self.plain.fill(target, align, byte, size, volatile)
        if (marks := marks_of(target)) is not None:
            self.runtime("fill_marks", marks, size, shadow_of(byte))

    # Arithmetic

    def convert(self, op: str, source: MachineType, value: Value, target: MachineType) -> Value:
        converted = self.plain.convert(op, source, value, target)
        if type(value) is Shadowed and op in _SAME_BYTES:
            return shadowed(converted, value.shadow)
        return converted

    def select(
        self,
        flag: Value,
        ty: MachineType,
        then: Value,
        otherwise: Value,
        unpredictable: bool = False,
    ) -> Value:
        select = self.plain.select
        chosen, shadows = select(flag, ty, then, otherwise), (shadow_of(then), shadow_of(otherwise))
        first, second = marks_of(then), marks_of(otherwise)
        if first is not None and second is not None:
            return shadowed(chosen, PLAIN, select(flag, POINTER, first, second))
        return (
            chosen if shadows == (PLAIN, PLAIN) else shadowed(chosen, select(flag, WORD, *shadows))
        )
