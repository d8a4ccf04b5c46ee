"""Expressions that hold a block or move control: conditionals, loops, closures and jumps."""

from collections.abc import Callable

from limonite.base.operators import BinOp
from limonite.base.span import Ident, Span
from limonite.syntax import ast
from limonite.syntax.parser import attributes, exprs, generics, patterns, repairs, statements, types
from limonite.syntax.parser.cursor import ParseError, Parser, failure
from limonite.syntax.tokens import LIFETIME, Group

BLOCK_STARTS = ("{", "$block")
CLOSURE_STARTS = ("|", "||", "move")
# Generated code has `else if` chains of many thousand arms, and nobody sees those as nesting.
_ELSE_IFS_PER_LEVEL = 10
_UNSTABLE_JUMPS = {"become": "explicit_tail_calls", "do": "yeet_expr", "yield": "yield_expr"}


def _parse_label(p: Parser) -> Ident:
    lifetime = generics.parse_lifetime(p)
    if lifetime.name in ("'static", "'_"):
        p.report(lifetime.span, f"`{lifetime.name}` cannot be a label")
    return Ident(lifetime.name, lifetime.span)


def parse_labelled(p: Parser) -> ast.Expr:
    label = _parse_label(p)
    p.expect(":")
    if p.tok.text not in ("loop", "while", "for", "{"):
        raise p.unexpected("a loop or a block after the label")
    expr = exprs.parse_primary(p, True)
    target = expr.expr if type(expr) is ast.AttributedExpr else expr
    if not isinstance(target, ast.LoopExpr | ast.WhileExpr | ast.ForExpr | ast.BlockExpr):
        raise p.unexpected("a loop or a block after the label")
    target.label = label
    expr.span = target.span = p.since(label.span)
    return expr


def _parse_block(p: Parser, structs: bool) -> ast.Expr:
    start = p.tok.span
    unsafe = p.eat("unsafe")
    if unsafe and p.tok.text == "$block":
        p.report(p.tok.span, "after `unsafe`, a macro's `block` fragment needs braces around it")
    attrs: list[ast.Attribute] = []
    block = statements.parse_block(p, attrs, is_operand=not unsafe)
    if unsafe:
        block.unsafe = True
        block.span = p.since(start)
    return exprs.with_attributes(attrs, ast.BlockExpr(block.span, block))


def _parse_const_block(p: Parser, structs: bool) -> ast.Expr:
    if p.peek().text in CLOSURE_STARTS:
        return _parse_closure(p, structs)
    start = p.bump().span
    attrs: list[ast.Attribute] = []
    block = statements.parse_block(p, attrs)
    return exprs.with_attributes(attrs, ast.ConstBlockExpr(p.since(start), block))


def _parse_try(p: Parser, structs: bool) -> ast.Expr:
    if p.edition() < 2018 or p.peek().text not in (*BLOCK_STARTS, "bikeshed"):
        return exprs.parse_path_expr(p, structs)
    start = p.bump().span
    if p.eat("bikeshed"):
        types.parse_type(p)
        return _refused_block(p, start, "try_blocks_heterogeneous", "`try bikeshed`")
    p.gate(start, "try_blocks", "a `try` block")
    attrs: list[ast.Attribute] = []
    block = statements.parse_block(p, attrs)
    return exprs.with_attributes(attrs, ast.TryBlockExpr(p.since(start), block))


def _refused_block(p: Parser, start: Span, feature: str, what: str) -> ast.Expr:
    p.refuse(start, feature, what)
    statements.parse_block(p, [])
    return ast.ErrorExpr(p.since(start))


def _parse_gen(p: Parser, structs: bool) -> ast.Expr:
    if p.edition() < 2024 or p.peek().text not in (*BLOCK_STARTS, "move"):
        return exprs.parse_path_expr(p, structs)
    start = p.bump().span
    _parse_capture_clause(p)
    return _refused_block(p, start, "gen_blocks", "a `gen` block")


