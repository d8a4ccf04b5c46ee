"""Whether the types and bounds in an item's signature can exist.

Invariant: each is checked in the item's own environment, at the span where it is written.
"""

from __future__ import annotations

from limonite.base.span import Span
from limonite.crates.api import has_feature
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.traits import api
from limonite.traits.fulfill import Cause, Fulfillment
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased, subst
from limonite.ty.predicates import Clause, ProjectionPredicate, TraitRef, unbind
from limonite.ty.term import HAS_ERROR, Term
from limonite.typeck.items import errors


def require(pending: Fulfillment, term: Term, span: Span) -> None:
    if term.escape:  # only its parts can be checked without choosing the bound regions
        for arg in term.args:
            require(pending, arg, span)
        return
    term = erase_regions(term)
    pending.add_well_formed(term, Cause(span))
    pending.normalize(term, Cause(span))


def _require_trait(pending: Fulfillment, ty: t.Ty, lang: str, cause: Cause) -> None:
    if (trait := hir_queries.find_lang_item(pending.infer.db, lang)) is not None:
        pending.add(TraitRef(trait, (erase_regions(ty),)), cause)


def check_bound(pending: Fulfillment, clause: Clause, span: Span) -> None:
    """A bound's arguments must satisfy its trait's own bounds."""
    predicate = unbind(clause)
    if type(predicate) is TraitRef:
        if predicate.def_id is not pending.infer.search.tables.sized:
            for bound in trait_bounds(pending.infer.db, predicate):
                if not bound.escape:
                    pending.add(erase_regions(bound), Cause(span, predicate.def_id))
    elif type(predicate) is ProjectionPredicate and not predicate.alias.escape:
        require(pending, predicate.alias, span)
    trait_args = (
        predicate.args if type(predicate) is TraitRef else getattr(predicate, "alias_args", ())
    )
    for arg in predicate.args:
        # A trait's argument that names a bound region is checked where the bound is used.
        if not arg.escape or arg not in trait_args:
            require(pending, arg, span)


def trait_bounds(db: Db, trait_ref: TraitRef) -> list[Clause]:
    bounds = queries.own_predicates(db, trait_ref.def_id)[:-1]  # the last is the trait itself
    return [subst(bound, trait_ref.args) for bound in bounds]


def check_function(pending: Fulfillment, item: hir.FnItem) -> None:
    db = pending.infer.db
    signature = erase_regions(instantiate_erased(queries.fn_sig(db, item.def_id)))
    for ty, written in zip(signature.inputs, item.decl.inputs):
        require(pending, ty, written.span)
    require(pending, signature.output, item.decl.output_span)
    if item.has_body and type(item.decl.output) is hir.OpaqueTy:
        cause = Cause(item.decl.output_span, note="what a function returns needs a known size")
        _require_trait(pending, signature.output, "sized", cause)
    if item.decl.self_kind is hir.SelfKind.EXPLICIT:
        _check_receiver(pending, item, signature.inputs[0])
    is_external = hir_queries.is_foreign(item.def_id) and signature.abi != "Rust"
    if is_external and not has_feature(db, item.def_id.crate, "simd_ffi"):
        spans = [*[written.span for written in item.decl.inputs], item.decl.output_span]
        for ty, span in zip((*signature.inputs, signature.output), spans):
            if type(ty) is t.Adt and queries.adt_def(db, ty.def_id).repr.simd:
                db.emit(errors.foreign_vector(span, ty))


def _check_receiver(pending: Fulfillment, method: hir.FnItem, receiver: t.Ty) -> None:
    infer = pending.infer
    db, env = infer.db, infer.env
    container = hir_queries.item(db, method.def_id.container)
    is_impl = isinstance(container, hir.ImplItem)
    self_ty = queries.type_of(db, container.def_id) if is_impl else t.SELF
    self_ty = queries.normalize_erasing(db, env, self_ty)
    span = method.decl.inputs[0].span
    inherited = queries.generics_of(db, method.def_id).parent_count
    target = hir_queries.find_lang_item(db, "deref_target")
    ty = queries.normalize_erasing(db, env, receiver)
    is_stable = True
    for _ in range(infer.search.tables.depth_limit):
        if (ty.flags | self_ty.flags) & HAS_ERROR:
            return
        if infer.can_unify(ty, self_ty):
            if not is_stable and not has_feature(db, db.local_crate, "arbitrary_self_types"):
                db.emit(errors.unstable_receiver(span, receiver))
            return
        if type(ty) is t.Param and ty.index >= inherited:
            db.emit(errors.generic_receiver(span, receiver))
            return
        is_stable = is_stable and api.implements(db, env, ty, "legacy_receiver")
        if type(ty) is t.Ref or type(ty) is t.RawPtr:
            ty = ty.pointee
        elif target is not None and api.implements(db, env, ty, "deref"):
            ty = queries.normalize_erasing(db, env, t.Projection(target, (ty,)))
        else:
            break
    db.emit(errors.invalid_receiver(span, receiver))


