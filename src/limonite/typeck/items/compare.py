"""Whether an impl supplies what its trait declares.

Invariant: an impl that passes can stand in for the trait at any call, up to regions, which are
the borrow checker's to compare.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import item_as
from limonite.query import Db, query
from limonite.query.engine import def_span
from limonite.traits import api, specialize
from limonite.traits.clauses import goals_of, is_outlives
from limonite.traits.environment import environment_of
from limonite.traits.fulfill import Cause, Fulfillment
from limonite.traits.infer import InferCtx
from limonite.traits.outlives import requirements
from limonite.ty import queries
from limonite.ty.fold import erase_regions, instantiate_erased, replace, subst, walk
from limonite.ty.generics import GenericParam, ParamKind
from limonite.ty.items import AssocItem
from limonite.ty.predicates import Clause, ProjectionPredicate, TraitRef, unbind
from limonite.ty.regions import ERASED
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, HAS_INFER, HAS_PROJECTION, Args
from limonite.ty.types import ERROR_TYPE, Dynamic, Projection, Slice, Str
from limonite.typeck import stability
from limonite.typeck.collect.opaques import returned_opaques
from limonite.typeck.items import errors


def check_complete(db: Db, impl: DefId, trait_ref: TraitRef) -> None:
    missing = [
        item
        for item in queries.associated_items(db, trait_ref.def_id)
        if not item.has_value and queries.counterpart(db, item.def_id, impl) is None
    ]
    if not missing:
        return
    infer = InferCtx(db, queries.param_env(db, impl))
    names = [item.name for item in missing if not _may_omit(infer, impl, trait_ref, item.def_id)]
    if names:
        db.emit(errors.missing_items(def_span(db, impl), trait_ref.def_id, names))


def _may_omit(infer: InferCtx, impl: DefId, trait_ref: TraitRef, item: DefId) -> bool:
    db = infer.db
    goal = queries.normalize_erasing(db, infer.env, erase_regions(trait_ref))
    is_unsized = type(api.struct_tail(db, infer.env, goal.self_ty)) in (Str, Slice, Dynamic)
    if is_unsized and api.requires_sized_self(db, item):
        return True
    if not specialize.may_specialize(db, impl):
        return False
    inherited = specialize.defining_impl(infer, goal, item)
    return item_as(db, impl, hir.ImplItem).is_default or bool(inherited and inherited[1])


@query
def repeats_declaration(db: Db, item: DefId) -> bool:
    """Whether it is an impl's method with just the signature and the bounds that its trait gives.

    It then fits the trait. And its types exist: the trait has shown that for any arguments that
    meet the trait's bounds, and the impl's header and associated types are shown to meet them.
    """
    if item.kind is not DefKind.ASSOC_FN or item.container.kind is not DefKind.IMPL:
        return False
    header = queries.impl_header(db, item.container)
    if header.trait_ref is None or header.negative:
        return False
    if header.trait_ref.flags & HAS_ALIAS:  # the header's regions are checked once it is normalised
        return False
    counterpart = queries.counterpart(db, item, header.trait_ref.def_id)
    if counterpart is None or _own_kinds(db, item) != _own_kinds(db, counterpart.def_id):
        return False
    declared, args = counterpart.def_id, trait_args(db, item, header.trait_ref)
    signature = queries.fn_sig(db, declared)
    if queries.fn_sig(db, item) is not subst(signature, args):
        return False
    promised = {subst(clause, args) for clause in queries.own_predicates(db, declared)}
    if promised != set(queries.own_predicates(db, item)):
        return False
    return not signature.flags & HAS_ALIAS or _has_plain_aliases(db, declared)


def _own_kinds(db: Db, item: DefId) -> list[ParamKind]:
    return [param.kind for param in queries.generics_of(db, item).own_params]


@query
def _has_plain_aliases(db: Db, method: DefId) -> bool:
    """A part that normalises away is not checked with the method that declares it. And what an
    alias implies there, an impl has to prove, since for it the alias is gone."""
    for part in walk(queries.liberated_signature(db, method), HAS_PROJECTION):
        if type(part) is Projection:
            if queries.own_predicates(db, part.def_id) or requirements(db, part):
                return False
    signature = erase_regions(queries.fn_sig(db, method))
    return queries.normalize_erasing(db, queries.param_env(db, method), signature) is signature


def trait_args(db: Db, item: DefId, trait_ref: TraitRef) -> Args:
    """For the trait's item that an impl's `item` stands for."""
    generics = queries.generics_of(db, item)
    return trait_ref.args + generics.identity[generics.parent_count :]


def compare_item(db: Db, item: DefId, trait_ref: TraitRef) -> None:
    declared = queries.counterpart(db, item, trait_ref.def_id)
    defined = queries.counterpart(db, item, item.container)
    if declared is None or defined is None or defined.def_id is not item:
        return  # name resolution reports an item that is not the trait's, or is there twice
    stability.check_use(db, item, declared.def_id, def_span(db, item))
    if (mismatch := _shape_mismatch(db, declared, defined)) is not None:
        db.emit(mismatch)
        return
    if repeats_declaration(db, item):
        return
    args = tuple([erase_regions(arg) for arg in trait_args(db, item, trait_ref)])
    # The impl's item is checked knowing only what the trait's callers promise.
    promised = [subst(clause, args) for clause in queries.own_predicates(db, declared.def_id)]
    env = environment_of(db, item, [*goals_of(db, item.container), *promised])
    pending = Fulfillment(InferCtx(db, env))
    for bound, span in zip(queries.own_predicates(db, item), queries.predicate_spans(db, item)):
        if type(unbind(bound)) is ProjectionPredicate:
            pending.add(erase_regions(bound), Cause(span))
        elif not is_outlives(bound) and not api.holds(db, env, bound):
            db.emit(errors.stricter_bound(span, bound))
            return
    if item.kind is DefKind.ASSOC_FN:
        _compare_signatures(pending, declared.def_id, item, args)
    elif item.kind is DefKind.ASSOC_CONST:
        _compare_const_types(pending, declared.def_id, item, args)
    elif not defined.is_default and (written := item_as(db, item, hir.TypeItem).ty) is not None:
        own = Fulfillment(InferCtx(db, queries.param_env(db, item)))
        for bound in bounds_on_value(db, declared.def_id, args, item):
            own.add(erase_regions(bound), Cause(written.span, declared.def_id))
        own.finish(tainted=True)
        _check_clauses_end(db, declared.def_id, written.span)
    pending.finish(tainted=True)


def bounds_on_value(db: Db, declared: DefId, args: Args, defined: DefId) -> list[Clause]:
    """An associated type's bounds, said of the type that an impl gives it."""
    alias, value = Projection(declared, args), queries.type_of(db, defined)
    bounds = [
        replace(subst(bound, args), HAS_PROJECTION, lambda part: value if part is alias else None)
        for bound in queries.item_bounds(db, declared)
    ]
    # The alias is that type only where the trait's where clauses hold.
    return bounds and bounds + [subst(each, args) for each in queries.own_predicates(db, declared)]


