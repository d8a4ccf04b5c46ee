"""Finding and loading the crates that `--extern` and `extern crate` name.

Invariant: a crate is loaded together with all that it depends on, each the very build that it was
compiled against.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import CrateId, crate_name
from limonite.base.span import Span
from limonite.crates import errors
from limonite.crates.api import essential_crate
from limonite.crates.archive import CompiledCrate, UnreadableCrate, loaded_crates, read_crate
from limonite.expand.macros import macro_programs
from limonite.query import Db


class CrateError(Exception):
    def __init__(self, diagnostic: Diagnostic) -> None:
        self.diagnostic = diagnostic


def load_externs(db: Db, externs: Mapping[str, Path | None]) -> dict[str, CrateId]:
    """Raises `FatalError` for a file that cannot be used. A bare name that is not found is left
    out, since cargo passes some that a crate may never mention."""
    found = {}
    for name, path in externs.items():
        try:
            crate = find_crate(db, name, None) if path is None else _load_file(db, name, path, None)
        except CrateError as failure:
            raise db.sink.fatal(failure.diagnostic) from None
        if crate is not None:
            found[name] = crate
    return found


def find_crate(db: Db, name: str, span: Span | None) -> CrateId | None:
    """Looks in the `-L` folders, and then in the standard library. Raises `CrateError`."""
    if essential_crate(db, name):
        return name
    is_library = name in db.stored_crates and name != db.local_crate
    candidates: dict[bytes, CompiledCrate] = {}
    unreadable = None
    for path in _files_named(name, db.options.folders("crate")):
        try:
            compiled = read_crate(db, path)
        except UnreadableCrate as failure:
            if path.suffix != ".so":  # more likely a native library
                unreadable = errors.unreadable(span, name, path, str(failure))
        else:
            if crate_name(compiled.header.crate) == name:
                candidates.setdefault(compiled.digest, compiled)
    if len(candidates) > 1:
        candidates = _without_checked_copies(candidates)
    if len(candidates) > 1:
        raise CrateError(errors.several(span, name, [each.path for each in candidates.values()]))
    if candidates:
        return _load(db, candidates.popitem()[1], span)
    if unreadable is not None and not is_library:
        raise CrateError(unreadable)
    return name if is_library else None


def _without_checked_copies(candidates: dict[bytes, CompiledCrate]) -> dict[bytes, CompiledCrate]:
    """An `.rmeta` that was made alone differs from the `.rlib` of the same source."""
    built = [each.header for each in candidates.values() if each.path.suffix != ".rmeta"]
    sources = [(header.crate, header.sources) for header in built]
    return {
        digest: each
        for digest, each in candidates.items()
        if each.path.suffix != ".rmeta" or (each.header.crate, each.header.sources) not in sources
    }


def _files_named(name: str, folders: Iterable[str | Path]) -> list[Path]:
    found = [path for folder in folders for path in sorted(Path(folder).glob(f"lib{name}*"))]
    return [
        path
        for path in found
        if path.suffix in (".rlib", ".rmeta", ".so") and path.stem.partition("-")[0] == f"lib{name}"
    ]


def _load_file(db: Db, name: str, path: Path, span: Span | None) -> CrateId:
    try:
        return _load(db, read_crate(db, path), span)
    except UnreadableCrate as failure:
        raise CrateError(errors.unreadable(span, name, path, str(failure))) from None


def _load(db: Db, compiled: CompiledCrate, span: Span | None) -> CrateId:
    crate = compiled.header.crate
    loaded = db.state(loaded_crates)
    if crate == db.local_crate or (crate in loaded and loaded[crate].digest != compiled.digest):
        raise CrateError(errors.same_identity(span, crate_name(crate), compiled.path))
    if crate not in loaded:
        for dependency, digest in compiled.header.dependencies.items():
            if dependency not in loaded or loaded[dependency].digest != digest:
                _load(db, _find_build(db, dependency, digest, compiled, span), span)
        compiled.enter_sources(db.shared)
        db.state(macro_programs)[crate] = compiled.program()
        loaded[crate] = db.compiled_crates[crate] = compiled
    return crate


def _find_build(
    db: Db, crate: CrateId, digest: bytes, user: CompiledCrate, span: Span | None
) -> CompiledCrate:
    name = crate_name(crate)
    has_other_build = False
    for path in _files_named(name, [*db.options.folders("dependency"), user.path.parent]):
        try:
            compiled = read_crate(db, path)
        except UnreadableCrate:
            continue
        if compiled.digest == digest:
            return compiled
        has_other_build |= compiled.header.crate == crate
    user_name = crate_name(user.header.crate)
    raise CrateError(errors.missing_dependency(span, name, user_name, has_other_build))
