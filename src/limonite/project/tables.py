"""Reading TOML so that each value's type is checked, and each mistake has a place.

Invariant: a table remembers which keys were asked for, so the others can be reported.
"""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import tomli  # `tomllib` before Python 3.15 lacks TOML 1.1, which cargo reads

from limonite.project.errors import Keys, Place, ProjectError, unsupported

T = TypeVar("T")

_KINDS = {
    str: "a string",
    bool: "`true` or `false`",
    int: "a number",
    list: "an array",
    dict: "a table",
}


class Table:
    def __init__(self, data: dict[str, Any], path: Path | None, keys: Keys = ()) -> None:
        self.data = data
        self.path = path  # None for the environment and the command line
        self.keys = keys
        self._asked: set[str] = set()
        self._inner: dict[Keys, Table] = {}

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.data))

    def __len__(self) -> int:
        return len(self.data)

    def raw(self, key: str) -> Any:
        self._asked.add(key)
        return self.data.get(key)

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.raw(key)
        if isinstance(value, str) and "\0" in value:
            raise self.wrong(key, "free of NUL characters")
        if value is None or type(value) is kind:
            return value
        raise self.wrong(key, _KINDS[kind])

    def require(self, key: str, kind: type[T]) -> T:
        if (value := self.get(key, kind)) is None:
            raise self.error(f"`{self.name(key)}` is missing", "add it")
        return value

    def switch(self, key: str, default: bool) -> bool:
        value = self.get(key, bool)
        return default if value is None else value

    def strings(self, key: str) -> list[str]:
        values = self.raw(key)
        if values is None:
            return []
        if type(values) is not list or not all([type(each) is str for each in values]):
            raise self.wrong(key, "an array of strings")
        if any(["\0" in each for each in values]):
            raise self.wrong(key, "free of NUL characters")
        return values

    def table(self, key: str) -> Table:
        """Empty if there is none."""
        return self._within(self.get(key, dict) or {}, key)

    def tables(self, key: str) -> list[Table]:
        values = self.raw(key) or []
        if type(values) is not list or not all([type(each) is dict for each in values]):
            raise self.wrong(key, f"written as `[[{self.name(key)}]]`")
        return [self._within(each, key, index) for index, each in enumerate(values)]

    def _within(self, data: dict[str, Any], *keys: str | int) -> Table:
        if keys not in self._inner:
            self._inner[keys] = Table(data, self.path, (*self.keys, *keys))
        return self._inner[keys]

    def spelling(self, key: str) -> str:
        """Old manifests have `_` for the `-` in some keys."""
        other = key.replace("-", "_")
        self._asked.add(other)
        return other if key not in self.data and other in self.data else key

    def ignore(self, *keys: str) -> None:
        self._asked.update(keys)

    def refuse_unstable(self, *keys: str) -> None:
        for key in keys:
            if key in self.data:
                raise unsupported(f"the unstable key `{key}`", self.place(key))

    def unread(self) -> list[tuple[Table, str]]:
        own = [(self, key) for key in self.data if key not in self._asked]
        return own + [each for inner in self._inner.values() for each in inner.unread()]

    def name(self, *keys: str) -> str:
        return ".".join([key for key in (*self.keys, *keys) if isinstance(key, str)])

    def place(self, *keys: str) -> Place | None:
        return None if self.path is None else Place(self.path, (*self.keys, *keys))

    def error(self, problem: str, remedy: str = "", *keys: str) -> ProjectError:
        return ProjectError(problem, remedy, self.place(*keys))

    def wrong(self, key: str, expected: str) -> ProjectError:
        return self.error(f"`{self.name(key)}` must be {expected}", "", key)


def read_table(path: Path) -> Table:
    try:
        return Table(tomli.loads(path.read_bytes().decode("utf-8-sig")), path)
    except OSError as failure:
        raise ProjectError(f"cannot read `{path}`: {failure.strerror}") from failure
    except UnicodeDecodeError as failure:
        place = Place(path, known_line=failure.object.count(b"\n", 0, failure.start) + 1)
        raise ProjectError("this line is not valid UTF-8", "save it as UTF-8", place) from None
    except tomli.TOMLDecodeError as failure:
        problem = f"this is not valid TOML: {failure.msg[:1].lower()}{failure.msg[1:]}"
        raise ProjectError(problem, place=Place(path, known_line=failure.lineno)) from None
    except RecursionError:
        raise ProjectError("its values nest too deeply", place=Place(path, known_line=1)) from None
