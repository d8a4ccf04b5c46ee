"""Ribs: the nested scopes of locals, generic parameters, lifetimes and labels.

Invariant: a rib holds only what is in scope at the point that the walk has reached, so a later
`let` simply replaces an earlier one's entry. Ribs outside an item or constant stay on the stack,
so that naming what they hold is a precise error rather than an unknown name.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import ROOT, Ident, Span, SyntaxContext
from limonite.resolve import api
from limonite.resolve.api import Module, Namespace, Resolver
from limonite.resolve.late import errors
from limonite.resolve.late.meaning import ERROR_RES, Local, Res, SelfCtor, SelfTyAlias
from limonite.syntax import ast

# Ribs have two namespaces beyond those of modules.
LIFETIMES = 3
LABELS = 4

Key = tuple[int, str, SyntaxContext]


class RibKind(IntEnum):
    LOCALS = 0  # variables and labels; for a block, its items too
    BINDER = 1  # the lifetimes of a `for<..>`
    MACRO = 2  # from a macro's definition to the end of its block
    CLOSURE = 3  # labels stop here
    MEMBER = 4  # an associated item: sees its parent's generics
    ITEM = 5  # sees nothing outside
    CONSTANT = 6  # sees generics, but no variable
    CONCRETE_CONSTANT = 7  # sees neither
    CONST_PARAM_TYPE = 8
    NOT_YET_DECLARED = 9  # the parameters that a default may not name
    IMPL_SELF_TYPE = 10
    REPEAT_COUNT = 11  # sees type and const parameters, but no lifetime or variable


_HOLDS_GENERICS = frozenset(
    {RibKind.BINDER, RibKind.MEMBER, RibKind.ITEM, RibKind.NOT_YET_DECLARED}
)


class Rib:
    __slots__ = ("block", "elided", "item", "kind", "macro", "names")

    def __init__(self, kind: RibKind) -> None:
        self.kind = kind
        self.names: dict[Key, Res] = {}
        self.elided: tuple[tuple[DefId, Span], ...] = ()  # lifetimes made for this binder
        self.block: Module | None = None
        self.macro: DefId | None = None
        self.item: ast.Item | None = None  # whose generics these are; only for hints


class Scopes:
    """Everything in scope at one point inside one `mod`."""

    __slots__ = ("current_trait", "member_prefix", "module", "resolver", "ribs", "variables_seen")

    def __init__(self, resolver: Resolver, module: Module) -> None:
        self.resolver = resolver
        self.module = module  # the innermost `mod`, or block with items
        self.ribs: list[Rib] = []
        self.current_trait: DefId | None = None
        # These two serve only hints: the variables of this body so far, in scope or not; and, in
        # an impl or trait, the `self.` or `Self::` that would make a name resolve.
        self.variables_seen: dict[str, Span] = {}
        self.member_prefix: Callable[[str, Namespace], str | None] | None = None

    def push(self, kind: RibKind) -> Rib:
        rib = Rib(kind)
        self.ribs.append(rib)
        return rib

    def pop(self) -> None:
        self.ribs.pop()

    def emit(self, diagnostic: Diagnostic) -> None:
        self.resolver.db.emit(diagnostic)


def local_key(namespace: int, ident: Ident) -> Key:
    return namespace, ident.name, ident.span.ctxt.semi_opaque


def generic_key(param: DefId, span: Span) -> Key:
    if param.kind is DefKind.LIFETIME_PARAM:
        return LIFETIMES, param.name, span.ctxt.opaque
    namespace = Namespace.TYPE if param.kind is DefKind.TYPE_PARAM else Namespace.VALUE
    return namespace, param.name, span.ctxt.opaque


def define_self(rib: Rib, res: Res) -> None:
    """`Self` has no hygiene. In an impl it is also a value."""
    rib.names[Namespace.TYPE, "Self", ROOT] = res
    if isinstance(res, SelfTyAlias) and res.item.kind is DefKind.IMPL:
        rib.names[Namespace.VALUE, "Self", ROOT] = SelfCtor(res.item)


def define_generic(scopes: Scopes, param: DefId, span: Span) -> None:
    """Enters `param` in the innermost rib, and reports a clash with its siblings or parents."""
    key = generic_key(param, span)
    innermost = scopes.ribs[-1]
    # Types and constants are in different namespaces, but their parameters may not share a name.
    rival = (Namespace.TYPE if key[0] == Namespace.VALUE else Namespace.VALUE, *key[1:])
    for rib in reversed(scopes.ribs):
        if key in rib.names or (rib.kind in _HOLDS_GENERICS and rival in rib.names):
            shadows = rib is not innermost and param.kind is DefKind.LIFETIME_PARAM
            report = errors.lifetime_shadowed if shadows else errors.generic_declared_twice
            scopes.emit(report(span, param.name))
            break
        if rib.kind is RibKind.ITEM:
            break
    innermost.names[key] = param


def find(scopes: Scopes, ident: Ident, namespace: int) -> tuple[Res, int] | None:
    """The innermost entry for `ident` and its rib's position. None leaves the name to modules."""
    name = ident.name
    ctxt = ROOT if name == "Self" else ident.span.ctxt.semi_opaque
    key = (namespace, name, ctxt)
    ribs = scopes.ribs
    position = len(ribs)
    while position:
        position -= 1
        rib = ribs[position]
        if rib.names:
            if ctxt is not ROOT and rib.kind in _HOLDS_GENERICS:
                found = rib.names.get((namespace, name, ctxt.opaque))
            else:
                found = rib.names.get(key)
            if found is not None:
                return found, position
        if rib.block is not None and namespace < LIFETIMES:
            if api.lookup_in_block(scopes.resolver, rib.block, ident, Namespace(namespace)):
                return None
        elif rib.macro is not None and ctxt.expansion and ctxt.expansion.macro is rib.macro:
            # The name is from this macro's text: from here outwards it means what it did there.
            ctxt = ctxt.parent
            key = (namespace, name, ctxt)
    return None


