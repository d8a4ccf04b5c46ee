"""Built-in attributes that have no effect: empty, repeated, misplaced or in a form nobody reads.

Invariant: these are the mistakes that `resolve.attributes` lets pass, as old crates have them.
"""

from __future__ import annotations

from typing import Any

from limonite.base.diagnostics import warning
from limonite.base.operators import LitKind
from limonite.lint.context import LintContext
from limonite.resolve.attributes.forms import LINT_LEVELS
from limonite.resolve.attributes.targets import Target, target_of
from limonite.resolve.builtin_attributes import BUILTIN_ATTRIBUTES
from limonite.syntax import ast, literals
from limonite.syntax.tokens import LITERAL, Group, TokenTree, peel_invisible

_T = Target
_DEFINED_FNS = {_T.FN, _T.METHOD, _T.TRAIT_METHOD}
_ALL_FNS = _DEFINED_FNS | {_T.REQUIRED_METHOD, _T.FOREIGN_FN}
_FOR_THE_CRATE = (
    "crate_name", "crate_type", "feature", "no_builtins", "no_main", "no_std", "recursion_limit",
    "type_length_limit", "windows_subsystem",
)  # fmt: skip
_EFFECTIVE_ON: dict[str, set[Target]] = {
    **dict.fromkeys(_FOR_THE_CRATE, {_T.CRATE}),
    "automatically_derived": {_T.IMPL},
    "cold": _ALL_FNS - {_T.REQUIRED_METHOD} | {_T.CLOSURE},
    "export_name": _DEFINED_FNS | {_T.STATIC},
    "macro_escape": {_T.MOD, _T.EXTERN_CRATE, _T.CRATE},
    "no_implicit_prelude": {_T.MOD, _T.CRATE},
    "no_link": {_T.EXTERN_CRATE},
    "reexport_test_harness_main": {_T.CRATE},
    "target_feature": _DEFINED_FNS,
    "ignore": {_T.FN},
    "inline": _DEFINED_FNS | {_T.CLOSURE},
    "link": {_T.FOREIGN_MOD},
    "link_name": {_T.FOREIGN_FN, _T.FOREIGN_STATIC},
    "link_section": _DEFINED_FNS | {_T.STATIC, _T.REQUIRED_METHOD},
    "macro_export": {_T.MACRO},
    "macro_use": {_T.MOD, _T.EXTERN_CRATE, _T.CRATE},
    "must_use": _ALL_FNS | {_T.STRUCT, _T.ENUM, _T.UNION},
    "no_mangle": _DEFINED_FNS | {_T.STATIC},
    "non_exhaustive": {_T.STRUCT, _T.ENUM, _T.VARIANT},
    "path": {_T.MOD},
    "should_panic": {_T.FN},
    "track_caller": _ALL_FNS | {_T.CLOSURE},
}
_ONCE_IS_ENOUGH = frozenset({
    "automatically_derived", "cold", "ignore", "inline", "macro_export", "must_use", "no_main",
    "no_mangle", "no_std", "non_exhaustive", "path", "should_panic", "track_caller",
    "crate_name", "export_name", "link_name", "link_section", "macro_use", "no_builtins", "no_link",
    "no_implicit_prelude", "recursion_limit", "type_length_limit", "used", "windows_subsystem",
})  # fmt: skip
_LISTS = (*LINT_LEVELS, "feature", "macro_use", "repr", "target_feature")


def check(cx: LintContext) -> None:
    for node, parent in cx.attributed:
        _check_node(cx, node, parent)


def _check_node(cx: LintContext, node: Any, parent: ast.Node | None) -> None:
    seen: set[str] = set()
    for attribute in node.attrs:
        name = attribute.name
        _check_form(cx, attribute)
        if name in _EFFECTIVE_ON and not _has_effect(name, node, parent):
            reason = "except at the crate's root" if name in _FOR_THE_CRATE else "here"
        elif (
            name in seen
            and name in _ONCE_IS_ENOUGH
            and not (name == "macro_use" and attribute.args)
        ):
            reason = "a second time"
        elif name == "no_mangle" and "export_name" in [each.name for each in node.attrs]:
            reason = "beside `#[export_name]`"
        elif name == "inline" and _is_exported(node) and _listed(attribute) != ["never"]:
            reason = "on a function that is exported by name"
        elif name in _LISTS and _is_empty(attribute):
            reason = "with an empty list"
        else:
            seen.add(name)
            continue
        cx.emit(warning("unused_attributes", attribute.span, f"`#[{name}]` has no effect {reason}"))


def _is_exported(node: Any) -> bool:
    is_named = any([each.name in ("no_mangle", "export_name") for each in node.attrs])
    return is_named and type(node) is ast.Fn


def _has_effect(name: str, node: ast.Node, parent: ast.Node | None) -> bool:
    if name == "must_use" and type(parent) is ast.Impl and parent.trait is not None:
        return False  # callers see only the trait's attribute
    if (name, type(node)) in (("must_use", ast.Trait), ("no_mangle", ast.Const)):
        return True  # the second has a lint of its own
    return target_of(node, parent) in _EFFECTIVE_ON[name]


def _listed(attribute: ast.Attribute) -> list[str] | None:
    first = attribute.args[0] if attribute.args else None
    if type(first) is not Group:
        return None
    return [tree.text for tree in first.trees if tree.text != ","]


def _is_empty(attribute: ast.Attribute) -> bool:
    listed = _listed(attribute)
    return listed == [] or (listed is not None and listed[:2] == ["reason", "="])


def _is_text(tree: TokenTree) -> bool:
    token = peel_invisible(tree)
    return token.kind == LITERAL and literals.decode(token.text).kind is LitKind.STR


def _check_form(cx: LintContext, attribute: ast.Attribute) -> None:
    name = attribute.name
    if name == "proc_macro_derive" and (meta := cx.meta(attribute)) is not None:
        for helper in [each for entry in meta.items or () for each in entry.items or ()]:
            if helper.name in BUILTIN_ATTRIBUTES:
                message = f"the helper `{helper.name}` has the name of a built-in attribute"
                cx.emit(warning("ambiguous_derive_helpers", helper.span, message))
    elif name == "macro_export" and _listed(attribute) not in (None, [], ["local_inner_macros"]):
        message = "`#[macro_export]` takes only `local_inner_macros`"
        cx.emit(warning("invalid_macro_export_arguments", attribute.span, message))
    elif (name == "inline" and attribute.args and _listed(attribute) is None) or (
        name == "ignore" and attribute.args and not _is_text(attribute.args[-1])
    ):
        message = f"`#[{name}]` cannot be written in this form"
        cx.emit(warning("ill_formed_attribute_input", attribute.span, message))
