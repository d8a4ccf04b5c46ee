"""Lowering items.

Invariant: each item is lowered in a `Context` of its own, under a rib that holds its generics, and
is handed to `run.add`. A function whose body is lazy gets only its signature.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, Span
from limonite.hir import nodes as hir
from limonite.hir import visit
from limonite.hir.lower import (
    attributes,
    bodies,
    declarations,
    errors,
    generics,
    lazy,
    paths,
    signatures,
    types,
)
from limonite.hir.lower.context import Context, Run
from limonite.hir.lower.members import prefix_finder
from limonite.resolve import api
from limonite.resolve.late import lifetimes
from limonite.resolve.late import paths as resolution
from limonite.resolve.late.scopes import (
    RibKind,
    Scopes,
    check_import,
    define_self,
    lifetimes_in_scope,
)
from limonite.syntax import ast
from limonite.syntax.parser import ParseContext, ParseError, parse_meta

Header = tuple[DefId, Span, Span, hir.Visibility, hir.Attrs]

_SHAPES = {
    ast.Shape.NAMED: hir.VariantShape.STRUCT,
    ast.Shape.TUPLE: hir.VariantShape.TUPLE,
    ast.Shape.UNIT: hir.VariantShape.UNIT,
}


def lower_module(run: Run, module: DefId, items: list[ast.Item]) -> None:
    scopes = Scopes(run.resolver, api.module_of(run.resolver, module))
    for item in items:
        lower_item(run, scopes, item)


def lower_item(run: Run, scopes: Scopes, node: ast.Item) -> None:
    """For an item of a module or a block."""
    rule = _RULES.get(type(node))
    if type(node) is ast.Use and scopes.ribs:
        check_import(scopes, node.tree)
    elif rule is not None:
        outer = scopes.current_trait, scopes.member_prefix
        scopes.current_trait = scopes.member_prefix = None
        scopes.push(RibKind.ITEM).item = node
        run.add(rule(Context(run, scopes, api.def_id_of(run.resolver, node)), node))
        scopes.pop()
        scopes.current_trait, scopes.member_prefix = outer


def _header(
    cx: Context, node: ast.ItemBase | ast.Variant | ast.FieldDef, name: Span, end: Span
) -> Header:
    """The fields of `hir.Definition`. The span runs from the start of `node` through `end`."""
    run, start = cx.run, node.span
    def_id = api.def_id_of(run.resolver, node)
    is_inside = end.file is start.file and start.lo <= end.lo and end.hi <= start.hi
    span = Span(start.file, start.lo, end.hi, start.ctxt) if is_inside else start
    attrs = attributes.lower(run, node.attrs)
    if attrs.all and attrs.has("define_opaque"):
        _note_opaque_definer(cx, def_id, node.attrs)
    return def_id, span, name, api.visibility_of(run.resolver, def_id), attrs


def _name_and_generics(ident: Ident, written: ast.Generics) -> tuple[Span, Span]:
    return ident.span, written.span if written.params else ident.span


def _note_opaque_definer(cx: Context, definer: DefId, written: list[ast.Attribute]) -> None:
    for attribute in written:
        if attribute.name != "define_opaque":
            continue
        try:
            listed = parse_meta(ParseContext(cx.run.db.sink, cx.run.edition), attribute).items
        except ParseError as problem:
            cx.emit(problem.diagnostic)
            continue
        for each in listed or ():
            path = ast.simple_path(each.span, *each.name.split("::"))
            alias, _ = paths.resolve(cx, None, path, resolution.TYPE)
            if isinstance(alias, DefId):
                cx.run.opaque_definers.setdefault(alias, []).append(definer)


# Functions, constants and aliases, wherever they stand


def _function(
    cx: Context, node: ast.Fn, impl_self: hir.Ty | None = None, foreign_abi: str | None = None
) -> hir.Item:
    rib, sig = cx.scopes.ribs[-1], node.sig
    is_foreign = foreign_abi is not None
    implied = types.Universal([], [])
    written = generics.lower_written(cx, node.generics, implied)
    decl = signatures.lower_fn_decl(cx, node, impl_self, None if is_foreign else implied)
    abi = foreign_abi if is_foreign else sig.abi
    item = hir.FnItem(
        *_header(cx, node, node.ident.span, sig.span),
        generics.with_implicit(written, rib, implied),
        decl,
        has_body=node.body is not None and not is_foreign,
        abi="Rust" if abi is None else abi,
        unsafe=sig.safety is not ast.Safety.SAFE if is_foreign else sig.safety is ast.Safety.UNSAFE,
        is_const=sig.is_const,
        is_async=sig.is_async,
        is_default=node.is_default,
        param_names=tuple([lazy.plain_name(param.pat) for param in sig.params]),
        child_count=cx.highest_child_count(),
    )
    if isinstance(node.body, ast.LazyBlock):
        lazy.keep_patterns(cx.run, item, sig.params)
    elif node.body is not None and not is_foreign:
        patterns = [param.pat for param in sig.params]
        if sig.variadic is not None:
            cx.emit(errors.unstable(sig.variadic.span, "definitions of C-variadic functions"))
        bodies.feed_body(cx.run, bodies.lower_fn_body(cx.run, cx.scopes, item, patterns, node.body))
    return item


def _constant(cx: Context, node: ast.Const) -> hir.Item:
    # An unnamed lifetime is `'static` only where there is no other that it could be.
    is_doubtful = cx.owner.kind is DefKind.ASSOC_CONST and bool(lifetimes_in_scope(cx.scopes))
    in_trait = cx.owner.container.kind is DefKind.TRAIT
    elision = lifetimes.MISSING if is_doubtful and in_trait else lifetimes.STATIC
    ty = types.lower_ty_with(cx, node.ty, "the types of constants", elision)
    if is_doubtful and not cx.run.is_library:
        for lifetime in visit.find_all(ty, hir.Lifetime):
            if lifetime.res is hir.LifetimeKind.STATIC and lifetime.elided:
                in_trait_impl = cx.scopes.current_trait is not None
                cx.emit(errors.elided_in_associated_const(lifetime.span, in_trait_impl))
    _initializer(cx, node.value)
    header = _header(cx, node, node.ident.span, node.ty.span)
    return hir.ConstItem(*header, hir.NO_GENERICS, ty, node.value is not None, node.is_default)


def _static(cx: Context, node: ast.Static, is_foreign: bool = False) -> hir.Item:
    elision = lifetimes.MISSING if is_foreign else lifetimes.STATIC
    ty = types.lower_ty_with(cx, node.ty, "the types of statics", elision)
    _initializer(cx, node.value)
    header = _header(cx, node, node.ident.span, node.ty.span)
    unsafe = is_foreign and node.safety is not ast.Safety.SAFE
    return hir.StaticItem(*header, ty, node.value is not None, node.mutable, unsafe)


def _initializer(cx: Context, value: ast.Expr | None) -> None:
    if value is not None:
        body_cx = Context(cx.run, cx.scopes, cx.owner, True, cx.highest_child_count())
        bodies.feed_body(cx.run, bodies.lower_constant_body(body_cx, value, RibKind.CONSTANT))


def _type_alias(cx: Context, node: ast.TypeAlias) -> hir.Item:
    written = generics.lower_written(cx, node.generics)
    if cx.owner.kind is DefKind.ASSOC_TYPE:
        in_impl = cx.owner.container.kind is DefKind.IMPL
        cx.elision = lifetimes.Refused.IN_ASSOCIATED_TYPE if in_impl else lifetimes.FORBIDDEN
    in_trait = cx.owner.container.kind is DefKind.TRAIT  # elsewhere, validation refuses bounds
    bounds = types.lower_bounds(cx, node.bounds if in_trait else [], "bounds")
    ty = None
    if node.ty is not None:
        ty = types.lower_ty(cx, node.ty, types.Existential(hir.OpaqueOrigin.ALIAS))
    elif cx.owner.kind is DefKind.TYPE_ALIAS or cx.owner.container.kind is DefKind.IMPL:
        ty = hir.ErrorTy(cx.new_id(), node.span)  # validation has reported it
    header = _header(cx, node, *_name_and_generics(node.ident, node.generics))
    return hir.TypeItem(*header, written, ty, bounds, node.is_default)


# Structs, unions and enums


def _adt(cx: Context, node: ast.Struct | ast.Union | ast.Enum) -> hir.Item:
    define_self(cx.scopes.ribs[-1], hir.SelfTyAlias(cx.owner))
    written = generics.lower_written(cx, node.generics)
    header = _header(cx, node, *_name_and_generics(node.ident, node.generics))
    if isinstance(node, ast.Enum):
        return hir.AdtItem(*header, written, tuple([_variant(cx, each) for each in node.variants]))
    shape = _SHAPES[node.shape] if isinstance(node, ast.Struct) else hir.VariantShape.STRUCT
    ctor = api.constructor_of(cx.run.resolver, cx.owner)
    only = hir.Variant(*header, shape, _fields(cx, node.fields), ctor)
    return hir.AdtItem(*header, written, (only,))


def _variant(cx: Context, node: ast.Variant) -> hir.Variant:
    header = _header(cx, node, node.ident.span, node.ident.span)
    def_id = header[0]
    fields = _fields(cx, node.fields)
    discriminant = None
    if node.discriminant is not None:
        role = hir.AnonConstRole.DISCRIMINANT
        discriminant = bodies.lower_anon_const(cx, node.discriminant.value, role, parent=def_id)
    ctor = api.constructor_of(cx.run.resolver, def_id)
    return hir.Variant(*header, _SHAPES[node.shape], fields, ctor, discriminant)


def _fields(cx: Context, fields: list[ast.FieldDef]) -> tuple[hir.FieldDef, ...]:
    lowered = []
    for field in fields:
        name = field.span if field.ident is None else field.ident.span
        ty = types.lower_ty(cx, field.ty, "the types of fields")
        lowered.append(hir.FieldDef(*_header(cx, field, name, field.span), ty))
    return tuple(lowered)


# Items that hold items


def _trait(cx: Context, node: ast.Trait | ast.TraitAlias) -> hir.Item:
    define_self(cx.scopes.ribs[-1], hir.SelfTyParam(cx.owner))
    written = generics.lower_written(cx, node.generics)
    supertraits = types.lower_bounds(cx, node.bounds, "bounds")
    name, end = _name_and_generics(node.ident, node.generics)
    header = _header(cx, node, name, node.bounds[-1].span if node.bounds else end)
    if isinstance(node, ast.TraitAlias):
        return hir.TraitItem(*header, written, supertraits, ())
    cx.scopes.current_trait = cx.owner
    members = _members(cx, node.items, None)
    return hir.TraitItem(
        *header, written, supertraits, members, node.unsafe, node.is_auto, node.is_const
    )


def _impl(cx: Context, node: ast.Impl) -> hir.Item:
    scopes = cx.scopes
    rib = scopes.ribs[-1]
    define_self(rib, hir.SelfTyAlias(cx.owner))
    written = generics.lower_written(cx, node.generics)
    cx.elision = lifetimes.Fresh(rib, allows_hidden=False)
    trait = None
    if node.trait is not None:
        trait = paths.lower_trait_path(cx, node.trait, resolution.TRAIT, "impl headers")
    scopes.push(RibKind.IMPL_SELF_TYPE)
    self_ty = types.lower_ty(cx, node.self_ty, "impl headers")
    scopes.pop()
    if trait is not None and isinstance(trait.res, DefId):
        scopes.current_trait = trait.res
    members = _members(cx, node.items, self_ty)
    if scopes.current_trait is not None and not cx.run.is_library:
        members = _members_of_trait(cx, node.items, scopes.current_trait)
    return hir.ImplItem(
        *_header(cx, node, node.self_ty.span, node.self_ty.span),
        generics.with_implicit(written, rib, types.Universal([], [])),
        trait,
        self_ty,
        members,
        node.unsafe,
        node.negative,
        node.is_const,
        node.is_default,
    )


def _members(cx: Context, nodes: Sequence[ast.Item], impl_self: hir.Ty | None) -> tuple[DefId, ...]:
    run, scopes = cx.run, cx.scopes
    scopes.member_prefix = prefix_finder(run, nodes, impl_self)
    members = []
    for node in nodes:
        if isinstance(node, ast.MacroItem):
            continue
        member_cx = Context(run, scopes, api.def_id_of(run.resolver, node))
        scopes.push(RibKind.MEMBER).item = node
        if type(node) is ast.Fn:
            run.add(_function(member_cx, node, impl_self))
        else:
            run.add(_RULES[type(node)](member_cx, node))
        scopes.pop()
        members.append(member_cx.owner)
    return tuple(members)


def _members_of_trait(cx: Context, nodes: Sequence[ast.Item], trait: DefId) -> tuple[DefId, ...]:
    """Reports, and leaves out, the items of an impl that its trait lacks or that are repeated."""
    wanted = {(each.kind, each.name) for each in declarations.trait_members(cx.run, trait)}
    kept: dict[tuple[DefKind, str], DefId] = {}
    for node in nodes:
        def_id = api.def_id_of(cx.run.resolver, node)
        key = (def_id.kind, def_id.name)
        if key in kept:
            cx.emit(errors.member_defined_twice(node.span, def_id.name))
        elif key in wanted:
            kept[key] = def_id
        elif any(name == def_id.name for _, name in wanted):
            cx.emit(errors.wrong_member_kind(node.span, def_id))
        else:
            cx.emit(errors.not_a_member(node.span, def_id, trait))
    return tuple(kept.values())


def _foreign_block(cx: Context, node: ast.ForeignMod) -> hir.Item:
    run, scopes = cx.run, cx.scopes
    members = []
    for member in node.items:
        member_cx = Context(run, scopes, api.def_id_of(run.resolver, member))
        scopes.push(RibKind.ITEM).item = member
        if isinstance(member, ast.Fn):
            run.add(_function(member_cx, member, foreign_abi=node.abi))
        elif isinstance(member, ast.Static):
            run.add(_static(member_cx, member, is_foreign=True))
        else:
            run.add(_RULES[type(member)](member_cx, member))
        scopes.pop()
        members.append(member_cx.owner)
    return hir.ForeignModItem(*_header(cx, node, node.span, node.span), node.abi, tuple(members))


def _module(cx: Context, node: ast.Mod) -> hir.Item:
    lower_module(cx.run, cx.owner, node.items)
    return hir.ModItem(*_header(cx, node, node.ident.span, node.ident.span))


_RULES: dict[type, Callable[[Context, Any], hir.Item]] = {
    ast.Fn: _function,
    ast.Const: _constant,
    ast.Static: _static,
    ast.TypeAlias: _type_alias,
    ast.Struct: _adt,
    ast.Union: _adt,
    ast.Enum: _adt,
    ast.Trait: _trait,
    ast.TraitAlias: _trait,
    ast.Impl: _impl,
    ast.ForeignMod: _foreign_block,
    ast.Mod: _module,
}