def _parse_capture_clause(p: Parser) -> bool:
    """Whether it captures by value."""
    if p.tok.text == "use":
        p.refuse(p.bump().span, "ergonomic_clones", "capturing with `use`")
        return False
    return p.eat("move")


def _parse_async(p: Parser, structs: bool) -> ast.Expr:
    if p.edition() < 2018:
        return exprs.parse_path_expr(p, structs)
    if p.peek().text == "gen" and p.edition() >= 2024:
        p.bump()
        return _parse_gen(p, structs)
    if p.peek(2 if p.peek().text in ("move", "use") else 1).text not in BLOCK_STARTS:
        return _parse_closure(p, structs)
    start = p.bump().span
    is_move = _parse_capture_clause(p)
    attrs: list[ast.Attribute] = []
    block = statements.parse_block(p, attrs)
    return exprs.with_attributes(attrs, ast.AsyncBlockExpr(p.since(start), is_move, block))


def _parse_condition(p: Parser, is_guard: bool = False) -> ast.Expr:
    """An expression that may have `let`s among the operands of its chain of `&&`."""
    lets: list[ast.LetExpr] = []
    outer, p.lets = p.lets, lets
    condition = exprs.parse_expr(p, is_guard)
    p.lets = outer
    if not lets:
        return condition
    if type(condition) is ast.AssignExpr:
        fault = failure(lets[0].span, "this `let` is inside an assignment")
        fault.diagnostic.label(condition.op_span, "is a `let` missing, or was `==` meant?")
        raise fault
    operands = [condition]
    for operand in operands:
        if type(operand) is ast.BinaryExpr and operand.op is BinOp.AND:
            operands += [operand.left, operand.right]
    for let in lets:
        if let not in operands:
            exprs.refuse_let(p, let)
        elif let is not condition and not is_guard and let.span.edition(p.cx.edition) < 2024:
            p.report(let.span, "`let` in a chain of `&&` needs edition 2024")
    return condition


def _parse_if(p: Parser, structs: bool) -> ast.Expr:
    depth = p.depth
    chain = []
    last: ast.Expr | None = None
    while True:
        start = p.bump().span
        condition = _parse_condition(p)
        if p.at_end or p.tok.text == "else":
            if type(condition) is ast.BlockExpr:
                raise failure(start.end(), "this `if` has no condition")
            raise failure(start, "this `if` has no block after its condition")
        chain.append(ast.IfExpr(start, condition, statements.parse_block(p), None))
        if p.tok.text in ("elif", "elsif", "elseif") and p.is_name(p.peek()):
            fault = p.unexpected("`else`").diagnostic
            p.cx.sink.emit(fault.fix("Rust writes this as `else if`", p.tok.span, "else if"))
            continue
        if not p.eat("else"):
            break
        if p.tok.text != "if":
            block = statements.parse_block(p)
            last = ast.BlockExpr(block.span, block)
            break
        if len(chain) % _ELSE_IFS_PER_LEVEL == 0:
            p.descend()
    p.depth = depth
    for link in reversed(chain):
        link.span, link.otherwise = p.since(link.span), last
        last = link
    return chain[0]


def _parse_while(p: Parser, structs: bool) -> ast.Expr:
    start = p.bump().span
    condition = _parse_condition(p)
    attrs: list[ast.Attribute] = []
    body = statements.parse_block(p, attrs)
    return exprs.with_attributes(attrs, ast.WhileExpr(p.since(start), condition, body))


def _parse_loop(p: Parser, structs: bool) -> ast.Expr:
    start = p.bump().span
    attrs: list[ast.Attribute] = []
    body = statements.parse_block(p, attrs)
    return exprs.with_attributes(attrs, ast.LoopExpr(p.since(start), body))


