"""Finding the macro that a path names.

Invariant: a macro is chosen as soon as it can be, and the choice is checked once everything is
settled; that check alone reports a macro that is missing or ambiguous.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic
from limonite.base.ids import DefId, DefKind
from limonite.base.span import ExpansionKind, Ident, Transparency
from limonite.expand.api import Macro
from limonite.query import Db, Layer, declared
from limonite.resolve import errors, lexical, lookup, paths, stability
from limonite.resolve.builtin_attributes import TOOLS
from limonite.resolve.modules import Binding
from limonite.resolve.names import ERROR_RES, Builtin, BuiltinKind, Namespace, Res
from limonite.resolve.resolver import Resolver
from limonite.resolve.scopes import Scope
from limonite.syntax import ast


@declared(Layer.NAMES)
def macro_definition(db: Db, macro: DefId) -> Macro:
    raise NotImplementedError


def macro_of(resolver: Resolver, res: Res | None) -> Macro | None:
    if isinstance(res, DefId) and res.kind is DefKind.MACRO:
        return resolver.macros.get(res) or macro_definition(resolver.db, res)
    return None


def is_builtin(resolver: Resolver, res: Res) -> bool:
    macro = macro_of(resolver, res)
    return macro is not None and bool(macro.builtin)


def are_one_builtin(resolver: Resolver, first: Res, second: Res) -> bool:
    """Whether both are built in and have one name, as core's and std's `panic!` do."""
    if not (is_builtin(resolver, first) and is_builtin(resolver, second)):
        return False
    return first.name == second.name


class MacroUse(Struct, eq=False):
    """A macro's path where it is called, derived or used as an attribute."""

    scope: Scope
    segments: list[Ident]
    kind: ExpansionKind
    must_be_inert: bool = False  # an attribute on something that no macro may rewrite
    is_inner: bool = False  # of such an attribute
    chosen: Res | None = None
    proper_scope: Scope | None = None  # if `scope` holds more than it should, for old code's sake


def macro_use(scope: Scope, path: ast.Path, kind: ExpansionKind) -> MacroUse:
    segments = [segment.ident for segment in path.segments]
    if path.is_global:
        segments.insert(0, paths.root_segment(path.span))
    elif len(segments) == 1 and kind is ExpansionKind.BANG:
        span = segments[0].span
        if span.ctxt.expansion is not None and span.ctxt.expansion.local_inner_macros:
            segments.insert(0, Ident("$crate", span))
    return MacroUse(scope, segments, kind)


def choose(resolver: Resolver, use: MacroUse) -> bool:
    """Sets `use.chosen`, to None if there is no such macro. False if it is too early to say."""
    outcome = _resolve(resolver, use, reports=False)
    if isinstance(outcome, lookup.Undetermined):
        return False
    use.chosen = None if isinstance(outcome, paths.PathFailure) else outcome
    return True


def waits_for_import(resolver: Resolver, use: MacroUse) -> bool:
    """Whether a `use` that is still open may turn out to give this lone name a macro."""
    if resolver.is_trusted or len(use.segments) > 1:
        return False
    return _resolve(resolver, use, reports=False) is lookup.Undetermined.STRONG


def chosen_macro(resolver: Resolver, use: MacroUse) -> Macro | None:
    """Takes the choice as final, and gives the macro if it is one of the kind needed."""
    macro = macro_of(resolver, use.chosen)
    if macro is not None and macro.kind is not use.kind:
        macro = None
    if macro is None or not resolver.is_trusted:
        resolver.macro_uses.append(use)
    return macro


def _resolve(
    resolver: Resolver, use: MacroUse, reports: bool
) -> Res | paths.PathFailure | lookup.Undetermined | None:
    if len(use.segments) > 1:
        outcome = paths.Walk(resolver, use.scope, reports).to_item(use.segments, Namespace.MACRO)
        return outcome.res if isinstance(outcome, paths.ResolvedPath) else outcome

    def accepts(res: Res) -> bool:
        macro = macro_of(resolver, res)
        is_bang = macro is not None and macro.kind is ExpansionKind.BANG
        return res is ERROR_RES or is_bang == (use.kind is ExpansionKind.BANG)

    ident = use.segments[0]
    found = lexical.in_scope(resolver, use.scope, ident, Namespace.MACRO, accepts)
    if not isinstance(found, Binding):
        return found
    if reports:
        resolver.name_uses.append((ident, Namespace.MACRO, found))
        stability.check_path(resolver, [(ident, found.res)])
        lexical.check_unambiguous(resolver, use.scope, ident, Namespace.MACRO, accepts)
        if found.rival is not None:
            paths.report_rivals(resolver, ident, found)
    return found.res


