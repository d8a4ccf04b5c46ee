"""The type of each definition, and the signature of each function.

Invariant: only a closure's type reads a body, so editing a body leaves its users checked.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.query import Db, on_cycle, peek, provides
from limonite.query.engine import report_cycle
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.term import Binder, Term
from limonite.typeck.lower import errors
from limonite.typeck.lower.consts import lower_const
from limonite.typeck.lower.context import Lowering
from limonite.typeck.lower.types import check_variadic_abi, lower_signature, lower_type
from limonite.typeck.results import typeck

_CONST_NODES = (hir.ConstParam, hir.ConstLiteral, hir.AnonConst)


@provides(queries.type_of)
def _type_of(db: Db, definition: DefId) -> t.Ty:
    kind = definition.kind
    if kind is DefKind.CONST_PARAM:
        param = hir_queries.generic_param(db, definition)
        assert param is not None and param.ty is not None
        return lower_type(Lowering(db, definition.container), param.ty)
    if kind is DefKind.CLOSURE:
        nested = typeck(db, hir_queries.body_owner(definition)).nested_types
        return nested.get(definition, t.ERROR_TYPE)
    identity = queries.generics_of(db, definition).identity
    if kind is DefKind.CTOR:
        if hir_queries.variant(db, definition).shape is hir.VariantShape.TUPLE:
            return t.FnDef(definition, identity)
        return queries.type_of(db, definition.container)
    if kind is DefKind.VARIANT:
        return queries.type_of(db, definition.container)
    if kind is DefKind.INLINE_CONST:
        assert isinstance(identity[-1], t.Ty)
        return identity[-1]
    item = hir_queries.definition(db, definition)
    match item:
        case hir.FnItem():
            return t.FnDef(definition, identity)
        case hir.AdtItem():
            return t.Adt(definition, identity)
        case hir.FieldDef() | hir.ConstItem() | hir.StaticItem():
            return lower_type(Lowering(db, definition), item.ty)
        case hir.ImplItem():
            return lower_type(Lowering(db, definition), item.self_ty)
        case hir.TypeItem() if kind is DefKind.FOREIGN_TYPE:
            return t.Foreign(definition)
        case hir.TypeItem():
            return (
                t.ERROR_TYPE if item.ty is None else lower_type(Lowering(db, definition), item.ty)
            )
        case hir.OpaqueItem():
            return t.Opaque(definition, identity)
        case hir.AnonConstItem():
            return _anonymous_constant_type(db, item)
    raise AssertionError(f"{definition} has no type")


@on_cycle(queries.type_of)
def _type_in_terms_of_itself(db: Db, definition: DefId) -> t.Ty:
    if definition.kind is DefKind.TYPE_ALIAS:
        db.emit(errors.recursive_alias(hir_queries.item_as(db, definition, hir.TypeItem)))
    else:
        report_cycle(db, queries.type_of, definition)
    return t.ERROR_TYPE


def _anonymous_constant_type(db: Db, item: hir.AnonConstItem) -> t.Ty:
    constant = item.def_id
    match item.role:
        case hir.AnonConstRole.ARRAY_LENGTH | hir.AnonConstRole.REPEAT_COUNT:
            return t.USIZE
        case hir.AnonConstRole.DISCRIMINANT:
            return queries.adt_def(db, constant.container.container).repr.int_type or t.ISIZE
        case hir.AnonConstRole.PARAM_DEFAULT:
            return queries.type_of(db, constant.container)
    if item.ty is not None:
        return lower_type(Lowering(db, constant), item.ty)
    # Lowering the path around a generic argument feeds its type; here that path had an error.
    return t.ERROR_TYPE


def has_known_type(db: Db, constant: DefId) -> bool:
    """Whether an anonymous constant's type is settled, so that its body can be checked."""
    role = hir_queries.item_as(db, constant, hir.AnonConstItem).role
    if role is hir.AnonConstRole.GENERIC_ARG:
        return peek(db, queries.type_of, constant) is not None
    return True


@provides(queries.param_default)
def _param_default(db: Db, parameter: DefId) -> Term:
    param = hir_queries.generic_param(db, parameter)
    assert param is not None and param.default is not None
    cx = Lowering(db, parameter.container)
    default = param.default
    if parameter.kind is DefKind.TYPE_PARAM:
        return t.ERROR_TYPE if isinstance(default, _CONST_NODES) else lower_type(cx, default)
    if isinstance(default, _CONST_NODES):
        return lower_const(cx, default, queries.type_of(db, parameter))
    return t.ERROR_CONST


@provides(queries.fn_sig)
def _fn_sig(db: Db, function: DefId) -> Binder[t.FnSig]:
    if function.kind is DefKind.CTOR:
        return _constructor_signature(db, function)
    item = hir_queries.item_as(db, function, hir.FnItem)
    late_bound = queries.generics_of(db, function).late_bound
    cx = Lowering(db, function)
    if hir_queries.is_foreign(function):
        check_variadic_abi(cx, item.decl, item.abi, item.span)
    if not return_placeholders(db, item):
        return lower_signature(cx, item.decl, late_bound, item.unsafe, item.abi)
    db.sink.promise_error()
    decl = replace(item.decl, output=None)
    signature = lower_signature(cx, decl, late_bound, item.unsafe, item.abi).value
    return Binder(signature.with_args((*signature.inputs, t.ERROR_TYPE)), len(late_bound))


def return_placeholders(db: Db, item: hir.FnItem) -> list[hir.InferTy]:
    """Each `_` in the return type, if it is for the function's body to say what they are."""
    output, container = item.decl.output, item.def_id.container
    if output is None or not item.has_body or item.def_id.crate in db.stored_crates:
        return []
    found = find_all(output, hir.InferTy)
    if not found or find_all(output, hir.OpaqueTy):
        return []
    if container.kind is DefKind.IMPL and queries.impl_header(db, container).trait_ref is not None:
        return []
    return found


def _constructor_signature(db: Db, constructor: DefId) -> Binder[t.FnSig]:
    fields = hir_queries.variant(db, constructor).fields
    inputs = tuple([queries.type_of(db, field.def_id) for field in fields])
    output = queries.type_of(db, constructor.container)
    assert isinstance(output, t.Adt)
    restricted = queries.adt_def(db, output.def_id).valid_range != (None, None)
    return Binder(t.FnSig(inputs, output, unsafe=restricted))
