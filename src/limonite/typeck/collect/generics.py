"""Which generic parameters a definition has.

Invariant: this lowers no signature, so lowering can ask for any definition's generics.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir import visit
from limonite.query import Db, provides
from limonite.ty import queries
from limonite.ty.generics import NO_GENERICS, GenericParam, Generics, ParamKind
from limonite.typeck.collect.late_bound import late_bound_lifetimes

_PARAM_KINDS = {
    DefKind.LIFETIME_PARAM: ParamKind.LIFETIME,
    DefKind.TYPE_PARAM: ParamKind.TYPE,
    DefKind.CONST_PARAM: ParamKind.CONST,
}
_ASSOCIATED = (DefKind.ASSOC_FN, DefKind.ASSOC_CONST, DefKind.ASSOC_TYPE)
_PARTS_OF_A_TYPE = (DefKind.FIELD, DefKind.VARIANT, DefKind.CTOR)
_CLOSURE_PARTS = ("<kind>", "<signature>", "<captures>")
_ASYNC_CLOSURE_PARTS = (*_CLOSURE_PARTS, "<captures by reference>")
_COROUTINE_PARTS = ("<kind>", "<resume>", "<yield>", "<return>", "<captures>")


@provides(queries.generics_of)
def _generics_of(db: Db, definition: DefId) -> Generics:
    kind = definition.kind
    if kind in _PARTS_OF_A_TYPE:
        return _extend(db, definition.container, [])
    if kind is DefKind.CLOSURE:
        return _with_parts(db, definition, _closure_parts(hir_queries.closure(db, definition)))
    if kind is DefKind.INLINE_CONST:
        return _with_parts(db, definition, ("<type>",))
    if kind is DefKind.ANON_CONST:
        return _anonymous_constant(db, definition)
    if kind is DefKind.OPAQUE_TYPE:
        return _opaque(db, definition)
    return _written(db, definition)


def _extend(
    db: Db, parent: DefId | None, own: list[GenericParam], late_bound: tuple[DefId, ...] = ()
) -> Generics:
    inherited = NO_GENERICS if parent is None else queries.generics_of(db, parent)
    params = (*inherited.params, *own)
    identity = (*inherited.identity, *[param.as_term() for param in own])
    has_self = bool(params) and params[0].name == "Self"
    return Generics(parent, len(inherited.params), params, identity, has_self, late_bound)


def _count(db: Db, parent: DefId | None) -> int:
    return 0 if parent is None else len(queries.generics_of(db, parent).params)


def _written(db: Db, definition: DefId) -> Generics:
    item = hir_queries.definition(db, definition)
    if not isinstance(item, hir.GenericDefinition):
        return NO_GENERICS
    parent = definition.container if definition.kind in _ASSOCIATED else None
    first = _count(db, parent)
    late_bound = late_bound_lifetimes(db, item) if isinstance(item, hir.FnItem) else ()
    own = []
    if isinstance(item, hir.TraitItem):
        own.append(GenericParam("Self", definition, 0, ParamKind.TYPE))
    early = [param for param in item.generics.params if param.def_id not in late_bound]
    early.sort(key=lambda param: param.def_id.kind is not DefKind.LIFETIME_PARAM)
    for param in early:
        kind = _PARAM_KINDS[param.def_id.kind]
        own.append(
            GenericParam(
                param.def_id.name,
                param.def_id,
                first + len(own),
                kind,
                has_default=param.default is not None,
                synthetic=param.synthetic and kind is ParamKind.TYPE,
                may_dangle=param.may_dangle,
            )
        )
    return _extend(db, parent, own, late_bound)


def _closure_parts(closure: hir.Closure) -> tuple[str, ...]:
    if closure.is_coroutine:
        return _COROUTINE_PARTS
    return _CLOSURE_PARTS if closure.kind is hir.ClosureKind.CLOSURE else _ASYNC_CLOSURE_PARTS


def _with_parts(db: Db, definition: DefId, names: tuple[str, ...]) -> Generics:
    owner = hir_queries.body_owner(definition)
    first = _count(db, owner)
    own = [
        GenericParam(name, definition, first + position, ParamKind.TYPE, synthetic=True)
        for position, name in enumerate(names)
    ]
    return _extend(db, owner, own)


def _opaque(db: Db, opaque: DefId) -> Generics:
    parent = opaque.container
    inherited = {param.def_id for param in queries.generics_of(db, parent).params}
    captured = hir_queries.item_as(db, opaque, hir.OpaqueItem).lifetimes
    late = [lifetime for lifetime in captured if lifetime not in inherited]
    first = _count(db, parent)
    own = [
        GenericParam(lifetime.name, lifetime, first + position, ParamKind.LIFETIME)
        for position, lifetime in enumerate(late)
    ]
    return _extend(db, parent, own)


def _anonymous_constant(db: Db, constant: DefId) -> Generics:
    """Most may not name a parameter. Those that may, and do not, are evaluated just once."""
    role = hir_queries.item_as(db, constant, hir.AnonConstItem).role
    if role is hir.AnonConstRole.REPEAT_COUNT:
        body = hir_queries.body(db, constant)
        paths = visit.find_all(body, hir.Path)
        if visit.find_all(body, hir.ConstParam) or any([_is_generic(path.res) for path in paths]):
            return _extend(db, hir_queries.body_owner(constant.container), [])
    return NO_GENERICS


def _is_generic(meaning: hir.Res) -> bool:
    if isinstance(meaning, DefId):
        return meaning.kind in _PARAM_KINDS
    return isinstance(meaning, hir.SelfTyParam | hir.SelfTyAlias | hir.SelfCtor)