def _parse_for(p: Parser, structs: bool) -> ast.Expr:
    if generics.at_generic_params(p, 1):
        return _parse_closure(p, structs)
    start = p.bump().span
    is_refused = p.tok.text == "await" and p.edition() >= 2018
    if is_refused:
        p.refuse(p.bump().span, "async_for_loop", "`for await`")
    if type(p.tok) is Group and p.peek().text == "{":
        raise failure(p.here(), "a `for` loop is written `for pattern in values { .. }`")
    pat = patterns.parse_pattern(p)
    if not p.eat("in"):
        raise p.unexpected("`in`") if p.tok.text in ("of", "=", ":") else p.omission("`in`")
    iterable = exprs.parse_expr(p, False)
    if type(iterable) is ast.BlockExpr and p.tok.text not in BLOCK_STARTS:
        raise failure(iterable.span.start(), "this `for` loop has nothing to iterate over")
    attrs: list[ast.Attribute] = []
    body = statements.parse_block(p, attrs)
    if is_refused:
        iterable = ast.ErrorExpr(iterable.span)
    return exprs.with_attributes(attrs, ast.ForExpr(p.since(start), pat, iterable, body))


def _parse_match(p: Parser, structs: bool) -> ast.Expr:
    start = p.bump().span
    return finish_match(p, start, exprs.parse_expr(p, False))


def finish_match(p: Parser, start: Span, scrutinee: ast.Expr) -> ast.Expr:
    inner = p.enter("{")
    attrs = attributes.parse_inner_attributes(inner)
    arms = []
    while not inner.at_end:
        position = inner.position
        try:
            arms.append(_parse_arm(inner))
        except ParseError as fault:
            arms.append(repairs.repaired(inner, position, fault, _parse_arm))
    return exprs.with_attributes(attrs, ast.MatchExpr(p.since(start), scrutinee, arms))


def _parse_arm(p: Parser) -> ast.Arm:
    attrs = attributes.parse_outer_attributes(p)
    start, first, errors_before = p.tok.span, p.position, p.cx.sink.error_count
    pat = patterns.parse_pattern(p)
    is_refused = p.cx.sink.error_count > errors_before  # as `!` is, which takes no body
    if is_refused and type(pat) is ast.ParenPat and " if " in pat.span.snippet():
        p.report(pat.span, "an arm's guard goes after the parentheses")
    guard = _parse_condition(p, is_guard=True) if p.eat("if") else None
    if p.at_end or (p.tok.text == "," and (is_refused or guard or type(pat) is ast.MacroPat)):
        span = p.since(start)
        if not is_refused:
            p.report(span, "this arm has no body")
        p.eat(",")
        return ast.Arm(span, attrs, pat, guard, ast.ErrorExpr(span))
    p.expect("=>")
    body = statements.parse_leading_expr(p)
    if is_refused and p.trees[first].text == "!":
        p.report(body.span, "an arm whose pattern is `!` has no body")
    arm = ast.Arm(
        p.since(start), attrs, pat, guard, ast.ErrorExpr(body.span) if is_refused else body
    )
    if statements.is_block_like(body):
        p.eat(",")
    elif p.tok.text == ";":
        fault = failure(body.span, "an arm ends with `,`, and statements need braces around them")
        fault.diagnostic.suggest("if the arm ends here, write `,`", p.tok.span, ",")
        raise fault
    elif p.tok.text not in (",", "") and p.attempt(p.trees[p.position :], _parse_arm_head):
        fault = p.omission("`,` after this arm")
        p.cx.sink.emit(fault.diagnostic.fix("add `,` here", p.previous.span.end(), ","))
    else:
        p.end_element()
    return arm


def _parse_arm_head(p: Parser) -> None:
    patterns.parse_pattern(p)
    if p.tok.text != "if":
        p.expect("=>")


