"""What `impl Trait` captures, and what an impl's method puts for that of its trait's method.

Invariant: this compares signatures only; whether they agree is checked with the impl.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.query import Db, provides
from limonite.traits.environment import region_env, try_normalize
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import instantiate, replace, subst, subst_all, walk
from limonite.ty.predicates import ProjectionPredicate
from limonite.ty.regions import STATIC, EarlyRegion, LateRegion, Region
from limonite.ty.term import HAS_FREE_REGION, HAS_OPAQUE, HAS_PROJECTION, Binder, Term
from limonite.typeck.lower.context import Lowering


@provides(queries.opaque_captures)
def _opaque_captures(db: Db, opaque: DefId) -> tuple[Region, ...]:
    cx = Lowering(db, opaque.container)
    own = queries.generics_of(db, opaque).own_params
    return tuple([cx.free_region(param.def_id) for param in own])


def returned_opaques(db: Db, function: DefId) -> list[DefId]:
    """Each `impl Trait` that the function's return type writes, outermost first."""
    found: list[DefId] = []
    output = queries.fn_sig(db, function).value.output
    pending: list[Term] = [output] if output.flags & (HAS_OPAQUE | HAS_PROJECTION) else []
    while pending:
        for term in walk(pending.pop(0), HAS_OPAQUE | HAS_PROJECTION):
            if _is_written_by(term, function) and term.head not in found:
                found.append(term.head)
                pending += queries.item_bounds(db, term.head)
    return found


def _is_written_by(term: Term, function: DefId) -> bool:
    if not isinstance(term, t.Opaque | t.Projection):
        return False
    return term.def_id.kind is DefKind.OPAQUE_TYPE and term.def_id.parent is function


@provides(queries.refined_return_types)
def _refined_return_types(db: Db, impl_method: DefId) -> dict[DefId, t.Ty]:
    trait_ref = queries.impl_header(db, impl_method.container).trait_ref
    assert trait_ref is not None
    declaration = queries.counterpart(db, impl_method, trait_ref.def_id)
    assert declaration is not None
    method = declaration.def_id
    found = dict.fromkeys(returned_opaques(db, method), t.ERROR_TYPE)
    own_generics = queries.generics_of(db, impl_method)
    own_args = own_generics.identity[own_generics.parent_count :]
    if len(own_args) != len(queries.generics_of(db, method).own_params):
        return dict(found)
    declared = subst(queries.liberated_signature(db, method), trait_ref.args + own_args)
    written = queries.liberated_signature(db, impl_method)
    matcher = _Matcher(db, method, impl_method)
    matcher.match(declared, written)
    return {**found, **matcher.hidden}


class _Matcher:
    """Walks a trait method's signature beside an impl's."""

    def __init__(self, db: Db, method: DefId, impl_method: DefId) -> None:
        self.db = db
        self.method = method
        self.impl_method = impl_method
        self.hidden: dict[DefId, t.Ty] = {}
        self.regions: dict[Term, Term] = {}  # the impl's late-bound regions, to the trait's

    def match(self, declared: Term, written: Term) -> None:
        if isinstance(written, LateRegion):
            self.regions.setdefault(written, declared)
        elif _is_written_by(declared, self.method) and isinstance(written, t.Ty):
            assert isinstance(declared, t.Projection)
            self._define(declared, written)
        elif type(declared) is type(written) and declared.head == written.head:
            for left, right in zip(declared.args, written.args):
                self.match(left, right)
        elif isinstance(written, t.Projection) and declared.flags & HAS_PROJECTION:
            value = try_normalize(self.db, region_env(self.db, self.impl_method), written)
            if not isinstance(value, t.Projection):
                self.match(declared, value)

    def _define(self, alias: t.Projection, ty: t.Ty) -> None:
        if alias.def_id in self.hidden:
            return
        self.hidden[alias.def_id] = self._in_own_parameters(alias, ty)
        # An `impl Trait` in this one's bounds is whatever the impl's type has in its place.
        for clause in subst_all(queries.item_bounds(self.db, alias.def_id), alias.args):
            if isinstance(clause, Binder):
                clause = instantiate(clause, [STATIC] * clause.count)
            if isinstance(clause, ProjectionPredicate) and alias in walk(clause.alias):
                known: dict[Term, Term] = {alias: ty}
                value = replace(clause.alias, HAS_PROJECTION, known.get)
                if any([_is_written_by(term, self.method) for term in walk(clause.term)]):
                    self.match(clause.term, value)

    def _in_own_parameters(self, alias: t.Projection, ty: t.Ty) -> t.Ty:
        generics = queries.generics_of(self.db, alias.def_id)
        first = len(queries.generics_of(self.db, self.impl_method).params)
        captured: dict[Term, Term] = {
            region: EarlyRegion(first + position, param.name)
            for position, (param, region) in enumerate(
                zip(generics.own_params, alias.args[generics.parent_count :])
            )
        }

        def rename(term: Term) -> Term | None:
            if isinstance(term, LateRegion):
                declared = self.regions.get(term, term)
                return captured.get(declared, declared)
            return None

        return replace(ty, HAS_FREE_REGION, rename)
