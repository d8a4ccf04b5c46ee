"""Calls in which the caller and the callee may disagree about the signature.

Invariant: two types may stand for each other exactly where the documentation of `fn` says that
they are ABI-compatible.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.interp import casts, shapes
from limonite.interp.arithmetic import integer_type
from limonite.interp.encoding import Conversion, Value
from limonite.interp.faults import Fault, UndefinedBehaviour
from limonite.interp.formulas import same
from limonite.interp.machine import Callee, Machine
from limonite.interp.type_names import name_of_instance
from limonite.mir.queries import instance_mir
from limonite.mir.types import pointee_type
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits.api import monomorphize
from limonite.ty import types as t
from limonite.ty.fold import instantiate_erased
from limonite.ty.instance import Instance
from limonite.ty.layout import api
from limonite.ty.layout.nodes import Layout, Primitive, Shape
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import adt_def, fn_sig, layout_of

_SAME_CONVENTION = {"system": "C", "cdecl": "C", "sysv64": "C", "rust-call": "Rust"}


def signature_of(db: Db, instance: Instance) -> t.FnSig:
    if instance.def_id.kind is not DefKind.CLOSURE:
        declared = instantiate_erased(fn_sig(db, instance.def_id))
        return monomorphize(db, MONO_ENV, declared, instance.args)
    body = instance_mir(db, instance)
    return t.FnSig(
        tuple([each.ty for each in body.locals[1 : body.arg_count + 1]]), body.locals[0].ty
    )


def convention(abi: str) -> str:
    abi = abi.removesuffix("-unwind")
    return _SAME_CONVENTION.get(abi, abi)


def passed_as(db: Db, layout: Layout) -> object:
    """Equal for two types that are passed alike."""
    ty = layout.ty
    if layout.is_1zst:
        return t.UNIT
    if isinstance(ty, t.Int | t.Char):
        return integer_type(ty).bits, integer_type(ty).signed
    if (
        layout.shape is Shape.SCALAR
        and layout.first
        and layout.first.primitive is Primitive.POINTER
    ):
        return api.Metadata.NONE  # even in a struct, as a method's receiver must be
    definition = adt_def(db, ty.def_id) if type(ty) is t.Adt else None
    if isinstance(ty, t.Ref | t.RawPtr) or (definition and definition.is_box):
        return api.metadata_of(db, pointee_type(ty))
    if type(ty) is t.PatternType or (definition and definition.repr.transparent):
        wrapper = api.variant_layout(layout, 0)
    elif (payload := _optional_payload(db, layout)) is not None:
        wrapper = payload
    else:
        return ty
    field = api.sole_field(db, wrapper)
    return ty if field is None else passed_as(db, api.field_layout(db, wrapper, field))


def _optional_payload(db: Db, layout: Layout) -> Layout | None:
    """The variant that holds something, of an enum like `Option<&T>` where null is the other."""
    full = [
        variant
        for variant in layout.variants
        if not all([field.is_1zst for _, field in shapes.members(db, variant)])
    ]
    if len(layout.variants) != 2 or len(full) != 1 or len(full[0].field_types) != 1:
        return None
    inner = api.field_layout(db, full[0], 0)
    is_nonzero = inner.first is not None and inner.first.spare == 1 and not inner.first.allows(0)
    return full[0] if is_nonzero and inner.size == layout.size else None


def mismatch(db: Db, caller: t.FnSig, callee: t.FnSig) -> str | None:
    def differ(left: t.Ty, right: t.Ty) -> bool:
        return passed_as(db, layout_of(db, left)) != passed_as(db, layout_of(db, right))

    if convention(caller.abi) != convention(callee.abi):
        return f'has the ABI "{callee.abi}", and is called with "{caller.abi}"'
    if (len(caller.inputs), caller.variadic) != (len(callee.inputs), callee.variadic):
        return f"is `{callee}`, and is called as `{caller}`"
    if differ(caller.output, callee.output):
        return f"returns `{callee.output}`, and is called for `{caller.output}`"
    wrong = [pair for pair in zip(caller.inputs, callee.inputs) if differ(*pair)]
    return f"takes `{wrong[0][1]}`, and is passed `{wrong[0][0]}`" if wrong else None


def adapted(
    machine: Machine, caller: t.FnSig, own: t.FnSig, function: Instance, callee: Callee
) -> Callee:
    """Each argument, and the result, is transmuted and must be valid at its new type."""
    db = machine.db

    def explained(fault: Fault) -> Fault:
        return fault.after("the function is declared here", def_span(db, function.def_id))

    def conversion(source: t.Ty, target: t.Ty) -> Conversion:
        if source is target:
            return same
        return casts.transmute(machine, layout_of(db, source), layout_of(db, target))

    if (complaint := mismatch(db, caller, own)) is not None:
        raise explained(UndefinedBehaviour(f"`{name_of_instance(db, function)}` {complaint}"))
    inputs = [conversion(*pair) for pair in zip(caller.inputs, own.inputs)]
    output = conversion(own.output, caller.output)
    if all([each is same for each in (*inputs, output)]):
        return callee

    def call(*args: Value) -> Value:
        try:
            converted = [convert(arg) for convert, arg in zip(inputs, args)]
        except UndefinedBehaviour as fault:
            explained(fault)
            raise
        return output(callee(*converted, *args[len(inputs) :]))

    return call
