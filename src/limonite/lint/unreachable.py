"""`unreachable_code`.

Invariant: divergence follows the type checker's rules, and only the first thing that follows a
diverging expression is reported.
"""

from __future__ import annotations

from enum import IntEnum

from limonite.base.diagnostics import warning
from limonite.base.operators import BinOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.visit import children
from limonite.lint.context import LintContext, TypedBody, is_place
from limonite.thir.inhabited import is_uninhabited
from limonite.ty import types as t
from limonite.ty.queries import fn_sig

_EXPRESSIONS = frozenset(hir.Expr.__args__)
_SILENT_DESUGARINGS = ("async", "await", "try")


class _Flow(IntEnum):
    CONTINUES = 0
    DIVERGED = 1
    REPORTED = 2


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        types = body.types.node_types.values()
        if t.NEVER in types or body.nodes.of(hir.Loop):
            _Walk(cx, body).expression(body.body.value)
        _check_empty_results(cx, body)


def _check_empty_results(cx: LintContext, body: TypedBody) -> None:
    """A call that gives an enum without variants does not return either."""
    db = cx.db
    signature = body.types.signatures.get(body.owner)
    calls = [
        call
        for call in body.nodes.of_either(hir.Call, hir.MethodCall)
        if type(ty := body.type_of(call)) is t.Adt and is_uninhabited(db, body.env, ty, body.owner)
        if body.callee(call) is not None
    ]
    if not calls or (signature and is_uninhabited(db, body.env, signature.output, body.owner)):
        return
    call = min(calls, key=lambda each: each.span.hi)  # the rest may well be unreachable
    if (following := _what_follows(body, call)) is not None:
        found = warning("unreachable_code", following.span, "this code is unreachable")
        cause = f"this never returns, as no `{body.type_of(call)}` can exist"
        cx.emit(found.label(call.span, cause))


def _what_follows(body: TypedBody, value: hir.Expr) -> hir.Numbered | None:
    user = body.parents[value]
    if type(user) is hir.ExprField:
        user = body.parents[user]
    if type(user) is hir.LetStmt and type(user.pat) is hir.BindingPat:
        return user.pat
    if isinstance(user, hir.Call | hir.MethodCall | hir.Tuple | hir.Array | hir.StructExpr):
        return user
    block = body.parents.get(user)
    if type(block) is hir.Block and isinstance(user, hir.ExprStmt | hir.LetStmt):
        return (*block.stmts, block.tail)[block.stmts.index(user) + 1]
    return None


class _Walk:
    def __init__(self, cx: LintContext, body: TypedBody) -> None:
        self.cx = cx
        self.body = body
        self.flow = _Flow.CONTINUES
        self.cause = body.body.value.span
        self.broken_out_of: set[int] = set()

    def reach(self, span: Span, what: str) -> None:
        if self.flow is not _Flow.DIVERGED:
            return
        if not any([span.is_desugaring(name) for name in _SILENT_DESUGARINGS]):
            self.flow = _Flow.REPORTED
            found = warning("unreachable_code", span, f"this {what} is unreachable")
            self.cx.emit(found.label(self.cause, "nothing that follows this can run"))

    def diverge(self, cause: Span) -> None:
        if self.flow is _Flow.CONTINUES:
            self.flow, self.cause = _Flow.DIVERGED, cause

    def branch(self, node: hir.Expr | None) -> _Flow:
        self.flow = _Flow.CONTINUES
        if node is not None:
            self.expression(node)
        return self.flow

    def expression(self, node: hir.Expr) -> None:
        before = self.flow
        if before:
            self.reach(node.span, "expression")
            before, self.flow = self.flow, _Flow.CONTINUES
        self._contents(node)
        if self.body.type_of(node) is t.NEVER and not self._is_never_by_default(node):
            # A place of type `!` diverges only if it is read, and then it is coerced.
            if not is_place(node) or node.id in self.body.types.adjustments:
                self.diverge(node.span)
        self.flow = max(self.flow, before)

    def _is_never_by_default(self, node: hir.Expr) -> bool:
        """As a generic function's result may be, which type checking learns only at its end."""
        function = self.body.callee(node)
        return function is not None and type(fn_sig(self.cx.db, function).value.output) is t.Param

    def _contents(self, node: hir.Expr) -> None:
        if type(node) is hir.PathExpr or type(node) is hir.Lit:
            return
        if type(node) is hir.Block:
            self._block(node)
        elif type(node) is hir.If:
            self.expression(node.condition)
            self.reach(node.then.span, "block")
            before = self.flow
            self._join(node, before, [self.branch(node.then), self.branch(node.otherwise)])
        elif type(node) is hir.Match:
            self._match(node)
        elif type(node) is hir.Loop:
            self._block(node.body)
            if node.id in self.broken_out_of:
                self.flow = _Flow.CONTINUES
            else:
                self.diverge(node.span)
        elif type(node) is hir.Closure or type(node) is hir.ConstBlock:
            self.expression(node.body)
            self.flow = _Flow.CONTINUES
        elif type(node) is hir.Binary and node.op in (BinOp.AND, BinOp.OR):
            self.expression(node.left)
            after_left = self.flow
            self.expression(node.right)
            self.flow = self.flow if after_left else after_left
        else:
            self._operands(node)
            if type(node) is hir.Break and self.flow is _Flow.CONTINUES:
                self.broken_out_of.add(node.target)
            if self.flow:
                self._reach_operation(node)

    def _operands(self, node: hir.Node) -> None:
        for child in children(node):
            if type(child) is hir.ExprField or type(child) is hir.AsmOperand:
                self._operands(child)
            elif type(child) in _EXPRESSIONS:
                self.expression(child)  # type: ignore[arg-type]

    def _reach_operation(self, node: hir.Expr) -> None:
        if type(node) is hir.Call:
            self.reach(node.callee.span, "call")
        elif type(node) is hir.MethodCall:
            self.reach(node.segment.span, "call")
        elif not isinstance(node, hir.Let | hir.DropTemps | hir.Cast):
            self.reach(node.span, "expression")

    def _join(self, node: hir.Expr, before: _Flow, branches: list[_Flow]) -> None:
        self.flow = max(before, min(branches, default=_Flow.DIVERGED))
        if self.flow and not before:
            self.cause = node.span

    def _match(self, node: hir.Match) -> None:
        self.expression(node.scrutinee)
        if node.arms:
            self.reach(node.arms[0].body.span, "arm")
        before = self.flow
        branches = []
        for arm in node.arms:
            self.branch(arm.guard)
            self.expression(arm.body)
            branches.append(self.flow)
        self._join(node, before, branches)

    def _block(self, node: hir.Block) -> None:
        for statement in node.stmts:
            self.reach(statement.span, "statement")
            before = self.flow
            if isinstance(statement, hir.ExprStmt):
                after = self.branch(statement.expr)
            else:
                after, cause = self.branch(statement.init), self.cause
                self.branch(statement.otherwise)
                self.cause = cause
            self.flow = max(before, after)
        if node.tail is not None:
            self.expression(node.tail)
        if node.id in self.broken_out_of:
            self.flow = _Flow.CONTINUES
