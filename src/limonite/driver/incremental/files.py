"""The files in an incremental folder.

Invariant: a file is replaced whole and starts with a checksum of its name, its contents and the
compiler, so one that is damaged, misplaced or from another compiler reads as if it were absent.
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TypeVar
from zlib import crc32

import msgspec

from limonite.base.files import write_whole
from limonite.base.installation import cache_root, installation
from limonite.driver.job import Job
from limonite.driver.library.rust_src import library_source
from limonite.query.fingerprint import digest
from limonite.query.housekeeping import mark_used, trim

T = TypeVar("T")

_DIGEST_BYTES = 16
_BYTES_KEPT = 256 << 20  # in the default folder, which all programs share


def default_folder() -> Path:
    return cache_root() / "incremental"


def state_path(job: Job, suffix: str) -> Path:
    """Each source file has its own, for each set of options."""
    assert job.incremental is not None
    options = msgspec.structs.replace(job.options, cfg=frozenset())
    library = library_source() if job.needs_library else None
    cfg = sorted(map(repr, job.options.cfg))
    identity = repr((job.source.path, job.source.name, options, cfg, library))
    return job.incremental / f"{options.crate_name}-{digest(identity.encode()).hex()[:16]}.{suffix}"


def _seal(path: Path, payload: bytes | memoryview) -> bytes:
    """A checksum is enough against damage, and is four times as quick as a digest."""
    return digest(installation(), f"{path.name} {len(payload)} {crc32(payload)}".encode())


def read_state(path: Path, kind: type[T]) -> T | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    payload = memoryview(data)[_DIGEST_BYTES:]
    if _seal(path, payload) != data[:_DIGEST_BYTES]:
        return None
    mark_used(path)
    return msgspec.msgpack.decode(payload, type=kind)


def write_state(path: Path, state: msgspec.Struct) -> None:
    """A folder that cannot be written to only makes the next compilation slower."""
    payload = msgspec.msgpack.encode(state)
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, payload, head=_seal(path, payload))
        if path.parent == default_folder():
            trim(path.parent, _BYTES_KEPT)
