"""What clauses imply through supertraits and trait aliases.

Invariant: results keep their regions, are not normalised, and hold each clause once.
"""

from __future__ import annotations

from collections.abc import Iterable

from limonite.base.ids import DefId
from limonite.query import Db, query
from limonite.ty.fold import anonymize, map_escaping, subst
from limonite.ty.predicates import Clause, TraitRef, bind, bound_count, unbind
from limonite.ty.queries import super_predicates
from limonite.ty.regions import BoundRegion
from limonite.ty.term import Binder


@query
def supertrait_ids(db: Db, trait: DefId) -> tuple[DefId, ...]:
    found = {trait: None}
    for clause in super_predicates(db, trait):
        predicate = unbind(clause)
        if type(predicate) is TraitRef and predicate.args[0].head == (0, "Self"):
            found |= dict.fromkeys(supertrait_ids(db, predicate.def_id))
    return tuple(found)


@query
def directly_implied(db: Db, clause: Clause) -> tuple[Clause, ...]:
    predicate = unbind(clause)
    if type(predicate) is not TraitRef:
        return ()
    supertrait_ids(db, predicate.def_id)  # a cycle of supertraits ends here, with its error
    count = bound_count(clause)
    implied: list[Clause] = []
    for declared in super_predicates(db, predicate.def_id):
        # Both binders become one, with the supertrait's regions after the clause's own.
        inner = map_escaping(
            unbind(declared), lambda region, _: BoundRegion(region.depth, region.var + count)
        )
        merged = bind(subst(inner, predicate.args), count + bound_count(declared))
        implied.append(anonymize(merged) if isinstance(merged, Binder) else merged)
    return tuple(implied)


def elaborate(db: Db, clauses: Iterable[Clause]) -> list[Clause]:
    """The clauses, then what they imply, nearest first."""
    found = list(dict.fromkeys(clauses))
    seen = set(found)
    for clause in found:
        for implied in directly_implied(db, clause):
            if implied not in seen:
                seen.add(implied)
                found.append(implied)
    return found


def supertraits(db: Db, trait_ref: Clause) -> list[Clause]:
    self_ty = unbind(trait_ref).args[0]
    return [
        clause
        for clause in elaborate(db, [trait_ref])
        if type(unbind(clause)) is TraitRef and unbind(clause).args[0] is self_ty
    ]
