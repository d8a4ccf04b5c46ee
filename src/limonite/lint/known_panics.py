"""`arithmetic_overflow` and `unconditional_panic`: operations whose operands are constants.

Invariant: code behind a condition that is known to be false is not looked at. A variable is known
only if it is neither `mut` nor borrowed.
"""

from __future__ import annotations

import operator
from collections.abc import Callable

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.base.operators import BinOp, UnOp
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, TypedBody
from limonite.mir import nodes as mir
from limonite.mir.checks import const_context
from limonite.mir.queries import mir_built
from limonite.thir import nodes as thir
from limonite.thir import visit
from limonite.thir.queries import thir_body
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.term import HAS_PARAM, flags_of

# Any other constant is evaluated, which finds more.
_CHECKED = (DefKind.FN, DefKind.ASSOC_FN, DefKind.CLOSURE, DefKind.ASSOC_CONST)
_OPERATIONS = (hir.Binary, hir.AssignOp, hir.Unary, hir.Index)
_SHIFTS = (BinOp.SHL, BinOp.SHR)
_DIVISIONS = (BinOp.DIV, BinOp.REM)
_OVERFLOWING = (BinOp.ADD, BinOp.SUB, BinOp.MUL)


def _divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


_EXACT: dict[BinOp, Callable[[int, int], int]] = {
    BinOp.ADD: operator.add, BinOp.SUB: operator.sub, BinOp.MUL: operator.mul, BinOp.DIV: _divide,
    BinOp.REM: lambda left, right: left - right * _divide(left, right),
    BinOp.BIT_AND: operator.and_, BinOp.BIT_OR: operator.or_, BinOp.BIT_XOR: operator.xor,
    BinOp.SHL: operator.lshift, BinOp.SHR: operator.rshift, BinOp.EQ: operator.eq,
    BinOp.NE: operator.ne, BinOp.LT: operator.lt, BinOp.LE: operator.le, BinOp.GT: operator.gt,
    BinOp.GE: operator.ge,
}  # fmt: skip


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        if cx.levels.only_metadata and const_context(cx.db, body.owner) is None:
            continue
        _evaluate_constants(cx, body)
        if any([body.nodes.of(kind) for kind in _OPERATIONS]):
            for definition in (body.owner, *body.body.nested):
                if definition.kind in _CHECKED and body.owner.kind in _CHECKED:
                    _Checker(cx, body, definition).run()


def _evaluate_constants(cx: LintContext, body: TypedBody) -> None:
    """A `const` block that fails is an error even in a function that is never called."""
    if not body.nodes.of(hir.ConstBlock):
        return
    db, env = cx.db, queries.revealed_env(cx.db, body.owner)
    for definition in (body.owner, *body.body.nested):
        for constant in mir_built(db, definition).required_consts:
            value = constant.value
            if type(value) is mir.ConstItem and not flags_of(value.args) & HAS_PARAM:
                if instance := queries.resolve_instance(db, env, value.def_id, value.args):
                    queries.evaluate_const(db, instance, None)


def _never_ends(statement: thir.Node | None) -> bool:
    if type(statement) is thir.Let:
        return _never_ends(statement.init)
    if type(statement) is thir.NeverToAny:
        return True
    is_value = isinstance(statement, thir.Expr) and type(statement) not in thir.PLACES
    return is_value and isinstance(statement, thir.Expr) and statement.ty is t.NEVER


def _wrapped(value: int, ty: t.Ty) -> int:
    return ty.from_bits(ty.to_bits(value)) if type(ty) is t.Int else value


