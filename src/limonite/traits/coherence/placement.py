"""The orphan rule, and where inherent impls may stand.

Invariant: each check returns whether the impl is in order, so that one that is not is left out of
the overlap check.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.crates.api import has_feature
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits.coherence import errors
from limonite.traits.orphan import first_input, is_local_type
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, walk
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import generics_of, normalize_erasing, param_env, trait_def
from limonite.ty.term import HAS_PROJECTION, HAS_TY_PARAM


def check_orphan(db: Db, impl: DefId, trait_ref: TraitRef) -> bool:
    trait = trait_ref.def_id
    span = def_span(db, impl)
    if trait.crate == impl.crate:
        return True
    first = first_input(db, trait_ref, lambda ty: type(ty) is t.Param or is_local_type(db, ty))
    if first is None:
        db.emit(errors.foreign_trait_for_foreign_type(span, trait))
        return False
    if type(first) is t.Param:
        param = generics_of(db, impl).params[first.index]
        db.emit(errors.uncovered_parameter(def_span(db, param.def_id), param.name))
        return False
    _check_projections(db, impl, trait_ref)
    ty = trait_ref.self_ty
    if trait_def(db, trait).is_auto:
        if type(ty) not in (t.Adt, t.Foreign) or ty.head.crate != impl.crate:
            db.emit(errors.auto_trait_for_foreign_type(span, trait, ty))
            return False
    return True


def _check_projections(db: Db, impl: DefId, trait_ref: TraitRef) -> None:
    """One before the first local type may turn out to be the very parameter that it mentions."""
    if trait_ref.flags & HAS_PROJECTION:
        normal = normalize_erasing(db, param_env(db, impl), erase_regions(trait_ref))
        first = first_input(
            db, normal, lambda ty: type(ty) in (t.Param, t.Projection) or is_local_type(db, ty)
        )
        if isinstance(first, t.Param | t.Projection):
            for part in walk(first, HAS_TY_PARAM):
                if type(part) is t.Param:
                    span = def_span(db, generics_of(db, impl).params[part.index].def_id)
                    db.emit(errors.covered_only_by_projection(span, part.name))


def check_inherent(db: Db, impl: DefId, ty: t.Ty) -> bool:
    span = def_span(db, impl)
    if is_local_type(db, ty) or has_feature(db, impl.crate, "rustc_attrs"):
        return True
    if type(ty) is t.Dynamic and ty.principal is None:
        db.emit(errors.inherent_impl_on_auto_object(span))
    elif type(ty) in (t.Adt, t.Foreign, t.Dynamic):
        db.emit(errors.inherent_impl_elsewhere(span, ty))
    elif type(ty) in (t.Param, t.Projection, t.Opaque):
        db.emit(errors.inherent_impl_without_type(span, ty))
    else:
        db.emit(errors.inherent_impl_on_primitive(span, ty))
    return False
