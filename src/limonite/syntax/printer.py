"""Syntax as text, spaced as rustc spaces it, for the messages of `assert!`.

Invariant: text is never wrapped, where rustc breaks lines past 78 columns. Printing an expression
and parsing the result gives the same tree, but for parentheses and for items within it.
"""

from collections.abc import Callable, Sequence
from typing import Any

from limonite.base.span import Ident
from limonite.syntax import ast
from limonite.syntax.parser import exprs
from limonite.syntax.token_text import print_trees


def print_expr(expr: ast.Expr | ast.Ty) -> str:
    return _show(expr)


def _show(node: ast.Node) -> str:
    show = _SHOW.get(type(node))
    # Items and the products of built-in macros are too rare here to have a form of their own.
    return node.span.snippet() if show is None else show(node)


def _join(nodes: Sequence[ast.Node], separator: str = ", ") -> str:
    return separator.join([_show(node) for node in nodes])


def _after(prefix: str, node: ast.Node | None) -> str:
    return "" if node is None else prefix + _show(node)


def _word(word: str, is_present: bool) -> str:
    return word + " " if is_present else ""


def _tuple(nodes: Sequence[ast.Node]) -> str:
    return f"({_join(nodes)},)" if len(nodes) == 1 else f"({_join(nodes)})"


def _braces(parts: list[str], separator: str = " ") -> str:
    return f"{{ {separator.join(parts)} }}" if parts else "{}"


def _path(path: ast.Path, qself: ast.QSelf | None = None, before_args: str = "") -> str:
    names = [segment.ident.name + _after(before_args, segment.args) for segment in path.segments]
    root = "::" if path.is_global else ""
    if qself is None:
        return root + "::".join(names)
    trait = [segment.ident.name + _after("", segment.args) for segment in path.segments]
    as_trait = f" as {root}{'::'.join(trait[: qself.position])}" if qself.position else ""
    return "::".join([f"<{_show(qself.ty)}{as_trait}>", *names[qself.position :]])


def _value_path(node: Any) -> str:
    return _path(node.path, node.qself, "::")


_JUMP = exprs.ASSIGN - 1
_PREFIX = exprs.CAST + 1
_POSTFIX = exprs.CAST + 2
_LEVELS: dict[type[ast.Node], int] = {
    ast.ClosureExpr: _JUMP,
    ast.ReturnExpr: _JUMP,
    ast.BreakExpr: _JUMP,
    ast.AssignExpr: exprs.ASSIGN,
    ast.AssignOpExpr: exprs.ASSIGN,
    ast.RangeExpr: exprs.RANGE,
    ast.CastExpr: exprs.CAST,
    ast.UnaryExpr: _PREFIX,
    ast.BorrowExpr: _PREFIX,
}


def _operand(expr: ast.Expr, minimum: int) -> str:
    """An expression that a macro put in place has no parentheses of its own, and may need them."""
    if type(expr) is ast.BinaryExpr:
        level = exprs.PRECEDENCE[expr.op]
    else:
        level = _LEVELS.get(type(expr), _POSTFIX)
    return _show(expr) if level >= minimum else f"({_show(expr)})"


def _binary(node: ast.BinaryExpr) -> str:
    level = exprs.PRECEDENCE[node.op]
    left_level = level + 1 if level == exprs.COMPARE else level
    if type(node.left) is ast.CastExpr and node.op in ("<", "<<"):
        left_level = _PREFIX  # or the `<` would open the type's generic arguments
    return f"{_operand(node.left, left_level)} {node.op} {_operand(node.right, level + 1)}"


def _assignment(left: ast.Expr, operator: str, right: ast.Expr) -> str:
    return f"{_operand(left, exprs.OR)} {operator} {_operand(right, _JUMP)}"


def _range(node: ast.RangeExpr | ast.RangePat) -> str:
    start, end = ["" if e is None else _operand(e, exprs.OR) for e in (node.start, node.end)]
    return start + ("..=" if node.inclusive else "..") + end


def _borrow(node: ast.BorrowExpr) -> str:
    kind = _word("raw", node.raw) + _word(
        "mut" if node.mutable else "const", node.mutable or node.raw
    )
    return f"&{kind}{_operand(node.operand, _PREFIX)}"


def _method_call(node: ast.MethodCallExpr) -> str:
    method = node.segment.ident.name + _after("::", node.segment.args)
    return f"{_operand(node.receiver, _POSTFIX)}.{method}({_join(node.args)})"


