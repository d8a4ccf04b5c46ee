"""Calls that always give the same integer, such as those of `size_of` and `cfg` wrappers.

Knowing the result lets the caller drop a branch before anything in it is instantiated.

Invariant: only a small inline function without arguments is tried, and any statement that could
have an effect ends the attempt.
"""

from __future__ import annotations

from limonite.codegen.attributes import function_traits
from limonite.codegen.forms import SCALAR, Form
from limonite.codegen.lower.callees import resolve_callee
from limonite.codegen.lower.context import Substitution
from limonite.codegen.unit import Unit
from limonite.interp.builtin_values import nullary_intrinsic
from limonite.interp.constants import constant_value
from limonite.mir import nodes as mir
from limonite.mir.optimise.runtime import runtime_mir
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind

_BLOCK_LIMIT = 8
_TYPE_QUERIES = frozenset({"size_of", "align_of", "needs_drop", "variant_count"})


def fixed_result(unit: Unit, instance: Instance, result: Form) -> int | None:
    """`instance` takes no argument."""
    if result.kind is not SCALAR or result.first[0] != "i":
        return None
    return _result_of(unit, instance)


def _result_of(unit: Unit, instance: Instance) -> int | None:
    if instance not in unit.fixed_results:
        unit.fixed_results[instance] = None
        if instance.kind is InstanceKind.INTRINSIC:
            unit.fixed_results[instance] = _intrinsic(unit, instance)
        elif instance.kind is InstanceKind.ITEM and instance.def_id.crate in unit.db.stored_crates:
            if function_traits(unit.db, instance).inline in ("hint", "always"):
                unit.fixed_results[instance] = _Attempt(unit, instance).run()
    return unit.fixed_results[instance]


def _intrinsic(unit: Unit, instance: Instance) -> int | None:
    name = instance.def_id.name
    if name == "ub_checks":
        return int(unit.profile.ub_checks)
    if name == "overflow_checks":
        return int(unit.profile.overflow_checks)
    value = nullary_intrinsic(unit.db, name, instance.args) if name in _TYPE_QUERIES else None
    return value if isinstance(value, int) else None


class _Attempt:
    def __init__(self, unit: Unit, instance: Instance) -> None:
        self._unit = unit
        self._body = runtime_mir(unit.db, instance, unit.profile.ub_checks)
        self._substitution = Substitution(unit, instance)
        self._known: dict[mir.Place, int] = {}

    def run(self) -> int | None:
        body = self._body
        if len(body.blocks) > _BLOCK_LIMIT:
            return None
        if any(self._operand(each) is None for each in body.required_consts):
            return None
        index: mir.BlockId | None = mir.START_BLOCK
        for _ in body.blocks:
            if index is None or not self._statements(body.blocks[index].statements):
                return None
            end = body.blocks[index].terminator
            if type(end) is mir.Return:
                return self._known.get(mir.RETURN_PLACE)
            index = self._follow(end)
        return None

    def _statements(self, statements: list[mir.Statement]) -> bool:
        for statement in statements:
            if type(statement) is mir.Assign:
                value = statement.value
                if type(value) is mir.Aggregate and value.ty is t.UNIT:
                    continue
                if not self._learn(statement.place, self._operand(value)):
                    return False
            elif type(statement) is mir.SetDiscriminant:
                return False
        return True

    def _learn(self, place: mir.Place, value: int | None) -> bool:
        if value is None or place.projection:
            return False
        self._known[place] = value
        return True

    def _operand(self, value: mir.Rvalue) -> int | None:
        if isinstance(value, mir.Constant):
            found = constant_value(self._unit.db, value, self._substitution.args)
            return found if isinstance(found, int) else None
        return self._known.get(value.place) if isinstance(value, (mir.Copy, mir.Move)) else None

    def _follow(self, end: mir.Terminator) -> mir.BlockId | None:
        if type(end) is mir.Goto:
            return end.target
        if type(end) is mir.SwitchInt and (value := self._operand(end.operand)) is not None:
            return end.targets[end.values.index(value)] if value in end.values else end.otherwise
        if type(end) is mir.Call and (callee := self._callee(end)) is not None:
            if self._learn(end.destination, _result_of(self._unit, callee)):
                return end.target
        return None

    def _callee(self, call: mir.Call) -> Instance | None:
        """The function that `call` calls without arguments, if it does."""
        function = call.function
        if type(function) is not mir.Constant or type(function.ty) is not t.FnDef:
            return None
        db = self._unit.db
        instance = resolve_callee(db, self._substitution.apply(function.ty)).instance
        if not call.args:
            return instance
        if instance.kind is InstanceKind.INTRINSIC and instance.def_id.name == "const_eval_select":
            arguments, _, at_run_time, _ = instance.args
            if arguments is t.UNIT and type(at_run_time) is t.FnDef:
                return resolve_callee(db, at_run_time).instance
        return None
