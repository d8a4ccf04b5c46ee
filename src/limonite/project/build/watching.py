"""Which files make up a package, for a build script that does not say what it reads.

As with cargo, they are those that `include` names. Without it, they are those that git does not
ignore, or outside a repository those that are not hidden, less what `exclude` names.

Invariant: outputs and inner packages never count, and the manifest always does.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path, PurePath

from msgspec import Struct

from limonite.project.errors import ProjectError
from limonite.project.model import MANIFEST
from limonite.project.sources.git import git_output

# Of a path within the package, and whether it is a folder.
Filter = Callable[[str, bool], bool]


class Patterns(Struct, frozen=True, array_like=True):
    """The manifest's, in the syntax of .gitignore."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()


def package_filter(folder: str, patterns: Patterns) -> Filter:
    """What is in a folder is asked about only if the folder passes."""
    is_chosen = _included(patterns.include) if patterns.include else _left(folder, patterns.exclude)

    def is_watched(name: str, is_folder: bool) -> bool:
        if name == "target" or os.path.basename(name) == ".git":
            return False
        marks = [f"{folder}/{name}/{each}" for each in (MANIFEST, "CACHEDIR.TAG")]
        if is_folder and any(map(os.path.exists, marks)):
            return False
        return name == MANIFEST or is_chosen(name, is_folder)

    return is_watched


def _included(include: tuple[str, ...]) -> Filter:
    matches = _matcher(include, if_invalid=True)
    return lambda name, is_folder: is_folder or matches(name, False)


def _left(folder: str, exclude: tuple[str, ...]) -> Filter:
    is_known = _known_to_git(folder)
    if is_known is None and not exclude:  # the usual case needs no patterns, which load slowly
        return lambda name, is_folder: not os.path.basename(name).startswith(".")
    matches = _matcher(exclude if is_known else (".*", *exclude), if_invalid=False)
    return lambda *entry: not matches(*entry) and (is_known is None or is_known(*entry))


def _matcher(patterns: tuple[str, ...], if_invalid: bool) -> Filter:
    if not patterns:
        return lambda name, is_folder: False
    from pathspec import GitIgnoreSpec

    try:
        spec = GitIgnoreSpec.from_lines(patterns)
    except ValueError:
        return lambda name, is_folder: if_invalid
    return lambda name, is_folder: spec.match_file(name + "/" * is_folder)


def _known_to_git(folder: str) -> Filter | None:
    """None unless git tracks the manifest."""
    place, lines = Path(folder), []
    if any([(each / ".git").exists() for each in (place, *place.parents)]):
        with suppress(ProjectError):
            words = ["-z", "-t", "--cached", "--others", "--exclude-standard", "--", ":!target"]
            lines = git_output(place, "ls-files", *words).split("\0")
    if f"H {MANIFEST}" not in lines:
        return None
    listed = {line[2:].removesuffix("/") for line in lines if line}
    folders = {str(each) for name in listed for each in PurePath(name).parents}

    def is_known(name: str, is_folder: bool) -> bool:
        # A submodule or a link to a folder is listed without what is in it.
        if name in listed or name in folders:
            return True
        return any([str(each) in listed for each in PurePath(name).parents])

    return is_known
