"""What the compiler's own trait impls require of regions.

Invariant: as in `goals`, each goal is known to hold once its regions are erased.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.borrowck.regions import goals, relate, terms
from limonite.borrowck.regions.constraints import Constraints
from limonite.hir.impls import all_trait_impls
from limonite.hir.queries import lang_item
from limonite.query import Db, query
from limonite.traits.builtin import callables
from limonite.traits.builtin.auto import contents
from limonite.traits.builtin.unsize import unsizing_params
from limonite.traits.clauses import principal_for, projections_for
from limonite.traits.elaborate import supertraits
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import instantiate, subst
from limonite.ty.predicates import TraitRef, bound_count, unbind
from limonite.ty.regions import STATIC
from limonite.ty.term import HAS_FREE_REGION, Args, Binder, Term, parts


@query
def ignores_regions(db: Db, trait: DefId) -> bool:
    """The library's impls of auto traits hold for all regions, so only the user's are looked at."""
    declared = queries.trait_def(db, trait)
    if not declared.is_auto:
        return declared.lang == "sized"
    for impl in all_trait_impls(db, trait):
        if impl.crate not in db.stored_crates:
            written = (queries.type_of(db, impl), *queries.predicates_of(db, impl))
            if any(term.flags & HAS_FREE_REGION for term in written):
                return False
    return True


def prove(cx: Constraints, goal: TraitRef) -> None:
    trait = queries.trait_def(cx.db, goal.def_id)
    ty = goal.self_ty
    if trait.is_alias:
        for clause in queries.super_predicates(cx.db, goal.def_id):
            goals.prove(cx, subst(clause, goal.args))
    elif trait.lang in callables.FN_KINDS or trait.lang in callables.ASYNC_FN_KINDS:
        _call(cx, goal.args)
    elif trait.is_auto:
        for part in contents(cx.db, ty):
            goals.prove(cx, TraitRef(goal.def_id, (part,)))
    elif trait.lang == "unsize":
        _unsize(cx, goal)
    elif trait.lang in ("copy", "clone") and isinstance(ty, t.Tuple | t.Closure):
        for part in ty.args if type(ty) is t.Tuple else ty.args[-1:]:
            goals.prove(cx, TraitRef(goal.def_id, (part,)))


def signature_of(cx: Constraints, callee: Term) -> Binder[t.FnSig] | None:
    """A closure's has its arguments as one tuple, last."""
    if type(callee) is t.FnDef:
        return subst(queries.fn_sig(cx.db, callee.def_id), callee.args)
    if type(callee) is t.Closure or type(callee) is t.CoroutineClosure:
        callee = callee.signature_ty
    return callee.signature if type(callee) is t.FnPtr else None


def _call(cx: Constraints, args: Args) -> t.FnSig | None:
    """Equates the parameters of `args[0]` with the tuple `args[1]`."""
    binder = signature_of(cx, args[0])
    if binder is None:
        return None
    is_closure = type(args[0]) is t.Closure or type(args[0]) is t.CoroutineClosure

    def parameters(signature: t.FnSig) -> t.Ty:
        return signature.inputs[-1] if is_closure else t.Tuple(signature.inputs)

    binder = goals.normalize(cx, binder)
    opened = goals.open_binder(cx, binder, (parameters(binder.value),), args[1:2])
    signature = goals.normalize(cx, opened)
    relate.equate(cx, parameters(signature), args[1])
    return signature


def value_of(cx: Constraints, alias: t.Projection) -> Term | None:
    ty = alias.self_ty
    lang = queries.trait_def(cx.db, alias.def_id.container).lang
    if type(ty) is t.Coroutine and lang == "future_trait":
        return ty.return_ty
    if lang not in callables.FN_KINDS and lang not in callables.ASYNC_FN_KINDS:
        return None
    signature = _call(cx, alias.args)
    if signature is None:
        return None
    output = signature.output
    is_async_output = lang == "async_fn_once" and alias.def_id.name == "Output"
    if type(ty) is not t.CoroutineClosure:
        if is_async_output:
            return goals.normalize(cx, t.Projection(lang_item(cx.db, "future_output"), (output,)))
        return output
    if is_async_output:
        return output.args[1]
    if len(alias.args) > 2:
        kind, region = t.ClosureKind.FN_MUT, parts(alias)[2]
    else:
        kind, region = t.ClosureKind.FN_ONCE, STATIC
    return callables.async_closure_coroutine(cx.db, ty, kind, region, signature)


def _unsize(cx: Constraints, goal: TraitRef) -> None:
    source, target = goal.self_ty, goal.args[1]
    if type(target) is t.Dynamic:
        if type(source) is t.Dynamic:
            upcast(cx, source, target)
            return
        cx.require(source, target.region)
        for clause in (principal_for(target, source), *projections_for(target, source)):
            if clause is not None:
                goals.prove(cx, clause)
    elif type(source) is t.Array:
        relate.equate(cx, source.element, target.args[0])
    elif type(source) is t.Adt:
        changing = unsizing_params(cx.db, source.def_id)
        for position, (left, right) in enumerate(zip(source.args, target.args)):
            if position not in changing:
                relate.equate(cx, left, right)
        last = queries.adt_def(cx.db, source.def_id).variants[0].fields[-1]
        tail = queries.type_of(cx.db, last.def_id)
        goals.prove(cx, TraitRef(goal.def_id, (subst(tail, source.args), subst(tail, target.args))))


def upcast(cx: Constraints, source: t.Dynamic, target: t.Dynamic) -> None:
    cx.require_region(source.region, target.region)
    have, want = principal_for(source, source), principal_for(target, source)
    if have is None or want is None:
        return
    offered = supertraits(cx.db, have) + projections_for(source, source)
    for clause in (want, *projections_for(target, source)):
        outer = cx.universe
        placeholders = cx.enter_forall(bound_count(clause))
        wanted = instantiate(clause, placeholders) if isinstance(clause, Binder) else clause
        same_subject = [each for each in offered if unbind(each).head is wanted.head]
        if len(found := goals.fitting(cx, same_subject, terms.erased(wanted).args)) == 1:
            goals.assume(cx, found[0], wanted.args)
        cx.universe = outer