def check_value(pending: Fulfillment, item: hir.ConstItem | hir.StaticItem) -> None:
    ty = queries.type_of(pending.infer.db, item.def_id)
    span = item.ty.span
    require(pending, ty, span)
    if item.has_body or (isinstance(item, hir.StaticItem) and not _is_extern_type(pending, ty)):
        _require_trait(pending, ty, "sized", Cause(span, note="its value needs a known size"))
    if isinstance(item, hir.StaticItem) and is_shared(item):
        _require_trait(pending, ty, "sync", Cause(span, note="every thread shares a static"))


def is_shared(item: hir.StaticItem) -> bool:
    """Whether safe code on any thread can read it."""
    return item.has_body and not item.mutable and not item.attrs.has("thread_local")


def _is_extern_type(pending: Fulfillment, ty: t.Ty) -> bool:
    infer = pending.infer
    return type(api.struct_tail(infer.db, infer.env, erase_regions(ty))) is t.Foreign


def check_fields(pending: Fulfillment, item: hir.AdtItem) -> None:
    db = pending.infer.db
    adt = queries.adt_def(db, item.def_id)
    may_end_unsized = not adt.is_enum and not adt.is_union
    for variant in item.variants:
        for field in variant.fields:
            ty = queries.type_of(db, field.def_id)
            require(pending, ty, field.ty.span)
            is_tail = may_end_unsized and field is variant.fields[-1]
            if is_tail and adt.repr.pack is not None:  # it is moved to be aligned for its drop
                env = pending.infer.env
                is_tail = not queries.needs_drop(db, env, queries.normalize_erasing(db, env, ty))
            if not is_tail:
                note = "only the last field of a struct may be unsized"
                _require_trait(pending, ty, "sized", Cause(field.ty.span, note=note))
    for field in item.variants[0].fields if adt.is_union else ():
        if not _may_be_union_field(pending, queries.type_of(db, field.def_id)):
            db.emit(errors.union_field_needs_drop(field.span))
            break


def _may_be_union_field(pending: Fulfillment, ty: t.Ty) -> bool:
    db, env = pending.infer.db, pending.infer.env
    ty = queries.normalize_erasing(db, env, ty)
    if type(ty) is t.Tuple:
        return False not in [_may_be_union_field(pending, element) for element in ty.elements]
    if type(ty) is t.Array:
        return _may_be_union_field(pending, ty.element)
    if type(ty) is t.Adt and queries.adt_def(db, ty.def_id).lang == "manually_drop":
        return True
    return type(ty) is t.Ref or api.is_copy(db, env, ty)


def check_impl_header(pending: Fulfillment, item: hir.ImplItem) -> None:
    db = pending.infer.db
    header = queries.impl_header(db, item.def_id)
    require(pending, header.self_ty, item.self_ty.span)
    trait_ref = header.trait_ref
    if trait_ref is None or item.trait is None or header.negative:
        return
    # What the supertraits imply is checked too, or two impls could vouch for each other.
    for bound in api.elaborate(db, trait_bounds(db, trait_ref)):
        span = defining_span(db, item, trait_ref, unbind(bound))
        if span is None:
            is_about_self = unbind(bound).args[0] is header.self_ty
            span = item.self_ty.span if is_about_self else item.trait.span
        pending.add(erase_regions(bound), Cause(span, trait_ref.def_id))
    for arg in trait_ref.args[1:]:
        require(pending, arg, item.trait.span)


def defining_span(db: Db, impl: hir.ImplItem, trait_ref: TraitRef, bound: Term) -> Span | None:
    """Where the impl defines the associated type that a bound of its trait is about."""
    for part in (
        (bound.args[-1], bound.args[0]) if type(bound) is ProjectionPredicate else bound.args[:1]
    ):
        if type(part) is t.Projection and part.def_id.parent is trait_ref.def_id:
            if (defined := queries.counterpart(db, part.def_id, impl.def_id)) is not None:
                written = hir_queries.item_as(db, defined.def_id, hir.TypeItem).ty
                return None if written is None else written.span
    return None


def check_opaque_bounds(pending: Fulfillment, item: hir.OpaqueItem) -> None:
    for bound in queries.item_bounds(pending.infer.db, item.def_id):
        for arg in unbind(bound).args[1:]:
            require(pending, arg, item.span)
        if type(bound) is TraitRef:
            for needed in trait_bounds(pending.infer.db, bound):
                if unbind(needed).args[0] is not bound.self_ty:
                    pending.add(erase_regions(needed), Cause(item.span, bound.def_id))


def check_associated_type(pending: Fulfillment, item: hir.TypeItem) -> None:
    db = pending.infer.db
    if item.ty is not None:
        require(pending, queries.type_of(db, item.def_id), item.ty.span)
    if item.bounds:
        for bound in queries.item_bounds(db, item.def_id):
            check_bound(pending, bound, item.bounds[0].span)
