"""Calls and references that compile but cannot do what was meant.

Invariant: a function or type of the library is known by its `#[rustc_diagnostic_item]`.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId, DefKind
from limonite.base.operators import COMPARISONS, UnOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir.visit import find_all
from limonite.lint.context import (
    LintContext,
    TypedBody,
    hir_nodes,
    is_place,
    known_size,
    without_blocks,
    without_references,
)
from limonite.lint.pointers import is_null
from limonite.traits.api import is_copy
from limonite.ty import types as t
from limonite.ty.queries import adt_def, destructor, type_of
from limonite.ty.term import Term
from limonite.typeck.results import Adjust

_DISCARDERS = {"mem_drop": "dropping", "mem_forget": "forgetting"}
_LOCK_GUARDS = ("MutexGuard", "RwLockReadGuard", "RwLockWriteGuard")
_WITHOUT_EFFECTS = (
    hir.PathExpr, hir.Lit, hir.AddrOf, hir.Unary, hir.Binary, hir.Field, hir.Index, hir.Tuple,
    hir.Array, hir.Repeat,
)  # fmt: skip
_NANS = ("f16_nan", "f32_nan", "f64_nan", "f128_nan")


def check_calls(cx: LintContext) -> None:
    for body in cx.bodies:
        arm_values = {arm.body for arm in body.nodes.of(hir.Arm)}
        for path in body.nodes.of(hir.PathExpr):
            _check_transmute(cx, body, path)
        for call in body.nodes.of(hir.Call):
            name = cx.diagnostic_name(body.callee(call)) if len(call.args) == 1 else None
            if name is None:
                continue
            ty = body.type_of(call.args[0])
            if name in _DISCARDERS:
                # `pattern => drop(f())` is a way to give an arm the type `()`.
                if call not in arm_values or not _may_have_effects(call.args[0]):
                    _check_discard(cx, body, call, _DISCARDERS[name], ty)
            elif name == "box_new":
                _check_allocation(cx, body, call)
            elif name == "mem_discriminant" and type(ty) is t.Ref and _is_no_enum(ty.pointee):
                message = f"`{ty.pointee}` is not an enum, so its discriminant means nothing"
                cx.emit(warning("enum_intrinsics_non_enums", call.span, message))


def _check_allocation(cx: LintContext, body: TypedBody, call: hir.Call) -> None:
    for step in body.types.adjustments.get(call.id, ()):
        if step.kind is Adjust.BORROW and without_references(step.target) is not body.type_of(call):
            found = warning(
                "unused_allocation", call.span, "this `Box` is made only to be borrowed"
            )
            cx.emit(found.help("borrow the value itself"))


def check_closures(cx: LintContext) -> None:
    for body in cx.bodies:
        for closure in body.nodes.of(hir.Closure):
            value = without_blocks(closure.body)
            if closure.kind is hir.ClosureKind.CLOSURE and closure.decl.output is None:
                if type(value) is hir.Closure and value.kind is hir.ClosureKind.ASYNC_BLOCK:
                    message = "this closure only returns an `async` block"
                    found = warning("closure_returning_async_block", closure.header_span, message)
                    cx.emit(found.help("an `async` closure can also lend what it captures"))


def _check_transmute(cx: LintContext, body: TypedBody, path: hir.PathExpr) -> None:
    function = body.type_of(path)
    if type(function) is t.FnDef and len(function.args) == 2:
        source, target = function.args
        if type(source) is t.Ref and type(target) is t.Ref and target.mutable > source.mutable:
            if cx.diagnostic_name(function.def_id) == "transmute":
                message = "transmuting `&T` to `&mut T` is undefined behaviour"
                found = warning("mutable_transmutes", path.span, message)
                cx.emit(found.help("use an `UnsafeCell`"))


def _may_have_effects(value: hir.Expr) -> bool:
    return any([not isinstance(node, _WITHOUT_EFFECTS) for node in find_all(value, hir.Numbered)])


def _is_no_enum(ty: t.Ty) -> bool:
    if type(ty) is t.Adt:
        return ty.def_id.kind is not DefKind.ENUM
    return type(ty) not in (t.Param, t.Projection, t.Opaque)


def _check_discard(cx: LintContext, body: TypedBody, call: hir.Call, verb: str, ty: t.Ty) -> None:
    if type(ty) is t.Ref:
        lint, what = f"{verb}_references", "a reference"
    elif is_copy(cx.db, body.env, ty):
        lint, what = f"{verb}_copy_types", "a value that is `Copy`"
    elif type(ty) is t.Adt and adt_def(cx.db, ty.def_id).lang == "manually_drop":
        if verb != "dropping":
            return
        lint, what = "undropped_manually_drops", "a `ManuallyDrop`"
    else:
        return
    found = warning(lint, call.span, f"{verb} {what} does nothing")
    cx.emit(found.label(call.args[0].span, f"this has the type `{ty}`"))


def check_values(cx: LintContext) -> None:
    for body in cx.bodies:
        nodes = body.nodes
        for let in nodes.of(hir.LetStmt):
            if let.init is None or is_place(let.init):
                continue
            for wildcard in hir_nodes(let.pat).of(hir.WildPat):
                if holds_a_lock(cx, body.type_of(wildcard)):
                    found = warning("let_underscore_lock", wildcard.span, "this lock is not held")
                    cx.emit(found.help("`_` drops it at once; bind it to a name, such as `_guard`"))
        for comparison in nodes.of(hir.Binary):
            if comparison.op in COMPARISONS and type(body.type_of(comparison.left)) is t.Float:
                sides = [body.named_by(side) for side in (comparison.left, comparison.right)]
                if any([cx.diagnostic_name(side) in _NANS for side in sides]):
                    message = "NaN is neither equal to, less nor greater than anything"
                    found = warning("invalid_nan_comparisons", comparison.span, message)
                    cx.emit(found.help("use `is_nan`"))
        addressed = {each.operand for each in nodes.of(hir.AddrOf) if each.raw}
        for place in nodes.of(hir.Unary):
            if place.op is UnOp.DEREF and type(body.type_of(place.operand)) is t.RawPtr:
                if place not in addressed and is_null(cx, body, place.operand):
                    if known_size(cx.db, body.type_of(place)) != 0:
                        message = "this dereferences a null pointer"
                        cx.emit(warning("deref_nullptr", place.span, message))
        for loop in nodes.of(hir.Match):
            if loop.source is hir.MatchSource.FOR and len(loop.arms) == 1:
                assert isinstance(loop.scrutinee, hir.Call)
                _check_iterated(cx, body, loop.scrutinee.args[0], loop.span.source_call_site())


def holds_a_lock(cx: LintContext, ty: Term) -> bool:
    if type(ty) is t.Adt and cx.diagnostic_name(ty.def_id) == "Result":
        ty = ty.args[0]
    return type(ty) is t.Adt and cx.diagnostic_name(ty.def_id) in _LOCK_GUARDS


def _check_iterated(cx: LintContext, body: TypedBody, iterable: hir.Expr, loop: Span) -> None:
    ty = body.type_of(iterable)
    ty = ty.pointee if type(ty) is t.Ref else ty
    if type(ty) is t.Adt and cx.diagnostic_name(ty.def_id) in ("Option", "Result"):
        message = f"a `for` loop over a `{ty.def_id.name}` runs at most once"
        call = iterable.span.source_call_site()
        is_within = call != loop and loop.lo <= call.lo and call.hi <= loop.hi
        found = warning("for_loops_over_fallibles", call if is_within else iterable.span, message)
        cx.emit(found.help("use `if let`, or `while let` to take one value after another"))


def check_global_places(cx: LintContext) -> None:
    """References to a `static mut`, and changes to a `const`."""
    for body in cx.bodies:
        nodes = body.nodes
        borrows = [
            (each, each.operand, each.mutable) for each in nodes.of(hir.AddrOf) if not each.raw
        ]
        uses: list[tuple[hir.Expr, hir.Expr, bool]] = [*borrows]
        for call in nodes.of(hir.MethodCall):
            steps = body.types.adjustments.get(call.receiver.id, [])
            if steps and steps[0].kind is Adjust.BORROW:
                uses.append((call, call.receiver, steps[0].mutable))
        for let in nodes.of(hir.LetStmt):
            if type(let.pat) is hir.BindingPat and let.pat.by_ref and let.init is not None:
                uses.append((let.init, let.init, let.pat.by_ref is hir.ByRef.MUT))
        for user, place, is_mutable in uses:
            root = _global_under(body, place)
            if root is not None and root.kind is DefKind.STATIC:
                is_static_mut = hir_queries.item_as(cx.db, root, hir.StaticItem).mutable
                # rustc lets an element be borrowed, and from edition 2024 the lint is an error.
                if is_static_mut and not hir_nodes(place).of(hir.Index):
                    _report_static_reference(cx, user, place, root)
            elif root is not None and is_mutable and type(place) is hir.PathExpr:
                _report_const_change(cx, user, root)
        for write in nodes.of_either(hir.Assign, hir.AssignOp):
            root = _global_under(body, write.target)
            if root is not None and root.kind is DefKind.CONST:
                _report_const_change(cx, write, root)


def _global_under(body: TypedBody, place: hir.Expr) -> DefId | None:
    while isinstance(place, hir.Field | hir.Index) and place.base.id not in body.types.adjustments:
        place = place.base
    named = body.named_by(place) if type(place) is hir.PathExpr else None
    return named if named is not None and named.kind in (DefKind.STATIC, DefKind.CONST) else None


def _report_static_reference(
    cx: LintContext, user: hir.Expr, place: hir.Expr, static: DefId
) -> None:
    span = user.span if user.span.ctxt is place.span.ctxt else place.span
    message = f"this takes a reference to the `static mut` `{static.name}`"
    found = warning("static_mut_refs", span, message)
    found.note(
        "it is undefined behaviour if the static is used otherwise while the reference lives"
    )
    cx.emit(found.help("take a pointer with `&raw`, or use an atomic or a lock"))


def _report_const_change(cx: LintContext, user: hir.Expr, const: DefId) -> None:
    ty = type_of(cx.db, const)
    if type(user) is hir.Assign and type(ty) is t.Adt and destructor(cx.db, ty.def_id):
        return  # the destructor may read it
    message = f"this changes a copy of the constant `{const.name}`"
    found = warning("const_item_mutation", user.span, message)
    cx.emit(found.note("each use of a `const` makes a new value"))


def check_items(cx: LintContext) -> None:
    for item in cx.items:
        if item.def_id.kind is DefKind.CONST and item.attrs.has("no_mangle"):
            found = warning("no_mangle_const_items", item.span, "a `const` has no symbol to name")
            cx.emit(found.help("make it a `static`"))
        deprecation = item.attrs.get("deprecated")
        is_trait_impl = type(item) is hir.ImplItem and item.trait is not None
        if deprecation is not None and (is_trait_impl or cx.is_in_trait_impl(item.def_id)):
            message = "`#[deprecated]` has no effect in an impl of a trait"
            cx.emit(warning("useless_deprecated", deprecation.span, message))
