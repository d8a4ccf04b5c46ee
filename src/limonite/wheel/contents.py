"""The files that a project's Rust adds to its wheel.

Invariant: a stub that the user wrote is never replaced.
"""

from __future__ import annotations

import sys
import sysconfig
from pathlib import Path

from msgspec import Struct

from limonite.api.modules import compiler_words
from limonite.base.scratch import scratch_folder
from limonite.extension.build import Library, build_module
from limonite.extension.loading import naming_words
from limonite.extension.stubs import write_stubs
from limonite.wheel.layout import Layout

_STABLE_SUFFIX = ".abi3.so"
_STABLE_TAG = "cp311-abi3"
_GENERATED = b"# Written by limonite, from the Rust source.\n"
_PLATFORM = "linux_x86_64"


class Contents(Struct):
    files: dict[str, bytes] = {}  # by their paths in the wheel
    python_tag: str = _STABLE_TAG

    @property
    def tag(self) -> str:
        return f"{self.python_tag}-{_PLATFORM}"


def build_contents(layout: Layout) -> Contents:
    contents, settings = Contents(), layout.settings
    for name, source in layout.modules.items():
        if source.suffix != ".toml":
            words = compiler_words(True, settings.edition, settings.flags) + naming_words(source)
            # A panic then names its file as the project does.
            library = Library(root=_within(source, layout.root), words=words, folder=layout.root)
        else:
            from limonite.extension.projects import Package

            package = Package(source, True, settings.features, settings.flags)
            if package.uses_pyo3:
                _add_own_extension(contents, name, package.own_extension())
                continue
            library = package.library()
        _add_module(contents, layout, name, library)
    return contents


def _within(path: Path, root: Path) -> Path:
    return path.relative_to(root) if path.is_relative_to(root) else path


def _add_own_extension(contents: Contents, name: str, extension: Path) -> None:
    """It is for the Python that builds it."""
    version = f"cp{sys.version_info.major}{sys.version_info.minor}"
    contents.python_tag = f"{version}-{version}{sys.abiflags}"
    suffix = sysconfig.get_config_var("EXT_SUFFIX")
    contents.files[name.replace(".", "/") + suffix] = extension.read_bytes()


def _add_module(contents: Contents, layout: Layout, name: str, library: Library) -> None:
    place = name.replace(".", "/")
    with scratch_folder() as scratch:
        built = build_module(library, name, scratch)
        contents.files[place + _STABLE_SUFFIX] = built.extension.read_bytes()
    print(*[each["rendered"] for each in built.warnings], sep="", end="", file=sys.stderr)
    stubs = write_stubs(built.surface, name)
    # A type checker reads an installed module's stub only within a package that has this marker.
    files = {f"{name.partition('.')[0]}/py.typed": b""}
    for module, text in stubs.items():
        is_package = "." not in module or any([each.startswith(f"{module}.") for each in stubs])
        path = module.replace(".", "/") + ("/__init__.pyi" if is_package else ".pyi")
        files[path] = _GENERATED + text.encode()
    rivals = [f"{place}.pyi", *[each for each in files if each.endswith(".pyi")]]
    if not any([_is_users(layout.python_source / each) for each in rivals]):
        contents.files |= {
            path: text
            for path, text in files.items()
            if text or not (layout.python_source / path).exists()
        }


def _is_users(stub: Path) -> bool:
    return stub.is_file() and not stub.read_bytes().startswith(_GENERATED)
