"""The opaque types that a body defines, and the hidden types that it gives them.

Invariant: a hidden type is recorded in its opaque type's own parameters.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.query import Db, on_cycle, provides
from limonite.query.engine import def_span, report_cycle
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, replace, walk
from limonite.ty.regions import Region
from limonite.ty.term import HAS_ERROR, HAS_OPAQUE, HAS_PROJECTION, HAS_TY_PARAM, Term
from limonite.typeck.body import errors
from limonite.typeck.body.context import BodyContext
from limonite.typeck.collect.opaques import returned_opaques
from limonite.typeck.results import typeck


def defined_by(db: Db, owner: DefId) -> frozenset[DefId]:
    found = []
    if owner.kind is DefKind.FN or owner.kind is DefKind.ASSOC_FN:
        if queries.fn_sig(db, owner).flags & (HAS_OPAQUE | HAS_PROJECTION):
            found = returned_opaques(db, owner)
    for alias, definers in hir_queries.crate_summary(db, owner.crate).opaque_definers.items():
        if owner in definers:
            found += _written_in_alias(db, alias)
    return frozenset(found)


def _written_in_alias(db: Db, alias: DefId) -> list[DefId]:
    found: list[DefId] = []
    pending: list[Term] = [queries.type_of(db, alias)]
    while pending:
        for term in walk(pending.pop(), HAS_OPAQUE):
            if type(term) is t.Opaque and term.def_id.parent is alias and term.def_id not in found:
                found.append(term.def_id)
                pending += queries.item_bounds(db, term.def_id)
    return found


def record_hidden_type(cx: BodyContext, opaque: t.Opaque, hidden: t.Ty) -> None:
    """Both are resolved. `opaque` must be applied to distinct parameters, or it says too little."""
    if hidden is opaque:
        return
    span = def_span(cx.db, opaque.def_id)
    identity = erase_regions(
        t.Opaque(opaque.def_id, queries.generics_of(cx.db, opaque.def_id).identity)
    )
    renaming: dict[Term, Term] = {}
    for arg, param in zip(opaque.args, identity.args):
        if not isinstance(arg, Region):
            if type(arg) not in (t.Param, t.ConstParam) or arg in renaming:
                cx.db.emit(errors.not_a_defining_use(_first_use(cx, opaque) or span, opaque))
                return
            renaming[arg] = param
    hidden = replace(hidden, HAS_TY_PARAM, renaming.get)
    earlier = cx.results.hidden_types.setdefault(opaque.def_id, (identity, hidden))[1]
    if earlier is not hidden and not (earlier.flags | hidden.flags) & HAS_ERROR:
        cx.db.emit(errors.hidden_types_differ(_first_use(cx, opaque) or span, earlier, hidden))
    elif _contains_itself(opaque.def_id, hidden):
        cx.results.hidden_types[opaque.def_id] = (identity, cx.fail(errors.recursive_opaque(span)))


def check_written_binders(cx: BodyContext, uses: list[t.Opaque]) -> None:
    """Hidden types at different arguments are compared as they are written, and then the
    lifetimes of one `for<..>` are not those of another. `uses` have bound lifetimes in theirs."""
    firsts = {_first_call(cx, opaque): opaque for opaque in uses}
    written: dict[DefId, hir.Expr] = {}
    for node in find_all(cx.body, hir.Numbered):
        if type(node) is hir.Return:
            return  # it may hand one annotation's type on to another use
        if type(node) is hir.LetStmt and node.init is not None and node.init in firsts:
            if node.ty is not None and _writes_binder(node.ty):
                earlier = written.setdefault(firsts[node.init].def_id, node.init)
                if earlier is not node.init:
                    cx.db.emit(errors.hidden_binders_differ(node.init.span, earlier.span))
                    return


def _writes_binder(ty: hir.Ty) -> bool:
    binders = [*find_all(ty, hir.FnPtrTy), *find_all(ty, hir.TraitBound)]
    return any(each.binder for each in binders if isinstance(each, hir.FnPtrTy | hir.TraitBound))


def _first_call(cx: BodyContext, opaque: t.Opaque) -> hir.Expr | None:
    for node in find_all(cx.body, hir.Numbered):
        if cx.types.get(node.id) is opaque and isinstance(node, hir.Call | hir.MethodCall):
            return node
    return None


def _first_use(cx: BodyContext, opaque: t.Opaque) -> Span | None:
    call = _first_call(cx, opaque)
    return None if call is None else call.span


def _contains_itself(opaque: DefId, term: Term) -> bool:
    """A closure or coroutine may mention it, so long as it does not hold one."""
    if type(term) is t.Opaque and term.def_id is opaque:
        return True
    if isinstance(term, t.Closure | t.CoroutineClosure | t.Coroutine):
        return _contains_itself(opaque, term.upvars_ty)
    return any([_contains_itself(opaque, arg) for arg in term.args if arg.flags & HAS_OPAQUE])


@provides(queries.opaque_hidden_type)
def _opaque_hidden_type(db: Db, opaque: DefId) -> t.Ty:
    writer = opaque.container
    definers: tuple[DefId, ...] = (writer,)
    if writer.kind is not DefKind.FN and writer.kind is not DefKind.ASSOC_FN:
        definers = hir_queries.crate_summary(db, opaque.crate).opaque_definers.get(writer, ())
    for definer in definers:
        results = typeck(db, definer)
        if opaque in results.hidden_types:
            return results.hidden_types[opaque][1]
        if results.has_errors:
            return t.ERROR_TYPE
    if definers == (writer,):
        return t.UNIT  # the function only ever returns what it gets from itself
    db.emit(errors.unconstrained_opaque(def_span(db, opaque)))
    return t.ERROR_TYPE


@on_cycle(queries.opaque_hidden_type)
def _hidden_type_in_terms_of_itself(db: Db, opaque: DefId) -> t.Ty:
    report_cycle(db, queries.opaque_hidden_type, opaque)
    return t.ERROR_TYPE
