"""Built modules, kept by what they were made from.

A record is named by a digest of the compiler, the request and the crate's root. It lists the other
files and the variables that were read, and the products, which are named by their own digests.

Invariant: a record or product that is stale or damaged counts as absent. Finding one imports
nothing of the compiler.
"""

from __future__ import annotations

import hashlib
import marshal
import os
from contextlib import suppress
from pathlib import Path

from limonite.base.installation import cache_root, installation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

_MOST_BYTES = 256 << 20
_DIGEST_LENGTH = 32


class Kept:
    """The files of one build, by their roles, and some plain data about it."""

    def __init__(self, products: dict[str, Path], facts: dict[str, object]) -> None:
        self.products = products
        self.facts = facts


def _folder() -> Path:
    return cache_root() / "modules"


def _digest(contents: bytes) -> str:
    return hashlib.blake2b(contents, digest_size=_DIGEST_LENGTH // 2).hexdigest()


def _digest_of_file(path: bytes | Path) -> str:
    with open(path, "rb") as file:
        return _digest(file.read())


def key_of(*parts: object) -> str:
    """Of strings, bytes, numbers, and lists and tuples of them."""
    return _digest(installation() + ascii(parts).encode())


def find(key: str, environment: Mapping[str, str] = os.environ) -> Kept | None:
    record = _folder() / f"{key}.record"
    try:
        stored = record.read_bytes()
        if stored[:_DIGEST_LENGTH] != _digest(stored[_DIGEST_LENGTH:]).encode():
            return None
        files, variables, names, facts = marshal.loads(stored[_DIGEST_LENGTH:])
        products = {role: _folder() / name for role, name in names.items()}
        files |= {path: path.name[:_DIGEST_LENGTH] for path in products.values()}
        if any([_digest_of_file(path) != digest for path, digest in files.items()]):
            return None
    except OSError:
        return None
    if any([environment.get(name) != value for name, value in variables.items()]):
        return None
    with suppress(OSError):  # a cache that is read-only still serves
        for path in (record, *products.values()):
            os.utime(path)
    return Kept(products, facts)


def keep(
    key: str,
    built: Kept,
    started: int,
    files: Iterable[bytes] = (),
    variables: Mapping[str, str | None] | None = None,
) -> Kept:
    """Gives the cache's copy, or `built` itself if the cache cannot be written.

    `started` is the time, in nanoseconds, before which the compiler had read none of `files`.
    """
    from limonite.base.files import write_whole
    from limonite.query.housekeeping import trim

    try:
        _folder().mkdir(parents=True, exist_ok=True)
        trim(_folder(), _MOST_BYTES)
        names = {}
        for role, path in built.products.items():
            contents = path.read_bytes()
            names[role] = _digest(contents) + path.suffix
            write_whole(_folder() / names[role], contents)
        digests = {path: _digest_of_file(path) for path in files}
        # Otherwise one was edited meanwhile, and the digest may not be of what was compiled.
        if all([os.stat(path).st_ctime_ns <= started for path in digests]):
            record = marshal.dumps((digests, dict(variables or {}), names, built.facts))
            write_whole(_folder() / f"{key}.record", _digest(record).encode() + record)
    except OSError:
        return built
    return Kept({role: _folder() / name for role, name in names.items()}, built.facts)
