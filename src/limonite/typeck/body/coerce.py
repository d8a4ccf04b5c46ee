"""Coercions: the conversions that happen by themselves where a type is expected.

Invariant: a coercion that fails leaves inference as it was.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import UnOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, query
from limonite.traits import api
from limonite.traits.fulfill import Cause
from limonite.ty import types as t
from limonite.ty.fold import anonymize, erase_regions, subst
from limonite.ty.generics import Variance
from limonite.ty.predicates import ParamEnv, unbind
from limonite.ty.queries import adt_def, fn_sig, type_of, variances_of
from limonite.ty.regions import ERASED
from limonite.ty.term import HAS_ERROR, HAS_INFER, Binder, Term
from limonite.typeck.body import errors, mismatch
from limonite.typeck.body.autoderef import Autoderef
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.mutable_places import make_mutable
from limonite.typeck.results import Adjust, Adjustment
from limonite.typeck.target_features import missing_features

Steps = list[Adjustment]


def demand(
    cx: BodyContext, node: hir.Expr, source: t.Ty, target: t.Ty, poison: bool = False
) -> t.Ty:
    """Coerces or reports. After a mistake it gives `target`, or with `poison`, the error type."""
    if source is target and type(source) is not t.Ref and not source.flags & HAS_INFER:
        if not _may_shorten_object(cx, source):
            return target
    target = cx.resolve(target)
    coerced = attempt(cx, node, source, target)
    if coerced is not None:
        return coerced
    mismatch.report(cx, node, target, source)
    return t.ERROR_TYPE if poison else target


def attempt(
    cx: BodyContext, node: hir.Expr, source: t.Ty, target: t.Ty, two_phase: bool = False
) -> t.Ty | None:
    if source.flags & HAS_INFER:
        source = cx.resolve(source)
    steps = find(cx, source, target, node.span, two_phase)
    if steps is None:
        return None
    if not steps and type(source) is t.Ref and type(target) is t.Ref and _may_be_captured(cx, node):
        steps = _reborrow(source.pointee, False)
        cx.postponed.reborrows.append(node)
    if steps:
        apply(cx, node, steps)
    return t.ERROR_TYPE if source.flags & HAS_ERROR else target


def _may_be_captured(cx: BodyContext, node: hir.Expr) -> bool:
    """Reborrowing a shared reference matters only to a closure, which then captures its target."""
    if cx.trusted or cx.returns is None or cx.returns.body is cx.body.value:
        return False
    while type(node) is hir.Field or (type(node) is hir.Unary and node.op is UnOp.DEREF):
        node = node.base if isinstance(node, hir.Field) else node.operand
    return type(node) is hir.PathExpr and type(getattr(node.path, "res", None)) is hir.Local


def never_to_any(cx: BodyContext, node: hir.Expr) -> t.Ty:
    variable = cx.infer.new_ty(node.span)
    apply(cx, node, [Adjustment(Adjust.NEVER_TO_ANY, variable)])
    return variable


def apply(cx: BodyContext, node: hir.Expr, steps: Steps) -> None:
    if not steps:
        return
    last = steps[-1]
    if last.kind is Adjust.NEVER_TO_ANY and type(last.target) is t.TyVar:
        cx.postponed.diverging.append(last.target)
    table = cx.results.adjustments
    earlier = table.get(node.id)
    if earlier is None:
        table[node.id] = steps
    elif earlier[0].kind is Adjust.NEVER_TO_ANY:
        table[node.id] = [Adjustment(Adjust.NEVER_TO_ANY, last.target)]
    elif _is_reborrow(earlier) and steps[0].kind is Adjust.DEREF:
        table[node.id] = steps
    else:
        table[node.id] = earlier + steps
    for step in steps:
        if step.mutable and step.kind is Adjust.BORROW:
            make_mutable(cx, node)
            break


def _is_reborrow(steps: Steps) -> bool:
    return len(steps) == 2 and steps[0].kind is Adjust.DEREF and steps[1].kind is Adjust.BORROW


def find(
    cx: BodyContext, source: t.Ty, target: t.Ty, span: Span, two_phase: bool = False
) -> Steps | None:
    """The adjustments that make a `source` into a `target`, or None."""
    infer = cx.infer
    if target.flags & HAS_INFER:
        target = infer.resolve(target)
    if source is t.NEVER:
        return [] if target is t.NEVER else [Adjustment(Adjust.NEVER_TO_ANY, target)]
    if source is t.ERROR_TYPE:
        infer.unify(source, target)
        return []
    if type(source) is t.Ref:
        if type(target) is t.Ref:
            return _between_references(cx, source, target, span, two_phase)
        if type(target) is t.RawPtr:
            return _to_raw_pointer(cx, source, target, span)
    elif source is target and not _may_shorten_object(cx, source):
        return []
    elif type(source) is t.Adt:
        if type(target) is t.Adt and source.def_id is target.def_id:
            if (steps := _unsize(cx, source, target, span)) is not None:
                return steps
    elif type(source) is t.RawPtr:
        if type(target) is t.RawPtr:
            return _to_raw_pointer(cx, source, target, span)
    elif type(target) is t.FnPtr and type(source) in (t.FnDef, t.FnPtr, t.Closure):
        return _to_fn_pointer(cx, source, target, span)
    return [] if infer.sub(source, target) else None


def _between_references(
    cx: BodyContext, source: t.Ref, target: t.Ref, span: Span, two_phase: bool
) -> Steps | None:
    mutable = target.mutable
    if mutable and not source.mutable:
        return None
    pointee = source.pointee
    if pointee is not target.pointee or _may_shorten_object(cx, target):
        borrowed = t.Ref(ERASED, pointee, mutable)
        if (unsizing := _unsize(cx, borrowed, target, span)) is not None:
            return [*_reborrow(pointee, mutable), *unsizing]
    relate = cx.infer.unify if mutable else cx.infer.sub
    if relate(pointee, target.pointee):
        return _reborrow(pointee, mutable, two_phase) if source.mutable else []
    mark = cx.infer.snapshot()
    chain = Autoderef(cx, source, span)
    chain.advance()
    while chain.advance():
        if relate(chain.ty, target.pointee):
            borrow = Adjustment(Adjust.BORROW, target, mutable, two_phase and mutable)
            return [*chain.commit(), borrow]
    cx.infer.rollback(mark)
    return None


def _may_shorten_object(cx: BodyContext, pointer: t.Ty) -> bool:
    """A trait object is unsized even to its own type, which may shorten its lifetime.

    That matters only where subtyping could not do the same.
    """
    return bool(pointer.args) and _has_invariant_object(cx.db, pointer, False)


@query
def _has_invariant_object(db: Db, ty: Term, is_invariant: bool) -> bool:
    if type(ty) is t.Ref or type(ty) is t.RawPtr:
        return _has_invariant_object(db, ty.pointee, is_invariant or ty.mutable)
    if type(ty) is not t.Adt:
        return is_invariant and type(ty) is t.Dynamic
    holding = [each for each in enumerate(ty.args) if _has_invariant_object(db, each[1], True)]
    for index, arg in holding:
        is_covariant = variances_of(db, ty.def_id)[index] is Variance.COVARIANT
        if _has_invariant_object(db, arg, is_invariant or not is_covariant):
            return True
    return False


def _reborrow(pointee: t.Ty, mutable: bool, two_phase: bool = False) -> Steps:
    borrowed = t.Ref(ERASED, pointee, mutable)
    borrow = Adjustment(Adjust.BORROW, borrowed, mutable, two_phase and mutable)
    return [Adjustment(Adjust.DEREF, pointee), borrow]


def _to_raw_pointer(
    cx: BodyContext, source: t.Ref | t.RawPtr, target: t.RawPtr, span: Span
) -> Steps | None:
    if target.mutable and not source.mutable:
        return None
    pointer = t.RawPtr(source.pointee, target.mutable)
    steps = []
    if type(source) is t.Ref:
        borrow = Adjustment(Adjust.RAW_BORROW, pointer, target.mutable)
        steps = [Adjustment(Adjust.DEREF, source.pointee), borrow]
    elif source.mutable != target.mutable:
        steps = [Adjustment(Adjust.MUT_TO_CONST_POINTER, pointer)]
    if (unsizing := _unsize(cx, pointer, target, span)) is not None:
        return steps + unsizing
    return steps if cx.infer.sub(pointer, target) else None


def _unsize(cx: BodyContext, source: t.Ty, target: t.Ty, span: Span) -> Steps | None:
    """`source` and `target` are the same kind of pointer."""
    if not _may_unsize(cx.db, source, target) and not _assumes_unsizing(cx.db, cx.env):
        return None
    infer = cx.infer
    if isinstance(source, t.Ref | t.RawPtr) and isinstance(target, t.Ref | t.RawPtr):
        array, sequence = source.pointee, target.pointee
        if type(array) is t.Array and type(sequence) is t.Slice:
            same_elements = infer.unify(array.element, sequence.element)
            return [Adjustment(Adjust.UNSIZE, target)] if same_elements else None
    sized = {part for part in _variables(source) if cx.is_known_sized(part)}
    mark = infer.snapshot()
    goals = api.coerce_unsized(infer, source, target, sized.__contains__)
    if goals is None:
        infer.rollback(mark)
        return None
    cx.pending.add_all(goals, Cause(span, note=f"it is converted to `{target}` here"))
    return [Adjustment(Adjust.UNSIZE, target)]


def _variables(term: Term) -> list[t.Ty]:
    """Those that could be what the pointer `term` points to."""
    if type(term) not in (t.Adt, t.Ref, t.RawPtr):
        return [term] if type(term) is t.TyVar else []
    return [found for arg in term.args if arg.flags & HAS_INFER for found in _variables(arg)]


def _may_unsize(db: Db, source: Term, target: Term) -> bool:
    """A quick test, which spares the solver nearly every coercion between pointers."""
    sort = type(target)
    if sort is t.Dynamic:
        return True
    if sort is t.Slice:
        return type(source) is t.Array
    if sort is type(source) and (sort is t.Ref or sort is t.RawPtr or sort is t.Adt):
        if sort is not t.Adt or source.head is target.head:
            for left, right in zip(source.args, target.args):
                if _may_unsize(db, left, right):
                    return True
            return sort is t.Adt and source is not target and _ends_in_alias(db, source.head)
    return False


@query
def _ends_in_alias(db: Db, adt: DefId) -> bool:
    """If so, its arguments do not show whether it is sized."""
    fields = adt_def(db, adt).variants[0].fields if adt.kind is DefKind.STRUCT else ()
    return bool(fields) and type(type_of(db, fields[-1].def_id)) is t.Projection


@query
def _assumes_unsizing(db: Db, env: ParamEnv) -> bool:
    traits = [hir_queries.find_lang_item(db, name) for name in ("unsize", "coerce_unsized")]
    return any(unbind(clause).head in traits for clause in env.clauses if unbind(clause).head)


def _to_fn_pointer(cx: BodyContext, source: t.Ty, target: t.FnPtr, span: Span) -> Steps | None:
    signature = pointer_signature(cx, source, span)
    if signature is None:
        return None
    kind = None
    if target.signature.value.unsafe and not signature.value.unsafe:
        kind, signature = Adjust.UNSAFE_FN_POINTER, as_unsafe(signature)
    if type(source) is t.Closure:
        kind = Adjust.CLOSURE_FN_POINTER
    elif type(source) is t.FnDef:
        kind = Adjust.REIFY_FN_POINTER
    pointer = t.FnPtr(signature)
    mark = cx.infer.snapshot()
    if not cx.infer.sub(pointer, target) or (type(source) is t.FnPtr and cx.infer.leaked(mark)):
        cx.infer.rollback(mark)
        return None
    if kind is None:
        return []
    return [Adjustment(kind, target if kind is Adjust.REIFY_FN_POINTER else pointer)]


def pointer_signature(cx: BodyContext, ty: t.Ty, span: Span) -> Binder[t.FnSig] | None:
    """The signature of the function pointer that `ty` can become."""
    if type(ty) is t.FnPtr:
        return ty.signature
    if type(ty) is t.FnDef:
        declared = subst(erase_regions(fn_sig(cx.db, ty.def_id)), ty.args)
        if hir_queries.attrs(cx.db, ty.def_id).has("rustc_intrinsic"):
            cx.db.emit(errors.intrinsic_as_pointer(span))
        if missing_features(cx.db, ty.def_id, cx.owner):
            declared = as_unsafe(declared)
        signature = anonymize(cx.normalize(declared, span))
        for part in () if cx.trusted else signature.value.inputs:
            if not part.escape:
                cx.require_sized(part, span, "a parameter")
        return signature
    if type(ty) is not t.Closure or hir_queries.closure(cx.db, ty.def_id).upvars:
        return None
    pointer = ty.signature_ty
    assert isinstance(pointer, t.FnPtr)
    tupled = pointer.signature.value
    assert isinstance(tupled.inputs[0], t.Tuple)
    return Binder(t.FnSig(tupled.inputs[0].elements, tupled.output), pointer.signature.count)


def as_unsafe(binder: Binder[t.FnSig]) -> Binder[t.FnSig]:
    safe = binder.value
    return Binder(t.FnSig(safe.inputs, safe.output, True, safe.abi, safe.variadic), binder.count)
