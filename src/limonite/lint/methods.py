"""Calls of the library's methods that do nothing, or not what they seem to.

Invariant: as in `misuse`, a method is known by the attributes that the library gives it for lints.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, TypedBody
from limonite.ty import queries
from limonite.ty import types as t
from limonite.typeck.results import Adjust

_FORWARDING_TRAITS = ("Clone", "Deref", "Borrow")
_FORWARDING_METHODS = ("noop_method_clone", "noop_method_deref", "noop_method_borrow")


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        discarded = {each.expr for each in body.nodes.of(hir.ExprStmt) if each.has_semicolon}
        for call in body.nodes.of(hir.MethodCall):
            method = body.named_by(call)
            if method is None or method.crate not in cx.db.stored_crates:
                continue
            if cx.is_marked(method, "rustc_should_not_be_called_on_const_items"):
                _check_constant_receiver(cx, body, call)
            elif not call.args and type(body.type_of(call)) is t.Ref:
                _check_forwarding(cx, body, call, method)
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


def _check_constant_receiver(cx: LintContext, body: TypedBody, call: hir.MethodCall) -> None:
    named = body.named_by(call.receiver) if type(call.receiver) is hir.PathExpr else None
    steps = [step.kind for step in body.types.adjustments.get(call.receiver.id, [])]
    if named is not None and named.kind in (DefKind.CONST, DefKind.ASSOC_CONST):
        if Adjust.DEREF not in steps and Adjust.OVERLOADED_DEREF not in steps:
            message = f"this changes a copy of the constant `{named.name}`"
            found = warning("const_item_interior_mutations", call.span, message)
            cx.emit(found.help("each use of a `const` makes a new value; make it a `static`"))


def _check_map(cx: LintContext, body: TypedBody, call: hir.MethodCall) -> None:
    result = body.types.node_args[call.id][1]
    if result is t.UNIT or result is t.NEVER:
        found = warning("map_unit_fn", call.segment.span, "this `map` never calls its function")
        found.note("iterators are lazy, and nothing takes items from this one")
        cx.emit(found.suggest("call it for each item", call.segment.span, "for_each"))
