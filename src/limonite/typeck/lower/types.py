"""Lowering types, lifetimes and function signatures.

Invariant: `Lowering.binders` is the same after each call as before it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.ty import types as t
from limonite.ty.fold import anonymize
from limonite.ty.queries import generics_of
from limonite.ty.regions import ERROR_REGION, STATIC, BoundRegion, Region, RegionVar
from limonite.ty.term import Binder, Term
from limonite.typeck.lower import consts, errors, objects, paths
from limonite.typeck.lower.context import Lowering

# As an `object_bound`: the surrounding type suggests several lifetimes, and so none.
NO_DEFAULT = RegionVar(-1)
_VARIADIC_ABIS = ("C", "cdecl", "system", "sysv64", "win64", "efiapi", "aapcs")


def lower_type(cx: Lowering, node: hir.Ty, object_bound: Region | None = None) -> t.Ty:
    """`object_bound` is what the surrounding type implies for a `dyn` type with no lifetime."""
    if type(node) is hir.DynTy:
        ty = objects.lower_object(cx, node, object_bound)
    else:
        ty = _RULES[type(node)](cx, node)
    cx.record(node, ty)
    return ty


def lower_region(cx: Lowering, lifetime: hir.Lifetime) -> Region:
    meaning = lifetime.res
    if isinstance(meaning, DefId):
        return named_region(cx, meaning)
    if meaning is hir.LifetimeKind.STATIC:
        return STATIC
    if meaning is hir.LifetimeKind.ERROR:
        return ERROR_REGION
    return cx.infer_region(lifetime.span)


def named_region(cx: Lowering, param: DefId) -> Region:
    for depth, declared in enumerate(reversed(cx.binders)):
        if param in declared:
            return BoundRegion(depth, declared.index(param))
    return cx.free_region(param)


def lower_signature(
    cx: Lowering,
    decl: hir.FnDecl,
    late_bound: Sequence[DefId],
    unsafe: bool = False,
    abi: str = "Rust",
) -> Binder[t.FnSig]:
    cx.binders.append(list(late_bound))
    inputs = tuple([lower_type(cx, written) for written in decl.inputs])
    output = t.UNIT if decl.output is None else lower_type(cx, decl.output)
    cx.binders.pop()
    return Binder(t.FnSig(inputs, output, unsafe, abi, decl.c_variadic), len(late_bound))


def check_variadic_abi(cx: Lowering, decl: hir.FnDecl, abi: str, span: Span) -> None:
    if decl.c_variadic and abi.removesuffix("-unwind") not in _VARIADIC_ABIS:
        cx.db.emit(errors.variadic_abi(span, abi))


def check_output_regions(
    cx: Lowering, inputs: Sequence[Term], output: Term, span: Span, in_constraint: bool
) -> None:
    """A caller could pick any region for one that only the output mentions."""
    if output.escape:
        constrained: set[int] = set()
        for term in inputs:
            _collect_bound(term, 0, constrained, skip_aliases=True)
        mentioned: set[int] = set()
        _collect_bound(output, 0, mentioned, skip_aliases=False)
        if mentioned - constrained:
            cx.db.emit(errors.unconstrained_late_region(span, in_constraint))


def _collect_bound(term: Term, depth: int, found: set[int], skip_aliases: bool) -> None:
    if term.escape <= depth or (skip_aliases and type(term) is t.Projection):
        return
    if type(term) is BoundRegion and term.depth == depth:
        found.add(term.var)
    for part in term.args:
        _collect_bound(part, depth + (type(term) is Binder), found, skip_aliases)


def _path(cx: Lowering, node: hir.PathTy) -> t.Ty:
    path = node.path
    if type(path) is hir.Path:
        return paths.lower_path(cx, path)
    assert isinstance(path, hir.TypeRelative)
    return paths.lower_relative(cx, lower_type(cx, path.base), path)


def _reference(cx: Lowering, node: hir.RefTy) -> t.Ty:
    region = lower_region(cx, node.lifetime)
    return t.Ref(region, lower_type(cx, node.pointee, region), node.mutable)


def _array(cx: Lowering, node: hir.ArrayTy) -> t.Ty:
    return t.Array(lower_type(cx, node.element), consts.lower_const(cx, node.length, t.USIZE))


def _tuple(cx: Lowering, node: hir.TupleTy) -> t.Ty:
    return t.Tuple(tuple([lower_type(cx, element) for element in node.elements]))


def _fn_pointer(cx: Lowering, node: hir.FnPtrTy) -> t.Ty:
    declared = [param.def_id for param in node.binder]
    signature = lower_signature(cx, node.decl, declared, node.unsafe, node.abi)
    check_variadic_abi(cx, node.decl, node.abi, node.span)
    value = signature.value
    check_output_regions(cx, value.inputs, value.output, node.decl.output_span, False)
    return t.FnPtr(anonymize(signature))


def _opaque(cx: Lowering, node: hir.OpaqueTy) -> t.Ty:
    generics = generics_of(cx.db, node.def_id)
    captured = [named_region(cx, param.def_id) for param in generics.own_params]
    return opaque_type(node.def_id, (*generics.identity[: generics.parent_count], *captured))


def opaque_type(opaque: DefId, args: tuple[Term, ...]) -> t.Ty:
    """In a trait's method, `impl Trait` is an associated type that each impl gives a value."""
    writer = opaque.container
    if writer.kind is DefKind.ASSOC_FN and writer.container.kind is DefKind.TRAIT:
        return t.Projection(opaque, args)
    return t.Opaque(opaque, args)


def _pattern_type(cx: Lowering, node: hir.PatternTy) -> t.Ty:
    base = lower_type(cx, node.base)
    return t.PatternType(base, consts.pattern_bounds(cx, node.pattern, base))


_RULES: dict[type, Callable[[Lowering, Any], t.Ty]] = {
    hir.PathTy: _path,
    hir.RefTy: _reference,
    hir.PtrTy: lambda cx, node: t.RawPtr(lower_type(cx, node.pointee), node.mutable),
    hir.SliceTy: lambda cx, node: t.Slice(lower_type(cx, node.element)),
    hir.ArrayTy: _array,
    hir.TupleTy: _tuple,
    hir.NeverTy: lambda cx, node: t.NEVER,
    hir.FnPtrTy: _fn_pointer,
    hir.OpaqueTy: _opaque,
    hir.PatternTy: _pattern_type,
    hir.InferTy: lambda cx, node: cx.infer_type(node.span),
    hir.ErrorTy: lambda cx, node: t.ERROR_TYPE,
}
