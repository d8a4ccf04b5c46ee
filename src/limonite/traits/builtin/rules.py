"""Which goals the compiler proves by itself, and the associated types that it supplies.

Invariant: a trait and the outermost constructor of `Self` decide whether a rule applies, and
where one does, no impl is looked for.
"""

from __future__ import annotations

from limonite.base.ids import DefKind
from limonite.hir.impls import trait_impls
from limonite.hir.queries import lang_item
from limonite.traits import impls, solver
from limonite.traits.builtin import auto, callables, unsize
from limonite.traits.builtin.sizedness import (
    ends_in_alias,
    is_trivially_sized,
    sized_constraint,
    sized_part,
)
from limonite.traits.candidates import CANNOT_TELL, Rule
from limonite.traits.infer import InferCtx
from limonite.ty import types as t
from limonite.ty.items import TraitDef
from limonite.ty.predicates import Clause, TraitRef
from limonite.ty.queries import adt_def, super_predicates
from limonite.ty.term import Term

ALWAYS_IMPLEMENTED = frozenset({"pointee_sized", "pointee_trait", "discriminant_kind", "destruct"})

_CLONE_TRAITS = frozenset({"copy", "clone", "trivial_clone"})
_CLONED_BY_CONTENTS = frozenset(
    {t.FnDef, t.FnPtr, t.Closure, t.CoroutineClosure, t.Tuple, t.PatternType, t.IntVar, t.FloatVar}
)
_OF_UNKNOWN_CONTENTS = frozenset({t.Param, t.SizedParam, t.Projection, t.Dynamic, t.Foreign})
_ABSTRACT = frozenset({t.Param, t.SizedParam, t.Projection, t.Opaque})
_ONLY_FOR: dict[str, type[Term]] = {
    "tuple_trait": t.Tuple,
    "fn_ptr_trait": t.FnPtr,
    "future_trait": t.Coroutine,
}


def rule_for(infer: InferCtx, trait: TraitDef, goal: TraitRef) -> Rule | None:
    lang = trait.lang
    sort = type(goal.args[0])
    if trait.is_auto:
        return _auto_rule(infer, trait, goal.self_ty)
    if trait.is_alias:
        return _trait_alias
    if lang == "sized":
        return _sized if sort is t.Adt or sort is t.Tuple else None
    if lang in _CLONE_TRAITS:
        return auto.by_contents if sort in _CLONED_BY_CONTENTS else None
    if lang in callables.FN_KINDS:
        return callables.fn_trait if sort in callables.CALLABLES else None
    if lang in callables.ASYNC_FN_KINDS:
        return callables.async_fn_trait if sort in callables.CALLABLES else None
    if lang == "unsize":
        return unsize.unsize
    if lang == "async_fn_kind_helper":
        return callables.kind_helper
    if lang == "meta_sized":
        if ends_in_alias(infer.db, goal.self_ty):
            return _sized
        return None if sort is t.Foreign else _holds
    if lang in ALWAYS_IMPLEMENTED or _ONLY_FOR.get(lang or "") is sort:
        return _holds
    return None


def _holds(infer: InferCtx, goal: TraitRef) -> list[Clause]:
    return []


def _waits(infer: InferCtx, goal: TraitRef) -> list[Clause]:
    return CANNOT_TELL


def _sized(infer: InferCtx, goal: TraitRef) -> list[Clause]:
    """One step at a time, since a where clause may be about any type on the way."""
    ty = goal.self_ty
    if is_trivially_sized(infer.db, ty):
        return []
    tail = sized_constraint(infer.db, ty.head) if type(ty) is t.Adt else None
    return [TraitRef(goal.def_id, (ty.args[-1] if tail is None else infer.apply(tail, ty.args),))]


def _trait_alias(infer: InferCtx, goal: TraitRef) -> list[Clause]:
    return [infer.apply(each, goal.args) for each in super_predicates(infer.db, goal.def_id)]


def _auto_rule(infer: InferCtx, trait: TraitDef, ty: t.Ty) -> Rule | None:
    sort = type(ty)
    if sort is t.IntVar or sort is t.FloatVar or (sort is t.Opaque and infer.search.coherence):
        return _waits
    if sort in _OF_UNKNOWN_CONTENTS or (sort is t.Coroutine and trait.lang == "unpin"):
        return None
    # Any impl for the type's constructor, even one that does not apply, replaces the default.
    key = impls.self_key(ty)
    if key is not None and sort is not t.PatternType and trait_impls(infer.db, trait.def_id, key):
        return None
    return auto.by_contents


def builtin_value(
    infer: InferCtx, trait: TraitDef, alias: t.Projection, goals: list[Clause]
) -> t.Ty | solver.Outcome:
    """Not normalised; `alias` itself if it is rigid."""
    ty = alias.self_ty
    if trait.lang == "pointee_trait":
        return _metadata(infer, alias)
    if trait.lang == "discriminant_kind":
        return alias if type(ty) in _ABSTRACT else _discriminant_type(infer, ty)
    if trait.lang == "async_fn_kind_helper":
        return callables.coroutine_upvars(alias.args) or solver.STUCK
    if type(ty) is t.Coroutine:
        return ty.return_ty
    return callables.call_value(infer, alias, goals) or solver.FAILS


def _metadata(infer: InferCtx, alias: t.Projection) -> t.Ty:
    tail = sized_part(infer.db, alias.self_ty, infer.apply)
    if tail is None or type(tail) is t.Foreign:
        return t.UNIT
    if type(tail) is t.Slice or type(tail) is t.Str:
        return t.USIZE
    if type(tail) is t.Dynamic:
        return t.Adt(lang_item(infer.db, "dyn_metadata"), (tail,))
    if tail is not alias.self_ty:
        return t.Projection(alias.def_id, (tail,))
    mark = infer.snapshot()
    if solver.solve_all(infer, [TraitRef(lang_item(infer.db, "sized"), (tail,))]) == []:
        return t.UNIT
    infer.rollback(mark)
    return alias


def _discriminant_type(infer: InferCtx, ty: t.Ty) -> t.Ty:
    if type(ty) is t.Adt and ty.def_id.kind is DefKind.ENUM:
        return adt_def(infer.db, ty.def_id).repr.int_type or t.ISIZE
    return t.U32 if type(ty) is t.Coroutine else t.U8
