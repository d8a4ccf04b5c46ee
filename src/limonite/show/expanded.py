"""The crate with its macros expanded, as source.

Invariant: the text compiles to the same program, given the features named at its top, unless only
hygiene kept two of its labels or items apart. Positions are those of the new text: `line!()` stays
a call, so that it agrees with the locations of panics and callers.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any

from limonite.base.ids import DefKind, crate_name
from limonite.base.operators import Literal, LitKind
from limonite.base.span import Ident, Span
from limonite.hir import queries as hir_queries
from limonite.query.engine import def_span
from limonite.resolve.api import expand_lazy_body
from limonite.show.entries import Entry, Outline, braces
from limonite.show.hygiene import renamed_variables
from limonite.show.locations import is_written
from limonite.show.subject import Subject
from limonite.show.text_stages import written_item
from limonite.syntax import ast, visit
from limonite.syntax.literals import string_token
from limonite.syntax.printer import print_expr
from limonite.syntax.token_text import print_trees
from limonite.syntax.tokens import EDITION_KEYWORDS, KEYWORDS, PATH_KEYWORDS

_BLOCK_LIKE = (
    ast.BlockExpr, ast.IfExpr, ast.MatchExpr, ast.LoopExpr, ast.WhileExpr, ast.ForExpr,
    ast.ConstBlockExpr, ast.TryBlockExpr,
)  # fmt: skip
# The field with which each of these expressions begins.
_LEFTMOST: dict[type, str] = {
    ast.BinaryExpr: "left", ast.AssignExpr: "left", ast.AssignOpExpr: "left",
    ast.CastExpr: "operand", ast.TryExpr: "operand", ast.AwaitExpr: "operand",
    ast.CallExpr: "callee", ast.MethodCallExpr: "receiver", ast.FieldExpr: "base",
    ast.IndexExpr: "base", ast.RangeExpr: "start",
}  # fmt: skip
_BEFORE_A_BLOCK: dict[type, str] = {
    ast.IfExpr: "condition", ast.WhileExpr: "condition", ast.ForExpr: "iterable",
    ast.MatchExpr: "scrutinee", ast.LetExpr: "scrutinee",
}  # fmt: skip
_POSITIONS = ("file", "line", "column")
_NEEDS_RAW = (KEYWORDS | EDITION_KEYWORDS.keys()) - PATH_KEYWORDS - {"_"}


class Printer(Outline):
    """Prints what spans lines or exists only after expansion; `syntax.printer` does the rest."""

    def __init__(self, subject: Subject) -> None:
        super().__init__()
        self.crate = subject.db.local_crate
        self.edition = subject.db.options.edition
        self.features: set[str] = set()
        self.crates: set[str] = set()
        owners = [each for each in subject.items() if hir_queries.has_body(subject.db, each)]
        self.renamed = renamed_variables(subject.db, owners)

    def show(self, node: Any) -> str:
        return print_expr(self._prepared(node))

    def join(self, nodes: Sequence[Any], separator: str = ", ") -> str:
        return separator.join([self.show(node) for node in nodes])

    def after(self, prefix: str, node: ast.Node | None) -> str:
        return "" if node is None else prefix + self.show(node)

    def name(self, ident: Ident) -> str:
        marks = [expansion for expansion, _ in ident.span.ctxt.marks()]
        for expansion in marks:
            self.features.update(expansion.allow_internal_unstable)
        if ident.name == "$crate":
            home = next(each.module.crate for each in marks if each.module is not None)
            if home == self.crate:
                return "crate"
            self.crates.add(crate_name(home))
            return f"::{crate_name(home)}"
        is_keyword = (
            ident.name in _NEEDS_RAW and EDITION_KEYWORDS.get(ident.name, 0) <= self.edition
        )
        return f"r#{ident.name}" if is_keyword else ident.name

    def _prepared(self, node: Any) -> Any:
        """A copy in which each node that has a rule here is a literal that holds its text."""
        if (rule := _RULES.get(type(node))) is not None:
            return _text_node(node.span, rule(self, node))
        node = self._renamed(copy(node))
        for field in node.__struct_fields__:
            value = getattr(node, field)
            if isinstance(value, Ident):
                setattr(node, field, Ident(self.name(value), value.span))
            elif isinstance(value, list):
                setattr(node, field, value.copy())
        if (field := _BEFORE_A_BLOCK.get(type(node))) is not None:
            setattr(node, field, _apart_from_block(getattr(node, field)))
        visit.rewrite_children(node, self._prepared)
        return node

    def _renamed(self, node: Any) -> Any:
        if isinstance(node, ast.ExprField | ast.PatField):
            inner = node.value if isinstance(node, ast.ExprField) else node.pat
            node.shorthand &= (inner.span, node.ident.name) not in self.renamed
        elif isinstance(node, ast.IdentPat):
            if (name := self.renamed.get((node.span, node.ident.name))) is not None:
                node.ident = Ident(name, node.ident.span)
        elif isinstance(node, ast.PathExpr):
            first = node.path.segments[0].ident
            if (name := self.renamed.get((first.span, first.name))) is not None:
                return _text_node(node.span, name)
        return node


def _text_node(span: Span, text: str) -> ast.LitExpr:
    return ast.LitExpr(span, Literal(LitKind.ERROR, ""), text)


def expanded(subject: Subject) -> list[Entry]:
    if subject.expanded is None:
        return []
    p, root = Printer(subject), subject.expanded.root
    if any([each.parent for each in subject.chosen]):
        return p.entries("\n\n".join(_chosen_items(p, subject)))
    items = "\n\n".join([_item_line(p, item) for item in root.items])
    head = [f"#!{_attribute(each)[1:]}" for each in root.attrs if each.name != "doc"]
    if p.features:
        head += ["#![allow(internal_features)]", f"#![feature({', '.join(sorted(p.features))})]"]
    declared = {item.ident.name for item in root.items if isinstance(item, ast.ExternCrate)}
    given = {"std"} if p.edition == 2015 else {"std", "core"}
    head += [f"extern crate {name};" for name in sorted(p.crates - declared - given)]
    return p.entries("\n".join([*head, ""] * bool(head) + [items]))


def _chosen_items(p: Printer, subject: Subject) -> list[str]:
    assert subject.expanded is not None
    db = subject.db
    nodes = {named: node for node, named in subject.expanded.resolver.definitions.items()}
    texts = []
    for item in subject.chosen_items:
        is_function = item.kind in (DefKind.FN, DefKind.ASSOC_FN)
        if isinstance(node := nodes.get(item), ast.ItemBase):
            texts.append(_item_line(p, node))
        elif is_function and item.crate in db.stored_crates and hir_queries.has_body(db, item):
            header = def_span(db, item)
            body = p.show(expand_lazy_body(db, item).block)
            texts.append(p.line(header, f"{header.snippet()} {body}"))
        else:  # the syntax of another crate's items is not kept
            written = written_item(db, item)
            texts.append(p.line(written, _as_written(written)))
    return texts


def _as_written(span: Span) -> str:
    return span.snippet().replace("\0", "\\0")


# Expressions and statements


def _apart_from_block(expr: ast.Expr) -> ast.Expr:
    """A macro can put a struct expression where its `{` would be read as a block's."""
    if isinstance(expr, ast.StructExpr):
        return ast.ParenExpr(expr.span, expr)
    if isinstance(expr, (*_LEFTMOST, ast.UnaryExpr, ast.BorrowExpr)):
        expr = copy(expr)
        for field in ("left", "right", "operand", "receiver", "base"):
            if hasattr(expr, field):
                setattr(expr, field, _apart_from_block(getattr(expr, field)))
    return expr


