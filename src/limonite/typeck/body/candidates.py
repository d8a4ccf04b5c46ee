"""The associated items that a method call or `Type::name` might mean.

Invariant: a candidate only has the right name. Whether it applies is for `probe` to decide.
"""

from __future__ import annotations

from enum import StrEnum

from msgspec import Struct

from limonite.base.ids import CrateId, DefId, DefKind
from limonite.hir import impls
from limonite.query import Db, query
from limonite.traits import api
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased
from limonite.ty.predicates import Clause, ParamEnv, TraitRef
from limonite.ty.queries import items_by_name, trait_def
from limonite.ty.term import HAS_PROJECTION, Binder
from limonite.typeck.body.callee import erased_signature


class Source(StrEnum):
    IMPL = "inherent impl"
    BOUND = "where clause, or the trait of an object"
    TRAIT = "trait in scope"


class Candidate(Struct, frozen=True, eq=False):
    item: DefId
    source: Source
    receiver: t.Ty | None  # the type of `self` in the item's own parameters; None if it has none
    bound: TraitRef | None = None
    is_object: bool = False
    output: t.Ty | None = None  # an inherent method's, if it has associated types: they must exist


def _declared_in(
    db: Db,
    container: DefId,
    name: str,
    source: Source,
    bound: TraitRef | None = None,
    is_object: bool = False,
) -> list[Candidate]:
    found = []
    for item in items_by_name(db, container).get(name, ()):
        receiver = output = None
        if item.has_self:
            signature = erased_signature(db, item.def_id)
            receiver = signature.inputs[0]
            if source is Source.IMPL and signature.output.flags & HAS_PROJECTION:
                output = signature.output
        if item.def_id.kind is not DefKind.ASSOC_TYPE:
            found.append(Candidate(item.def_id, source, receiver, bound, is_object, output))
    return found


def inherent(db: Db, env: ParamEnv, ty: t.Ty, name: str) -> list[Candidate]:
    """Those that need no trait in scope."""
    if type(ty) is t.Param:
        return _from_bounds(db, env, ty, name)
    key = api.self_key(ty)
    found = [] if key is None else _from_impls(db, env.view, key, name)
    if type(ty) is t.Dynamic and ty.principal is not None:
        principal = instantiate_erased(ty.principal)
        for bound in api.supertraits_of(db, TraitRef(principal.def_id, (ty, *principal.args))):
            opened = _opened(bound)
            found = found + _declared_in(db, opened.def_id, name, Source.BOUND, opened, True)
    return found


def _opened(bound: Clause) -> TraitRef:
    opened = instantiate_erased(bound) if isinstance(bound, Binder) else bound
    assert isinstance(opened, TraitRef)
    return erase_regions(opened)


@query
def _from_impls(db: Db, view: CrateId | None, self_key: str, name: str) -> list[Candidate]:
    return [
        candidate
        for impl in impls.visible(db, view, impls.inherent_impls(db, self_key))
        for candidate in _declared_in(db, impl, name, Source.IMPL)
    ]


@query
def _from_bounds(db: Db, env: ParamEnv, param: t.Param, name: str) -> list[Candidate]:
    found = []
    for clause in dict.fromkeys(env.clauses):
        bound = instantiate_erased(clause) if isinstance(clause, Binder) else clause
        if type(bound) is TraitRef and bound.self_ty is param:
            found += _declared_in(db, bound.def_id, name, Source.BOUND, erase_regions(bound))
    return found


@query
def extension(db: Db, traits: tuple[DefId, ...], name: str) -> list[Candidate]:
    found: dict[DefId, Candidate] = {}
    for trait in traits:
        meant = api.supertrait_ids(db, trait) if trait_def(db, trait).is_alias else (trait,)
        for each in meant:
            for candidate in _declared_in(db, each, name, Source.TRAIT):
                found.setdefault(candidate.item, candidate)
    return list(found.values())
