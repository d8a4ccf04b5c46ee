"""Cargo's version requirements, such as `1.2`, `~0.3.1` and `>=1, <3`.

Invariant: a pre-release matches only if some comparator names a pre-release of that very version.
"""

from __future__ import annotations

import re
from functools import cache

from msgspec import Struct
from semver import Version

RUST_RELEASE = (1, 95, 0)

_PART = r"(0|[1-9][0-9]{0,19}|[*xX])"
_COMPARATOR = re.compile(
    rf"\s*(=|>=?|<=?|~|\^)?\s*{_PART}(?:\.{_PART}(?:\.{_PART}([-+][0-9A-Za-z.+-]+)?)?)?\s*"
)
_RUST_VERSION = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9}){0,2}")


@cache
def parse_version(text: str) -> Version:
    """Raises `ValueError`."""
    return Version.parse(text)


@cache
def compatibility(text: str) -> tuple[int, ...]:
    """Equal for the versions of which a build can have only one."""
    return _to_first_nonzero(_numbers(parse_version(text)))


def parse_rust_version(text: str) -> tuple[int, ...] | None:
    return tuple(map(int, text.split("."))) if _RUST_VERSION.fullmatch(text) else None


def _numbers(version: Version) -> tuple[int, ...]:
    return version.major, version.minor, version.patch


def _to_first_nonzero(numbers: tuple[int, ...]) -> tuple[int, ...]:
    return next((numbers[: at + 1] for at, number in enumerate(numbers) if number), numbers)


class _Comparator(Struct, frozen=True):
    operator: str
    numbers: tuple[int, ...]  # as many as were written
    whole: Version | None  # if all three were

    def matches(self, version: Version) -> bool:
        numbers = _numbers(version)[: len(self.numbers)]
        order = (numbers > self.numbers) - (numbers < self.numbers)
        if not order and self.whole is not None:
            order = version.compare(self.whole)
        if self.operator in ("^", "~"):
            fixed = self.numbers[:2] if self.operator == "~" else _to_first_nonzero(self.numbers)
            return order >= 0 and numbers[: len(fixed)] == fixed
        return "=><"[order] in self.operator

    def invites(self, version: Version) -> bool:
        return bool(self.whole and self.whole.prerelease) and self.numbers == _numbers(version)


class Requirement(Struct, frozen=True):
    text: str
    comparators: tuple[_Comparator, ...] | None  # None: none was written, so anything matches

    def matches(self, text: str) -> bool:
        if self.comparators is None:
            return True
        version = parse_version(text)
        if version.prerelease and not any([each.invites(version) for each in self.comparators]):
            return False
        return all([each.matches(version) for each in self.comparators])


ANY_VERSION = Requirement("*", None)


@cache
def parse_requirement(text: str) -> Requirement:
    """Raises `ValueError`."""
    if text.strip() in ("*", "x", "X"):
        return Requirement(text, ())
    return Requirement(text, tuple([_comparator(each) for each in text.split(",")]))


def _comparator(text: str) -> _Comparator:
    if (found := _COMPARATOR.fullmatch(text)) is None:
        raise ValueError(text)
    operator, *parts, suffix = found.groups("")
    written = [part for part in parts if part]
    numbers = [part for part in written if part.isdecimal()]
    if not numbers or numbers != written[: len(numbers)] or (suffix and len(numbers) < 3):
        raise ValueError(text)
    whole = parse_version(".".join(numbers) + suffix) if len(numbers) == 3 else None
    usual = "^" if numbers == written else "="  # `1.2.*` is `=1.2`
    return _Comparator(operator or usual, tuple(map(int, numbers)), whole)
