"""`global_asm!` and `label` operands, in terms of what later stages know already.

Invariant: no stage after expansion sees either; what they see is an ordinary item or `match`.
"""

from limonite.expand.context import Invocation
from limonite.expand.quote import Trees, quote
from limonite.syntax import ast
from limonite.syntax.parser import Parser, parse_block, parse_expr, parse_items
from limonite.syntax.tokens import LITERAL, Token, TokenTree

# The static makes a root of the function. The option "global" tells code generation to take the
# text as it is, rather than as the function's body.
_GLOBAL = """
const _: () = {
    #[unsafe(naked)]
    extern "C" fn __global_asm() {}
    #[used]
    static __GLOBAL_ASM: extern "C" fn() = __global_asm;
};
"""
GLOBAL_ASM = "__GLOBAL_ASM"  # that static's name
_JUMPS = "{ let taken: u32; (); match taken { $arms _ => $otherwise } }"
# Of the assembler's numeric labels, which may repeat when the code is inlined.
_END_LABEL = 9_000_000


def as_item(call: Invocation, node: ast.AsmExpr) -> ast.Item:
    (item,) = parse_items(_parser(call, _GLOBAL), ast.ItemContext.MODULE)
    assert isinstance(item, ast.Const) and isinstance(item.value, ast.BlockExpr)
    function = item.value.block.stmts[0]
    assert isinstance(function, ast.ItemStmt) and isinstance(function.item, ast.Fn)
    node.macro = "naked_asm"
    node.options.append("global")
    function.item.body = ast.Block(node.span, [ast.ExprStmt(node.span, [], node, False)])
    return item


def with_jumps(call: Invocation, node: ast.AsmExpr, blocks: dict[int, TokenTree]) -> ast.Expr:
    """`blocks` are those of the `label` operands, by index.

    Each label is put after the assembly, where it sets a register that chooses the block.
    """
    arms: Trees = []
    for number, block in enumerate(blocks.values(), 1):
        pattern = Token(LITERAL, str(number), call.span)
        arms += quote(call.span, "$pattern => $block,", pattern=pattern, block=block)
    otherwise = quote(call.span, "loop {}" if "noreturn" in node.options else "{}")
    whole = parse_block(_parser(call, _JUMPS, arms=arms, otherwise=otherwise))
    choice = whole.stmts[2]
    assert isinstance(choice, ast.ExprStmt) and isinstance(choice.expr, ast.MatchExpr)
    for arm in choice.expr.arms[:-1]:
        if isinstance(arm.body, ast.BlockExpr):
            arm.body.block.is_asm_label = True
    whole.stmts[1] = ast.ExprStmt(node.span, [], node, True)

    labels = {index: _END_LABEL + number for number, index in enumerate(blocks, 1)}
    kept = [index for index in range(len(node.operands)) if index not in blocks]
    template: list[str | ast.AsmPlaceholder] = []
    for piece in node.template:
        if isinstance(piece, str):
            template.append(piece)
        elif piece.operand in labels:
            template.append(f"{labels[piece.operand]}f")
        else:
            template.append(ast.AsmPlaceholder(kept.index(piece.operand), piece.modifier))
    node.template = template + _landings(len(kept), len(blocks), "att_syntax" in node.options)
    taken = ast.AsmOperand(node.span, "lateout", "reg", output=parse_expr(_parser(call, "taken")))
    node.operands = [*[node.operands[index] for index in kept], taken]
    node.options = [option for option in node.options if option != "noreturn"]
    return ast.BlockExpr(node.span, whole)


def _landings(operand: int, count: int, is_att: bool) -> list[str | ast.AsmPlaceholder]:
    pieces: list[str | ast.AsmPlaceholder] = []
    taken = ast.AsmPlaceholder(operand, "e")
    for number in range(count + 1):
        pieces.append(f"\njmp {_END_LABEL}f\n{_END_LABEL + number}:\n" if number else "\n")
        pieces += [f"movl ${number}, ", taken] if is_att else ["mov ", taken, f", {number}"]
    return [*pieces, f"\n{_END_LABEL}:"]


def _parser(call: Invocation, template: str, **holes: Trees) -> Parser:
    return Parser(call.cx.parse, quote(call.span, template, **holes), call.span)
