"""`--remap-path-prefix`: showing the paths of source files as if they were elsewhere.

Invariant: a prefix matches whole components, and the last one that matches wins.
"""

import os

from msgspec import Struct

SCOPES = ("macro", "diagnostics", "debuginfo")  # "macro" is for `file!()` and panics


class Remapping(Struct, frozen=True):
    prefixes: tuple[tuple[str, str], ...] = ()  # each with what replaces it
    scopes: tuple[str, ...] = SCOPES

    def apply(self, path: str, scope: str) -> str:
        for old, new in reversed(self.prefixes if scope in self.scopes else ()):
            prefix, parts = _components(old), _components(path)
            if parts[: len(prefix)] == prefix:
                return os.path.join(new, *parts[len(prefix) :])
        return path


def _components(path: str) -> list[str]:
    first, *rest = path.split("/")
    return [first or "/", *[each for each in rest if each not in ("", ".")]] if path else []
