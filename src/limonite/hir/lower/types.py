"""Lowering types, lifetimes, bounds and constant arguments.

Invariant: what `impl Trait` means travels down as an argument, and what an elided lifetime means
is `cx.elision`, which each function here puts back as it found it.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import LitKind, UnOp
from limonite.base.span import Ident, Span
from limonite.hir import nodes as hir
from limonite.hir.lower import bodies, errors, generics, opaque, paths, signatures
from limonite.hir.lower.context import Context
from limonite.resolve.api import Namespace
from limonite.resolve.late import lifetimes
from limonite.resolve.late import paths as resolution
from limonite.resolve.late.lifetimes import Fixed, Fresh, Spelling
from limonite.resolve.late.scopes import lookup
from limonite.resolve.stability import require_feature
from limonite.syntax import ast


class Universal(Struct, frozen=True):
    """`impl Trait` declares a type parameter, which is collected here."""

    params: list[hir.GenericParam]
    predicates: list[hir.Predicate]


class Existential(Struct, frozen=True):
    """`impl Trait` is an opaque type."""

    origin: hir.OpaqueOrigin


# A string names a place where `impl Trait` is not allowed.
ImplTrait = Universal | Existential | str

_CONSTANT_LITERALS = (LitKind.INT, LitKind.BOOL, LitKind.CHAR, LitKind.BYTE)


def lower_ty(cx: Context, node: ast.Ty, impl_trait: ImplTrait) -> hir.Ty:
    return _RULES[type(node)](cx, node, impl_trait)


def lower_ty_with(
    cx: Context, node: ast.Ty, impl_trait: ImplTrait, elision: lifetimes.Elision
) -> hir.Ty:
    outer, cx.elision = cx.elision, elision
    lowered = _RULES[type(node)](cx, node, impl_trait)
    cx.elision = outer
    return lowered


def named_ty(cx: Context, res: hir.Res, name: str, span: Span, infer: bool = False) -> hir.PathTy:
    path = hir.Path(res, (hir.PathSegment(name, span, None, infer),), span)
    return hir.PathTy(cx.new_id(), span, path)


def _path(cx: Context, node: ast.PathTy, impl_trait: ImplTrait) -> hir.Ty:
    found = paths.resolve(cx, node.qself, node.path, resolution.TYPE)
    return resolved_path_ty(cx, node, found, impl_trait)


def resolved_path_ty(
    cx: Context, node: ast.PathTy, found: resolution.Partial, impl_trait: ImplTrait
) -> hir.Ty:
    res, unresolved = found
    if type(res) is hir.PrimTy and res.name in ("f16", "f128"):
        require_feature(cx.run.resolver, res.name, node.span, f"the type `{res.name}`")
    if type(res) is DefId and res.kind in paths.TRAITS and not unresolved:
        bound = lower_trait_bound(cx, ast.TraitBound(node.span, [], node.path), impl_trait)
        return bare_trait_object(cx, bound)
    path = paths.lower_resolved(cx, node.qself, node.path, node.span, found, False, impl_trait)
    return hir.PathTy(cx.new_id(), node.span, path)


def bare_trait_object(cx: Context, bound: hir.TraitBound) -> hir.Ty:
    if bound.span.edition(cx.run.edition) >= 2021:
        cx.emit(errors.trait_without_dyn(bound.span))
        return hir.ErrorTy(cx.new_id(), bound.span)
    default = hir.Lifetime(hir.LifetimeKind.OBJECT_DEFAULT, bound.span, True)
    return hir.DynTy(cx.new_id(), bound.span, (bound,), default)


def _implicit_self(cx: Context, node: ast.ImplicitSelfTy, impl_trait: ImplTrait) -> hir.Ty:
    res = lookup(cx.scopes, Ident("Self", node.span), Namespace.TYPE)
    # Validation has reported a `self` parameter outside an impl or trait.
    return named_ty(cx, res or hir.ERROR_RES, "Self", node.span)


def _reference(cx: Context, node: ast.RefTy, impl_trait: ImplTrait) -> hir.Ty:
    span = node.span
    if node.lifetime is None:
        ampersand = Span(span.file, span.lo, span.lo + 1, span.ctxt)
        lifetime = elided_lifetime(cx, Spelling.AMPERSAND, ampersand)
    else:
        lifetime = lower_lifetime(cx, node.lifetime)
    return hir.RefTy(cx.new_id(), span, lifetime, lower_ty(cx, node.ty, impl_trait), node.mutable)


def _pointer(cx: Context, node: ast.PtrTy, impl_trait: ImplTrait) -> hir.Ty:
    return hir.PtrTy(cx.new_id(), node.span, lower_ty(cx, node.ty, impl_trait), node.mutable)


def _slice(cx: Context, node: ast.SliceTy, impl_trait: ImplTrait) -> hir.Ty:
    return hir.SliceTy(cx.new_id(), node.span, lower_ty(cx, node.ty, impl_trait))


def _array(cx: Context, node: ast.ArrayTy, impl_trait: ImplTrait) -> hir.Ty:
    element = lower_ty(cx, node.ty, impl_trait)
    length = lower_const_arg(cx, node.length.value, hir.AnonConstRole.ARRAY_LENGTH)
    return hir.ArrayTy(cx.new_id(), node.span, element, length)


def _tuple(cx: Context, node: ast.TupleTy, impl_trait: ImplTrait) -> hir.Ty:
    elements = [lower_ty(cx, element, impl_trait) for element in node.types]
    return hir.TupleTy(cx.new_id(), node.span, tuple(elements))


def _fn_pointer(cx: Context, node: ast.FnPtrTy, impl_trait: ImplTrait) -> hir.Ty:
    rib, written = generics.open_binder(cx, node.binder)
    inputs, output = signatures.lower_inputs_and_output(
        cx, [param.ty for param in node.params], node.output, Fresh(rib), "`fn` pointer types"
    )
    binder = generics.close_binder(cx, written)
    output_span = node.span.end() if output is None else output.span
    decl = hir.FnDecl(inputs, output, output_span, c_variadic=node.variadic is not None)
    abi = "Rust" if node.abi is None else node.abi
    return hir.FnPtrTy(cx.new_id(), node.span, binder, decl, node.unsafe, abi)


def _trait_object(cx: Context, node: ast.DynTy, impl_trait: ImplTrait) -> hir.Ty:
    if not node.has_dyn and node.span.edition(cx.run.edition) >= 2021:
        cx.emit(errors.trait_without_dyn(node.span))
    bounds = lower_bounds(cx, node.bounds, impl_trait)
    traits = tuple([bound for bound in bounds if isinstance(bound, hir.TraitBound)])
    for bound in traits:
        args = bound.path.segments[-1].args
        for constraint in args.constraints if args else ():
            if constraint.ty is None:
                cx.emit(errors.bound_in_trait_object(constraint.span))
    written = [bound for bound in bounds if isinstance(bound, hir.Lifetime)]
    default = hir.Lifetime(hir.LifetimeKind.OBJECT_DEFAULT, node.span, True)
    return hir.DynTy(cx.new_id(), node.span, traits, written[0] if written else default)


def _impl_trait(cx: Context, node: ast.ImplTy, impl_trait: ImplTrait) -> hir.Ty:
    if isinstance(impl_trait, str):
        cx.emit(errors.impl_trait_not_allowed(node.span, impl_trait))
        return hir.ErrorTy(cx.new_id(), node.span)
    if isinstance(impl_trait, Existential):
        if impl_trait.origin is hir.OpaqueOrigin.ALIAS:
            is_free = cx.owner.kind is DefKind.TYPE_ALIAS
            feature = "type_alias_impl_trait" if is_free else "impl_trait_in_assoc_type"
            require_feature(cx.run.resolver, feature, node.span, "`impl Trait` in a type alias")
        return opaque.lower_opaque(cx, node, impl_trait)
    for bound in node.bounds:
        if isinstance(bound, ast.UseBound):
            cx.emit(
                errors.bad_capture(bound.span, "`use<..>` has no meaning in a parameter's type")
            )
    param = cx.new_child(DefKind.TYPE_PARAM, "impl")
    elision, seen = cx.elision, cx.seen_lifetimes
    cx.seen_lifetimes = None
    if isinstance(elision, Fresh) and elision.allows_hidden and not cx.run.is_library:
        cx.elision = Fresh(elision.binder, is_unstable=True)
    bounds = lower_bounds(cx, node.bounds, impl_trait)
    cx.elision, cx.seen_lifetimes = elision, seen
    impl_trait.params.append(hir.GenericParam(param, node.span, synthetic=True))
    bounded = named_ty(cx, param, "impl", node.span)
    impl_trait.predicates.append(hir.BoundPredicate(bounded, bounds, node.span))
    return named_ty(cx, param, "impl", node.span)


def _pattern_type(cx: Context, node: ast.PatternTy, impl_trait: ImplTrait) -> hir.Ty:
    base = lower_ty(cx, node.ty, impl_trait)
    pattern = hir.TyPatNotNull() if node.pat is None else _type_pattern(cx, node.pat, base)
    return hir.PatternTy(cx.new_id(), node.span, base, pattern)


def _type_pattern(cx: Context, node: ast.Pat, base: hir.Ty) -> hir.TyPat:
    def bound(end: ast.Expr | None) -> hir.ConstArg | None:
        role = hir.AnonConstRole.PATTERN_BOUND
        return None if end is None else lower_const_arg(cx, end, role, ty=base)

    match node:
        case ast.ParenPat():
            return _type_pattern(cx, node.pat, base)
        case ast.OrPat():
            return hir.TyPatOr(tuple([_type_pattern(cx, each, base) for each in node.pats]))
        case ast.RangePat():
            return hir.TyPatRange(bound(node.start), bound(node.end), node.inclusive)
        case _:
            cx.emit(errors.bad_type_pattern(node.span))
            return hir.TyPatRange(hir.ErrorTy(cx.new_id(), node.span), None, False)


def _error(cx: Context, node: ast.Ty, impl_trait: ImplTrait) -> hir.Ty:
    return hir.ErrorTy(cx.new_id(), node.span)


_RULES: dict[type, Callable[[Context, Any, ImplTrait], hir.Ty]] = {
    ast.PathTy: _path,
    ast.ImplicitSelfTy: _implicit_self,
    ast.RefTy: _reference,
    ast.PtrTy: _pointer,
    ast.SliceTy: _slice,
    ast.ArrayTy: _array,
    ast.TupleTy: _tuple,
    ast.ParenTy: lambda cx, node, impl_trait: lower_ty(cx, node.ty, impl_trait),
    ast.FnPtrTy: _fn_pointer,
    ast.DynTy: _trait_object,
    ast.ImplTy: _impl_trait,
    ast.PatternTy: _pattern_type,
    ast.NeverTy: lambda cx, node, _: hir.NeverTy(cx.new_id(), node.span),
    ast.InferTy: lambda cx, node, _: hir.InferTy(cx.new_id(), node.span),
    ast.MacroTy: _error,
    ast.ErrorTy: _error,
}


# Lifetimes


def lower_lifetime(cx: Context, node: ast.Lifetime) -> hir.Lifetime:
    if node.name == "'_":
        return elided_lifetime(cx, Spelling.UNDERSCORE, node.span)
    res = lifetimes.resolve_named(cx.scopes, node.name, node.span)
    if cx.seen_lifetimes is not None:
        cx.seen_lifetimes.add(res)
    return hir.Lifetime(res, node.span)


def elided_lifetime(cx: Context, spelling: Spelling, span: Span) -> hir.Lifetime:
    elision = cx.elision
    res: hir.LifetimeRes
    if type(elision) is Fixed:
        res = elision.res
    elif type(elision) is Fresh and (elision.allows_hidden or spelling is not Spelling.HIDDEN):
        if elision.is_unstable:
            cx.emit(errors.elided_lifetime_in_impl_trait(span))
        res = cx.new_child(DefKind.LIFETIME_PARAM, "'_")
        elision.binder.elided += ((res, span),)
    else:
        res = lifetimes.refuse(cx.scopes, elision, spelling, span)
    if cx.seen_lifetimes is not None:
        cx.seen_lifetimes.add(res)
    return hir.Lifetime(res, span, True)


# Bounds


def lower_bounds(
    cx: Context, bounds: Sequence[ast.Bound], impl_trait: ImplTrait
) -> tuple[hir.Bound, ...]:
    """`use<..>` is left out: validation allows it only where `opaque` reads it."""
    lowered: list[hir.Bound] = []
    for bound in bounds:
        if type(bound) is ast.TraitBound:
            lowered.append(lower_trait_bound(cx, bound, impl_trait))
        elif type(bound) is ast.Lifetime:
            lowered.append(lower_lifetime(cx, bound))
    return tuple(lowered)


def lower_trait_bound(cx: Context, node: ast.TraitBound, impl_trait: ImplTrait) -> hir.TraitBound:
    _, written = generics.open_binder(cx, node.binder)
    path = paths.lower_trait_path(cx, node.path, resolution.BOUND, impl_trait)
    binder = generics.close_binder(cx, written)
    polarity = hir.Polarity(node.polarity)
    return hir.TraitBound(path, node.span, binder, polarity, node.constness == "[const]")


# Constant arguments


def lower_const_arg(
    cx: Context,
    value: ast.Expr,
    role: hir.AnonConstRole,
    parent: DefId | None = None,
    ty: hir.Ty | None = None,
) -> hir.ConstArg:
    """Gives the simplest forms their own nodes, as they need no body to be evaluated."""
    inner = value
    while type(inner) is ast.ParenExpr and type(inner.inner) in (ast.ParenExpr, ast.UnderscoreExpr):
        inner = inner.inner
    if type(inner) is ast.UnderscoreExpr:
        return hir.InferTy(cx.new_id(), value.span)
    negated = type(inner) is ast.UnaryExpr and inner.op is UnOp.NEG
    literal = inner.operand if negated and isinstance(inner, ast.UnaryExpr) else inner
    if type(literal) is ast.LitExpr and literal.value.kind in _CONSTANT_LITERALS:
        return hir.ConstLiteral(literal.value, negated, value.span)
    ident = _lone_name(value)
    if ident is not None:
        named = resolution.peek(cx.scopes, ident, Namespace.VALUE)
        if type(named) is DefId and named.kind is DefKind.CONST_PARAM:
            if lookup(cx.scopes, ident, Namespace.VALUE) is not named:
                return hir.ErrorTy(cx.new_id(), value.span)
            return hir.ConstParam(named, value.span)
    return bodies.lower_anon_const(cx, value, role, parent, ty)


def _lone_name(value: ast.Expr) -> Ident | None:
    """The `N` of `N` or `{ N }`."""
    if type(value) is ast.BlockExpr and value.label is None and len(value.block.stmts) == 1:
        only = value.block.stmts[0]
        if type(only) is ast.ExprStmt and not only.semicolon:
            value = only.expr
    if type(value) is ast.PathExpr and value.qself is None:
        return paths.lone_ident(value.path)
    return None
