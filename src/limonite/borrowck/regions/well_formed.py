"""What a type's existence says of regions: `&'a T` needs `T: 'a`.

Invariant: one function gives both what a caller must prove of a signature and what the callee may
assume of it, so the two always agree.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.limits import DEFAULT_RECURSION_LIMIT
from limonite.borrowck.regions import errors, goals, terms
from limonite.borrowck.regions.constraints import Constraints
from limonite.query import Db, Layer, peek, stored
from limonite.query.engine import def_span
from limonite.traits.clauses import is_outlives, principal_for
from limonite.traits.elaborate import elaborate
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import subst, walk
from limonite.ty.generics import ParamKind
from limonite.ty.predicates import TypeOutlives
from limonite.ty.regions import EarlyRegion, Region
from limonite.ty.term import HAS_FREE_REGION, HAS_TY_PARAM, Args, Binder, Term, parts

Outlives = tuple[Term, Region]
_Estimates = dict[DefId, dict[Outlives, None]]

_CLOSURE_LIKE = (t.Closure, t.Coroutine, t.CoroutineClosure)


def require_well_formed(cx: Constraints, term: Term) -> None:
    for longer, shorter in requirements(cx.db, term):
        cx.require(goals.normalize(cx, longer), shorter)


def prove_well_formed(cx: Constraints, term: Term) -> None:
    """Also the trait bounds of its parts, which no one may assume."""
    require_well_formed(cx, term)
    for part in walk(term, HAS_FREE_REGION | HAS_TY_PARAM):
        if (type(part) is t.Adt or type(part) is t.Projection) and not part.escape:
            goals.prove_bounds(cx, part.def_id, part.args)


def require_usable(cx: Constraints, item: DefId, args: Args) -> None:
    """An item assumes its bounds, and that its arguments and its impl's type exist."""
    goals.prove_bounds(cx, item, args)
    for arg in args:
        require_well_formed(cx, arg)
    if item.container.kind is DefKind.IMPL and item.kind in (DefKind.ASSOC_FN, DefKind.ASSOC_CONST):
        require_well_formed(cx, subst(queries.type_of(cx.db, item.container), args))


def requirements(db: Db, term: Term) -> list[Outlives]:
    found: list[Outlives] = []
    _collect(db, term, found, None)
    return found


def _collect(db: Db, term: Term, found: list[Outlives], estimates: _Estimates | None) -> None:
    if not term.args or not term.flags & (HAS_FREE_REGION | HAS_TY_PARAM):
        return
    if isinstance(term, _CLOSURE_LIKE):
        return
    own: list[Outlives] = []
    if type(term) is t.Ref:
        own = [(term.pointee, term.region)]
    elif type(term) is t.Adt:
        own = [*_declared(db, term.def_id), *_inferred(db, term.def_id, estimates)]
    elif type(term) is t.Projection:
        own = _declared(db, term.def_id)
    elif type(term) is t.Dynamic:
        own = [(term.region, region) for region in object_bounds(db, term)]
    for longer, shorter in own:
        if type(term) is t.Adt or type(term) is t.Projection:
            longer, shorter = subst(longer, term.args), subst(shorter, term.args)
        if not longer.escape and not shorter.escape:
            found.append((longer, shorter))
    for arg in term.args:
        _collect(db, arg, found, estimates)


def object_bounds(db: Db, ty: t.Dynamic) -> list[Region]:
    """The regions that the object's traits make every implementor outlive."""
    principal = principal_for(ty, t.UNIT)
    implied = [] if principal is None else elaborate(db, [principal])
    return [each.region for each in implied if type(each) is TypeOutlives and each.ty is t.UNIT]


def _declared(db: Db, item: DefId) -> list[Outlives]:
    clauses = queries.predicates_of(db, item)
    return [parts(each) for each in clauses if is_outlives(each) and not isinstance(each, Binder)]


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
                components: list[Term] = []
                if type(shorter) is EarlyRegion:  # `T: 'static` is never inferred
                    terms.components(db, longer, components)
                estimates[each].update({(part, shorter): None for part in components})
        if before == len(estimates) + sum(map(len, estimates.values())):
            break
    else:
        db.emit(errors.endless_implied_bounds(def_span(db, adt), adt.name))
    return tuple(estimates.get(adt, ()))
