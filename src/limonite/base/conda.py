"""Fetching packages from conda-forge: the standard library's source, and LLVM.

Invariant: nothing is unpacked unless it has the SHA-256 that the compiler pins.
"""

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from limonite.base.setup import SetupError

CHANNEL = "conda-forge"
RETRY_SECONDS = (1, 4)  # the pause before each further attempt to download


class Package(Struct, frozen=True):
    archive: str  # its path in the channel
    sha256: str


def unpack(package: Package, scratch: Path, remedy: str) -> Path:
    """Gives a new folder in `scratch`. Raises `SetupError`, or `OSError` for the disk."""
    from rattler.package_streaming import extract

    archive = scratch / Path(package.archive).name
    archive.write_bytes(_download_patiently(package, remedy))
    unpacked = scratch / package.sha256
    try:
        extract(archive, unpacked)
    except Exception as failure:  # the archive is sound, so the disk is at fault
        raise OSError(str(failure)) from failure
    return unpacked


def _download_patiently(package: Package, remedy: str) -> bytes:
    for pause in RETRY_SECONDS:
        with suppress(SetupError):
            return _download(package, remedy)
        time.sleep(pause)
    return _download(package, remedy)


def _download(package: Package, remedy: str) -> bytes:
    import asyncio

    from rattler import Channel, Client
    from rattler.package_streaming import download_bytes

    name = Path(package.archive).name
    remedy = f"check the network and try again, or {remedy}"
    url = Channel(CHANNEL).base_url + package.archive
    try:
        data = asyncio.run(download_bytes(Client(timeout=300), url))
    except Exception as failure:  # rattler's errors have no narrower common class
        raise SetupError(f"cannot download `{name}` from {CHANNEL}: {failure}", remedy) from failure
    if hashlib.sha256(data).hexdigest() != package.sha256:
        raise SetupError(f"the download of `{name}` does not have the expected SHA-256", remedy)
    return data
