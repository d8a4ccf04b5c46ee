"""Structs, unions and enums as Python's classes.

Invariant: a class shows only what another crate could use of the type.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir import impls
from limonite.hir.queries import visibility
from limonite.surface import functions, nodes, types
from limonite.surface.brevity import call_is_brief, drop_is_brief
from limonite.surface.context import CannotCross, Context
from limonite.surface.names import PythonNames, raw
from limonite.traits.api import holds, is_copy, is_freeze, is_sized
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.items import AdtDef, FieldDef, VariantDef
from limonite.ty.layout.nodes import LayoutError
from limonite.ty.predicates import EMPTY_ENV, MONO_ENV, TraitRef
from limonite.ty.term import Args

_LARGEST_VALUE = 1 << 30  # Python counts an object's size in an `int`
_CLONE = "core::clone::Clone"
_EQUALITY = "core::cmp::PartialEq"
_HASH = "core::hash::Hash"
_COMPARISONS = {"eq": _EQUALITY, **dict.fromkeys(("lt", "le", "gt", "ge"), "core::cmp::PartialOrd")}
_BOOL = nodes.Scalar("bool")


def declare(cx: Context, adt: DefId, name: str, module: str, path: str) -> nodes.Class | None:
    """Gives it a number, if it can be a class. Its members may name later ones, so they wait."""
    db, ty = cx.db, t.Adt(adt, ())
    if queries.generics_of(db, adt).params or not is_sized(db, MONO_ENV, ty):
        return None
    try:
        if queries.layout_of(db, ty).size >= _LARGEST_VALUE:
            return None
    except LayoutError:
        return None
    needs_drop = queries.needs_drop(db, MONO_ENV, ty)
    found = nodes.Class(
        name,
        module,
        path,
        key=adt.key,
        doc=cx.doc(adt),
        is_choice=not needs_drop and _is_choice(queries.adt_def(db, adt)),
        is_copy=is_copy(db, MONO_ENV, ty),
        is_clone=cx.implements(ty, _CLONE),
        is_send=cx.implements(ty, "core::marker::Send"),
        is_sync=cx.implements(ty, "core::marker::Sync"),
        is_freeze=is_freeze(db, MONO_ENV, ty),
        is_hashable=cx.implements(ty, _HASH) or not cx.implements(ty, _EQUALITY),
        needs_drop=needs_drop,
        drop_is_brief=not needs_drop or drop_is_brief(db, ty),
    )
    cx.class_numbers[adt] = len(cx.classes)
    cx.classes.append(found)
    return found


def _is_choice(adt: AdtDef) -> bool:
    """Python's `Enum` keeps some names for itself."""
    plain = [
        not (each.fields or each.non_exhaustive or each.name[0] == "_" or each.name == "mro")
        for each in adt.variants
    ]
    return adt.is_enum and bool(plain) and all(plain)


def read_members(cx: Context, adt: DefId) -> None:
    made, ty = cx.classes[cx.class_numbers[adt]], t.Adt(adt, ())
    definition = queries.adt_def(cx.db, adt)
    protocols = _protocols(cx, ty, made)
    names = PythonNames(*[each.name for each in protocols])
    variant_names = [names.claim(each.name) for each in definition.variants if definition.is_enum]
    made.members = [*_associated(cx, ty, made, names), *protocols]
    if (
        made.is_clone
        and not made.is_choice
        and all([each.name != "clone" for each in made.members])
    ):
        made.members.append(_cloning(cx, ty, names.claim("clone")))
    if definition.is_enum:
        made.variants = _variants(cx, definition, variant_names, names)
    elif definition.is_union:
        fields = [each for each in definition.variants[0].fields if _is_public(cx, each.def_id)]
        reason = "reading a union's field is `unsafe`"
        made.members += [nodes.LeftOut(names.claim(each.name), reason) for each in fields]
    else:
        made.members += _struct_fields(cx, definition, made, names)
    if not made.is_choice:
        made.constructor = _constructor(cx, definition, made)


def _is_public(cx: Context, definition: DefId) -> bool:
    return visibility(cx.db, definition) is None


