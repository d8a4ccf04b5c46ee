"""The glue that has been written so far, and how it spells types and text.

Invariant: text from the user's source enters the glue only through `c_string` and `string`.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import assert_never

from msgspec import Struct

from limonite.surface import nodes

_POINTERS = {"Box": "Box", "Rc": "::std::rc::Rc", "Arc": "::std::sync::Arc"}
_PLAIN_BYTES = frozenset(range(0x20, 0x7F)) - set(b'"\\')


class Routine(Struct, frozen=True):
    """A function that Python can call, as the prelude needs to know it."""

    label: str  # for messages, such as "Point.scale"
    parameters: tuple[str, ...] = ()
    required: int = 0
    file: str = ""
    line: int = 0


@dataclass(slots=True)
class Glue:
    classes: list[nodes.Class]
    items: list[str] = field(default_factory=list)
    routines: list[Routine] = field(default_factory=list)
    # The routine of each function, by the label's owner and the function.
    numbers: dict[nodes.Function, int] = field(default_factory=dict)
    helpers: dict[Hashable, str] = field(default_factory=dict)
    returns_iterators: bool = False

    def helper(self, purpose: str, key: Hashable, write: Callable[[], str]) -> str:
        """The name of a function that is written once. `write` gives what follows the name."""
        if (purpose, key) not in self.helpers:
            name = self.helpers[purpose, key] = f"{purpose}{len(self.helpers)}"
            self.items.append(f"unsafe fn {name}{write()}")
        return self.helpers[purpose, key]


def c_string(text: str) -> str:
    encoded = text.replace("\0", "\\0").encode(errors="backslashreplace")
    return 'c"' + "".join([chr(b) if b in _PLAIN_BYTES else f"\\x{b:02x}" for b in encoded]) + '"'


def string(text: str) -> str:
    spelled = [each if ord(each) in _PLAIN_BYTES else f"\\u{{{ord(each):x}}}" for each in text]
    return '"' + "".join(spelled) + '"'


def flag(value: bool) -> str:
    return "true" if value else "false"


def pointer_path(kind: str) -> str:
    return _POINTERS[kind]


def spell(glue: Glue, type: nodes.Type, lifetime: str = "'_") -> str:
    def inner(part: nodes.Type) -> str:
        return spell(glue, part, lifetime)

    match type:
        case nodes.Scalar():
            return type.name
        case nodes.Text():
            return "String" if type.is_owned else "str"
        case nodes.FilePath():
            return "::std::path::PathBuf" if type.is_owned else "::std::path::Path"
        case nodes.Tuple():
            return "(" + "".join([f"{inner(each)}, " for each in type.items]) + ")"
        case nodes.Array():
            return f"[{inner(type.item)}; {type.length}]"
        case nodes.Slice():
            return f"[{inner(type.item)}]"
        case nodes.Collection(kind="Vec"):
            return f"Vec<{inner(type.item)}>"
        case nodes.Collection():
            return f"::std::collections::{type.kind}<{inner(type.item)}>"
        case nodes.Mapping():
            return f"::std::collections::{type.kind}<{inner(type.key)}, {inner(type.value)}>"
        case nodes.Optional():
            return f"Option<{inner(type.item)}>"
        case nodes.Pointer(kind="Cow"):
            # One that Python's value fills owns its contents, so it suits any lifetime.
            has_borrows = any([isinstance(each, nodes.Reference) for each in nodes.within(type)])
            region = lifetime if lifetime == "'_" or has_borrows else "'static"
            return f"::std::borrow::Cow<{region}, {inner(type.target)}>"
        case nodes.Pointer():
            return f"{pointer_path(type.kind)}<{inner(type.target)}>"
        case nodes.Reference():
            return f"&{lifetime} {'mut ' * type.is_mutable}{inner(type.target)}"
        case nodes.Instance() | nodes.Choice():
            return glue.classes[type.number].path
        case _:
            assert_never(type)


def owned_instances(type: nodes.Type) -> list[nodes.Instance]:
    """Those within it that are not behind a reference."""
    if isinstance(type, nodes.Instance):
        return [type]
    parts = () if isinstance(type, nodes.Reference) else nodes.parts_of(type)
    return [each for part in parts for each in owned_instances(part)]