def check_uses(resolver: Resolver) -> None:
    for use in resolver.macro_uses:
        mark = resolver.db.error_mark()
        outcome = _resolve(resolver, use, reports=True)
        if outcome is not ERROR_RES and not resolver.db.failed_since(mark):
            _check_outcome(resolver, use, outcome)


def check_builtin_uses(resolver: Resolver) -> None:
    """A built-in attribute is taken as one at sight, so no attribute macro may have its name."""

    def is_attribute(res: Res) -> bool:
        return _kind_of(resolver, res) is not ExpansionKind.BANG

    imported = {each.target for each in resolver.imports}.union(resolver.preludes.macros)
    for scope, attribute in resolver.builtin_uses:
        if attribute.name in imported or resolver.is_partial:
            ident = Ident(attribute.name, attribute.name_span)
            lexical.check_unambiguous(resolver, scope, ident, Namespace.MACRO, is_attribute)


def _check_outcome(
    resolver: Resolver, use: MacroUse, outcome: Res | paths.PathFailure | lookup.Undetermined | None
) -> None:
    emit = resolver.db.emit
    if isinstance(outcome, paths.PathFailure):
        emit(outcome.diagnostic)
        return
    if outcome is None or isinstance(outcome, lookup.Undetermined):
        emit(_not_found(resolver, use))
        return
    macro = macro_of(resolver, outcome)
    kind = _kind_of(resolver, outcome)
    if kind is not use.kind:
        emit(errors.wrong_macro_kind(use.segments, use.kind, kind))
    elif isinstance(outcome, Builtin) and _is_imported(resolver, outcome, use):
        emit(errors.imported_attribute(use.segments[0]))
    elif use.must_be_inert:
        if macro is not None and use.is_inner and use.segments[-1].name != "derive":
            span, what = use.segments[-1].span, "a macro as an inner attribute"
            stability.require_feature(resolver, "custom_inner_attributes", span, what)
        if macro is not None:
            emit(errors.misplaced_attribute_macro(use.segments))
    elif outcome != use.chosen and not resolver.db.sink.error_count:
        emit(errors.undetermined_macro(use.segments[-1]))
    elif use.proper_scope is not None:
        if _resolve(resolver, MacroUse(use.proper_scope, use.segments, use.kind), False) is None:
            emit(errors.macro_out_of_scope(use.segments[-1]))


def _is_imported(resolver: Resolver, attribute: Builtin, use: MacroUse) -> bool:
    """A built-in attribute that is spelled as usual is never looked up."""
    if attribute.kind is BuiltinKind.TOOL_ATTRIBUTE:
        return use.segments[0].name not in TOOLS | resolver.preludes.tools
    return attribute.kind is BuiltinKind.ATTRIBUTE


def _kind_of(resolver: Resolver, res: Res) -> ExpansionKind:
    macro = macro_of(resolver, res)
    return ExpansionKind.ATTRIBUTE if macro is None else macro.kind


def _not_found(resolver: Resolver, use: MacroUse) -> Diagnostic:
    from limonite.resolve.suggestions import help_in_scope

    ident = use.segments[-1]
    diagnostic = errors.macro_not_found(ident, use.kind)
    for macro in resolver.macros.values():
        if macro.name == ident.name and macro.transparency is Transparency.SEMI_OPAQUE:
            return diagnostic.note(errors.TEXTUAL_SCOPE, macro.span)

    def accepts(res: Res) -> bool:
        return _kind_of(resolver, res) is use.kind

    return help_in_scope(resolver, use.scope, ident, Namespace.MACRO, accepts, diagnostic)
