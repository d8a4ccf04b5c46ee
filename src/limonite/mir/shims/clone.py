"""`Clone::clone` for tuples, closures and functions.

Invariant: if cloning one field panics, the fields already cloned are dropped.
"""

from __future__ import annotations

from limonite.mir import nodes as mir
from limonite.mir.passes.drop_ladder import Exit
from limonite.mir.shims.frame import Shim, function_item, signature_of
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.instance import Instance
from limonite.ty.regions import ERASED
from limonite.ty.term import parts


def clone_shim(db: Db, instance: Instance) -> mir.Body:
    shim = Shim(db, instance.def_id, signature_of(db, instance.def_id, instance.args))
    ty = shim.signature.output
    source = shim.arguments[0].deref()
    fields = ty.upvars_ty if isinstance(ty, t.Closure | t.CoroutineClosure) else ty
    if not isinstance(fields, t.Tuple):
        return shim.finish_with(mir.Copy(source))
    types: tuple[t.Ty, ...] = parts(fields)
    clones = [shim.temporary(field_ty) for field_ty in types]
    unwinds = [mir.UNWIND_CONTINUE]
    for clone, field_ty in zip(clones, types):
        unwind = unwinds[-1]
        if shim.needs_drop(field_ty):
            unwind = shim.whole(clone)(shim.cleanup_exit(unwind))
        unwinds.append(unwind)
    whole = mir.Aggregate(ty, 0, tuple([mir.Move(clone) for clone in clones]))
    target = shim.block(mir.Return(shim.span), False, shim.assign(mir.RETURN_PLACE, whole))
    for index, field_ty in reversed(list(enumerate(types))):
        reference = shim.temporary(t.Ref(ERASED, field_ty, False))
        field = mir.Borrow(mir.BorrowKind.SHARED, source.field(index, field_ty))
        target = shim.call(
            function_item(instance.def_id, (field_ty,)),
            [mir.Move(reference)],
            Exit(target, unwinds[index], False),
            shim.assign(reference, field),
            result=clones[index],
        )
    return shim.finish(target)
