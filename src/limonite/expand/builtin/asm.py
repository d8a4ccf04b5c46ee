"""`asm!`, `naked_asm!` and `global_asm!`: from their arguments to one node.

Invariant: all that needs no type is checked here. Whether an operand fits its register is left to
code generation.
"""

from limonite.expand.builtin import asm_rewrite, errors, registers
from limonite.expand.builtin.arguments import expanded, string_of
from limonite.expand.builtin.asm_files import with_files
from limonite.expand.builtin.format_string import FormatString, Reference
from limonite.expand.cfg import configure
from limonite.expand.context import ExpansionError, Invocation, Output, Position
from limonite.expand.files import Inputs
from limonite.expand.output import from_expr
from limonite.expand.trees import flatten_invisible, split_commas, string_value
from limonite.syntax import ast
from limonite.syntax.errors import unstable
from limonite.syntax.parser import Parser, parse_block, parse_expr, parse_outer_attributes
from limonite.syntax.tokens import IDENT, LITERAL, Group, TokenTree, name_of

_REGISTER_KINDS = ("in", "out", "lateout", "inout", "inlateout")
_MOMENTS = {"in": ("in",), "lateout": ("out",)}  # any other operand holds its register throughout
_EVERYWHERE = ("att_syntax", "raw")
_OPTIONS = (
    *_EVERYWHERE, "pure", "nomem", "readonly", "preserves_flags", "noreturn", "nostack",
    "may_unwind",
)  # fmt: skip
_EXCLUSIVE_OPTIONS = (("nomem", "readonly"), ("pure", "noreturn"))


def asm(call: Invocation) -> Output:
    blocks: dict[int, TokenTree] = {}
    node = _expand(call, "asm", blocks)
    return from_expr(call, asm_rewrite.with_jumps(call, node, blocks) if blocks else node)


def naked_asm(call: Invocation) -> Output:
    return from_expr(call, _expand(call, "naked_asm", {}))


def global_asm(call: Invocation) -> Output:
    item = asm_rewrite.as_item(call, _expand(call, "global_asm", {}))
    if call.position is Position.ITEMS:
        items: list[ast.Item] = [item]
        return items
    if call.position is Position.STMTS:
        stmts: list[ast.Stmt] = [ast.ItemStmt(item.span, item)]
        return stmts
    raise ExpansionError(errors.expected(call.expansion.call_site, "this macro among items"))


def _expand(call: Invocation, macro: str, blocks: dict[int, TokenTree]) -> ast.AsmExpr:
    """Fills `blocks` with the block of each `label` operand, by the operand's index."""
    node = ast.AsmExpr(call.span, macro, [], [], [], [])
    templates: list[ast.Expr] = []
    names: dict[str, int] = {}
    parser = call.parser()
    while not parser.at_end:
        attrs = parse_outer_attributes(parser)
        for other in [each for each in attrs if each.name not in ("cfg", "cfg_attr")]:
            call.cx.emit(errors.bad_asm(other.span, "only `#[cfg]` applies to a part of assembly"))
        if not configure(call.cx, attrs):
            if not _read_argument(parser, ast.AsmExpr(call.span, macro, [], [], [], []), {}, {}):
                parse_expr(parser)
        elif not _read_argument(parser, node, names, blocks):
            template = expanded(call, parse_expr(parser))
            if node.operands or node.options or node.clobber_abis:
                raise ExpansionError(errors.expected(template.span, "an operand or options"))
            templates.append(template)
        if not parser.at_end:
            parser.expect(",")
    if not templates:
        raise ExpansionError(errors.arguments(call.expansion, "at least a template string"))
    _check_options(node)
    _check_gates(call, node)
    _check_registers(node)
    _fill_template(node, templates, names)
    if not call.cx.library:
        inputs = call.cx.db.state(Inputs)
        node.template = [
            with_files(inputs, each) if isinstance(each, str) else each for each in node.template
        ]
    return node


