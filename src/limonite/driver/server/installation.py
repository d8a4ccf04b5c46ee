"""What a server holds: the compiler's modules and the digests of its sources.

Invariant: nothing here depends on a command, a cache or a crate. The sources are stamped before
they are read, so a change while they load is noticed too.
"""

import os
import sys
from importlib import import_module

from limonite.driver.server.situation import PACKAGE

# Few commands need these, and a worker imports what it lacks.
_NOT_HELD = (
    "__main__",
    "api/",
    "extension/",
    "wheel/",
    "project/",
    "driver/projects/",
    "driver/doctests/",
    "interp/program/",
    "codegen/cranelift/",
    "codegen/gcc/",
)
_FIRST = ("limonite.driver.server.worker", "limonite.driver.pipeline", "limonite.codegen.api")
_LIBRARIES = ("platformdirs", "shutil", "tempfile")

Stamp = tuple[int, int, int] | None


class Installation:
    def __init__(self) -> None:
        """Loads it."""
        self._sources = _source_stamps(PACKAGE)
        for module in (*_FIRST, *_own_modules(list(self._sources)), *_LIBRARIES):
            import_module(module)
        _digest_sources()
        loaded = [getattr(module, "__file__", None) for module in list(sys.modules.values())]
        others = [path for path in (sys.executable, *loaded) if path and path not in self._sources]
        self._others = {path: _stamp(path) for path in others}

    def watch(self, path: str) -> None:
        """A further file that is about to be loaded."""
        self._others[path] = _stamp(path)

    def has_changed(self) -> bool:
        if _source_stamps(PACKAGE) != self._sources:
            return True
        return any([_stamp(path) != stamp for path, stamp in self._others.items()])


def _own_modules(paths: list[str]) -> list[str]:
    names = [path.removeprefix(f"{PACKAGE}/") for path in sorted(paths) if path.endswith(".py")]
    stems = [name.removesuffix(".py") for name in names if not name.startswith(_NOT_HELD)]
    modules = [f"limonite/{stem}".removesuffix("/__init__").split("/") for stem in stems]
    return [".".join(parts) for parts in modules if all(map(str.isidentifier, parts))]


def _digest_sources() -> None:
    from limonite.base.installation import installation
    from limonite.query.db import Layer
    from limonite.query.versions import layer_version

    installation()
    for layer in Layer:
        layer_version(layer)


def _source_stamps(folder: str) -> dict[str, Stamp]:
    stamps = {}
    for entry in os.scandir(folder):
        if not entry.is_dir():
            stamps[entry.path] = _stamp(entry.path)
        elif entry.name != "__pycache__":
            stamps |= _source_stamps(entry.path)
    return stamps


def _stamp(path: str) -> Stamp:
    """By the time of change, which an installer cannot set back as it can that of modification."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns
