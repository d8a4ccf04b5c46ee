"""Checking each attribute that is left in a user's crate once it is expanded.

Invariant: an attribute's form is checked first and then its place; only if both are right is it
asked what it means for its subject.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.base.diagnostics import error
from limonite.crates.api import crate_info
from limonite.query import Db
from limonite.resolve import errors
from limonite.resolve.attributes import docs, forms, functions, linking, targets
from limonite.resolve.attributes.errors import stability_outside_library
from limonite.resolve.attributes.targets import Subject
from limonite.resolve.builtin_attributes import BUILTIN_ATTRIBUTES, CONST_STABILITY
from limonite.syntax import ast, visit
from limonite.syntax.errors import not_unsafe_attribute
from limonite.syntax.parser import ParseContext, ParseError, parse_meta
from limonite.syntax.tokens import DOC, LITERAL, peel_invisible

NEED_UNSAFE = frozenset({"export_name", "link_section", "no_mangle"})
_MAY_BE_UNSAFE = NEED_UNSAFE | {"naked", "ffi_const", "ffi_pure", "force_target_feature"}
_STABILITY = frozenset({"stable", "unstable", "unstable_feature_bound", *CONST_STABILITY})
_ONLY_ONCE = ("collapse_debuginfo", "deprecated", "link_ordinal")

_MEANINGS: dict[str, Callable[[Subject, ast.MetaItem], None]] = {
    **dict.fromkeys(
        ("proc_macro", "proc_macro_attribute", "proc_macro_derive"),
        functions.check_procedural_macro,
    ),
    "crate_type": targets.check_crate_type,
    "deprecated": targets.check_deprecated,
    "link": linking.check_link,
    "link_name": linking.check_link_name,
    "link_ordinal": linking.check_ordinal,
    "may_dangle": functions.check_may_dangle,
    "naked": functions.check_naked,
    "no_mangle": functions.check_no_mangle,
    "panic_handler": functions.check_panic_handler,
    "repr": targets.check_repr,
    "target_feature": functions.check_target_feature,
    "track_caller": functions.check_track_caller,
    "used": linking.check_used,
}


def check_attributes(db: Db, nodes: visit.Lineage) -> None:
    features = crate_info(db, db.local_crate).features
    for node, parent in nodes.items():
        if type(node) is ast.AsmExpr and node.macro == "naked_asm" and not _is_naked(node, nodes):
            db.emit(error(None, node.span, "only a naked function can use `naked_asm!`"))
        if attrs := getattr(node, "attrs", None):
            holder = nodes[parent] if type(parent) is ast.Generics else parent
            target = targets.target_of(node, holder)
            _check_subject(Subject(db, features, node, holder, attrs, target))


def _is_naked(inner: ast.Node, nodes: visit.Lineage) -> bool:
    """Whether the item or closure around it is a naked function."""
    node: ast.Node | None = inner
    while node is not None and not isinstance(node, ast.ItemBase | ast.ClosureExpr):
        node = nodes[node]
    return type(node) is ast.Fn and any([each.name == "naked" for each in node.attrs])


def check_discarded(db: Db, attrs: list[ast.Attribute]) -> None:
    """Those of a macro call go with the call, but must still be well formed."""
    last_doc = next((each for each in reversed(attrs) if each.name == "doc"), None)
    for attribute in attrs:
        _check_safety(db, attribute)
        if attribute.name in BUILTIN_ATTRIBUTES and (
            attribute.name != "doc" or attribute is last_doc
        ):
            db.emit(errors.lost_on_macro_call(attribute))
        if not attribute.args or attribute.args[0].text != "=":
            _read(db, attribute, attribute.name in BUILTIN_ATTRIBUTES)


def _check_subject(subject: Subject) -> None:
    well_formed = []
    for attribute in subject.attrs:
        _check_safety(subject.db, attribute)
        if attribute.name in _STABILITY and "staged_api" not in subject.features:
            subject.db.emit(stability_outside_library(attribute.span))
        is_builtin = attribute.name in BUILTIN_ATTRIBUTES
        meta = _read(subject.db, attribute, is_builtin)
        if is_builtin and (misplaced := targets.misplacement(attribute, subject.target)):
            subject.db.emit(misplaced)
        elif meta is not None:
            well_formed.append(meta)
    seen = set()
    for meta in well_formed:
        if meta.name in seen and meta.name in _ONLY_ONCE:
            subject.report(meta.span, f"`#[{meta.name}]` is given more than once")
        seen.add(meta.name)
        if meta.name in _MEANINGS:
            _MEANINGS[meta.name](subject, meta)
    if "doc" in seen:
        docs.check_docs(subject, [meta for meta in well_formed if meta.name == "doc"])


def _check_safety(db: Db, attribute: ast.Attribute) -> None:
    name = attribute.name
    if attribute.unsafe:
        if name not in _MAY_BE_UNSAFE:
            db.emit(not_unsafe_attribute(attribute))
    elif name in _MAY_BE_UNSAFE:
        if name not in NEED_UNSAFE or attribute.name_span.edition(db.options.edition) >= 2024:
            fault = error(None, attribute.name_span, f"`{name}` is an unsafe attribute")
            db.emit(errors.within_unsafe(fault, attribute))


def _read(db: Db, attribute: ast.Attribute, is_builtin: bool) -> ast.MetaItem | None:
    """None for an attribute that is malformed, or whose arguments mean nothing to the compiler."""
    args = attribute.args
    if args and args[0].kind == DOC:
        return None
    if args and args[0].text == "=":
        value = peel_invisible(args[1])
        if len(args) > 2 or (value.kind != LITERAL and value.text not in ("true", "false")):
            db.emit(errors.attribute_value_not_literal(value.span))
            return None
    elif not is_builtin:
        return None
    try:
        meta = parse_meta(ParseContext(db.sink, db.options.edition), attribute)
    except ParseError as failure:
        db.emit(failure.diagnostic)
        return None
    rule = forms.RULES.get(attribute.name)
    if rule is not None and (fault := rule(meta)) is not None:
        db.emit(fault)
        return None
    return meta
