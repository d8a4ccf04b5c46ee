"""What advice needs to know of types and traits, the standard library's above all."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.crates.api import all_crates
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, query
from limonite.traits import api
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import generics_of
from limonite.ty.regions import ERASED
from limonite.typeck import stability
from limonite.typeck.body import deduce
from limonite.typeck.body.advice import edits
from limonite.typeck.body.context import BodyContext
from limonite.typeck.lower.arguments import named_parameter

STRING_SLICE = t.Ref(ERASED, t.STR, False)
# Each derivable trait, with those that deriving it needs.
_DERIVES = {
    "Clone": (),
    "Copy": ("Clone",),
    "Debug": (),
    "Default": (),
    "Hash": (),
    "PartialEq": (),
    "Eq": ("PartialEq",),
    "PartialOrd": ("PartialEq",),
    "Ord": ("PartialEq", "Eq", "PartialOrd"),
}
_PRELUDE = {*_DERIVES, "Send", "Sync", "Sized", "Iterator", "IntoIterator", "From", "Into"}
_PRELUDE -= {"Debug", "Hash"}


def known_name(cx: BodyContext, named: DefId | t.Ty) -> str | None:
    """The name by which the library marks a type or trait for diagnostics, such as "Option"."""
    if isinstance(named, t.Adt):
        named = named.def_id
    if not isinstance(named, DefId):
        return None
    attrs = hir_queries.attrs(cx.db, named)
    return attrs.text("rustc_diagnostic_item") or attrs.text("lang")


def peel(ty: t.Ty) -> t.Ty:
    while type(ty) is t.Ref:
        ty = ty.pointee
    return ty


def unwrapping(cx: BodyContext, ty: t.Ty) -> tuple[t.Ty, str, str] | None:
    """What a future, an `Option` or a `Result` holds; how to say so; and the edit to get at it."""
    if type(ty) is t.Opaque and (output := deduce.future_output(cx, ty)) is not None:
        return output, "await the future", "{}.await"
    wrapper = known_name(cx, ty)
    if wrapper not in ("Option", "Result") or not isinstance(ty.args[0], t.Ty):
        return None
    failure = "`None`" if wrapper == "Option" else "the error"
    if cx.returns is not None and known_name(cx, cx.infer.resolve(cx.returns.expected)) == wrapper:
        return ty.args[0], f"take the value out, and return {failure} to the caller", "{}?"
    return ty.args[0], f"take the value out, or panic on {failure}", '{}.expect("REASON")'


@query
def _trait_items_named(db: Db, name: str) -> list[DefId]:
    return [
        item
        for crate in reversed(all_crates(db))
        for item in hir_queries.crate_items(db, crate)
        if item.name == name and item.parent is not None and item.parent.kind is DefKind.TRAIT
    ]


def traits_declaring(cx: BodyContext, name: str, span: Span) -> list[DefId]:
    return [
        item.container
        for item in _trait_items_named(cx.db, name)
        if cx.can_see(item.container, span)
        and not stability.missing_feature(cx.db, cx.owner, item, span)
    ]


def may_implement(cx: BodyContext, ty: t.Ty, trait: DefId, *others: t.Ty) -> bool:
    """The trait's arguments that `others` does not give may be anything."""
    rest = cx.infer.fresh_args(trait)[1 + len(others) :]
    return api.may_hold(cx.infer, TraitRef(trait, (ty, *others, *rest)))


def has_trait_item(cx: BodyContext, ty: t.Ty, name: str, span: Span) -> bool:
    return any(may_implement(cx, ty, trait) for trait in traits_declaring(cx, name, span))


def public_path(cx: BodyContext, trait: DefId) -> str:
    """The library re-exports what its private modules define from the module around them."""
    is_local = trait.crate == cx.owner.crate
    names = [trait.name]
    module = trait.container
    while module.parent is not None:
        if is_local or hir_queries.visibility(cx.db, module) is None:
            names.append(module.name)
        module = module.parent
    in_std = module.name in ("core", "alloc") and "no_std" not in cx.crate.attributes
    return "::".join(["crate" if is_local else "std" if in_std else module.name, *names[::-1]])


def suggest_impl(cx: BodyContext, diagnostic: Diagnostic, goal: TraitRef) -> bool:
    """A bound on a type parameter, or a derive on one of the crate's types, that gives `goal`."""
    ty, trait = goal.self_ty, goal.def_id
    if type(ty) is t.Param and ty is not t.SELF:
        _suggest_bound(cx, diagnostic, ty, goal)
        return True
    is_derivable = trait.name in _DERIVES and trait.crate in cx.db.stored_crates
    if type(ty) is not t.Adt or ty.def_id.crate != cx.owner.crate or not is_derivable:
        return False
    if any(not cx.infer.can_unify(other, ty) for other in goal.args[1:]):
        return False
    implemented = [
        each.name for each in api.supertrait_ids(cx.db, trait) if may_implement(cx, ty, each)
    ]
    names = [name for name in (*_DERIVES[trait.name], trait.name) if name not in implemented]
    header = hir_queries.item(cx.db, ty.def_id).span
    text = f"derive `{trait.name}` for `{ty.def_id.name}`"
    edits.insert_above(diagnostic, text, header, f"#[derive({', '.join(names)})]")
    return True


def _suggest_bound(cx: BodyContext, diagnostic: Diagnostic, ty: t.Param, goal: TraitRef) -> None:
    trait = goal.def_id
    param = generics_of(cx.db, cx.owner).params[ty.index]
    bound = str(goal).removeprefix(f"{ty}: ").replace("<_>", "")
    if trait.name not in _PRELUDE and trait.container is not param.def_id.container.container:
        bound = public_path(cx, trait) + bound.removeprefix(trait.name)
    written = hir_queries.generic_param(cx.db, param.def_id)
    bounds = [
        each
        for predicate in hir_queries.generics(cx.db, param.def_id.container).predicates
        if isinstance(predicate, hir.BoundPredicate) and not predicate.binder
        if named_parameter(predicate.ty) is param.def_id
        for each in predicate.bounds
    ]
    text = f"require `{trait.name}` of `{ty}`"
    if written is None or written.span.ctxt.expansion is not None:
        diagnostic.help(f"{text}, with the bound `{ty}: {bound}`")
    elif known_name(cx, trait) == "sized":
        diagnostic.help(f"`{ty}` may be unsized: remove its `?Sized`, or put it behind a pointer")
    elif bounds:
        diagnostic.suggest(text, bounds[0].span.start(), f"{bound} + ")
    else:
        name = written.span
        end = name.lo + len(param.name)
        diagnostic.suggest(text, Span(name.file, end, end), f": {bound}")
