"""Looking up a lone name: in textual scope, the blocks and module around it, and the preludes.

Invariant: the innermost meaning wins. For a macro's name or the start of an import, it may not
win by a glob or by a late macro expansion, or the answer would depend on the order of work.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import IntEnum

from limonite.base.ids import DefId, DefKind
from limonite.base.span import ROOT, Ident, SyntaxContext
from limonite.resolve import errors, lookup, macros
from limonite.resolve.builtin_attributes import BUILTIN_ATTRIBUTES, TOOLS
from limonite.resolve.modules import Binding, Key, Module, key_of
from limonite.resolve.names import (
    ERROR_RES,
    PRIMITIVE_NAMES,
    Builtin,
    BuiltinKind,
    Namespace,
    Res,
    enclosing_mod,
    is_accessible,
)
from limonite.resolve.resolver import Resolver
from limonite.resolve.scopes import Scope, is_descendant, nearest_link


class _Layer(IntEnum):
    HELPERS = 0
    TEXTUAL = 1
    MODULE = 2
    CRATES = 3
    PRELUDE = 4
    BUILTIN = 5


# What one layer says of the name, and the module that says it.
_Candidate = tuple[_Layer, "lookup.Found", DefId | None]
Filter = Callable[[Res], bool]


def in_scope(
    resolver: Resolver, scope: Scope, ident: Ident, ns: int, accepts: Filter | None = None
) -> lookup.Found:
    """`accepts` tells function-like macros from attributes, which do not hide each other."""
    is_undetermined = False
    for _, found, _ in _candidates(resolver, scope, ident, ns):
        if isinstance(found, Binding):
            if accepts is None or accepts(found.res):
                return found
        elif found is lookup.Undetermined.STRONG:
            return found
        elif found is not None:
            is_undetermined = True
    return lookup.Undetermined.WEAK if is_undetermined and not resolver.is_forced else None


def enclosing_modules(
    resolver: Resolver, module: Module, ctxt: SyntaxContext
) -> Iterator[tuple[Module, SyntaxContext]]:
    """The modules in which a name is looked for, each with the context that it has there."""
    ctxt = ctxt.opaque
    while True:
        yield module, ctxt
        expansion = ctxt.expansion
        if expansion is not None and expansion not in module.expansions:
            # A `macro` wrote the name but not this module: go on where the macro is defined.
            ctxt = ctxt.parent.opaque
            if expansion.module is not None:
                module = resolver.graph.module(expansion.module)
        elif module.is_block:
            assert module.outer is not None
            module = resolver.graph.module(module.outer)
        else:
            return


def _candidates(resolver: Resolver, scope: Scope, ident: Ident, ns: int) -> Iterator[_Candidate]:
    name = ident.name
    if ns == Namespace.MACRO:
        if name in scope.helpers:
            yield _Layer.HELPERS, _builtin(BuiltinKind.DERIVE_HELPER, name), None
        yield from _textual_candidates(resolver, scope, key_of(name, ident.span.ctxt))
    module = scope.module
    for module, ctxt in enclosing_modules(resolver, scope.module, ident.span.ctxt):
        key = name if ctxt is ROOT else (name, ctxt)
        found = lookup.in_module(resolver, module, key, ns, module.def_id, is_lexical=True)
        yield _Layer.MODULE, found, module.def_id
    yield from _prelude_candidates(resolver, ident, ns, module.has_prelude)


def _textual_candidates(resolver: Resolver, scope: Scope, key: Key) -> Iterator[_Candidate]:
    link = nearest_link(scope.textual)
    is_open = False
    while link is not None:
        if link.key == key:
            yield _Layer.TEXTUAL, link.binding, link.module
        elif link.is_open and not is_open:
            is_open = True
            yield _Layer.TEXTUAL, lookup.Undetermined.WEAK, None
        above = link.above
        link = above if above is None or above.key is not None else nearest_link(above)
    if resolver.outer_macros is not None:
        yield _Layer.TEXTUAL, resolver.outer_macros.get(key), None


def _prelude_candidates(
    resolver: Resolver, ident: Ident, ns: int, has_prelude: bool
) -> Iterator[_Candidate]:
    name = ident.name
    if ns == Namespace.TYPE and has_prelude:
        yield _Layer.CRATES, in_extern_prelude(resolver, ident), None
        if name in TOOLS or name in resolver.preludes.tools:
            yield _Layer.PRELUDE, _builtin(BuiltinKind.TOOL, name), None
    if ns == Namespace.MACRO:
        has_prelude = has_prelude or ident.span.edition(resolver.edition) == 2015
        if has_prelude:
            yield (
                _Layer.PRELUDE,
                _or_undetermined(resolver, resolver.preludes.macros.get(name)),
                None,
            )
    if has_prelude or ns == Namespace.MACRO:
        found = _in_standard_prelude(resolver, name, ns)
        if has_prelude or not isinstance(found, Binding) or macros.is_builtin(resolver, found.res):
            yield _Layer.PRELUDE, found, None
    if ns == Namespace.TYPE and name in PRIMITIVE_NAMES:
        yield _Layer.BUILTIN, _builtin(BuiltinKind.PRIMITIVE, name), None
    if ns == Namespace.MACRO and name in BUILTIN_ATTRIBUTES:
        yield _Layer.BUILTIN, _builtin(BuiltinKind.ATTRIBUTE, name), None


def in_extern_prelude(resolver: Resolver, ident: Ident) -> lookup.Found:
    binding = resolver.preludes.crates.get(ident.name)
    if binding is not None and isinstance(binding.res, DefId):
        resolver.note_use(binding.res.crate, ident.span)
    return _or_undetermined(resolver, binding)


def _or_undetermined(resolver: Resolver, binding: Binding | None) -> lookup.Found:
    """A macro at the crate's root may still write an `extern crate`."""
    if binding is None and resolver.outer_macros is None and not resolver.is_forced:
        if resolver.graph.module(resolver.root).unexpanded:
            return lookup.Undetermined.WEAK
    return binding


