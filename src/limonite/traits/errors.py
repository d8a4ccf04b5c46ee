"""The diagnostics of trait solving.

Invariant: each function makes a record from facts; none asks the solver.
"""

from __future__ import annotations

from enum import StrEnum

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.ty.predicates import TraitRef
from limonite.ty.term import Term
from limonite.ty.types import ClosureKind

_FN_TRAIT_NAMES = {ClosureKind.FN: "Fn", ClosureKind.FN_MUT: "FnMut", ClosureKind.FN_ONCE: "FnOnce"}


def not_implemented(
    span: Span, goal: TraitRef, message: str | None, label: str | None
) -> Diagnostic:
    trait = str(goal).removeprefix(f"{goal.self_ty}: ")
    fact = f"`{goal.self_ty}` does not implement `{trait}`"
    default_label = f"`{trait}` is needed here" if message is None else fact
    return error("E0277", span, message or fact, label or default_label)


def projection_mismatch(span: Span, alias: Term, expected: Term, found: Term) -> Diagnostic:
    message = f"`{alias}` is `{found}`, but it has to be `{expected}`"
    return error("E0271", span, message, f"expected `{expected}`, found `{found}`")


def type_mismatch(span: Span, expected: Term, found: Term) -> Diagnostic:
    return error("E0308", span, "mismatched types", f"expected `{expected}`, found `{found}`")


def closure_kind_mismatch(span: Span, kind: ClosureKind, wanted: ClosureKind) -> Diagnostic:
    message = (
        f"this closure has to implement `{_FN_TRAIT_NAMES[wanted]}`,"
        f" but it only implements `{_FN_TRAIT_NAMES[kind]}`"
    )
    why = "moves out of" if kind is ClosureKind.FN_ONCE else "changes"
    return error("E0525", span, message, f"it {why} a captured variable")


def argument_count_mismatch(span: Span, what: str, expected: int, found: int) -> Diagnostic:
    noun = "argument" if expected == 1 else "arguments"
    return error("E0593", span, f"this {what} has to take {expected} {noun}, but it takes {found}")


def argument_type_mismatch(span: Span, what: str, expected: Term, found: Term) -> Diagnostic:
    message = f"this {what} takes arguments of the wrong types"
    return error("E0631", span, message, f"expected `{expected}`, found `{found}`")


def not_dyn_compatible(span: Span, trait: DefId) -> Diagnostic:
    return error("E0038", span, f"the trait `{trait.name}` is not dyn compatible")


def closure_takes_itself(span: Span) -> Diagnostic:
    return error("E0644", span, "this closure would have to take its own type as an argument")


def async_closure_lends(span: Span, trait: DefId) -> Diagnostic:
    message = f"this async closure is not `{trait.name}`, as its future borrows what it captures"
    return error(None, span, message).help(f"require `Async{trait.name}` instead")


def not_auto_in_coroutine(span: Span, goal: TraitRef, leaf: TraitRef) -> Diagnostic:
    message = f"this future does not implement `{goal.def_id.name}`"
    return error(None, span, message).note(
        f"it holds a `{leaf.self_ty}`, which is not `{leaf.def_id.name}`"
    )


def overflow(span: Span | None, goal: Term, limit: int) -> Diagnostic:
    diagnostic = error("E0275", span, f"overflow while proving `{goal}`")
    return diagnostic.help(f"the recursion limit is {limit}; `#![recursion_limit]` raises it")


class Unknown(StrEnum):
    """What inference could not decide, as the code that says so."""

    TYPE = "E0282"
    IMPL = "E0283"
    VALUE = "E0284"  # of a constant or an associated type


def annotations_needed(code: Unknown, span: Span, goal: Term | None) -> Diagnostic:
    diagnostic = error(code, span, "type annotations needed", "cannot infer a type here")
    return diagnostic if goal is None else diagnostic.note(f"it must be known that `{goal}`")


def trait_item_without_impl(span: Span, item: DefId) -> Diagnostic:
    message = f"cannot use `{item.name}` of `{item.container.name}` without saying for which type"
    return error("E0790", span, message).help(
        f"write `<Type as {item.container.name}>::{item.name}`"
    )


def endless_implied_bounds(span: Span, name: str) -> Diagnostic:
    message = f"overflow while working out the lifetime bounds that `{name}` implies"
    return error(None, span, message)


def several_bounds_apply(span: Span, goal: Term, code: Unknown) -> Diagnostic:
    diagnostic = error(code, span, f"cannot tell which bound proves `{goal}`")
    return diagnostic.note("several apply, which differ only in their lifetimes")


def own_hidden_type(span: Span, goal: Term) -> Diagnostic:
    diagnostic = error("E0283", span, f"cannot tell whether `{goal}` holds")
    return diagnostic.note("that depends on the hidden type, which this very body defines")
