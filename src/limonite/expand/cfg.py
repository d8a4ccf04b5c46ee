"""Conditional compilation: `cfg` predicates, `#[cfg]` and `#[cfg_attr]`.

Invariant: a malformed predicate is reported and counts as false. Predicates are read straight from
their tokens, as the library holds tens of thousands of them.
"""

from typing import Any

from limonite.base.expected_cfg import unexpected
from limonite.base.span import Span
from limonite.expand import errors
from limonite.expand.context import ExpandContext
from limonite.expand.trees import flatten_invisible, split_commas, string_value, words_in
from limonite.syntax import ast, visit
from limonite.syntax.errors import not_unsafe_attribute, unstable
from limonite.syntax.parser import ParseError, Parser, parse_attribute_body
from limonite.syntax.tokens import (
    ALONE,
    IDENT,
    LITERAL,
    PATH_KEYWORDS,
    Group,
    TokenTree,
    is_reserved,
    name_of,
)

# Each `cfg` name that stable Rust may not test, with its feature.
_UNSTABLE_NAMES = {
    "contract_checks": "cfg_contract_checks",
    "emscripten_wasm_eh": "cfg_emscripten_wasm_eh",
    "fmt_debug": "fmt_debug",
    "overflow_checks": "cfg_overflow_checks",
    "relocation_model": "cfg_relocation_model",
    "sanitize": "cfg_sanitize",
    "sanitizer_cfi_generalize_pointers": "cfg_sanitizer_cfi",
    "sanitizer_cfi_normalize_integers": "cfg_sanitizer_cfi",
    "target_has_atomic_equal_alignment": "cfg_target_has_atomic_equal_alignment",
    "target_has_atomic_load_store": "cfg_target_has_atomic",
    **{
        f"target_has_reliable_{name}": "cfg_target_has_reliable_f16_f128"
        for name in ("f16", "f16_math", "f128", "f128_math")
    },
    "target_thread_local": "cfg_target_thread_local",
    "ub_checks": "cfg_ub_checks",
}


def configure(cx: ExpandContext, attrs: list[ast.Attribute]) -> bool:
    """Expands `cfg_attr` and removes `cfg` in place. False means that the node is to be dropped."""
    for attribute in attrs:
        name = attribute.name
        if name == "cfg" or name == "cfg_attr":
            kept: list[ast.Attribute] = []
            if not _configure_into(cx, attrs, kept):
                return False
            attrs[:] = kept
            break
    return True


def configure_throughout(cx: ExpandContext, root: ast.Node) -> None:
    """Configures the fields, variants and parameters within an item, before a derive sees it."""

    def rewrite(node: Any) -> list[ast.Node] | None:
        removable = isinstance(node, ast.FieldDef | ast.Variant | ast.GenericParam)
        if removable and not configure(cx, node.attrs):
            return []
        if type(node) is ast.Variant or type(node) is ast.Generics:
            visit.rewrite_children(node, rewrite)
        return None

    visit.rewrite_children(root, rewrite)


def _configure_into(
    cx: ExpandContext, attrs: list[ast.Attribute], kept: list[ast.Attribute]
) -> bool:
    for attribute in attrs:
        if attribute.unsafe and attribute.name in ("cfg", "cfg_attr"):
            cx.emit(not_unsafe_attribute(attribute))
        if attribute.name == "cfg":
            if not _cfg_holds(cx, attribute):
                return False
            if cx.library and "miri" in words_in(attribute.args):
                kept.append(attribute)  # tells the interpreter what is not meant for it
        elif attribute.name == "cfg_attr":
            if not _configure_into(cx, _expand_cfg_attr(cx, attribute), kept):
                return False
        else:
            kept.append(attribute)
    return True


def _argument_list(attribute: ast.Attribute) -> Group | None:
    args = attribute.args
    group = args[0] if len(args) == 1 else None
    return group if type(group) is Group and group.text == "(" else None


def _cfg_holds(cx: ExpandContext, attribute: ast.Attribute) -> bool:
    """A malformed attribute keeps its node, so that uses of the node raise no further errors."""
    group = _argument_list(attribute)
    if group is None:
        cx.emit(errors.without_list(attribute, "#[cfg(predicate)]"))
        return True
    parts = split_commas(group.trees)
    if len(parts) != 1:
        cx.emit(errors.not_one_predicate(attribute))
        return True
    mark = cx.db.error_mark()
    return evaluate(cx, parts[0], attribute.span) or cx.db.failed_since(mark)


