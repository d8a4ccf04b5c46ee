"""Lowering parameter and return types, with lifetime elision.

Invariant: a nested signature (a `fn` pointer or `Fn(..)`) elides on its own, and offers none of
its lifetimes to the return type around it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import visit
from limonite.hir.lower import opaque, types
from limonite.hir.lower.context import Context
from limonite.resolve.api import Namespace
from limonite.resolve.late import lifetimes
from limonite.resolve.late import paths as resolution
from limonite.resolve.late.lifetimes import Fresh
from limonite.resolve.late.scopes import Key, local_key
from limonite.syntax import ast

if TYPE_CHECKING:
    from limonite.hir.lower.types import ImplTrait

_NOMINAL = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)


def lower_fn_decl(
    cx: Context, node: ast.Fn, impl_self: hir.Ty | None, implied: types.Universal | None
) -> hir.FnDecl:
    """Elided lifetimes go to the innermost rib. `implied` is None for a foreign function."""
    sig = node.sig
    in_params: ImplTrait = implied or "foreign functions"
    in_output: ImplTrait = types.Existential(hir.OpaqueOrigin.RETURN) if implied else in_params
    fresh = Fresh(cx.scopes.ribs[-1], allows_hidden=not sig.is_async)
    variables = [] if cx.run.resolver.is_trusted or node.body is None else _variables(cx, sig)
    fresh.binder.names.update(dict.fromkeys(variables, hir.Local(0)))
    inputs, seen = _lower_inputs(cx, [param.ty for param in sig.params], fresh, in_params)
    self_kind = _self_kind(sig.params[0].ty) if sig.has_self else hir.SelfKind.NONE
    output, output_span = None, sig.span.end()
    if sig.output is not None:
        of_self: set[hir.LifetimeRes] = set()
        if sig.has_self:
            of_self = seen.pop(0)
            if self_kind is hir.SelfKind.EXPLICIT:
                of_self = _lifetimes_of_self(inputs[0], impl_self)
        elision = lifetimes.output_elision(of_self, seen)
        output = types.lower_ty_with(cx, sig.output, in_output, elision)
        output_span = output.span
    if sig.is_async:
        output = opaque.future_of(cx, output, output_span)
    for key in variables:
        fresh.binder.names.pop(key, None)
    return hir.FnDecl(inputs, output, output_span, self_kind, sig.variadic is not None)


def _variables(cx: Context, sig: ast.FnSig) -> list[Key]:
    """The parameters' names. They are in scope in the signature, where no constant may use them."""
    found = []
    for param in sig.params:
        if type(param.pat) is ast.IdentPat:
            named = resolution.peek(cx.scopes, param.pat.ident, Namespace.VALUE)
            if not isinstance(named, DefId) or named.kind is DefKind.FN:
                found.append(local_key(Namespace.VALUE, param.pat.ident))
    return found


def lower_inputs_and_output(
    cx: Context, inputs: Sequence[ast.Ty], output: ast.Ty | None, fresh: Fresh, place: str
) -> tuple[tuple[hir.Ty, ...], hir.Ty | None]:
    """For a signature inside a type or bound; `place` names it for `impl Trait` errors."""
    outer = cx.seen_lifetimes
    lowered, seen = _lower_inputs(cx, inputs, fresh, place)
    result = None
    if output is not None:
        result = types.lower_ty_with(cx, output, place, lifetimes.output_elision(set(), seen))
    cx.seen_lifetimes = outer
    return lowered, result


def _lower_inputs(
    cx: Context, inputs: Sequence[ast.Ty], fresh: Fresh, impl_trait: ImplTrait
) -> tuple[tuple[hir.Ty, ...], list[set[hir.LifetimeRes]]]:
    """Also gives the lifetimes in each."""
    outer, cx.elision = cx.elision, fresh
    lowered = []
    seen: list[set[hir.LifetimeRes]] = []
    for written in inputs:
        cx.seen_lifetimes = set()
        seen.append(cx.seen_lifetimes)
        lowered.append(types.lower_ty(cx, written, impl_trait))
    cx.elision, cx.seen_lifetimes = outer, None
    return tuple(lowered), seen


def _self_kind(ty: ast.Ty) -> hir.SelfKind:
    if type(ty) is ast.ImplicitSelfTy:
        return hir.SelfKind.VALUE
    if type(ty) is ast.RefTy and type(ty.ty) is ast.ImplicitSelfTy:
        return hir.SelfKind.REF_MUT if ty.mutable else hir.SelfKind.REF
    return hir.SelfKind.EXPLICIT


def _lifetimes_of_self(receiver: hir.Ty, impl_self: hir.Ty | None) -> set[hir.LifetimeRes]:
    """Of each reference in `receiver` to something that holds `Self`, or the impl's own type."""
    own: hir.Res | None = None
    if isinstance(impl_self, hir.PathTy) and isinstance(impl_self.path, hir.Path):
        res = impl_self.path.res
        if isinstance(res, hir.PrimTy) or (isinstance(res, DefId) and res.kind in _NOMINAL):
            own = res

    def is_self(ty: hir.PathTy) -> bool:
        if not isinstance(ty.path, hir.Path):
            return False
        return isinstance(ty.path.res, hir.SelfTyParam | hir.SelfTyAlias) or ty.path.res == own

    return {
        reference.lifetime.res
        for reference in visit.find_all(receiver, hir.RefTy)
        if any(is_self(ty) for ty in visit.find_all(reference.pointee, hir.PathTy))
    }