def _read_argument(
    parser: Parser, node: ast.AsmExpr, names: dict[str, int], blocks: dict[int, TokenTree]
) -> bool:
    """Reads anything but a template string, and says whether it did."""
    first = parser.tok
    if first.text in ("options", "clobber_abi") and parser.peek(1).text == "(":
        parser.bump()
        entries = split_commas(_parenthesised(parser))
        if first.text == "options":
            node.options += [_option(entry, first, node.macro) for entry in entries]
        else:
            node.clobber_abis += [_abi(entry, first) for entry in entries]
        return True
    is_named = first.kind == IDENT and parser.peek(1).text == "="
    if is_named:
        if names.setdefault(name_of(first), len(node.operands)) != len(node.operands):
            raise ExpansionError(errors.bad_asm(first.span, "two operands have this name"))
        parser.bump()
        parser.bump()
    if parser.tok.text == "label":
        blocks[len(node.operands)] = parser.peek(1)
    operand = _operand(parser)
    if operand is None:
        if is_named:
            raise ExpansionError(errors.expected(parser.tok.span, "an operand"))
        return False
    is_explicit = _is_explicit(operand)
    if node.macro != "asm" and operand.kind not in ("const", "sym"):
        raise ExpansionError(errors.bad_asm(operand.span, f"`{node.macro}!` has no such operands"))
    if is_named and is_explicit:
        raise ExpansionError(errors.bad_asm(operand.span, "an explicit register cannot be named"))
    if not is_named and not is_explicit and (names or any(map(_is_explicit, node.operands))):
        raise ExpansionError(errors.bad_asm(operand.span, "positional operands must come first"))
    node.operands.append(operand)
    return True


def _operand(parser: Parser) -> ast.AsmOperand | None:
    keyword = parser.tok
    kind = keyword.text
    if kind not in (*_REGISTER_KINDS, "const", "sym", "label"):
        return None
    parser.bump()
    operand = ast.AsmOperand(keyword.span, kind)
    if kind in _REGISTER_KINDS:
        register = flatten_invisible(_parenthesised(parser))
        if len(register) != 1 or register[0].kind not in (IDENT, LITERAL):
            raise ExpansionError(errors.expected(keyword.span, "a register or register class"))
        operand.register = register[0].text
    if kind == "const":
        value = parse_expr(parser)
        block = ast.Block(value.span, [ast.ExprStmt(value.span, [], value, False)])
        operand.input = ast.ConstBlockExpr(value.span, block)
    elif kind == "label":
        parse_block(parser)
    elif kind in ("out", "lateout"):
        operand.output = None if parser.eat("_") else parse_expr(parser)
    else:
        operand.input = parse_expr(parser)
        if kind == "sym" and type(operand.input) is not ast.PathExpr:
            raise ExpansionError(errors.expected(operand.input.span, "a path after `sym`"))
        if kind in ("inout", "inlateout") and parser.eat("=>"):
            operand.is_split = True
            operand.output = None if parser.eat("_") else parse_expr(parser)
    return operand


def _is_explicit(operand: ast.AsmOperand) -> bool:
    return operand.register.endswith('"')


def _parenthesised(parser: Parser) -> list[TokenTree]:
    group = parser.tok
    if type(group) is not Group or group.text != "(":
        raise ExpansionError(errors.expected(group.span, "`(`"))
    parser.bump()
    return group.trees


def _option(entry: list[TokenTree], keyword: TokenTree, macro: str) -> str:
    if len(entry) != 1 or entry[0].text not in (_OPTIONS if macro == "asm" else _EVERYWHERE):
        span = entry[0].span if entry else keyword.span
        raise ExpansionError(errors.expected(span, f"an option of `{macro}!`"))
    return entry[0].text


def _abi(entry: list[TokenTree], keyword: TokenTree) -> str:
    name = string_value(entry[0]) if len(entry) == 1 else None
    if name is None:
        raise ExpansionError(errors.expected(keyword.span, "an ABI's name, as a string literal"))
    if name not in registers.CLOBBER_ABIS:
        raise ExpansionError(errors.bad_asm(entry[0].span, f"`{name}` is not an ABI of the target"))
    return name


