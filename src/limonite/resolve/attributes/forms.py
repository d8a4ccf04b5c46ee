"""The forms that each built-in attribute may take.

Invariant: a rule reads one parsed attribute and gives its first fault. Where the attribute stands
is the concern of `targets`.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.operators import LitKind
from limonite.syntax.ast import MetaItem

INTEGER_REPRS = frozenset(
    {sign + size for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")}
)
_WORD_REPRS = INTEGER_REPRS | {"C", "Rust", "transparent", "simd"}
CRATE_TYPES = ("bin", "cdylib", "dylib", "lib", "proc-macro", "rlib", "sdylib", "staticlib")
_MAX_ALIGN = 1 << 29

Rule = Callable[[MetaItem], Diagnostic | None]


def text_of(meta: MetaItem) -> str | None:
    """The string of `name = "string"`."""
    if meta.value is not None and meta.value.kind is LitKind.STR:
        return str(meta.value.value)
    return None


def is_word(meta: MetaItem) -> bool:
    return meta.value is None and meta.items is None


def malformed(meta: MetaItem, code: str | None, usage: str) -> Diagnostic:
    message = f"malformed `{meta.name}` attribute"
    return error(code, meta.span, message).help(f"write `#[{meta.name}{usage}]`")


def _word(meta: MetaItem) -> Diagnostic | None:
    return None if is_word(meta) else malformed(meta, "E0565", "")


def _text(meta: MetaItem) -> Diagnostic | None:
    return None if text_of(meta) is not None else malformed(meta, "E0539", ' = "..."')


def _word_or_text(meta: MetaItem) -> Diagnostic | None:
    return None if is_word(meta) else _text(meta)


def _choice(*words: str, is_optional: bool = False) -> Rule:
    """`name(word)`, with one of `words`. If that is optional, so is any `name = value`."""

    def rule(meta: MetaItem) -> Diagnostic | None:
        if is_optional and meta.items is None:
            return None
        if meta.items is not None and len(meta.items) != 1:
            return malformed(meta, "E0805", f"({words[0]})")
        is_known = meta.items and meta.items[0].name in words and is_word(meta.items[0])
        return None if is_known else malformed(meta, "E0539", f"({words[0]})")

    return rule


def _list(code: str | None) -> Rule:
    return lambda meta: None if meta.items is not None else malformed(meta, code, "(name, ...)")


def _crate_name(meta: MetaItem) -> Diagnostic | None:
    name = text_of(meta)
    if name is not None and not re.fullmatch(r"\w+", name):
        return error(None, meta.span, "a crate's name is made of letters, digits and `_`")
    return _text(meta)


def _crate_type(meta: MetaItem) -> Diagnostic | None:
    name = text_of(meta)
    if name is not None and name not in CRATE_TYPES:
        fault = error("unknown_crate_types", meta.span, f"`{name}` is not a type of crate")
        return fault.note(f"the types are {', '.join(CRATE_TYPES)}")
    return _text(meta)


def _limit(meta: MetaItem) -> Diagnostic | None:
    text = text_of(meta)
    if text is not None and not is_limit(text):
        return error(None, meta.span, f"`{meta.name}` must be a whole number that fits a `usize`")
    return _text(meta)


def is_limit(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) <= 20 and int(text) < 1 << 64


def _should_panic(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None:
        return _word_or_text(meta)
    usage = '(expected = "message")'
    if len(meta.items) != 1:
        return malformed(meta, "E0805", usage)
    is_expected = meta.items[0].name == "expected" and text_of(meta.items[0]) is not None
    return None if is_expected else malformed(meta, "E0539", usage)


def _visualizer(meta: MetaItem) -> Diagnostic | None:
    usage = '(gdb_script_file = "path")'
    if meta.items is not None and len(meta.items) != 1:
        return malformed(meta, "E0805", usage)
    entry = meta.items[0] if meta.items else meta
    path = text_of(entry)
    if entry.name not in ("gdb_script_file", "natvis_file") or path is None:
        return malformed(meta, "E0539", usage)
    if not os.path.isfile(os.path.join(os.path.dirname(meta.span.file.written), path)):
        return error(None, entry.span, f"there is no file `{path}`")
    return None


def _instruction_set(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None or len(meta.items) != 1:
        return malformed(meta, "E0539" if meta.items is None else "E0805", "(arm::a32)")
    return error(None, meta.span, "this target has only one instruction set")


def _symbol(meta: MetaItem) -> Diagnostic | None:
    if "\0" in (text_of(meta) or ""):
        return error("E0648", meta.span, f"`{meta.name}` cannot hold a NUL character")
    return _text(meta)


def _subsystem(meta: MetaItem) -> Diagnostic | None:
    return (
        None
        if text_of(meta) in ("console", "windows")
        else malformed(meta, "E0539", ' = "console"')
    )


def _macro_export(meta: MetaItem) -> Diagnostic | None:
    return None if meta.value is None else malformed(meta, "E0539", "")


def _macro_use(meta: MetaItem) -> Diagnostic | None:
    if meta.value is None and all([is_word(item) for item in meta.items or []]):
        return None
    return malformed(meta, "E0565" if meta.value is None else "E0539", "(name)")


def _deprecated(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None:
        return _word_or_text(meta)
    usage = '(since = "version", note = "reason")'
    seen = set()
    for item in meta.items:
        if not item.name:
            return malformed(meta, "E0565", usage)
        if item.name in seen:
            return malformed(meta, "E0538", usage)
        if item.name == "suggestion":
            return error(None, item.span, "only the standard library may suggest a replacement")
        if item.name not in ("since", "note") or text_of(item) is None:
            return malformed(meta, "E0539", usage)
        seen.add(item.name)
    return None


def _target_feature(meta: MetaItem) -> Diagnostic | None:
    if meta.items is not None:
        if all([item.name == "enable" and text_of(item) is not None for item in meta.items]):
            return None
    return malformed(meta, "E0539", '(enable = "feature")')


def number_of(item: MetaItem) -> int | None:
    if not item.name and item.value is not None and item.value.kind is LitKind.INT:
        return int(item.value.value)
    return None


def _repr(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None:
        return malformed(meta, "E0539", "(C)")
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
        is_miswritten = hint.name == "align" or hint.items is None
        return error("E0693" if is_miswritten else "E0552", hint.span, advice)
    value = number_of(hint.items[0])
    if value is None or value.bit_count() != 1 or value > _MAX_ALIGN:
        return error("E0589", hint.items[0].span, advice)
    return None


_WORDS = (
    "automatically_derived", "cold", "macro_escape", "naked", "no_builtins", "no_implicit_prelude",
    "no_link", "no_main", "no_mangle", "no_std", "non_exhaustive", "panic_handler", "proc_macro",
    "proc_macro_attribute", "track_caller",
)  # fmt: skip
LINT_LEVELS = ("allow", "deny", "expect", "forbid", "warn")

RULES: dict[str, Rule] = {
    **dict.fromkeys(_WORDS, _word),
    **dict.fromkeys(LINT_LEVELS, _list(None)),
    **dict.fromkeys(("link_name", "path", "reexport_test_harness_main"), _text),
    **dict.fromkeys(("export_name", "link_section"), _symbol),
    **dict.fromkeys(("recursion_limit", "type_length_limit"), _limit),
    "collapse_debuginfo": _choice("yes", "no", "external"),
    "crate_name": _crate_name,
    "crate_type": _crate_type,
    "debugger_visualizer": _visualizer,
    "deprecated": _deprecated,
    "feature": _list("E0539"),
    "inline": _choice("always", "never", is_optional=True),
    "instruction_set": _instruction_set,
    "macro_export": _macro_export,
    "macro_use": _macro_use,
    "must_use": _word_or_text,
    "repr": _repr,
    "should_panic": _should_panic,
    "target_feature": _target_feature,
    "used": _choice("compiler", "linker", is_optional=True),
    "windows_subsystem": _subsystem,
}