def _leading_expression(p: Printer, expr: ast.Expr) -> str:
    """At the start of a statement, a block would end it."""
    first: Any = expr
    while type(first) in _LEFTMOST:
        first = getattr(first, _LEFTMOST[type(first)])
    return (
        f"({p.show(expr)})"
        if first is not expr and isinstance(first, _BLOCK_LIKE)
        else p.show(expr)
    )


def _block(p: Printer, node: ast.Block) -> str:
    lines = []
    for stmt in node.stmts:
        if isinstance(stmt, ast.ItemStmt):
            lines.append(_item_line(p, stmt.item))
        elif isinstance(stmt, ast.ExprStmt):
            ends = stmt.semicolon or not (
                stmt is node.stmts[-1] or isinstance(stmt.expr, _BLOCK_LIKE)
            )
            text = _leading_expression(p, stmt.expr) + ";" * ends
            lines.append(p.line(stmt.span, _attributes(stmt.attrs, " ") + text))
        elif isinstance(stmt, ast.LetStmt):
            p.features.update(["super_let"] * stmt.is_super)
            text = "super " * stmt.is_super + p.show(stmt)
            lines.append(p.line(stmt.span, _attributes(stmt.attrs, " ") + text))
    return "unsafe " * node.unsafe + braces(lines)


