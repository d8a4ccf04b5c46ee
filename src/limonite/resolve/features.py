"""The names of Rust's features, and how each stands.

Invariant: the list is read only for a crate that names a feature or an internal attribute.
"""

import re
from enum import StrEnum
from functools import cache
from pathlib import Path


class Standing(StrEnum):
    """Each is a section of `features.txt`."""

    UNSTABLE = "unstable"
    INCOMPLETE = "incomplete"
    INTERNAL = "internal"
    STABLE = "stable"
    REMOVED = "removed"


@cache
def _sections() -> dict[str, frozenset[str]]:
    text = Path(__file__).with_suffix(".txt").read_text("utf-8")
    return {
        title: frozenset(names.split()) for title, names in re.findall(r"\[(\w+)]\n([^[]*)", text)
    }


def standing_of(feature: str) -> Standing | None:
    return next((each for each in Standing if feature in _sections()[each]), None)


def is_internal_attribute(name: str) -> bool:
    return name in _sections()["rustc_attrs"]
