"""Resolving a path inside an item, and checking that it names the right kind of thing.

Invariant: a path is resolved as far as names alone can take it. The segments left over are
relative to a type, and are left for type checking.
"""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, Span
from limonite.resolve import api
from limonite.resolve.api import BuiltinKind, Namespace, PathFailure
from limonite.resolve.builtin_attributes import BUILTIN_ATTRIBUTES
from limonite.resolve.late import errors, hints
from limonite.resolve.late.meaning import (
    ERROR_RES,
    ErrorRes,
    Local,
    PrimTy,
    Res,
    SelfCtor,
    SelfTyAlias,
    SelfTyParam,
)
from limonite.resolve.late.scopes import Scopes, find, lookup

# A meaning, and how many segments follow the one that has it.
Partial = tuple[Res, int]

FAILED: Partial = (ERROR_RES, 0)


class Position(Struct, frozen=True, eq=False):
    """A place where a path can stand, and what it may name there."""

    namespace: Namespace
    wanted: str
    accepts: frozenset[object]  # `DefKind`s, and classes of `Res`
    codes: errors.PathCodes
    in_body: bool = False  # omitted generic arguments are inferred
    may_be_type_relative: bool = True


_TOOL_KINDS = (BuiltinKind.TOOL, BuiltinKind.TOOL_ATTRIBUTE)

_K = DefKind
_NOMINAL = frozenset({_K.STRUCT, _K.UNION, _K.TYPE_ALIAS, _K.ASSOC_TYPE, SelfTyParam, SelfTyAlias})
_TYPES = _NOMINAL | {_K.ENUM, _K.TRAIT, _K.TRAIT_ALIAS, _K.TYPE_PARAM, _K.FOREIGN_TYPE, PrimTy}
_CONSTRUCTORS = frozenset({_K.CTOR, SelfCtor})
_CONSTANTS = _CONSTRUCTORS | {_K.CONST, _K.ASSOC_CONST}
_VALUES = _CONSTANTS | {_K.STATIC, _K.FN, _K.ASSOC_FN, _K.CONST_PARAM, Local}

TYPE = Position(Namespace.TYPE, "type", _TYPES, errors.OF_TYPE)
TRAIT = Position(Namespace.TYPE, "trait", frozenset({_K.TRAIT}), errors.OF_TRAIT, False, False)
BOUND = Position(
    Namespace.TYPE, "trait", frozenset({_K.TRAIT, _K.TRAIT_ALIAS}), errors.OF_TRAIT, False, False
)
VALUE = Position(Namespace.VALUE, "value", _VALUES, errors.OF_VALUE, True)
CALLEE = Position(Namespace.VALUE, "function", _VALUES, errors.OF_VALUE, True)
STRUCT = Position(
    Namespace.TYPE, "struct, variant or union", _NOMINAL | {_K.VARIANT}, errors.OF_STRUCT, True
)
PATTERN = Position(
    Namespace.VALUE, "unit struct, unit variant or constant", _CONSTANTS, errors.OF_PATTERN, True
)
TUPLE_STRUCT = Position(
    Namespace.VALUE, "tuple struct or tuple variant", _CONSTRUCTORS, errors.OF_PATTERN, True
)
CAPTURED_TYPE = Position(
    Namespace.TYPE, "generic parameter", frozenset({_K.TYPE_PARAM, SelfTyParam}), errors.OF_CAPTURE
)
CAPTURED_CONST = Position(
    Namespace.VALUE, "generic parameter", frozenset({_K.CONST_PARAM}), errors.OF_CAPTURE
)
_MODULE_OR_TYPE = Position(Namespace.TYPE, "module or type", _TYPES | {_K.MOD}, errors.OF_PREFIX)
_TRAIT_ITEM = {
    Namespace.TYPE: Position(
        Namespace.TYPE,
        "associated type",
        frozenset({_K.ASSOC_TYPE}),
        errors.OF_TRAIT_ITEM,
        False,
        False,
    ),
    Namespace.VALUE: Position(
        Namespace.VALUE,
        "method or associated constant",
        frozenset({_K.ASSOC_FN, _K.ASSOC_CONST}),
        errors.OF_TRAIT_ITEM,
        may_be_type_relative=False,
    ),
}


def resolve(
    scopes: Scopes, idents: Sequence[Ident], is_global: bool, position: Position, span: Span
) -> Partial:
    found = try_resolve(scopes, idents, is_global, position.namespace)
    if type(found) is tuple:
        res, unresolved = found
        if unresolved:
            if position.may_be_type_relative:
                return found
        elif (res.kind if type(res) is DefId else type(res)) in position.accepts:
            return found
        if type(res) is ErrorRes:
            return FAILED
    scopes.emit(_explain(scopes, idents, is_global, position, span, found))
    return FAILED


def resolve_qualified(
    scopes: Scopes,
    idents: Sequence[Ident],
    is_global: bool,
    trait_length: int,
    position: Position,
    span: Span,
) -> Partial:
    """For `<T as Trait>::Item::rest`, whose first `trait_length` segments name the trait."""
    trait_span = idents[0].span.to(idents[trait_length - 1].span)
    if resolve(scopes, idents[:trait_length], is_global, TRAIT, trait_span) is FAILED:
        return FAILED
    rest = len(idents) - trait_length - 1
    wanted = _TRAIT_ITEM[Namespace.TYPE if rest else position.namespace]
    found = resolve(scopes, idents[: trait_length + 1], is_global, wanted, span)
    res = found[0]
    if isinstance(res, DefId) and not rest and res.kind not in position.accepts:
        scopes.emit(wrong_kind(idents, position, span, res))
        return FAILED
    return found if found is FAILED else (res, rest)


