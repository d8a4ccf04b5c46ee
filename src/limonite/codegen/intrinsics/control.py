"""Intrinsics that steer the program, or the optimiser."""

from __future__ import annotations

from limonite.codegen.builder import BYTE, POINTER, Landing, Parameter, Signature
from limonite.codegen.forms import SCALAR, ZERO
from limonite.codegen.intrinsics.call import IntrinsicCall, intrinsic
from limonite.codegen.lower import constants, values
from limonite.codegen.lower.context import FunctionContext, Operand
from limonite.codegen.lower.invoke import Arguments, call_panic
from limonite.interp.builtin_values import can_be_filled
from limonite.mir.nodes import UNWIND_UNREACHABLE
from limonite.ty import types as t
from limonite.ty.regions import ERASED

_ATTEMPT = Signature((Parameter(POINTER),), ())
_HANDLER = Signature((Parameter(POINTER), Parameter(POINTER)), ())


@intrinsic("unreachable", "forget", "cold_path")
def _nothing(fx: FunctionContext, call: IntrinsicCall) -> None:
    return None


@intrinsic("abort", "breakpoint")
def _trap(fx: FunctionContext, call: IntrinsicCall) -> None:
    fx.b.primitive("trap" if call.name == "abort" else "debugtrap", None)


@intrinsic("assume")
def _assume(fx: FunctionContext, call: IntrinsicCall) -> None:
    if fx.optimised:
        fx.b.assume(call.args[0].first)


@intrinsic("ub_checks", "overflow_checks")
def _setting(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    profile = fx.unit.profile
    return call.gives(
        int(profile.ub_checks if call.name == "ub_checks" else profile.overflow_checks)
    )


@intrinsic("is_val_statically_known")
def _is_known(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    if not fx.optimised or call.args[0].form.kind is not SCALAR:
        return call.gives(0)
    bit = fx.b.primitive("is.constant", "i1", *call.typed())
    return call.gives(fx.b.convert("zext", "i1", bit, BYTE))


@intrinsic("caller_location")
def _caller_location(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    return call.gives(constants.caller_location(fx, fx.span))


@intrinsic("black_box")
def _black_box(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    value = call.args[0]
    place = values.copy_to_temporary(fx, value)
    fx.b.escape(place.address)
    return value if value.form.kind is ZERO else values.load(fx, place)


@intrinsic(*[f"prefetch_{use}_{of}" for use in ("read", "write") for of in ("data", "instruction")])
def _prefetch(fx: FunctionContext, call: IntrinsicCall) -> None:
    locality = call.generics[1]
    assert type(locality) is t.Value and isinstance(locality.value, int)
    settings = (int("write" in call.name), locality.value, int("data" in call.name))
    fx.b.primitive("prefetch", None, *call.typed(), *[("i32", each) for each in settings])


@intrinsic("assert_inhabited", "assert_zero_valid", "assert_mem_uninitialized_valid")
def _assert_valid(fx: FunctionContext, call: IntrinsicCall) -> None:
    problem = can_be_filled(fx.db, call.subject(fx).ty, call.name)
    if problem is not None:
        message = Operand(fx.forms[t.Ref(ERASED, t.STR, False)], *constants.text(fx, problem))
        call_panic(fx, "panic_nounwind", Arguments(message), UNWIND_UNREACHABLE)
        fx.b.start(fx.b.new_label())


@intrinsic("catch_unwind")
def _catch_unwind(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    attempt, payload, handler = [each.first for each in call.args]
    b = fx.b
    if not fx.unit.profile.unwinds:
        b.call(_ATTEMPT, attempt, [payload], may_unwind=False)
        return call.gives(0)
    caught = values.copy_to_temporary(fx, call.gives(0))
    catch, done = b.new_label(), b.new_label()
    b.call(_ATTEMPT, attempt, [payload], (catch, Landing.CATCH))
    b.jump(done)
    b.start(catch)
    b.call(_HANDLER, handler, [payload, b.exception()], may_unwind=False)
    values.store(fx, call.gives(1), caught.address, caught.align)
    b.jump(done)
    b.start(done)
    return values.load(fx, caught)
