"""Calls and returns, by the System V ABI.

The binding cannot mark a parameter as extended, as a struct on the stack or as variadic. So each
argument is cut into machine values here, in the order that puts each where the ABI has it.

Invariant: Cranelift sees only scalars of up to 64 bits and `BLOCK`s, those in registers first.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from limonite.codegen.builder import (
    POINTER,
    UNDEFINED,
    WORD,
    WORD_SIZE,
    MachineType,
    Parameter,
    Passing,
    Signature,
    Unsupported,
    Value,
)
from limonite.codegen.cranelift import binding
from limonite.codegen.cranelift.emitter import (
    BLOCK,
    STACK_ALIGN,
    TYPES,
    Emitter,
    displaced,
    size_of,
)
from limonite.codegen.portable import assembler
from limonite.codegen.portable.machine_types import FLOAT_WIDTHS, is_vector

_INTEGER_REGISTERS, _VECTOR_REGISTERS, _RESULT_REGISTERS = 6, 8, 2
_LARGEST_ON_STACK = 1 << 16
_EXTENSIONS = {Passing.ZERO_EXTENDED: "ins_uextend", Passing.SIGN_EXTENDED: "ins_sextend"}
_ADDRESS = Parameter(POINTER)
# For a variadic callee, whose address this puts at the top of the arguments on the stack
_ADDRESS_ON_STACK = Parameter(POINTER, None, Passing.ON_STACK, WORD_SIZE, WORD_SIZE)


class Plan(Struct, frozen=True, eq=False):
    """A signature in machine values."""

    native: object
    parameters: tuple[Parameter, ...]  # with those that were added
    results: tuple[Parameter, ...]
    types: list[MachineType]
    positions: list[list[int]]  # of the parts of each parameter; any others are padding
    stack_size: int
    returns_in_memory: bool  # through an added parameter, for want of registers
    returns_address: bool  # that of its result in memory, as the ABI requires
    is_direct: bool  # each parameter and result is one machine value, and they are in order


def _parts(parameter: Parameter) -> list[MachineType]:
    ty = parameter.type
    if parameter.passing is Passing.ON_STACK:
        if parameter.size > _LARGEST_ON_STACK or parameter.align > STACK_ALIGN:
            raise Unsupported("passing to C a struct of over 64 KiB, or aligned to over 16 bytes")
        return [WORD] * -(-parameter.size // WORD_SIZE)
    if is_vector(ty):
        if size_of(ty) > STACK_ALIGN:
            raise Unsupported("passing to C a vector of over 16 bytes")
        return [BLOCK]
    if ty == "i128":
        return [WORD, WORD]
    return ["i32" if parameter.passing in _EXTENSIONS else ty]


def _is_integer(part: MachineType) -> bool:
    return part != BLOCK and part not in FLOAT_WIDTHS


@lru_cache(maxsize=4096)
def plan_for(signature: Signature) -> Plan:
    if signature.is_windows:
        raise Unsupported("Microsoft's calling convention")
    parameters, results = signature.parameters, signature.results
    result_parts = [part for each in results for part in _parts(each)]
    in_memory = sum(map(_is_integer, result_parts)) > _RESULT_REGISTERS
    returns_address = bool(parameters) and parameters[0].passing is Passing.RESULT_ADDRESS
    if in_memory or returns_address:
        result_parts = [POINTER] * returns_address
    parameters += (_ADDRESS,) * in_memory + (_ADDRESS_ON_STACK,) * (
        signature.fixed_count is not None
    )
    types, positions, stack_size = _arrange(parameters)
    is_direct = types == [each.type for each in signature.parameters]
    is_direct = is_direct and positions == [[index] for index in range(len(types))]
    native = binding.new_signature([TYPES[ty] for ty in types], [TYPES[ty] for ty in result_parts])
    return Plan(
        native, parameters, results, types, positions, stack_size, in_memory, returns_address,
        is_direct and all([each.passing is not Passing.ON_STACK for each in parameters]),
    )  # fmt: skip


def _arrange(parameters: Sequence[Parameter]) -> tuple[list[MachineType], list[list[int]], int]:
    """The machine's parameters, the positions of each parameter's parts, and the stack's size."""
    types: list[MachineType] = []
    positions: list[list[int]] = [[] for _ in parameters]
    free = {True: _INTEGER_REGISTERS, False: _VECTOR_REGISTERS}
    stacked = []
    for parameter, own in zip(parameters, positions):
        parts = _parts(parameter)
        if parameter.passing is Passing.ON_STACK or len(parts) > free[_is_integer(parts[0])]:
            stacked.append((parameter, parts, own))
        else:
            free[_is_integer(parts[0])] -= len(parts)
            own += range(len(types), len(types) + len(parts))
            types += parts
    size = 0
    types += [WORD] * (free[True] if stacked else 0)  # so that all further words go on the stack
    for parameter, parts, own in stacked:
        is_wide = parameter.type == "i128" or parts == [BLOCK] or parameter.align == STACK_ALIGN
        if is_wide and size % STACK_ALIGN:
            types.append(WORD)
            size += WORD_SIZE
        own += range(len(types), len(types) + len(parts))
        types += parts
        size += STACK_ALIGN if parts == [BLOCK] else len(parts) * WORD_SIZE
    return types, positions, size


