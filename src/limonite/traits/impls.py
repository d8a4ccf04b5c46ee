"""Finding the impls that may apply to a goal, and matching their headers.

Invariant: matching has two steps. `match_header` compares shapes and touches no inference state,
so most impls are rejected, and most of the rest accepted, without making a variable.
"""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.ids import CrateId, DefId, def_id
from limonite.hir import impls as index
from limonite.hir.queries import find_lang_item
from limonite.query import Db, query
from limonite.traits import normalize, relate
from limonite.traits.candidates import Match
from limonite.traits.clauses import goals_of
from limonite.traits.constraints import Origin
from limonite.traits.header_tree import FEW, HeaderTree
from limonite.traits.infer import InferCtx
from limonite.ty import types as t
from limonite.ty.fold import walk
from limonite.ty.predicates import Clause, TraitRef
from limonite.ty.queries import generics_of, impl_header
from limonite.ty.regions import EarlyRegion, Region
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, HAS_INFER, HAS_PARAM, Args, Binder, Term

_FIXED_KEYS: dict[type[Term], str] = {
    t.Bool: "bool",
    t.Char: "char",
    t.Str: "str",
    t.Never: index.NEVER,
    t.Slice: index.SLICE,
    t.Array: index.ARRAY,
    t.FnPtr: index.FN_PTR,
    t.PatternType: index.PATTERN,
}


def self_key(ty: Term) -> str | None:
    """None for a type that only blanket impls can apply to, and for a variable."""
    if type(ty) is t.Adt or type(ty) is t.Foreign:
        return ty.def_id.key
    if type(ty) is t.Int or type(ty) is t.Float:
        return ty.name
    if type(ty) is t.Ref:
        return index.REF_MUT if ty.mutable else index.REF
    if type(ty) is t.RawPtr:
        return index.PTR_MUT if ty.mutable else index.PTR
    if type(ty) is t.Tuple:
        return index.tuple_key(len(ty.args))
    if type(ty) is t.Dynamic:
        return index.dyn_key(None if ty.principal is None else ty.principal.value.def_id)
    return _FIXED_KEYS.get(type(ty))


def relevant_impls(db: Db, view: CrateId | None, trait: DefId, self_ty: Term) -> tuple[DefId, ...]:
    """Those for the type's own constructor, then the blanket ones."""
    if type(self_ty) is t.IntVar or type(self_ty) is t.FloatVar:
        return _numeric_impls(db, view, trait, type(self_ty) is t.IntVar)
    return _impls_by_key(db, view, trait, self_key(self_ty), type(self_ty) in _MAYBE_FN_PTR)


def likely_impls(db: Db, view: CrateId | None, goal: TraitRef) -> tuple[DefId, ...]:
    """The relevant ones; or, if there are many, those whose headers are like the goal."""
    relevant = relevant_impls(db, view, goal.def_id, goal.self_ty)
    sort = type(goal.self_ty)
    if len(relevant) > FEW and sort is not t.IntVar and sort is not t.FloatVar:
        tree = _header_tree(db, view, goal.def_id, self_key(goal.self_ty), sort in _MAYBE_FN_PTR)
        if tree is not None:
            return tree.find(goal.args)
    return relevant


def likely_rivals(db: Db, header: TraitRef) -> Sequence[DefId]:
    """The impls that may overlap one with this header, in which a parameter is any type."""
    if self_key(header.self_ty) is not None:
        return likely_impls(db, None, header)
    tree = _tree_of_all(db, header.def_id)
    return index.all_trait_impls(db, header.def_id) if tree is None else tree.find(header.args)


@query
def _header_tree(
    db: Db, view: CrateId | None, trait: DefId, key: str | None, maybe_fn_ptr: bool
) -> HeaderTree | None:
    return _tree_of(db, _impls_by_key(db, view, trait, key, maybe_fn_ptr))


@query
def _tree_of_all(db: Db, trait: DefId) -> HeaderTree | None:
    return _tree_of(db, index.all_trait_impls(db, trait))


def _tree_of(db: Db, impls: Sequence[DefId]) -> HeaderTree | None:
    """The library's impls are left out, as a goal seldom needs all their headers loaded."""
    headers: dict[DefId, Args] = {}
    for impl in impls:
        trait_ref = None if impl.crate in db.stored_crates else impl_header(db, impl).trait_ref
        headers[impl] = () if trait_ref is None else trait_ref.args
    return HeaderTree(headers) if sum(map(bool, headers.values())) > FEW else None


