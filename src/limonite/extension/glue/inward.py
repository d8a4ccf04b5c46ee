"""From Python's objects to Rust's values.

A reader is a function `(&'h Holds, Object) -> T`. Where `T` would take a value out of its object,
the reader gives a claim to it instead, and `finished` is the code that then takes what is claimed.

Invariant: only a reader can fail, and it changes no object.
"""

from __future__ import annotations

from limonite.extension.glue.context import Glue, flag, owned_instances, pointer_path, spell
from limonite.surface import nodes

_BUILT_IN: dict[nodes.Type, str] = {
    nodes.UNIT: "rt::to_unit",
    nodes.Text(True): "rt::to_string",
    nodes.FilePath(True): "rt::to_path",
    nodes.Reference(nodes.Text(False)): "rt::to_str",
}
# By the first letter of a scalar's name: the letters of the `struct` module for its kind.
_LETTERS = {"i": "bhilqn", "u": "BHILQNc", "f": "fd", "b": "?"}
_COLLECT = "::core::iter::FromIterator::from_iter"


def reader(glue: Glue, type: nodes.Type, clones: bool = False) -> str:
    """With `clones`, objects keep their values."""
    if isinstance(type, nodes.Scalar):
        return f"rt::to_{type.name}"
    if type in _BUILT_IN:
        return _BUILT_IN[type]
    clones = clones and _moves(glue, type)

    def write() -> str:
        result = spell(glue, type, "'h") if clones else _staged(glue, type)
        body = _reading(glue, type, clones)
        return f"<'h>(holds: &'h Holds, object: Object) -> {result} {{ {body} }}"

    return glue.helper("read", (type, clones), write)


def _moves(glue: Glue, type: nodes.Type) -> bool:
    return any([not glue.classes[each.number].is_copy for each in owned_instances(type)])


def _owned(type: nodes.Type) -> nodes.Type:
    """What holds a value that has no size."""
    match type:
        case nodes.Text() | nodes.FilePath():
            return type.__class__(True)
        case nodes.Slice():
            return nodes.Collection("Vec", type.item)
    return type


def _as_vec(type: nodes.Array | nodes.Collection | nodes.Mapping) -> nodes.Collection:
    item = nodes.Tuple((type.key, type.value)) if isinstance(type, nodes.Mapping) else type.item
    return nodes.Collection("Vec", item)


def _staged(glue: Glue, type: nodes.Type) -> str:
    """The type that its reader gives."""
    if _moves(glue, type):
        match type:
            case nodes.Instance():
                return f"rt::Claim<{spell(glue, type)}>"
            case nodes.Tuple():
                return "(" + "".join([f"{_staged(glue, each)}, " for each in type.items]) + ")"
            case nodes.Array():
                return f"[{_staged(glue, type.item)}; {type.length}]"
            case nodes.Collection() | nodes.Mapping():
                return f"Vec<{_staged(glue, _as_vec(type).item)}>"
            case nodes.Optional():
                return f"Option<{_staged(glue, type.item)}>"
            case nodes.Pointer():
                return _staged(glue, type.target)
    return spell(glue, type, "'h")


def finished(glue: Glue, type: nodes.Type, staged: str) -> str:
    """`staged` is a variable, or a field of one."""
    if _moves(glue, type):
        match type:
            case nodes.Instance():
                return f"{staged}.take()"
            case nodes.Tuple():
                parts = [finished(glue, it, f"{staged}.{at}") for at, it in enumerate(type.items)]
                return "(" + "".join([f"{each}, " for each in parts]) + ")"
            case nodes.Array() | nodes.Optional():
                return f"{staged}.map(|item| {finished(glue, type.item, 'item')})"
            case nodes.Collection() | nodes.Mapping():
                item = finished(glue, _as_vec(type).item, "item")
                return f"{staged}.into_iter().map(|item| {item}).collect::<{spell(glue, type)}>()"
            case nodes.Pointer():
                return f"Box::new({finished(glue, type.target, staged)})"
    return staged


