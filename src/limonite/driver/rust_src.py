"""Finding the source of Rust's standard library, and fetching it on first use.

Invariant: a folder that is returned holds the whole library of `RUST_VERSION`. A download is
checked and unpacked beside its final place and then renamed, so neither a race nor a kill can
leave half of one.
"""

import hashlib
import os
from pathlib import Path

from limonite.driver.host import SetupError
from limonite.query.versions import cache_root

RUST_VERSION = "1.95.0"

CHANNEL = "conda-forge"
ARCHIVE = f"noarch/rust-src-{RUST_VERSION}-unix_1.conda"
ARCHIVE_SHA256 = "a7b1e29ef7ed01394b4df8a74dc26a75b51107cad1a9a3140b784ae12e78c97e"
_LIBRARY_IN_ARCHIVE = "lib/rustlib/src/rust/library"

# The source states its version nowhere, so it is known by files that change in every release.
_MARKER_FILES = ("core/src/lib.rs", "alloc/src/lib.rs", "std/src/lib.rs")
_MARKER_SHA256 = "d8edd3a1922a64b11ad2158ccaf40cb78161a453689767d8e0d454feb0c2e044"

_WHERE_TO_GET_IT = (
    f"the `library` folder of Rust {RUST_VERSION}'s source"
    f" (`rustup component add rust-src --toolchain {RUST_VERSION}` installs one)"
)


def library_source() -> Path:
    """The folder that holds `core`, `alloc` and `std`. Raises `SetupError`."""
    if chosen := os.environ.get("LIMONITE_RUST_SRC"):
        return _checked(Path(chosen).absolute())
    library = _cached_library()
    if not library.is_dir():
        _fetch(library)
    return library


def needs_download() -> bool:
    return not os.environ.get("LIMONITE_RUST_SRC") and not _cached_library().is_dir()


def _cached_library() -> Path:
    return cache_root() / f"rust-src-{RUST_VERSION}" / "library"


def _checked(library: Path) -> Path:
    remedy = f"unset it to have the source downloaded, or point it at {_WHERE_TO_GET_IT}"
    try:
        markers = b"".join([(library / name).read_bytes() for name in _MARKER_FILES])
    except OSError as failure:
        problem = f"LIMONITE_RUST_SRC is not Rust's `library` folder: {failure}"
        raise SetupError(problem, remedy) from failure
    if hashlib.sha256(markers).hexdigest() != _MARKER_SHA256:
        problem = f"LIMONITE_RUST_SRC names `{library}`, which is not Rust {RUST_VERSION}'s library"
        raise SetupError(problem, remedy)
    return library


def _fetch(library: Path) -> None:
    from tempfile import TemporaryDirectory

    try:
        library.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="download-", dir=library.parent) as scratch:
            unpacked = _download(Path(scratch))
            (unpacked / _LIBRARY_IN_ARCHIVE).rename(library)
    except OSError as failure:
        if not library.is_dir():  # otherwise another compiler won the race, and its copy serves
            raise SetupError(
                f"cannot write to the cache: {failure}",
                "set LIMONITE_CACHE to a writable folder with free space",
            ) from failure


def _download(scratch: Path) -> Path:
    """Unpacks the archive under `scratch`, and only once its digest is known to be right."""
    import asyncio

    from rattler import Channel, Client
    from rattler.package_streaming import download_bytes, extract

    remedy = f"check the network and try again, or set LIMONITE_RUST_SRC to {_WHERE_TO_GET_IT}"
    url = Channel(CHANNEL).base_url + ARCHIVE
    try:
        data = asyncio.run(download_bytes(Client(timeout=300), url))
    except Exception as failure:  # rattler's errors have no narrower common class
        problem = f"cannot download the standard library's source from {CHANNEL}: {failure}"
        raise SetupError(problem, remedy) from failure
    if hashlib.sha256(data).hexdigest() != ARCHIVE_SHA256:
        raise SetupError(f"the download of `{ARCHIVE}` does not have the expected SHA-256", remedy)
    archive, unpacked = scratch / Path(ARCHIVE).name, scratch / "unpacked"
    archive.write_bytes(data)
    extract(archive, unpacked)
    return unpacked
