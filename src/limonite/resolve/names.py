"""What a name can mean, and who may see it.

Invariant: everything here is small plain data that may be stored.
"""

from enum import IntEnum, StrEnum

from msgspec import Struct

from limonite.base.ids import DefId, DefKind


class Namespace(IntEnum):
    TYPE = 0
    VALUE = 1
    MACRO = 2


class BuiltinKind(StrEnum):
    PRIMITIVE = "built-in type"
    TOOL = "tool module"
    ATTRIBUTE = "built-in attribute"
    TOOL_ATTRIBUTE = "tool attribute"
    DERIVE_HELPER = "derive helper attribute"
    ERROR = "unresolved name"


class Builtin(Struct, frozen=True):
    """A meaning that no definition stands behind. Compare with `==`."""

    kind: BuiltinKind
    name: str


# What a name in a module or a prelude means. In the value namespace, a tuple or unit struct or
# variant is its CTOR; every variant is a VARIANT in the type namespace.
Res = DefId | Builtin

# The meaning of a name whose import failed. The failure is reported; stay quiet.
ERROR_RES = Builtin(BuiltinKind.ERROR, "")

PRIMITIVE_NAMES = frozenset(
    {"bool", "char", "str", "f16", "f32", "f64", "f128"}
    | {sign + size for sign in "iu" for size in ("8", "16", "32", "64", "128", "size")}
)

# None is `pub`; otherwise, the `mod` within which the thing may be named.
Visibility = DefId | None


def is_accessible(visibility: Visibility, place: DefId) -> bool:
    """Whether code in `place`, which is any definition, may name a thing of this visibility."""
    return visibility is None or place.is_within(visibility)


def is_at_least(visibility: Visibility, other: Visibility) -> bool:
    return visibility is None or (other is not None and other.is_within(visibility))


def narrower(first: Visibility, second: Visibility) -> Visibility:
    return second if is_at_least(first, second) else first


def enclosing_mod(definition: DefId) -> DefId:
    """The nearest `mod` or crate root, which is `definition` itself if it is one."""
    while definition.kind is not DefKind.MOD:
        definition = definition.container
    return definition


_DESCRIPTIONS = {
    DefKind.MOD: "module",
    DefKind.FN: "function",
    DefKind.CONST: "constant",
    DefKind.ASSOC_TYPE: "associated type",
    DefKind.ASSOC_FN: "associated function",
    DefKind.ASSOC_CONST: "associated constant",
    DefKind.TYPE_PARAM: "type parameter",
    DefKind.CONST_PARAM: "const parameter",
    DefKind.LIFETIME_PARAM: "lifetime parameter",
}


def describe(res: Res) -> str:
    """The kind of thing, as messages word it."""
    if isinstance(res, Builtin):
        return res.kind.value
    if res.parent is None:
        return "crate"
    if res.kind is DefKind.CTOR:
        return f"{describe(res.parent)} constructor"
    return _DESCRIPTIONS.get(res.kind) or res.kind.name.lower().replace("_", " ")
