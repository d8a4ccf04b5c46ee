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
from limonite.resolve.attributes import errors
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


def _word(meta: MetaItem) -> Diagnostic | None:
    return None if is_word(meta) else errors.unwanted_argument(meta, "")


def _text(meta: MetaItem) -> Diagnostic | None:
    return None if text_of(meta) is not None else errors.malformed(meta, ' = "..."')


def _word_or_text(meta: MetaItem) -> Diagnostic | None:
    return None if is_word(meta) else _text(meta)


def _choice(*words: str, is_optional: bool = False) -> Rule:
    """`name(word)`, with one of `words`. If that is optional, so is any `name = value`."""

    def rule(meta: MetaItem) -> Diagnostic | None:
        if is_optional and meta.items is None:
            return None
        if meta.items is not None and len(meta.items) != 1:
            return errors.not_one_argument(meta, f"({words[0]})", meta.items)
        is_known = meta.items and meta.items[0].name in words and is_word(meta.items[0])
        return None if is_known else errors.malformed(meta, f"({words[0]})")

    return rule


def _list(meta: MetaItem) -> Diagnostic | None:
    return None if meta.items is not None else errors.malformed(meta, "(name, ...)")


def _lint_list(meta: MetaItem) -> Diagnostic | None:
    return None if meta.items is not None else errors.malformed(meta, "(name, ...)", code=None)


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
        return errors.not_one_argument(meta, usage, meta.items)
    is_expected = meta.items[0].name == "expected" and text_of(meta.items[0]) is not None
    return None if is_expected else errors.malformed(meta, usage)


def _visualizer(meta: MetaItem) -> Diagnostic | None:
    usage = '(gdb_script_file = "path")'
    if meta.items is not None and len(meta.items) != 1:
        return errors.not_one_argument(meta, usage, meta.items)
    entry = meta.items[0] if meta.items else meta
    path = text_of(entry)
    if entry.name not in ("gdb_script_file", "natvis_file") or path is None:
        return errors.malformed(meta, usage)
    if not os.path.isfile(os.path.join(os.path.dirname(meta.span.file.written), path)):
        return error(None, entry.span, f"there is no file `{path}`")
    return None


def _instruction_set(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None or len(meta.items) != 1:
        return errors.not_one_argument(meta, "(arm::a32)", meta.items)
    return error(None, meta.span, "this target has only one instruction set")


def _symbol(meta: MetaItem) -> Diagnostic | None:
    if "\0" in (text_of(meta) or ""):
        return errors.nul_in_symbol(meta.span, meta.name)
    return _text(meta)


def _subsystem(meta: MetaItem) -> Diagnostic | None:
    return (
        None if text_of(meta) in ("console", "windows") else errors.malformed(meta, ' = "console"')
    )


def _macro_export(meta: MetaItem) -> Diagnostic | None:
    return None if meta.value is None else errors.malformed(meta, "")


def _macro_use(meta: MetaItem) -> Diagnostic | None:
    if meta.value is None and all([is_word(item) for item in meta.items or []]):
        return None
    return (errors.unwanted_argument if meta.value is None else errors.malformed)(meta, "(name)")


def _deprecated(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None:
        return _word_or_text(meta)
    usage = '(since = "version", note = "reason")'
    seen = set()
    for item in meta.items:
        if not item.name:
            return errors.unwanted_argument(meta, usage)
        if item.name in seen:
            return errors.repeated_key(meta, usage)
        if item.name == "suggestion":
            return error(None, item.span, "only the standard library may suggest a replacement")
        if item.name not in ("since", "note") or text_of(item) is None:
            return errors.malformed(meta, usage)
        seen.add(item.name)
    return None


def _target_feature(meta: MetaItem) -> Diagnostic | None:
    if meta.items is not None:
        if all([item.name == "enable" and text_of(item) is not None for item in meta.items]):
            return None
    return errors.malformed(meta, '(enable = "feature")')


def number_of(item: MetaItem) -> int | None:
    if not item.name and item.value is not None and item.value.kind is LitKind.INT:
        return int(item.value.value)
    return None


def _repr(meta: MetaItem) -> Diagnostic | None:
    if meta.items is None:
        return errors.malformed(meta, "(C)")
    for hint in meta.items:
        if not hint.name:
            return errors.literal_repr(hint.span)
        if hint.name == "align" or (hint.name == "packed" and not is_word(hint)):
            if (fault := _alignment(hint)) is not None:
                return fault
        elif hint.name != "packed" and not (hint.name in _WORD_REPRS and is_word(hint)):
            return errors.unknown_repr(hint.span)
    return None


def _alignment(hint: MetaItem) -> Diagnostic | None:
    if is_word(hint):
        return errors.bad_alignment(hint.span, hint.name)
    if hint.items is None or len(hint.items) != 1 or hint.items[0].name:
        return errors.miswritten_alignment(hint)
    value = number_of(hint.items[0])
    if value is None or value.bit_count() != 1 or value > _MAX_ALIGN:
        return errors.bad_alignment(hint.items[0].span, hint.name)
    return None


_WORDS = (
    "automatically_derived", "cold", "macro_escape", "naked", "no_builtins", "no_implicit_prelude",
    "no_link", "no_main", "no_mangle", "no_std", "non_exhaustive", "panic_handler", "proc_macro",
    "proc_macro_attribute", "track_caller",
)  # fmt: skip
LINT_LEVELS = ("allow", "deny", "expect", "forbid", "warn")

RULES: dict[str, Rule] = {
    **dict.fromkeys(_WORDS, _word),
    **dict.fromkeys(LINT_LEVELS, _lint_list),
    **dict.fromkeys(("link_name", "path", "reexport_test_harness_main"), _text),
    **dict.fromkeys(("export_name", "link_section"), _symbol),
    **dict.fromkeys(("recursion_limit", "type_length_limit"), _limit),
    "collapse_debuginfo": _choice("yes", "no", "external"),
    "crate_name": _crate_name,
    "crate_type": _crate_type,
    "debugger_visualizer": _visualizer,
    "deprecated": _deprecated,
    "feature": _list,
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