def _associated(
    cx: Context, ty: t.Adt, made: nodes.Class, names: PythonNames
) -> list[nodes.Function | nodes.LeftOut]:
    """Its own functions and constants, and then those of the crate's traits that it has."""
    db = cx.db
    holders: list[tuple[DefId, str, Args]] = [
        (each, f"<{made.path}>", ()) for each in impls.inherent_impls(db, ty.def_id.key)
    ]
    for trait in [each for each in cx.paths if each.kind is DefKind.TRAIT]:
        if len(queries.generics_of(db, trait).params) == 1:
            if holds(db, EMPTY_ENV, TraitRef(trait, (ty,))):
                holders.append((trait, f"<{made.path} as {cx.rust_path(trait)}>", (ty,)))
    found = []
    for holder, prefix, given in holders:
        for item in queries.associated_items(db, holder):
            if item.def_id.kind is not DefKind.ASSOC_TYPE and (
                given or _is_public(cx, item.def_id)
            ):
                name, path = names.claim(item.name), f"{prefix}::{raw(item.name)}"
                found.append(functions.read_value(cx, item.def_id, name, path, given))
    return found


def _protocols(cx: Context, ty: t.Adt, made: nodes.Class) -> list[nodes.Function | nodes.LeftOut]:
    """An `Enum` has its own `repr`, equality and hash."""
    own = types.class_type(cx, ty)
    assert own is not None
    shared, text = nodes.Reference(own), nodes.Text(True)
    found: list[nodes.Function | nodes.LeftOut] = []
    plain: list[tuple[str, str, str, nodes.Type]] = [("core::fmt::Display", "str", "display", text)]
    if not made.is_choice:
        plain.append(("core::fmt::Debug", "repr", "debug", text))
        plain.append((_HASH, "hash", "hash", nodes.Scalar("i64")))
    for trait, name, helper, result in plain:
        if cx.implements(ty, trait):
            # A hasher has loops, but those over a value that owns nothing are short.
            is_brief = trait == _HASH and made.is_copy
            path = f"rt::{helper}"
            found.append(
                nodes.Function(f"__{name}__", path, result, receiver=shared, is_brief=is_brief)
            )
    for method, trait in _COMPARISONS.items():
        if cx.implements(ty, trait) and not (made.is_choice and method == "eq"):
            found.append(_comparison(cx, ty, trait, method, shared))
    if not made.is_choice and cx.implements(ty, functions.ITERATOR):
        found.append(_next(cx, ty, own))
    if not made.is_choice and made.is_clone:
        found.append(_cloning(cx, ty, "__copy__"))
    return found


def _comparison(
    cx: Context, ty: t.Adt, trait: str, method: str, shared: nodes.Type
) -> nodes.Function:
    return nodes.Function(
        f"__{method}__",
        f"::{trait}::{method}",
        _BOOL,
        nodes.Form.COMPARISON,
        receiver=shared,
        parameters=(nodes.Parameter("other", shared),),
        is_brief=call_is_brief(cx.db, functions.trait_item(cx, trait, method), (ty, ty)),
    )


def _cloning(cx: Context, ty: t.Adt, name: str) -> nodes.Function:
    own = nodes.Instance(cx.class_numbers[ty.def_id])
    is_brief = call_is_brief(cx.db, functions.trait_item(cx, _CLONE, "clone"), (ty,))
    receiver = nodes.Reference(own)
    return nodes.Function(name, f"::{_CLONE}::clone", own, receiver=receiver, is_brief=is_brief)


def _next(cx: Context, ty: t.Adt, own: nodes.Type) -> nodes.Function | nodes.LeftOut:
    try:
        item = functions.iterator_item(cx, ty)
    except CannotCross as reason:
        return nodes.LeftOut("__next__", f"{reason}")
    method = functions.trait_item(cx, functions.ITERATOR, "next")
    return nodes.Function(
        "__next__",
        f"::{functions.ITERATOR}::next",
        item,
        nodes.Form.NEXT,
        receiver=nodes.Reference(own, True),
        is_brief=call_is_brief(cx.db, method, (ty,)),
    )


def _struct_fields(
    cx: Context, adt: AdtDef, made: nodes.Class, names: PythonNames
) -> list[nodes.Field | nodes.LeftOut]:
    written = adt.variants[0].fields
    public = [each for each in written if _is_public(cx, each.def_id)]
    found = [_field(cx, adt, each, names.claim(each.name)) for each in public]
    if len(public) == len(written):
        made.positional = tuple([each.name for each in found])
    return found