def _check_options(node: ast.AsmExpr) -> None:
    options = node.options
    for one, other in _EXCLUSIVE_OPTIONS:
        if one in options and other in options:
            raise ExpansionError(errors.bad_asm(node.span, f"`{one}` and `{other}` conflict"))
    if "pure" in options and "nomem" not in options and "readonly" not in options:
        raise ExpansionError(errors.bad_asm(node.span, "`pure` needs `nomem` or `readonly`"))
    outputs = [operand for operand in node.operands if "out" in operand.kind]
    if "noreturn" in options and outputs:
        raise ExpansionError(errors.bad_asm(outputs[0].span, "`noreturn` allows no outputs"))
    if "pure" in options and not outputs:
        raise ExpansionError(errors.bad_asm(node.span, "`pure` needs an output"))


def _check_gates(call: Invocation, node: ast.AsmExpr) -> None:
    cx, span = call.cx, call.expansion.call_site
    if "may_unwind" in node.options and not cx.allows("asm_unwind", span):
        cx.emit(unstable(span, "asm_unwind", "the option `may_unwind`"))
    labels = [each.span for each in node.operands if each.kind == "label"]
    has_outputs = any([each.output or "inout" in each.kind for each in node.operands])
    if labels and has_outputs and not cx.allows("asm_goto_with_outputs", span):
        cx.emit(unstable(labels[0], "asm_goto_with_outputs", "a `label` beside an output"))


def _check_registers(node: ast.AsmExpr) -> None:
    taken: set[tuple[str, str]] = set()  # each a whole register, and "in" or "out"
    for operand in node.operands:
        if operand.kind in _REGISTER_KINDS and (problem := _register_problem(node, operand, taken)):
            raise ExpansionError(errors.bad_asm(operand.span, problem))


def _register_problem(
    node: ast.AsmExpr, operand: ast.AsmOperand, taken: set[tuple[str, str]]
) -> str | None:
    name = operand.register.strip('"')
    if not _is_explicit(operand):
        if name not in registers.MODIFIERS:
            return f"`{name}` is not a register class for operands"
        if node.clobber_abis and "out" in operand.kind:
            return "with `clobber_abi`, outputs must name their registers"
        return None
    if registers.is_reserved(name):
        return f"the register `{name}` is reserved for the compiler"
    whole = registers.whole_register(name)
    if whole is None:
        return f"there is no register `{name}`"
    uses = {(whole, moment) for moment in _MOMENTS.get(operand.kind, ("in", "out"))}
    if uses & taken:
        return f"an earlier operand uses the register `{name}`"
    taken |= uses
    return None


def _fill_template(node: ast.AsmExpr, templates: list[ast.Expr], names: dict[str, int]) -> None:
    next_implicit = 0
    for template in templates:
        text = string_of(template, "a string literal as the template")
        if template is not templates[0]:
            node.template.append("\n")
        if "raw" in node.options:
            node.template.append(text)
            continue
        reader = FormatString(text, template, next_implicit)
        for piece in reader.pieces(is_asm=True):
            if isinstance(piece, str):
                node.template.append(piece)
            else:
                index = _operand_index(node, piece.argument, names)
                modifier = piece.placeholder.trait
                if modifier not in (
                    "",
                    *registers.MODIFIERS.get(node.operands[index].register, ""),
                ):
                    problem = f"`{modifier}` is not a modifier for this operand"
                    raise ExpansionError(errors.bad_asm(piece.argument.span, problem))
                node.template.append(ast.AsmPlaceholder(index, modifier))
        next_implicit = reader.next_implicit
    used = {piece.operand for piece in node.template if not isinstance(piece, str)}
    for index, operand in enumerate(node.operands):
        if index not in used and not _is_explicit(operand):
            raise ExpansionError(errors.unused_arguments([operand.span]))


def _operand_index(node: ast.AsmExpr, reference: Reference, names: dict[str, int]) -> int:
    target = reference.target
    if isinstance(target, str):
        if target not in names:
            raise ExpansionError(errors.no_such_argument(reference.span, target))
        return names[target]
    explicit = [operand for operand in node.operands if _is_explicit(operand)]
    positional = len(node.operands) - len(names) - len(explicit)
    if target >= positional:
        raise ExpansionError(errors.missing_argument(reference.span, target, positional))
    return target
