"""Mistakes in `#[doc(..)]` and `#[diagnostic::..]`. They change no program, so are only lints."""

from __future__ import annotations

import re
from typing import Any

from limonite.base.diagnostics import warning
from limonite.base.span import Span
from limonite.lint.context import LintContext
from limonite.resolve.attributes.forms import is_word, text_of
from limonite.syntax import ast

_DOC_WORDS = ("hidden", "inline", "no_inline", "html_no_source", "masked", "notable_trait")
_DOC_TEXTS = (
    "html_favicon_url", "html_logo_url", "html_playground_url", "html_root_url",
    "issue_tracker_base_url",
)  # fmt: skip
_DOC_CHECKED_EARLIER = (
    "alias", "attribute", "auto_cfg", "cfg", "fake_variadic", "keyword", "search_unbox",
)  # fmt: skip
_DOC_FOR_THE_CRATE = (*_DOC_TEXTS, "html_no_source", "no_crate_inject", "rust_logo")
_OPTIONS = ("message", "label", "note")
_MALFORMED = "malformed_diagnostic_attributes"
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}:]*)(:[^{}]*)?\}|[{}]")


def check(cx: LintContext) -> None:
    for node, _ in cx.attributed:
        given: set[str] = set()
        for attribute in node.attrs:
            if attribute.name == "doc":
                _check_doc(cx, node, attribute)
            elif attribute.name.startswith("diagnostic::"):
                _check_diagnostic(cx, node, attribute, given)


def _check_doc(cx: LintContext, node: ast.Node, attribute: ast.Attribute) -> None:
    if not attribute.args:
        cx.emit(warning("invalid_doc_attributes", attribute.span, "this `#[doc]` says nothing"))
    elif attribute.args[0].text == "(" and (meta := cx.meta(attribute)) is not None:
        for entry in meta.items or ():
            is_test = entry.name == "test" and entry.items is not None
            for each in entry.items or () if is_test else [entry]:
                if (fault := _fault_of_doc(node, each, is_test)) is not None:
                    cx.emit(warning("invalid_doc_attributes", each.span, fault))


def _fault_of_doc(node: ast.Node, entry: ast.MetaItem, is_of_test: bool) -> str | None:
    name = entry.name
    if is_of_test:
        if name != ("no_crate_inject" if is_word(entry) else "attr"):
            return "`doc(test(..))` takes only `no_crate_inject` and `attr(..)`"
    elif name == "test":
        return "`doc(test)` takes a list"
    elif name in (*_DOC_WORDS, "rust_logo"):
        if not is_word(entry):
            return f"`doc({name})` takes no arguments"
    elif name in _DOC_TEXTS:
        if text_of(entry) is None:
            return f"`doc({name})` takes a string"
    elif name not in _DOC_CHECKED_EARLIER:
        return f"there is no attribute `doc({entry.span.snippet()})`"
    if name in _DOC_FOR_THE_CRATE and type(node) is not ast.File:
        return f"`doc({name})` is only for the whole crate"
    if name in ("inline", "no_inline") and not isinstance(node, ast.Use | ast.ExternCrate):
        return f"`doc({name})` is only for a `use`"
    return None


def _check_diagnostic(
    cx: LintContext, node: Any, attribute: ast.Attribute, given: set[str]
) -> None:
    """`given` has the options of the node's earlier attributes."""
    name, span = attribute.name.partition("::")[2], attribute.span
    if name == "do_not_recommend":
        if attribute.args:
            cx.emit(warning(_MALFORMED, span, f"`#[{attribute.name}]` takes no arguments"))
        if type(node) is not ast.Impl or node.trait is None:
            _report_misplaced(cx, attribute, "an impl of a trait")
    elif name != "on_unimplemented":
        message = f"there is no attribute `{attribute.name}`"
        found = warning("unknown_diagnostic_attributes", attribute.name_span, message)
        cx.emit(found.note("there are `on_unimplemented` and `do_not_recommend`"))
    elif type(node) is not ast.Trait:
        _report_misplaced(cx, attribute, "a trait")
    elif (meta := cx.meta(attribute)) is None or not meta.items:
        cx.emit(warning(_MALFORMED, span, "this needs a list with a `message`, `label` or `note`"))
    else:
        for option in meta.items:
            _check_option(cx, node, option, given)


def _report_misplaced(cx: LintContext, attribute: ast.Attribute, place: str) -> None:
    message = f"`#[{attribute.name}]` is only for {place}"
    cx.emit(warning("misplaced_diagnostic_attributes", attribute.span, message))


def _check_option(cx: LintContext, trait: ast.Trait, option: ast.MetaItem, given: set[str]) -> None:
    span, text = option.span, text_of(option)
    if option.name not in _OPTIONS or text is None:
        message = 'an option is `message`, `label` or `note`, with `= "text"`'
        cx.emit(warning(_MALFORMED, span, message))
        return
    if option.name in given and option.name != "note":
        cx.emit(warning(_MALFORMED, span, f"an earlier `{option.name}` is used instead of this"))
    given.add(option.name)
    names = ["Self", *[param.ident.name for param in trait.generics.params]]
    for found in _PLACEHOLDER.finditer(span.snippet()):
        if found[0] in ("{", "}"):
            fault = f"this `{found[0]}` has no partner; to print it, write it twice"
        elif found[1] is not None and found[1].strip() not in names:
            fault = f"`{found[0]}` names neither `Self` nor a parameter of `{trait.ident.name}`"
        elif found[2] is not None:
            fault = "no format can be chosen here"
        else:
            continue
        place = Span(span.file, span.lo + found.start(), span.lo + found.end(), span.ctxt)
        cx.emit(warning("malformed_diagnostic_format_literals", place, fault))
