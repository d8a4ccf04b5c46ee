"""From a checked library crate to its `Surface`.

Invariant: each public name is a member of its module, even if only to say why it is left out.
"""

from __future__ import annotations

from pathlib import Path

import msgspec
from msgspec.structs import replace

from limonite.base.ids import DefId, DefKind, crate_name, crate_root
from limonite.crates.api import all_crates, crate_info
from limonite.expand.files import Inputs
from limonite.resolve.api import ExpandedCrate
from limonite.surface import classes, functions, nodes, types
from limonite.surface.context import Context
from limonite.surface.names import PythonNames, public_names, public_paths, raw
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.describe import describing

_ADTS = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)
_VALUES = (DefKind.FN, DefKind.CONST, DefKind.STATIC)
_KINDS_LEFT_OUT = {DefKind.TRAIT: "a trait", DefKind.MACRO: "a macro", DefKind.VARIANT: "a variant"}

Member = nodes.Function | nodes.ClassName | nodes.ModuleName | nodes.LeftOut


def surface_json(expanded: ExpandedCrate) -> bytes:
    with describing(expanded.resolver.db):
        return msgspec.json.encode(_read_surface(expanded))


def _read_surface(expanded: ExpandedCrate) -> nodes.Surface:
    resolver = expanded.resolver
    db, root = resolver.db, crate_root(resolver.crate)
    syntax = {definition: node for node, definition in resolver.definitions.items()}
    cx = Context(db, resolver, syntax, public_paths(resolver, db.local_crate))
    listed = {each: _python_names(cx, each) for each in cx.paths if each.kind is DefKind.MOD}

    modules = {root: nodes.Module("", cx.doc(root))}
    own_classes = []
    for module, names in listed.items():  # each comes after the one that leads to it
        place = modules[module].name
        for name, written, definition in names:
            if cx.paths.get(definition) != (*cx.paths[module], written):
                continue
            if definition.kind is DefKind.MOD:
                modules[definition] = nodes.Module(f"{place}.{name}", cx.doc(definition))
            elif definition.kind in _ADTS and not _is_shared(cx, definition.crate):
                if classes.declare(cx, definition, name, place, cx.rust_path(definition)):
                    own_classes.append(definition)
    _declare_shared_classes(cx)
    for each in own_classes:
        classes.read_members(cx, each)

    numbers = {module: number for number, module in enumerate(modules)}
    read: dict[DefId, Member] = {}
    for module, names in listed.items():
        for name, _, definition in names:
            if definition not in read:
                read[definition] = _member(cx, definition, name, numbers)
            modules[module].members.append(replace(read[definition], name=name))

    inputs = db.state(Inputs)
    files = [*[each.path for each in inputs.sources if each.path], *inputs.other_files]
    return nodes.Surface(
        list(modules.values()),
        cx.classes,
        {written: each.kind is DefKind.TRAIT for _, written, each in listed[root]},
        [bytes(Path(each).absolute()) for each in files],  # a `..` may follow a symbolic link
        list(inputs.variables),
    )


def _python_names(cx: Context, module: DefId) -> list[tuple[str, str, DefId]]:
    """Each with its Rust name."""
    names = PythonNames("__getattr__")
    found = public_names(cx.resolver, module)
    return [(names.claim(written), written, definition) for written, definition in found]


def _is_shared(cx: Context, crate: str) -> bool:
    return crate != cx.db.local_crate and (nodes.SHARED_CFG, None) in crate_info(cx.db, crate).cfg


def _declare_shared_classes(cx: Context) -> None:
    for crate in [each for each in all_crates(cx.db) if _is_shared(cx, each)]:
        home = crate_name(crate)
        for definition, path in public_paths(cx.resolver, crate).items():
            if definition.kind in _ADTS and definition.crate == crate:
                written = "::".join(map(raw, [home, *path]))
                if made := classes.declare(cx, definition, path[-1], "", written):
                    made.home = home


def _member(cx: Context, definition: DefId, name: str, modules: dict[DefId, int]) -> Member:
    if definition.crate in cx.db.stored_crates:
        return nodes.LeftOut(name, "it belongs to Rust's standard library")
    if definition in modules:
        return nodes.ModuleName(name, modules[definition])
    if definition.kind in _VALUES:
        return functions.read_value(cx, definition, name, cx.rust_path(definition))
    if definition.kind not in (*_ADTS, DefKind.TYPE_ALIAS):
        return nodes.LeftOut(name, f"it is {_KINDS_LEFT_OUT.get(definition.kind, 'not a value')}")
    ty = queries.type_of(cx.db, definition)
    if (found := types.class_type(cx, ty)) is not None:
        return nodes.ClassName(name, found.number)
    why = "is not a class"
    if type(ty) is t.Adt and types.library_path(cx, ty) is None:
        why = types.why_no_class(cx, ty)
    return nodes.LeftOut(name, f"{types.refusal(cx, ty, why)}")
