"""What a type's existence says of regions: `&'a T` needs `T: 'a`.

Invariant: one function gives both what a caller must prove of a signature and what the callee may
assume of it, so the two always agree.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.limits import DEFAULT_RECURSION_LIMIT
from limonite.query import Db, Layer, peek, query, stored
from limonite.query.engine import def_span
from limonite.traits import errors
from limonite.traits.elaborate import elaborate
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import replace, subst
from limonite.ty.generics import ParamKind, Variance
from limonite.ty.predicates import RegionOutlives, TraitRef, TypeOutlives, bind
from limonite.ty.regions import BoundRegion, EarlyRegion, Region
from limonite.ty.term import HAS_ALIAS, HAS_REGION, HAS_TY_INFER, HAS_TY_PARAM, Args, Term, parts

Outlives = tuple[Term, Region]
_Estimates = dict[DefId, dict[Outlives, None]]

_MAY_BE_SHORT = HAS_REGION | HAS_TY_PARAM | HAS_TY_INFER
_CLOSURE_LIKE = (t.Closure, t.Coroutine, t.CoroutineClosure)


def outlives_clause(longer: Term, shorter: Region) -> TypeOutlives | RegionOutlives:
    if isinstance(longer, Region):
        return RegionOutlives(longer, shorter)
    assert isinstance(longer, t.Ty)
    return TypeOutlives(longer, shorter)


def is_opaque(term: Term) -> bool:
    """Also the `impl Trait` of a trait's method."""
    is_alias = type(term) is t.Opaque or type(term) is t.Projection
    return is_alias and term.head.kind is DefKind.OPAQUE_TYPE


def captured_args(db: Db, term: Term) -> Args:
    """Its arguments; of an opaque type, only those that its hidden type may use."""
    if not is_opaque(term):
        return term.args
    pairs = zip(term.args, queries.variances_of(db, term.head))
    return tuple([arg for arg, variance in pairs if variance is not Variance.BIVARIANT])


def components(db: Db, term: Term, found: list[Term]) -> None:
    """The regions, parameters, variables and aliases that must outlive a region for `term` to."""
    if not term.flags & _MAY_BE_SHORT:
        return
    sort = type(term)
    args = term.args
    if sort is t.Projection or sort is t.Opaque:
        if not term.escape:
            found.append(term)
            return
        args = captured_args(db, term)
    elif not args:
        if sort is not BoundRegion and not isinstance(term, t.Const):
            found.append(term)
        return
    elif type(term) is t.Closure or type(term) is t.CoroutineClosure:
        args = (term.upvars_ty,)
    elif type(term) is t.Coroutine:
        args = (term.upvars_ty, term.resume_ty)
    elif sort is t.FnDef:  # it holds no data, so its own lifetime arguments cannot dangle
        args = tuple([arg for arg in args if not isinstance(arg, Region)])
    for arg in args:
        components(db, arg, found)


def implied_components(db: Db, term: Term, found: list[Term]) -> None:
    """Those that are known to outlive a region if `term` is. An alias may do so though its
    arguments do not, so one that names a bound region tells nothing."""

    def hide(part: Term) -> Term | None:
        return t.UNIT if part.escape and part.own_flags & HAS_ALIAS else None

    components(db, replace(term, HAS_ALIAS, hide) if term.flags & HAS_ALIAS else term, found)


def requirements(db: Db, term: Term) -> list[Outlives]:
    """Of `term` and all its parts."""
    found: list[Outlives] = []
    _collect(db, term, found, None)
    return found


def own_requirements(db: Db, term: Term, estimates: _Estimates | None = None) -> list[Outlives]:
    """Of the outermost constructor alone. Nothing is required of a region that is bound outside."""
    own: list[Outlives]
    if type(term) is t.Ref:
        own = [(term.pointee, term.region)]
    elif type(term) is t.Dynamic:
        own = [(term.region, region) for region in object_bounds(db, term)]
    elif type(term) is t.Adt or type(term) is t.Projection:
        if estimates is None or type(term) is t.Projection:
            written = _settled(db, term.def_id)
        else:
            written = _declared(db, term.def_id) + _inferred(db, term.def_id, estimates)
        if not written:
            return []
        own = [(subst(longer, term.args), subst(shorter, term.args)) for longer, shorter in written]
    else:
        return []
    return [(longer, shorter) for longer, shorter in own if not (longer.escape or shorter.escape)]


def _collect(db: Db, term: Term, found: list[Outlives], estimates: _Estimates | None) -> None:
    if term.args and term.flags & _MAY_BE_SHORT and not isinstance(term, _CLOSURE_LIKE):
        if estimates is None or type(term) is not t.Dynamic:  # an object's are never inferred
            found += own_requirements(db, term, estimates)
        for arg in term.args:
            _collect(db, arg, found, estimates)


def object_bounds(db: Db, ty: t.Dynamic) -> list[Region]:
    """The regions that the object's traits make every implementor outlive."""
    traits = [bind(TraitRef(trait, (t.UNIT,)), 0) for trait in ty.auto_traits]
    if (principal := ty.principal) is not None:
        trait_ref = TraitRef(principal.value.def_id, (t.UNIT, *principal.value.args))
        traits.append(bind(trait_ref, principal.count))
    implied = elaborate(db, traits)
    return [each.region for each in implied if type(each) is TypeOutlives and each.ty is t.UNIT]


@query
def _settled(db: Db, item: DefId) -> tuple[Outlives, ...]:
    is_alias = item.kind is DefKind.ASSOC_TYPE or item.kind is DefKind.OPAQUE_TYPE
    return _declared(db, item) + (() if is_alias else _inferred(db, item, None))


@query
def _declared(db: Db, item: DefId) -> tuple[Outlives, ...]:
    clauses = queries.predicates_of(db, item)
    return tuple(
        [parts(each) for each in clauses if isinstance(each, TypeOutlives | RegionOutlives)]
    )


def _inferred(db: Db, adt: DefId, estimates: _Estimates | None) -> tuple[Outlives, ...]:
    params = queries.generics_of(db, adt).params
    if not params or params[0].kind is not ParamKind.LIFETIME:
        return ()
    if estimates is None:
        return inferred_outlives(db, adt)
    known: tuple[Outlives, ...] | None = peek(db, inferred_outlives, adt)
    return tuple(estimates.setdefault(adt, {})) if known is None else known


@stored(Layer.MEANING)
def inferred_outlives(db: Db, adt: DefId) -> tuple[Outlives, ...]:
    """What the fields need of the type's parameters. Types that hold one another grow together."""
    estimates: _Estimates = {}
    _inferred(db, adt, estimates)
    for _ in range(DEFAULT_RECURSION_LIMIT):  # with ever larger projections, they never settle
        before = len(estimates) + sum(map(len, estimates.values()))
        for each in list(estimates):
            needed: list[Outlives] = []
            for variant in queries.adt_def(db, each).variants:
                for field in variant.fields:
                    _collect(db, queries.type_of(db, field.def_id), needed, estimates)
            for longer, shorter in needed:
                found: list[Term] = []
                if type(shorter) is EarlyRegion:  # `T: 'static` is never inferred
                    implied_components(db, longer, found)
                estimates[each].update({(part, shorter): None for part in found})
        if before == len(estimates) + sum(map(len, estimates.values())):
            break
    else:
        db.emit(errors.endless_implied_bounds(def_span(db, adt), adt.name))
    return tuple(estimates.get(adt, ()))