def _match(p: Printer, node: ast.MatchExpr) -> str:
    arms = [
        p.line(
            arm.span,
            f"{p.show(arm.pat)}{p.after(' if ', arm.guard)} => {_leading_expression(p, arm.body)},",
        )
        for arm in node.arms
    ]
    return f"match {p.show(_apart_from_block(node.scrutinee))} {braces(arms)}"


def _literal(p: Printer, node: ast.LitExpr) -> str:
    value, kind = node.value.value, node.value.kind
    made_by = node.span.ctxt.expansion
    if made_by is not None and made_by.name in _POSITIONS and not is_written(node.span, p.crate):
        return f"{made_by.name}!()"
    if node.text and node.text.isprintable():
        return node.text
    if isinstance(value, bytes):
        prefix, data = ("c", value[:-1]) if kind is LitKind.C_STR else ("b", value)
        return prefix + '"' + "".join([f"\\x{byte:02x}" for byte in data]) + '"'
    if kind is LitKind.STR:
        return string_token(str(value), node.span).text
    if kind is LitKind.CHAR:
        return f"'\\u{{{value:x}}}'"
    return str(value).lower() + (node.value.suffix or "u8" * (kind is LitKind.BYTE))


def _format_args(p: Printer, node: ast.FormatArgsExpr) -> str:
    template = "".join(
        [
            piece.replace("{", "{{").replace("}", "}}") if isinstance(piece, str) else _hole(piece)
            for piece in node.pieces
        ]
    )
    args = [string_token(template, node.span).text, *[p.show(arg) for arg in node.args]]
    return f"format_args!({', '.join(args)})"


def _hole(hole: ast.FormatPlaceholder) -> str:
    spec = (hole.fill or "") + hole.align + hole.sign + "#" * hole.alternate + "0" * hole.zero_pad
    if hole.width is not None:
        spec += f"{hole.width}{'$' * hole.width_is_argument}"
    if hole.precision is not None:
        spec += f".{hole.precision}{'$' * hole.precision_is_argument}"
    spec += hole.debug_hex + hole.trait
    return f"{{{hole.argument}{':' * bool(spec)}{spec}}}"


def _offset_of(p: Printer, node: ast.OffsetOfExpr) -> str:
    fields = ".".join([p.name(field) for field in node.fields])
    return f"::core::mem::offset_of!({p.show(node.container)}, {fields})"


# Items


def _attribute(node: ast.Attribute) -> str:
    args = print_trees(node.args)
    text = f"{node.name}{' ' * args.startswith('=')}{args}"
    return f"#[unsafe({text})]" if node.unsafe else f"#[{text}]"


def _attributes(nodes: list[ast.Attribute], separator: str = "\n") -> str:
    return "".join([_attribute(node) + separator for node in nodes if node.name != "doc"])


def _visibility(p: Printer, node: ast.Visibility | None) -> str:
    if node is None or node.path is None:
        return "" if node is None else "pub "
    path = _path(p, node.path)
    return f"pub({path}) " if path in PATH_KEYWORDS else f"pub(in {path}) "


def _path(p: Printer, path: ast.Path) -> str:
    return p.show(ast.PathTy(path.span, None, path))


