"""The bodies of functions, closures and coroutines, and the types of the last two.

Invariant: a closure's type is made before its body is checked, with variables for its captures
and, unless its context demands one, for its kind. `captures` fills those in.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import lang_item
from limonite.traits.fulfill import Cause
from limonite.ty import types as t
from limonite.ty.fold import anonymize, erase_regions, instantiate_erased
from limonite.ty.term import HAS_OPAQUE, Binder
from limonite.typeck.body import deduce, errors, expr, pattern, written
from limonite.typeck.body.context import BodyContext, Join
from limonite.typeck.body.expectation import Expectation, suggested_type
from limonite.typeck.body.join import add_value
from limonite.typeck.body.rules import rule
from limonite.typeck.lower.types import lower_type


def check_function(
    cx: BodyContext,
    definition: DefId,
    signature: t.FnSig,
    params: tuple[hir.Param, ...],
    body: hir.Expr,
    decl: hir.FnDecl,
) -> None:
    cx.results.signatures[definition] = signature
    output = signature.output
    if output.flags & HAS_OPAQUE:
        output = cx.pending.open_opaques(output, Cause(decl.output_span))
    cx.require_sized(output, decl.output_span, "what a function returns")
    if cx.is_plainly_unsized(output):
        if type(output) is t.Dynamic and type(decl.output) in (hir.DynTy, type(None)):
            cx.db.emit(errors.returns_bare_object(cx.postponed.sized.pop()[1]))
        output = t.ERROR_TYPE  # no value could have it, so mismatches would tell nothing
    outer = cx.returns, cx.diverges
    join = cx.returns = Join(output)
    join.body, join.written = body, None if decl.output is None else decl.output_span
    for param, ty in zip(params, signature.inputs):
        pattern.check(cx, param.pat, ty)
        cx.types[param.id] = ty
        if type(param.pat) is not hir.BindingPat or param.pat.by_ref is not hir.ByRef.NO:
            cx.require_sized(ty, param.span, "a parameter")
    cx.diverges = False
    add_value(cx, join, body, expr.check(cx, body, output))
    cx.demand_subtype(output, join.result(), body.span)
    cx.returns, cx.diverges = outer


@rule(hir.Closure)
def _closure(cx: BodyContext, node: hir.Closure, expected: Expectation) -> t.Ty:
    suggested = suggested_type(cx, expected)
    suggested = None if suggested is None else cx.resolve(suggested)
    if node.is_coroutine:
        ty = _coroutine(cx, node, suggested)
    else:
        is_async = node.kind is hir.ClosureKind.ASYNC_CLOSURE
        deduced = deduce.Deduced()
        if suggested is not None:
            deduced = deduce.from_expected_type(cx, suggested, is_async)
        signature = _signature(cx, node, deduced.signature)
        make = _async_closure if is_async else _plain_closure
        ty = make(cx, node, signature, deduced.kind)
    cx.results.nested_types[node.def_id] = ty
    return ty


def _kind_type(cx: BodyContext, kind: t.ClosureKind | None) -> t.Ty:
    return cx.infer.new_ty() if kind is None else t.CLOSURE_KIND_TYPES[kind]


def _plain_closure(
    cx: BodyContext, node: hir.Closure, binder: Binder[t.FnSig], kind: t.ClosureKind | None
) -> t.Ty:
    tupled = t.FnSig((t.Tuple(binder.value.inputs),), binder.value.output, abi="rust-call")
    pointer = t.FnPtr(anonymize(Binder(tupled, binder.count)))
    ty = t.Closure(node.def_id, (*cx.identity, _kind_type(cx, kind), pointer, cx.infer.new_ty()))
    inside = cx.normalize(instantiate_erased(binder), node.header_span)
    for part in inside.inputs if binder.count and not cx.trusted else ():
        cx.pending.add_well_formed(part, Cause(node.header_span))
    check_function(cx, node.def_id, inside, node.params, node.body, node.decl)
    return ty


def _async_closure(
    cx: BodyContext, node: hir.Closure, binder: Binder[t.FnSig], kind: t.ClosureKind | None
) -> t.Ty:
    infer, resume = cx.infer, _resume_type(cx)
    inputs, output = t.Tuple(binder.value.inputs), t.Tuple((t.UNIT, binder.value.output))
    tupled = t.FnSig((resume, inputs), output, abi="rust-call")
    pointer = t.FnPtr(anonymize(Binder(tupled, binder.count)))
    parts = (_kind_type(cx, kind), pointer, infer.new_ty(), infer.new_ty())
    ty = t.CoroutineClosure(node.def_id, (*cx.identity, *parts))
    inside = cx.normalize(instantiate_erased(binder), node.header_span)
    coroutine_kind = _kind_type(cx, None if kind is None else coroutine_kind_for(kind))
    coroutine_parts = (coroutine_kind, resume, t.UNIT, inside.output, infer.new_ty())
    future = t.Coroutine(_coroutine_in(node).def_id, (*cx.identity, *coroutine_parts))
    signature = t.FnSig(inside.inputs, future)
    check_function(cx, node.def_id, signature, node.params, node.body, node.decl)
    return ty


def coroutine_kind_for(kind: t.ClosureKind) -> t.ClosureKind:
    """Calls by `&` and by `&mut` give the same coroutine: one that borrows from the closure."""
    return max(kind, t.ClosureKind.FN_MUT)


def coroutine_of(cx: BodyContext, async_closure: DefId) -> DefId:
    node = cx.body.nested[async_closure]
    assert isinstance(node, hir.Closure)
    return _coroutine_in(node).def_id


def _coroutine_in(node: hir.Closure) -> hir.Closure:
    body = node.body
    while isinstance(body, hir.Block) and body.tail is not None:
        body = body.tail
    assert isinstance(body, hir.Closure)
    return body


def _resume_type(cx: BodyContext) -> t.Ty:
    return t.Adt(lang_item(cx.db, "ResumeTy"), ())


def _coroutine(cx: BodyContext, node: hir.Closure, suggested: t.Ty | None) -> t.Ty:
    if type(suggested) is t.Coroutine and suggested.def_id is node.def_id:
        ty = suggested  # an async closure has made the type of its own body
    else:
        output = None
        if node.kind is hir.ClosureKind.ASYNC_FN_BODY and cx.returns is not None:
            output = deduce.future_output(cx, cx.returns.expected)
        output = cx.normalize(output or cx.infer.new_ty(node.span), node.span)
        parts = (t.UNIT, _resume_type(cx), t.UNIT, output, cx.infer.new_ty())
        ty = t.Coroutine(node.def_id, (*cx.identity, *parts))
    signature = t.FnSig((ty.resume_ty,), cx.infer.resolve(ty.return_ty))
    check_function(cx, node.def_id, signature, node.params, node.body, node.decl)
    return ty


@rule(hir.Yield)
def _yield(cx: BodyContext, node: hir.Yield, expected: Expectation) -> t.Ty:
    expr.check_coercible(cx, node.value, t.UNIT)
    return _resume_type(cx)


def _signature(
    cx: BodyContext, node: hir.Closure, expected: Binder[t.FnSig] | None
) -> Binder[t.FnSig]:
    """The expected signature, where what is written agrees with it; else the written one."""
    span, count = node.header_span, len(node.params)
    if expected is None or expected.value.variadic:
        return _written_signature(cx, node)
    if len(expected.value.inputs) != count:
        cx.db.emit(errors.closure_arity(span, len(expected.value.inputs), count))
        return Binder(t.FnSig((t.ERROR_TYPE,) * count, t.ERROR_TYPE))
    wanted = expected.value
    expected = cx.normalize(Binder(t.FnSig(wanted.inputs, wanted.output), expected.count), span)
    if node.decl.output is None and all(type(ty) is hir.InferTy for ty in node.decl.inputs):
        return expected
    supplied = _written_signature(cx, node)
    agree = cx.infer.unify(_opened(cx, expected, span), _opened(cx, supplied, span))
    return expected if agree else _written_signature(cx, node)


def _opened(cx: BodyContext, binder: Binder[t.FnSig], span: Span) -> t.FnSig:
    return cx.normalize(instantiate_erased(binder), span)


def _written_signature(cx: BodyContext, node: hir.Closure) -> Binder[t.FnSig]:
    lowering, decl = cx.annotating, node.decl
    lowering.binders.append([param.def_id for param in node.binder])
    inputs = tuple([lower_type(lowering, ty) for ty in decl.inputs])
    if decl.output is None:
        output: t.Ty = cx.infer.new_ty(decl.output_span)
    else:
        output = lower_type(lowering, decl.output)
    lowering.binders.pop()
    signature = Binder(t.FnSig(inputs, output), len(node.binder))
    if not cx.trusted:
        cx.results.user_signatures[node.def_id] = written.with_holes(signature)
        parts = erase_regions(instantiate_erased(signature)).args
        for ty, part in zip((*decl.inputs, decl.output), parts):
            if ty is not None and part.args:
                cx.pending.add_well_formed(part, Cause(ty.span))
    return cx.normalize(erase_regions(signature), node.header_span)
