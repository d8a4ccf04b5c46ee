"""Attributes, parsed.

Invariant: only those that a later stage may read are kept; never documentation or `cfg`.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.span import Span


class Attr(Struct, frozen=True, eq=False, gc=False):
    """`name`, `name = value` or `name(items)`. A bare literal in a list has the name "".

    `#[unsafe(name)]` is stored as `name`, and a tool's attribute as `tool::name`.
    """

    name: str
    span: Span
    value: str | int | None = None
    items: tuple[Attr, ...] = ()

    def get(self, name: str) -> Attr | None:
        for item in self.items:
            if item.name == name:
                return item
        return None


class Attrs(Struct, frozen=True, eq=False, gc=False):
    all: tuple[Attr, ...] = ()

    def get(self, name: str) -> Attr | None:
        for attr in self.all:
            if attr.name == name:
                return attr
        return None

    def has(self, name: str) -> bool:
        return self.get(name) is not None

    def text(self, name: str) -> str | None:
        """The string in `#[name = "..."]`."""
        attr = self.get(name)
        return attr.value if attr is not None and isinstance(attr.value, str) else None

    def items(self, name: str) -> list[Attr]:
        """What is listed in every `#[name(...)]`: for `repr`, perhaps `C` and `align(8)`."""
        return [item for attr in self.all if attr.name == name for item in attr.items]

    def words(self, name: str) -> list[str]:
        return [item.name for item in self.items(name)]


NO_ATTRS = Attrs()
