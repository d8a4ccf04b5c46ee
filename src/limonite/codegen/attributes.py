"""What a definition's attributes say about its machine code."""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.codegen.abi import RUST_ABIS
from limonite.codegen.builder import FunctionTraits
from limonite.hir import nodes as hir
from limonite.hir.queries import attrs, body_owner
from limonite.query import Db, query
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.queries import fn_sig
from limonite.ty.types import NEVER

_SHIM = FunctionTraits(inline="hint")
_DROP_GLUE = FunctionTraits()
_ALLOCATOR_MARKS = {
    "rustc_allocator": "alloc",
    "rustc_allocator_zeroed": "zeroed",
    "rustc_reallocator": "realloc",
    "rustc_deallocator": "free",
}
FUNCTION_KINDS = (DefKind.FN, DefKind.ASSOC_FN)


def function_traits(db: Db, instance: Instance) -> FunctionTraits:
    if instance.kind is InstanceKind.ITEM:
        return _item_traits(db, instance.def_id)
    return _DROP_GLUE if instance.kind is InstanceKind.DROP_GLUE else _SHIM


def abi_of(db: Db, instance: Instance) -> str:
    keeps_abi = instance.kind is InstanceKind.ITEM or instance.kind is InstanceKind.REIFY_SHIM
    if keeps_abi and instance.def_id.kind in FUNCTION_KINDS:
        return fn_sig(db, instance.def_id).value.abi
    return "Rust"


@query
def _item_traits(db: Db, function: DefId) -> FunctionTraits:
    marks = attrs(db, function)
    inline = _inline(marks)
    if function.kind not in FUNCTION_KINDS:
        features = () if inline == "always" else _features(attrs(db, body_owner(function)))
        return FunctionTraits(inline=inline or "hint", cold=marks.has("cold"), features=features)
    signature = fn_sig(db, function).value
    abi_unwinds = signature.abi in RUST_ABIS or signature.abi.endswith("-unwind")
    names = {mark.name for mark in marks.all}
    return FunctionTraits(
        inline=inline,
        cold="cold" in names,
        unwinds=abi_unwinds and "rustc_nounwind" not in names,
        returns=signature.output is not NEVER,
        features=_features(marks) if "target_feature" in names else (),
        section=marks.text("link_section") if "link_section" in names else None,
        allocator=next((kind for name, kind in _ALLOCATOR_MARKS.items() if name in names), ""),
        naked="naked" in names,
    )


def _inline(marks: hir.Attrs) -> str:
    if marks.has("rustc_force_inline"):
        return "always"
    if marks.has("inline"):
        words = marks.words("inline")
        return words[0] if words and words[0] in ("always", "never") else "hint"
    return "hint" if marks.has("rustc_intrinsic") else ""


def _features(marks: hir.Attrs) -> tuple[str, ...]:
    lists = [str(item.value) for item in marks.items("target_feature") if item.name == "enable"]
    names = [name.strip() for names in lists for name in names.split(",")]
    return tuple([f"+{name}" for name in names if name not in ("sse", "sse2", "fxsr")])
