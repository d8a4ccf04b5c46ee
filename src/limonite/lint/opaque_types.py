"""An `impl Trait` that promises callers more than is written: by an impl, or by inference."""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.lint.context import LintContext
from limonite.query import Db
from limonite.traits.api import elaborate, holds
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import replace, subst
from limonite.ty.predicates import ProjectionPredicate, TraitRef, TypeOutlives, unbind
from limonite.ty.regions import STATIC
from limonite.ty.term import HAS_OPAQUE, HAS_PROJECTION, Term
from limonite.typeck.collect.opaques import returned_opaques
from limonite.typeck.privacy.mentions import mentioned_by


def check_refinements(cx: LintContext) -> None:
    db = cx.db
    for item in cx.items:
        if type(item) is not hir.FnItem or not cx.is_in_trait_impl(item.def_id):
            continue
        trait_ref = queries.impl_header(db, item.def_id.container).trait_ref
        declared = trait_ref and queries.counterpart(db, item.def_id, trait_ref.def_id)
        if trait_ref is None or declared is None or not returned_opaques(db, declared.def_id):
            continue
        given = queries.refined_return_types(db, item.def_id)
        if any([_refines(db, item.def_id, ty, opaque) for opaque, ty in given.items()]):
            named = [trait_ref.def_id, *mentioned_by(db, trait_ref)]
            is_public = all([hir_queries.visibility(db, each) is None for each in named])
            lint = f"refining_impl_trait_{'reachable' if is_public else 'internal'}"
            message = "this return type tells callers more than the trait's `impl Trait` does"
            found = warning(lint, item.decl.output_span, message)
            cx.emit(found.help(f"if they are meant to rely on it, write `#[allow({lint})]`"))


def _refines(db: Db, method: DefId, given: t.Ty, declared: DefId) -> bool:
    if type(given) is not t.Opaque or given.def_id.container is not method:
        return True
    if not _promises(db, given.def_id) <= _promises(db, declared):
        return True
    return _captured(db, given.def_id) < _captured(db, declared)


def _promises(db: Db, opaque: DefId) -> set[object]:
    """The traits, associated types and `'static` that its bounds name or imply."""
    found: set[object] = set()
    for clause in map(unbind, elaborate(db, list(queries.item_bounds(db, opaque)))):
        if isinstance(clause, TraitRef | ProjectionPredicate):
            found.add(clause.def_id)
        elif type(clause) is TypeOutlives and clause.region is STATIC:
            found.add(STATIC)
    return found


def _captured(db: Db, opaque: DefId) -> int:
    """How many of its function's own lifetimes it captures, less those that there are."""
    function = opaque.container
    params = hir_queries.generics(db, function).params
    own = {each.def_id for each in params if each.def_id.kind is DefKind.LIFETIME_PARAM}
    return -len(own.difference(hir_queries.item_as(db, opaque, hir.OpaqueItem).lifetimes))


def check_hidden_bounds(cx: LintContext) -> None:
    """In `impl Trait<Assoc = Vec<impl Sized>>`, the `Vec` must meet the bounds of `Assoc`."""
    db = cx.db
    for item in cx.items:
        if type(item) is not hir.OpaqueItem or item.origin is not hir.OpaqueOrigin.RETURN:
            continue
        for clause in queries.item_bounds(db, item.def_id):
            if type(clause) is ProjectionPredicate and type(clause.term) is not t.Opaque:
                if clause.term.flags & HAS_OPAQUE and (
                    missing := _unmet_bound(db, item.def_id, clause)
                ):
                    span = item.span
                    message = f"nothing here says that `{clause.term}` is `{missing.def_id.name}`"
                    found = warning("opaque_hidden_inferred_bound", span, message)
                    cx.emit(found.note(f"`{clause.def_id.name}` is declared with that bound"))


def _unmet_bound(db: Db, opaque: DefId, clause: ProjectionPredicate) -> TraitRef | None:
    def resolved(part: Term) -> Term | None:
        return clause.term if part is clause.alias else None

    env = queries.param_env(db, opaque.container)
    for bound in queries.item_bounds(db, clause.def_id):
        if type(bound) is TraitRef:
            goal = replace(subst(bound, clause.alias_args), HAS_PROJECTION, resolved)
            if not goal.flags & HAS_PROJECTION and not holds(db, env, goal):
                return goal
    return None
