"""Finding the source of Rust's standard library, and fetching it on first use.

Invariant: a folder that is returned holds the whole library of `RUST_VERSION`. A download is
checked and unpacked beside its final place and then renamed, so neither a race nor a kill can
leave half of one.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from limonite.base import conda
from limonite.base.files import cannot_write
from limonite.base.installation import cache_root
from limonite.base.scratch import scratch_folder
from limonite.base.setup import SetupError
from limonite.base.source import LibraryFile

RUST_VERSION = "1.95.0"

PACKAGE = conda.Package(
    f"noarch/rust-src-{RUST_VERSION}-unix_1.conda",
    "a7b1e29ef7ed01394b4df8a74dc26a75b51107cad1a9a3140b784ae12e78c97e",
)
_LIBRARY_IN_ARCHIVE = "lib/rustlib/src/rust/library"
# Of the unpacked library, by `folder_digest`.
LIBRARY_SHA256 = "c2e816ad8f24f8c33a1103b14e86a5b5da0cebc6dd9f82670cb32056e8859d7c"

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
        library = _checked(Path(chosen).absolute())
    else:
        library = _cached_library()
        if not library.is_dir():
            _fetch(library)
    LibraryFile.folder, LibraryFile.mend = str(library), mend_library
    return library


def mend_library() -> None:
    """Fetches the source anew unless every file of our copy is as it came."""
    library = library_source()
    if library == _cached_library() and folder_digest(library) != LIBRARY_SHA256:
        _fetch(library, is_damaged=True)


def folder_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(map(str, folder.rglob("*"))):
        with suppress(OSError), open(path, "rb") as file:
            name = os.fsencode(path.removeprefix(str(folder)))
            digest.update(hashlib.sha256(name + b"\0" + file.read()).digest())
    return digest.hexdigest()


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


def _fetch(library: Path, is_damaged: bool = False) -> None:
    try:
        library.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder("download-", library.parent) as scratch:
            unpacked = conda.unpack(
                PACKAGE, scratch, f"set LIMONITE_RUST_SRC to {_WHERE_TO_GET_IT}"
            )
            if is_damaged and folder_digest(library) != LIBRARY_SHA256:  # not mended meanwhile
                library.rename(Path(scratch, "damaged"))
            (unpacked / _LIBRARY_IN_ARCHIVE).rename(library)
    except OSError as failure:
        # If another compiler won the race, its copy serves.
        if not library.is_dir() or (is_damaged and folder_digest(library) != LIBRARY_SHA256):
            remedy = "set LIMONITE_CACHE to a writable folder with free space"
            raise SetupError(str(cannot_write(library, failure)), remedy) from failure
