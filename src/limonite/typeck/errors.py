"""The coded errors of declarations, of a program's entry points, and of `transmute`.

Invariant: each function makes a record from facts; none asks a query.
"""

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.span import Span


def generic_foreign_item(span: Span) -> Diagnostic:
    return error("E0044", span, "a foreign item can be generic only in lifetimes")


def transparent_with_others(span: Span) -> Diagnostic:
    return error("E0692", span, "`transparent` excludes other representations")


def conflicting_reprs(span: Span) -> Diagnostic:
    return error("E0566", span, "these representations conflict")


def transparent_union(span: Span) -> Diagnostic:
    return error("E0658", span, "a transparent union is not stable")


def packed_twice(span: Span) -> Diagnostic:
    return error("E0634", span, "this type is packed in two different ways")


def packed_and_aligned(span: Span) -> Diagnostic:
    return error("E0587", span, "a type cannot be both packed and aligned")


def packed_holds_aligned(span: Span) -> Diagnostic:
    return error("E0588", span, "a packed type cannot hold a `repr(align)` type")


def repr_of_empty_enum(span: Span) -> Diagnostic:
    return error("E0084", span, "an enum with no variants has no representation")


def transparent_enum(span: Span) -> Diagnostic:
    return error("E0731", span, "a transparent enum needs exactly one variant")


def generic_main(span: Span) -> Diagnostic:
    return error("E0131", span, "`main` cannot have generic parameters")


def main_with_where_clause(span: Span) -> Diagnostic:
    return error("E0646", span, "`main` cannot have a `where` clause")


def async_main(span: Span) -> Diagnostic:
    return error("E0752", span, "`main` cannot be `async`")


def unused_alias_parameter(span: Span | None, name: str) -> Diagnostic:
    return error("E0091", span, f"the type parameter `{name}` is never used")


def repeated_field(span: Span, name: str, first: Span) -> Diagnostic:
    fault = error("E0124", span, f"the field `{name}` is declared twice")
    return fault.label(first, "first declared here")


def discriminants_without_repr(span: Span) -> Diagnostic:
    message = "an enum with both fields and discriminants needs `#[repr(integer type)]`"
    return error("E0732", span, message)


def transparent_with_several_fields(span: Span) -> Diagnostic:
    message = "all but one field of a transparent type must have no size and no alignment"
    return error("E0690", span, message)


def no_main(span: Span, crate: str) -> Diagnostic:
    fault = error("E0601", span, f"the crate `{crate}` has no `main` function")
    return fault.help("add one, or pass `--crate-type=lib`")


def wrong_main(span: Span, signature: str) -> Diagnostic:
    label = f"expected `fn()`, found `{signature}`"
    return error("E0580", span, "`main` has the wrong type", label)


def second_panic_handler(span: Span, first_crate: str) -> Diagnostic:
    fault = error("E0152", span, "there is a `#[panic_handler]` already")
    return fault.note(f"the first is in the crate `{first_crate}`")


def wrong_panic_handler(span: Span) -> Diagnostic:
    label = "expected `fn(&PanicInfo) -> !`"
    return error("E0308", span, "this `#[panic_handler]` has the wrong type", label)


def transmute_changes_size(span: Span) -> Diagnostic:
    return error("E0512", span, "cannot transmute between types whose sizes may differ")


def transmuted_function(span: Span) -> Diagnostic:
    return error("E0591", span, "a function item has no size; cast it to a function pointer first")


def unstable_feature(span: Span, feature: str) -> Diagnostic:
    return error("E0658", span, f"use of the unstable feature `{feature}`")