def _item_line(p: Printer, node: Any) -> str:
    rule = _ITEMS.get(type(node))
    text = _as_written(node.span) if rule is None else _visibility(p, node.vis) + rule(p, node)
    return _attributes(node.attrs) + p.line(node.span, text)


def _members(p: Printer, items: list[ast.Item]) -> str:
    return braces([_item_line(p, item) for item in items])


def _bounds(p: Printer, bounds: list[ast.Bound]) -> str:
    return ": " + p.join(bounds, " + ") if bounds else ""


def _parameter(p: Printer, node: ast.GenericParam) -> str:
    name = (
        _attributes(node.attrs, " ")
        + "const " * isinstance(node, ast.ConstParam)
        + p.name(node.ident)
    )
    if isinstance(node, ast.ConstParam):
        return f"{name}: {p.show(node.ty)}{p.after(' = ', node.default)}"
    default = p.after(" = ", node.default) if isinstance(node, ast.TypeParam) else ""
    return name + _bounds(p, node.bounds) + default


def _parameters(p: Printer, params: list[ast.GenericParam]) -> str:
    return f"<{', '.join([_parameter(p, param) for param in params])}>" if params else ""


def _named(p: Printer, node: Any) -> str:
    return p.name(node.ident) + _parameters(p, node.generics.params)


def _where(p: Printer, generics: ast.Generics) -> str:
    clauses = []
    for each in generics.predicates:
        if isinstance(each, ast.LifetimePredicate):
            bounded = each.lifetime.name
        else:
            bounded = f"for{_parameters(p, each.binder)} " * bool(each.binder) + p.show(each.ty)
        clauses.append(f"{bounded}: {p.join(each.bounds, ' + ')}")
    return " where " + ", ".join(clauses) if clauses else ""


def _safety(safety: ast.Safety) -> str:
    return f"{safety} " if safety else ""


def _function(p: Printer, node: ast.Fn) -> str:
    sig = node.sig
    params = [f"{p.show(param.pat)}: {p.show(param.ty)}" for param in sig.params]
    if sig.has_self and isinstance(getattr(own := sig.params[0].ty, "ty", own), ast.ImplicitSelfTy):
        params[0] = p.show(own).removesuffix("Self") + p.show(sig.params[0].pat)
    params += ["..."] * (sig.variadic is not None)
    qualifiers = "default " * node.is_default + "const " * sig.is_const + "async " * sig.is_async
    qualifiers += _safety(sig.safety) + f'extern "{sig.abi}" ' * (sig.abi is not None)
    head = f"{qualifiers}fn {_named(p, node)}({', '.join(params)}){p.after(' -> ', sig.output)}"
    return head + _where(p, node.generics) + (p.after(" ", node.body) or ";")


def _fields(p: Printer, shape: ast.Shape, fields: list[ast.FieldDef]) -> str:
    texts = [
        _attributes(field.attrs, " ")
        + _visibility(p, field.vis)
        + ("" if field.ident is None else f"{p.name(field.ident)}: ")
        + p.show(field.ty)
        for field in fields
    ]
    if shape is ast.Shape.NAMED:
        return " " + braces([p.line(field.span, f"{text},") for field, text in zip(fields, texts)])
    return f"({', '.join(texts)})" if shape is ast.Shape.TUPLE else ""


def _struct(p: Printer, node: ast.Struct) -> str:
    fields, where = _fields(p, node.shape, node.fields), _where(p, node.generics)
    rest = where + fields if node.shape is ast.Shape.NAMED else f"{fields}{where};"
    return f"struct {_named(p, node)}{rest}"


def _enum(p: Printer, node: ast.Enum) -> str:
    variants = [
        p.line(
            each.span,
            p.name(each.ident)
            + _fields(p, each.shape, each.fields)
            + p.after(" = ", each.discriminant)
            + ",",
        )
        for each in node.variants
    ]
    return f"enum {_named(p, node)}{_where(p, node.generics)} {braces(variants)}"


