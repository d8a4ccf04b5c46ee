"""Packages in a git repository, fetched by the `git` command.

Invariant: a locked commit that was checked out before needs neither git nor the network.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from limonite.project.digests import fingerprint
from limonite.project.errors import ProjectError
from limonite.project.manifest.packages import Manifests
from limonite.project.manifest.targets import package_table
from limonite.project.model import MANIFEST, Package, Source, Summary, canonical_url
from limonite.project.sources.network import NO_NETWORK, Network
from limonite.project.sources.provider import downloads_folder, make_whole
from limonite.query.housekeeping import mark_used

COMMIT = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")

_HEAD = "refs/remote-head"
_EVERYTHING = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*", f"+HEAD:{_HEAD}"]
# A hook of the user's own repository has these set, and they would redirect our commands to it.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY")


class Repository:
    def __init__(
        self, place: Source, source: Source, pin: str | None, manifests: Manifests, network: Network
    ) -> None:
        """`place` is where it is fetched from, and `pin` is the commit in the lock file."""
        self._place = place
        self._source = source
        self._pin = pin
        self._manifests = manifests
        self._network = network
        url = canonical_url(place.url)
        self._name = re.sub(r"\W", "-", url.rpartition("/")[2])[:40]
        self._clone = downloads_folder("git") / f"{self._name}-{fingerprint(url)}"

    def summaries(self, name: str, only: Collection[str] | None) -> list[Summary]:
        found = [
            self._manifests.package(each, self._source) for each in self._folders.get(name, [])
        ]
        return [replace(each.summary, commit=self._commit) for each in found]

    def is_at_hand(self, summary: Summary) -> bool:
        return True

    def package(self, summary: Summary) -> Package:
        folders = self._folders[summary.id.name]
        packages = [self._manifests.package(each, self._source) for each in folders]
        return next(each for each in packages if each.id == summary.id)

    @cached_property
    def _folders(self) -> dict[str | None, list[Path]]:
        """Of the packages, by name. A repository may hold broken manifests, as tests for one."""
        checkout = downloads_folder("packages") / f"{self._name}-{self._commit}"
        if not mark_used(checkout):
            make_whole(checkout, self._check_out)
        found: dict[str | None, list[Path]] = {}
        for folder, inner, names in os.walk(checkout):
            inner[:] = sorted([name for name in inner if not name.startswith(".")])
            if MANIFEST in names:
                with suppress(ProjectError):
                    name = package_table(self._manifests.table(Path(folder))).get("name", str)
                    found.setdefault(name, []).append(Path(folder))
        return found

    @cached_property
    def _commit(self) -> str:
        if self._pin is not None:
            return self._pin
        kind, name = self._place.reference or ("", "")
        wanted = {"": _HEAD, "branch": f"refs/heads/{name}", "tag": f"refs/tags/{name}"}.get(kind)
        if wanted == _HEAD:
            return self._find(wanted, [f"+HEAD:{_HEAD}"], may_move=True)
        if wanted is not None or name.startswith("refs/"):
            return self._find(wanted or name, [f"+{wanted or name}:{wanted or name}"], True)
        return self._find(name, _EVERYTHING, may_move=not COMMIT.fullmatch(name))

    def _find(self, revision: str, refspecs: list[str], may_move: bool) -> str:
        if not may_move or self._network.is_offline:
            if commit := self._look_up(revision):
                return commit
        self._fetch(refspecs)
        if not self._look_up(revision) and COMMIT.fullmatch(revision):  # it is on no branch
            self._fetch([f"+{revision}:refs/commits/{revision}"])
        if commit := self._look_up(revision):
            return commit
        raise ProjectError(f"{self._place.url} has no revision `{revision}`", "correct its `rev`")

    def _look_up(self, revision: str) -> str:
        if not mark_used(self._clone):
            return ""
        words = ["rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
        try:
            return git_output(self._clone, *words)
        except _GitFailed:
            return ""

    def _fetch(self, refspecs: list[str]) -> None:
        self._network.announce(f"the repository {self._place.url}")
        self._network.listener.status("Updating", f"the repository {self._place.url}")
        if not self._clone.is_dir():
            make_whole(self._clone, lambda new: _run(new.parent, "init", "--bare", new.name))
        for attempt in range(self._network.retries + 1):
            try:
                _run(self._clone, "fetch", "--quiet", "--", self._place.url, *refspecs)
            except _GitFailed as failure:
                is_lost = re.search("unable to access|hung up|early EOF|timed out", failure.problem)
                if attempt == self._network.retries or not is_lost:
                    remedy = NO_NETWORK if is_lost else "check its address, branch and tag"
                    raise ProjectError(f"cannot fetch {self._place}: {failure}", remedy) from None
                self._network.pause(attempt, failure)
            else:
                return

    def _check_out(self, folder: Path) -> None:
        from shutil import rmtree

        self._find(self._commit, _EVERYTHING, may_move=False)
        _run(folder.parent, "clone", "--shared", "--no-checkout", str(self._clone), folder.name)
        _run(folder, "-c", "core.autocrlf=false", "checkout", "--detach", self._commit)
        if (folder / ".gitmodules").exists():
            self._network.announce(f"the submodules of {self._place.url}")
            _run(folder, "remote", "set-url", "origin", self._place.url)  # theirs may be relative
            _run(folder, "submodule", "update", "--init", "--recursive")
        rmtree(folder / ".git")


class _GitFailed(ProjectError):
    pass


def _run(folder: Path, *words: str) -> None:
    git_output(folder, *words)


def git_output(folder: Path, *words: str) -> str:
    import subprocess

    variables = {name: text for name, text in os.environ.items() if name not in _REDIRECTIONS}
    try:
        ended = subprocess.run(
            ["git", "-c", "safe.bareRepository=all", *words],
            cwd=folder,
            env={**variables, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="surrogateescape",
        )
    except FileNotFoundError:
        raise ProjectError("a git dependency needs the `git` command", "install git") from None
    if ended.returncode:
        raise _GitFailed(ended.stderr.strip())
    return ended.stdout.strip()
