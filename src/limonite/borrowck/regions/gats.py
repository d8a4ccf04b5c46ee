"""The outlives bounds that a generic associated type has to declare.

Invariant: a bound is required only if it is known to hold at every use of the type in its trait's
methods. Impls may then rely on it, and adding it later would break them.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.borrowck.regions import errors, outlives, terms
from limonite.borrowck.regions.constraints import Constraints, assumptions_of
from limonite.borrowck.regions.universal import UniversalRegions
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import liberate, walk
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
        found: list[Term] = []
        terms.components(self.cx.db, longer, found)
        for part in found:
            is_region = isinstance(part, Region)
            bounds = [part] if is_region else outlives.bounds_of(self.cx, self.universal, part)
            known = [index[bound] for bound in bounds if bound in index]
            if not any(self.universal.outlives(bound, index[shorter]) for bound in known):
                return False
        return True


def check_required_bounds(db: Db, gat: DefId) -> None:
    generics = queries.generics_of(db, gat)
    if not generics.own_params:
        return
    required: set[Bound] | None = None
    for item in queries.associated_items(db, gat.container):
        if item.def_id.kind is DefKind.ASSOC_FN:
            if (known := _known_in(db, item.def_id, gat)) is not None:
                required = known if required is None else required & known
    scope = _Scope(db, gat, ())
    params = generics.identity
    pairs = [(params[longer], params[shorter]) for longer, shorter in sorted(required or ())]
    if missing := [
        f"{longer}: {shorter}" for longer, shorter in pairs if not scope.knows(longer, shorter)
    ]:
        db.emit(errors.missing_gat_bounds(def_span(db, gat), gat.name, missing))


def _known_in(db: Db, method: DefId, gat: DefId) -> set[Bound] | None:
    """None if the method does not use the type."""
    signature = liberate(queries.fn_sig(db, method), method)
    uses = [part for part in walk(signature, HAS_PROJECTION) if part.head is gat]
    if not uses:
        return None
    scope = _Scope(db, method, signature.inputs)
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