_MAYBE_FN_PTR = frozenset({t.FnPtr, t.Param, t.Projection})


@query
def _impls_by_key(
    db: Db, view: CrateId | None, trait: DefId, key: str | None, maybe_fn_ptr: bool
) -> tuple[DefId, ...]:
    own = () if key is None else index.trait_impls(db, trait, key)
    general = index.blanket_impls(db, trait) if maybe_fn_ptr else _general_impls(db, trait)
    return index.visible(db, view, own + general)


@query
def _numeric_impls(db: Db, view: CrateId | None, trait: DefId, integers: bool) -> tuple[DefId, ...]:
    names = t.INTS if integers else t.FLOATS
    own = [impl for name in names for impl in index.trait_impls(db, trait, name)]
    return index.visible(db, view, (*own, *_general_impls(db, trait)))


@query
def _general_impls(db: Db, trait: DefId) -> tuple[DefId, ...]:
    """The blanket impls, but for those like `impl<F: FnPtr> Eq for F`."""
    fn_ptr = find_lang_item(db, "fn_ptr_trait")
    return tuple(
        [
            impl
            for impl in index.blanket_impls(db, trait)
            if fn_ptr is None
            or TraitRef(fn_ptr, (impl_header(db, impl).self_ty,)) not in goals_of(db, impl)
        ]
    )


def body_local_impls(db: Db, goal: TraitRef) -> list[DefId]:
    """Those in the lazy bodies that define a type anywhere in the goal, as `From<Local> for u8`."""
    found: list[DefId] = []
    for part in walk(goal):
        if type(part) is t.Adt and "f:" in part.def_id.key:
            for owner in index.lazy_owners(db, part.def_id):
                table = index.local_impls(db, owner).get(goal.def_id.key, {})
                found += [def_id(key) for keys in table.values() for key in keys]
    return list(dict.fromkeys(found))


def match_header(impl: DefId, header: TraitRef, goal: TraitRef) -> Match | None:
    match = Match(impl, bool(header.flags & HAS_ERROR))
    for pattern, term in zip(header.args, goal.args):
        if not _match(pattern, term, match):
            return None
    return match


def _match(pattern: Term, term: Term, match: Match) -> bool:
    sort = type(pattern)
    if sort is t.Param or sort is EarlyRegion or sort is t.ConstParam:
        earlier = match.args.setdefault(pattern.head[0], term)
        if earlier is not term:
            if earlier.head != term.head and _is_rigid(earlier) and _is_rigid(term):
                return False
            match.deferred.append((pattern, term))
        return True
    if sort is type(term) and not sort.own_flags & HAS_ALIAS:
        if sort is Binder and (pattern.head or term.head):
            match.deferred.append((pattern, term))
            return True
        if pattern.head != term.head or len(pattern.args) != len(term.args):
            return False
        for inner_pattern, inner in zip(pattern.args, term.args):
            if not _match(inner_pattern, inner, match):
                return False
        return True
    if (
        type(term) is t.TyVar
        or type(term) is t.ConstVar
        or (type(term) is t.IntVar and sort is t.Int)
        or (type(term) is t.FloatVar and sort is t.Float)
        or sort.own_flags & (HAS_ALIAS | HAS_ERROR)
        or isinstance(term, Region)
    ):
        match.deferred.append((pattern, term))
        return True
    return False


def _is_rigid(term: Term) -> bool:
    return not term.own_flags & (HAS_INFER | HAS_ERROR) and not isinstance(term, Region)


def instantiate_match(infer: InferCtx, match: Match, goals: list[Clause]) -> Args | None:
    """Unifies the header with the goal and gives the impl's arguments; `goals` gains whatever
    normalising the header requires."""
    known = match.args
    params = generics_of(infer.db, match.impl).params
    args = tuple([known.get(param.index) or infer.new_arg(param.kind) for param in params])
    for pattern, term in match.deferred:
        first = len(infer.constraints)
        expected = infer.apply(pattern, args)
        if pattern.flags & HAS_ALIAS:
            expected = normalize.normalize(infer, expected, goals)
        if not relate.equate(infer, expected, term):
            return None
        if infer.keeps_regions and pattern.flags & HAS_PARAM:
            infer.attribute(first, Origin.CHOICE)
    return args
