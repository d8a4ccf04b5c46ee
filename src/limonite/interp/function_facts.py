"""What a function's declaration says about its machine code and about calls of it.

Invariant: this is all that a caller reads of a function of the library. It is one small row of the
store, where the item, its signature and its trait's declaration would be four large ones.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir.queries import attrs, body_owner
from limonite.interp.link_names import link_name
from limonite.query import Db, Layer, query, stored
from limonite.traits.instances import takes_caller_location
from limonite.ty.instance import item_instance
from limonite.ty.queries import fn_sig, type_of
from limonite.ty.types import NEVER, Adt

RUST_ABIS = frozenset({"Rust", "rust-call", "rust-cold"})
_ALLOCATOR_MARKS = {
    "rustc_allocator": "alloc",
    "rustc_allocator_zeroed": "zeroed",
    "rustc_reallocator": "realloc",
    "rustc_deallocator": "free",
}
FUNCTION_KINDS = (DefKind.FN, DefKind.ASSOC_FN)


class FunctionTraits(Struct, frozen=True, kw_only=True):
    inline: str = ""  # "hint", "always" or "never"
    cold: bool = False
    unwinds: bool = True
    returns: bool = True
    features: tuple[str, ...] = ()
    section: str | None = None
    allocator: str = ""  # "alloc", "zeroed", "realloc" or "free"
    naked: bool = False  # only ever of a declaration


class FunctionFacts(Struct, frozen=True, eq=False):
    traits: FunctionTraits
    path: tuple[str, ...]  # see `path_names`
    takes_location: bool
    abi: str = "Rust"
    fixed_count: int | None = None  # of a variadic function's parameters
    link_name: str | None = None


@query
def function_facts(db: Db, function: DefId) -> FunctionFacts:
    """Also of a closure or a constructor."""
    return (_library_facts if function.crate in db.stored_crates else _facts)(db, function)


@stored(Layer.MEANING)
def _library_facts(db: Db, function: DefId) -> FunctionFacts:
    return _facts(db, function)


def _facts(db: Db, function: DefId) -> FunctionFacts:
    traits, path = _traits(db, function), tuple(path_names(db, function))
    takes_location = takes_caller_location(db, item_instance(function))
    if function.kind not in FUNCTION_KINDS:
        return FunctionFacts(traits, path, takes_location)
    signature = fn_sig(db, function).value
    fixed_count = len(signature.inputs) if signature.variadic else None
    name = link_name(db, function)
    return FunctionFacts(traits, path, takes_location, signature.abi, fixed_count, name)


def path_names(db: Db, definition: DefId) -> list[str]:
    """Its path, for people."""
    names = [] if definition.parent is None else path_names(db, definition.parent)
    return [*names, name] if (name := own_name(db, definition)) else names


def own_name(db: Db, definition: DefId) -> str:
    """An impl goes by the name of its type, if that has one. A constructor has none."""
    kind, name = definition.kind, definition.name
    if kind is DefKind.CTOR:
        return ""
    if kind is DefKind.IMPL and type(implemented := type_of(db, definition)) is Adt:
        name = implemented.def_id.name
    return name or f"{{{kind.name.lower()}#{definition.disambiguator}}}"


def _traits(db: Db, function: DefId) -> FunctionTraits:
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
