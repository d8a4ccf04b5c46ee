"""`--check-cfg`, and the `unexpected_cfgs` lint that it turns on.

Invariant: a condition is flagged only if it is known to be unexpected. So any value passes for the
names that describe a target, of which limonite knows only one.
"""

from __future__ import annotations

import re
from functools import cache

from limonite.base.diagnostics import Diagnostic, warning
from limonite.base.span import Span

# Each name's values, with None for having no value. In place of the set, None admits any.
Expected = dict[str, frozenset[str | None] | None]

_ANY_NAME = ""  # the key that `cfg(any())` adds
_NO_VALUE: frozenset[str | None] = frozenset({None})
_SWITCHES = """
    clippy contract_checks debug_assertions doc doctest miri overflow_checks proc_macro rustfmt
    sanitizer_cfi_generalize_pointers sanitizer_cfi_normalize_integers target_thread_local
    ub_checks unix windows
"""
_SETTINGS = """
    fmt_debug panic relocation_model sanitize target_abi target_arch target_endian target_env
    target_family target_feature target_has_atomic target_has_atomic_equal_alignment
    target_has_atomic_load_store target_os target_pointer_width target_vendor
"""

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|(?:any|none)\s*\(\s*\)|(?:r#)?\w+|\S')
# Over one letter for each token: `c`fg, a `n`ame, `v`alues, `a`ny(), and `s` for a value.
_SHAPE = re.compile(r"c\((a|(n,)*n?|(n,)+v\((a|(s,)*s?)\),?)\)")


@cache
def expected_cfg(specs: tuple[str, ...]) -> Expected:
    """Raises `ValueError` with the spec that is malformed."""
    expected: Expected = dict.fromkeys(_SETTINGS.split())
    expected |= dict.fromkeys(_SWITCHES.split(), _NO_VALUE)
    for spec in specs:
        names, values = _read(spec)
        for name in names:
            known = expected.get(name, frozenset())
            expected[name] = None if known is None or values is None else known | values
    return expected


def _read(spec: str) -> tuple[list[str], frozenset[str | None] | None]:
    tokens: list[str] = _TOKEN.findall(spec)
    shape = "".join(map(_letter, tokens, [*tokens[1:], ""]))
    if not _SHAPE.fullmatch(shape):
        raise ValueError(spec)
    names = [token.removeprefix("r#") for token, letter in zip(tokens, shape) if letter == "n"]
    if "a" in shape:
        return names or [_ANY_NAME], None
    if "v" not in shape:
        return names, _NO_VALUE
    values = [token for token, letter in zip(tokens, shape) if letter == "s"]
    return names, frozenset([_unquoted(each) if each[0] == '"' else None for each in values])


def _letter(token: str, following: str) -> str:
    if len(token) > 1 and token[-1] in '")':
        return "a" if token.startswith("any") else "s"
    if following == "(":
        return {"cfg": "c", "values": "v"}.get(token, "?")
    return "n" if token.removeprefix("r#").isidentifier() else token


def _unquoted(literal: str) -> str:
    return re.sub(r"\\(.)", r"\1", literal[1:-1])


def unexpected(
    specs: tuple[str, ...], name: str, value: str | None, span: Span
) -> Diagnostic | None:
    """The lint for the condition `name` or `name = "value"`, if there should be one."""
    expected = expected_cfg(specs)
    if name not in expected:
        if _ANY_NAME in expected:
            return None
        lint = warning("unexpected_cfgs", span, f"unexpected `cfg` condition name: `{name}`")
        return lint.help(f"if it is meant, declare it with `--check-cfg=cfg({name})`")
    values = expected[name]
    if values is None or value in values:
        return None
    message = f"unexpected `cfg` condition value: {_shown(value)}"
    listed = ", ".join(sorted([_shown(each) for each in values]))
    note = f"`{name}` can be: {listed}" if values else f"`{name}` has no declared values"
    return warning("unexpected_cfgs", span, message).note(note)


def _shown(value: str | None) -> str:
    return "(none)" if value is None else f"`{value}`"
