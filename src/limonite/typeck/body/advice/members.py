"""Advice on a method, associated item or field that is not there."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, Span
from limonite.hir import impls
from limonite.hir import nodes as hir
from limonite.hir.queries import crate_items, find_lang_item
from limonite.hir.visit import children, find_all
from limonite.query.engine import def_span
from limonite.traits import api
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import adt_def, associated_items
from limonite.ty.regions import ERASED
from limonite.typeck.body import candidates
from limonite.typeck.body.advice import edits, library
from limonite.typeck.body.autoderef import Autoderef
from limonite.typeck.body.context import BodyContext
from limonite.typeck.wording import listed, suggest_similar

_SHOWN = 6


def suggest_field(diagnostic: Diagnostic, name: Ident, fields: list[str]) -> Diagnostic:
    if fields and not suggest_similar(diagnostic, name.name, name.span, fields):
        more = " and others" * (len(fields) > _SHOWN)
        diagnostic.note(f"its fields are {listed(fields[:_SHOWN])}{more}")
    return diagnostic


def for_field(cx: BodyContext, diagnostic: Diagnostic, node: hir.Field, ty: t.Ty) -> Diagnostic:
    name = node.name
    if type(ty) is t.RawPtr and name.name in _visible_fields(cx, ty.pointee, name.span):
        edits.rewrite(diagnostic, "a raw pointer is not followed by itself", node.base, "(*{})")
    elif (inner := library.unwrapping(cx, ty)) and name.name in _visible_fields(
        cx, inner[0], name.span
    ):
        edits.rewrite(diagnostic, inner[1], node.base, inner[2])
    elif isinstance(library.peel(ty), t.Array | t.Slice) and name.name.isdecimal():
        dotted = Span(name.span.file, node.base.span.hi, name.span.hi)
        diagnostic.suggest("index it with brackets", dotted, f"[{name.name}]")
    else:
        suggest_field(diagnostic, name, _visible_fields(cx, ty, name.span))
    return diagnostic


def _visible_fields(cx: BodyContext, ty: t.Ty, span: Span) -> list[str]:
    ty = library.peel(ty)
    if type(ty) is not t.Adt or ty.def_id.kind is DefKind.ENUM:
        return []
    fields = adt_def(cx.db, ty.def_id).variants[0].fields
    return [field.name for field in fields if cx.can_see(field.def_id, span)]


def _method_call_at(cx: BodyContext, name: Ident) -> hir.MethodCall | None:
    calls = find_all(cx.body, hir.MethodCall)
    return next((call for call in calls if call.segment.span is name.span), None)


def range_ending_in(cx: BodyContext, name: Ident) -> Span | None:
    """The `0..n` of `0..n.rev()`, where the method was meant for all of it."""
    call = _method_call_at(cx, name)
    outer = None if call is None else edits.parent_of(cx, call)
    if isinstance(outer, hir.ExprField):
        outer = edits.parent_of(cx, outer)
    if call is None or not isinstance(outer, hir.StructExpr | hir.Call):
        return None
    last = children(outer)[-1]
    if not outer.span.is_desugaring("range") or getattr(last, "value", last) is not call:
        return None
    traits = library.traits_declaring(cx, name.name, name.span)
    bounds = Span(outer.span.file, outer.span.lo, call.receiver.span.hi)
    return bounds if any(library.known_name(cx, each) == "Iterator" for each in traits) else None


def for_item(
    cx: BodyContext,
    diagnostic: Diagnostic,
    receivers: list[t.Ty],
    name: Ident,
    in_scope: tuple[DefId, ...],
) -> Diagnostic:
    """`receivers` is the type that was searched, and those that it dereferences to."""
    call = _method_call_at(cx, name)
    for ty in receivers:
        if call is not None and name.name in _visible_fields(cx, ty, name.span):
            field = f"{call.receiver.span.snippet()}.{name.name}"
            return diagnostic.help(
                f"it is a field: write `{field}`, or to call it, `({field})(..)`"
            )
        if any(it.receiver is None for it in candidates.inherent(cx.db, cx.env, ty, name.name)):
            return diagnostic.help(
                f"it takes no `self`, so it is called as `{ty}::{name.name}(..)`"
            )
    traits = library.traits_declaring(cx, name.name, name.span)
    if _suggest_import(cx, diagnostic, receivers, [it for it in traits if it not in in_scope]):
        return diagnostic
    if suggest_other_receiver(cx, diagnostic, name, receivers[0]):
        return diagnostic
    if traits and _suggest_trait(cx, diagnostic, library.peel(receivers[0]), traits[0]):
        return diagnostic
    if not suggest_similar(diagnostic, name.name, name.span, _names(cx, receivers, name.span)):
        for trait in traits[:2]:
            diagnostic.note(f"the trait `{trait.name}` has it, but `{receivers[0]}` lacks that")
    return diagnostic


def _suggest_import(
    cx: BodyContext, diagnostic: Diagnostic, receivers: list[t.Ty], traits: list[DefId]
) -> bool:
    borrowed = [t.Ref(ERASED, ty, False) for ty in receivers]
    implemented = [
        trait
        for trait in traits
        if any(library.may_implement(cx, ty, trait) for ty in receivers + borrowed)
    ]
    item = cx.owner
    while item.container.kind is not DefKind.MOD:
        item = item.container
    for trait in implemented[:_SHOWN]:
        text = f"the trait `{trait.name}` has it, but is not in scope"
        line = f"use {library.public_path(cx, trait)};"
        edits.insert_above(diagnostic, text, def_span(cx.db, item), line)
    return bool(implemented)


def suggest_other_receiver(cx: BodyContext, diagnostic: Diagnostic, name: Ident, ty: t.Ty) -> bool:
    call = _method_call_at(cx, name)
    if call is None:
        return False
    segment, traits = call.segment, library.traits_declaring(cx, name.name, name.span)
    inner = library.unwrapping(cx, ty)
    if inner is not None and _has_method(cx, inner[0], segment, traits):
        return edits.rewrite(diagnostic, inner[1], call.receiver, inner[2])
    if any(library.known_name(cx, trait) == "Iterator" for trait in traits):
        if library.has_trait_item(cx, ty, "into_iter", segment.span):
            text = "it is a method of iterators, so make one first"
            return edits.rewrite(diagnostic, text, call.receiver, "{}.into_iter()")
    return False


def _has_method(cx: BodyContext, ty: t.Ty, segment: hir.PathSegment, traits: list[DefId]) -> bool:
    if type(ty) is t.TyVar:
        return False
    mark = cx.infer.snapshot()
    chain = Autoderef(cx, ty, segment.span)
    while not (found := candidates.inherent(cx.db, cx.env, chain.ty, segment.name)):
        if not chain.advance():
            break
    cx.infer.rollback(mark)
    return bool(found) or any(library.may_implement(cx, ty, trait) for trait in traits)


def _suggest_trait(cx: BodyContext, diagnostic: Diagnostic, ty: t.Ty, trait: DefId) -> bool:
    goal = TraitRef(trait, (ty, *cx.infer.fresh_args(trait)[1:]))
    return library.suggest_impl(cx, diagnostic, goal)


def _names(cx: BodyContext, receivers: list[t.Ty], span: Span) -> list[str]:
    """Those of the types' own items, of the crate's traits, and of `Iterator`."""
    traits = [each for each in crate_items(cx.db, cx.owner.crate) if each.kind is DefKind.TRAIT]
    traits += filter(None, [find_lang_item(cx.db, "iterator")])
    names = [
        item.name
        for trait in traits
        if any(library.may_implement(cx, ty, trait) for ty in receivers)
        for item in associated_items(cx.db, trait)
    ]
    for ty in receivers:
        if type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM:
            names += [variant.name for variant in adt_def(cx.db, ty.def_id).variants]
        key = api.self_key(ty)
        for impl in () if key is None else impls.inherent_impls(cx.db, key):
            items = associated_items(cx.db, impl)
            names += [item.name for item in items if cx.can_see(item.def_id, span)]
    return names
