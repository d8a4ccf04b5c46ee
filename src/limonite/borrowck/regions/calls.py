"""What a call of a named function requires of regions.

Invariant: the caller proves all that the function assumes: its bounds, that its generic arguments
exist, and what its signature and its impl's type imply. The function's own check has shown from
those that the types in its signature exist, so no call shows that again. The exception is a type
with an alias, which that check sees only as it normalises there.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.borrowck.regions import goals
from limonite.borrowck.regions.api import Category
from limonite.borrowck.regions.constraints import Constraints, Reason
from limonite.query import Db, query
from limonite.traits.clauses import open_bounds
from limonite.traits.outlives import Outlives, components, outlives_clause, requirements
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import instantiate, subst
from limonite.ty.predicates import Clause
from limonite.ty.regions import EarlyRegion
from limonite.ty.term import HAS_PROJECTION, HAS_UNEVALUATED, Args, Term

_NOT_NORMAL = HAS_PROJECTION | HAS_UNEVALUATED


class _Function(Struct, frozen=True, eq=False):
    """In its own parameters, with the late-bound regions as further ones."""

    owner_bounds: list[Clause]  # implied by its impl's type, if that has no alias
    late_count: int
    owner: t.Ty | None  # its impl's type, if that has an alias
    signature: tuple[t.Ty, ...]  # the inputs, then the output
    implied: tuple[Outlives, ...]  # by those of these types that have no alias


def open_call(cx: Constraints, callee: t.FnDef, name: Span, call: Span) -> tuple[list[t.Ty], t.Ty]:
    """Gives the types of the inputs and the output, for this one call."""
    function, args = _function(cx.db, callee.def_id), callee.args
    bounds = open_bounds(cx.db, callee.def_id, args, True) + function.owner_bounds
    if args or bounds or function.owner:
        cx.reason = Reason(Category.PREDICATE, name)
        goals.prove(cx, *[subst(bound, args) for bound in bounds])
        goals.prove_well_formed(cx, *args)
        if function.owner is not None:
            goals.prove_well_formed(cx, subst(function.owner, args))
    cx.reason = Reason(Category.BORING, call)
    if function.late_count:
        args += tuple([cx.new_region() for _ in range(function.late_count)])
    for longer, shorter in function.implied:
        cx.require(_normal(cx, longer, args), subst(shorter, args))
    types = [
        cx.apply(_existing, subst(ty, args)) if ty.flags & _NOT_NORMAL else subst(ty, args)
        for ty in function.signature
    ]
    return types[:-1], types[-1]


def _normal(cx: Constraints, declared: Term, args: Args) -> Term:
    term = subst(declared, args)
    return goals.normalize(cx, term) if declared.flags & _NOT_NORMAL else term


def _existing(cx: Constraints, written: t.Ty) -> t.Ty:
    """Normalised. The function may assume either form."""
    normal = goals.normalize(cx, written)
    goals.prove_well_formed(cx, *dict.fromkeys((written, normal)))
    return normal


@query
def _function(db: Db, function: DefId) -> _Function:
    binder, count = queries.fn_sig(db, function), len(queries.generics_of(db, function).params)
    opened = instantiate(binder, [EarlyRegion(count + var, "'_") for var in range(binder.count)])
    signature = (*opened.inputs, opened.output)
    bounds: list[Clause] = []
    owner = None
    if function.container.kind is DefKind.IMPL:
        owner = queries.type_of(db, function.container)
        if not owner.flags & _NOT_NORMAL:
            bounds += [outlives_clause(*each) for each in _implied(db, owner)]
            owner = None
    implied = [each for ty in signature if not ty.flags & _NOT_NORMAL for each in _implied(db, ty)]
    return _Function(bounds, binder.count, owner, signature, tuple(dict.fromkeys(implied)))


def _implied(db: Db, ty: t.Ty) -> list[Outlives]:
    """Taken apart as far as that can be done before the arguments are known."""
    implied: list[Outlives] = []
    for longer, shorter in requirements(db, ty):
        found: list[Term] = []
        if longer.flags & _NOT_NORMAL:
            found.append(longer)
        else:
            components(db, longer, found)
        implied += [(part, shorter) for part in found]
    return implied
