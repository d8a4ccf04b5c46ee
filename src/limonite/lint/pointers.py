"""Lints on raw pointers and function pointers: null ones, comparisons, and hidden references.

Invariant: as in `misuse`, a function of the library is known by the attributes it has for lints.
"""

from __future__ import annotations

from limonite.base.diagnostics import warning
from limonite.base.operators import COMPARISONS, BinOp, UnOp
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.hir.queries import find_lang_item
from limonite.lint.context import (
    LintContext,
    TypedBody,
    is_from_derive,
    known_size,
    without_references,
)
from limonite.query.engine import def_span
from limonite.syntax import ast
from limonite.traits.api import is_sized
from limonite.ty import types as t
from limonite.ty.queries import adt_def, impl_header, type_of
from limonite.typeck.results import Adjust

_NULL_POINTERS = ("ptr_null", "ptr_null_mut")
_CASTING_METHODS = ("const_ptr_cast", "ptr_cast", "ptr_cast_const", "ptr_cast_mut")
_NULL_TESTS = ("ptr_const_is_null", "ptr_is_null")
_SLICE_MAKERS = ("slice_from_raw_parts", "slice_from_raw_parts_mut")
# How many of the first arguments are pointers that must not be null.
_ACCESSORS = {
    **dict.fromkeys(_SLICE_MAKERS, 1),
    **dict.fromkeys(("ptr_read", "ptr_read_unaligned", "ptr_replace"), 1),
    **dict.fromkeys(("ptr_write", "ptr_write_unaligned", "ptr_write_bytes"), 1),
    **dict.fromkeys(("ptr_copy", "ptr_copy_nonoverlapping"), 2),
    **dict.fromkeys(("ptr_swap", "ptr_swap_nonoverlapping"), 2),
}
_COMPARING_METHODS = (
    "cmp_partialeq_eq", "cmp_partialeq_ne", "cmp_partialord_cmp", "cmp_partialord_ge",
    "cmp_partialord_gt", "cmp_partialord_le", "cmp_partialord_lt", "ord_cmp_method",
)  # fmt: skip
_FUNCTIONS = (t.FnDef, t.FnPtr)


def check_nulls(cx: LintContext) -> None:
    for body in cx.bodies:
        for call, name, args in cx.library_calls(body):
            if name in _ACCESSORS:
                for pointer in args[: _ACCESSORS[name]]:
                    _check_argument(cx, body, call, pointer, name not in _SLICE_MAKERS)
            elif name in _NULL_TESTS:
                _check_null_test(cx, body, call, args[0])
        for test in body.nodes.of(hir.Binary):
            if test.op is BinOp.EQ and type(body.type_of(test.left)) is t.RawPtr:
                if is_null(cx, body, test.right):
                    _check_null_test(cx, body, test, test.left)
                elif is_null(cx, body, test.left):
                    _check_null_test(cx, body, test, test.right)


def is_null(cx: LintContext, body: TypedBody, pointer: hir.Expr) -> bool:
    source = _before_casts(cx, body, pointer)
    if type(source) is hir.Lit:
        return source.literal.value == 0
    return cx.diagnostic_name(body.callee(source)) in _NULL_POINTERS


def _before_casts(cx: LintContext, body: TypedBody, pointer: hir.Expr) -> hir.Expr:
    if type(pointer) is hir.Cast and type(body.type_of(pointer)) is t.RawPtr:
        return _before_casts(cx, body, pointer.operand)
    if type(pointer) is hir.MethodCall:
        if cx.diagnostic_name(body.callee(pointer)) in _CASTING_METHODS:
            return _before_casts(cx, body, pointer.receiver)
    return pointer


def _check_argument(
    cx: LintContext, body: TypedBody, call: hir.Expr, pointer: hir.Expr, may_be_empty: bool
) -> None:
    """An access of no bytes may go through null, but a reference is never null."""
    ty = body.type_of(pointer)
    if type(ty) is t.RawPtr and is_null(cx, body, body.initialiser(pointer)):
        if not may_be_empty or known_size(cx.db, ty.pointee) != 0:
            message = "calling this function with a null pointer is undefined behaviour"
            found = warning("invalid_null_arguments", call.span, message)
            cx.emit(found.label(pointer.span, "this is null"))


def _check_null_test(cx: LintContext, body: TypedBody, test: hir.Expr, pointer: hir.Expr) -> None:
    source = _before_casts(cx, body, pointer)
    ty = body.type_of(source)
    is_cast_address = source is not pointer and type(ty) in (t.Ref, *_FUNCTIONS)
    if is_cast_address or cx.is_marked(body.callee(source), "rustc_never_returns_null_ptr"):
        found = warning("useless_ptr_null_checks", test.span, "this pointer is never null")
        cx.emit(found.label(source.span, "it comes from here"))


