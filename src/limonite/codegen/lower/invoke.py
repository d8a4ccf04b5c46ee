"""Calling a function with operands that have been lowered already."""

from __future__ import annotations

from limonite.base.diagnostics import unsupported
from limonite.base.span import Span
from limonite.codegen.abi import ADDRESS, C_ABIS, RUST_ABIS, UNADJUSTED
from limonite.codegen.builder import POINTER, Value
from limonite.codegen.forms import Form
from limonite.codegen.lower import constants, passing, unwinding, values
from limonite.codegen.lower.context import Abandoned, FunctionContext, Operand, Place
from limonite.hir.queries import lang_item
from limonite.mir import nodes as mir
from limonite.traits.instances import takes_caller_location
from limonite.ty import types as t
from limonite.ty.instance import Instance, item_instance

_KNOWN_ABIS = RUST_ABIS | C_ABIS | {UNADJUSTED}


class Arguments:
    __slots__ = ("operands", "owned")

    def __init__(self, *operands: Operand) -> None:
        self.operands = list(operands)
        self.owned = [False] * len(operands)  # whether the callee may use its memory

    def add(self, operand: Operand, is_owned: bool = False) -> None:
        self.operands.append(operand)
        self.owned.append(is_owned)

    def spread_last(self, fx: FunctionContext) -> None:
        """Puts a tuple's fields in its place."""
        whole, is_owned = self.operands.pop(), self.owned.pop()
        for offset, field in whole.form.fields():
            self.add(values.field_of(fx, whole, offset, field), is_owned)

    def add_location(self, fx: FunctionContext, span: Span) -> None:
        self.add(thin_pointer(fx, constants.caller_location(fx, span)))


def thin_pointer(fx: FunctionContext, address: Value) -> Operand:
    return Operand(fx.forms[_THIN_POINTER], address)


_THIN_POINTER = t.RawPtr(t.UNIT, True)


def invoke(
    fx: FunctionContext,
    callee: Instance | Value,
    abi: str,
    arguments: Arguments,
    result: Form,
    memory: Place | None,
    unwind: mir.Unwind,
    fixed_count: int | None = None,
) -> Operand | None:
    """Returns the result, unless it has been written to `memory`."""
    if abi not in _KNOWN_ABIS:
        fx.db.emit(unsupported(fx.span, f'the calling convention "{abi}"'))
        raise Abandoned
    unit = fx.unit
    forms = [operand.form for operand in arguments.operands]
    convention = unit.conventions.get(abi, forms, result, fixed_count)
    passed: list[Value] = []
    returned: Operand | Place | None = None
    if convention.result.mode is ADDRESS:
        is_aligned = memory is not None and memory.align >= result.align
        returned = memory if memory and is_aligned else values.temporary(fx, result)
        passed.append(returned.address)
    for operand, transfer, owned in zip(arguments.operands, convention.arguments, arguments.owned):
        passing.send(fx, operand, transfer, owned, passed)
    if isinstance(callee, Instance):
        if callee not in unit.user_calls:
            unit.user_calls[callee] = unit.user_call() or fx.span
        callee = unit.function(callee, convention.signature)
    if unit.profile.unwinds and unwind != mir.UNWIND_UNREACHABLE:
        results = fx.b.call(convention.signature, callee, passed, unwinding.landing(fx, unwind))
    else:
        results = fx.b.call(convention.signature, callee, passed, None, may_unwind=False)
    if returned is None:
        returned = passing.receive(fx, results, convention.result, result, memory)
    if isinstance(returned, Operand):
        return returned
    return None if returned is memory else values.load(fx, returned)


def call_panic(fx: FunctionContext, lang: str, arguments: Arguments, unwind: mir.Unwind) -> None:
    """Ends the block by calling a lang item that never returns."""
    instance = item_instance(lang_item(fx.db, lang))
    if takes_caller_location(fx.db, instance):
        arguments.add_location(fx, fx.span)
    invoke(fx, instance, "Rust", arguments, fx.forms[t.NEVER], None, unwind)
    fx.b.unreachable()


def is_null(fx: FunctionContext, pointer: Value) -> Value:
    return fx.b.compare("eq", POINTER, pointer, fx.unit.module.constant(POINTER, 8, 0))