def _check_clauses_end(db: Db, declared: DefId, span: Span) -> None:
    """An impl's type is used only once the where clauses hold, so they cannot be about it."""
    itself = Projection(declared, queries.generics_of(db, declared).identity)
    clauses = zip(queries.own_predicates(db, declared), queries.predicate_spans(db, declared))
    for clause, clause_span in clauses:
        if type(clause) is TraitRef and itself in walk(clause):
            db.emit(errors.clause_needs_itself(span, declared.name, clause_span))
            return


def _shape_mismatch(db: Db, declared: AssocItem, defined: AssocItem) -> Diagnostic | None:
    name, item = defined.name, defined.def_id
    span = def_span(db, item)
    if declared.has_self != defined.has_self:
        return errors.self_mismatch(span, name, defined.has_self)
    expected, found = _typed_params(db, declared.def_id), _typed_params(db, item)
    if len(expected) != len(found):
        span = def_span(db, found[0].def_id) if found else span
        return errors.generic_count_mismatch(span, name, len(expected), len(found))
    for wanted, param in zip(expected, found):
        if wanted.kind is not param.kind or (
            param.kind is ParamKind.CONST
            and queries.type_of(db, wanted.def_id) is not queries.type_of(db, param.def_id)
        ):
            return errors.generic_kind_mismatch(def_span(db, param.def_id), name)
        if wanted.synthetic != param.synthetic:
            return errors.impl_trait_mismatch(def_span(db, param.def_id), name)
    if item.kind is DefKind.ASSOC_FN:
        counts = [len(queries.fn_sig(db, each).value.inputs) for each in (declared.def_id, item)]
        if counts[0] != counts[1]:
            inputs = item_as(db, item, hir.FnItem).decl.inputs
            return errors.input_count_mismatch(inputs[0].span if inputs else span, name, *counts)
    if len({len(queries.generics_of(db, each).own_params) for each in (declared.def_id, item)}) > 1:
        return errors.lifetime_count_mismatch(span, name)
    return None