def check_comparisons(cx: LintContext) -> None:
    for item in cx.all_items:
        if type(item) is hir.ImplItem and item.trait is not None and is_from_derive(item.span):
            if item.trait.res is find_lang_item(cx.db, "eq"):
                _check_derived_comparison(cx, impl_header(cx.db, item.def_id).self_ty)
    for body in cx.bodies:
        for test in body.nodes.of(hir.Binary):
            if test.op in COMPARISONS:
                _check_comparison(cx, body, test, (test.left, test.right))
        for call, name, args in cx.library_calls(body):
            if name in _COMPARING_METHODS:
                _check_comparison(cx, body, call, args)


def _check_derived_comparison(cx: LintContext, ty: t.Ty) -> None:
    for variant in adt_def(cx.db, ty.def_id).variants if type(ty) is t.Adt else ():
        for field in variant.fields:
            if _is_function(cx, without_references(type_of(cx.db, field.def_id))):
                _report_function_comparison(cx, def_span(cx.db, field.def_id))


def _report_function_comparison(cx: LintContext, span: Span) -> None:
    message = "one function can have several addresses, and several functions can share one"
    found = warning("unpredictable_function_pointer_comparisons", span, message)
    cx.emit(found.help("if that does not matter, use `std::ptr::fn_addr_eq`"))


def _check_comparison(
    cx: LintContext, body: TypedBody, test: hir.Expr, sides: tuple[hir.Expr, ...]
) -> None:
    left, right = [without_references(body.type_of(side)) for side in sides]
    if _is_wide(cx, body, left) and _is_wide(cx, body, right):
        message = "this compares the lengths or vtables of the pointers, as well as their addresses"
        found = warning("ambiguous_wide_pointer_comparisons", test.span, message)
        cx.emit(found.help("use `std::ptr::addr_eq`, or `std::ptr::eq` to compare both"))
    elif _is_function(cx, left) and _is_function(cx, right):
        _report_function_comparison(cx, test.span)


def _is_wide(cx: LintContext, body: TypedBody, ty: t.Ty) -> bool:
    pointee = ty.pointee if type(ty) is t.RawPtr else cx.wrapped_by("NonNull", ty)
    return pointee is not None and not is_sized(cx.db, body.env, pointee)


def _is_function(cx: LintContext, ty: t.Ty) -> bool:
    return isinstance(cx.wrapped_by("Option", ty) or ty, _FUNCTIONS)


def check_function_addresses(cx: LintContext) -> None:
    for body in cx.bodies:
        for borrow in body.nodes.of(hir.AddrOf):
            if type(body.type_of(borrow.operand)) is t.FnDef and not borrow.raw:
                if _is_used_as_address(cx, body, borrow):
                    message = "a reference to a function item is not the address of the function"
                    found = warning("function_item_references", borrow.span, message)
                    cx.emit(found.help("cast the function to a `fn` pointer instead"))
        for cast in body.nodes.of(hir.Cast):
            if type(body.type_of(cast.operand)) is t.FnDef and type(body.type_of(cast)) is t.Int:
                message = "this casts a function, and not its result, to an integer"
                found = warning("function_casts_as_integer", cast.ty.span, message)
                cx.emit(
                    found.suggest(
                        "cast it to a pointer first", cast.ty.span.start(), "*const () as "
                    )
                )


def _is_used_as_address(cx: LintContext, body: TypedBody, borrow: hir.AddrOf) -> bool:
    user = body.parents[borrow]
    if type(user) is hir.Call:
        return cx.diagnostic_name(body.callee(user)) == "transmute"
    printed = [
        text.args[piece.argument].span
        for text in cx.syntax.of(ast.FormatArgsExpr)
        for piece in text.pieces
        if not isinstance(piece, str) and piece.trait == "p"
    ]
    return borrow.span in printed


def check_autorefs(cx: LintContext) -> None:
    for body in cx.bodies:
        for place in body.nodes.of(hir.Unary):
            if place.op is UnOp.DEREF and type(body.type_of(place.operand)) is t.RawPtr:
                _check_uses_of_pointee(cx, body, place)


def _check_uses_of_pointee(cx: LintContext, body: TypedBody, place: hir.Expr) -> None:
    user = body.parents[place]
    if isinstance(user, hir.Field | hir.Index) and user.base is place:
        _check_uses_of_pointee(cx, body, user)
    elif not isinstance(user, hir.MethodCall) or user.receiver is not place:
        return
    elif not cx.is_marked(body.callee(user), "rustc_no_implicit_autorefs"):
        return
    steps = [step.kind for step in body.types.adjustments.get(place.id, [])]
    if steps in (
        [Adjust.BORROW],
        [Adjust.OVERLOADED_DEREF],
        [Adjust.OVERLOADED_DEREF, Adjust.BORROW],
    ):
        message = "this takes a hidden reference to what a raw pointer points to"
        found = warning("dangerous_implicit_autorefs", user.span, message)
        found.note("the target must then be valid, and obey the aliasing rules of references")
        cx.emit(found.help("use a method of the pointer, or write the `&`"))
