"""The outlives bounds that a generic associated type has to declare.

Invariant: a bound is required only if it is known to hold at every use of the type in its trait's
other items. Impls may then rely on it, and adding it later would break them.
"""

from __future__ import annotations

from operator import is_

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.regions import errors, outlives
from limonite.borrowck.regions.constraints import Constraints, assumptions_of
from limonite.borrowck.regions.universal import UniversalRegions
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import subst, walk
from limonite.ty.predicates import Clause
from limonite.ty.regions import STATIC, Region
from limonite.ty.term import HAS_PROJECTION, Term

Bound = tuple[int, int]  # the indices of two of the type's parameters: the first outlives


class _Scope:
    def __init__(self, db: Db, item: DefId, well_formed: tuple[t.Ty, ...]) -> None:
        self.cx = Constraints(assumptions_of(db, item))
        self.universal = UniversalRegions()
        self.universal.add_parameters(db, item, True)
        self.universal.assume_where_clauses(self.cx)
        for ty in well_formed:
            self.universal.assume_well_formed(self.cx, ty)

    def knows(self, longer: Term, shorter: Term) -> bool:
        index = self.universal.index

        def is_long_enough(region: Region) -> bool:
            return region in index and self.universal.outlives(index[region], index[shorter])

        return outlives.type_outlives(self.cx.db, self.universal, longer, is_long_enough, is_)


def check_required_bounds(db: Db, gat: DefId) -> None:
    generics = queries.generics_of(db, gat)
    if not generics.own_params:
        return
    required: set[Bound] | None = None
    for item in queries.associated_items(db, gat.container):
        if item.def_id is not gat and (known := _known_in(db, item.def_id, gat)) is not None:
            required = known if required is None else required & known
    scope = _Scope(db, gat, ())
    params = generics.identity
    pairs = [(params[longer], params[shorter]) for longer, shorter in sorted(required or ())]
    if missing := [
        f"{longer}: {shorter}" for longer, shorter in pairs if not scope.knows(longer, shorter)
    ]:
        db.emit(errors.missing_gat_bounds(def_span(db, gat), gat.name, missing))


def returned_bounds(db: Db, output: Term, method: DefId) -> list[Clause]:
    """Those of each `impl Trait` that a trait's method returns, also inside another."""
    found: dict[Clause, None] = {}
    pending = [output]
    for term in pending:
        for part in walk(term, HAS_PROJECTION):
            if type(part) is t.Projection and part.def_id.parent is method and not part.escape:
                bounds = [subst(each, part.args) for each in queries.item_bounds(db, part.def_id)]
                pending += [each for each in bounds if each not in found]
                found |= dict.fromkeys(bounds)
    return list(found)


def _known_in(db: Db, item: DefId, gat: DefId) -> set[Bound] | None:
    """None if the item does not use the type."""
    inputs: tuple[t.Ty, ...] = ()
    written: list[Term] = []
    if item.kind is DefKind.ASSOC_FN:
        signature = queries.liberated_signature(db, item)
        inputs, written = (
            signature.inputs,
            [signature, *returned_bounds(db, signature.output, item)],
        )
    elif item.kind is DefKind.ASSOC_TYPE:
        written += queries.item_bounds(db, item)
    uses = [
        part
        for term in written
        for part in walk(term, HAS_PROJECTION)
        if type(part) is t.Projection and part.def_id is gat
    ]
    if not uses:
        return None
    scope = _Scope(db, item, inputs)
    args = [
        (index, arg)
        for use in uses
        for index, arg in enumerate(use.args)
        if arg is not STATIC and not arg.escape and not isinstance(arg, t.Const)
    ]
    return {
        (long_index, short_index)
        for short_index, shorter in args
        if shorter in scope.universal.index
        for long_index, longer in args
        if longer is not shorter and scope.knows(longer, shorter)
    }
