"""Calls of functions, closures and other callable values, and the arguments of any call.

Invariant: closures among the arguments are checked last, when the others have told what they can
about their signatures.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.diagnostics import Diagnostic
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.ty import types as t
from limonite.ty.fold import instantiate_erased, replace
from limonite.ty.term import HAS_ERROR, HAS_INFER, Term
from limonite.typeck.body import callee, closure, coerce, errors, expr, mismatch
from limonite.typeck.body.advice import conversions
from limonite.typeck.body.advice.arguments import for_arguments
from limonite.typeck.body.autoderef import Autoderef
from limonite.typeck.body.context import BodyContext
from limonite.typeck.body.expectation import Expectation, for_rvalue
from limonite.typeck.body.rules import rule
from limonite.typeck.results import Adjust, Adjustment

_CALL_METHODS = (("fn", "call"), ("fn_mut", "call_mut"), ("fn_once", "call_once"))
_ASYNC_CALL_METHODS = tuple((f"async_{trait}", f"async_{name}") for trait, name in _CALL_METHODS)
# C promotes these when they are passed through `...`, so the caller must do it openly.
_PROMOTED: dict[t.Ty, str] = {
    t.F32: "c_double",
    t.I8: "c_int",
    t.I16: "c_int",
    t.BOOL: "c_int",
    t.U8: "c_uint",
    t.U16: "c_uint",
}


@rule(hir.Call)
def _call(cx: BodyContext, node: hir.Call, expected: Expectation) -> t.Ty:
    callee_ty = expr.check(cx, node.callee)
    if type(callee_ty) is t.FnDef:
        return _call_function(cx, node, callee_ty, expected)
    chain = Autoderef(cx, cx.resolve(callee_ty), node.callee.span)
    while True:
        ty = chain.ty = cx.known(chain.ty, node.callee.span)
        output = _call_through(cx, node, chain, ty, expected)
        if output is not None:
            return output
        if ty is t.ERROR_TYPE or not chain.advance():
            break
    check_unusable_arguments(cx, node.args)
    if (ty.flags | callee_ty.flags) & HAS_ERROR:
        return t.ERROR_TYPE
    return cx.fail(errors.not_callable(node.callee.span, cx.infer.resolve(callee_ty)))


def _call_function(cx: BodyContext, node: hir.Call, ty: t.FnDef, expected: Expectation) -> t.Ty:
    function = callee.instantiate(cx, ty.def_id, ty.args, node.span)
    variadic = callee.erased_signature(cx.db, ty.def_id).variadic
    inputs, output = function.inputs, function.output
    check_arguments(cx, node.callee.span, node.args, inputs, output, expected, variadic)
    if not cx.trusted:
        cx.require_sized(output, node.span, "what a function returns")
    return output


def _call_through(
    cx: BodyContext, node: hir.Call, chain: Autoderef, ty: t.Ty, expected: Expectation
) -> t.Ty | None:
    """Calls the type that `chain` has reached, if it is callable."""
    if type(ty) is t.FnDef:
        coerce.apply(cx, node.callee, chain.commit())
        return _call_function(cx, node, ty, expected)
    if type(ty) is t.FnPtr:
        coerce.apply(cx, node.callee, chain.commit())
        signature = cx.normalize(instantiate_erased(ty.signature), node.span)
        inputs, output = signature.inputs, signature.output
        check_arguments(
            cx, node.callee.span, node.args, inputs, output, expected, signature.variadic
        )
        return output
    if isinstance(ty, t.Closure | t.CoroutineClosure):
        if type(cx.infer.shallow(ty.kind_ty)) is t.TyVar:
            return _call_open_closure(cx, node, chain, ty, expected)
    # Looking through the first reference lets `f()` call an `f: &mut F` that is not itself `mut`.
    if ty is t.ERROR_TYPE or (type(ty) is t.Ref and not chain.steps):
        return None
    if type(ty) is t.Closure or type(ty) is t.CoroutineClosure:
        tupled: t.Ty = t.Tuple(_closure_signature(cx, ty, node.span)[0])
        method = _find_call_method(cx, node, chain, tupled)
    else:
        tupled = t.Tuple(tuple([cx.infer.new_ty(arg.span) for arg in node.args]))
        method = _find_call_method(cx, node, chain, tupled)
        if method is None:  # perhaps it takes another number of arguments
            method = _find_call_method(cx, node, chain, tupled := cx.infer.new_ty(node.span))
    if method is None:
        return None
    tupled = cx.known(tupled, node.span)
    if type(tupled) is not t.Tuple:
        check_unusable_arguments(cx, node.args)
        return tupled if tupled is t.ERROR_TYPE else cx.fail(errors.untupled_call(node.span))
    span = node.callee.span
    check_arguments(cx, span, node.args, tupled.elements, method.output, expected, tupled=True)
    return method.output


def _find_call_method(
    cx: BodyContext, node: hir.Call, chain: Autoderef, tupled: t.Ty
) -> callee.Callee | None:
    methods = _CALL_METHODS + _ASYNC_CALL_METHODS
    if type(chain.ty) is t.CoroutineClosure:
        methods = _ASYNC_CALL_METHODS + _CALL_METHODS
    for trait, name in methods:
        method = callee.operator_method(cx, trait, name, (chain.ty, tupled), node.span)
        if method is not None:
            steps = list(chain.commit())
            if not name.endswith("once"):
                steps.append(Adjustment(Adjust.BORROW, method.inputs[0], name.endswith("mut")))
            coerce.apply(cx, node.callee, steps)
            callee.record(cx, node.id, method)
            return method
    return None


def _closure_signature(
    cx: BodyContext, ty: t.Closure | t.CoroutineClosure, span: Span
) -> tuple[tuple[t.Ty, ...], t.FnSig]:
    """The closure's parameters, and the signature that its type holds."""
    assert isinstance(ty.signature_ty, t.FnPtr)
    signature = cx.normalize(instantiate_erased(ty.signature_ty.signature), span)
    tupled = signature.inputs[-1]
    assert isinstance(tupled, t.Tuple)
    return tupled.elements, signature