def lookup(scopes: Scopes, ident: Ident, namespace: int) -> Res | None:
    """As `find`, but reports a name that is out of reach from here."""
    found = find(scopes, ident, namespace)
    if found is None:
        return None
    res, position = found
    ribs = scopes.ribs
    if ribs[position].kind is RibKind.NOT_YET_DECLARED:
        scopes.emit(errors.forward_declared(ident))
        return ERROR_RES
    for index in range(position + 1, len(ribs)):
        kind = ribs[index].kind
        if kind <= RibKind.CLOSURE:
            continue
        if kind is RibKind.CONCRETE_CONSTANT and type(res) is SelfTyAlias:
            res = SelfTyAlias(res.item, forbid_generic=True)
        elif kind is RibKind.ITEM and type(res) is SelfCtor:
            is_generic = any(name != "Self" for _, name, _ in ribs[position].names)
            scopes.emit(errors.constructor_from_outer_item(ident, is_generic))
            return ERROR_RES if is_generic else res
        elif (problem := _crossing(ribs, index, ident, res)) is not None:
            scopes.emit(problem)
            return ERROR_RES
    return res


def _crossing(ribs: list[Rib], index: int, ident: Ident, res: Res) -> Diagnostic | None:
    """Why `res` cannot be named from inside the rib at `index`, if it cannot."""
    kind = ribs[index].kind
    if kind is RibKind.CONST_PARAM_TYPE:
        return errors.generic_in_const_param_type(ident)
    if type(res) is Local:
        inner = {rib.kind for rib in ribs[index:]}
        if inner & {RibKind.CONSTANT, RibKind.CONCRETE_CONSTANT, RibKind.REPEAT_COUNT}:
            return errors.variable_in_constant(ident)
        return errors.variable_in_nested_item(ident) if kind is RibKind.ITEM else None
    if kind is RibKind.ITEM:
        return errors.generic_from_outer_item(ident)
    if kind is RibKind.REPEAT_COUNT and ident.name.startswith("'"):
        return errors.generic_in_constant(ident)
    if kind is RibKind.CONCRETE_CONSTANT and type(res) is not SelfCtor:
        return errors.generic_in_constant(ident)
    if kind is RibKind.IMPL_SELF_TYPE and type(res) is SelfTyAlias:
        return errors.self_in_impl_self_type(ident.span)
    return None


def check_import(scopes: Scopes, tree: ast.UseTree) -> None:
    """Imports are resolved before there are ribs, so none may start with a name that a rib has."""
    if not tree.prefix.segments:
        for child in () if tree.prefix.is_global else tree.children or ():
            check_import(scopes, child)
        return
    first = tree.prefix.segments[0].ident
    if tree.prefix.is_global or first.name in ("self", "Self"):
        return
    if first.span.edition(scopes.resolver.edition) == 2015:
        return
    is_lone = len(tree.prefix.segments) == 1 and tree.children is None and not tree.is_glob
    for namespace in (Namespace.TYPE, Namespace.VALUE) if is_lone else (Namespace.TYPE,):
        if any([local_key(namespace, first) in rib.names for rib in scopes.ribs]):
            scopes.emit(errors.import_of_local(first))


def lifetimes_in_scope(scopes: Scopes) -> list[DefId]:
    """Written and elided ones, outermost first."""
    found: list[DefId] = []
    for rib in reversed(scopes.ribs):
        named = [res for key, res in rib.names.items() if key[0] == LIFETIMES]
        found[:0] = [res for res in named if isinstance(res, DefId)] + [p for p, _ in rib.elided]
        if rib.kind is RibKind.ITEM:
            break
    return found


def traits_with_item(scopes: Scopes, ident: Ident) -> tuple[DefId, ...]:
    """The traits in scope that may have a function or constant named `ident`."""
    return api.traits_in_scope(
        scopes.resolver, scopes.module, scopes.current_trait, ident, Namespace.VALUE
    )
