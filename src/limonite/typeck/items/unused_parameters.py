"""Parameters of a data type that nothing in it uses.

Invariant: a parameter passes if it has a variance, or if a bound fixes it from those that do.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.hir import nodes as hir
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.generics import ParamKind, Variance
from limonite.ty.predicates import ProjectionPredicate, unbind
from limonite.ty.term import HAS_ERROR, HAS_PARAM, Term
from limonite.typeck.items import errors


def check_parameters_used(db: Db, item: hir.AdtItem) -> None:
    adt = item.def_id
    params = queries.generics_of(db, adt).params
    if not params:
        return
    variances = zip(params, queries.variances_of(db, adt))
    used = {param.as_term() for param, variance in variances if variance is not Variance.BIVARIANT}
    _add_fixed_by_bounds(db, adt, used)
    unused = [param for param in params if param.as_term() not in used]
    reached = _types_in_fields(db, adt) if unused else []
    if any(part.flags & HAS_ERROR for part in reached):
        return
    is_recursive = any(type(part) is t.Adt and part.def_id is adt for part in reached)
    fields = [field for variant in item.variants for field in variant.fields]
    for param in unused:
        uses = [it for it in fields if param.as_term() in walk(queries.type_of(db, it.def_id))]
        if uses and is_recursive and param.kind is ParamKind.TYPE:
            db.emit(errors.only_used_recursively(uses[0].ty.span, param.name))
        else:
            db.emit(errors.unused_parameter(def_span(db, param.def_id), param.name))


def _parameters_in(term: Term) -> set[Term]:
    return {part for part in walk(term, HAS_PARAM) if not part.args}


def _add_fixed_by_bounds(db: Db, adt: DefId, used: set[Term]) -> None:
    """`I: Iterator<Item = T>` fixes `T` once `I` is fixed."""
    bounds = [unbind(clause) for clause in queries.own_predicates(db, adt)]
    constraints = [bound for bound in bounds if type(bound) is ProjectionPredicate]
    for _ in constraints:
        for constraint in constraints:
            if _parameters_in(constraint.alias) <= used:
                used |= _parameters_in(constraint.term)


def _types_in_fields(db: Db, adt: DefId) -> list[Term]:
    """Also those in the fields of this crate's other types that they name."""
    found: list[Term] = []
    adts = [adt]
    for current in adts:
        for variant in queries.adt_def(db, current).variants:
            for field in variant.fields:
                parts = walk(queries.type_of(db, field.def_id))
                found += parts
                named = [part.def_id for part in parts if type(part) is t.Adt]
                adts += [it for it in named if it.crate == adt.crate and it not in adts]
    return found