def _expand_cfg_attr(cx: ExpandContext, attribute: ast.Attribute) -> list[ast.Attribute]:
    usage = "#[cfg_attr(predicate, attribute1, attribute2, ...)]"
    group = _argument_list(attribute)
    if group is None or not group.trees:
        cx.emit(errors.without_list(attribute, usage))
        return []
    trees = group.trees
    comma = 0
    while comma < len(trees) and trees[comma].text != ",":
        comma += 1
    if comma == len(trees):
        cx.emit(errors.malformed(attribute, usage))
        return []
    holds = evaluate(cx, trees[:comma], attribute.span)
    if not holds and cx.library:
        return []
    if comma + 1 == len(trees):
        cx.emit(errors.empty_cfg_attr(attribute))
    expanded = []
    parser = Parser(cx.parse, trees, group.span, comma + 1)
    try:
        while not parser.at_end:
            first = parser.position
            entry = parse_attribute_body(parser, attribute.inner)
            if written := cx.parse.item_trees.get(attribute):
                body = Group("[", written[1].span, trees[first : parser.position], spacing=ALONE)
                cx.parse.item_trees[entry] = [written[0], body]
            if holds and entry.name in ("crate_name", "crate_type"):
                cx.emit(errors.conditional_crate_attribute(entry))
            elif not (cx.library and entry.name == "doc"):
                expanded.append(entry)
            if not parser.at_end:
                parser.expect(",")
    except ParseError as failure:
        cx.emit(failure.diagnostic)
        return []
    return expanded if holds else []


def evaluate(cx: ExpandContext, trees: list[TokenTree], span: Span) -> bool:
    """Whether one predicate holds. `span` is that of the attribute or macro call around it."""
    if trees and type(trees[0]) is Group:
        trees = flatten_invisible(trees)
    if not trees or trees[0].kind != IDENT:
        is_literal = bool(trees) and trees[0].kind == LITERAL
        place = trees[0].span if trees else span
        cx.emit(errors.bad_predicate(span if is_literal else place, is_literal))
        return False
    head = trees[0]
    if len(trees) == 1 and head.text in ("true", "false"):
        return head.text == "true"
    if not cx.library and is_reserved(head, cx.edition):
        cx.emit(errors.bad_predicate(head.span, head.text in PATH_KEYWORDS))
        return False
    name = name_of(head)
    value = None
    if len(trees) > 1:
        second = trees[1]
        if len(trees) == 2 and type(second) is Group and second.text == "(":
            return _combine(cx, head, split_commas(second.trees), span)
        if len(trees) != 3 or second.text != "=":
            is_path = second.text == "::"
            cx.emit(errors.bad_predicate(span if is_path else second.span, is_path))
            return False
        value = string_value(trees[2])
        if value is None:
            is_literal = flatten_invisible(trees[2:])[0].kind == LITERAL
            cx.emit(errors.cfg_value(span if is_literal else trees[2].span, is_literal))
            return False
    if name in _UNSTABLE_NAMES and not cx.allows(_UNSTABLE_NAMES[name], head.span):
        cx.emit(unstable(head.span, _UNSTABLE_NAMES[name], f"`cfg({name})`"))
    if cx.db.options.check_cfg and not cx.library:
        if lint := unexpected(cx.db.options.check_cfg, name, value, head.span.to(trees[-1].span)):
            cx.emit(lint)
    return (name, value) in cx.cfg


def _combine(cx: ExpandContext, head: TokenTree, parts: list[list[TokenTree]], span: Span) -> bool:
    name = name_of(head)
    if name in ("version", "target"):
        feature = "cfg_version" if name == "version" else "cfg_target_compact"
        cx.emit(unstable(head.span, feature, f"`cfg({name}(..))`"))
        return False
    if name not in ("all", "any", "not"):
        cx.emit(errors.unknown_predicate(head.span, name))
        return False
    results = [evaluate(cx, part, span) for part in parts]
    if name == "all":
        return all(results)
    if name == "any":
        return any(results)
    if len(results) != 1:
        cx.emit(errors.not_takes_one(span))
        return False
    return not results[0]