def _typed_params(db: Db, item: DefId) -> list[GenericParam]:
    params = queries.generics_of(db, item).own_params
    return [param for param in params if param.kind is not ParamKind.LIFETIME]


def _compare_signatures(pending: Fulfillment, declared: DefId, method: DefId, args: Args) -> None:
    infer = pending.infer
    db = infer.db
    cause = Cause(def_span(db, method))
    expected = erase_regions(subst(instantiate_erased(queries.fn_sig(db, declared)), args))
    found = erase_regions(instantiate_erased(queries.fn_sig(db, method)))
    decl = item_as(db, method, hir.FnItem).decl
    if not (expected.flags | found.flags) & HAS_ERROR and _misses_opaque(db, declared, method):
        db.emit(
            errors.signature_mismatch(decl.output_span, method.name, expected.output, found.output)
        )
        return
    expected, found = pending.normalize(expected, cause), pending.normalize(found, cause)
    if (expected.flags | found.flags) & HAS_ERROR:
        return
    spans = [*[written.span for written in decl.inputs], decl.output_span]
    for span, wanted, given in zip(spans, expected.args, found.args):
        if not infer.unify(wanted, given):
            db.emit(errors.signature_mismatch(span, method.name, infer.resolve(wanted), given))
            return
    if expected.head != found.head:  # the safety, the ABI or `...`
        db.emit(errors.signature_mismatch(cause.span, method.name, expected, found))
    if item_as(db, declared, hir.FnItem).is_async and not found.output.flags & HAS_INFER:
        if not api.implements(db, infer.env, infer.resolve(found.output), "future_trait"):
            db.emit(errors.not_async(cause.span, method.name))
            return
    for opaque in returned_opaques(db, declared):
        if queries.refined_return_types(db, method)[opaque] is ERROR_TYPE:
            # It is in the bounds of another, which the impl's type most likely fails.
            db.delay_error(
                errors.signature_mismatch(decl.output_span, method.name, expected, found)
            )
        captured = (ERASED,) * len(queries.generics_of(db, opaque).own_params)
        _require_bounds(pending, opaque, args + captured, decl.output_span)


def _misses_opaque(db: Db, declared: DefId, method: DefId) -> bool:
    """Whether the impl's return type has nothing in the place of one of the trait's `impl`s."""
    output = walk(queries.fn_sig(db, declared).value.output)
    outermost = [
        each for each in returned_opaques(db, declared) if each in [it.head for it in output]
    ]
    return any(queries.refined_return_types(db, method)[each] is ERROR_TYPE for each in outermost)


def _compare_const_types(pending: Fulfillment, declared: DefId, const: DefId, args: Args) -> None:
    db = pending.infer.db
    cause = Cause(item_as(db, const, hir.ConstItem).ty.span)
    expected = pending.normalize(erase_regions(subst(queries.type_of(db, declared), args)), cause)
    found = pending.normalize(erase_regions(queries.type_of(db, const)), cause)
    if not pending.infer.unify(expected, found):
        db.emit(errors.const_type_mismatch(cause.span, const.name, expected, found))


def _require_bounds(pending: Fulfillment, alias: DefId, args: Args, span: Span) -> None:
    for bound in queries.item_bounds(pending.infer.db, alias):
        pending.add(erase_regions(subst(bound, args)), Cause(span, alias))
