"""`unused_variables`, `unused_assignments` and `unused_mut`.

Invariant: what is declared in unreachable code is not reported, and neither is a write to a part of
a value that has a destructor, which may read it.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import ExpansionKind, Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.lint.context import LintContext, TypedBody, name_within
from limonite.lint.liveness import Slot, Usage, Write
from limonite.ty import types as t
from limonite.ty.queries import needs_drop

_OVERWRITTEN = "it may be overwritten before it is read"


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        if not body.nodes.of(hir.BindingPat) or hir_queries.attrs(cx.db, body.owner).has("naked"):
            continue
        usages: dict[DefId, Usage] = {}
        for definition in (*body.body.nested, body.owner):  # inner ones come first
            usages[definition] = Usage(cx.db, definition, usages)
        changed = _changed_by_closures(body, usages)
        for definition, usage in usages.items():
            if not _only_hands_over(body, definition):
                _check_slots(cx, body, usage, changed)


def _changed_by_closures(body: TypedBody, usages: dict[DefId, Usage]) -> set[Span]:
    """The variables that must be `mut` for a closure to change them, or its copies of them."""
    changed = set()
    for closure, captures in body.types.captures.items():
        for capture, slot in zip(captures, usages[closure].captures):
            place = capture.place
            bases = [type(place.ty_before(step)) for step in range(len(place.steps))]
            if slot.is_changed and t.Ref not in bases and t.RawPtr not in bases:
                changed.add(place.local)
    return {each.span for each in body.nodes.of(hir.BindingPat) if each.id in changed}


def _only_hands_over(body: TypedBody, definition: DefId) -> bool:
    """An `async fn` or async closure moves its parameters into its coroutine, which binds them."""
    nested = body.body.nested.get(definition)
    if nested is not None:
        return type(nested) is hir.Closure and nested.kind is hir.ClosureKind.ASYNC_CLOSURE
    item = hir_queries.item(body.db, definition)
    return type(item) is hir.FnItem and item.is_async


def _check_slots(cx: LintContext, body: TypedBody, usage: Usage, changed: set[Span]) -> None:
    for slot in usage.variables.values():
        if slot.is_declared and _is_reportable(slot):
            needs_mut = slot.is_changed or slot.span in changed
            if slot.is_mutable and not needs_mut and (slot.is_parameter or slot.writes):
                _report_needless_mut(cx, slot)
            if slot.name != "self" and not _is_in_derived_impl(cx, body.owner):
                _check_variable(cx, body, slot)
    for slot in usage.captures:
        if _is_reportable(slot) and slot.writes:
            if not slot.is_live_on_entry:
                message = f"the value of `{slot.name}` that this closure captures is never read"
                found = warning("unused_assignments", slot.span, message)
                cx.emit(
                    found.help("it captures a copy; without `move`, it would change the original")
                )
            _report_dead_writes(cx, slot, list(slot.writes.values()))


def _is_reportable(slot: Slot) -> bool:
    expansion = slot.span.ctxt.expansion
    is_compilers = expansion is not None and expansion.kind is ExpansionKind.DESUGARING
    return not slot.name.startswith("_") and not is_compilers


def _is_in_derived_impl(cx: LintContext, owner: DefId) -> bool:
    impl = owner.container
    return impl.kind is DefKind.IMPL and hir_queries.attrs(cx.db, impl).has("automatically_derived")


def _check_variable(cx: LintContext, body: TypedBody, slot: Slot) -> None:
    writes = list(slot.writes.values())
    if not slot.is_read:
        explicit = {node.span for node in body.nodes.of(hir.Assign)}
        writes = [write for write in writes if not write.is_first or write.span in explicit]
        if not writes:
            _report_unused(cx, body, slot)
    if not all([write.is_whole for write in writes]) and needs_drop(cx.db, body.env, slot.ty):
        writes = [write for write in writes if write.is_whole]
    if not slot.is_read and writes:
        message = f"`{slot.name}` is assigned to, but never used"
        found = warning("unused_variables", name_within(slot.span, slot.name), message)
        cx.emit(found.help(f"if that is meant, name it `_{slot.name}`"))
    elif slot.is_read and slot.is_parameter and not slot.is_live_on_entry:
        message = f"the value passed to `{slot.name}` is never read"
        cx.emit(warning("unused_assignments", slot.span, message).help(_OVERWRITTEN))
    _report_dead_writes(cx, slot, writes)


def _report_dead_writes(cx: LintContext, slot: Slot, writes: list[Write]) -> None:
    """One assignment may be several writes, as on the path that unwinds."""
    read = {write.span for write in writes if write.is_read}
    for span in dict.fromkeys([write.span for write in writes if write.span not in read]):
        message = f"the value given to `{slot.name}` here is never read"
        cx.emit(warning("unused_assignments", span, message).help(_OVERWRITTEN))


def _report_needless_mut(cx: LintContext, slot: Slot) -> None:
    span = slot.span
    found = warning("unused_mut", span, f"`{slot.name}` does not need to be mutable")
    text = span.snippet()
    if text.startswith("mut") and span.ctxt.expansion is None:
        keyword = Span(span.file, span.lo, span.hi - len(text[len("mut") :].lstrip()), span.ctxt)
        found.fix("remove the `mut`", keyword, "")
    cx.emit(found)


def _report_unused(cx: LintContext, body: TypedBody, slot: Slot) -> None:
    name, span = slot.name, name_within(slot.span, slot.name)
    found = warning("unused_variables", span, f"the variable `{name}` is never used")
    bindings = body.nodes.of(hir.BindingPat)
    ids = {each.id for each in bindings if each.span == slot.span}
    shorthand = {field.pat.span for field in body.nodes.of(hir.PatField) if field.shorthand}
    written = [each.span for each in bindings if each.local in ids]  # once for each alternative
    if any(each.ctxt.expansion or name_within(each, name).snippet() != name for each in written):
        cx.emit(found.help(f"if that is meant, name it `_{name}`"))
        return
    edits = [
        (each, f"{name}: _") if each in shorthand else (name_within(each, name), f"_{name}")
        for each in written
    ]
    text = "ignore the field" if slot.span in shorthand else "begin its name with an underscore"
    if len(edits) == 1:
        cx.emit(found.fix(f"if that is meant, {text}", *edits[0]))
    else:
        cx.emit(found.suggest_all(f"if that is meant, {text}", edits))