def _call_open_closure(
    cx: BodyContext,
    node: hir.Call,
    chain: Autoderef,
    ty: t.Closure | t.CoroutineClosure,
    expected: Expectation,
) -> t.Ty:
    """Which trait the call goes through is decided with the closure's captures."""
    inputs, signature = _closure_signature(cx, ty, node.span)
    output = signature.output
    if isinstance(ty, t.CoroutineClosure):
        assert isinstance(output, t.Tuple)
        kind, captures = cx.infer.new_ty(), cx.infer.new_ty()
        parts = (kind, signature.inputs[0], *output.elements, captures)
        output = t.Coroutine(closure.coroutine_of(cx, ty.def_id), (*ty.parent_args, *parts))
    check_arguments(cx, node.callee.span, node.args, inputs, output, expected, tupled=True)

    def finish() -> None:
        method = _find_call_method(cx, node, chain, t.Tuple(inputs))
        if method is not None:
            cx.demand_equal(method.output, output, node.span)

    cx.postponed.calls.setdefault(ty.def_id, []).append(finish)
    return output


def check_unusable_arguments(cx: BodyContext, args: Sequence[hir.Expr]) -> None:
    """For a call that has been reported: its arguments may hold mistakes of their own."""
    for arg in args:
        expr.check(cx, arg, t.ERROR_TYPE)


