"""The locals of a pattern's variables, and their storage.

Invariant: a pattern's variables are dropped in reverse of the order in which its first alternative
writes them, whichever alternative matched.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.base.span import ExpansionKind, Span
from limonite.mir import nodes as mir
from limonite.mir.build.context import SCALARS, Builder, user_type
from limonite.mir.build.scopes import Scope
from limonite.thir import nodes as thir
from limonite.ty import types as t

UserTypes = tuple[mir.UserType, ...]


def declare(cx: Builder, pattern: thir.Pat, visible: Span | None) -> list[thir.BindingPat]:
    """Gives each variable a local, unless it has one from an earlier copy of a guard."""
    found: list[tuple[thir.BindingPat, UserTypes]] = []
    _bindings(pattern, (), found)
    for binding, written in found:
        if binding.variable not in cx.variables:
            cx.variables[binding.variable] = cx.add_local(variable_decl(binding, written, visible))
    return [binding for binding, _ in found]


def text_after(declaration: Span, within: Span, may_precede: bool = False) -> Span:
    """Where a variable can be named: from `declaration` to the end of `within`."""
    start = declaration.hi
    while declaration.ctxt is not within.ctxt and (use := declaration.ctxt.expansion) is not None:
        declaration = use.call_site
        if use.kind is not ExpansionKind.DESUGARING:  # the rest of the macro's output can name it
            start = declaration.lo
    if declaration.file is not within.file or start > within.hi:
        return within
    if start <= within.lo and not may_precede:
        return within
    return Span(within.file, start, within.hi, within.ctxt)


def _bindings(
    pattern: thir.Pat, written: UserTypes, found: list[tuple[thir.BindingPat, UserTypes]]
) -> None:
    if type(pattern) is thir.BindingPat:
        if pattern.subpattern is not None:
            _bindings(pattern.subpattern, written, found)
        found.append((pattern, written))
    elif type(pattern) is thir.FieldsPat:
        for index, field in pattern.fields:
            steps = (mir.Downcast(pattern.variant), mir.Field(index, field.ty)) if written else ()
            _bindings(field, _project(written, *steps), found)
    elif type(pattern) is thir.DerefPat:
        _bindings(pattern.subpattern, _project(written, mir.DEREF), found)
    elif type(pattern) is thir.OrPat:
        _bindings(pattern.alternatives[0], written, found)
    elif type(pattern) is thir.AscribedPat:
        _bindings(pattern.subpattern, (*written, user_type(pattern.annotation)), found)
    elif type(pattern) is thir.SlicePat:
        of_element = _project(written, mir.ConstantIndex(0, 1, False))
        for element in pattern.before:
            _bindings(element, of_element, found)
        if pattern.rest is not None:
            rest = mir.Subslice(len(pattern.before), len(pattern.after), True)
            if type(pattern.rest.ty) is t.Array:
                length = t.known_length(pattern.rest.ty.length) or 0
                rest = mir.Subslice(len(pattern.before), len(pattern.before) + length, False)
            _bindings(pattern.rest, _project(written, rest), found)
        for element in pattern.after:
            _bindings(element, of_element, found)


def _project(written: UserTypes, *steps: mir.Projection) -> UserTypes:
    if not written:
        return ()
    return tuple([replace(each, projection=each.projection + steps) for each in written])


def variable_decl(
    binding: thir.BindingPat, written: UserTypes = (), visible: Span | None = None
) -> mir.LocalDecl:
    if binding.by_ref:
        written = tuple([replace(each, by_ref=True) for each in written])
    kind = mir.LocalKind.VARIABLE
    return mir.LocalDecl(
        binding.variable_ty, binding.span, kind, binding.name, binding.mutable, written, visible
    )


def _has_storage_markers(cx: Builder, binding: thir.BindingPat) -> bool:
    if cx.marks_all_storage:
        return True
    return binding.variable in cx.source.borrowed and type(binding.variable_ty) not in SCALARS


def begin_storage(cx: Builder, binding: thir.BindingPat) -> bool:
    """Whether a marker was needed."""
    marked = _has_storage_markers(cx, binding)
    if marked:
        cx.statements.append(mir.StorageLive(cx.variables[binding.variable].local, binding.span))
    return marked


def schedule_drops(cx: Builder, declared: list[thir.BindingPat], scope: Scope | None) -> None:
    if scope is None:
        return
    for binding in declared:
        local = cx.variables[binding.variable].local
        if _has_storage_markers(cx, binding):
            cx.scopes.schedule_storage_end(scope, local)
        if cx.needs_drop(binding.variable_ty):
            cx.scopes.schedule_drop(scope, local)
