"""Parsing the attributes that later stages read.

Invariant: the library's attributes are stored without spans, and without what only its own
developers need, since there are some hundred thousand of them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.base.operators import LitKind
from limonite.base.span import NO_SPAN, Span
from limonite.hir import nodes as hir
from limonite.syntax import ast
from limonite.syntax.parser import ParseContext, ParseError, parse_meta

if TYPE_CHECKING:
    from limonite.hir.lower.context import Run

_DROPPED = frozenset({"doc", "cfg_attr", "derive", "path", "macro_use"})
_DROPPED_FROM_LIBRARY = _DROPPED | {
    "allow", "deny", "expect", "forbid", "warn", "rustc_allow_const_fn_unstable",
    "rustc_const_stable_indirect", "rustc_intrinsic_const_stable_indirect",
}  # fmt: skip
# In the library, only their presence matters.
_FLAGS = {name: hir.Attr(name, NO_SPAN) for name in ("stable", "rustc_const_stable", "must_use")}
_ONLY_FEATURE = ("unstable", "rustc_const_unstable")


def lower(run: Run, attributes: list[ast.Attribute]) -> hir.Attrs:
    if not attributes:
        return hir.NO_ATTRS
    kept = []
    for attribute in attributes:
        name = attribute.name
        if not run.is_library:
            if name not in _DROPPED:
                kept.append(parse(run, attribute))
        elif name in _FLAGS:
            kept.append(_FLAGS[name])
        elif name not in _DROPPED_FROM_LIBRARY and "::" not in name:
            kept.append(parse(run, attribute))
    return hir.Attrs(tuple(kept)) if kept else hir.NO_ATTRS


def parse(run: Run, attribute: ast.Attribute) -> hir.Attr:
    """Arguments that are not in the conventional form are dropped: they are some tool's."""
    span = NO_SPAN if run.is_library else attribute.span
    if not attribute.args:
        return hir.Attr(attribute.name, span)
    try:
        meta = parse_meta(ParseContext(run.db.sink, run.edition), attribute)
    except ParseError:
        return hir.Attr(attribute.name, span)
    if run.is_library and meta.name in _ONLY_FEATURE and meta.items:
        meta.items = [item for item in meta.items if item.name == "feature"]
    return _convert(meta, span)


def _convert(meta: ast.MetaItem, span: Span) -> hir.Attr:
    value = None
    if meta.value is not None and meta.value.kind is not LitKind.ERROR:
        value = None if isinstance(meta.value.value, bytes) else meta.value.value
    items = [_convert(item, span if span is NO_SPAN else item.span) for item in meta.items or ()]
    return hir.Attr(meta.name, span, value, tuple(items))
