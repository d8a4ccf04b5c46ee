"""From a path and its arguments to the code that runs.

Invariant: the program has been checked, so an impl's bounds are proved only to choose between
impls or to fix a parameter.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import attrs, lang_item_name
from limonite.query import Db, provides
from limonite.traits import impls, report, select, solver, specialize, vtables
from limonite.traits.builtin import callables, rules
from limonite.traits.candidates import AMBIGUOUS, Assumption, Match
from limonite.traits.clauses import item_goals
from limonite.traits.infer import InferCtx
from limonite.traits.search import Overflow
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind, item_instance
from limonite.ty.predicates import Clause, ParamEnv, ProjectionPredicate, TraitRef, unbind
from limonite.ty.queries import counterpart, generics_of, impl_header, trait_def
from limonite.ty.term import HAS_ERROR, HAS_INFER, HAS_TY_PARAM, Args, flags_of


@provides(queries.resolve_instance)
def _resolve_instance(db: Db, env: ParamEnv, definition: DefId, args: Args) -> Instance | None:
    if definition.kind is DefKind.FN:
        if lang_item_name(db, definition) == "drop_in_place":
            return Instance(InstanceKind.DROP_GLUE, definition, args)
        if attrs(db, definition).has("rustc_intrinsic"):
            return Instance(InstanceKind.INTRINSIC, definition, args)
    is_associated = definition.kind is DefKind.ASSOC_FN or definition.kind is DefKind.ASSOC_CONST
    if not is_associated or definition.container.kind is not DefKind.TRAIT:
        return item_instance(definition, args)
    if flags_of(args) & HAS_ERROR:
        return None
    infer = InferCtx(db, env)
    try:
        return _resolve_trait_item(infer, definition, args)
    except Overflow as overflow:
        raise report.overflow(infer, overflow.goal, None) from None


def _resolve_trait_item(infer: InferCtx, item: DefId, args: Args) -> Instance | None:
    db = infer.db
    trait = trait_def(db, item.container)
    goal = TraitRef(trait.def_id, args[: len(generics_of(db, trait.def_id).params)])
    if goal.flags & HAS_TY_PARAM or type(goal.self_ty) is t.Dynamic:
        candidate = select.select(infer, goal)
        if isinstance(candidate, Assumption):
            if not candidate.from_object or goal.flags & HAS_TY_PARAM:
                return None
            slot = vtables.method_slot(db, goal, item)
            if slot is not None:
                return Instance(InstanceKind.VIRTUAL, item, args, slot)
        elif candidate is None or candidate is AMBIGUOUS:
            return None
    if trait.lang is not None and rules.rule_for(infer, trait, goal) is not None:
        return _builtin_instance(db, trait.lang, item, args)
    found = specialize.defining_impl(infer, goal, item)
    if found is None:
        return None
    match, defined = found
    if defined is None:
        default = counterpart(db, item, trait.def_id)
        return item_instance(item, args) if default is not None and default.has_value else None
    if defined.is_default and goal.flags & HAS_TY_PARAM:
        return None
    impl_args = _impl_args(infer, match)
    if impl_args is None:
        return None
    return item_instance(defined.def_id, impl_args + args[len(goal.args) :])


def _impl_args(infer: InferCtx, match: Match) -> Args | None:
    goals: list[Clause] = []
    args = impls.instantiate_match(infer, match, goals)
    if args is not None and flags_of(args) & HAS_INFER:
        bounds = item_goals(infer, match.impl, args)
        goals += [bound for bound in bounds if type(unbind(bound)) is ProjectionPredicate]
        solver.solve_all(infer, goals)
        args = infer.resolve_all(args)
    return None if args is None or flags_of(args) & HAS_INFER else args


def _builtin_instance(db: Db, lang: str, item: DefId, args: Args) -> Instance | None:
    ty = args[0]
    if lang == "clone":
        if lang_item_name(db, item) == "clone_fn":
            return Instance(InstanceKind.CLONE_SHIM, item, args)
    elif lang == "fn_ptr_trait":
        return Instance(InstanceKind.FN_PTR_ADDR_SHIM, item, args)
    elif type(ty) is t.Coroutine:
        return coroutine_instance(db, ty)
    elif lang in callables.FN_KINDS or lang in callables.ASYNC_FN_KINDS:
        return _call_instance(lang, item, args)
    return item_instance(item, args)


def _call_instance(lang: str, item: DefId, args: Args) -> Instance:
    callee = args[0]
    is_async_call = lang in callables.ASYNC_FN_KINDS
    by_value = (callables.FN_KINDS | callables.ASYNC_FN_KINDS)[lang] is t.ClosureKind.FN_ONCE
    if type(callee) is not t.Closure and type(callee) is not t.CoroutineClosure:
        return Instance(InstanceKind.FN_PTR_SHIM, item, args)
    borrows_itself = callables.closure_kind(callee) is not t.ClosureKind.FN_ONCE
    if type(callee) is t.Closure:
        if by_value and borrows_itself:
            return Instance(InstanceKind.CLOSURE_ONCE_SHIM, item, args)
    elif borrows_itself and (by_value or not is_async_call):
        return Instance(InstanceKind.ASYNC_CLOSURE_SHIM, item, args)
    return item_instance(callee.def_id, callee.args)


def coroutine_instance(db: Db, coroutine: t.Coroutine) -> Instance:
    """The code that resumes it. An async closure that was consumed has a body of its own."""
    if coroutine.kind_ty is not t.UNIT:
        declared = queries.type_of(db, coroutine.def_id)
        if type(declared) is t.Coroutine and declared.kind_ty is not coroutine.kind_ty:
            return Instance(InstanceKind.BY_MOVE_BODY, coroutine.def_id, coroutine.args)
    return item_instance(coroutine.def_id, coroutine.args)


@provides(queries.resolve_fn_pointer)
def _resolve_fn_pointer(db: Db, env: ParamEnv, function: DefId, args: Args) -> Instance | None:
    instance = queries.resolve_instance(db, env, function, args)
    if instance is None:
        return None
    is_indirect = instance.kind is InstanceKind.VIRTUAL or instance.kind is InstanceKind.INTRINSIC
    if is_indirect or takes_caller_location(db, instance):
        return Instance(InstanceKind.REIFY_SHIM, instance.def_id, instance.args)
    return instance


def takes_caller_location(db: Db, instance: Instance) -> bool:
    """Whether it has `#[track_caller]`'s hidden argument, perhaps by its trait's declaration."""
    if instance.kind is not InstanceKind.ITEM and instance.kind is not InstanceKind.VIRTUAL:
        return False
    function = instance.def_id
    if attrs(db, function).has("track_caller"):
        return True
    if function.kind is DefKind.ASSOC_FN and function.container.kind is DefKind.IMPL:
        if (trait_ref := impl_header(db, function.container).trait_ref) is not None:
            declared = counterpart(db, function, trait_ref.def_id)
            return declared is not None and attrs(db, declared.def_id).has("track_caller")
    return False