def try_resolve(
    scopes: Scopes, idents: Sequence[Ident], is_global: bool, namespace: Namespace
) -> Partial | PathFailure:
    """Does not report a name that is missing, or of the wrong kind."""
    if not is_global:
        rest = len(idents) - 1
        res = lookup(scopes, idents[0], Namespace.TYPE if rest else namespace)
        if res is not None:
            return FAILED if res is ERROR_RES else (res, rest)
    found = api.resolve_path(scopes.resolver, scopes.module, idents, namespace, is_global)
    if isinstance(found, PathFailure):
        return found
    if isinstance(found.res, api.Builtin) and found.res.kind in _TOOL_KINDS:
        return PathFailure(-1, None, errors.tool_in_code(idents[0], namespace is Namespace.TYPE))
    return _meaning(found.res), found.unresolved


def peek(scopes: Scopes, ident: Ident, namespace: Namespace, quiet: bool = True) -> Res | None:
    """What a lone name would mean, usable here or not. Unless `quiet`, it reports ambiguity."""
    found = find(scopes, ident, namespace)
    if found is not None:
        return found[0]
    if ident.name in ("self", "Self", "super", "crate", "$crate"):
        return None
    res = api.lookup_lexical(scopes.resolver, scopes.module, ident, namespace, quiet=quiet)
    return None if res is None else _meaning(res)


def _meaning(res: api.Res) -> Res:
    if isinstance(res, DefId):
        return res
    return PrimTy(res.name) if res.kind is BuiltinKind.PRIMITIVE else ERROR_RES


def describe(res: Res) -> str:
    match res:
        case DefId():
            return api.describe(res)
        case Local():
            return "local variable"
        case PrimTy():
            return "built-in type"
        case SelfCtor():
            return "self constructor"
        case _:
            return "self type"


def wrong_kind(idents: Sequence[Ident], position: Position, span: Span, res: Res) -> Diagnostic:
    text = "::".join([ident.name for ident in idents])
    error = errors.wrong_kind(position.codes.wrong_kind, span, position.wanted, describe(res), text)
    return hints.for_wrong_kind(res, position.namespace, span, error)


def _explain(
    scopes: Scopes,
    idents: Sequence[Ident],
    is_global: bool,
    position: Position,
    span: Span,
    found: Partial | PathFailure,
) -> Diagnostic:
    last = idents[-1]
    if len(idents) == 1 and last.name == "self" and position.namespace is Namespace.VALUE:
        if isinstance(found, PathFailure):
            return hints.for_missing_self(scopes, errors.no_self_value(span))
    if len(idents) == 1 and last.name == "Self" and position.namespace is Namespace.TYPE:
        if isinstance(found, PathFailure) or not position.may_be_type_relative:
            return errors.no_self_type(span, position.wanted)
    if last.name in ("super", "crate"):
        found = try_resolve(scopes, idents, is_global, Namespace.TYPE)
    if isinstance(found, PathFailure):
        if found.index < len(idents) - 1 or last.name in ("super", "crate"):
            ident = idents[found.index]
            return _with_help(scopes, found, ident, _MODULE_OR_TYPE, found.diagnostic)
    elif not found[1]:
        return wrong_kind(idents, position, span, found[0])
    other = Namespace.TYPE if position.namespace is Namespace.VALUE else Namespace.VALUE
    for namespace in (other, Namespace.MACRO):
        if (res := _in_namespace(scopes, idents, is_global, namespace)) is not None:
            return wrong_kind(idents, position, span, res)
    place = "::".join([ident.name for ident in idents[:-1]])
    missing = errors.not_found(position.codes.missing, last, position.wanted, place)
    if not place and last.name in BUILTIN_ATTRIBUTES:
        missing.code = position.codes.wrong_kind
        missing.note(f"`{last.name}` is only the name of a built-in attribute")
    if len(idents) == 1 and hints.for_missing_name(scopes, last, position.namespace, missing):
        return missing
    if isinstance(found, PathFailure):
        return _with_help(scopes, found, last, position, missing)
    return missing


def _with_help(
    scopes: Scopes, failure: PathFailure, ident: Ident, position: Position, error: Diagnostic
) -> Diagnostic:
    def accepts(candidate: api.Res) -> bool:
        res = _meaning(candidate)
        return (res.kind if isinstance(res, DefId) else type(res)) in position.accepts

    namespace = position.namespace
    nearby = hints.names_in_ribs(scopes, namespace)
    return api.add_help(
        scopes.resolver, scopes.module, failure, ident, namespace, accepts, error, nearby
    )


def _in_namespace(
    scopes: Scopes, idents: Sequence[Ident], is_global: bool, namespace: Namespace
) -> Res | None:
    if len(idents) == 1 and not is_global:
        res = peek(scopes, idents[0], namespace)
    else:
        found = try_resolve(scopes, idents, is_global, namespace)
        res = None if isinstance(found, PathFailure) or found[1] else found[0]
    return None if isinstance(res, ErrorRes) else res
