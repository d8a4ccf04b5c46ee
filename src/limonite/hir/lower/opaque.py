"""Opaque types: `impl Trait` in return types and aliases, and the future of an `async fn`.

Invariant: an opaque type lists the lifetimes that it captures, so no later stage needs to know
the edition's rule or whether `use<..>` was written.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries, visit
from limonite.hir.lower import errors, types
from limonite.hir.lower.context import Context
from limonite.resolve.api import Namespace
from limonite.resolve.late import paths as resolution
from limonite.resolve.late.scopes import RibKind, lifetimes_in_scope
from limonite.syntax import ast
from limonite.syntax.visit import children

if TYPE_CHECKING:
    from limonite.hir.lower.types import Existential


def lower_opaque(cx: Context, node: ast.ImplTy, impl_trait: Existential) -> hir.Ty:
    def_id = cx.new_child(DefKind.OPAQUE_TYPE)
    bounds = types.lower_bounds(cx, node.bounds, impl_trait)
    in_scope = lifetimes_in_scope(cx.scopes)
    mentioned = _mentioned_lifetimes(cx, bounds)
    precise = [bound for bound in node.bounds if isinstance(bound, ast.UseBound)]
    if precise:
        listed = _listed_captures(cx, precise[0], node.span)
        for lifetime in in_scope:
            if lifetime in mentioned and lifetime not in listed:
                cx.emit(errors.lifetime_not_captured(mentioned[lifetime], precise[0].span))
        captured = [each for each in in_scope if each in listed or each in mentioned]
    elif _captures_all(cx, node.span, impl_trait.origin):
        captured = in_scope
    else:
        captured = [each for each in in_scope if each in mentioned]
    higher_ranked = _higher_ranked(cx)
    for lifetime in captured:
        if lifetime in higher_ranked:
            cx.emit(errors.higher_ranked_capture(mentioned.get(lifetime, node.span)))
            return hir.ErrorTy(cx.new_id(), node.span)
    return _add(cx, def_id, node.span, impl_trait.origin, bounds, captured)


def future_of(cx: Context, output: hir.Ty | None, output_span: Span) -> hir.Ty:
    """`impl Future<Output = output>`, capturing everything in scope."""
    span = cx.desugared("async", output_span)
    output = output or hir.TupleTy(cx.new_id(), output_span, ())
    args = hir.GenericArgs((), span, (hir.Constraint("Output", span, None, output),))
    future = cx.run.lang_item("future_trait", span)
    bound = hir.TraitBound(
        hir.Path(future, (hir.PathSegment(future.name, span, args),), span), span
    )
    def_id = cx.new_child(DefKind.OPAQUE_TYPE)
    captured = lifetimes_in_scope(cx.scopes)
    return _add(cx, def_id, span, hir.OpaqueOrigin.ASYNC_FN, (bound,), captured)


def _add(
    cx: Context,
    def_id: DefId,
    span: Span,
    origin: hir.OpaqueOrigin,
    bounds: tuple[hir.Bound, ...],
    captured: list[DefId],
) -> hir.Ty:
    cx.run.add(
        hir.OpaqueItem(def_id, span, span, None, hir.NO_ATTRS, origin, bounds, tuple(captured))
    )
    return hir.OpaqueTy(cx.new_id(), span, def_id)


def _captures_all(cx: Context, span: Span, origin: hir.OpaqueOrigin) -> bool:
    in_trait_or_its_impl = cx.owner.kind is DefKind.ASSOC_FN and cx.scopes.current_trait is not None
    is_alias = origin is hir.OpaqueOrigin.ALIAS
    return is_alias or in_trait_or_its_impl or span.edition(cx.run.edition) >= 2024


def _higher_ranked(cx: Context) -> list[hir.Res]:
    """The lifetimes of the `for<..>` binders between here and the item."""
    found: list[hir.Res] = []
    for rib in reversed(cx.scopes.ribs):
        if rib.kind is not RibKind.BINDER:
            break
        found += [*rib.names.values(), *[param for param, _ in rib.elided]]
    return found


def _mentioned_lifetimes(cx: Context, bounds: tuple[hir.Bound, ...]) -> dict[DefId, Span]:
    mentioned: dict[DefId, Span] = {}

    def note(node: hir.Node) -> None:
        if isinstance(node, hir.Lifetime) and isinstance(node.res, DefId):
            mentioned.setdefault(node.res, node.span)
        elif isinstance(node, hir.OpaqueTy):
            for lifetime in queries.item_as(cx.run.db, node.def_id, hir.OpaqueItem).lifetimes:
                mentioned.setdefault(lifetime, node.span)

    for bound in bounds:
        visit.walk(bound, note)
    return mentioned


def _listed_captures(cx: Context, bound: ast.UseBound, opaque_span: Span) -> set[DefId]:
    """Also checks the list: lifetimes first, no repeats, and every type and const parameter."""
    listed: list[hir.Res | hir.LifetimeKind] = []
    after_lifetimes = False
    for arg in bound.args:
        res: hir.Res | hir.LifetimeKind
        if isinstance(arg, ast.Lifetime):
            res = types.lower_lifetime(cx, arg).res
            if after_lifetimes:
                cx.emit(errors.bad_capture(arg.span, "lifetimes come first in `use<..>`"))
            if res is hir.LifetimeKind.STATIC:
                cx.emit(errors.bad_capture(arg.span, "`use<..>` lists parameters, not `'static`"))
        else:
            res = _captured_parameter(cx, arg)
            after_lifetimes = True
        if isinstance(res, DefId) and res in listed:
            cx.emit(errors.bad_capture(arg.span, f"`{res.name}` is listed twice in `use<..>`"))
        listed.append(res)
    for required in _required_captures(cx):
        if required not in listed and hir.ERROR_RES not in listed:
            name = required.name if isinstance(required, DefId) else "Self"
            cx.emit(errors.bad_capture(opaque_span, f"`use<..>` must list the parameter `{name}`"))
    owner = cx.run.declared.get(cx.owner)
    if isinstance(owner, ast.Fn) and _takes_impl_trait(owner):
        message = "`use<..>` must list every type parameter, so an `impl Trait` one needs a name"
        cx.emit(errors.bad_capture(opaque_span, message))
    return {res for res in listed if isinstance(res, DefId)}


def _takes_impl_trait(function: ast.Fn) -> bool:
    nodes: list[ast.Node] = [param.ty for param in function.sig.params]
    for node in nodes:
        nodes += children(node)
    return any(isinstance(node, ast.ImplTy) for node in nodes)


def _captured_parameter(cx: Context, path: ast.Path) -> hir.Res:
    idents = [segment.ident for segment in path.segments]
    is_type = resolution.peek(cx.scopes, idents[0], Namespace.TYPE) is not None
    is_value = not is_type and resolution.peek(cx.scopes, idents[0], Namespace.VALUE) is not None
    position = resolution.CAPTURED_CONST if is_value else resolution.CAPTURED_TYPE
    return resolution.resolve(cx.scopes, idents, path.is_global, position, path.span)[0]


def _required_captures(cx: Context) -> list[hir.Res]:
    """Every type and const parameter in scope, and the lifetimes of the enclosing trait."""
    required: list[hir.Res] = []
    for rib in reversed(cx.scopes.ribs):
        for res in rib.names.values():
            if isinstance(res, hir.SelfTyParam):
                required.append(res)
            elif isinstance(res, DefId):
                if res.kind is not DefKind.LIFETIME_PARAM or res.container.kind is DefKind.TRAIT:
                    required.append(res)
        if rib.kind is RibKind.ITEM:
            break
    return required