def _trait(p: Printer, node: ast.Trait) -> str:
    head = f"{'unsafe ' * node.unsafe}{'auto ' * node.is_auto}trait {_named(p, node)}"
    return f"{head}{_bounds(p, node.bounds)}{_where(p, node.generics)} {_members(p, node.items)}"


def _impl(p: Printer, node: ast.Impl) -> str:
    head = f"{'unsafe ' * node.unsafe}impl{_parameters(p, node.generics.params)} "
    if node.trait is not None:
        head += f"{'!' * node.negative}{_path(p, node.trait)} for "
    return f"{head}{p.show(node.self_ty)}{_where(p, node.generics)} {_members(p, node.items)}"


def _value(p: Printer, node: ast.Const | ast.Static) -> str:
    keyword = "const "
    if isinstance(node, ast.Static):
        keyword = f"{_safety(node.safety)}static {'mut ' * node.mutable}"
    return f"{keyword}{p.name(node.ident)}: {p.show(node.ty)}{p.after(' = ', node.value)};"


def _alias(p: Printer, node: ast.TypeAlias) -> str:
    value, where = p.after(" = ", node.ty), _where(p, node.generics)
    rest = value + where if node.late_where else where + value
    return f"type {_named(p, node)}{_bounds(p, node.bounds)}{rest};"


def _use_tree(p: Printer, tree: ast.UseTree) -> str:
    parts = [p.name(segment.ident) for segment in tree.prefix.segments] + ["*"] * tree.is_glob
    if tree.children is not None:
        parts.append("{" + ", ".join([_use_tree(p, child) for child in tree.children]) + "}")
    renamed = "" if tree.rename is None else f" as {p.name(tree.rename)}"
    return "::" * tree.prefix.is_global + "::".join(parts) + renamed


def _macro(p: Printer, node: ast.MacroDef) -> str:
    rules = print_trees(node.body.trees).replace("\0", "\\0")
    return (
        f"{'macro_rules!' if node.is_macro_rules else 'macro'} {p.name(node.ident)} {{ {rules} }}"
    )


def _extern_crate(p: Printer, node: ast.ExternCrate) -> str:
    renamed = "" if node.ident.name == node.crate.name else f" as {p.name(node.ident)}"
    return f"extern crate {p.name(node.crate)}{renamed};"


_ITEMS: dict[type, Callable[[Printer, Any], str]] = {
    ast.Fn: _function,
    ast.Const: _value,
    ast.Static: _value,
    ast.TypeAlias: _alias,
    ast.Struct: _struct,
    ast.Union: lambda p, n: (
        f"union {_named(p, n)}{_where(p, n.generics)}{_fields(p, ast.Shape.NAMED, n.fields)}"
    ),
    ast.Enum: _enum,
    ast.Trait: _trait,
    ast.Impl: _impl,
    ast.Mod: lambda p, n: f"mod {p.name(n.ident)} {_members(p, n.items)}",
    ast.ForeignMod: lambda p, n: f'{"unsafe " * n.unsafe}extern "{n.abi}" {_members(p, n.items)}',
    ast.ExternCrate: _extern_crate,
    ast.Use: lambda p, n: f"use {_use_tree(p, n.tree)};",
    ast.MacroDef: _macro,
}

_RULES: dict[type, Callable[[Printer, Any], str]] = {
    ast.Block: _block,
    ast.MatchExpr: _match,
    ast.LitExpr: _literal,
    ast.FormatArgsExpr: _format_args,
    ast.OffsetOfExpr: _offset_of,
    ast.AttributedExpr: lambda p, n: f"({p.show(n.expr)})",
    ast.TryBlockExpr: lambda p, n: f"try {p.show(n.block)}",
    ast.AsmExpr: lambda p, n: _as_written(n.span.source_call_site()),
    ast.UseBound: lambda p, n: f"use<{', '.join([arg.span.snippet() for arg in n.args])}>",
    ast.RestPat: lambda p, n: "..",
    ast.NeverTy: lambda p, n: "!",
    ast.ImplicitSelfTy: lambda p, n: "Self",
}
