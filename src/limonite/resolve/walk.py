"""The walk over new syntax: it drops what `cfg` disables, and notes macro calls and blocks.

Invariant: lists are changed in place, never replaced, since invocations hold on to them.
`definitions` takes over at each item.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from limonite.base.ids import DefKind
from limonite.base.span import ExpansionKind
from limonite.expand.api import Position, configure, derive_paths
from limonite.resolve import definitions, errors, macros, stability
from limonite.resolve.attribute_values import macro_value
from limonite.resolve.attributes.check import check_discarded
from limonite.resolve.builtin_attributes import (
    BUILTIN_ATTRIBUTES,
    CONST_STABILITY,
    GATED_ATTRIBUTES,
    INTERNAL_PREFIX,
    TOOLS,
)
from limonite.resolve.collector import Collector, Invocation, Site
from limonite.resolve.features import is_internal_attribute
from limonite.resolve.scopes import TextualScope
from limonite.syntax import ast
from limonite.syntax.visit import CHILD_FIELDS

_SINGLE_CALLS: dict[type, Position] = {
    ast.MacroExpr: Position.EXPR,
    ast.MacroPat: Position.PAT,
    ast.MacroTy: Position.TY,
}
_ATTRIBUTED = frozenset({
    ast.Arm, ast.AttributedExpr, ast.ConstParam, ast.ExprField, ast.ExprStmt, ast.LetStmt,
    ast.LifetimeParam, ast.Param, ast.PatField, ast.TypeParam,
})  # fmt: skip
_STATEMENTS = (ast.AttributedExpr, ast.ExprStmt, ast.LetStmt, ast.MacroStmt)
_INFIX = (ast.AssignExpr, ast.AssignOpExpr, ast.BinaryExpr, ast.CastExpr, ast.RangeExpr)


def children(collector: Collector, node: Any) -> None:
    for field in CHILD_FIELDS[type(node)]:
        value = getattr(node, field)
        if value is None:
            continue
        kind = type(value)
        if kind is list:
            if value:
                nodes(collector, value)
        elif kind in _SPECIAL:
            _SPECIAL[kind](collector, value, node, field)
        else:
            children(collector, value)


def child(collector: Collector, node: Any, holder: Any, field: str) -> None:
    """Walks `node`, which `field` of `holder` holds, or the list `holder` does."""
    special = _SPECIAL.get(type(node))
    if special is None:
        children(collector, node)
    else:
        special(collector, node, holder, field)


def nodes(collector: Collector, holder: list[Any]) -> None:
    """Walks a list of anything but items and statements."""
    disabled = None
    for node in holder:
        kind = type(node)
        if kind in _ATTRIBUTED:
            if node.attrs and not is_enabled(collector, node):
                disabled = [node] if disabled is None else [*disabled, node]
            else:
                children(collector, node)
        elif kind in _SPECIAL:
            _SPECIAL[kind](collector, node, holder, "")
        else:
            children(collector, node)
    for node in disabled or ():
        holder.remove(node)


def signature(
    collector: Collector, node: ast.FnSig | ast.FnPtrTy, holder: Any = None, field: str = ""
) -> None:
    """`cfg` may remove `self` and `...` like any other parameter."""
    first = node.params[0] if node.params else None
    if node.variadic is not None and not is_enabled(collector, node.variadic):
        node.variadic = None
    children(collector, node)
    if type(node) is ast.FnSig and first not in node.params[:1]:
        node.has_self = False


def is_enabled(collector: Collector, node: Any) -> bool:
    """For something that is not an item, and so that no attribute macro may rewrite."""
    if not configure(collector.cx, node.attrs):
        return False
    require_inert(collector, node.attrs, node)
    expand_values(collector, node.attrs)
    return True


def require_inert(collector: Collector, attrs: list[ast.Attribute], node: ast.Node) -> None:
    if collector.resolver.is_trusted:
        return
    for attribute in attrs:
        if attribute.name == "derive" and isinstance(node, _STATEMENTS):
            derive_paths(collector.cx, attribute, node)  # which refuses it
        elif not _is_inert(collector, attribute):
            _check_later(collector, attribute)


def _check_later(collector: Collector, attribute: ast.Attribute) -> None:
    """That its path names an attribute which is no macro."""
    use = macros.macro_use(collector.scope(), attribute.path, ExpansionKind.ATTRIBUTE)
    use.must_be_inert, use.is_inner = True, attribute.inner
    collector.resolver.macro_uses.append(use)


def _is_inert(collector: Collector, attribute: ast.Attribute) -> bool:
    """Whether it is known, without any lookup, not to be a macro."""
    name = attribute.name
    tool, separator, _ = name.partition("::")
    if name in BUILTIN_ATTRIBUTES:
        feature = GATED_ATTRIBUTES.get(name)
        if not collector.resolver.is_trusted:
            collector.resolver.builtin_uses.append((collector.scope(), attribute))
    elif name.startswith(INTERNAL_PREFIX) and not separator:
        feature = None if name in CONST_STABILITY else "rustc_attrs"
        if not collector.resolver.is_trusted and not is_internal_attribute(name):
            collector.cx.emit(errors.reserved_attribute(attribute.name_span))
            return True
    elif separator and tool in TOOLS and not collector.site.module.mentions(tool):
        feature = "custom_inner_attributes" if attribute.inner else None
        if not collector.resolver.is_trusted:
            _check_later(collector, attribute)  # a later name may yet hide the tool
            if f"::{INTERNAL_PREFIX}" in name and "rustc_attrs" not in collector.resolver.features:
                collector.cx.emit(errors.reserved_attribute(attribute.name_span))
    else:
        if tool == "rustc" and "rustc_attrs" not in collector.resolver.features:
            collector.cx.emit(errors.reserved_attribute(attribute.name_span))
        return attribute in collector.inert_attributes
    if feature is not None:
        stability.require_feature(
            collector.resolver, feature, attribute.span, f"the `#[{name}]` attribute"
        )
    return True


def _path(collector: Collector, path: ast.Path, holder: Any, field: str) -> None:
    for segment in path.segments:
        if segment.args is not None:
            children(collector, segment.args)


def _path_node(collector: Collector, node: Any, holder: Any, field: str) -> None:
    if node.qself is not None:
        children(collector, node.qself)
    for segment in node.path.segments:
        if segment.args is not None:
            children(collector, segment.args)


def _single_call(collector: Collector, node: Any, holder: Any, field: str) -> None:
    use = macros.macro_use(collector.scope(), node.call.path, ExpansionKind.BANG)
    position = _SINGLE_CALLS[type(node)]
    site = collector.site
    collector.invocations.append(
        Invocation(node=node, use=use, position=position, holder=holder, field=field, site=site)
    )


def _attributed(collector: Collector, node: ast.AttributedExpr, holder: Any, field: str) -> None:
    is_statement = type(holder) is ast.ExprStmt
    if node.attrs and field and field != "receiver" and not is_statement:
        _require_expression_attributes(collector, node.attrs)
    span = node.attrs[0].span if node.attrs else node.span
    if not is_enabled(collector, node):
        collector.cx.emit(errors.unremovable_expression(span))
    children(collector, node)


def _require_expression_attributes(collector: Collector, attrs: list[ast.Attribute]) -> None:
    what = "an attribute on an expression here"
    stability.require_feature(collector.resolver, "stmt_expr_attributes", attrs[0].span, what)


def block(collector: Collector, node: ast.Block, holder: Any = None, field: str = "") -> None:
    site, textual = collector.site, collector.textual
    for statement in node.stmts:
        if type(statement) is ast.ItemStmt or type(statement) is ast.MacroStmt:
            resolver = collector.resolver
            expansions = () if collector.origin is None else collector.origin.expansions
            definition = resolver.new_definition(site.parent, DefKind.BLOCK)
            module = resolver.new_module(definition, site.module, expansions)
            resolver.block_modules[node] = module
            collector.site = Site(module, site.parent, site.directory.in_block(), Position.STMTS)
            break
    node.stmts[:] = statements(collector, node.stmts, node.stmts)
    collector.site, collector.textual = site, textual


def statements(collector: Collector, new: list[Any], holder: list[Any]) -> list[ast.Stmt]:
    """Walks statements that are bound for `holder`, and gives those that are enabled."""
    kept = []
    for statement in new:
        kind = type(statement)
        if kind is ast.ItemStmt:
            if not _item(collector, statement.item, statement, holder):
                continue
        elif kind is not ast.EmptyStmt:
            if statement.attrs:
                if kind is ast.ExprStmt and _binds_to_left_operand(statement):
                    _require_expression_attributes(collector, statement.attrs)
                if not is_enabled(collector, statement):
                    continue
            if kind is ast.MacroStmt:
                _list_call(collector, statement, holder)
            else:
                children(collector, statement)
        kept.append(statement)
    return kept


def _binds_to_left_operand(statement: ast.ExprStmt) -> bool:
    """Its attributes do so, unless a macro passed the expression or the statement as a whole."""
    span = statement.span
    is_written_here = (
        statement.expr.span.lo == span.lo and statement.attrs[0].span.ctxt is span.ctxt
    )
    return is_written_here and isinstance(statement.expr, _INFIX)


def items(collector: Collector, new: list[ast.Item], holder: list[Any]) -> list[ast.Item]:
    """Walks items that are bound for `holder`, and gives those that are enabled."""
    return [item for item in new if _item(collector, item, item, holder)]


def _item(collector: Collector, item: ast.Item, node: ast.Node, holder: list[Any]) -> bool:
    """`node` is what `holder` holds: the item, or its statement."""
    if item.attrs:
        if not configure(collector.cx, item.attrs):
            return False
        for attribute in item.attrs:
            if not _is_inert(collector, attribute):
                if attribute.inner:
                    feature, what = "custom_inner_attributes", "a macro as an inner attribute"
                    stability.require_feature(collector.resolver, feature, attribute.span, what)
                use = macros.macro_use(collector.scope(), attribute.path, ExpansionKind.ATTRIBUTE)
                is_builtin = attribute.name == "derive" and collector.resolver.is_trusted
                may_define_macros = not is_builtin and collector.site.position in _MACRO_HOLDERS
                _defer(collector, node, use, holder, may_define_macros).attribute = attribute
                return True
        if type(item) is not ast.Mod:
            expand_values(collector, item.attrs)
    if isinstance(item, ast.MacroItem):
        _list_call(collector, item, holder)
        return True
    return definitions.define_item(collector, item)


def expand_values(collector: Collector, attrs: list[ast.Attribute]) -> None:
    for attribute in attrs:
        if attribute.args and attribute.args[0].text == "=":
            if (value := macro_value(collector.cx, attribute)) is not None:
                _single_call(collector, value.expr, value, "expr")


def expand_module_values(
    collector: Collector, attrs: list[ast.Attribute], above: TextualScope | None
) -> None:
    """After a module's items, since old code uses a macro that the module defines.

    `above` are the macros in scope before the module, which alone may rightly be used.
    """
    known = len(collector.invocations)
    expand_values(collector, attrs)
    for invocation in collector.invocations[known:]:
        invocation.use.proper_scope = replace(invocation.use.scope, textual=above)


def _list_call(
    collector: Collector, node: ast.MacroItem | ast.MacroStmt, holder: list[Any]
) -> None:
    if node.attrs and not collector.resolver.is_trusted:
        check_discarded(collector.resolver.db, node.attrs)
    use = macros.macro_use(collector.scope(), node.call.path, ExpansionKind.BANG)
    _defer(collector, node, use, holder, collector.site.position in _MACRO_HOLDERS)


_MACRO_HOLDERS = (Position.ITEMS, Position.STMTS)


def _defer(
    collector: Collector,
    node: ast.Node,
    use: macros.MacroUse,
    holder: list[Any],
    may_define_macros: bool,
) -> Invocation:
    site = collector.site
    invocation = Invocation(
        node=node, use=use, position=site.position, holder=holder, site=site, waiting=site.holder
    )
    if invocation.waiting is not None:
        invocation.waiting.unexpanded += 1
    if may_define_macros:
        invocation.link = collector.textual = TextualScope(collector.textual, is_open=True)
    collector.invocations.append(invocation)
    return invocation


_SPECIAL: dict[type, Callable[[Collector, Any, Any, str], None]] = {
    ast.AttributedExpr: _attributed,
    ast.Block: block,
    ast.FnPtrTy: signature,
    ast.Path: _path,
    ast.PathExpr: _path_node,
    ast.PathTy: _path_node,
    **dict.fromkeys(_SINGLE_CALLS, _single_call),
}
