"""Which types can cross between Rust and Python, and in which direction.

Invariant: what Python would see as another value, or Rust could misuse, does not cross. Types
here are normalised, and their regions erased.
"""

from __future__ import annotations

from msgspec import Struct
from msgspec.structs import replace

from limonite.show.spelling import spell
from limonite.surface import nodes
from limonite.surface.context import CannotCross, Context
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst

# The library's types that convert, by where they are defined.
_LEAVES: dict[str, nodes.Type] = {
    "alloc::string::String": nodes.Text(True),
    "std::path::PathBuf": nodes.FilePath(True),
    "std::path::Path": nodes.FilePath(False),
}
_COLLECTIONS = (
    "alloc::vec::Vec",
    "alloc::collections::vec_deque::VecDeque",
    "alloc::collections::btree::set::BTreeSet",
    "std::collections::hash::set::HashSet",
)
_MAPPINGS = ("alloc::collections::btree::map::BTreeMap", "std::collections::hash::map::HashMap")
OWNING_POINTERS = ("alloc::boxed::Box", "alloc::rc::Rc", "alloc::sync::Arc")
_COW = "alloc::borrow::Cow"
_OPTION = "core::option::Option"
RESULT = "core::result::Result"


class Way(Struct, frozen=True):
    """Where a type stands."""

    is_inward: bool  # from Python to Rust
    may_borrow: bool = True  # whether a reference lasts long enough
    is_lent: bool = False  # the original stays where it is, so an object's value is cloned
    is_key: bool = False  # Python will hash it


INWARD = Way(True)
KEPT = Way(True, may_borrow=False)
OUTWARD = Way(False)
SHOWN = Way(False, is_lent=True)


def library_path(cx: Context, ty: t.Ty) -> str | None:
    if type(ty) is t.Adt and ty.def_id.crate in cx.db.stored_crates:
        return f"{ty.def_id}"
    return None


def type_arguments(ty: t.Ty) -> list[t.Ty]:
    return [each for each in ty.args if isinstance(each, t.Ty)]


def refusal(cx: Context, ty: t.Ty, why: str = "has no counterpart in Python") -> CannotCross:
    return CannotCross(f"`{spell(cx.db, ty)}` {why}")


def crossing(cx: Context, ty: t.Ty, way: Way) -> nodes.Type:
    """Raises `CannotCross`, which names the innermost type that is in the way."""
    match ty:
        case t.Bool() | t.Char() | t.Int() | t.Float(bits=32 | 64):
            return nodes.Scalar(f"{ty}")
        case t.Str():
            return nodes.Text(False)
        case t.Tuple():
            return nodes.Tuple(tuple([crossing(cx, each, way) for each in ty.elements]))
        case t.Array() if (length := t.known_length(ty.length)) is not None:
            return nodes.Array(crossing(cx, ty.element, way), length)
        case t.Slice():
            return nodes.Slice(crossing(cx, ty.element, way))
        case t.Ref() if way.is_inward:
            return _borrowed(cx, ty, way)
        case t.Ref(mutable=True):
            raise refusal(cx, ty, "would be copied, and changes to it lost")
        case t.Ref():
            return nodes.Reference(crossing(cx, ty.pointee, replace(way, is_lent=True)))
        case t.Adt() if ty.def_id.crate in cx.db.stored_crates:
            return _of_library(cx, ty, way)
        case t.Adt():
            return _of_user(cx, ty, way)
    raise refusal(cx, ty)


def class_type(cx: Context, ty: t.Ty) -> nodes.Instance | nodes.Choice | None:
    number = cx.class_numbers.get(ty.def_id) if type(ty) is t.Adt else None
    if number is None:
        return None
    return nodes.Choice(number) if cx.classes[number].is_choice else nodes.Instance(number)


def _of_user(cx: Context, ty: t.Adt, way: Way) -> nodes.Type:
    found = class_type(cx, ty)
    if found is None:
        raise refusal(cx, ty, why_no_class(cx, ty))
    facts = cx.classes[found.number]
    if way.is_lent and not (facts.is_clone or facts.is_choice):
        raise refusal(cx, ty, "would have to be copied here, and is not `Clone`")
    if way.is_lent and way.is_inward and not facts.is_freeze:  # as through a `Cell`
        raise refusal(cx, ty, "would be copied, and changes to it lost")
    if way.is_key and not way.is_inward and not (facts.is_hashable or facts.is_choice):
        raise refusal(cx, ty, "is a key here, and has `PartialEq` but not `Hash`")
    return found


