"""Building whole bodies: functions, closures, coroutines, constants and constructors.

Invariant: arguments are dropped last, in reverse order, each after the variables of its pattern.
"""

from __future__ import annotations

from msgspec.structs import replace

from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.mir import nodes as mir
from limonite.mir import queries
from limonite.mir.build import exprs, matches, variables
from limonite.mir.build.context import Builder
from limonite.mir.cfg import tidy
from limonite.query import Db, provides
from limonite.query.engine import def_span
from limonite.thir import nodes as thir
from limonite.thir.checks import check_body
from limonite.thir.queries import thir_body
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased
from limonite.ty.queries import adt_def, fn_sig, normalize_erasing, param_env
from limonite.typeck.results import Capture, CaptureMode, Step, typeck

_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN, DefKind.CLOSURE)


@provides(queries.mir_built)
def _mir_built(db: Db, definition: DefId) -> mir.Body:
    if definition.kind is DefKind.CTOR:
        return _constructor(db, definition)
    source = _valid_thir(db, definition)
    return error_body(db, definition) if source is None else _build(db, source)


def build_by_move(db: Db, coroutine: DefId) -> mir.Body:
    """The same code, but its captures are the arguments and then the async closure's own."""
    source = _valid_thir(db, coroutine)
    if source is None:
        return error_body(db, coroutine)
    closure = coroutine.container
    argument_count = len(hir_queries.closure(db, closure).params)
    inherited = typeck(db, hir_queries.body_owner(closure)).captures.get(closure, ())
    captures = (*source.captures[:argument_count], *inherited)
    itself = source.params[0]
    assert isinstance(itself.ty, t.Coroutine)
    kind = t.CLOSURE_KIND_TYPES[t.ClosureKind.FN_ONCE]
    upvars = t.Tuple(tuple([thir.capture_type(capture) for capture in captures]))
    ty = itself.ty.with_args((*itself.ty.parent_args, kind, *itself.ty.args[-4:-1], upvars))
    params = (replace(itself, ty=ty), *source.params[1:])
    return _build(db, replace(source, params=params, captures=captures))


def _valid_thir(db: Db, definition: DefId) -> thir.Body | None:
    if definition.crate not in db.stored_crates:
        if not check_body(db, hir_queries.body_owner(definition)):
            return None
    source = thir_body(db, definition)
    return None if source is None or source.has_errors else source


def _build(db: Db, source: thir.Body) -> mir.Body:
    definition = source.def_id
    owner = hir_queries.body_owner(definition)
    in_library = definition.crate in db.stored_crates
    checked = not in_library or db.state(queries.BuildSettings).check_library
    cx = Builder(db, param_env(db, owner), source, checked, _overflow(db, definition, in_library))
    body, span = cx.body, source.value.span
    cx.temp(source.return_ty, span)
    if source.params and type(itself := source.params[0].ty) is t.Coroutine:
        if source.params[0].pat is None:
            body.yield_ty = itself.yield_ty
            cx.marks_all_storage = True  # they decide what is kept across a suspension
    _take_arguments(cx)
    exprs.into_scoped(cx, mir.RETURN_PLACE, source.value)
    cx.pop_scope(span)
    cx.end(mir.Goto(cx.returning.target, span), cx.returning.target)
    cx.blocks[cx.current].terminator = mir.Return(span.last_character())
    tidy(body)
    body.required_consts = tuple(cx.required_consts)
    if checked:
        body.upvars = tuple([_upvar(db, capture) for capture in source.captures])
    if definition.kind is DefKind.FN or definition.kind is DefKind.ASSOC_FN:
        if hir_queries.item_as(db, definition, hir.FnItem).abi == "rust-call":
            body.spread_arg = body.arg_count
    return body


def _overflow(db: Db, definition: DefId, in_library: bool) -> bool:
    if definition.kind not in _FUNCTIONS:
        return True
    if hir_queries.attrs(db, definition).has("rustc_inherit_overflow_checks"):
        return True
    return db.options.overflow_checks and not in_library


def _take_arguments(cx: Builder) -> None:
    patterns: list[thir.Pat | None] = []
    for param in cx.source.params:
        pattern = param.pat
        if type(pattern) is thir.BindingPat and not pattern.by_ref and pattern.subpattern is None:
            cx.variables[pattern.variable] = cx.add_local(variables.variable_decl(pattern))
            pattern = None
        else:
            cx.temp(param.ty, param.span)
        patterns.append(pattern)
    scope = cx.scopes.stack[0]
    for local, pattern in enumerate(patterns, 1):
        if cx.needs_drop(cx.locals[local].ty):
            cx.scopes.schedule_drop(scope, local)
        if pattern is not None:
            matches.build_irrefutable(cx, mir.Place(local), pattern, scope, None)


def _upvar(db: Db, capture: Capture) -> mir.Upvar:
    name = capture.name
    for at, step in enumerate(capture.place.steps):
        if step.kind is Step.FIELD:
            owner = capture.place.ty_before(at)
            field = str(step.field)
            if type(owner) is t.Adt:
                field = adt_def(db, owner.def_id).variants[step.variant].fields[step.field].name
            name = f"{name.lstrip('*')}.{field}"
        else:
            name = f"*{name}"
    return mir.Upvar(name, capture.mode is not CaptureMode.VALUE, capture.mutable, capture.span)


def _constructor(db: Db, constructor: DefId) -> mir.Body:
    span = def_span(db, constructor)
    written = erase_regions(instantiate_erased(fn_sig(db, constructor)))
    signature = normalize_erasing(db, param_env(db, constructor), written)
    ty = signature.output
    assert isinstance(ty, t.Adt)
    variant = adt_def(db, ty.def_id).variant_of(constructor).index
    fields = tuple([mir.Move(mir.Place(index + 1)) for index in range(len(signature.inputs))])
    made = mir.Assign(mir.RETURN_PLACE, mir.Aggregate(ty, variant, fields), span)
    decls = [mir.LocalDecl(each, span) for each in (ty, *signature.inputs)]
    return mir.Body(constructor, decls, [mir.Block([made], mir.Return(span))], len(fields), span)


def error_body(db: Db, definition: DefId) -> mir.Body:
    span = def_span(db, definition)
    block = mir.Block([], mir.Unreachable(span))
    return mir.Body(
        definition, [mir.LocalDecl(t.ERROR_TYPE, span)], [block], 0, span, has_errors=True
    )
