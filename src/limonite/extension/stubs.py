"""The `.pyi` files that tell type checkers and editors what a module holds.

Invariant: a stub names only what the module has, and a Rust item can hide none of the names that
its annotations use.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import assert_never

from limonite.surface import nodes

_INDENT = "    "
_BYTE = nodes.Scalar("u8")
_SCALARS = {"bool": "bool", "char": "str", "f32": "float", "f64": "float"}
_HEADER = """\
import builtins as _builtins
import collections.abc as _abc
import enum as _enum
import os as _os
import pathlib as _pathlib
import typing as _typing

import _typeshed
"""
# Before Python 3.12, NumPy's arrays are not known to be buffers.
_ARRAY = """\
class _Array(_typing.Protocol):
    @_builtins.property
    def __array_interface__(self) -> _typing.Any: ...
"""
_EXCEPTIONS = {
    "RustError": ("message: str", "value: object", "file: str", "line: int"),
    "Panic": ("message: str", "file: str", "line: int"),
}


@dataclass(slots=True)
class _Stub:
    """That of one module."""

    surface: nodes.Surface
    module: nodes.Module
    in_classes: set[str]  # the names that some class of the module has

    def builtin(self, name: str) -> str:
        is_hidden = name in self.in_classes or any([it.name == name for it in self.module.members])
        return f"_builtins.{name}" if is_hidden else name

    def class_name(self, number: int) -> str:
        made = self.surface.classes[number]
        if made.module == self.module.name and made.name not in self.in_classes:
            return made.name
        return f"_module{[it.name for it in self.surface.modules].index(made.module)}.{made.name}"


def write_stubs(surface: nodes.Surface, name: str) -> dict[str, str]:
    """The text of each, by the name of its module. `name` is that of the crate's own."""
    imports = [f"import {name}{it.name} as _module{at}" for at, it in enumerate(surface.modules)]
    stubs = {}
    for module in surface.modules:
        own = [each for each in surface.classes if each.module == module.name]
        fields = [field for each in own for variant in each.variants for field in variant.fields]
        members = [member for each in own for member in (*each.members, *each.variants)]
        stub = _Stub(surface, module, {each.name for each in (*members, *fields)})
        lines = [*_doc(module.doc), _HEADER, *imports, "", _ARRAY]
        for member in module.members:
            lines += _module_member(stub, member, name)
        for exception, attributes in _EXCEPTIONS.items():
            if all([each.name != exception for each in module.members]):
                parts = [each.replace(": ", ": _builtins.") for each in attributes]
                lines += _block(f"class {exception}(_builtins.Exception):", parts)
        stubs[name + module.name] = "\n".join([*lines, ""])
    return stubs


def _doc(text: str) -> list[str]:
    """`repr` escapes all that needs it, and then the lines are parted again."""
    lines = [repr(f"{line}'\"")[1:-4].replace('"', '\\"') for line in text.split("\n")]
    return ('"""' + "\n".join(lines).replace("\\'", "'") + '"""').split("\n") if text else []


def _block(header: str, lines: list[str]) -> list[str]:
    return (
        [header, *[_INDENT + each if each else "" for each in lines]]
        if lines
        else [f"{header} ..."]
    )


def _module_member(
    stub: _Stub,
    member: nodes.Function | nodes.ClassName | nodes.ModuleName | nodes.LeftOut,
    root: str,
) -> list[str]:
    match member:
        case nodes.LeftOut():
            return []
        case nodes.Function():
            return _function(stub, member, "", "_typing.Final")
        case nodes.ModuleName():
            if stub.surface.modules[member.number].name == f"{stub.module.name}.{member.name}":
                return [f"from {root}{stub.module.name} import {member.name} as {member.name}"]
            return [f"{member.name} = _module{member.number}"]
        case nodes.ClassName():
            made = stub.surface.classes[member.number]
            if (made.module, made.name) == (stub.module.name, member.name):
                return _class(stub, member.number)
            return [f"{member.name} = {stub.class_name(member.number)}"]
        case _:
            assert_never(member)


def _function(stub: _Stub, function: nodes.Function, first: str, constant: str) -> list[str]:
    """`first` is the name of the parameter that Python supplies, if there is one."""
    result = _outcome(stub, function.result)
    if function.is_value:
        return [f"{function.name}: {constant}[{result}]", *_doc(function.doc)]
    words = [first] if first else []
    for at, parameter in enumerate(function.parameters):
        default = " = None" * (at >= function.required)
        words.append(f"{parameter.name}: {_parameter(stub, parameter.type)}{default}")
    if function.name == "__eq__":
        words[1:] = [f"other: {stub.builtin('object')}"]
    return _block(f"def {function.name}({', '.join(words)}) -> {result}:", _doc(function.doc))


def _class(stub: _Stub, number: int) -> list[str]:
    made, own = stub.surface.classes[number], stub.class_name(number)
    lines = _doc(made.doc)
    if isinstance(made.constructor, nodes.Function):
        lines += _constructor(stub, made.constructor, own)
    lines += _match_args(made.positional)
    for variant in made.variants:
        if made.is_choice:
            lines += [f"{variant.name} = {variant.discriminant}", *_doc(variant.doc)]
            continue
        inner = _doc(variant.doc) + _match_args(tuple([each.name for each in variant.fields]))
        if isinstance(variant.constructor, nodes.Function):
            inner += _constructor(stub, variant.constructor, f"{own}.{variant.name}")
        inner += [line for each in variant.fields for line in _class_member(stub, each)]
        lines += _block(f"class {variant.name}({own}):", inner)
    lines += [line for each in made.members for line in _class_member(stub, each)]
    if any([isinstance(it, nodes.Function) and it.form is nodes.Form.NEXT for it in made.members]):
        lines.append(f"def __iter__(self) -> {own}: ...")
    if made.is_choice:
        return _block(f"class {made.name}(_enum.Enum):", lines)
    return ["@_typing.final"] * (not made.variants) + _block(f"class {made.name}:", lines)


