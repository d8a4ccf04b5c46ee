"""`unused_parens` and `unused_braces`.

Invariant: delimiters are reported only where the code parses the same without them.
"""

from __future__ import annotations

from enum import Enum, auto
from typing import Any

from limonite.base.diagnostics import warning
from limonite.base.operators import BinOp
from limonite.base.span import Span
from limonite.lint.context import LintContext, is_written
from limonite.lint.sink import is_foreign_code
from limonite.syntax import ast


class _Position(Enum):
    PLAIN = auto()
    PARENS_ONLY = auto()  # braces here may be meant to end temporaries, or are good style
    JUMP_VALUE = auto()
    CONDITION = auto()
    SCRUTINEE = auto()  # of a `match` or a `for`
    LET_SCRUTINEE = auto()
    BEFORE_ELSE = auto()
    CONST_ARGUMENT = auto()


_BEFORE_BLOCK = (_Position.CONDITION, _Position.SCRUTINEE, _Position.LET_SCRUTINEE)
_WITH_BRACES = (_Position.PLAIN, _Position.JUMP_VALUE, _Position.CONDITION)

# A kind of node, its field that holds one or more expressions, and what those are there.
_EXPRESSION_SITES: list[tuple[type[ast.Node], str, _Position, str]] = [
    (ast.IfExpr, "condition", _Position.CONDITION, "condition"),
    (ast.WhileExpr, "condition", _Position.CONDITION, "condition"),
    (ast.ForExpr, "iterable", _Position.SCRUTINEE, "iterator"),
    (ast.MatchExpr, "scrutinee", _Position.SCRUTINEE, "matched value"),
    (ast.LetExpr, "scrutinee", _Position.LET_SCRUTINEE, "matched value"),
    (ast.ReturnExpr, "value", _Position.JUMP_VALUE, "`return` value"),
    (ast.BreakExpr, "value", _Position.JUMP_VALUE, "`break` value"),
    (ast.IndexExpr, "index", _Position.PLAIN, "index"),
    (ast.AssignExpr, "right", _Position.PLAIN, "assigned value"),
    (ast.AssignOpExpr, "right", _Position.PLAIN, "assigned value"),
    (ast.Const, "value", _Position.PLAIN, "assigned value"),
    (ast.Static, "value", _Position.PLAIN, "assigned value"),
    (ast.CallExpr, "args", _Position.PLAIN, "argument"),
    (ast.MethodCallExpr, "args", _Position.PLAIN, "argument"),
    (ast.Arm, "body", _Position.PARENS_ONLY, "arm"),
    (ast.AnonConst, "value", _Position.CONST_ARGUMENT, "constant"),
]

# A kind of node, its field that holds one or more patterns, and whether `a | b` may stand there.
_PATTERN_SITES: list[tuple[type[ast.Node], str, bool]] = [
    (ast.Arm, "pat", True),
    (ast.LetExpr, "pat", True),
    (ast.ForExpr, "pat", True),
    (ast.PatField, "pat", True),
    (ast.ParenPat, "pat", True),
    (ast.TuplePat, "pats", True),
    (ast.TupleStructPat, "pats", True),
    (ast.SlicePat, "pats", True),
    (ast.OrPat, "pats", True),
    (ast.LetStmt, "pat", False),
    (ast.Param, "pat", False),
    (ast.IdentPat, "sub", False),
    (ast.RefPat, "pat", False),
]

_BLOCK_LIKE = (
    ast.IfExpr, ast.MatchExpr, ast.BlockExpr, ast.WhileExpr, ast.LoopExpr, ast.ForExpr,
    ast.TryBlockExpr, ast.ConstBlockExpr,
)  # fmt: skip
# The operand that an expression begins with, and the one that it ends with.
_FIRST_OPERAND: dict[type, str] = {
    ast.BinaryExpr: "left", ast.AssignExpr: "left", ast.AssignOpExpr: "left",
    ast.CallExpr: "callee", ast.CastExpr: "operand", ast.IndexExpr: "base", ast.RangeExpr: "start",
    ast.FieldExpr: "base", ast.MethodCallExpr: "receiver", ast.TryExpr: "operand",
    ast.AwaitExpr: "operand",
}  # fmt: skip
_LAST_OPERAND: dict[type, str] = {
    ast.BinaryExpr: "right", ast.AssignExpr: "right", ast.AssignOpExpr: "right",
    ast.BorrowExpr: "operand", ast.UnaryExpr: "operand", ast.RangeExpr: "end",
    ast.ClosureExpr: "body",
}  # fmt: skip


