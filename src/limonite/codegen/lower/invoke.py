"""Calling a function with operands that have been lowered already."""

from __future__ import annotations

from limonite.base.diagnostics import unsupported
from limonite.base.ids import crate_name
from limonite.base.span import Span
from limonite.base.target_features import enabled_features
from limonite.codegen import errors
from limonite.codegen.abi import ADDRESS, C_ABIS, UNADJUSTED
from limonite.codegen.attributes import takes_location
from limonite.codegen.builder import POINTER, Value
from limonite.codegen.forms import Form
from limonite.codegen.lower import constants, passing, unwinding, values
from limonite.codegen.lower.context import Abandoned, FunctionContext, Operand, Place
from limonite.codegen.profile import settings_of
from limonite.hir.queries import find_lang_item, is_foreign, lang_item
from limonite.interp.function_facts import RUST_ABIS
from limonite.mir import nodes as mir
from limonite.ty import types as t
from limonite.ty.instance import Instance, item_instance

_KNOWN_ABIS = RUST_ABIS | C_ABIS | {UNADJUSTED}
_TERMINATIONS = {
    mir.UNWIND_TERMINATE: "panic_in_cleanup",
    mir.UNWIND_FORBIDDEN: "panic_cannot_unwind",
}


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
    if convention.feature is not None:
        require_feature(fx, abi, convention.feature)
    if not unit.profile.unwinds:
        unwind = _unwind_when_aborting(fx, callee, abi, unwind)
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
    if unwind != mir.UNWIND_UNREACHABLE:
        results = fx.b.call(convention.signature, callee, passed, unwinding.landing(fx, unwind))
    else:
        results = fx.b.call(convention.signature, callee, passed, None, may_unwind=False)
    if returned is None:
        returned = passing.receive(fx, results, convention.result, result, memory)
    if isinstance(returned, Operand):
        return returned
    return None if returned is memory else values.load(fx, returned)


def _unwind_when_aborting(
    fx: FunctionContext, callee: Instance | Value, abi: str, unwind: mir.Unwind
) -> mir.Unwind:
    """No panic unwinds, but a foreign exception may come, and must not get past this function."""
    is_rust = isinstance(callee, Instance) and not is_foreign(callee.def_id)
    if is_rust or not abi.endswith("-unwind") or unwind == mir.UNWIND_UNREACHABLE:
        return mir.UNWIND_UNREACHABLE
    crate = fx.body.def_id.crate
    if crate not in fx.db.stored_crates and settings_of(fx.db, crate).panic == "unwind":
        raise fx.db.sink.fatal(errors.other_panic_strategy(crate_name(crate), "unwind", "abort"))
    return mir.UNWIND_FORBIDDEN if unwinding.landing(fx, unwind) is None else unwind


def require_feature(fx: FunctionContext, abi: str, feature: str) -> None:
    if feature not in enabled_features((*fx.unit.profile.features, *fx.features)):
        fx.db.emit(errors.vector_needs_feature(fx.unit.user_call() or fx.span, abi, feature))
        raise Abandoned


def call_termination(fx: FunctionContext, reason: mir.Unwind) -> None:
    """Ends the block by aborting, for a panic that may go no further."""
    if find_lang_item(fx.db, _TERMINATIONS[reason]) is None:
        fx.b.primitive("trap", None)
        fx.b.unreachable()
    else:
        call_panic(fx, _TERMINATIONS[reason], Arguments(), mir.UNWIND_UNREACHABLE)


def call_panic(fx: FunctionContext, lang: str, arguments: Arguments, unwind: mir.Unwind) -> None:
    """Ends the block by calling a lang item that never returns."""
    instance = item_instance(lang_item(fx.db, lang))
    if takes_location(fx.db, instance):
        arguments.add_location(fx, fx.span)
    invoke(fx, instance, "Rust", arguments, fx.forms[t.NEVER], None, unwind)
    fx.b.unreachable()


def is_null(fx: FunctionContext, pointer: Value) -> Value:
    return fx.b.compare("eq", POINTER, pointer, fx.unit.module.constant(POINTER, 8, 0))
