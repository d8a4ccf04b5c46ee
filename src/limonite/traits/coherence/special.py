"""The extra rules for impls of the traits that the language knows.

Invariant: drop glue and moves rely on these: a `Drop` impl covers every instance of its type, and
a `Copy` type has no destructor at any depth.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.crates.api import has_feature
from limonite.hir import nodes as hir
from limonite.hir.queries import attrs, item_as
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits import api
from limonite.traits.builtin.callables import FN_KINDS
from limonite.traits.clauses import goals_of
from limonite.traits.coherence import errors
from limonite.traits.environment import environment_of
from limonite.traits.infer import InferCtx
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst
from limonite.ty.predicates import TraitRef
from limonite.ty.term import HAS_PARAM


def check_trait_impl(db: Db, impl: DefId, trait_ref: TraitRef) -> bool:
    """Returns whether the trait may be implemented at all."""
    trait = queries.trait_def(db, trait_ref.def_id)
    span = def_span(db, impl)
    ty = trait_ref.self_ty
    if attrs(db, trait.def_id).has("rustc_deny_explicit_impl"):
        db.emit(errors.compiler_implemented(span, trait.def_id, trait.lang))
        return False
    if trait.lang in FN_KINDS and not has_feature(db, impl.crate, "unboxed_closures"):
        db.emit(errors.manual_call_impl(span, trait.def_id))
    if type(ty) is t.Dynamic and ty.principal is not None:
        principal = ty.principal.value.def_id
        if trait.def_id in api.supertrait_ids(db, principal) and api.is_dyn_compatible(
            db, principal
        ):
            db.emit(errors.object_implements_itself(span, ty, trait.def_id))
    if not queries.impl_header(db, impl).negative:
        _check_unsafety(db, impl, trait.def_id)
        if trait.lang == "drop":
            _check_drop(db, impl, ty)
        elif trait.lang == "copy":
            _check_copy(db, impl, ty)
    return True


def _check_unsafety(db: Db, impl: DefId, trait: DefId) -> None:
    span = def_span(db, impl)
    is_unsafe = queries.impl_header(db, impl).is_unsafe
    dangles = any(param.may_dangle for param in queries.generics_of(db, impl).params)
    if queries.trait_def(db, trait).is_unsafe:
        if not is_unsafe:
            db.emit(errors.missing_unsafe(span, trait))
    elif dangles and not is_unsafe:
        db.emit(errors.may_dangle_needs_unsafe(span))
    elif is_unsafe and not dangles:
        db.emit(errors.needless_unsafe(span, trait))


def _check_drop(db: Db, impl: DefId, ty: t.Ty) -> None:
    if type(ty) is not t.Adt or ty.def_id.crate != impl.crate:
        db.emit(errors.drop_for_non_adt(item_as(db, impl, hir.ImplItem).self_ty.span))
        return
    all_parameters = all(arg.own_flags & HAS_PARAM for arg in ty.args)
    if not all_parameters or len(set(ty.args)) != len(ty.args):
        db.emit(errors.specialized_drop(def_span(db, impl), ty))
        return
    env = environment_of(db, impl, [subst(clause, ty.args) for clause in goals_of(db, ty.def_id)])
    infer = InferCtx(db, env)
    # A parameter that the type does not name is whatever one of the bounds makes it.
    args = tuple(
        erase_regions(param.as_term()) if param.as_term() in ty.args else infer.new_arg(param.kind)
        for param in queries.generics_of(db, impl).params
    )
    bounds = queries.own_predicates(db, impl)
    for bound, span in zip(bounds, queries.predicate_spans(db, impl)):
        if api.try_prove(infer, [infer.apply(bound, args)]) is None:
            db.emit(errors.drop_with_extra_bound(span, bound))


def _check_copy(db: Db, impl: DefId, ty: t.Ty) -> None:
    span = item_as(db, impl, hir.ImplItem).self_ty.span
    env = queries.param_env(db, impl)
    ty = queries.normalize_erasing(db, env, erase_regions(ty))
    if type(ty) is not t.Adt:
        is_primitive = type(ty) in (t.Int, t.Float, t.Bool, t.Char, t.RawPtr, t.Never, t.Array)
        if not is_primitive and not (type(ty) is t.Ref and not ty.mutable):
            db.emit(errors.copy_for_non_adt(span))
        return
    others = [
        def_span(db, field.def_id)
        for variant in queries.adt_def(db, ty.def_id).variants
        for field, field_ty in zip(variant.fields, queries.field_types(db, env, ty, variant.index))
        if not api.is_copy(db, env, field_ty)
    ]
    if others:
        db.emit(errors.copy_with_other_fields(span, ty, others))
    elif queries.destructor(db, ty.def_id) is not None:
        db.emit(errors.copy_with_destructor(span, ty))
