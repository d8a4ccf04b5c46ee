"""Following a type through its dereferences: `&Box<String>`, `Box<String>`, `String`, `str`.

Invariant: a chain adds no obligation until it is committed, so it may be walked in a snapshot.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import impls
from limonite.hir.queries import find_lang_item
from limonite.query import Db, query
from limonite.traits import api
from limonite.traits.fulfill import Cause
from limonite.ty import types as t
from limonite.ty.predicates import Clause, ParamEnv, TraitRef, unbind
from limonite.ty.queries import adt_def, items_by_name, normalize_erasing
from limonite.ty.term import HAS_INFER, HAS_OPAQUE
from limonite.typeck.body import errors
from limonite.typeck.body.context import BodyContext
from limonite.typeck.results import Adjust, Adjustment

_MAY_IMPLEMENT_DEREF = (t.Adt, t.Param, t.Projection, t.Opaque, t.Dynamic, t.Foreign)


class Autoderef:
    __slots__ = ("cx", "goals", "span", "steps", "through_raw", "ty")

    def __init__(self, cx: BodyContext, ty: t.Ty, span: Span, through_raw: bool = False) -> None:
        self.cx = cx
        self.ty = cx.infer.resolve(ty)
        self.span = span
        self.through_raw = through_raw
        self.steps: list[Adjustment] = []
        self.goals: list[Clause] = []

    def advance(self) -> bool:
        """Dereferences once more, if the type allows it."""
        cx = self.cx
        if len(self.steps) > cx.crate.recursion_limit:
            cx.db.emit(errors.autoderef_limit(self.span, self.ty))
            return False
        kind = Adjust.DEREF
        target = builtin_pointee(cx.db, self.ty, self.through_raw)
        if target is None:
            kind, target = Adjust.OVERLOADED_DEREF, self._overloaded_target()
            if target is None:
                return False
        self.ty = cx.infer.resolve(target)
        self.steps.append(Adjustment(kind, self.ty))
        return True

    def commit(self) -> list[Adjustment]:
        if self.goals:
            self.cx.pending.add_all(self.goals, Cause(self.span))
        return self.steps

    def _overloaded_target(self) -> t.Ty | None:
        cx, ty = self.cx, self.ty
        if type(ty) not in _MAY_IMPLEMENT_DEREF:
            return None
        if not ty.flags & (HAS_INFER | HAS_OPAQUE):
            return _known_target(cx.db, cx.env, ty)
        target = _target_projection(cx.db, cx.env, ty)
        if target is None:
            return None
        goal = TraitRef(target.def_id.container, (ty,))
        if not api.may_hold(cx.infer, goal):
            return None
        return api.normalize(cx.infer, target, self.goals)


def builtin_pointee(db: Db, ty: t.Ty, through_raw: bool) -> t.Ty | None:
    if type(ty) is t.Ref:
        return ty.pointee
    if type(ty) is t.Adt:
        contents = ty.args[0] if adt_def(db, ty.def_id).is_box else None
        return contents if isinstance(contents, t.Ty) else None
    return ty.pointee if through_raw and type(ty) is t.RawPtr else None


def _target_projection(db: Db, env: ParamEnv, ty: t.Ty) -> t.Projection | None:
    """None where no impl or bound could make `ty` implement `Deref`."""
    trait = find_lang_item(db, "deref")
    if trait is None or (type(ty) is t.Adt and not _adt_may_deref(db, env, trait, ty.def_id)):
        return None
    return t.Projection(items_by_name(db, trait)["Target"][0].def_id, (ty,))


@query
def _adt_may_deref(db: Db, env: ParamEnv, trait: DefId, adt: DefId) -> bool:
    if impls.trait_impls(db, trait, adt.key):
        return True
    return any(unbind(clause).head is trait for clause in env.clauses)


@query
def _known_target(db: Db, env: ParamEnv, ty: t.Ty) -> t.Ty | None:
    target = _target_projection(db, env, ty)
    if target is None or not api.holds(db, env, TraitRef(target.def_id.container, (ty,))):
        return None
    value: t.Ty = normalize_erasing(db, env, target)
    return value
