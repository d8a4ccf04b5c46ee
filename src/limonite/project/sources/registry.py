"""A registry: an index, and an archive for each version. It is on a server or in a folder.

Invariant: a locked version that is in our copy of the index needs no request. Any other question
asks the server once, unless the build is offline.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Protocol

import msgspec

from limonite.base.files import write_whole
from limonite.project.digests import fingerprint
from limonite.project.errors import ProjectError
from limonite.project.manifest.packages import Manifests
from limonite.project.model import Package, Source, Summary
from limonite.project.sources.index import prefix, read_index
from limonite.project.sources.network import Network, Reply, needs_login
from limonite.project.sources.provider import downloads_folder, make_whole
from limonite.query.housekeeping import mark_used

CRATES_IO_INDEX = "https://index.crates.io/"


class Shelf(Protocol):
    """Where a registry's files are."""

    is_remote: bool

    def index_file(self, path: str, may_be_old: bool) -> bytes:
        """Empty if there is none."""

    def archive(self, summary: Summary) -> bytes: ...


class Registry:
    def __init__(self, shelf: Shelf, source: Source, manifests: Manifests) -> None:
        self._shelf = shelf
        self._source = source
        self._manifests = manifests

    def summaries(self, name: str, only: Collection[str] | None) -> list[Summary]:
        path = f"{prefix(name)}/{name}".lower()
        if only is not None:
            found = read_index(self._shelf.index_file(path, True), name, self._source, only)
            if len(found) >= len(only):
                return found
        return read_index(self._shelf.index_file(path, False), name, self._source, only)

    def is_at_hand(self, summary: Summary) -> bool:
        return not self._shelf.is_remote or _folder_of(summary).is_dir()

    def package(self, summary: Summary) -> Package:
        folder = _folder_of(summary)
        if not mark_used(folder):
            from limonite.project.sources.archive import unpack

            data = self._shelf.archive(summary)
            make_whole(folder, lambda partial: unpack(data, summary, partial))
        package = self._manifests.package(folder, self._source)
        if package.id != summary.id:
            raise ProjectError(f"the archive of `{summary.id}` holds `{package.id}` instead")
        return package


def _folder_of(summary: Summary) -> Path:
    name = f"{summary.id.name}-{summary.id.version}"
    return downloads_folder("packages") / f"{name}-{(summary.checksum or '')[:32]}"


class LocalShelf:
    """A `local-registry`."""

    is_remote = False

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def index_file(self, path: str, may_be_old: bool) -> bytes:
        file = self._folder / "index" / path
        return file.read_bytes() if file.is_file() else b""

    def archive(self, summary: Summary) -> bytes:
        return (self._folder / f"{summary.id.name}-{summary.id.version}.crate").read_bytes()


class _Settings(msgspec.Struct, rename="kebab"):
    dl: str
    auth_required: bool = False


class SparseShelf:
    is_remote = True

    def __init__(self, url: str, network: Network) -> None:
        self._url = url.removesuffix("/")
        self._network = network
        self._settings: _Settings | None = None
        self._asking = threading.Lock()
        self._current: dict[str, bytes] = {}

    def index_file(self, path: str, may_be_old: bool) -> bytes:
        if path in self._current:
            return self._current[path]
        url = f"{self._url}/{path}"
        copy = downloads_folder("index") / f"{os.path.basename(path)}-{fingerprint(url)}"
        known = Reply(404)
        with suppress(OSError, msgspec.DecodeError):
            known = msgspec.msgpack.decode(copy.read_bytes(), type=Reply)
            mark_used(copy)
        if may_be_old or self._network.is_offline:
            return known.body
        self._read_settings()
        reply = self._network.get(url, f"the index of `{os.path.basename(path)}`", known.tag)
        if reply.status != 304:
            known = reply
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_whole(copy, msgspec.msgpack.encode(reply))
        return self._current.setdefault(path, known.body)

    def _read_settings(self) -> _Settings:
        with self._asking:
            if self._settings is None:
                reply = self._network.get(f"{self._url}/config.json", "the registry's index")
                try:
                    self._settings = msgspec.json.decode(reply.body, type=_Settings)
                except msgspec.DecodeError:
                    problem = f"{self._url} is not a sparse registry: it has no valid config.json"
                    raise ProjectError(problem, "check its address") from None
                self._network.listener.status("Updating", f"the index at {self._url}")
        if self._settings.auth_required:
            raise needs_login()
        return self._settings

    def archive(self, summary: Summary) -> bytes:
        name, what = summary.id.name, f"`{summary.id}`"
        self._network.announce(what)
        url = self._read_settings().dl
        markers = {
            "{crate}": name,
            "{version}": summary.id.version,
            "{prefix}": prefix(name),
            "{lowerprefix}": prefix(name).lower(),
            "{sha256-checksum}": summary.checksum or "",
        }
        if not any([marker in url for marker in markers]):
            url += "/{crate}/{version}/download"
        for marker, text in markers.items():
            url = url.replace(marker, text)
        reply = self._network.get(url, what)
        if reply.status != 200:
            raise ProjectError(f"cannot download {what}: {url} answers {reply.status}")
        self._network.listener.status("Downloaded", str(summary.id))
        return reply.body
