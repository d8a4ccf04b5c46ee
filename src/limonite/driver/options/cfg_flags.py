"""The meaning of `--cfg` and `--check-cfg`."""

import re

from limonite.base.diagnostics import DiagnosticSink, warning
from limonite.base.expected_cfg import expected_cfg
from limonite.base.options import Cfg
from limonite.driver.options.flags import UsageError

_CONDITION = re.compile(r'\s*(?:r#)?([^\W\d]\w*)\s*(?:=\s*"((?:[^"\\]|\\["\\])*)"\s*)?')
# The conditions that the compiler sets: without a value, with one, and in either form.
_OWN_SWITCHES = frozenset({
    "contract_checks", "debug_assertions", "overflow_checks", "proc_macro", "target_thread_local",
    "ub_checks", "unix", "windows",
})  # fmt: skip
_OWN_SETTINGS = frozenset({
    "relocation_model", "target_arch", "target_endian", "target_family", "target_feature",
    "target_has_atomic", "target_has_atomic_equal_alignment", "target_has_atomic_load_store",
    "target_os",
})  # fmt: skip
_OWN_NAMES = frozenset({
    "fmt_debug", "sanitize", "target_abi", "target_env", "target_pointer_width", "target_vendor",
})  # fmt: skip


def given_cfg(words: list[str], sink: DiagnosticSink) -> set[Cfg]:
    found: set[Cfg] = set()
    for word in words:
        if (match := _CONDITION.fullmatch(word)) is None:
            form = '`name` or `name="value"`, quotes included'
            raise UsageError(f"`--cfg` takes {form}, not `{word}`")
        name, value = match.groups()
        if name in _OWN_NAMES or name in (_OWN_SWITCHES if value is None else _OWN_SETTINGS):
            message = f"unexpected `--cfg {word}`: the target and the options decide `{name}`"
            sink.emit(warning("explicit_builtin_cfgs_in_flags", None, message))
        found.add((name, None if value is None else re.sub(r"\\(.)", r"\1", value)))
    return found


def checked_specs(specs: tuple[str, ...]) -> tuple[str, ...]:
    try:
        expected_cfg(specs)
    except ValueError as spec:
        form = 'cfg(NAME, ..., values("VALUE", ...))'
        raise UsageError(f"`--check-cfg` takes `{form}`, not `{spec}`") from None
    return specs
