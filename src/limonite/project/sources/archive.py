"""Unpacking a `.crate` file.

Invariant: only plain files are written, and only within the package's own folder. No link is ever
made, so no later entry can pass through one.
"""

import hashlib
import io
import shutil
import tarfile
import zlib
from pathlib import Path, PurePosixPath

from limonite.project.errors import ProjectError
from limonite.project.model import Summary
from limonite.project.sources.network import MOST_BYTES

_MOST_ENTRIES = 200_000


def unpack(data: bytes, summary: Summary, folder: Path) -> None:
    if hashlib.sha256(data).hexdigest() != summary.checksum:
        problem = f"the download of `{summary.id}` does not have the checksum in the index"
        raise ProjectError(problem, "try again; if it stays so, tell the registry's owner")
    try:
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:gz") as archive:
            _write_entries(archive, f"{summary.id.name}-{summary.id.version}", folder)
    except (tarfile.TarError, EOFError, zlib.error, ValueError) as failure:
        raise ProjectError(f"the archive of `{summary.id}` is refused: {failure}") from failure


def _write_entries(archive: tarfile.TarFile, top: str, folder: Path) -> None:
    folder.mkdir()
    size = 0
    for count, entry in enumerate(archive):
        parts = PurePosixPath(entry.name).parts
        if parts[:1] != (top,) or ".." in parts:
            raise ValueError(f"`{entry.name}` is outside its folder")
        if (size := size + entry.size) > MOST_BYTES or count > _MOST_ENTRIES:
            raise ValueError(f"it has more than {MOST_BYTES >> 20} MB or {_MOST_ENTRIES} files")
        if entry.isdir():
            continue
        if not entry.isfile() or (contents := archive.extractfile(entry)) is None:
            raise ValueError(f"`{entry.name}` is not a plain file")
        path = folder.joinpath(*parts[1:])
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            shutil.copyfileobj(contents, file)
        if entry.mode & 0o100:
            path.chmod(path.stat().st_mode | 0o111)
