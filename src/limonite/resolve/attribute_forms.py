"""The forms that each built-in attribute may take.

Invariant: a rule reads one parsed attribute and gives its first fault. Where the attribute stands
is `attribute_checks`' concern.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.operators import LitKind
from limonite.syntax.ast import MetaItem

INTEGER_REPRS = frozenset(
    {sign + size for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")}
)
_WORD_REPRS = INTEGER_REPRS | {"C", "Rust", "transparent", "simd"}
_LINK_KINDS = ("dylib", "static", "framework", "raw-dylib", "link-arg")
_MAX_ALIGN = 1 << 29

Rule = Callable[[MetaItem], Diagnostic | None]


def text_of(meta: MetaItem) -> str | None:
    """The string of `name = "string"`."""
    if meta.value is not None and meta.value.kind is LitKind.STR:
        return str(meta.value.value)
    return None


def is_word(meta: MetaItem) -> bool:
    return meta.value is None and meta.items is None


def _malformed(meta: MetaItem, code: str | None, usage: str) -> Diagnostic:
    message = f"malformed `{meta.name}` attribute"
    return error(code, meta.span, message).help(f"write `#[{meta.name}{usage}]`")


def _word(meta: MetaItem) -> Diagnostic | None:
    return None if is_word(meta) else _malformed(meta, "E0565", "")


def _text(meta: MetaItem) -> Diagnostic | None:
    return None if text_of(meta) is not None else _malformed(meta, "E0539", ' = "..."')


def _word_or_text(meta: MetaItem) -> Diagnostic | None:
    return None if is_word(meta) else _text(meta)


def _symbol(meta: MetaItem) -> Diagnostic | None:
    if "\0" in (text_of(meta) or ""):
        return error("E0648", meta.span, f"`{meta.name}` cannot hold a NUL character")
    return _text(meta)


def _subsystem(meta: MetaItem) -> Diagnostic | None:
    return (
        None
        if text_of(meta) in ("console", "windows")
        else _malformed(meta, "E0539", ' = "console"')
    )


def _inline(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None:
        return None  # rustc only lints `#[inline = ".."]`
    if len(meta.items) != 1:
        return _malformed(meta, "E0805", "(always)")
    known = meta.items[0].name in ("always", "never") and is_word(meta.items[0])
    return None if known else _malformed(meta, "E0539", "(always)")


def _macro_use(meta: MetaItem) -> Diagnostic | None:
    if meta.value is None and all([is_word(item) for item in meta.items or []]):
        return None
    return _malformed(meta, "E0565", "(name)")


def _deprecated(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None:
        return _word_or_text(meta)
    usage = '(since = "version", note = "reason")'
    seen = set()
    for item in meta.items:
        if not item.name:
            return _malformed(meta, "E0565", usage)
        if item.name in seen:
            return _malformed(meta, "E0538", usage)
        if item.name not in ("since", "note", "suggestion") or text_of(item) is None:
            return _malformed(meta, "E0539", usage)
        seen.add(item.name)
    return None


def _target_feature(meta: MetaItem) -> Diagnostic | None:
    if meta.items is not None:
        if all([item.name == "enable" and text_of(item) is not None for item in meta.items]):
            return None
    return _malformed(meta, "E0539", '(enable = "feature")')


def _link(meta: MetaItem) -> Diagnostic | None:
    usage = '(name = "library")'
    if meta.items is None:
        return _malformed(meta, "E0539", usage)
    given: dict[str, MetaItem] = {}
    for item in meta.items:
        if item.name in given:
            return _malformed(meta, "E0538", usage)
        given[item.name] = item
        if item.name == "cfg":
            if item.items is None or len(item.items) != 1:
                return _malformed(meta, "E0805", usage)
        elif text_of(item) is None or (item.name == "kind" and text_of(item) not in _LINK_KINDS):
            return _malformed(meta, "E0539", usage)
    if "kind" in given and text_of(given["kind"]) in ("framework", "raw-dylib"):
        message = f"the link kind `{text_of(given['kind'])}` is not for this target"
        return error("E0455", given["kind"].span, message)
    if "name" not in given and "wasm_import_module" not in given:
        return error("E0459", meta.span, "`#[link]` needs the library's `name`")
    if "name" in given and not text_of(given["name"]):
        return error("E0454", given["name"].span, "a library's name cannot be empty")
    return None


def _link_ordinal(meta: MetaItem) -> Diagnostic | None:
    if meta.items is not None and len(meta.items) != 1:
        return _malformed(meta, "E0805", "(number)")
    if meta.items is None or _number(meta.items[0]) is None:
        return _malformed(meta, "E0539", "(number)")
    return None


def _number(item: MetaItem) -> int | None:
    if not item.name and item.value is not None and item.value.kind is LitKind.INT:
        return int(item.value.value)
    return None


def _repr(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None:
        return _malformed(meta, "E0539", "(C)")
    for hint in meta.items:
        if not hint.name:
            return error("E0565", hint.span, "a representation is a name, not a literal")
        if hint.name == "align" or (hint.name == "packed" and not is_word(hint)):
            if (fault := _alignment(hint)) is not None:
                return fault
        elif hint.name != "packed" and not (hint.name in _WORD_REPRS and is_word(hint)):
            return error("E0552", hint.span, f"unknown representation `{hint.span.snippet()}`")
    return None


def _alignment(hint: MetaItem) -> Diagnostic | None:
    advice = f"`{hint.name}` takes a power of two up to 2^29, as in `{hint.name}(8)`"
    if is_word(hint):
        return error("E0589", hint.span, advice)
    if hint.items is None or len(hint.items) != 1 or hint.items[0].name:
        return error("E0693" if hint.name == "align" else "E0552", hint.span, advice)
    value = _number(hint.items[0])
    if value is None or value.bit_count() != 1 or value > _MAX_ALIGN:
        return error("E0589", hint.items[0].span, advice)
    return None


RULES: dict[str, Rule] = {
    **dict.fromkeys(("crate_name", "crate_type", "link_name", "link_section"), _text),
    **dict.fromkeys(("recursion_limit", "type_length_limit"), _text),
    **dict.fromkeys(("automatically_derived", "cold", "naked", "no_implicit_prelude"), _word),
    **dict.fromkeys(("no_link", "no_main", "no_mangle", "no_std", "non_exhaustive"), _word),
    **dict.fromkeys(("panic_handler", "track_caller"), _word),
    "deprecated": _deprecated,
    "export_name": _symbol,
    "inline": _inline,
    "link": _link,
    "link_ordinal": _link_ordinal,
    "macro_use": _macro_use,
    "must_use": _word_or_text,
    "repr": _repr,
    "target_feature": _target_feature,
    "windows_subsystem": _subsystem,
}
