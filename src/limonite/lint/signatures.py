"""Declarations that say something pointless: `Drop` bounds, and parameters that cannot work."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir.queries import find_lang_item, is_foreign
from limonite.lint.context import LintContext, is_written
from limonite.syntax import ast
from limonite.traits.api import requires_sized_self, supertrait_ids
from limonite.ty.queries import generics_of, items_by_name

_ASSOCIATED = (DefKind.ASSOC_FN, DefKind.ASSOC_TYPE, DefKind.ASSOC_CONST)


def check_trait_parameters(cx: LintContext) -> None:
    for trait in cx.syntax.of(ast.Trait):
        for method in trait.items:
            if type(method) is ast.Fn:
                for param in method.sig.params:
                    _check_parameter(cx, method, param.pat)


def _check_parameter(cx: LintContext, method: ast.Fn, pattern: ast.Pat) -> None:
    span = pattern.span
    if type(pattern) is ast.IdentPat and pattern.mutable and method.body is None:
        message = "`mut` means nothing in a function without a body"
        found = warning("patterns_in_fns_without_body", span, message)
        cx.emit(found.suggest("remove it", span, pattern.ident.name))
    elif type(pattern) is ast.WildPat and is_written(span) and span.snippet() != "_":
        found = warning("anonymous_parameters", span, "from edition 2018 on, this needs a name")
        cx.emit(found.fix("give it one", span.start(), "_: "))


def check_bounds(cx: LintContext) -> None:
    drop = find_lang_item(cx.db, "drop")
    advice = "a type can need dropping without implementing `Drop`; see `std::mem::needs_drop`"
    for item in cx.items:
        for bound in _bounds(item):
            if type(bound) is hir.TraitBound and bound.path.res is drop:
                found = warning("drop_bounds", bound.span, "a `Drop` bound is of no use")
                cx.emit(found.note(advice))
    for ty in cx.written(hir.DynTy):
        for bound in ty.bounds:
            if bound.path.res is drop:
                found = warning("dyn_drop", bound.span, "`dyn Drop` is of no use")
                cx.emit(found.note("every trait object drops its value"))
            elif isinstance(trait := bound.path.res, DefId) and (
                args := bound.path.segments[-1].args
            ):
                for constraint in args.constraints:
                    _check_constraint(cx, trait, constraint)


def _check_constraint(cx: LintContext, trait: DefId, constraint: hir.Constraint) -> None:
    for each in supertrait_ids(cx.db, trait):
        for item in items_by_name(cx.db, each).get(constraint.name, ()):
            if item.def_id.kind is DefKind.ASSOC_TYPE and requires_sized_self(cx.db, item.def_id):
                message = f"a trait object has no `{item.name}`, since that needs `Self: Sized`"
                cx.emit(warning("unused_associated_type_bounds", constraint.span, message))


def _bounds(item: hir.Item) -> list[hir.Bound]:
    """Not those of a returned `impl Trait`, where `impl Drop` is a way to name a guard."""
    if not isinstance(item, hir.GenericDefinition) or item.def_id.kind in _ASSOCIATED:
        return []
    bounds = list(item.supertraits) if type(item) is hir.TraitItem else []
    for predicate in item.generics.predicates:
        if type(predicate) is hir.BoundPredicate:
            bounds += predicate.bounds
    return bounds


def _has_own_symbol(item: hir.FnItem) -> bool:
    return item.attrs.has("no_mangle") or item.attrs.has("export_name")


def check_symbols(cx: LintContext) -> None:
    for item in cx.items:
        if type(item) is hir.FnItem and _has_own_symbol(item) and not is_foreign(item.def_id):
            params = generics_of(cx.db, item.def_id).params
            if any([param.def_id.kind is not DefKind.LIFETIME_PARAM for param in params]):
                message = "a generic function has many instances, so its name must be mangled"
                cx.emit(warning("no_mangle_generic_items", item.span, message))