def _scatter(e: Emitter, parameter: Parameter, value: Value) -> Sequence[Value]:
    ty = parameter.type
    if parameter is not _ADDRESS_ON_STACK and parameter.passing is Passing.ON_STACK:
        starts = range(0, parameter.size, WORD_SIZE)
        sizes = [min(WORD_SIZE, parameter.size - start) for start in starts]
        words = [e.load(f"i{size * 8}", displaced(value, at)) for at, size in zip(starts, sizes)]
        if sizes[-1] <= 4:
            words[-1] = e.ins.ins_uextend(TYPES[WORD], words[-1])
        return words
    if is_vector(ty):
        return [e.load(BLOCK, e.spill(ty, value))]
    value = e.use(ty, value)
    if ty == "i128":
        return e.ins.ins_isplit(value)
    if parameter.passing in _EXTENSIONS:
        return [getattr(e.ins, _EXTENSIONS[parameter.passing])(TYPES["i32"], value)]
    return [value]


def _gather(e: Emitter, parameter: Parameter, parts: Sequence[Value]) -> Value:
    ty = parameter.type
    if parameter.passing is Passing.ON_STACK:
        slot = e.slot(len(parts) * WORD_SIZE, STACK_ALIGN)
        for index, word in enumerate(parts):
            e.store(WORD, word, displaced(slot, index * WORD_SIZE))
        return slot
    if is_vector(ty):
        return e.load(ty, e.spill(BLOCK, parts[0]))
    if ty == "i128":
        return e.ins.ins_iconcat(*parts)
    return e.ins.ins_ireduce(TYPES[ty], parts[0]) if parameter.passing in _EXTENSIONS else parts[0]


def receive_parameters(e: Emitter, plan: Plan) -> list[Value]:
    if plan.is_direct:
        return e.parameters
    return [
        _gather(e, parameter, [e.parameters[position] for position in positions])
        for parameter, positions in zip(plan.parameters, plan.positions)
    ]


def leave(e: Emitter, plan: Plan, parameters: Sequence[Value], results: Sequence[Value]) -> None:
    parts: list[Value] = [parameters[0]] if plan.returns_address else []
    for index, (result, value) in enumerate(zip(plan.results, results)):
        if plan.returns_in_memory:
            e.store(result.type, value, displaced(parameters[-1], index * STACK_ALIGN))
        else:
            parts += _scatter(e, result, value)
    e.ins.ins_return(parts)


def call(e: Emitter, plan: Plan, callee: Value, arguments: Sequence[Value]) -> Sequence[Value]:
    """For a variadic function, `callee` is its `variadic_entry` and the last argument is itself."""
    ins = e.ins
    memory = (
        e.slot(len(plan.results) * STACK_ALIGN, STACK_ALIGN) if plan.returns_in_memory else None
    )
    passed = arguments
    if not plan.is_direct:
        passed = [UNDEFINED] * len(plan.types)
        given = arguments if memory is None else [*arguments, memory]
        for parameter, positions, value in zip(plan.parameters, plan.positions, given):
            for position, part in zip(positions, _scatter(e, parameter, value)):
                passed[position] = part
    signature = e.signatures.get(plan)
    if signature is None:
        signature = e.signatures[plan] = ins.import_signature(plan.native)
        e.outgoing = max(e.outgoing, -(-plan.stack_size // STACK_ALIGN) * STACK_ALIGN)
    values = [e.use(ty, value) for ty, value in zip(plan.types, passed)]
    instruction = ins.ins_call_indirect(signature, e.use(POINTER, callee), values)
    if memory is not None:
        places = [displaced(memory, index * STACK_ALIGN) for index in range(len(plan.results))]
        return [e.load(result.type, place) for result, place in zip(plan.results, places)]
    results, parts = [], ins.inst_results(instruction)
    for result in plan.results:
        count = 2 if result.type == "i128" else 1
        results.append(_gather(e, result, parts[:count]))
        del parts[:count]
    return results


def variadic_entry(plan: Plan) -> tuple[str, str]:
    """The name and text of code that tells a callee to save the vector registers, and enters it."""
    name = f"limonite.variadic.{plan.stack_size}"
    return name, assembler.function(name, f"mov $8, %al; jmp *{plan.stack_size}(%rsp)")


@lru_cache(maxsize=256)
def _library_plan(result: MachineType | None, parameters: tuple[MachineType, ...]) -> Plan:
    results = () if result is None else (Parameter(result),)
    return plan_for(Signature(tuple([Parameter(ty) for ty in parameters]), results))


def call_library(
    e: Emitter, symbol: str, result: MachineType | None, *arguments: tuple[MachineType, Value]
) -> Value:
    """A function of libc, libm or libgcc."""
    plan = _library_plan(result, tuple([ty for ty, _ in arguments]))
    results = call(e, plan, assembler.name(symbol), [value for _, value in arguments])
    return results[0] if results else UNDEFINED
