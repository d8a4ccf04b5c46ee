"""The text of a struct and of its members, for the types that are made of them.

Invariant: sizes and offsets are given here in bytes, and written in bits, as LLVM wants them.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.codegen.llvm.metadata import listed, string
from limonite.mir import nodes as mir
from limonite.ty.layout.nodes import Layout
from limonite.ty.queries import layout_of

if TYPE_CHECKING:
    from limonite.codegen.debug.module import ModuleInfo


def composite(
    name: str,
    scope: str,
    layout: Layout,
    members: list[str],
    more: str = "",
    tag: str = "structure",
) -> str:
    return (
        f"distinct !DICompositeType(tag: DW_TAG_{tag}_type, name: {string(name)}, scope: {scope},"
        f" size: {layout.size * 8}, align: {layout.align * 8}, elements: {listed(members)}{more})"
    )


def member(name: str, node: str, offset: int, size: int, more: str = "") -> str:
    return (
        f"!DIDerivedType(tag: DW_TAG_member, name: {string(name)}, baseType: {node},"
        f" size: {size * 8}, offset: {offset * 8}{more})"
    )


def fields(cx: ModuleInfo, layout: Layout, names: list[str]) -> list[str]:
    """A field that has a number and no name is called `__0`, and so on."""
    found = []
    for name, offset, ty in zip(names, layout.offsets, layout.field_types):
        inner = layout_of(cx.db, ty)
        shown = f"__{name}" if name.isdigit() else name
        found.append(member(shown, cx.type(ty), offset, inner.size if inner.sized else 0))
    return found


def numbers(layout: Layout) -> list[str]:
    return [str(index) for index in range(len(layout.offsets))]


def capture_name(upvar: mir.Upvar) -> str:
    """`shaft.depth` is called `shaft__depth`."""
    return upvar.name.lstrip("*").replace(".", "__")


def captures(cx: ModuleInfo, layout: Layout, upvars: tuple[mir.Upvar, ...]) -> list[str]:
    """The library's closures keep no names."""
    names = [f"{'_ref__' * each.by_ref}{capture_name(each)}" for each in upvars]
    return fields(cx, layout, names or numbers(layout))
