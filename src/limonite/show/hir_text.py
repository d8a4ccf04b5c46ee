"""HIR as Rust-like text: what is left once macros and sugar are gone.

A variable is shown with the id of its binding, as `depth#3`, and a loop with its own, as `'7`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from limonite.base.ids import DefId, DefKind
from limonite.base.operators import Literal, LitKind
from limonite.hir import nodes as hir
from limonite.hir import queries
from limonite.query import Db
from limonite.show.entries import Entry, Outline, braces
from limonite.show.spelling import item_path
from limonite.show.subject import Subject
from limonite.show.trees import dump
from limonite.syntax.literals import string_token

_NEEDS_PARENTHESES = (
    hir.Binary, hir.Cast, hir.Assign, hir.AssignOp, hir.Closure, hir.Break, hir.Return, hir.Yield
)  # fmt: skip
_MEMBERS = (DefKind.ASSOC_FN, DefKind.ASSOC_CONST, DefKind.ASSOC_TYPE)
_INSIDE_OTHERS = (DefKind.ANON_CONST, DefKind.OPAQUE_TYPE, *_MEMBERS)
_CONTAINERS = (DefKind.MOD, DefKind.FOREIGN_MOD)  # their items are shown by path
_UNSAFE = (hir.BlockSafety.UNSAFE, hir.BlockSafety.COMPILER_UNSAFE)


class Printer(Outline):
    def __init__(self, db: Db) -> None:
        super().__init__()
        self.db = db

    def show(self, node: hir.Node) -> str:
        return _RULES[type(node)](self, node)

    def join(self, nodes: Sequence[hir.Node], separator: str = ", ") -> str:
        return separator.join([self.show(node) for node in nodes])

    def after(self, prefix: str, node: hir.Node | None) -> str:
        return "" if node is None else prefix + self.show(node)

    def operand(self, node: hir.Expr, is_postfix: bool = False) -> str:
        is_loose = isinstance(node, _NEEDS_PARENTHESES)
        is_loose |= is_postfix and isinstance(node, hir.Unary | hir.AddrOf)
        return f"({self.show(node)})" if is_loose else self.show(node)


def hir_text(subject: Subject) -> list[Entry]:
    p, chosen = Printer(subject.db), subject.chosen_items
    texts = [
        _item(p, each)
        for each in subject.items()
        if each.kind not in _CONTAINERS and (each in chosen or each.kind not in _INSIDE_OTHERS)
    ]
    return p.entries("\n\n".join(texts))


def hir_tree(subject: Subject) -> list[Entry]:
    db = subject.db
    entries = []
    for each in subject.items():
        entries.append(dump(db, queries.item(db, each)))
        if queries.has_body(db, each):
            body = queries.body(db, each)
            entries[-1].children += [dump(db, param, "params: ") for param in body.params]
            entries[-1].children.append(dump(db, body.value, "body: "))
    return entries


# Items


def _item(p: Printer, def_id: DefId) -> str:
    item = queries.item(p.db, def_id)
    name = def_id.name if def_id.kind in _MEMBERS else item_path(p.db, def_id)
    body = queries.body(p.db, def_id) if queries.has_body(p.db, def_id) else None
    generics = queries.generics(p.db, def_id)
    params, where = _parameters(p, generics.params), _where(p, generics)
    match item:
        case hir.FnItem():
            patterns = (
                [p.show(param) for param in body.params] if body else ["_"] * len(item.decl.inputs)
            )
            inputs = [f"{pattern}: {p.show(ty)}" for pattern, ty in zip(patterns, item.decl.inputs)]
            head = f"{'unsafe ' * item.unsafe}fn {name}{params}({', '.join(inputs)})"
            text = (
                head
                + p.after(" -> ", item.decl.output)
                + where
                + (p.after(" ", body and body.value) or ";")
            )
        case hir.ConstItem() | hir.StaticItem():
            keyword = "static" if isinstance(item, hir.StaticItem) else "const"
            text = f"{keyword} {name}: {p.show(item.ty)}{p.after(' = ', body and body.value)};"
        case hir.TypeItem():
            text = f"type {name}{params}{_bounds(p, item.bounds)}{where}{p.after(' = ', item.ty)};"
        case hir.AdtItem():
            text = f"{def_id.kind.name.lower()} {name}{params}{where} {_variants(p, item)}"
        case hir.TraitItem():
            head = f"trait {name}{params}{_bounds(p, item.supertraits)}{where}"
            text = f"{head} {_members(p, item.items)}"
        case hir.ImplItem():
            trait = "" if item.trait is None else f"{'!' * item.negative}{p.show(item.trait)} for "
            text = f"impl{params} {trait}{p.show(item.self_ty)}{where} {_members(p, item.items)}"
        case _:
            text = f"// {def_id.kind.name.lower()} {name}"
    return p.line(item.span, text)


def _members(p: Printer, members: tuple[DefId, ...]) -> str:
    return braces([_item(p, member) for member in members])


def _variants(p: Printer, item: hir.AdtItem) -> str:
    def fields(variant: hir.Variant) -> list[str]:
        return [f"{field.def_id.name}: {p.show(field.ty)}" for field in variant.fields]

    if item.def_id.kind is not DefKind.ENUM:
        only = item.variants[0]
        return braces(
            [p.line(field.span, f"{text},") for field, text in zip(only.fields, fields(only))]
        )
    lines = []
    for each in item.variants:
        held = f" {{ {', '.join(fields(each))} }}" if each.fields else ""
        lines.append(
            p.line(each.span, f"{each.def_id.name}{held}{p.after(' = ', each.discriminant)},")
        )
    return braces(lines)


def _parameter_name(param: DefId) -> str:
    """Elided lifetimes and `impl Trait` parameters are told apart by number."""
    return f"{param.name}{param.disambiguator}" if param.name in ("'_", "impl") else param.name


def _parameters(p: Printer, params: Sequence[hir.GenericParam]) -> str:
    texts = [
        "const " * (each.ty is not None)
        + _parameter_name(each.def_id)
        + p.after(": ", each.ty)
        + p.after(" = ", each.default)
        for each in params
    ]
    return f"<{', '.join(texts)}>" if texts else ""


def _binder(p: Printer, params: Sequence[hir.GenericParam]) -> str:
    return f"for{_parameters(p, params)} " if params else ""


def _bounds(p: Printer, bounds: Sequence[hir.Bound]) -> str:
    return ": " + p.join(bounds, " + ") if bounds else ""


def _where(p: Printer, generics: hir.Generics) -> str:
    return " where " + p.join(generics.predicates) if generics.predicates else ""


# Paths and types


def _segment(p: Printer, node: hir.PathSegment) -> str:
    args = node.args
    return node.name if args is None else f"{node.name}<{p.join([*args.args, *args.constraints])}>"


def _path(p: Printer, node: hir.Path) -> str:
    if isinstance(node.res, hir.Local):
        return f"{node.segments[0].name}#{node.res.id}"
    if isinstance(node.res, DefId) and node.res.kind is DefKind.TYPE_PARAM:
        return _parameter_name(node.res)
    segments = [each for each in node.segments if each.name != "$crate"]
    if node.qself is None:
        return p.join(segments, "::")
    return f"<{p.show(node.qself)} as {p.join(segments[:-1], '::')}>::{p.show(segments[-1])}"


def _lifetime(p: Printer, node: hir.Lifetime) -> str:
    if isinstance(node.res, DefId):
        return _parameter_name(node.res)
    return "'static" if node.res is hir.LifetimeKind.STATIC else "'_"


def _reference(p: Printer, node: hir.RefTy) -> str:
    lifetime = "" if node.lifetime.res is hir.LifetimeKind.INFER else f"{p.show(node.lifetime)} "
    return f"&{lifetime}{'mut ' * node.mutable}{p.show(node.pointee)}"


def _trait_object(p: Printer, node: hir.DynTy) -> str:
    is_written = node.lifetime.res is not hir.LifetimeKind.OBJECT_DEFAULT
    return "dyn " + p.join([*node.bounds, *[node.lifetime] * is_written], " + ")


def _opaque(p: Printer, node: hir.OpaqueTy) -> str:
    item = queries.item_as(p.db, node.def_id, hir.OpaqueItem)
    captured = ", ".join([_parameter_name(each) for each in item.lifetimes])
    return f"impl {p.join(item.bounds, ' + ')}" + f" + use<{captured}, ..>" * bool(captured)


def _tuple(p: Printer, elements: Sequence[hir.Node], rest: int | None = None) -> str:
    texts = [p.show(element) for element in elements]
    if rest is not None:
        texts.insert(rest, "..")
    return f"({', '.join(texts)})"


def _lone_tuple(p: Printer, node: hir.TupleTy | hir.Tuple) -> str:
    return f"({p.show(node.elements[0])},)" if len(node.elements) == 1 else _tuple(p, node.elements)


# Bodies


def _literal(p: Printer, node: hir.Lit | hir.LitPat | hir.ConstLiteral) -> str:
    literal: Literal = node.literal
    value = literal.value
    if literal.kind is LitKind.STR:
        return string_token(str(value), node.span).text
    if isinstance(value, bytes):
        return (
            'b"'
            + value.decode("latin-1").encode("unicode_escape").decode().replace('"', '\\"')
            + '"'
        )
    if isinstance(value, int) and literal.kind in (LitKind.CHAR, LitKind.BYTE):
        return "b" * (literal.kind is LitKind.BYTE) + repr(chr(value))
    return "-" * getattr(node, "negated", False) + str(value).lower() + literal.suffix


def _binding(p: Printer, node: hir.BindingPat) -> str:
    mode = f"{node.by_ref} " if node.by_ref else "mut " * node.mutable
    return f"{mode}{node.name}#{node.local}{p.after(' @ ', node.subpattern)}"


def _slice_pattern(p: Printer, node: hir.SlicePat) -> str:
    rest = [] if node.rest is None else [f"{p.show(node.rest)} @ ..".removeprefix("_ @ ")]
    parts = [p.show(each) for each in node.before] + rest + [p.show(each) for each in node.after]
    return f"[{', '.join(parts)}]"


def _record(p: Printer, path: hir.QPath, fields: Sequence[hir.Node], rest: str) -> str:
    parts = ", ".join([p.show(field) for field in fields] + [rest] * bool(rest))
    return f"{p.show(path)} {{ {parts} }}" if parts else f"{p.show(path)} {{}}"


def _block(p: Printer, node: hir.Block) -> str:
    parts: list[hir.Stmt | hir.Expr] = [*node.stmts, *filter(None, [node.tail])]
    head = f"'{node.id}: " * node.breakable + "unsafe " * (node.safety in _UNSAFE)
    return head + braces([p.line(part.span, p.show(part)) for part in parts])


def _let(p: Printer, node: hir.LetStmt) -> str:
    rest = p.after(": ", node.ty) + p.after(" = ", node.init) + p.after(" else ", node.otherwise)
    return f"{'super ' * node.is_super}let {p.show(node.pat)}{rest};"


def _closure(p: Printer, node: hir.Closure) -> str:
    params = [
        p.show(param) + ("" if isinstance(ty, hir.InferTy) else f": {p.show(ty)}")
        for param, ty in zip(node.params, node.decl.inputs)
    ]
    head = _binder(p, node.binder) + "#[coroutine] " * node.is_coroutine + "move " * node.by_move
    return f"{head}|{', '.join(params)}|{p.after(' -> ', node.decl.output)} {p.show(node.body)}"


def _borrow(p: Printer, node: hir.AddrOf) -> str:
    kind = "mut " if node.mutable else "const " * node.raw
    return f"&{'raw ' * node.raw}{kind}{p.operand(node.operand)}"


_RULES: dict[type, Callable[[Printer, Any], str]] = {
    **dict.fromkeys((hir.PathTy, hir.PathPat, hir.PathExpr), lambda p, n: p.show(n.path)),
    **dict.fromkeys((hir.InferTy, hir.WildPat), lambda p, n: "_"),
    **dict.fromkeys((hir.ErrorTy, hir.ErrorPat, hir.ErrorExpr), lambda p, n: "{error}"),
    **dict.fromkeys((hir.Lit, hir.LitPat, hir.ConstLiteral), _literal),
    **dict.fromkeys((hir.TupleTy, hir.Tuple), _lone_tuple),
    hir.Path: _path,
    hir.PathSegment: _segment,
    hir.TypeRelative: lambda p, n: f"<{p.show(n.base)}>::{p.show(n.segment)}",
    hir.Constraint: lambda p, n: n.name + (p.after(" = ", n.ty) or _bounds(p, n.bounds)),
    hir.Lifetime: _lifetime,
    hir.TraitBound: lambda p, n: f"{_binder(p, n.binder)}{n.polarity}{p.show(n.path)}",
    hir.BoundPredicate: lambda p, n: _binder(p, n.binder) + p.show(n.ty) + _bounds(p, n.bounds),
    hir.RegionPredicate: lambda p, n: p.show(n.lifetime) + _bounds(p, n.bounds),
    hir.ConstParam: lambda p, n: n.param.name,
    hir.AnonConst: lambda p, n: p.show(queries.body(p.db, n.def_id).value),
    # Types
    hir.RefTy: _reference,
    hir.PtrTy: lambda p, n: f"*{'mut' if n.mutable else 'const'} {p.show(n.pointee)}",
    hir.SliceTy: lambda p, n: f"[{p.show(n.element)}]",
    hir.ArrayTy: lambda p, n: f"[{p.show(n.element)}; {p.show(n.length)}]",
    hir.NeverTy: lambda p, n: "!",
    hir.FnPtrTy: lambda p, n: (
        f"{_binder(p, n.binder)}fn{_tuple(p, n.decl.inputs)}{p.after(' -> ', n.decl.output)}"
    ),
    hir.DynTy: _trait_object,
    hir.OpaqueTy: _opaque,
    hir.PatternTy: lambda p, n: f"{p.show(n.base)} is ..",
    # Patterns
    hir.Param: lambda p, n: p.show(n.pat),
    hir.BindingPat: _binding,
    hir.RangePat: lambda p, n: f"{p.after('', n.start)}..{'=' * n.inclusive}{p.after('', n.end)}",
    hir.PatField: lambda p, n: f"{n.name.name}: {p.show(n.pat)}",
    hir.StructPat: lambda p, n: _record(p, n.path, n.fields, ".." * n.has_rest),
    hir.TupleStructPat: lambda p, n: p.show(n.path) + _tuple(p, n.elements, n.rest),
    hir.TuplePat: lambda p, n: _tuple(p, n.elements, n.rest),
    hir.SlicePat: _slice_pattern,
    hir.RefPat: lambda p, n: f"&{'mut ' * n.mutable}{p.show(n.pat)}",
    hir.OrPat: lambda p, n: p.join(n.alternatives, " | "),
    # Statements and expressions
    hir.LetStmt: _let,
    hir.ExprStmt: lambda p, n: p.show(n.expr) + ";" * n.has_semicolon,
    hir.Block: _block,
    hir.Call: lambda p, n: p.operand(n.callee, True) + _tuple(p, n.args),
    hir.MethodCall: lambda p, n: (
        f"{p.operand(n.receiver, True)}.{p.show(n.segment)}{_tuple(p, n.args)}"
    ),
    hir.Field: lambda p, n: f"{p.operand(n.base, True)}.{n.name.name}",
    hir.Index: lambda p, n: f"{p.operand(n.base, True)}[{p.show(n.index)}]",
    hir.Unary: lambda p, n: f"{n.op}{p.operand(n.operand)}",
    hir.Binary: lambda p, n: f"{p.operand(n.left)} {n.op} {p.operand(n.right)}",
    hir.Assign: lambda p, n: f"{p.show(n.target)} = {p.show(n.value)}",
    hir.AssignOp: lambda p, n: f"{p.show(n.target)} {n.op}= {p.show(n.value)}",
    hir.AddrOf: _borrow,
    hir.Cast: lambda p, n: f"{p.operand(n.operand)} as {p.show(n.ty)}",
    hir.Array: lambda p, n: f"[{p.join(n.elements)}]",
    hir.Repeat: lambda p, n: f"[{p.show(n.element)}; {p.show(n.count)}]",
    hir.ExprField: lambda p, n: f"{n.name.name}: {p.show(n.value)}",
    hir.StructExpr: lambda p, n: _record(p, n.path, n.fields, p.after("..", n.base)),
    hir.Let: lambda p, n: f"let {p.show(n.pat)} = {p.operand(n.init)}",
    hir.If: lambda p, n: (
        f"if {p.show(n.condition)} {p.show(n.then)}{p.after(' else ', n.otherwise)}"
    ),
    hir.Loop: lambda p, n: f"'{n.id}: loop {p.show(n.body)}",
    hir.Arm: lambda p, n: p.line(
        n.span, f"{p.show(n.pat)}{p.after(' if ', n.guard)} => {p.show(n.body)},"
    ),
    hir.Match: lambda p, n: (
        f"match {p.show(n.scrutinee)} {braces([p.show(arm) for arm in n.arms])}"
    ),
    hir.DropTemps: lambda p, n: p.show(n.expr),
    hir.Break: lambda p, n: f"break '{n.target}{p.after(' ', n.value)}",
    hir.Continue: lambda p, n: f"continue '{n.target}",
    hir.Return: lambda p, n: f"return{p.after(' ', n.value)}",
    hir.Closure: _closure,
    hir.Yield: lambda p, n: f"yield {p.show(n.value)}",
    hir.ConstBlock: lambda p, n: f"const {p.show(n.body)}",
    hir.OffsetOf: lambda p, n: (
        f"offset_of({p.show(n.container)}, {'.'.join([f.name for f in n.fields])})"
    ),
    hir.InlineAsm: lambda p, n: "asm!(..)",
}
