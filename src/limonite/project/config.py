"""Cargo's configuration: the `.cargo/config.toml` files, `CARGO_*` variables and `--config`.

Invariant: `--config` wins over the environment, that over the files, and a nearer file over a
farther one. Arrays are joined instead, the weakest first.
"""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import tomli

from limonite.project.errors import Place, ProjectError, unsupported
from limonite.project.model import CRATES_IO, Source, registry_source
from limonite.project.request import Request
from limonite.project.tables import Table, read_table

T = TypeVar("T")

_SWITCHES = {"true": True, "false": False}


class Config:
    def __init__(self, folder: Path, request: Request) -> None:
        self.environment = {**os.environ, **request.environment}
        home = self.environment.get("CARGO_HOME") or os.path.expanduser("~/.cargo")
        folders = dict.fromkeys([each / ".cargo" for each in (folder, *folder.parents)])
        folders.setdefault(Path(os.path.abspath(home)))
        self._files = [table for each in reversed(folders) for table in _tables_in(each)]
        self._given = [table for word in request.config for table in _given_tables(word)]
        if overriding := self.holder("paths"):
            raise unsupported("`paths` overrides", overriding.place("paths"), "use `[patch]`")

    def tables(self, *keys: str, variables: Sequence[str] = ()) -> list[Table]:
        """Those at `keys`, the weakest first. The environment may set the keys in `variables`."""
        spelled = {name: "_".join(("CARGO", *keys, name)) for name in variables}
        settings = {
            name: _typed(text)
            for name, variable in spelled.items()
            if (text := self.environment.get(variable.upper().replace("-", "_"))) is not None
        }
        files, given = self._files, self._given
        for key in keys:
            files = [table.table(key) for table in files if key in table]
            given = [table.table(key) for table in given if key in table]
        return [table for table in (*files, Table(settings, None, keys), *given) if table]

    def _holders(self, *keys: str) -> list[Table]:
        tables = self.tables(*keys[:-1], variables=keys[-1:])
        return [table for table in tables if keys[-1] in table]

    def holder(self, *keys: str) -> Table | None:
        """The strongest table that has the last key."""
        return next(reversed(self._holders(*keys)), None)

    def place(self, *keys: str) -> Place | None:
        table = self.holder(*keys)
        return None if table is None else table.place(keys[-1])

    def names(self, *keys: str) -> list[str]:
        return sorted({name for table in self.tables(*keys) for name in table})

    def get(self, kind: type[T], *keys: str) -> T | None:
        table = self.holder(*keys)
        return None if table is None else table.get(keys[-1], kind)

    def words(self, *keys: str) -> list[str]:
        """A string is split at spaces."""
        words: list[str] = []
        for table in self._holders(*keys):
            value = table.raw(keys[-1])
            if isinstance(value, str):
                words = [*words, *value.split()] if table.path is None else value.split()
            else:
                words += table.strings(keys[-1])
        return words

    def path(self, *keys: str) -> Path | None:
        table = self.holder(*keys)
        return None if table is None else joined(base_of(table), table.require(keys[-1], str))

    def command(self, *keys: str) -> list[str]:
        """A program with a `/` in its name is a path. Any other is looked for in `PATH`."""
        if (table := self.holder(*keys)) is None:
            return []
        value = table.raw(keys[-1])
        words = value.split() if isinstance(value, str) else table.strings(keys[-1])
        if words and "/" in words[0]:
            return [str(joined(base_of(table), words[0])), *words[1:]]
        return words

    def registry(self, name: str) -> Source | None:
        if name == "crates-io":
            return CRATES_IO
        index = self.get(str, "registries", name, "index")
        return None if index is None else registry_source(index)

    def variables(self) -> dict[str, str]:
        """What `[env]` adds for the compiler, build scripts and programs."""
        variables = {}
        for table in self.tables("env"):
            for name in table:
                if isinstance(value := table.raw(name), str):
                    is_forced = False
                else:
                    entry = table.table(name)
                    value, is_forced = entry.require("value", str), entry.switch("force", False)
                    if entry.switch("relative", False):
                        value = str(base_of(table) / value)
                variables[name] = value if is_forced else self.environment.get(name, value)
        return variables


def joined(folder: Path, path: str) -> Path:
    """Without `..`, but with symbolic links, as cargo has its paths."""
    return Path(os.path.abspath(folder / path))


def base_of(table: Table) -> Path:
    """What the paths in a table of the configuration are relative to."""
    return Path.cwd() if table.path is None else table.path.parent.parent


def _typed(text: str) -> str | bool | int:
    is_number = text.isascii() and text.removeprefix("-").isdecimal() and len(text) < 20
    return int(text) if is_number else _SWITCHES.get(text, text)


def _tables_in(folder: Path) -> list[Table]:
    for name in ("config", "config.toml"):
        if os.path.isfile(folder / name):
            return _with_includes(folder / name, ())
    return []


def _with_includes(path: Path, including: tuple[Path, ...]) -> list[Table]:
    table, included = read_table(path), []
    if path in including:
        raise table.error("this file includes itself", "", "include")
    for entry in table.get("include", list) or []:
        details = Table(entry if isinstance(entry, dict) else {"path": entry}, path, ("include",))
        other = joined(path.parent, details.require("path", str))
        if other.exists() or not details.switch("optional", False):
            included += _with_includes(other, (*including, path))
    return [*included, table]


def _given_tables(word: str) -> list[Table]:
    if os.path.isfile(word):
        return _with_includes(Path(word).absolute(), ())
    try:
        return [Table(tomli.loads(word), None)]
    except tomli.TOMLDecodeError:
        raise ProjectError(f"`--config` takes a file or KEY=VALUE in TOML, not `{word}`") from None
