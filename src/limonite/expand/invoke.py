"""Expanding one macro call, attribute or derive.

Invariant: errors stop here. Whatever goes wrong inside a macro is reported, and the caller gets an
error node or an empty list. Built-in macros are imported on first use.
"""

from limonite.base.diagnostics import unsupported
from limonite.base.span import Expansion, Span
from limonite.expand import errors
from limonite.expand.context import (
    ExpandContext,
    ExpansionError,
    Host,
    Invocation,
    Output,
    Position,
)
from limonite.expand.macros import Macro
from limonite.expand.output import parse_item_output, parse_output
from limonite.expand.rules.apply import apply_rules
from limonite.syntax import ast
from limonite.syntax.parser import ParseError, Parser, parse_attribute_body
from limonite.syntax.tokens import LITERAL, Group, TokenTree


def expand_call(
    cx: ExpandContext,
    macro: Macro,
    call: ast.MacroCall,
    position: Position,
    expansion: Expansion,
    host: Host,
) -> Output:
    """Expands `path!(..)`. An expression, pattern or type is one node; the rest are lists."""
    try:
        if macro.procedure is not None:
            from limonite.expand.procedural.call import run

            output = run(cx, macro, expansion, call.args, None)
            return parse_output(cx, output, position, expansion)
        if not macro.builtin:
            output = apply_rules(cx, macro, call, expansion)
            return parse_output(cx, output, position, expansion)
        from limonite.expand.builtin.table import CALLS

        expander = CALLS.get(macro.builtin)
        if expander is None:
            raise ExpansionError(unsupported(call.span, f"`{macro.name}!`"))
        return expander(Invocation(cx, expansion, call.args, position, host))
    except (ExpansionError, ParseError) as failure:
        if failure.diagnostic is not None:
            cx.emit(failure.diagnostic)
        return error_fragment(position, call.span)


def error_fragment(position: Position, span: Span) -> Output:
    """What stands for a call that could not be expanded."""
    match position:
        case Position.EXPR:
            return ast.ErrorExpr(span)
        case Position.PAT:
            return ast.ErrorPat(span)
        case Position.TY:
            return ast.ErrorTy(span)
        case Position.STMTS:
            stmts: list[ast.Stmt] = [ast.ExprStmt(span, [], ast.ErrorExpr(span), False)]
            return stmts
    items: list[ast.Item] = []
    return items


def add_semicolon(stmts: list[ast.Stmt], call: Span) -> None:
    """Passes the `;` of `m!(..);` to the last statement that it expanded to."""
    if not stmts:
        stmts.append(ast.EmptyStmt(call))  # so that what comes before is not the block's value
    elif isinstance(last := stmts[-1], ast.ExprStmt | ast.MacroStmt):
        last.semicolon = True


def expand_attribute(
    cx: ExpandContext,
    macro: Macro,
    attribute: ast.Attribute,
    item: ast.Item,
    expansion: Expansion,
    position: Position,
) -> list[ast.Item]:
    """What replaces `item`. Not for `derive`, nor `define_opaque`, which stays on its item."""
    if macro.procedure is not None:
        from limonite.expand.procedural.subject import item_trees

        match attribute.args:
            case []:
                args = Group("(", attribute.span, [])
            case [Group() as args]:
                pass
            case _:
                cx.emit(errors.malformed(attribute, f"#[{attribute.name}(...)]"))
                return [item]
        return _procedural_items(cx, macro, expansion, position, args, item_trees(cx, item))
    from limonite.expand.builtin.attributes import ATTRIBUTES

    expander = ATTRIBUTES.get(macro.builtin)
    if expander is None:
        cx.emit(unsupported(attribute.span, f"`#[{macro.name}]`"))
        return [item]
    if position not in (Position.ITEMS, Position.STMTS) and macro.builtin != "cfg_eval":
        cx.emit(errors.not_for_members(attribute.span, macro.name))
        return [item]
    for later in item.attrs:
        if later.name == attribute.name:
            cx.emit(errors.repeated_attribute(later))
    return expander(cx, attribute, item, expansion)


def derive_paths(cx: ExpandContext, attribute: ast.Attribute, item: ast.Node) -> list[ast.Path]:
    """The macros that `#[derive(..)]` lists. `item` is whatever node has the attribute."""
    if not isinstance(item, ast.Struct | ast.Enum | ast.Union):
        cx.emit(errors.derive_target(attribute.span, item.span))
        return []
    group = attribute.args[0] if len(attribute.args) == 1 else None
    if type(group) is not Group or group.text != "(":
        cx.emit(errors.malformed(attribute, "#[derive(Trait1, Trait2, ...)]"))
        return []
    paths = []
    parser = Parser(cx.parse, group.trees, group.span)
    try:
        while not parser.at_end:
            if parser.tok.kind == LITERAL:
                cx.emit(errors.derive_literal(parser.tok.span))
                parser.bump()
            else:
                entry = parse_attribute_body(parser)
                if entry.args or entry.unsafe:
                    cx.emit(errors.derive_arguments(entry.span))
                paths.append(entry.path)
            if not parser.at_end:
                parser.expect(",")
    except ParseError as failure:
        cx.emit(failure.diagnostic)
    return paths


def expand_derive(
    cx: ExpandContext,
    macro: Macro,
    item: ast.Item,
    expansion: Expansion,
    is_const: bool = False,
    with_copy: bool = False,
) -> list[ast.Item]:
    """The impls that go after `item`, which is configured throughout (in place) first.

    `with_copy` says that the item also derives the built-in `Copy`.
    """
    if macro.procedure is not None:
        from limonite.expand.procedural.subject import configured_item_trees

        trees = configured_item_trees(cx, item)
        return _procedural_items(cx, macro, expansion, Position.ITEMS, None, trees)
    from limonite.expand.derive.table import derive

    assert isinstance(item, ast.Struct | ast.Enum | ast.Union)
    return derive(cx, macro.builtin, item, expansion, is_const, with_copy)


def _procedural_items(
    cx: ExpandContext,
    macro: Macro,
    expansion: Expansion,
    position: Position,
    args: Group | None,
    item: list[TokenTree],
) -> list[ast.Item]:
    from limonite.expand.procedural.call import run

    try:
        return parse_item_output(cx, run(cx, macro, expansion, args, item), position)
    except (ExpansionError, ParseError) as failure:
        if failure.diagnostic is not None:
            cx.emit(failure.diagnostic)
        return []
