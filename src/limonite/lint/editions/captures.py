"""`rust_2021_incompatible_closure_captures`: closures that will capture only parts of a variable.

Invariant: that is reported only where it shows: in when a part is dropped, or in the traits that
the closure has. The fix mentions the whole variable, which then is captured in each edition.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, warning
from limonite.base.ids import DefId, DefKind, crate_root
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, TypedBody
from limonite.lint.editions.drops import has_significant_drop
from limonite.resolve.api import Namespace, module_of
from limonite.resolve.lookup import in_module
from limonite.resolve.modules import Binding
from limonite.traits.api import holds
from limonite.ty import types as t
from limonite.ty.predicates import TraitRef
from limonite.ty.queries import adt_def, field_types
from limonite.ty.regions import ERASED
from limonite.typeck.body.providers import disjoint_captures
from limonite.typeck.body.uses import Use
from limonite.typeck.results import CaptureMode, PlaceStep

# A closure has each of these if all its captures do. By their modules in `core`.
_INHERITED = {
    "clone": ("Clone",),
    "marker": ("Send", "Sync", "Unpin"),
    "panic": ("UnwindSafe", "RefUnwindSafe"),
}


def check(cx: LintContext) -> None:
    for body in cx.bodies if cx.edition < 2021 else ():
        for closure in body.nodes.of(hir.Closure):
            if closure.upvars and closure.kind in (
                hir.ClosureKind.CLOSURE,
                hir.ClosureKind.ASYNC_BLOCK,
            ):
                _check_closure(cx, body, closure)


def _check_closure(cx: LintContext, body: TypedBody, closure: hir.Closure) -> None:
    parts = disjoint_captures(cx.db, closure)
    reasons: dict[str, str] = {}
    for whole in body.types.captures[closure.def_id]:
        own = [use for use in parts if use.place.local == whole.place.local]
        ty = whole.place.ty
        moved = [use.place.steps for use in own if use.mode is CaptureMode.VALUE]
        if (moved or (closure.by_move and not own)) and _leaves_a_destructor(body, ty, moved):
            reasons[whole.name] = f"the rest of `{whole.name}` will be dropped later"
        elif lost := _lost_traits(cx, body, _held(ty, whole.mode), own):
            reasons[whole.name] = f"without the rest of `{whole.name}`, it is not `{lost[0].name}`"
    if reasons:
        message = "from edition 2021 on, this closure captures only the parts that it uses"
        found = warning("rust_2021_incompatible_closure_captures", closure.header_span, message)
        for reason in reasons.values():
            found.note(reason)
        cx.emit(_with_fix(found, closure, list(reasons)))


def _leaves_a_destructor(body: TypedBody, ty: t.Ty, moved: list[tuple[PlaceStep, ...]]) -> bool:
    if not moved or () in moved:
        return not moved and has_significant_drop(body, ty)
    if type(ty) is t.Adt and not adt_def(body.db, ty.def_id).is_enum:
        fields = field_types(body.db, body.env, ty, 0)
    else:
        fields = ty.elements if type(ty) is t.Tuple else ()
    return any(
        [
            _leaves_a_destructor(
                body, field, [path[1:] for path in moved if path[0].field == index]
            )
            for index, field in enumerate(fields)
        ]
    )


def _held(ty: t.Ty, mode: CaptureMode) -> t.Ty:
    return ty if mode is CaptureMode.VALUE else t.Ref(ERASED, ty, mode is not CaptureMode.SHARED)


def _lost_traits(cx: LintContext, body: TypedBody, whole: t.Ty, parts: list[Use]) -> list[DefId]:
    def has(trait: DefId, ty: t.Ty) -> bool:
        return holds(cx.db, body.env, TraitRef(trait, (ty,)))

    held = [_held(use.place.ty, use.mode) for use in parts if use.place.steps]
    traits = _inherited_traits(cx) if held else []
    return [each for each in traits if has(each, whole) and not all([has(each, x) for x in held])]


def _inherited_traits(cx: LintContext) -> list[DefId]:
    found = []
    for name, traits in _INHERITED.items():
        module = module_of(cx.resolver, crate_root("core").child(DefKind.MOD, name))
        for trait in traits:
            binding = in_module(cx.resolver, module, trait, Namespace.TYPE, module.def_id)
            assert isinstance(binding, Binding) and isinstance(binding.res, DefId)
            found.append(binding.res)
    return found


def _with_fix(found: Diagnostic, closure: hir.Closure, names: list[str]) -> Diagnostic:
    borrows = ", ".join([f"&{name}" for name in names])
    mention = f"let _ = ({borrows});" if names[1:] else f"let _ = {borrows};"
    code = closure.body.span.source_call_site()
    if code.snippet().startswith("{") and type(closure.body) is hir.Block:
        edits = [(Span(code.file, code.lo + 1, code.lo + 1), f" {mention}")]
    else:
        edits = [(code.start(), f"{{ {mention} "), (code.end(), " }")]
    is_own_text = closure.span.ctxt.expansion is None
    return found.suggest_all("capture the whole", edits, is_certain=is_own_text)
