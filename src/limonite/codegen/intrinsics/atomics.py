"""Atomic intrinsics."""

from __future__ import annotations

from limonite.codegen.builder import POINTER
from limonite.codegen.intrinsics.call import IntrinsicCall, intrinsic
from limonite.codegen.lower.context import FunctionContext, Operand
from limonite.codegen.lower.statements import with_flag

# In the order of the variants of the library's `AtomicOrdering`.
_ORDERINGS = ("monotonic", "release", "acquire", "acq_rel", "seq_cst")
_UPDATES = {"atomic_xadd": "add", "atomic_xsub": "sub"} | {
    f"atomic_{op}": op for op in ("xchg", "and", "nand", "or", "xor", "max", "min", "umax", "umin")
}


def _ordering(call: IntrinsicCall) -> str:
    return _ORDERINGS[call.choices()[0]]


@intrinsic("atomic_load")
def _load(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    form = call.result
    return call.gives(fx.b.atomic_load(form.first, call.args[0].first, form.size, _ordering(call)))


@intrinsic("atomic_store")
def _store(fx: FunctionContext, call: IntrinsicCall) -> None:
    target, value = call.args
    fx.b.atomic_store(call.typed()[1], target.first, value.form.size, _ordering(call))


@intrinsic(*_UPDATES)
def _update(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    (_, target), value = call.typed()
    old = fx.b.atomic_update(_UPDATES[call.name], value, target, _ordering(call))
    if call.result.first == POINTER and value[0] != POINTER:
        old = fx.b.convert("inttoptr", value[0], old, POINTER)
    return call.gives(old)


@intrinsic("atomic_cxchg", "atomic_cxchgweak")
def _compare_exchange(fx: FunctionContext, call: IntrinsicCall) -> Operand:
    (_, target), old, (_, new) = call.typed()
    success, failure = [_ORDERINGS[choice] for choice in call.choices()]
    weak = call.name == "atomic_cxchgweak"
    found, succeeded = fx.b.compare_exchange(target, old, new, (success, failure), weak)
    return with_flag(fx, call.result, call.args[1].form, found, succeeded)


@intrinsic("atomic_fence", "atomic_singlethreadfence")
def _fence(fx: FunctionContext, call: IntrinsicCall) -> None:
    fx.b.fence(_ordering(call), single_thread=call.name != "atomic_fence")