def _field(cx: Context, adt: AdtDef, field: FieldDef, name: str) -> nodes.Field | nodes.LeftOut:
    ty = functions.normal(cx, queries.type_of(cx.db, field.def_id))
    is_packed = adt.repr.pack is not None
    if is_packed and not is_copy(cx.db, MONO_ENV, ty):
        return nodes.LeftOut(name, "it is packed, and not `Copy`")
    in_place = None if adt.is_enum or is_packed else types.class_type(cx, ty)
    try:
        shown = in_place or types.crossing(cx, ty, types.SHOWN)
    except CannotCross as reason:
        return nodes.LeftOut(name, f"{reason}")
    try:
        is_settable = not adt.is_enum and bool(types.crossing(cx, ty, types.KEPT))
    except CannotCross:
        is_settable = False
    return nodes.Field(name, raw(field.name), shown, is_settable, is_packed, cx.doc(field.def_id))


def _variants(
    cx: Context, adt: AdtDef, variant_names: list[str], names: PythonNames
) -> list[nodes.Variant]:
    """Variants share the attribute for a field whose name they share."""
    labels = dict.fromkeys([field.name for each in adt.variants for field in each.fields])
    attributes = {label: names.claim(label) for label in labels}
    made, found = cx.classes[cx.class_numbers[adt.def_id]], []
    values = queries.discriminants(cx.db, adt.def_id)
    for variant, name, value in zip(adt.variants, variant_names, values):
        path = f"{made.path}::{raw(variant.name)}"
        fields = tuple([_field(cx, adt, each, attributes[each.name]) for each in variant.fields])
        constructor = _literal(cx, adt, variant, name, path)
        found.append(nodes.Variant(name, path, constructor, fields, value, cx.doc(variant.def_id)))
    return found


def _constructor(cx: Context, adt: AdtDef, made: nodes.Class) -> nodes.Function | nodes.LeftOut:
    """`new`, or else the fields, or else `Default`."""
    own, ty = nodes.Instance(cx.class_numbers[adt.def_id]), t.Adt(adt.def_id, ())
    for member in [each for each in made.members if each.name == "new"]:
        if isinstance(member, nodes.LeftOut):
            return nodes.LeftOut(made.name, f"its `new` is left out, as {member.reason}")
        if isinstance(member, nodes.Function) and member.receiver is None and not member.is_value:
            if nodes.given_by(member.result) in ([own], [nodes.Pointer("Box", own), own]):
                return member
    found: nodes.Function | nodes.LeftOut = nodes.LeftOut(made.name, "no `new` returns one")
    if adt.is_enum:
        found = nodes.LeftOut(made.name, "it is an enum; call one of its variants")
    elif not adt.is_union:
        found = _literal(cx, adt, adt.variants[0], made.name, made.path)
    if isinstance(found, nodes.LeftOut) and cx.implements(ty, "core::default::Default"):
        path = f"<{made.path} as ::core::default::Default>::default"
        return nodes.Function(made.name, path, own, is_brief=False)
    return found


def _literal(
    cx: Context, adt: AdtDef, variant: VariantDef, name: str, path: str
) -> nodes.Function | nodes.LeftOut:
    fields = variant.fields
    if variant.non_exhaustive or (adt.non_exhaustive and not adt.is_enum):
        return nodes.LeftOut(name, "it is `#[non_exhaustive]`, and no `new` returns one")
    if not all([_is_public(cx, each.def_id) for each in fields]):
        return nodes.LeftOut(name, "it has a private field, and no `new` returns one")
    if len(fields) > functions.MOST_PARAMETERS:
        return nodes.LeftOut(name, f"it has more than {functions.MOST_PARAMETERS} fields")
    try:
        written = [(each.name, queries.type_of(cx.db, each.def_id)) for each in fields]
        taken = functions.parameters(cx, written)
    except CannotCross as reason:
        return nodes.LeftOut(name, f"{reason}")
    own = nodes.Instance(cx.class_numbers[adt.def_id])
    labels = tuple([raw(each.name) for each in fields])
    return nodes.Function(name, path, own, nodes.Form.LITERAL, parameters=taken, labels=labels)