def check(cx: LintContext) -> None:
    for kind, field, position, what in _EXPRESSION_SITES:
        for holder in cx.syntax.of(kind):
            for value in _held(holder, field):
                _check_expression(cx, holder, value, position, what)
    for array in cx.syntax.of(ast.ArrayTy):
        _check_expression(cx, array, array.length.value, _Position.PLAIN, "constant")
    for closure in cx.syntax.of(ast.ClosureExpr):
        if closure.output is None and is_written(closure.span):
            if (
                type(closure.body) is ast.ParenExpr
                and type(closure.body.inner) is not ast.ClosureExpr
            ):
                _check_expression(
                    cx, closure, closure.body, _Position.PARENS_ONLY, "closure's body"
                )
    for let in cx.syntax.of(ast.LetStmt):
        position = _Position.PARENS_ONLY if let.otherwise is None else _Position.BEFORE_ELSE
        if let.init is not None and type(let.pat) is not ast.TuplePat:
            _check_expression(cx, let, let.init, position, "assigned value")
    for block in cx.syntax.of(ast.Block):
        if (tail := _tail(block)) is not None:
            _check_expression(cx, block, tail, _Position.PLAIN, "block's value")
    for kind, field, takes_alternatives in _PATTERN_SITES:
        for holder in cx.syntax.of(kind):
            for pattern in _held(holder, field):
                if type(pattern) is ast.ParenPat:
                    _check_pattern(cx, holder, pattern, takes_alternatives)
    _check_types(cx)
    _check_bounds(cx)


def _held(holder: ast.Node, field: str) -> list[Any]:
    value = getattr(holder, field)
    return value if type(value) is list else [] if value is None else [value]


def _tail(block: ast.Block) -> ast.Expr | None:
    last = block.stmts[-1] if block.stmts else None
    is_tail = type(last) is ast.ExprStmt and not last.semicolon and not last.attrs
    return last.expr if is_tail and isinstance(last, ast.ExprStmt) else None


def _report(cx: LintContext, lint: str, span: Span, what: str) -> None:
    name = "parentheses" if lint == "unused_parens" else "braces"
    found = warning(lint, span, f"the {name} around this {what} are not needed")
    text, inner = span.file.text, span.snippet()[1:-1].strip()
    # As in `if(a)`, they may be all that parts two words.
    before = " " if text[span.lo - 1 : span.lo].isalnum() else ""
    after = " " if text[span.hi : span.hi + 1].isalnum() else ""
    cx.emit(found if "//" in inner else found.fix("remove them", span, before + inner + after))


# Expressions


def _check_expression(
    cx: LintContext, holder: ast.Node, value: ast.Expr, position: _Position, what: str
) -> None:
    if type(value) is not ast.ParenExpr and type(value) is not ast.BlockExpr:
        return
    if not is_written(value.span) or is_foreign_code(holder.span, cx.db.local_crate):
        return
    if type(value) is ast.ParenExpr and position is not _Position.CONST_ARGUMENT:
        if not _could_take_label(holder, value.inner, position) and not _needs_delimiters(
            value.inner, position
        ):
            _report(cx, "unused_parens", value.span, what)
    elif type(value) is ast.BlockExpr and is_written(holder.span):
        inner = _tail(value.block)
        if inner is None or len(value.block.stmts) > 1 or value.label or value.block.unsafe:
            return
        is_literal = position is _Position.CONST_ARGUMENT and type(inner) is ast.LitExpr
        if (position in _WITH_BRACES or is_literal) and is_written(inner.span):
            if "\n" not in value.span.snippet() and not _needs_delimiters(inner, position):
                _report(cx, "unused_braces", value.span, what)


def _could_take_label(holder: ast.Node, inner: ast.Expr, position: _Position) -> bool:
    """Whether a label and what follows it could be read in two ways."""
    if position is not _Position.JUMP_VALUE:
        return False
    follows_label = getattr(holder, "label", None) and isinstance(inner, _BLOCK_LIKE)
    return bool(follows_label or getattr(inner, "label", None))


def _chain(expr: ast.Expr, operands: dict[type, str]) -> list[ast.Expr]:
    chain = [expr]
    while type(expr) in operands and (expr := getattr(expr, operands[type(expr)])) is not None:
        chain.append(expr)
    return chain