def _parse_closure(p: Parser, structs: bool) -> ast.Expr:
    start = p.tok.span
    binder = generics.parse_binder(p) if p.tok.text == "for" else None
    if binder is not None:
        p.gate(p.since(start), "closure_lifetime_binder", "`for<...>` on a closure")
    if p.tok.text == "const":
        p.refuse(p.bump().span, "const_closures", "a `const` closure")
    if p.tok.text == "static":
        p.refuse(p.bump().span, "coroutines", "a `static` closure")
    is_async = p.eat("async")
    is_move = _parse_capture_clause(p)
    params = []
    if not p.eat("||"):
        p.expect("|")
        while not p.eat_first("|"):
            params.append(_parse_closure_param(p))
            if not p.eat(",") and not p.tok.text.startswith("|"):
                raise p.unexpected("`,` or `|`")
    output = types.parse_type(p) if p.eat("->") else None
    header = p.since(start)
    if output is None:
        body = exprs.parse_expr(p, structs)
    elif p.tok.text == "{":
        body = _parse_block(p, structs)
    else:
        raise p.unexpected("`{`, as this closure has a return type")
    return ast.ClosureExpr(p.since(start), binder, is_async, is_move, params, output, body, header)


def _parse_closure_param(p: Parser) -> ast.Param:
    attrs = attributes.parse_outer_attributes(p)
    start = p.tok.span
    pat = patterns.parse_single_pattern(p)
    ty = types.parse_type(p) if p.eat(":") else ast.InferTy(pat.span)
    return ast.Param(p.since(start), attrs, pat, ty)


def _parse_return(p: Parser, structs: bool) -> ast.Expr:
    start = p.bump().span
    value = exprs.parse_expr(p) if exprs.can_begin_expr(p.tok, p.cx.edition) else None
    return ast.ReturnExpr(p.since(start), value)


def _parse_break(p: Parser, structs: bool) -> ast.Expr:
    start = p.bump().span
    label = _parse_label(p) if p.tok.kind == LIFETIME and p.peek().text != ":" else None
    value = None
    if exprs.can_begin_expr(p.tok, p.cx.edition) and (structs or p.tok.text != "{"):
        is_labelled = label is None and p.tok.kind == LIFETIME
        value = exprs.parse_expr(p)
        if is_labelled:
            p.report_ungrouped(value.span, "this label reads as the one that `break` leaves")
    return ast.BreakExpr(p.since(start), label, value)


def _parse_continue(p: Parser, structs: bool) -> ast.Expr:
    start = p.bump().span
    label = _parse_label(p) if p.tok.kind == LIFETIME else None
    return ast.ContinueExpr(p.since(start), label)


def _parse_use(p: Parser, structs: bool) -> ast.Expr:
    if p.peek().text not in ("|", "||"):
        raise p.unexpected("an expression")
    return _parse_closure(p, structs)


def _parse_unstable(p: Parser, structs: bool) -> ast.Expr:
    """`yield x`, `do yeet x` and the like."""
    keyword = p.bump()
    p.eat("yeet")
    if exprs.can_begin_expr(p.tok, p.cx.edition):
        exprs.parse_expr(p, structs)
    span = p.since(keyword.span)
    if keyword.text == "box":
        raise failure(span, "`box` expressions have been removed; call `Box::new`")
    p.refuse(span, _UNSTABLE_JUMPS[keyword.text], "this expression")
    unknown = ast.ErrorExpr(span)
    return unknown if keyword.text == "yield" else ast.ReturnExpr(span, unknown)


BY_FIRST_TOKEN: dict[str, Callable[[Parser, bool], ast.Expr]] = {
    "{": _parse_block,
    "$block": _parse_block,
    "unsafe": _parse_block,
    "const": _parse_const_block,
    "try": _parse_try,
    "async": _parse_async,
    "gen": _parse_gen,
    "use": _parse_use,
    "if": _parse_if,
    "while": _parse_while,
    "loop": _parse_loop,
    "for": _parse_for,
    "match": _parse_match,
    "|": _parse_closure,
    "||": _parse_closure,
    "move": _parse_closure,
    "return": _parse_return,
    "break": _parse_break,
    "continue": _parse_continue,
    "static": _parse_closure,
    **dict.fromkeys(("box", *_UNSTABLE_JUMPS), _parse_unstable),
}
