"""The built-in attribute macros. Each gives the items that replace the one it is on."""

from collections.abc import Callable

from limonite.base.diagnostics import unsupported
from limonite.base.span import Expansion, Ident
from limonite.expand import errors as expand_errors
from limonite.expand.builtin import errors
from limonite.expand.cfg import configure_throughout
from limonite.expand.context import ExpandContext, own_span
from limonite.expand.quote import ident_token, quote
from limonite.syntax import ast
from limonite.syntax.parser import Parser, parse_items

TEST_MARK = "rustc_test_marker"

# The library declares these functions in an `extern` block, and they bind by name at link time.
_ALLOCATOR = """
const _: () = {
    #[rustc_std_internal_symbol]
    unsafe fn __rust_alloc(size: usize, align: $crate::ptr::Alignment) -> *mut u8 {
        unsafe { $crate::alloc::GlobalAlloc::alloc(&$name, $layout) }
    }
    #[rustc_std_internal_symbol]
    unsafe fn __rust_alloc_zeroed(size: usize, align: $crate::ptr::Alignment) -> *mut u8 {
        unsafe { $crate::alloc::GlobalAlloc::alloc_zeroed(&$name, $layout) }
    }
    #[rustc_std_internal_symbol]
    unsafe fn __rust_dealloc(ptr: *mut u8, size: usize, align: $crate::ptr::Alignment) {
        unsafe { $crate::alloc::GlobalAlloc::dealloc(&$name, ptr, $layout) }
    }
    #[rustc_std_internal_symbol]
    unsafe fn __rust_realloc(
        ptr: *mut u8, size: usize, align: $crate::ptr::Alignment, new_size: usize,
    ) -> *mut u8 {
        unsafe { $crate::alloc::GlobalAlloc::realloc(&$name, ptr, $layout, new_size) }
    }
};
"""
_ALLOCATOR_LAYOUT = "$crate::alloc::Layout::from_size_alignment_unchecked(size, align)"

_ERROR_HANDLER = """
const _: () = {
    #[rustc_std_internal_symbol]
    unsafe fn __rust_alloc_error_handler(size: usize, align: usize) -> ! {
        $name(unsafe { $layout })
    }
};
"""
_ERROR_HANDLER_LAYOUT = "$crate::alloc::Layout::from_size_align_unchecked(size, align)"


def _global_allocator(
    cx: ExpandContext, attribute: ast.Attribute, item: ast.Item, expansion: Expansion
) -> list[ast.Item]:
    if attribute.args:
        cx.emit(expand_errors.malformed(attribute, "#[global_allocator]"))
    if not isinstance(item, ast.Static):
        cx.emit(errors.misplaced_attribute(item.span, attribute.name, "statics"))
        return [item]
    return [item, *_forwarders(cx, expansion, item.ident, _ALLOCATOR, _ALLOCATOR_LAYOUT)]


def _alloc_error_handler(
    cx: ExpandContext, attribute: ast.Attribute, item: ast.Item, expansion: Expansion
) -> list[ast.Item]:
    if not isinstance(item, ast.Fn):
        cx.emit(errors.misplaced_attribute(item.span, attribute.name, "functions"))
        return [item]
    return [item, *_forwarders(cx, expansion, item.ident, _ERROR_HANDLER, _ERROR_HANDLER_LAYOUT)]


def _forwarders(
    cx: ExpandContext, expansion: Expansion, name: Ident, template: str, layout: str
) -> list[ast.Item]:
    span = name.span.with_ctxt(own_span(cx, expansion).ctxt)
    trees = quote(span, template, name=ident_token(name), layout=quote(span, layout))
    return parse_items(Parser(cx.parse, trees, span), ast.ItemContext.MODULE)


def _test(
    cx: ExpandContext, attribute: ast.Attribute, item: ast.Item, expansion: Expansion
) -> list[ast.Item]:
    """Tests exist only in test builds."""
    if not isinstance(item, ast.Fn):
        cx.emit(errors.misplaced_attribute(attribute.span, attribute.name, "free functions"))
        return [item]
    if cx.db.options.harness != "test":
        return []
    if expansion.name != "test":
        cx.emit(unsupported(attribute.span, f"`#[{expansion.name}]`"))
    elif item.sig.params:
        cx.emit(expand_errors.bad_test(item.sig.span, "cannot have parameters"))
    elif item.sig.is_async or item.sig.safety is ast.Safety.UNSAFE:
        cx.emit(expand_errors.bad_test(item.sig.span, "cannot be `async` or `unsafe`"))
    elif not all(isinstance(param, ast.LifetimeParam) for param in item.generics.params):
        cx.emit(expand_errors.bad_test(item.sig.span, "can be generic only over lifetimes"))
    else:
        # A mark rather than a list of tests, as a later attribute macro may rewrite the item.
        span = own_span(cx, expansion)
        item.attrs.append(ast.Attribute(span, TEST_MARK, span, []))
    return [item]


def _cfg_eval(
    cx: ExpandContext, attribute: ast.Attribute, item: ast.Item, expansion: Expansion
) -> list[ast.Item]:
    configure_throughout(cx, item)
    return [item]


ATTRIBUTES: dict[
    str, Callable[[ExpandContext, ast.Attribute, ast.Item, Expansion], list[ast.Item]]
] = {
    "alloc_error_handler": _alloc_error_handler,
    "bench": _test,
    "cfg_eval": _cfg_eval,
    "global_allocator": _global_allocator,
    "test": _test,
}
