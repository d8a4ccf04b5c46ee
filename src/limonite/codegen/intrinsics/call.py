"""A call of an intrinsic, and the table of rules that lower one."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct

from limonite.codegen.builder import Typed, Value
from limonite.codegen.forms import Form
from limonite.codegen.lower.context import FunctionContext, Operand
from limonite.ty import types as t
from limonite.ty.term import Args


class IntrinsicCall(Struct, gc=False):
    name: str
    generics: Args
    args: list[Operand]
    result: Form

    def subject(self, fx: FunctionContext) -> Form:
        """Its first generic argument."""
        ty = self.generics[0]
        assert isinstance(ty, t.Ty)
        return fx.forms[ty]

    def choices(self) -> list[int]:
        """The variant of each const argument, all of which are enums."""
        trees = [each.value for each in self.generics if type(each) is t.Value]
        return [int(tree[0]) for tree in trees]  # type: ignore[index, arg-type]

    def typed(self) -> list[Typed]:
        return [(each.form.first, each.first) for each in self.args]

    def gives(self, value: Value) -> Operand:
        return Operand(self.result, value)


# A rule returns None for `()` or `!`.
Rule = Callable[[FunctionContext, IntrinsicCall], Operand | None]
RULES: dict[str, Rule] = {}


def intrinsic(*names: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(names, rule))
        return rule

    return register