def _struct(node: ast.StructExpr) -> str:
    parts = [_show(field) for field in node.fields]
    if node.base is not None:
        parts.append(".." + _operand(node.base, exprs.OR))
    elif node.rest is not None:
        parts.append("..")
    return f"{_value_path(node)} {_braces(parts, ', ')}"


def _struct_pattern(node: ast.StructPat) -> str:
    parts = [_show(field) for field in node.fields] + [".."] * node.has_rest
    return f"{_value_path(node)} {_braces(parts, ', ')}"


def _field(name: Ident, value: ast.Node, shorthand: bool) -> str:
    return _show(value) if shorthand else f"{name.name}: {_show(value)}"


def _closure(node: ast.ClosureExpr) -> str:
    params = [
        _show(param.pat) + ("" if type(param.ty) is ast.InferTy else _after(": ", param.ty))
        for param in node.params
    ]
    qualifiers = _word("async", node.is_async) + _word("move", node.is_move)
    return f"{qualifiers}|{', '.join(params)}|{_after(' -> ', node.output)} {_show(node.body)}"


def _labelled(label: Ident | None, text: str) -> str:
    return text if label is None else f"{label.name}: {text}"


def _jump(keyword: str, label: Ident | None, value: ast.Expr | None) -> str:
    return keyword + ("" if label is None else " " + label.name) + _after(" ", value)


def _arm(node: ast.Arm) -> str:
    comma = "" if type(node.body) is ast.BlockExpr else ","
    return f"{_show(node.pat)}{_after(' if ', node.guard)} => {_show(node.body)}{comma}"


def _let(node: ast.LetStmt) -> str:
    value = _after(" = ", node.init) + _after(" else ", node.otherwise)
    return f"let {_show(node.pat)}{_after(': ', node.ty)}{value};"


def _macro(node: ast.MacroCall) -> str:
    return _path(node.path) + ("! " if node.args.text == "{" else "!") + print_trees([node.args])


def _binder(params: list[ast.GenericParam]) -> str:
    return f"for<{', '.join([param.ident.name for param in params])}> " if params else ""


def _reference(node: ast.RefTy) -> str:
    lifetime = "" if node.lifetime is None else node.lifetime.name + " "
    return f"&{lifetime}{_word('mut', node.mutable)}{_show(node.ty)}"


def _fn_pointer(node: ast.FnPtrTy) -> str:
    qualifiers = _word("unsafe", node.unsafe) + _word(f'extern "{node.abi}"', node.abi is not None)
    params = [_show(param.ty) for param in node.params] + ["..."] * bool(node.variadic)
    return f"{_binder(node.binder)}{qualifiers}fn({', '.join(params)}){_after(' -> ', node.output)}"


def _constraint(node: ast.AssocConstraint) -> str:
    rest = _after(" = ", node.term) or ": " + _join(node.bounds, " + ")
    return node.ident.name + _after("", node.args) + rest


def _binding(node: ast.IdentPat) -> str:
    mode = _word("ref", node.by_ref) + _word("mut", node.mutable)
    return mode + node.ident.name + _after(" @ ", node.sub)


