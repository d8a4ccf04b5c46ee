"""The description of an enum or a coroutine: a struct with a variant part.

Invariant: a variant is described only if a value can have it. Each has the value of its tag, but
for the one that a niche leaves untagged, which DWARF calls the default.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from limonite.codegen.debug import members
from limonite.codegen.llvm.metadata import listed, string
from limonite.mir.passes.pipeline import state_machine_of
from limonite.ty import types as t
from limonite.ty.layout.api import discriminant_type, tag_for_variant, variant_layout
from limonite.ty.layout.nodes import Layout, Tag
from limonite.ty.queries import adt_def, discriminants

if TYPE_CHECKING:
    from limonite.codegen.debug.module import ModuleInfo

_FIRST_STATES = ("Unresumed", "Returned", "Panicked")


def enum(cx: ModuleInfo, ty: t.Adt, layout: Layout, node: str, generic: str) -> str:
    written = adt_def(cx.db, ty.def_id).variants
    name, scope = cx.names.own(ty), cx.namespace(ty.def_id.parent)
    if layout.size and not any([each.fields for each in written]):
        return _enumeration(cx, ty, layout, name, scope)
    described = []
    for variant in written:
        own = variant_layout(layout, variant.index)
        if not own.uninhabited:
            fields = members.fields(cx, own, [each.name for each in variant.fields])
            struct = members.composite(variant.name, node, layout, fields, generic)
            described.append((variant.index, variant.name, struct))
    return members.composite(name, scope, layout, _with_variants(cx, layout, "", described))


def coroutine(cx: ModuleInfo, ty: t.Coroutine, layout: Layout, node: str) -> str:
    machine = state_machine_of(cx.db, ty)
    captures = members.captures(cx, layout, machine.resume.upvars)
    described = []
    for index, state in enumerate(machine.states):
        suspension = index - len(_FIRST_STATES)
        name = _FIRST_STATES[index] if suspension < 0 else f"Suspend{suspension}"
        names = [machine.saved[local].name or str(at) for at, local in enumerate(state)]
        fields = members.fields(cx, layout.variants[index], names) + captures
        struct = members.composite(name, node, layout, fields)
        described.append((index, str(index), struct))
    part = _with_variants(cx, layout, "__state", described)
    return members.composite(cx.names.own(ty), cx.namespace(ty.def_id.parent), layout, part)


def _enumeration(cx: ModuleInfo, ty: t.Adt, layout: Layout, name: str, scope: str) -> str:
    base = discriminant_type(cx.db, ty)
    if (tag := layout.tag) is not None:
        base = t.INTS[f"{'i' if tag.scalar.signed else 'u'}{tag.scalar.size * 8}"]
    unsigned = "" if base.signed else ", isUnsigned: true"
    values = [
        f"!DIEnumerator(name: {string(variant.name)}, value: {value}{unsigned})"
        for variant, value in zip(
            adt_def(cx.db, ty.def_id).variants, discriminants(cx.db, ty.def_id)
        )
    ]
    more = f", baseType: {cx.type(base)}, flags: DIFlagEnumClass"
    return members.composite(name, scope, layout, values, more, "enumeration")


def _with_variants(
    cx: ModuleInfo, layout: Layout, tag_name: str, variants: list[tuple[int, str, str]]
) -> list[str]:
    """The one member of the struct. Each variant has its index, its name and its struct's text."""
    tags = [tag_for_variant(cx.db, layout, index) for index, _, _ in variants]
    size = 0 if layout.tag is None else _tag_size(layout.tag, tags)
    described = []
    for (_, name, struct), bits in zip(variants, tags):
        value = "" if bits is None else f", extraData: i{size * 8} {bits % (1 << size * 8)}"
        described.append(members.member(name, cx.metadata.add(struct), 0, layout.size, value))
    text = f"distinct !DICompositeType(tag: DW_TAG_variant_part, elements: {listed(described)}"
    if layout.tag is not None:
        base = cx.type(t.INTS[f"u{size * 8}"])  # gdb would match no variant with a negative tag
        tag = members.member(tag_name, base, layout.tag.offset, size, ", flags: DIFlagArtificial")
        text += f", discriminator: {cx.metadata.add(f'distinct {tag}')}"
    return [cx.metadata.add(f"{text})")]


def _tag_size(tag: Tag, values: list[int | None]) -> int:
    """gdb crashes on a tag of 16 bytes, as `Option<u128>` has. Its lower half mostly tells all."""
    lower = {bits & t.U64.max for bits in values if bits is not None}
    return min(tag.scalar.size, 8) if len(lower) == len(values) else tag.scalar.size
