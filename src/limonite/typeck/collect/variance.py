"""How each parameter of a data type affects subtyping.

Invariant: types that contain one another are solved together, by iterating up from "unused".
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db, peek, provides
from limonite.traits.outlives import is_opaque
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import subst_all, walk
from limonite.ty.generics import ParamKind, Variance
from limonite.ty.regions import EarlyRegion
from limonite.ty.term import HAS_PARAM, HAS_REGION_PARAM, Binder, Term

_FLIPPED = {Variance.COVARIANT: Variance.CONTRAVARIANT, Variance.CONTRAVARIANT: Variance.COVARIANT}
_BY_LANG_ITEM = {"phantom_data": Variance.COVARIANT, "unsafe_cell": Variance.INVARIANT}
_Estimates = dict[DefId, list[Variance]]


@provides(queries.variances_of)
def _variances_of(db: Db, definition: DefId) -> tuple[Variance, ...]:
    if definition.kind is DefKind.OPAQUE_TYPE:
        return _opaque_variances(db, definition)
    if definition.kind in (DefKind.FN, DefKind.ASSOC_FN, DefKind.CTOR):
        return _function_variances(db, definition)
    estimates: _Estimates = {}
    _estimate(db, definition, estimates)
    while True:
        before = {adt: list(variances) for adt, variances in estimates.items()}
        for adt in before:
            for variant in queries.adt_def(db, adt).variants:
                for field in variant.fields:
                    ty = queries.type_of(db, field.def_id)
                    _visit(db, ty, Variance.COVARIANT, estimates[adt], estimates)
        if estimates == before:
            return tuple(estimates[definition])


def _function_variances(db: Db, function: DefId) -> tuple[Variance, ...]:
    """Those of its signature. The body may use a parameter that the signature does not."""
    signature = queries.fn_sig(db, function)
    held = [part.head for part in walk(signature, HAS_PARAM) if type(part) is t.Adt]
    known = {adt: list(queries.variances_of(db, adt)) for adt in held}
    found = [Variance.BIVARIANT] * len(queries.generics_of(db, function).params)
    _visit(db, signature, Variance.COVARIANT, found, known)
    return tuple([Variance.INVARIANT if each is Variance.BIVARIANT else each for each in found])


def _opaque_variances(db: Db, opaque: DefId) -> tuple[Variance, ...]:
    captured = hir_queries.item_as(db, opaque, hir.OpaqueItem).lifetimes
    named = _regions_in_bounds(db, opaque)
    return tuple(
        Variance.BIVARIANT
        if param.kind is ParamKind.LIFETIME
        and param.def_id not in captured
        and param.as_term() not in named
        else Variance.INVARIANT
        for param in queries.generics_of(db, opaque).params
    )


def _regions_in_bounds(db: Db, opaque: DefId) -> set[Term]:
    """`T::Item` names the regions of `T`'s bound, though they are not written."""
    found: set[Term] = set()
    pending: list[Term] = list(queries.item_bounds(db, opaque))
    seen = {opaque}
    for term in pending:
        if type(term) is EarlyRegion:
            found.add(term)
        elif not is_opaque(term) or term.head.container is not opaque.container:
            pending += [arg for arg in term.args if arg.flags & HAS_REGION_PARAM]
        elif term.head not in seen:
            seen.add(term.head)
            pending += subst_all(queries.item_bounds(db, term.head), term.args)
    return found


def _estimate(db: Db, adt: DefId, estimates: _Estimates) -> list[Variance]:
    if (known := peek(db, queries.variances_of, adt)) is not None:
        return list(known)
    if adt not in estimates:
        start = _BY_LANG_ITEM.get(queries.adt_def(db, adt).lang or "", Variance.BIVARIANT)
        estimates[adt] = [
            Variance.INVARIANT if param.kind is ParamKind.CONST else start
            for param in queries.generics_of(db, adt).params
        ]
    return estimates[adt]


def _compose(outer: Variance, inner: Variance) -> Variance:
    if outer is Variance.COVARIANT:
        return inner
    return _FLIPPED.get(inner, inner) if outer is Variance.CONTRAVARIANT else outer


def _visit(
    db: Db, term: Term, position: Variance, found: list[Variance], estimates: _Estimates
) -> None:
    if not term.flags & HAS_PARAM or position is Variance.BIVARIANT:
        return
    if isinstance(term, t.Param | EarlyRegion | t.ConstParam):
        unopposed = found[term.index] in (Variance.BIVARIANT, position)
        found[term.index] = position if unopposed else Variance.INVARIANT
        return
    for part, variance in zip(term.args, _part_variances(db, term, estimates)):
        _visit(db, part, _compose(position, variance), found, estimates)


def _part_variances(db: Db, term: Term, estimates: _Estimates) -> list[Variance]:
    count = len(term.args)
    match term:
        case t.Adt():
            return list(_estimate(db, term.def_id, estimates))
        case t.Ref() | t.RawPtr():
            pointee = Variance.INVARIANT if term.mutable else Variance.COVARIANT
            return [Variance.COVARIANT] * (count - 1) + [pointee]
        case t.FnSig():
            return [Variance.CONTRAVARIANT] * (count - 1) + [Variance.COVARIANT]
        case t.Dynamic():
            return [Variance.COVARIANT] + [Variance.INVARIANT] * (count - 1)
        case t.Array() | t.Slice() | t.Tuple() | t.FnPtr() | t.PatternType() | Binder():
            return [Variance.COVARIANT] * count
    return [Variance.INVARIANT] * count