def _reading(glue: Glue, type: nodes.Type, clones: bool) -> str:
    def read(part: nodes.Type, source: str = "object") -> str:
        return f"{reader(glue, part, clones)}(holds, {source})"

    is_staged = not clones and _moves(glue, type)
    match type:
        case nodes.Tuple():
            items = [read(each, f"parts.get({at})") + ", " for at, each in enumerate(type.items)]
            return f"let parts = rt::Parts::of(object, {len(items)}); ({''.join(items)})"
        case nodes.Array():
            return f"rt::to_array({read(_as_vec(type))})"
        case nodes.Collection(kind="Vec") if nodes.is_buffer_element(type.item):
            item = reader(glue, type.item)
            return f"rt::to_numbers(holds, object, &{_element(type.item)}, {item})"
        case nodes.Collection(kind="Vec"):
            return f"rt::to_vec(holds, object, {reader(glue, type.item, clones)})"
        case nodes.Collection() | nodes.Mapping():
            source = "rt::entries(object).get()" if isinstance(type, nodes.Mapping) else "object"
            items_read = read(_as_vec(type), source)
            return items_read if is_staged else f"{_COLLECT}({items_read})"
        case nodes.Optional():
            return f"if rt::is_none(object) {{ None }} else {{ Some({read(type.item)}) }}"
        case nodes.Pointer(kind="Cow"):
            return f"::std::borrow::Cow::Owned({read(_owned(type.target))})"
        case nodes.Pointer():
            target = read(_owned(type.target))
            return target if is_staged else f"{pointer_path(type.kind)}::from({target})"
        case nodes.Instance() if is_staged:
            clone = "Some(Clone::clone)" if glue.classes[type.number].is_clone else "None"
            return f"rt::Claim::new(&CLASS{type.number}, object, {clone})"
        case nodes.Instance():
            return f"rt::cloned(&CLASS{type.number}, object)"
        case nodes.Choice():
            *others, last = glue.classes[type.number].variants
            arms = "".join([f"{at} => {each.path} {{}}, " for at, each in enumerate(others)])
            variant = f"rt::variant_of(&CLASS{type.number}, object)"
            return f"match {variant} {{ {arms}_ => {last.path} {{}} }}"
        case nodes.Reference():
            return _borrowing(glue, type)
    raise AssertionError(f"{type} has no size")


def _borrowing(glue: Glue, type: nodes.Reference) -> str:
    target, is_mutable = type.target, type.is_mutable
    match target:
        case nodes.Instance():
            place = f"rt::borrow(holds, &CLASS{target.number}, object, {flag(is_mutable)})"
            return f"&{'mut ' * is_mutable}*{place}.cast::<{spell(glue, target)}>()"
        case nodes.Slice(nodes.Instance() as item) | nodes.Collection(
            "Vec", nodes.Instance() as item
        ):
            is_exclusive = flag(is_mutable or not glue.classes[item.number].is_freeze)
            arguments = f"holds, &CLASS{item.number}, object, {is_exclusive}"
            return f"rt::gather::<{spell(glue, item)}>({arguments})"
        case nodes.Slice(item) if nodes.is_buffer_element(item):
            if is_mutable:
                return f"rt::to_mut_slice(holds, object, &{_element(item)})"
            return f"rt::to_slice(holds, object, &{_element(item)}, {reader(glue, item)})"
    source = "rt::borrow_list(holds, object)" if is_mutable else "object"
    return f"holds.keep({reader(glue, _owned(target), clones=True)}(holds, {source}))"


def _element(type: nodes.Type) -> str:
    scalar, width = (type.item, type.length) if isinstance(type, nodes.Array) else (type, 0)
    assert isinstance(scalar, nodes.Scalar)
    name = scalar.name
    facts = f'name: "{name}", letters: b"{_LETTERS[name[0]]}", size: size_of::<{name}>()'
    return f"const {{ rt::Element {{ {facts}, width: {width} }} }}"
