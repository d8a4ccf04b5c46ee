"""Shims that adapt one way of calling to another.

Invariant: each has the signature that its caller expects, and only forwards its arguments.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import lang_item
from limonite.mir import nodes as mir
from limonite.mir.passes.drop_ladder import Exit
from limonite.mir.shims.frame import Shim, function_item, signature_of
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.fold import instantiate_erased
from limonite.ty.instance import Instance
from limonite.ty.queries import associated_items
from limonite.ty.regions import ERASED
from limonite.ty.term import parts
from limonite.ty.values import ZERO_SIZED


def _for_method(db: Db, instance: Instance) -> Shim:
    return Shim(db, instance.def_id, signature_of(db, instance.def_id, instance.args))


def _moved(places: list[mir.Place]) -> list[mir.Operand]:
    return [mir.Move(place) for place in places]


def _fields(place: mir.Place, tuple_ty: t.Ty) -> list[mir.Place]:
    return [place.field(index, ty) for index, ty in enumerate(parts(tuple_ty))]


def _call_method(db: Db, lang_trait: str) -> DefId:
    items = associated_items(db, lang_item(db, lang_trait))
    return next(item.def_id for item in items if item.def_id.kind is DefKind.ASSOC_FN)


def reify_shim(db: Db, instance: Instance) -> mir.Body:
    shim = _for_method(db, instance)
    callee = function_item(instance.def_id, instance.args)
    return shim.finish(shim.call(callee, _moved(shim.arguments), shim.returning))


def vtable_shim(db: Db, instance: Instance) -> mir.Body:
    """A trait object has no size, so its method gets `self` through a pointer."""
    declared = signature_of(db, instance.def_id, instance.args)
    inputs = (t.RawPtr(declared.inputs[0], True), *declared.inputs[1:])
    shim = Shim(db, instance.def_id, declared.with_args((*inputs, declared.output)))
    args = _moved([shim.arguments[0].deref(), *shim.arguments[1:]])
    return shim.finish(
        shim.call(function_item(instance.def_id, instance.args), args, shim.returning)
    )


def fn_pointer_shim(db: Db, instance: Instance) -> mir.Body:
    shim = _for_method(db, instance)
    callee_ty, inputs = parts(instance)[:2]
    receiver, packed = shim.arguments
    callee: mir.Operand = mir.Constant(callee_ty, ZERO_SIZED)
    if type(callee_ty) is not t.FnDef:
        callee = mir.Copy(receiver if shim.signature.inputs[0] is callee_ty else receiver.deref())
    return shim.finish(shim.call(callee, _moved(_fields(packed, inputs)), shim.returning))


def closure_once_shim(db: Db, instance: Instance) -> mir.Body:
    """Calls the closure by reference, and then drops it."""
    shim = _for_method(db, instance)
    closure_ty = shim.signature.inputs[0]
    closure, packed = shim.arguments
    after = shim.returning
    if shim.needs_drop(closure_ty):
        drop = shim.whole(closure)
        after = Exit(drop(after), drop(shim.cleanup_exit(after.unwind)), False)
    reference = shim.temporary(t.Ref(ERASED, closure_ty, True))
    borrow = shim.assign(reference, mir.Borrow(mir.BorrowKind.MUT, closure))
    call_mut = function_item(_call_method(db, "fn_mut"), instance.args[:2])
    return shim.finish(shim.call(call_mut, _moved([reference, packed]), after, borrow))


def closure_pointer_shim(db: Db, instance: Instance) -> mir.Body:
    closure_ty = t.Closure(instance.def_id, instance.args)
    assert type(closure_ty.signature_ty) is t.FnPtr
    inputs = instantiate_erased(closure_ty.signature_ty.signature).inputs[0]
    call_once = _call_method(db, "fn_once")
    declared = signature_of(db, call_once, (closure_ty, inputs))
    inputs = declared.inputs[1]
    shim = Shim(db, instance.def_id, t.FnSig(parts(inputs), declared.output))
    packed = shim.temporary(inputs)
    pack = shim.assign(packed, mir.Aggregate(inputs, 0, tuple(_moved(shim.arguments))))
    args: list[mir.Operand] = [mir.Constant(closure_ty, ZERO_SIZED), mir.Move(packed)]
    callee = function_item(call_once, (closure_ty, inputs))
    return shim.finish(shim.call(callee, args, shim.returning, pack))


def async_closure_shim(db: Db, instance: Instance) -> mir.Body:
    """Makes a future that owns the arguments and the captures, and borrows nothing."""
    shim = _for_method(db, instance)
    closure_ty, inputs = parts(instance)[:2]
    assert isinstance(closure_ty, t.CoroutineClosure)
    closure, packed = shim.arguments
    operands = _moved(_fields(packed, inputs))
    if shim.signature.inputs[0] is closure_ty:
        operands += _moved(_fields(closure, closure_ty.upvars_ty))
    else:
        operands += [mir.Copy(field) for field in _fields(closure.deref(), closure_ty.upvars_ty)]
    return shim.finish_with(mir.Aggregate(shim.signature.output, 0, tuple(operands)))


def fn_address_shim(db: Db, instance: Instance) -> mir.Body:
    shim = _for_method(db, instance)
    pointer = mir.Move(shim.arguments[0])
    return shim.finish_with(mir.Cast(mir.CastKind.FN_PTR_TO_PTR, pointer, shim.signature.output))
