"""Impls that could apply to the same types.

Invariant: two impls overlap unless their headers differ, or one of their bounds can never hold,
not even through an impl that another crate may add.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir import impls as index
from limonite.query import Db, query
from limonite.query.engine import def_span
from limonite.traits import specialize
from limonite.traits.clauses import item_goals
from limonite.traits.coherence import errors
from limonite.traits.header_tree import HeaderTree
from limonite.traits.impls import likely_rivals
from limonite.traits.infer import InferCtx
from limonite.traits.normalize import normalize
from limonite.traits.search import Overflow, Search
from limonite.traits.solver import solve_all
from limonite.ty import types as t
from limonite.ty.predicates import EMPTY_ENV, Clause, TraitRef
from limonite.ty.queries import associated_items, impl_header, items_by_name, trait_def
from limonite.ty.regions import Region
from limonite.ty.term import HAS_ALIAS, HAS_ERROR, HAS_TY_PARAM, Args, Term


def check_trait_impl(db: Db, impl: DefId, trait_ref: TraitRef, earlier: set[DefId]) -> None:
    """Against other crates' impls, and the `earlier` ones of this crate."""
    if trait_def(db, trait_ref.def_id).is_marker:
        return
    header = impl_header(db, impl)
    for other in likely_rivals(db, trait_ref):
        other_header = impl_header(db, other)
        if (other.crate == impl.crate and other not in earlier) or other_header.reservation:
            continue
        common = intersection(db, impl, other)
        if type(common) is not TraitRef:
            continue
        if header.negative != other_header.negative:
            db.emit(errors.opposite_impls(def_span(db, impl), common, def_span(db, other)))
        elif specialize.specializes(db, impl, other) != specialize.specializes(db, other, impl):
            continue
        else:
            db.emit(errors.overlap(def_span(db, impl), common, def_span(db, other)))
        return


def check_inherent_impl(db: Db, impl: DefId, key: str, earlier: set[DefId]) -> None:
    seen: dict[tuple[str, bool], DefId] = {}
    for own in associated_items(db, impl):
        first = seen.setdefault((own.name, own.def_id.kind is DefKind.ASSOC_TYPE), own.def_id)
        if first is not own.def_id:
            span = def_span(db, own.def_id)
            db.emit(errors.duplicate_inherent_item(span, own.name, def_span(db, first)))
    trees, subject = _impls_by_item_name(db, key), (impl_header(db, impl).self_ty,)
    rivals = [other for name, _ in seen if name in trees for other in trees[name].find(subject)]
    for other in dict.fromkeys(rivals):
        if other not in earlier:
            continue
        clashes = [
            (item.def_id, twin.def_id)
            for item in associated_items(db, impl)
            for twin in items_by_name(db, other).get(item.name, ())
            if (item.def_id.kind is DefKind.ASSOC_TYPE) == (twin.def_id.kind is DefKind.ASSOC_TYPE)
        ]
        if clashes and intersection(db, impl, other) is not None:
            for item, twin in clashes:
                span = def_span(db, twin)
                db.emit(errors.duplicate_inherent_item(span, item.name, def_span(db, item)))


@query
def _impls_by_item_name(db: Db, key: str) -> dict[str, HeaderTree]:
    """The inherent impls of one type, for each name that several of them define."""
    headers: dict[str, dict[DefId, Args]] = {}
    for impl in index.inherent_impls(db, key):
        for name in items_by_name(db, impl):
            headers.setdefault(name, {})[impl] = (impl_header(db, impl).self_ty,)
    return {name: HeaderTree(each) for name, each in headers.items() if len(each) > 1}


def intersection(db: Db, a: DefId, b: DefId) -> Term | None:
    """The trait reference, or for inherent impls the type, to which both may apply."""
    headers = [impl_header(db, impl) for impl in (a, b)]
    subjects: list[Term] = [header.trait_ref or header.self_ty for header in headers]
    if (subjects[0].flags | subjects[1].flags) & HAS_ERROR or not _may_unify(*subjects):
        return None
    infer = InferCtx(db, EMPTY_ENV, search=Search(db, EMPTY_ENV, None, frozenset(), coherence=True))
    goals: list[Clause] = []
    try:
        for position, impl in enumerate((a, b)):
            args = infer.fresh_args(impl)
            goals += item_goals(infer, impl, args)
            subjects[position] = normalize(infer, infer.apply(subjects[position], args), goals)
        mark = infer.snapshot()
        if not infer.unify(*subjects) or solve_all(infer, goals) is None:
            return None
        if headers[0].trait_ref is not None and infer.leaked(mark):
            db.emit(errors.apart_only_by_binders(def_span(db, a), def_span(db, b)))
            return None
    except Overflow:
        pass  # nothing shows that they are apart
    common = infer.resolve(subjects[0])
    return None if (common.flags | subjects[1].flags) & HAS_ERROR else common


def _may_unify(a: Term, b: Term) -> bool:
    """A quick test that takes each parameter and alias to match anything."""
    if a is b or (a.own_flags | b.own_flags) & (HAS_TY_PARAM | HAS_ALIAS) or isinstance(a, Region):
        return True
    if type(a) is not type(b) or len(a.args) != len(b.args):
        return False
    if type(a) is t.FnPtr or type(a) is t.Dynamic:
        return True
    return a.head == b.head and False not in [_may_unify(x, y) for x, y in zip(a.args, b.args)]
