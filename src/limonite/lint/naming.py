"""`non_camel_case_types`, `non_snake_case` and `non_upper_case_globals`.

Invariant: a name is reported where it is chosen, so not in an impl of a trait, nor where the linker
or a foreign language fixes it. Scripts without case satisfy every style.
"""

from __future__ import annotations

import re
from itertools import pairwise

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import is_foreign
from limonite.lint.context import LintContext, Nodes, name_within
from limonite.resolve.api import describe
from limonite.syntax import ast

_CAMEL_KINDS = frozenset({
    DefKind.STRUCT, DefKind.ENUM, DefKind.UNION, DefKind.VARIANT, DefKind.TRAIT,
    DefKind.TYPE_ALIAS, DefKind.ASSOC_TYPE, DefKind.TYPE_PARAM,
})  # fmt: skip
_SNAKE_KINDS = frozenset(
    {DefKind.MOD, DefKind.FN, DefKind.ASSOC_FN, DefKind.FIELD, DefKind.LIFETIME_PARAM}
)
_UPPER_KINDS = frozenset({DefKind.CONST, DefKind.ASSOC_CONST, DefKind.STATIC, DefKind.CONST_PARAM})


def check(cx: LintContext) -> None:
    options = cx.db.options
    if options.makes_crate_file and cx.part is None:
        places = [each.span for each in cx.root.attrs if each.name == "crate_name"]
        _check_snake_case(cx, "crate", options.crate_name, [*places, cx.root.span.start()][0])
    for item in cx.items:
        if is_foreign(item.def_id) or item.def_id.parent is None:
            continue
        if not cx.is_in_trait_impl(item.def_id) and not _has_fixed_name(item):
            _check_definition(cx, item.def_id, item.name_span)
        _check_parts(cx, item, cx.signature(item))
    for pointer in cx.syntax.of(ast.FnPtrTy):
        for param in pointer.params:
            if type(param.pat) is ast.IdentPat:
                _check_snake_case(cx, "parameter", param.pat.ident.name, param.pat.ident.span)
    for body in cx.bodies:
        shorthand = {field.pat for field in body.nodes.of(hir.PatField) if field.shorthand}
        for binding in body.nodes.of(hir.BindingPat):
            if binding.id == binding.local and not _is_snake_case(binding.name):
                if binding not in shorthand and not binding.span.is_desugaring("async"):
                    span = name_within(binding.span, binding.name)
                    _check_snake_case(cx, "variable", binding.name, span)
        for pattern in body.nodes.of(hir.PathPat):
            path, named = pattern.path, body.named_by(pattern)
            if type(path) is hir.Path and len(path.segments) == 1:
                if named is not None and named.kind is DefKind.CONST:
                    _check_upper_case(cx, "constant in a pattern", path.segments[0].name, path.span)


def _has_fixed_name(item: hir.Item) -> bool:
    if type(item) is hir.FnItem:
        return item.abi != "Rust" and item.attrs.has("no_mangle")
    if type(item) is hir.StaticItem:
        return item.attrs.has("no_mangle")
    return "C" in item.attrs.words("repr")


def _check_parts(cx: LintContext, item: hir.Item, parts: Nodes) -> None:
    for param in parts.of(hir.GenericParam):
        if not param.synthetic:
            _check_definition(cx, param.def_id, param.span)
    for variant in parts.of(hir.Variant):
        if variant.def_id is not item.def_id:
            _check_definition(cx, variant.def_id, variant.name_span)
    for field in parts.of(hir.FieldDef):
        _check_definition(cx, field.def_id, field.name_span)
    if type(item) is hir.FnItem and not item.has_body:
        for name in filter(None, item.param_names):
            _check_snake_case(cx, "variable", name.name, name.span)


def _check_definition(cx: LintContext, definition: DefId, span: Span) -> None:
    kind, name = definition.kind, definition.name
    if kind in _CAMEL_KINDS:
        if not _is_camel_case(name):
            better = "".join([word.capitalize() for word in _words(name)])
            _report(cx, "non_camel_case_types", describe(definition), name, span, better)
    elif kind in _SNAKE_KINDS:
        _check_snake_case(cx, describe(definition), name, span)
    elif kind in _UPPER_KINDS:
        _check_upper_case(cx, describe(definition), name, span)


def _check_snake_case(cx: LintContext, what: str, name: str, span: Span) -> None:
    if not _is_snake_case(name):
        prefix = name[: len(name) - len(name.lstrip("'_"))]
        _report(cx, "non_snake_case", what, name, span, prefix + "_".join(_words(name)).lower())


def _check_upper_case(cx: LintContext, what: str, name: str, span: Span) -> None:
    if any([letter.islower() for letter in name]):
        _report(cx, "non_upper_case_globals", what, name, span, "_".join(_words(name)).upper())


_STYLES = {
    "non_camel_case_types": "UpperCamelCase",
    "non_snake_case": "snake_case",
    "non_upper_case_globals": "UPPER_CASE",
}


def _report(cx: LintContext, lint: str, what: str, name: str, span: Span, better: str) -> None:
    found = warning(lint, span, f"the {what} `{name}` should have a name in {_STYLES[lint]}")
    if better != name and span.snippet() == name:
        found.suggest("rename it, here and where it is used", span, better)
    cx.emit(found)


def _has_case(letter: str) -> bool:
    return letter.lower() != letter.upper()


def _is_camel_case(name: str) -> bool:
    name = name.strip("_")
    if name[:1].islower() or "__" in name:
        return False
    for first, second in pairwise(name):
        if (first == "_" and _has_case(second)) or (second == "_" and _has_case(first)):
            return False
    return True


def _is_snake_case(name: str) -> bool:
    name = name.lstrip("'").strip("_")
    return "__" not in name and not any(map(str.isupper, name))


def _words(name: str) -> list[str]:
    spaced = "".join(
        [
            f"_{letter}" if letter.isupper() and not before.isupper() else letter
            for before, letter in pairwise(f"_{name}")
        ]
    )
    return re.findall(r"[^_']+", spaced)
