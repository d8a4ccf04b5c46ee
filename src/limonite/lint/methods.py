"""Calls of the library's methods that do nothing, or not what they seem to.

Invariant: as in `misuse`, a method is known by the attributes that the library gives it for lints.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.hir.queries import attrs
from limonite.lint.context import LintContext, TypedBody, is_place
from limonite.ty import queries
from limonite.ty import types as t
from limonite.typeck.results import Adjust

_FORWARDING_TRAITS = ("Clone", "Deref", "Borrow")
_FORWARDING_METHODS = ("noop_method_clone", "noop_method_deref", "noop_method_borrow")
_OWNERS_OF_MEMORY = ("Vec", "cstring_type", "Cell")
_OWNING_LANG_ITEMS = ("String", "owned_box", "maybe_uninit", "unsafe_cell")


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        discarded = {each.expr for each in body.nodes.of(hir.ExprStmt) if each.has_semicolon}
        stored = {each.init for each in body.nodes.of(hir.LetStmt)}
        for call in body.nodes.of(hir.MethodCall):
            method = body.named_by(call)
            if method is None or method.crate not in cx.db.stored_crates:
                continue
            if not call.args and type(body.type_of(call)) is t.Ref:
                _check_forwarding(cx, body, call, method)
            elif call in stored and attrs(cx.db, method).has("rustc_as_ptr"):
                _check_dangling(cx, body, call)
            elif call in discarded and cx.diagnostic_name(method) == "IteratorMap":
                _check_map(cx, body, call)


def _check_forwarding(
    cx: LintContext, body: TypedBody, call: hir.MethodCall, method: DefId
) -> None:
    """The impls of these traits for `&T` only copy the reference."""
    trait = method.container
    if trait.kind is not DefKind.TRAIT or cx.diagnostic_name(trait) not in _FORWARDING_TRAITS:
        return
    instance = queries.resolve_instance(cx.db, body.env, method, body.types.node_args[call.id])
    steps = body.types.adjustments.get(call.receiver.id, [])
    if instance is None or cx.diagnostic_name(instance.def_id) not in _FORWARDING_METHODS:
        return
    if any([step.kind is Adjust.OVERLOADED_DEREF for step in steps]):
        return
    ty, span = body.types.adjusted_type(call.id), call.segment.span.to(call.span)
    if body.type_of(call.receiver) is ty:
        found = warning(
            "noop_method_call", span, f"calling `{method.name}` on a `{ty}` does nothing"
        )
        cx.emit(found.note(f"`{ty.args[-1]}` does not implement `{trait.name}` itself"))
    elif cx.diagnostic_name(trait) != "Borrow":
        message = f"on a reference to a reference, `{method.name}` only gives the inner one"
        cx.emit(warning("suspicious_double_ref_op", span, message, f"this gives a `{ty}`"))


def _check_dangling(cx: LintContext, body: TypedBody, call: hir.MethodCall) -> None:
    ty = body.type_of(call.receiver)
    if type(ty) is not t.Adt or is_place(call.receiver):
        return
    lang = queries.adt_def(cx.db, ty.def_id).lang
    if lang in _OWNING_LANG_ITEMS or cx.diagnostic_name(ty.def_id) in _OWNERS_OF_MEMORY:
        message = "this pointer dangles at once"
        found = warning("dangling_pointers_from_temporaries", call.segment.span, message)
        found.label(call.receiver.span, f"this `{ty}` is dropped at the end of the statement")
        cx.emit(found.help("keep it in a variable for as long as the pointer is used"))


def _check_map(cx: LintContext, body: TypedBody, call: hir.MethodCall) -> None:
    result = body.types.node_args[call.id][1]
    if result is t.UNIT or result is t.NEVER:
        found = warning("map_unit_fn", call.segment.span, "this `map` never calls its function")
        found.note("iterators are lazy, and nothing takes items from this one")
        cx.emit(found.suggest("call it for each item", call.segment.span, "for_each"))
