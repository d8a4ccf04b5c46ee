"""Reading the `cargo::` lines of a build script, and the same from the configuration.

Invariant: a line in the `cargo::` form that is not understood is an error. In the older `cargo:`
form, an unknown key is metadata.
"""

from __future__ import annotations

import re

from limonite.project.build.products import Directives
from limonite.project.tables import Table

_LISTS = {
    "rustc-cfg": "cfgs",
    "rustc-check-cfg": "check_cfgs",
    "rustc-link-lib": "libraries",
    "rustc-link-search": "search_paths",
    "warning": "warnings",
    "error": "errors",
    "rerun-if-changed": "watched_files",
    "rerun-if-env-changed": "watched_variables",
}
# The targets that each is for: a kind, "cdylib", or all.
_LINK_ARGS = {
    "rustc-link-arg": "",
    "rustc-link-arg-bins": "bin",
    "rustc-link-arg-tests": "test",
    "rustc-link-arg-examples": "example",
    "rustc-link-arg-benches": "bench",
    "rustc-link-arg-cdylib": "cdylib",
    "rustc-cdylib-link-arg": "cdylib",
}
_OLD_KEYS = {*_LISTS, *_LINK_ARGS, "rustc-link-arg-bin", "rustc-flags", "rustc-env"} - {"error"}


def read_directives(output: bytes) -> Directives:
    """Raises `ValueError` with what is wrong."""
    directives = Directives()
    for line in output.decode(errors="replace").split("\n"):
        if found := re.fullmatch(r"cargo(::?)(.*)", line.strip()):
            key, value = _pair(found[2], line)
            if found[1] == ":" and key not in _OLD_KEYS:
                directives.metadata[key] = value
            else:
                _add(directives, key, value)
    return directives


def configured_directives(table: Table) -> Directives:
    """From `[target.TRIPLE.LINKS]`, which stands in for a build script."""
    directives = Directives()
    for key in table:
        value = table.raw(key)
        if key == "rustc-env":
            variables = table.table(key)
            directives.variables = {name: variables.require(name, str) for name in variables}
        elif key not in _OLD_KEYS:
            directives.metadata[key] = table.require(key, str)
        else:
            for each in [value] if isinstance(value, str) else table.strings(key):
                try:
                    _add(directives, key, each)
                except ValueError as failure:
                    raise table.error(str(failure), "", key) from None
    return directives


def _pair(text: str, line: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ValueError(f"`{line.strip()}` has no `=`")
    return key, value


def _add(directives: Directives, key: str, value: str) -> None:
    if key in _LISTS:
        getattr(directives, _LISTS[key]).append(value)
    elif key in _LINK_ARGS:
        directives.link_args.append((_LINK_ARGS[key], value))
    elif key == "rustc-link-arg-bin":
        name, argument = _pair(value, f"{key}={value}")
        directives.link_args.append((f"bin {name}", argument))
    elif key == "rustc-flags":
        flag = r"\s*-([lL])\s*(\S+)"
        if re.sub(flag, "", value).strip():
            raise ValueError(f"`rustc-flags` takes only `-l` and `-L`, not `{value}`")
        for letter, operand in re.findall(flag, value):
            (directives.libraries if letter == "l" else directives.search_paths).append(operand)
    elif key == "rustc-env":
        name, text = _pair(value, f"{key}={value}")
        if name == "RUSTC_BOOTSTRAP":
            raise ValueError("a build script cannot set RUSTC_BOOTSTRAP")
        directives.variables[name] = text
    elif key == "metadata":
        directives.metadata.update([_pair(value, f"{key}={value}")])
    else:
        raise ValueError(f"`cargo::{key}` is not an instruction; did it mean `cargo::metadata`?")
