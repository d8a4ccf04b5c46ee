"""The value of a constant operand, for the evaluator and the back ends alike."""

from __future__ import annotations

from limonite.mir import nodes as mir
from limonite.query import Db, declared
from limonite.traits.api import monomorphize
from limonite.ty import types as t
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import evaluate_const, resolve_instance
from limonite.ty.term import Args
from limonite.ty.values import ConstValue


def constant_value(db: Db, constant: mir.Constant, args: Args) -> ConstValue | None:
    """`args` are those of the body it is in. None: it has an error, or needs a parameter."""
    value = constant.value
    if isinstance(value, mir.ConstItem):
        own_args = tuple([monomorphize(db, MONO_ENV, arg, args) for arg in value.args])
        instance = resolve_instance(db, MONO_ENV, value.def_id, own_args)
        return None if instance is None else evaluate_const(db, instance, None)
    if isinstance(value, mir.Promoted):
        return evaluate_const(db, monomorphize(db, MONO_ENV, value.owner, args), value.index)
    if isinstance(value, t.Const):
        known = monomorphize(db, MONO_ENV, value, args)
        if type(known) is not t.Value:
            return None
        return known.value if isinstance(known.value, int) else structured_value(db, known)
    return value


@declared()
def structured_value(db: Db, const: t.Value) -> ConstValue:
    """A const argument that is not a scalar, laid out in memory."""
    raise NotImplementedError