_SHOW: dict[type[ast.Node], Callable[[Any], str]] = {
    ast.Lifetime: lambda n: n.name,
    ast.AnonConst: lambda n: _show(n.value),
    ast.AngleArgs: lambda n: f"<{_join(n.args)}>",
    ast.ParenArgs: lambda n: f"({_join(n.inputs)}){_after(' -> ', n.output)}",
    ast.AssocConstraint: _constraint,
    ast.TraitBound: lambda n: _binder(n.binder) + n.polarity + _path(n.path),
    ast.MacroCall: _macro,
    **dict.fromkeys((ast.MacroExpr, ast.MacroPat, ast.MacroTy), lambda n: _macro(n.call)),
    **dict.fromkeys((ast.InferTy, ast.WildPat, ast.UnderscoreExpr), lambda n: "_"),
    # Types
    ast.PathTy: lambda n: _path(n.path, n.qself),
    ast.RefTy: _reference,
    ast.PtrTy: lambda n: f"*{'mut' if n.mutable else 'const'} {_show(n.ty)}",
    ast.SliceTy: lambda n: f"[{_show(n.ty)}]",
    ast.ArrayTy: lambda n: f"[{_show(n.ty)}; {_show(n.length)}]",
    ast.TupleTy: lambda n: _tuple(n.types),
    ast.ParenTy: lambda n: f"({_show(n.ty)})",
    ast.FnPtrTy: _fn_pointer,
    ast.DynTy: lambda n: _word("dyn", n.has_dyn) + _join(n.bounds, " + "),
    ast.ImplTy: lambda n: "impl " + _join(n.bounds, " + "),
    # Patterns
    ast.IdentPat: _binding,
    ast.LitPat: lambda n: _show(n.expr),
    ast.RangePat: _range,
    ast.PathPat: _value_path,
    ast.TupleStructPat: lambda n: f"{_value_path(n)}({_join(n.pats)})",
    ast.StructPat: _struct_pattern,
    ast.PatField: lambda n: _field(n.ident, n.pat, n.shorthand),
    ast.TuplePat: lambda n: _tuple(n.pats),
    ast.SlicePat: lambda n: f"[{_join(n.pats)}]",
    ast.OrPat: lambda n: _join(n.pats, " | "),
    ast.RefPat: lambda n: f"&{_word('mut', n.mutable)}{_show(n.pat)}",
    ast.ParenPat: lambda n: f"({_show(n.pat)})",
    # Statements
    ast.Block: lambda n: _word("unsafe", n.unsafe) + _braces([_show(stmt) for stmt in n.stmts]),
    ast.LetStmt: _let,
    ast.ExprStmt: lambda n: _show(n.expr) + ";" * n.semicolon,
    ast.MacroStmt: lambda n: _show(n.call) + ";" * n.semicolon,
    # Expressions
    ast.LitExpr: lambda n: n.text,
    ast.PathExpr: _value_path,
    ast.UnaryExpr: lambda n: n.op + _operand(n.operand, _PREFIX),
    ast.BinaryExpr: _binary,
    ast.AssignExpr: lambda n: _assignment(n.left, "=", n.right),
    ast.AssignOpExpr: lambda n: _assignment(n.left, n.op + "=", n.right),
    ast.BorrowExpr: _borrow,
    ast.CastExpr: lambda n: f"{_operand(n.operand, exprs.CAST)} as {_show(n.ty)}",
    ast.CallExpr: lambda n: f"{_operand(n.callee, _POSTFIX)}({_join(n.args)})",
    ast.MethodCallExpr: _method_call,
    ast.FieldExpr: lambda n: f"{_operand(n.base, _POSTFIX)}.{n.ident.name}",
    ast.IndexExpr: lambda n: f"{_operand(n.base, _POSTFIX)}[{_show(n.index)}]",
    ast.RangeExpr: _range,
    ast.TryExpr: lambda n: _operand(n.operand, _POSTFIX) + "?",
    ast.AwaitExpr: lambda n: _operand(n.operand, _POSTFIX) + ".await",
    ast.ParenExpr: lambda n: f"({_show(n.inner)})",
    ast.TupleExpr: lambda n: _tuple(n.elements),
    ast.ArrayExpr: lambda n: f"[{_join(n.elements)}]",
    ast.RepeatExpr: lambda n: f"[{_show(n.element)}; {_show(n.count)}]",
    ast.StructExpr: _struct,
    ast.ExprField: lambda n: _field(n.ident, n.value, n.shorthand),
    ast.BlockExpr: lambda n: _labelled(n.label, _show(n.block)),
    ast.ConstBlockExpr: lambda n: "const " + _show(n.block),
    ast.AsyncBlockExpr: lambda n: f"async {_word('move', n.is_move)}{_show(n.block)}",
    ast.LetExpr: lambda n: f"let {_show(n.pat)} = {_operand(n.scrutinee, exprs.COMPARE)}",
    ast.IfExpr: lambda n: f"if {_show(n.condition)} {_show(n.then)}{_after(' else ', n.otherwise)}",
    ast.WhileExpr: lambda n: _labelled(n.label, f"while {_show(n.condition)} {_show(n.body)}"),
    ast.LoopExpr: lambda n: _labelled(n.label, "loop " + _show(n.body)),
    ast.ForExpr: lambda n: _labelled(
        n.label, f"for {_show(n.pat)} in {_show(n.iterable)} {_show(n.body)}"
    ),
    ast.MatchExpr: lambda n: f"match {_show(n.scrutinee)} {_braces([_arm(a) for a in n.arms])}",
    ast.ClosureExpr: _closure,
    ast.BreakExpr: lambda n: _jump("break", n.label, n.value),
    ast.ContinueExpr: lambda n: _jump("continue", n.label, None),
    ast.ReturnExpr: lambda n: _jump("return", None, n.value),
}