def _in_standard_prelude(resolver: Resolver, name: str, ns: int) -> lookup.Found:
    prelude = resolver.preludes.standard
    if prelude is None:
        return lookup.Undetermined.WEAK if resolver.has_open_prelude else None
    module = resolver.graph.module(prelude)
    found = lookup.in_module(resolver, module, name, ns, resolver.root, is_lexical=True)
    if isinstance(found, Binding):
        return found if is_accessible(found.visibility, resolver.root) else None
    return None if found is None else lookup.Undetermined.WEAK


def _builtin(kind: BuiltinKind, name: str) -> Binding:
    return Binding(Builtin(kind, name), None)


def check_unambiguous(
    resolver: Resolver, scope: Scope, ident: Ident, ns: int, accepts: Filter | None = None
) -> None:
    """For a macro's name or the start of an import, once everything is settled."""
    found = [
        (layer, binding, module)
        for layer, binding, module in _candidates(resolver, scope, ident, ns)
        if isinstance(binding, Binding) and (accepts is None or accepts(binding.res))
    ]
    if not found or found[0][1].res is ERROR_RES:
        return
    inner = layer, binding, home = found[0]
    if (
        home is not None
        and layer is _Layer.MODULE
        and not is_descendant(scope.origin, binding.origin)
    ):
        key = key_of(ident.name, ident.span.ctxt)
        hidden = lookup.hidden_glob(resolver, resolver.graph.module(home), key, ns)
        if hidden is not None and (accepts is None or accepts(hidden.res)):
            found.insert(1, (layer, hidden, home))
    for outer in found[1:]:
        if outer[1].res != inner[1].res and outer[1].res is not ERROR_RES:
            is_hidden_by_glob = binding.is_glob and outer[0] is _Layer.PRELUDE
            if is_hidden_by_glob and macros.are_one_builtin(resolver, binding.res, outer[1].res):
                resolver.db.emit(errors.ambiguous_panic(ident))
            elif reason := _ambiguity(resolver, scope, inner, outer):
                resolver.db.emit(errors.ambiguous(ident, reason, inner[1], outer[1]))
                return


def _ambiguity(
    resolver: Resolver,
    scope: Scope,
    inner: tuple[_Layer, Binding, DefId | None],
    outer: tuple[_Layer, Binding, DefId | None],
) -> str | None:
    inner_layer, inner_binding, inner_module = inner
    outer_layer, outer_binding, outer_module = outer
    if isinstance(outer_binding.res, Builtin) and outer_binding.res.kind is BuiltinKind.ATTRIBUTE:
        return "a built-in attribute has the same name"
    if inner_layer is _Layer.HELPERS:
        return None
    if inner_layer is _Layer.TEXTUAL and outer_layer is _Layer.MODULE:
        assert inner_module is not None and outer_module is not None
        if not _textual_wins(resolver, inner_module, outer_module):
            return "a `macro_rules!` from another module and an imported macro have this name"
    if inner_binding.is_glob:
        return "a glob import cannot hide an outer name from an import or a macro call"
    origin = inner_binding.origin
    if not is_descendant(outer_binding.origin, origin) and not is_descendant(scope.origin, origin):
        return "a macro's output cannot hide an outer name from an import or a macro call"
    return None


def _textual_wins(resolver: Resolver, textual_home: DefId, scoped_home: DefId) -> bool:
    """A `macro_rules!` hides a macro of its own `mod`, unless that is in a block within."""
    if enclosing_mod(textual_home) is not enclosing_mod(scoped_home):
        return False
    place: DefId | None = textual_home
    while place is not None and place is not scoped_home and place.kind is DefKind.BLOCK:
        place = resolver.graph.module(place).outer
    return place is scoped_home
