"""Rust as Python modules. docs/rust-in-python.md describes it.

Invariant: a module that is in the cache is loaded without importing any of the compiler, and a
failure to build one is an `Error`.
"""

from __future__ import annotations

import os
import sys
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType

from limonite.extension import loading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from limonite.extension.compiler import Message
    from limonite.show.records import Diagnostic

_MANIFEST = "Cargo.toml"


def load(
    path: str | os.PathLike[str],
    *,
    release: bool = True,
    edition: int = 2024,
    features: Sequence[str] = (),
    flags: Sequence[str] = (),
    sanitize: bool = False,
) -> ModuleType:
    """The public items of a Rust file, or of a project's library, as a module.

    `edition` is for a file, and `features` for a project. `flags` are those of `limonite build`.
    With `sanitize`, undefined behaviour in the module is reported, and ends the process.
    """
    with as_errors():
        flags = _with_sanitizer(flags, sanitize)
        return _load(Path(path).absolute(), None, release, edition, features, flags)


def load_source(
    text: str,
    *,
    release: bool = True,
    edition: int = 2024,
    flags: Sequence[str] = (),
    sanitize: bool = False,
) -> ModuleType:
    """As `load`, for a crate's text. The module is called `rust`, and its file `<rust>`."""
    with as_errors():
        words = compiler_words(release, edition, _with_sanitizer(flags, sanitize))
        return loading.load_text(text, "rust", "<rust>", words)[0]


def enable_imports() -> None:
    """Makes `import NAME` find NAME.rs, or a folder NAME with a Cargo.toml, as it would NAME.py."""
    if _Finder not in sys.meta_path:
        place = sys.meta_path.index(PathFinder) if PathFinder in sys.meta_path else 0
        sys.meta_path.insert(place, _Finder)


def _load(
    path: Path,
    name: str | None,
    release: bool = True,
    edition: int = 2024,
    features: Sequence[str] = (),
    flags: Sequence[str] = (),
) -> ModuleType:
    words = compiler_words(release, edition, flags)
    if path.is_dir() or path.name == _MANIFEST:
        from limonite.extension.projects import load_project

        return load_project(path, name, release, as_words(features, "features"), list(flags))
    if features:
        raise _error("`features` is for a project; for a file, pass `--cfg` in `flags`")
    return loading.load_file(path, name or loading.crate_name(path.stem), words)


def compiler_words(release: bool, edition: int, flags: Sequence[str]) -> list[str]:
    return [f"--edition={edition}", *["-O"] * release, *as_words(flags, "flags")]


def _with_sanitizer(flags: Sequence[str], sanitize: bool) -> list[str]:
    """It counts where the module is linked, and so also covers the run-time's crate."""
    return [*["-Zsanitizer=undefined"] * sanitize, *as_words(flags, "flags")]


def as_words(given: Sequence[str], what: str) -> list[str]:
    """A string is a sequence of strings too, but never the one that was meant."""
    if given and isinstance(given, str):
        raise _error(f"`{what}` is a list of words, such as [{given!r}]")
    return [os.fspath(each) for each in given or ()]


def _error(text: str) -> Exception:
    from limonite.api.boundary import Error

    return Error(text)


@contextmanager
def as_errors() -> Iterator[None]:
    try:
        yield
    except Exception as failure:
        from limonite.api.boundary import CompileError
        from limonite.base.setup import SetupError
        from limonite.extension.compiler import BuildError

        if isinstance(failure, BuildError) and failure.errors:
            raise CompileError(list(map(_diagnostic, failure.errors))) from None
        if isinstance(failure, SetupError):
            raise _error(f"{failure}; {failure.remedy}") from None
        if isinstance(failure, BuildError | OSError | ImportError):
            raise _error(f"{failure}") from None
        raise


def _diagnostic(message: Message) -> Diagnostic:
    from limonite.show.records import Diagnostic, Location

    keys = ("file_name", "line_start", "column_start", "line_end", "column_end")
    places = [
        Location(*[span[key] for key in keys]) for span in message["spans"] if span["is_primary"]
    ]
    code, place = message["code"] and message["code"]["code"], places[0] if places else None
    return Diagnostic(message["level"], code, message["message"], place, message["rendered"])


class _Finder:
    """It stands before Python's own, and yields to whatever that finds as early on the path."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        folders, stem = list(sys.path if path is None else path), name.rpartition(".")[2]
        names = [f"{stem}.rs", f"{stem}/{_MANIFEST}"]
        names += [f"{stem.replace('_', '-')}/{_MANIFEST}"] * ("_" in stem)
        for count, folder in enumerate(folders, 1):
            for found in [os.path.join(folder, each) for each in names if isinstance(folder, str)]:
                if os.path.isfile(found):
                    python = PathFinder.find_spec(name, folders[:count])
                    if python is not None and python.loader is not None:  # not a mere folder
                        return None
                    spec = ModuleSpec(name, _Loader(), origin=os.path.abspath(found))  # type: ignore[arg-type]
                    spec.has_location = True
                    return spec
        return None


class _Loader:
    """Fills a plain module from the built one, so that `importlib.reload` can fill it again."""

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None and module.__spec__.origin is not None
        with as_errors():
            built = _load(Path(module.__spec__.origin), module.__spec__.name)
        if hasattr(built, "__rust_install__"):
            built.__rust_install__(module)
        else:  # one that was written for PyO3
            own = ("__name__", "__spec__", "__loader__", "__file__", "__package__")
            vars(module).update({key: it for key, it in vars(built).items() if key not in own})