def _match_args(names: tuple[str, ...]) -> list[str]:
    return [f"__match_args__ = {names!r}"] if names else []


def _constructor(stub: _Stub, function: nodes.Function, result: str) -> list[str]:
    bare = nodes.Function("__new__", "", nodes.UNIT, parameters=function.parameters)
    return [_function(stub, bare, "_cls, /", "")[0].removesuffix("None: ...") + f"{result}: ..."]


def _class_member(stub: _Stub, member: nodes.Function | nodes.Field | nodes.LeftOut) -> list[str]:
    if isinstance(member, nodes.LeftOut):
        return []
    if isinstance(member, nodes.Function):
        is_static = member.receiver is None and not member.is_value
        lines = _function(stub, member, "" if is_static else "self", "_typing.ClassVar")
        return [f"@{stub.builtin('staticmethod')}"] * is_static + lines
    getter = f"def {member.name}(self) -> {_outward(stub, member.type)}:"
    lines = [f"@{stub.builtin('property')}", *_block(getter, _doc(member.doc))]
    if member.is_settable:
        setter = f"def {member.name}(self, value: {_inward(stub, member.type)}) -> None: ..."
        lines += [f"@{member.name}.setter", setter]
    return lines


def _parameter(stub: _Stub, type: nodes.Type | nodes.Callback) -> str:
    if not isinstance(type, nodes.Callback):
        return _inward(stub, type)
    given = ", ".join([_outward(stub, each) for each in type.parameters])
    result = stub.builtin("object") if type.result == nodes.UNIT else _inward(stub, type.result)
    return f"_abc.Callable[[{given}], {result}]"


def _outcome(stub: _Stub, outcome: nodes.Outcome) -> str:
    match outcome:
        case nodes.Never():
            return "_typing.NoReturn"
        case nodes.Receiver():
            return "_typing.Self"
        case nodes.Fallible():
            return _outcome(stub, outcome.value)
        case nodes.Iteration():
            return f"_abc.Iterator[{_outcome(stub, outcome.item)}]"
        case _:
            return _outward(stub, outcome)


def _inward(stub: _Stub, type: nodes.Type) -> str:
    match type:
        case nodes.Reference(nodes.Slice(item) | nodes.Collection(_, item), True):
            if nodes.is_written_back(type):
                return f"{stub.builtin('list')}[{_outward(stub, item)}]"
            if nodes.is_buffer_element(item):
                return "_typeshed.WriteableBuffer | _Array"
            return _inward(stub, type.target)
        case nodes.Reference() | nodes.Pointer():
            return _inward(stub, type.target)
        case nodes.FilePath():
            return f"{stub.builtin('str')} | _os.PathLike[{stub.builtin('str')}]"
        case nodes.Tuple() if type.items:
            return f"{stub.builtin('tuple')}[{', '.join([_inward(stub, it) for it in type.items])}]"
        case nodes.Array() | nodes.Slice() | nodes.Collection():
            buffers = "_typeshed.ReadableBuffer | _Array | " * nodes.is_buffer_element(type.item)
            return f"{buffers}_abc.Iterable[{_inward(stub, type.item)}]"
        case nodes.Mapping():
            key = _outward(stub, type.key, is_key=True)
            return f"_abc.Mapping[{key}, {_inward(stub, type.value)}]"
        case nodes.Optional():
            return f"{_inward(stub, type.item)} | None"
    return _outward(stub, type)


def _outward(stub: _Stub, type: nodes.Type, is_key: bool = False) -> str:
    match type:
        case nodes.Scalar():
            return stub.builtin(_SCALARS.get(type.name, "int"))
        case nodes.Text():
            return stub.builtin("str")
        case nodes.FilePath():
            return "_pathlib.Path"
        case nodes.Tuple():
            items = ", ".join([_outward(stub, each, is_key) for each in type.items])
            return f"{stub.builtin('tuple')}[{items}]" if items else "None"
        case nodes.Collection() if type.is_set:
            item = _outward(stub, type.item, is_key=True)
            return f"{stub.builtin('frozenset' if is_key else 'set')}[{item}]"
        case nodes.Array() | nodes.Slice() | nodes.Collection():
            if type.item == _BYTE and getattr(type, "kind", "Vec") == "Vec":
                return stub.builtin("bytes")
            item = _outward(stub, type.item, is_key)
            return (
                f"{stub.builtin('tuple')}[{item}, ...]"
                if is_key
                else f"{stub.builtin('list')}[{item}]"
            )
        case nodes.Mapping():
            key, value = _outward(stub, type.key, is_key=True), _outward(stub, type.value)
            return f"{stub.builtin('dict')}[{key}, {value}]"
        case nodes.Optional():
            return f"{_outward(stub, type.item, is_key)} | None"
        case nodes.Pointer() | nodes.Reference():
            return _outward(stub, type.target, is_key)
        case nodes.Instance() | nodes.Choice():
            return stub.class_name(type.number)
        case _:
            assert_never(type)
