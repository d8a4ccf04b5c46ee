"""Constants that types depend on.

Invariant: a constant that still depends on a parameter is left as it is, without an error.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.interp import encoding
from limonite.interp.consts import errors
from limonite.interp.consts.machine import ConstMachine
from limonite.interp.consts.value_trees import tree_of
from limonite.interp.faults import AlreadyReported, Fault, TooGeneric, located
from limonite.query import Db, on_cycle, provides
from limonite.query.engine import report_cycle
from limonite.traits.api import is_sized, monomorphize
from limonite.traits.builtin.sizedness import sized_constraint
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions
from limonite.ty.layout import api
from limonite.ty.layout.discriminants import literal_bits
from limonite.ty.layout.nodes import LayoutError
from limonite.ty.predicates import MONO_ENV, ParamEnv
from limonite.ty.term import HAS_ERROR, HAS_TY_PARAM


@provides(api.may_be_unsized)
def _may_be_unsized(db: Db, struct: DefId) -> bool:
    tail = sized_constraint(db, struct)
    return isinstance(tail, t.Ty) and not is_sized(db, queries.param_env(db, struct), tail)


@provides(queries.evaluate_type_const)
def _evaluate_type_const(db: Db, env: ParamEnv, const: t.Unevaluated) -> t.Const:
    if const.flags & HAS_ERROR:
        return t.ERROR_CONST
    instance = queries.resolve_instance(db, env, const.def_id, erase_regions(const).args)
    if instance is None:
        return const
    ty = monomorphize(db, MONO_ENV, queries.type_of(db, instance.def_id), instance.args)
    if ty.flags & HAS_ERROR:
        return t.ERROR_CONST
    if const.def_id.kind is DefKind.ANON_CONST:
        if (bits := literal_bits(db, const.def_id, ty)) is not None:
            return t.Value(ty, bits)
    value = queries.evaluate_const(db, instance, None)
    if value is None:
        return const if instance.flags & HAS_TY_PARAM else t.ERROR_CONST
    if isinstance(value, int) and isinstance(ty, t.Int | t.Bool | t.Char):
        return t.Value(ty, value)
    machine = db.state(ConstMachine)
    try:
        layout = queries.layout_of(db, ty)
        with machine.evaluating(instance.def_id):
            contents = encoding.to_bytes(layout, machine.globals.value(value, layout))
            return t.Value(ty, tree_of(machine, contents, 0, layout))
    except (Fault, LayoutError) as problem:
        fault = located(problem)
        if not isinstance(fault, AlreadyReported | TooGeneric):
            db.emit(errors.evaluation_failed(db, instance, fault))
        return const if isinstance(fault, TooGeneric) else t.ERROR_CONST


@on_cycle(queries.evaluate_type_const)
def _in_terms_of_itself(db: Db, env: ParamEnv, const: t.Unevaluated) -> t.Const:
    report_cycle(db, queries.evaluate_type_const, env, const)
    return t.ERROR_CONST