class _Checker:
    def __init__(self, cx: LintContext, typed: TypedBody, definition: DefId) -> None:
        body = thir_body(cx.db, definition)
        assert body is not None
        self.cx = cx
        self.body = body
        self.env = queries.revealed_env(cx.db, typed.owner)
        self.initializers: dict[int, thir.Expr] = {}
        self.values: dict[thir.Expr, int | None] = {}

    def run(self) -> None:
        self.visit(self.body.value)

    def visit(self, node: thir.Node | None) -> bool:
        """Whether what follows is to be looked at."""
        if node is None or type(node) is thir.Variable or type(node) is thir.Literal:
            return True
        if type(node) is thir.If:
            if not self.visit(node.condition):
                return False
            taken = self.value(node.condition)
            if taken is None and self._matches_a_constant(node.condition):
                return False
            ways = [self.visit(node.then)] if taken != 0 else []
            return any(ways + ([self.visit(node.otherwise)] if taken != 1 else []))
        if type(node) is thir.Logical:
            goes_on = self.visit(node.left)
            if goes_on and self.value(node.left) != (not node.is_and):
                self.visit(node.right)
            return goes_on
        if type(node) is thir.Match:
            if not self.visit(node.scrutinee) or self._is_constant(node.scrutinee):
                return False
            return any([self._arm(arm) for arm in node.arms])
        if type(node) is thir.Let:
            self._bind(node)
            return self.visit(node.init) and (self.visit(node.otherwise) or True)
        for child in visit.children(node):
            if not isinstance(child, thir.Pat) and not self.visit(child):
                may_break = type(node) is thir.Loop or getattr(node, "label", None) is not None
                return may_break and not _never_ends(node)
        self._check(node)
        return not _never_ends(node)

    def _arm(self, arm: thir.Arm) -> bool:
        if arm.guard is not None and (not self.visit(arm.guard) or self.value(arm.guard) == 0):
            return False
        return self.visit(arm.body)

    def _bind(self, node: thir.Let) -> None:
        pattern = node.pat.subpattern if type(node.pat) is thir.AscribedPat else node.pat
        if type(pattern) is thir.BindingPat and node.init is not None:
            if not (pattern.mutable or pattern.by_ref or pattern.variable in self.body.borrowed):
                self.initializers[pattern.variable] = node.init

    def _is_constant(self, node: thir.Expr) -> bool:
        """Whether it may be known which patterns it matches."""
        if type(node) is thir.Variable and node.variable in self.initializers:
            return self._is_constant(self.initializers[node.variable])
        if type(node) is thir.Sequence:
            return any([self._is_constant(element) for element in node.elements])
        return type(node) in (thir.NamedConst, thir.Construct) or self.value(node) is not None

    def _matches_a_constant(self, condition: thir.Expr) -> bool:
        if type(condition) is thir.Logical:
            return any([self._matches_a_constant(x) for x in (condition.left, condition.right)])
        return type(condition) is thir.LetCondition and self._is_constant(condition.scrutinee)

    # Checking

    def _check(self, node: thir.Node) -> None:
        if type(node) is thir.Binary:
            self._check_binary(node, node.op, node.left, node.right)
        elif type(node) is thir.AssignOp:
            self._check_binary(node, node.op, node.target, node.value)
        elif type(node) is thir.Unary and node.op is UnOp.NEG and type(node.ty) is t.Int:
            if self.value(node.operand) == node.ty.min:
                self._overflows(node, f"`-{node.ty}::MIN` does not fit")
        elif type(node) is thir.Index and type(node.base.ty) is t.Array:
            length, index = t.known_length(node.base.ty.length), self.value(node.index)
            if length is not None and index is not None and index >= length:
                self._panics(node, f"the index is {index}, but the length is {length}")

    def _check_binary(self, node: thir.Expr, op: BinOp, left: thir.Expr, right: thir.Expr) -> None:
        ty = left.ty
        if type(ty) is not t.Int:
            return
        if op in _SHIFTS:
            if (amount := self.value(right)) is not None and not 0 <= amount < ty.bits:
                self._overflows(node, f"a `{ty}` cannot be shifted by {amount}")
        elif op in _DIVISIONS:
            if self.value(right) == 0:
                self._panics(node, "the divisor is zero")
            elif self.value(right) == -1 and self.value(left) == ty.min:
                self._panics(node, f"`{ty}::MIN {op} -1` overflows")
        elif op in _OVERFLOWING and (first := self.value(left)) is not None:
            if (second := self.value(right)) is not None:
                if not ty.min <= _EXACT[op](first, second) <= ty.max:
                    self._overflows(node, f"`{first} {op} {second}` does not fit a `{ty}`")

    def _overflows(self, node: thir.Expr, why: str) -> None:
        self.cx.emit(warning("arithmetic_overflow", node.span, "this will overflow", why))

    def _panics(self, node: thir.Expr, why: str) -> None:
        self.cx.emit(warning("unconditional_panic", node.span, "this will panic", why))

    # Evaluating

    def value(self, node: thir.Expr) -> int | None:
        """Of an integer, a `bool` or a `char`."""
        if node not in self.values:
            is_scalar = type(node.ty) in (t.Int, t.Bool, t.Char)
            self.values[node] = self._evaluate(node) if is_scalar else None
        return self.values[node]

    def _evaluate(self, node: thir.Expr) -> int | None:
        found: object = None
        match node:
            case thir.Literal():
                found = node.value
            case thir.Variable() if node.variable in self.initializers:
                found = self.value(self.initializers[node.variable])
            case thir.Field(base=thir.Variable(variable=variable)):
                whole = self.initializers.get(variable)
                if type(whole) is thir.Sequence:
                    found = self.value(whole.elements[node.index])
            case thir.NamedConst():
                found = self._constant(node)
            case thir.Cast() | thir.Use():
                found = self.value(node.operand)
            case thir.Scope():
                found = self.value(node.value)
            case thir.Block(statements=(), label=None) if node.tail is not None:
                found = self.value(node.tail)
            case thir.Unary() if (operand := self.value(node.operand)) is not None:
                inverted = 1 - operand if node.ty is t.BOOL else ~operand
                found = -operand if node.op is UnOp.NEG else inverted
            case thir.Logical():
                sides = [self.value(node.left), self.value(node.right)]
                decisive = int(not node.is_and)
                found = decisive if decisive in sides else None if None in sides else sides[0]
            case thir.Binary():
                found = self._binary(node)
        return _wrapped(int(found), node.ty) if isinstance(found, int) else None

    def _binary(self, node: thir.Binary) -> int | None:
        """None also where it panics: that has been reported, and nothing follows from it."""
        left = self.value(node.left)
        if left is None or (right := self.value(node.right)) is None:
            return None
        ty = node.ty
        if type(ty) is t.Int:
            if node.op in _SHIFTS and not 0 <= right < ty.bits:
                return None
            if node.op in _DIVISIONS and right == 0:
                return None
            if node.op in _OVERFLOWING and not ty.min <= _EXACT[node.op](left, right) <= ty.max:
                return None
        return _EXACT[node.op](left, right)

    def _constant(self, node: thir.NamedConst) -> object:
        db = self.cx.db
        if flags_of(node.args) & HAS_PARAM:
            return None
        instance = queries.resolve_instance(db, self.env, node.def_id, node.args)
        return None if instance is None else queries.evaluate_const(db, instance, None)
