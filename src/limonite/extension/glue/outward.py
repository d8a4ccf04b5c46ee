"""From Rust's values to Python's objects.

Invariant: each function here gives an expression of type `Owned`, which uses its operand once.
With `is_key` the object can be hashed: a list is a tuple, and a set is frozen.
"""

from __future__ import annotations

from collections.abc import Callable

from limonite.extension.glue.context import Glue, owned_instances, spell
from limonite.surface import nodes

_BYTE = nodes.Scalar("u8")
_UNREACHABLE = "_ => ::core::hint::unreachable_unchecked()"

_Convert = Callable[[Glue, nodes.Type, str, bool], str]


def given(glue: Glue, type: nodes.Type, value: str, is_key: bool = False) -> str:
    """Of a value that is Python's to keep."""
    if not owned_instances(type):
        return shown(glue, type, f"&{value}", is_key)
    if isinstance(type, nodes.Instance):
        return f"rt::wrap(&CLASS{type.number}, {value})"
    if isinstance(type, nodes.Pointer):
        return given(glue, type.target, f"(*{value})", is_key)

    def write() -> str:
        return f"(value: {spell(glue, type)}) -> Owned {{ {_compound(glue, type, is_key, given)} }}"

    return f"{glue.helper('give', (type, is_key), write)}({value})"


def shown(glue: Glue, type: nodes.Type, reference: str, is_key: bool = False) -> str:
    """Of a copy of what `reference` points to."""
    match type:
        case nodes.Tuple(items=()):
            return "rt::none()"
        case nodes.Scalar():
            return _scalar(type.name, reference[1:] if reference[0] == "&" else f"*{reference}")
        case nodes.Text():
            return f"rt::from_str({reference})"
        case nodes.FilePath():
            return f"rt::from_path({reference})"
        case nodes.Pointer() | nodes.Reference():
            return shown(glue, type.target, f"&**{reference}", is_key)
        case nodes.Instance():
            return (
                f"rt::wrap(&CLASS{type.number}, <{spell(glue, type)} as Clone>::clone({reference}))"
            )
        case nodes.Choice():
            return (
                f"rt::member(&CLASS{type.number}, {variant_number(glue, type.number, reference)})"
            )
        case nodes.Slice(item) | nodes.Array(item) | nodes.Collection("Vec", item):
            if item == _BYTE:
                return f"rt::from_bytes({reference})"
            type = nodes.Slice(item)

    def write() -> str:
        return (
            f"(value: &{spell(glue, type)}) -> Owned {{ {_compound(glue, type, is_key, shown)} }}"
        )

    return f"{glue.helper('show', (type, is_key), write)}({reference})"


def variant_number(glue: Glue, number: int, reference: str) -> str:
    """An expression of type `usize`, for a value of an enum."""
    enum = glue.classes[number]

    def write() -> str:
        arms = "".join([f"{each.path} {{ .. }} => {at}, " for at, each in enumerate(enum.variants)])
        return f"(value: &{enum.path}) -> usize {{ match *value {{ {arms}{_UNREACHABLE} }} }}"

    return f"{glue.helper('variant', number, write)}({reference})"


def _scalar(name: str, value: str) -> str:
    if name in ("bool", "char", "i128", "u128"):
        return f"rt::from_{name}({value})"
    return f"rt::from_{name[0]}64({value} as {name[0]}64)"


def _compound(glue: Glue, type: nodes.Type, is_key: bool, convert: _Convert) -> str:
    """A body that converts `value`. The same patterns take apart a value and a reference to one."""
    match type:
        case nodes.Tuple():
            names = [f"item{at}" for at in range(len(type.items))]
            items = [f"{convert(glue, *each, is_key)}.get()" for each in zip(type.items, names)]
            return f"let ({', '.join(names)},) = value; rt::tuple(&[{', '.join(items)}])"
        case nodes.Optional():
            item = convert(glue, type.item, "item", is_key)
            return f"match value {{ Some(item) => {item}, None => rt::none() }}"
        case nodes.Mapping():
            key, item = (
                convert(glue, type.key, "key", True),
                convert(glue, type.value, "item", False),
            )
            loop = f"for (key, item) in value {{ rt::insert(&dict, {key}, {item}) }}"
            return f"let dict = rt::dict(); {loop} dict"
    assert isinstance(type, nodes.Array | nodes.Slice | nodes.Collection)
    is_set = isinstance(type, nodes.Collection) and type.is_set
    item = convert(glue, type.item, "item", is_key or is_set)
    product = ("frozenset" if is_key else "set") if is_set else "tuple" if is_key else "list"
    loop = f"for item in value {{ list.push({item}) }}"
    return f"let mut list = rt::List::new(value.len()); {loop} list.{product}()"
