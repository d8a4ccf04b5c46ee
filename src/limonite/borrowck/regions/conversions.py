"""What casts, coercions and calls through a signature require of regions.

Invariant: a result's regions are tied to the source's, unless using the result takes `unsafe`.
"""

from __future__ import annotations

from limonite.base.span import Span
from limonite.borrowck.regions import goals, places, relate
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.hir.queries import lang_item
from limonite.mir import nodes as mir
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import instantiate, subst
from limonite.ty.predicates import TraitRef
from limonite.ty.term import Binder, parts


def check_cast(cx: Constraints, cast: mir.Cast, source: t.Ty, span: Span) -> t.Ty:
    """Gives the type of the result."""
    target = cx.fresh(cast.ty)
    cx.reason = Reason(Category.CAST, span)
    if cast.kind is mir.CastKind.UNSIZE:
        is_upcast = any(type(arg) is t.Dynamic for arg in source.args)
        cx.reason = Reason(Category.CAST, span, proves_trait=not is_upcast)
        goal = TraitRef(lang_item(cx.db, "coerce_unsized"), (source, target))
        cx.apply(goals.prove_unsizing, goal)
        return target
    source = relate.reveal(cx, source)
    if cast.kind is mir.CastKind.MUT_TO_CONST_POINTER:
        relate.subtype(cx, source.args[-1], target.args[-1])
    elif cast.kind is mir.CastKind.ARRAY_TO_POINTER:
        relate.subtype(cx, relate.reveal(cx, parts(source)[-1]).args[0], target.args[-1])
    elif cast.kind is mir.CastKind.PTR_TO_PTR:
        _keep_vtable(cx, places.tail(cx, parts(source)[-1]), places.tail(cx, parts(target)[-1]))
    elif type(target) is t.FnPtr and cast.kind is not mir.CastKind.TRANSMUTE:
        _to_fn_pointer(cx, source, target.signature)
    return target


def _keep_vtable(cx: Constraints, before: t.Ty, after: t.Ty) -> None:
    """A cast between pointers to trait objects keeps the vtable, which must still be right."""
    if type(before) is t.Dynamic and type(after) is t.Dynamic:
        cx.require_region(before.region, after.region)
        if after.principal is not None:
            relate.subtype(cx, after.with_args(before.args), after)


def _signature_of(cx: Constraints, callee: t.Ty) -> Binder[t.FnSig]:
    if type(callee) is t.FnDef:
        return subst(queries.fn_sig(cx.db, callee.def_id), callee.args)
    if type(callee) is t.Closure:
        tupled = _signature_of(cx, callee.signature_ty)
        return Binder(t.FnSig(parts(tupled.value.inputs[0]), tupled.value.output), tupled.count)
    assert type(callee) is t.FnPtr, f"`{callee}` has no signature"
    return callee.signature


def _to_fn_pointer(cx: Constraints, source: t.Ty, target: Binder[t.FnSig]) -> None:
    if source is t.ERROR_TYPE:
        return
    if type(source) is t.Closure or target.count:
        binder = _signature_of(cx, source)
        goals.prove_well_formed(cx, binder)
    else:  # it is called at just these regions, so they must be fit for it
        binder = Binder(cx.apply(open_signature, source))
    # The target may be unsafe where the source is not.
    binder = Binder(target.value.with_args(binder.value.args), binder.count)
    relate.subtype(cx, goals.normalize(cx, binder), target)


def open_signature(cx: Constraints, callee: t.Ty) -> t.FnSig:
    """The signature for one call, which must be well formed: the callee assumes that it is."""
    binder = _signature_of(cx, callee)
    written = instantiate(binder, [cx.new_region() for _ in range(binder.count)])
    signature = goals.normalize(cx, written)
    goals.prove_well_formed(cx, *dict.fromkeys((*written.args, *signature.args)))
    return signature
