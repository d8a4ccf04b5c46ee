"""Whether each built-in attribute of a user's crate is well formed and stands where it may.

Invariant: only what rustc refuses is reported. It merely warns of many misplaced attributes, which
old crates have, so most attributes are allowed anywhere.
"""

from __future__ import annotations

from limonite.base.diagnostics import error
from limonite.crates.api import crate_info
from limonite.query import Db
from limonite.resolve import attribute_forms
from limonite.resolve.builtin_attributes import BUILTIN_ATTRIBUTES
from limonite.syntax import ast, visit
from limonite.syntax.parser import ParseContext, ParseError, parse_meta

_NEED_UNSAFE = frozenset({"export_name", "link_section", "no_mangle"})
_MAY_BE_UNSAFE = _NEED_UNSAFE | {"naked", "ffi_const", "ffi_pure", "force_target_feature"}
_STABILITY = frozenset({"stable", "unstable", "unstable_feature_bound"})

# Nothing is checked on these; rustc once let any attribute stand there.
_TOLERANT = (ast.FieldDef, ast.Arm, ast.MacroDef)
_TARGETS: dict[str, tuple[type[ast.Node], ...]] = {
    "inline": (ast.Fn, ast.ClosureExpr, ast.Const, *_TOLERANT),
    "track_caller": (ast.Fn, ast.ClosureExpr, *_TOLERANT),
    "target_feature": (ast.Fn, ast.LetStmt, ast.ExprStmt, *_TOLERANT),
    "naked": (ast.Fn,),
    "export_name": (ast.Fn, ast.Static, *_TOLERANT),
    "used": (ast.Static,),
    "non_exhaustive": (ast.Struct, ast.Enum, ast.Variant, *_TOLERANT),
    "link_ordinal": (ast.Fn, ast.Static),
    "no_link": (ast.ExternCrate, *_TOLERANT),
    "collapse_debuginfo": (ast.MacroDef,),
    "debugger_visualizer": (ast.Mod, ast.File),
}
_DATA_TYPES = (ast.Struct, ast.Enum, ast.Union)
_REPR_TARGETS: dict[str, tuple[type[ast.Node], ...]] = {
    "packed": (ast.Struct, ast.Union),
    "simd": (ast.Struct,),
    **dict.fromkeys(attribute_forms.INTEGER_REPRS, (ast.Enum,)),
}


def check_attributes(db: Db, root: ast.File) -> None:
    pending: list[ast.Node] = [root]
    while pending:
        node = pending.pop()
        for attribute in getattr(node, "attrs", ()):
            if attribute.name in BUILTIN_ATTRIBUTES and attribute.name != "doc":
                _check(db, attribute, node)
        pending += reversed(visit.children(node))


def _check(db: Db, attribute: ast.Attribute, holder: ast.Node) -> None:
    name, span = attribute.name, attribute.span
    if attribute.unsafe and name not in _MAY_BE_UNSAFE:
        db.emit(error(None, attribute.name_span, f"`{name}` is not an unsafe attribute"))
    elif not attribute.unsafe and _needs_unsafe(db, attribute):
        fault = error(None, attribute.name_span, f"`{name}` is an unsafe attribute")
        db.emit(fault.help(f"write it inside `unsafe(..)`, as `#[unsafe({name} ..)]`"))
    if name in _STABILITY and "staged_api" not in crate_info(db, db.local_crate).features:
        db.emit(error("E0734", span, "only the standard library may use stability attributes"))
    if isinstance(holder, ast.AttributedExpr | ast.ExprStmt):
        if isinstance(holder.expr, ast.ClosureExpr):
            holder = holder.expr
    if name in _TARGETS and not isinstance(holder, _TARGETS[name]):
        code = "E0701" if name == "non_exhaustive" else None
        db.emit(error(code, span, f"`#[{name}]` cannot be used here"))
    rule = attribute_forms.RULES.get(name)
    if rule is None:
        return
    try:
        meta = parse_meta(ParseContext(db.sink, db.options.edition), attribute)
    except ParseError as failure:
        db.emit(failure.diagnostic)
        return
    if (malformed := rule(meta)) is not None:
        db.emit(malformed)
    elif name == "repr":
        _check_repr_target(db, meta, holder)


def _needs_unsafe(db: Db, attribute: ast.Attribute) -> bool:
    if attribute.name in _NEED_UNSAFE:
        return attribute.span.edition(db.options.edition) >= 2024
    return attribute.name in _MAY_BE_UNSAFE


def _check_repr_target(db: Db, meta: ast.MetaItem, holder: ast.Node) -> None:
    for hint in meta.items or []:
        targets = _REPR_TARGETS.get(hint.name, _DATA_TYPES)
        if not isinstance(holder, targets):
            kinds = " or ".join([target.__name__.lower() for target in targets])
            db.emit(error("E0517", hint.span, f"`repr({hint.name})` is only for: {kinds}"))