def _needs_delimiters(inner: ast.Expr, position: _Position) -> bool:
    is_lazy = type(inner) is ast.BinaryExpr and inner.op in (BinOp.AND, BinOp.OR)
    if position is _Position.BEFORE_ELSE and (is_lazy or _ends_with_brace(inner)):
        return True
    if position is _Position.LET_SCRUTINEE and (is_lazy or type(inner) is ast.RangeExpr):
        return True
    if position is _Position.JUMP_VALUE and type(inner) is ast.AssignExpr:
        return True
    if type(inner) is ast.AttributedExpr or (type(inner) is ast.BorrowExpr and inner.raw):
        return True
    # At the start of a statement, `match a {} + 1` would be two statements.
    for first in _chain(inner, _FIRST_OPERAND)[1:]:
        if isinstance(first, _BLOCK_LIKE):
            return True
    if position not in _BEFORE_BLOCK:
        return False
    last = _chain(inner, _LAST_OPERAND)[-1]
    if type(last) is ast.BreakExpr:
        return last.label is not None or type(last.value) is ast.BlockExpr
    is_open_range = type(inner) is ast.RangeExpr and type(inner.end) is ast.BlockExpr
    return type(last) is ast.ReturnExpr or is_open_range or _has_bare_struct(inner)


def _ends_with_brace(expr: ast.Expr) -> bool:
    last = _chain(expr, _LAST_OPERAND)[-1]
    return last.span.source_call_site().snippet().endswith("}")


def _has_bare_struct(expr: ast.Expr) -> bool:
    """Whether the `{` of a struct expression would be taken for that of the block that follows."""
    for operands in (_FIRST_OPERAND, _LAST_OPERAND):
        if type(expr) in operands and (operand := getattr(expr, operands[type(expr)])) is not None:
            if _has_bare_struct(operand):
                return True
    return type(expr) is ast.StructExpr


# Patterns and types


def _check_pattern(
    cx: LintContext, holder: ast.Node, pattern: ast.ParenPat, takes_alternatives: bool
) -> None:
    inner = pattern.pat
    if type(inner) is ast.RangePat or (type(inner) is ast.OrPat and not takes_alternatives):
        return
    if type(holder) is ast.RefPat and type(inner) is ast.IdentPat and inner.mutable:
        return
    if is_written(pattern.span) and is_written(holder.span):
        _report(cx, "unused_parens", pattern.span, "pattern")


def _check_types(cx: LintContext) -> None:
    candidates = [each for each in cx.syntax.of(ast.ParenTy) if is_written(each.span)]
    needed = _types_that_need_parens(cx) if candidates else set()
    for each in candidates:
        if each not in needed:
            _report(cx, "unused_parens", each.span, "type")


def _check_bounds(cx: LintContext) -> None:
    """The parser keeps no node for the parentheses around a bound."""
    for ty in cx.syntax.of_either(ast.DynTy, ast.ImplTy):
        for bound in ty.bounds if "(" in ty.span.snippet() else ():
            span, text = bound.span, ty.span.file.text
            before, after = text[ty.span.lo : span.lo].rstrip(), text[span.hi : ty.span.hi].lstrip()
            if type(bound) is ast.TraitBound and before.endswith("(") and after.startswith(")"):
                args = bound.path.segments[-1].args
                takes_plus = type(args) is ast.ParenArgs and args.output and after != ")"
                reads_as_path = (
                    cx.edition == 2015 and bound.path.is_global and bound is ty.bounds[0]
                )
                if not takes_plus and not reads_as_path and is_written(span):
                    start, end = ty.span.lo + len(before) - 1, ty.span.hi - len(after) + 1
                    _report(cx, "unused_parens", Span(span.file, start, end), "bound")


def _types_that_need_parens(cx: LintContext) -> set[ast.Node]:
    nodes = cx.syntax
    needed: set[ast.Node] = set()
    tight: list[ast.Ty | None] = [each.ty for each in nodes.of(ast.RefTy)]
    tight += [each.ty for each in nodes.of(ast.PtrTy)]
    tight += [each.output for each in nodes.of(ast.FnPtrTy)]
    tight += [each.output for each in nodes.of(ast.ParenArgs)]
    for ty in tight:
        # No `+` may stand here.
        if type(ty) is ast.ParenTy and isinstance(ty.ty, ast.DynTy | ast.ImplTy):
            if len(ty.ty.bounds) > 1:
                needed.add(ty)
    for cast in nodes.of(ast.CastExpr):
        needed.add(cast.ty)  # a `<` may follow
    for predicate in nodes.of(ast.BoundPredicate):
        ty = predicate.ty
        if type(ty) is ast.ParenTy and getattr(ty.ty, "binder", None) and not predicate.binder:
            needed.add(ty)
    for each in nodes.of(ast.ParenTy):
        if _followed_by_plus(each.span) or (type(each.ty) is ast.DynTy and not each.ty.has_dyn):
            needed.add(each)
    return needed


def _followed_by_plus(span: Span) -> bool:
    line, column = span.file.position(span.hi)
    return span.file.line_text(line)[column - 1 :].lstrip().startswith("+")
