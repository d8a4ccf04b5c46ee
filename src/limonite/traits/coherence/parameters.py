"""An impl's parameters must follow from its header.

Invariant: selecting an impl for a goal without variables fixes all its type and const parameters,
and every lifetime that one of its associated types names.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.query import Db, query
from limonite.query.engine import def_span, is_running
from limonite.traits.coherence import errors
from limonite.ty import queries
from limonite.ty.generics import ParamKind
from limonite.ty.predicates import ProjectionPredicate, TraitRef, unbind
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, HAS_PARAM, Term, flags_of


def is_constrained(db: Db, impl: DefId) -> bool:
    """Another crate's impls have been checked."""
    is_own = impl.crate == db.local_crate and impl.crate not in db.stored_crates
    return not is_own or is_running(db, check_constrained, impl) or check_constrained(db, impl)


@query
def check_constrained(db: Db, impl: DefId) -> bool:
    params = queries.generics_of(db, impl).params
    header = queries.impl_header(db, impl)
    subject = header.trait_ref or header.self_ty
    if not params or (subject.flags | flags_of(queries.own_predicates(db, impl))) & HAS_ERROR:
        return True
    known = _constrained(db, impl, subject)
    if len(known) == len(params):
        return True
    exposed: set[int] = set()
    for ty in _associated_values(db, impl, header.trait_ref):
        exposed |= _parameters(ty, through_aliases=True)
    loose = [
        param
        for param in params
        if param.index not in known
        and (param.kind is not ParamKind.LIFETIME or param.index in exposed)
    ]
    for param in loose:
        db.emit(errors.unconstrained_parameter(def_span(db, param.def_id), param.name))
    return not loose


def _associated_values(db: Db, impl: DefId, trait_ref: TraitRef | None) -> list[Term]:
    """Its associated types, and what its methods put for the trait's `impl Trait`s."""
    found: list[Term] = []
    for item in queries.associated_items(db, impl):
        if item.def_id.kind is DefKind.ASSOC_TYPE and item.has_value:
            found.append(queries.type_of(db, item.def_id))
        elif item.def_id.kind is DefKind.ASSOC_FN and trait_ref is not None:
            if queries.counterpart(db, item.def_id, trait_ref.def_id) is not None:
                found += queries.refined_return_types(db, item.def_id).values()
    return found


def _constrained(db: Db, impl: DefId, subject: Term) -> set[int]:
    """Those in the header, and those that `Known: Trait<Name = T>` then fixes."""
    known = _parameters(subject)
    bounds = [unbind(clause) for clause in queries.own_predicates(db, impl)]
    count = -1
    while count != len(known):
        count = len(known)
        for bound in bounds:
            if type(bound) is not ProjectionPredicate:
                continue
            is_own = bound.def_id.parent is subject.head and bound.alias_args == subject.args
            if not is_own and _parameters(bound.alias, through_aliases=True) <= known:
                known |= _parameters(bound.term)
    return known


def _parameters(term: Term, through_aliases: bool = False) -> set[int]:
    if term.own_flags & HAS_PARAM:
        return {term.head[0]}
    found: set[int] = set()
    if through_aliases or not term.own_flags & HAS_ALIAS:
        for arg in term.args:
            found |= _parameters(arg, through_aliases)
    return found