def check_arguments(
    cx: BodyContext,
    span: Span,
    args: tuple[hir.Expr, ...],
    inputs: tuple[t.Ty, ...],
    output: t.Ty,
    expected: Expectation,
    variadic: bool = False,
    tupled: bool = False,
) -> None:
    output = cx.resolve(output)
    if len(args) != len(inputs) and not (variadic and len(args) > len(inputs)):
        check_unusable_arguments(cx, args)
        diagnostic = errors.wrong_argument_count(span, len(inputs), len(args), variadic, tupled)
        cx.db.emit(for_arguments(cx, diagnostic, span, args, inputs))
        return
    if not args:
        return
    hints = inputs
    if output.flags & HAS_INFER and isinstance(expected, t.Ty):
        hints = _inputs_for_output(cx, inputs, output, expected)
    mismatches: list[tuple[hir.Expr, t.Ty]] = []
    closures = []
    for arg, formal, hint in zip(args, inputs, hints):
        if type(arg) is hir.Closure and not arg.is_coroutine:
            closures.append((arg, formal, hint))
        else:
            _check_argument(cx, arg, formal, hint, mismatches)
    cx.pending.run()
    for arg, formal, hint in closures:
        _check_argument(cx, arg, formal, hint, mismatches)
    for arg in args[len(inputs) :]:
        _check_variadic_argument(cx, arg)
    if mismatches and (found := _describe_mismatches(cx, span, mismatches)) is not None:
        cx.db.emit(for_arguments(cx, found, span, args, inputs))


def _describe_mismatches(
    cx: BodyContext, span: Span, mismatches: list[tuple[hir.Expr, t.Ty]]
) -> Diagnostic | None:
    if len(mismatches) == 1:
        arg, wanted = mismatches[0]
        return mismatch.describe(cx, arg, wanted, cx.types[arg.id])
    resolve = cx.infer.resolve
    found = [(arg, resolve(ty), resolve(cx.types[arg.id])) for arg, ty in mismatches]
    diagnostic = errors.wrong_arguments(span, found)
    for arg, wanted, given in found:
        conversions.suggest(cx, diagnostic, arg, wanted, given)
    return diagnostic


def _inputs_for_output(
    cx: BodyContext, inputs: tuple[t.Ty, ...], output: t.Ty, expected: t.Ty
) -> tuple[t.Ty, ...]:
    """What the inputs would be if the output were exactly as expected. It is only a guess, since
    the output may yet be coerced, so nothing is inferred from it."""
    infer = cx.infer
    if type(infer.shallow(expected)) is t.TyVar:
        return inputs
    inputs = infer.resolve_all(inputs)
    mark = infer.snapshot()
    if not infer.sub(output, expected):
        return inputs

    def guessed(part: Term) -> Term | None:
        if part.args:
            return None
        value = infer.resolve(part)
        # Another variable would tell nothing, and lacks the obligations that this one has.
        return part if type(value) is t.TyVar else value

    hints = tuple([replace(ty, HAS_INFER, guessed) for ty in inputs])
    infer.rollback(mark)
    return hints


def _check_argument(
    cx: BodyContext, arg: hir.Expr, formal: t.Ty, hint: t.Ty, failed: list[tuple[hir.Expr, t.Ty]]
) -> None:
    expected = hint if hint is formal else for_rvalue(cx, hint)
    ty = expr.check(cx, arg, expected)
    target = cx.resolve(hint if expected is hint else formal)
    # A guess may settle an alias under a binder, which the formal type still has to wait for.
    normal = target if hint is formal else cx.normalize(target, arg.span)
    if coerce.attempt(cx, arg, ty, normal, two_phase=True) is None or (
        hint is not formal and not cx.infer.sub(target, formal)
    ):
        if not (ty.flags | target.flags) & HAS_ERROR:
            failed.append((arg, target))
    elif not cx.trusted and "unsized_fn_params" not in cx.crate.features:
        cx.require_sized(target, arg.span, "an argument")


def _check_variadic_argument(cx: BodyContext, arg: hir.Expr) -> None:
    ty = cx.known(expr.check(cx, arg), arg.span)
    if ty in _PROMOTED:
        cx.db.emit(errors.variadic_argument(arg.span, ty, _PROMOTED[ty]))
    elif type(ty) is t.FnDef:
        cx.db.emit(errors.variadic_argument(arg.span, ty, "a function pointer"))
