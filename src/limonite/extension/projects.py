"""The library of a project with a Cargo.toml, as a module.

Invariant: each use of the network is announced before it starts. A project that uses PyO3 has its
own bindings, and is built as it is.
"""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from limonite.extension import cache, loading
from limonite.extension.compiler import BuildError, announce, announce_set_up, without_summary
from limonite.project import api as project

if TYPE_CHECKING:
    from limonite.extension.build import Library

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


class _Announcer(project.Listener):
    def before_download(self, what: str) -> None:
        announce(f"downloading {what}")

    def before_compiling(self) -> None:
        announce_set_up()


class Package:
    """One whose dependencies are built. Its constructor and methods raise `BuildError`."""

    def __init__(
        self, path: Path, release: bool, features: Sequence[str], flags: Sequence[str]
    ) -> None:
        self._path = path
        self._request = project.Request(
            profile="release" if release else "dev",
            features=tuple(features),
            flags=(*flags, "-Cpanic=unwind"),
            environment={"PYO3_PYTHON": sys.executable, "PYO3_BUILD_EXTENSION_MODULE": "1"},
        )
        with _as_build_errors():
            self.invocation = project.prepare_library(path, self._request, _Announcer())
        words = self.invocation.words
        self.crate_name = next(each for each in words if each.startswith("--crate-name="))[13:]
        self.uses_pyo3 = any([each.startswith("--extern=pyo3=") for each in words])

    def library(self) -> Library:
        from limonite.extension.build import Library

        how = self.invocation
        return Library(
            root=how.root, words=how.words, folder=how.folder, environment=how.environment
        )

    def own_extension(self) -> Path:
        """Of one that uses PyO3."""
        with _as_build_errors():
            return project.build_cdylib(self._path, self._request, _Announcer())


def load_project(
    path: Path, name: str | None, release: bool, features: Sequence[str], flags: Sequence[str]
) -> ModuleType:
    """Without a `name`, the module has the library's."""
    package = Package(path, release, features, flags)
    name, how = name or package.crate_name, package.invocation
    if package.uses_pyo3:  # the next build will write over its file, so a copy is loaded
        built = cache.Kept({"extension": package.own_extension()}, {})
        kept = cache.keep(cache.key_of(f"{path}"), built, time.time_ns())
        return loading.start(kept.products["extension"], name)
    key = loading.key_for(list(flags), name, f"{how.root}", how.root.read_bytes(), how.recipe)
    return loading.obtain(key, name, lambda scratch: package.library(), how.environment)[0]


@contextmanager
def _as_build_errors() -> Iterator[None]:
    try:
        yield
    except project.ProjectError as failure:
        errors = failure.diagnostics if isinstance(failure, project.BuildFailed) else []
        plain = [each | {"rendered": _COLOURS.sub("", each["rendered"])} for each in errors]
        raise BuildError(f"{failure}", without_summary(plain)) from None
