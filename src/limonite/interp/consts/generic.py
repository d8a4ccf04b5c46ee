"""The library's generic constants, kept by what they ask of their arguments.

Most ask only for a size and an alignment, as `T::IS_ZST` does. Their values then serve every type
that gives the same answers, in every program.

Invariant: a constant is kept only if no type in its code is generic. All that can differ between
its instances is then its *inputs*: the generic constants that it names, and the results of the
generic functions that it calls. A failure is never kept, so it is reported for its own instance.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.interp.builtin_values import nullary_intrinsic
from limonite.interp.constants import constant_value
from limonite.mir import nodes as mir
from limonite.mir.queries import instance_mir
from limonite.mir.visit import Rewriter
from limonite.query import Db, Layer, query
from limonite.traits.api import monomorphize
from limonite.ty import types as t
from limonite.ty import values
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.layout.nodes import LayoutError
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import resolve_instance
from limonite.ty.sorts import Sort
from limonite.ty.term import HAS_ALIAS, HAS_TY_PARAM, Args

_TABLE = "constant_by_inputs"
_DEEPEST_CALL = 4
_LARGEST_VALUE = 256  # bytes of one allocation


def kept_by_inputs(
    db: Db,
    instance: Instance,
    promoted: int | None,
    body: mir.Body,
    evaluate: Callable[[], values.ConstValue | None],
) -> values.ConstValue | None:
    """The value that `evaluate` would give for `body`, which is the library's."""
    store = db.stores.get(Layer.MEANING)  # there is none while the library is verified
    if store is None or instance.flags & HAS_TY_PARAM:
        return evaluate()
    if (inputs := _inputs(db, body, instance.args, 0)) is None:
        return evaluate()
    key = f"{instance.def_id.key} {promoted} {inputs}"
    found: values.ConstValue | None = store.get(_TABLE, key, None)
    if found is None:
        if (found := evaluate()) is not None and _spelling(found) is not None:
            store.put(_TABLE, key, found)
            found = store.get(_TABLE, key)  # a copy that shares no memory, as later ones will be
    return found


def _inputs(db: Db, body: mir.Body, args: Args, depth: int) -> str | None:
    if depth > _DEEPEST_CALL or (operands := _generic_operands(db, body)) is None:
        return None
    found = []
    for operand in operands:
        if type(operand.ty) is t.FnDef:
            answer = _result(db, monomorphize(db, MONO_ENV, operand.ty, args), depth)
        else:
            answer = _spelling(constant_value(db, operand, args))
        if answer is None:
            return None
        found.append(answer)
    return ",".join(found)


def _result(db: Db, function: t.FnDef, depth: int) -> str | None:
    """What stands for the results of `function`."""
    callee = resolve_instance(db, MONO_ENV, function.def_id, function.args)
    if callee is None or callee.def_id.crate not in db.stored_crates:
        return None
    if callee.kind is InstanceKind.INTRINSIC:
        try:
            return _spelling(nullary_intrinsic(db, callee.def_id.name, callee.args))
        except LayoutError:
            return None
    if callee.kind is not InstanceKind.ITEM:
        return None
    inputs = _inputs(db, instance_mir(db, callee), callee.args, depth + 1)
    return None if inputs is None else f"{callee.def_id.key}({inputs})"


def _spelling(value: object) -> str | None:
    """None unless it is small, and all that it leads to is constant bytes."""
    match value:
        case int():
            return str(value)
        case values.ZeroSized():
            return "()"
        case values.Pointer(target, number) | values.Indirect(target, number):
            inner = _spelling(target)
            return inner and f"{type(value).__name__[0]}{inner}+{number}"
        case values.Allocation(mutable=False, identity=None) if len(value.data) <= _LARGEST_VALUE:
            pointers = [(at, _spelling(each)) for at, each in value.pointers]
            if all([spelt for _, spelt in pointers]):
                return f"[{value.data.hex()} {value.align} {(value.init or b'').hex()} {pointers}]"
    return None


@query
def _generic_operands(db: Db, body: mir.Body) -> list[mir.Constant] | None:
    """None if `body` is generic in any other way.

    Looking into a function evaluates its constants, which may fail, so its call must be certain.
    """
    survey, code = _Survey(), body.copy()
    block, seen = mir.START_BLOCK, set()
    while block not in seen:
        seen.add(block)
        end = code.blocks[block].terminator
        if type(end) is mir.Call and type(end.function) is mir.Constant:
            if type(end.function.ty) is t.FnDef and end.function.ty.flags & HAS_TY_PARAM:
                survey.operands.append(end.function)
                end.function = mir.Constant(t.UNIT, values.ZERO_SIZED)
        if (type(end) is mir.Call or type(end) is mir.Goto) and end.target is not None:
            block = end.target
    survey.body(code)
    return None if survey.has_generic_type or body.has_errors else survey.operands


class _Survey(Rewriter):
    def __init__(self) -> None:
        self.operands: list[mir.Constant] = []
        self.has_generic_type = False
        self._named: set[object] = set()

    def term(self, term: Sort) -> Sort:
        self.has_generic_type |= bool(term.flags & (HAS_TY_PARAM | HAS_ALIAS))
        return term

    def constant(self, constant: mir.Constant) -> mir.Constant:
        self.term(constant.ty)
        value = constant.value
        if type(value) is mir.ConstItem:
            name: object = value.args and (value.def_id, value.args)
        elif type(value) is mir.Promoted:
            name = value.owner, value.index
        else:
            name = value if isinstance(value, t.Const) else None
        if name and name not in self._named:
            self._named.add(name)
            self.operands.append(constant)
        return constant