def why_no_class(cx: Context, ty: t.Adt) -> str:
    if type_arguments(ty) or any([isinstance(each, t.Const) for each in ty.args]):
        return "is generic"
    if ty.args:
        return "has a lifetime, and Python could keep it for longer"
    if ty.def_id not in cx.paths:
        return "is not exported by the crate; `pub use` would make it a class"
    return "has no size, or is too large for an object"


def _of_library(cx: Context, ty: t.Adt, way: Way) -> nodes.Type:
    path, kind = f"{ty.def_id}", ty.def_id.name
    if path in _LEAVES:
        return _LEAVES[path]
    if path not in (*_COLLECTIONS, *_MAPPINGS, *OWNING_POINTERS, _COW, _OPTION):
        raise refusal(cx, ty)
    if not _has_usual_defaults(cx, ty):
        raise refusal(cx, ty, "has a hasher or an allocator of its own")
    first, *rest = type_arguments(ty)
    if path == _OPTION:
        item = crossing(cx, first, way)
        if _may_be_none(item):
            raise refusal(cx, ty, "has two values that would both be `None`")
        return nodes.Optional(item)
    if path in _MAPPINGS:
        if way.is_key and not way.is_inward:
            raise refusal(cx, ty, "is a key here, and Python cannot hash a `dict`")
        key = crossing(cx, first, replace(way, is_key=True))
        return nodes.Mapping(kind, key, crossing(cx, rest[0], way))
    if path in _COLLECTIONS:
        inner = replace(way, is_key=True) if kind.endswith("Set") else way
        return nodes.Collection(kind, crossing(cx, first, inner))
    target = crossing(cx, first, way)
    if _holds_objects(target) and (kind != "Box" or isinstance(target, nodes.Slice)):
        raise refusal(cx, ty, "would be copied, and no longer shared")
    return nodes.Pointer(kind, target)


def _has_usual_defaults(cx: Context, ty: t.Adt) -> bool:
    for parameter, arg in zip(queries.generics_of(cx.db, ty.def_id).params, ty.args):
        if parameter.has_default:
            default = subst(queries.param_default(cx.db, parameter.def_id), ty.args)
            if erase_regions(default) is not arg:
                return False
    return True


def _may_be_none(type: nodes.Type) -> bool:
    while isinstance(type, nodes.Pointer | nodes.Reference):
        type = type.target
    return isinstance(type, nodes.Optional) or type == nodes.UNIT


def _holds_objects(type: nodes.Type) -> bool:
    return any([isinstance(each, nodes.Instance) for each in nodes.within(type)])


def _borrowed(cx: Context, ty: t.Ref, way: Way) -> nodes.Reference:
    if not way.may_borrow:
        raise refusal(cx, ty, "could outlive the Python object that it borrows")
    target = ty.pointee
    if isinstance(whole := class_type(cx, target), nodes.Instance):
        return nodes.Reference(whole, ty.mutable)
    if type(target) is t.Slice:
        if isinstance(each := class_type(cx, target.element), nodes.Instance):
            return nodes.Reference(nodes.Slice(each), ty.mutable)
    elif library_path(cx, target) == "alloc::vec::Vec" and not ty.mutable:
        if isinstance(each := class_type(cx, type_arguments(target)[0]), nodes.Instance):
            return nodes.Reference(nodes.Collection("Vec", each))
    found = crossing(cx, target, replace(way, is_lent=True))
    if ty.mutable and not (isinstance(found, nodes.Slice) and nodes.is_buffer_element(found.item)):
        raise refusal(cx, ty, "would be copied, and changes to it lost")
    return nodes.Reference(found, ty.mutable)


def as_list_to_change(cx: Context, ty: t.Ty) -> nodes.Reference | None:
    """A parameter such as `&mut Vec<String>`, whose list gets its items back after the call."""
    if type(ty) is not t.Ref or not ty.mutable:
        return None
    if type(ty.pointee) is t.Slice:
        if isinstance(class_type(cx, ty.pointee.element), nodes.Instance):
            return None
    elif library_path(cx, ty.pointee) != "alloc::vec::Vec":
        return None
    target = crossing(cx, ty.pointee, KEPT)
    if _holds_objects(target):
        raise refusal(cx, ty, "would be copied, and changes to it lost")
    crossing(cx, ty.pointee, SHOWN)
    return nodes.Reference(target, True)
