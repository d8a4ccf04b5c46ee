"""Whether one pointer type unsizes to another.

Invariant: only the `CoerceUnsized` and `Unsize` goals decide that a coercion happens. What they
lead to, such as `T: Trait`, is handed back to be proved later, and is an error if it fails.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.hir.queries import find_lang_item
from limonite.query import Db, query
from limonite.traits import normalize, select
from limonite.traits.candidates import CANNOT_TELL
from limonite.traits.infer import InferCtx
from limonite.ty import types as t
from limonite.ty.predicates import Clause, ParamEnv, TraitRef
from limonite.ty.queries import adt_def, field_types
from limonite.ty.term import Term

_UNSIZED_TARGETS = frozenset({t.Dynamic, t.Slice, t.Adt, t.Param, t.Projection, t.Opaque})


def coerce_unsized(
    infer: InferCtx, source: t.Ty, target: t.Ty, is_known_sized: Callable[[Term], bool]
) -> list[Clause] | None:
    """Infers nothing if it gives None. `is_known_sized` is asked of a type variable."""
    first = _first_goal(infer, infer.shallow(source), infer.shallow(target))
    return None if first is None else reduce_unsizing(infer, first, is_known_sized)


def reduce_unsizing(
    infer: InferCtx, first: TraitRef, is_known_sized: Callable[[Term], bool]
) -> list[Clause] | None:
    """Takes the deciding goals in `infer` itself, so that they may define its opaque types."""
    deciding = (first.def_id, find_lang_item(infer.db, "unsize"))
    mark = infer.snapshot()
    queue: list[Clause] = [first]
    rest: list[Clause] = []
    for goal in queue:
        if type(goal) is not TraitRef or goal.def_id not in deciding:
            rest.append(goal)
            continue
        goal = infer.resolve(normalize.normalize(infer, goal, rest))
        nested = select.reduce(infer, goal)
        if nested is CANNOT_TELL:
            # `?T` to `dyn Trait` can only be an unsizing if `?T` is sized.
            from_ty, to_ty = goal.args
            if type(from_ty) is t.TyVar and type(to_ty) is t.Dynamic and is_known_sized(from_ty):
                rest.append(goal)
                continue
            nested = None
        if nested is None or len(queue) > infer.search.tables.depth_limit:
            infer.rollback(mark)
            return None
        queue += nested
    return rest


def _first_goal(infer: InferCtx, source: t.Ty, target: t.Ty) -> TraitRef | None:
    """Built-in pointers skip the library's impls, which only restate this rule."""
    if type(source) is t.Ref or type(source) is t.RawPtr:
        if type(target) is not t.RawPtr and not (type(target) is t.Ref and type(source) is t.Ref):
            return None
        pointee = infer.shallow(target.pointee)
        if type(pointee) not in _UNSIZED_TARGETS or target.mutable > source.mutable:
            return None
        trait = find_lang_item(infer.db, "unsize")
        return None if trait is None else TraitRef(trait, (source.pointee, pointee))
    if type(source) is t.Adt and (type(target) is not t.Adt or target.def_id is not source.def_id):
        return None
    if type(source) not in (t.Adt, t.Param, t.PatternType, t.Projection) or type(target) is t.TyVar:
        return None
    trait = find_lang_item(infer.db, "coerce_unsized")
    return None if trait is None else TraitRef(trait, (source, target))


@query
def custom_coercion_field(db: Db, env: ParamEnv, source: t.Adt, target: t.Adt) -> int:
    """The index of the one field, markers apart, whose type the coercion changes."""
    before, after = field_types(db, env, source, 0), field_types(db, env, target, 0)
    for position, (old, new) in enumerate(zip(before, after)):
        is_marker = type(old) is t.Adt and adt_def(db, old.def_id).lang == "phantom_data"
        if old is not new and not is_marker:
            return position
    return 0  # only regions change, so any field will do
