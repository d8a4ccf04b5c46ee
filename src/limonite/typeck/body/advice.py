"""Help for a method, associated item or field that is not there.

Invariant: this runs only for an error, so it may read as many items as it likes.
"""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.crates.api import all_crates
from limonite.hir import impls
from limonite.hir.queries import crate_items, visibility
from limonite.traits import api
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import adt_def, associated_items
from limonite.ty.regions import ERASED
from limonite.typeck.body import candidates, stability
from limonite.typeck.body.context import BodyContext

_SIMILARITY = 0.7
_SHOWN = 6


def similar_name(diagnostic: Diagnostic, name: str, span: Span, names: Iterable[str]) -> bool:
    close = get_close_matches(name, [each for each in names if each != name], 1, _SIMILARITY)
    for match in close:
        diagnostic.suggest(f"there is a similar name, `{match}`", span, match)
    return bool(close)


def for_field(diagnostic: Diagnostic, name: str, span: Span, fields: list[str]) -> Diagnostic:
    if fields and not similar_name(diagnostic, name, span, fields):
        listed = ", ".join(f"`{each}`" for each in fields[:_SHOWN])
        diagnostic.note(f"its fields are {listed}{' and others' * (len(fields) > _SHOWN)}")
    return diagnostic


def visible_fields(cx: BodyContext, ty: t.Ty, span: Span) -> list[str]:
    while type(ty) is t.Ref:
        ty = ty.pointee
    if type(ty) is not t.Adt or ty.def_id.kind is DefKind.ENUM:
        return []
    fields = adt_def(cx.db, ty.def_id).variants[0].fields
    return [field.name for field in fields if cx.can_see(field.def_id, span)]


def for_item(
    cx: BodyContext, diagnostic: Diagnostic, receivers: list[t.Ty], name: str, span: Span
) -> Diagnostic:
    """`receivers` is the type that was searched, and those that it dereferences to."""
    for ty in receivers:
        if name in visible_fields(cx, ty, span):
            return diagnostic.help(f"`{name}` is a field; to call it, write `(value.{name})(..)`")
        if any(each.receiver is None for each in candidates.inherent(cx.db, cx.env, ty, name)):
            return diagnostic.help(f"it takes no `self`, so it is called as `{ty}::{name}(..)`")
    traits = traits_declaring(cx, name, span)
    implemented = [trait for trait in traits if _is_implemented(cx, trait, receivers)]
    for trait in implemented[:_SHOWN]:
        diagnostic.help(f"a trait that is not in scope has it: `use {_public_path(cx, trait)};`")
    if not implemented and not similar_name(diagnostic, name, span, _names(cx, receivers, span)):
        for trait in traits[:2]:
            diagnostic.note(
                f"the trait `{trait.name}` has it, but `{receivers[0]}` lacks that trait"
            )
    return diagnostic


def traits_declaring(cx: BodyContext, name: str, span: Span) -> list[DefId]:
    return [
        item.container
        for crate in reversed(all_crates(cx.db))
        for item in crate_items(cx.db, crate)
        if item.name == name and item.parent is not None and item.parent.kind is DefKind.TRAIT
        if cx.can_see(item.container, span) and not stability.missing_feature(cx, item, span)
    ]


def _is_implemented(cx: BodyContext, trait: DefId, receivers: list[t.Ty]) -> bool:
    others = cx.infer.fresh_args(trait)[1:]
    return any(
        api.may_hold(cx.infer, TraitRef(trait, (self_ty, *others)))
        for ty in receivers
        for self_ty in (ty, t.Ref(ERASED, ty, False))
    )


def _public_path(cx: BodyContext, trait: DefId) -> str:
    """The library re-exports what its private modules define from the module around them."""
    is_local = trait.crate == cx.owner.crate
    names = [trait.name]
    module = trait.container
    while module.parent is not None:
        if is_local or visibility(cx.db, module) is None:
            names.append(module.name)
        module = module.parent
    in_std = module.name in ("core", "alloc") and "no_std" not in cx.crate.attributes
    return "::".join(["crate" if is_local else "std" if in_std else module.name, *names[::-1]])


def _names(cx: BodyContext, receivers: list[t.Ty], span: Span) -> list[str]:
    names = []
    for ty in receivers:
        if type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM:
            names += [variant.name for variant in adt_def(cx.db, ty.def_id).variants]
        key = api.self_key(ty)
        for impl in () if key is None else impls.inherent_impls(cx.db, key):
            names += [
                it.name for it in associated_items(cx.db, impl) if cx.can_see(it.def_id, span)
            ]
    return names
