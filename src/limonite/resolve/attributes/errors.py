"""The coded errors of built-in attributes.

Invariant: a `usage` is what follows the attribute's name in a form that is right.
"""

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.span import Span
from limonite.syntax.ast import MetaItem


def malformed(meta: MetaItem, usage: str, code: str | None = "E0539") -> Diagnostic:
    message = f"malformed `{meta.name}` attribute"
    return error(code, meta.span, message).help(f"write `#[{meta.name}{usage}]`")


def unwanted_argument(meta: MetaItem, usage: str) -> Diagnostic:
    return malformed(meta, usage, "E0565")


def repeated_key(meta: MetaItem, usage: str) -> Diagnostic:
    return malformed(meta, usage, "E0538")


def not_one_argument(meta: MetaItem, usage: str, listed: list[MetaItem] | None) -> Diagnostic:
    return malformed(meta, usage, "E0539" if listed is None else "E0805")


def bad_alignment(span: Span, hint: str, code: str = "E0589") -> Diagnostic:
    return error(code, span, f"`{hint}` takes a power of two up to 2^29, as in `{hint}(8)`")


def miswritten_alignment(hint: MetaItem) -> Diagnostic:
    is_packed_list = hint.name == "packed" and hint.items is not None
    return bad_alignment(hint.span, hint.name, "E0552" if is_packed_list else "E0693")


def empty_repr(span: Span, target: str, has_code: bool) -> Diagnostic:
    return error("E0517" if has_code else None, span, f"`#[repr]` cannot be used on {target}")


def nul_in_symbol(span: Span, attribute: str) -> Diagnostic:
    return error("E0648", span, f"`{attribute}` cannot hold a NUL character")


def literal_repr(span: Span) -> Diagnostic:
    return error("E0565", span, "a representation is a name, not a literal")


def unknown_repr(span: Span) -> Diagnostic:
    return error("E0552", span, f"unknown representation `{span.snippet()}`")


def misplaced_repr(span: Span, hint: str, targets: str) -> Diagnostic:
    return error("E0517", span, f"`repr({hint})` is only for {targets}")


def kind_of_other_target(span: Span, kind: str) -> Diagnostic:
    return error("E0455", span, f"the link kind `{kind}` is not for this target")


def unnamed_library(span: Span) -> Diagnostic:
    return error("E0459", span, "`#[link]` needs the library's `name`")


def empty_library_name(span: Span) -> Diagnostic:
    return error("E0454", span, "a library's name cannot be empty")


def beside_naked(span: Span, attribute: str) -> Diagnostic:
    return error("E0736", span, f"a naked function cannot have `#[{attribute}]`")


def naked_body(span: Span) -> Diagnostic:
    return error("E0787", span, "the body of a naked function must be one `naked_asm!`")


def tracked_foreign_abi(span: Span) -> Diagnostic:
    return error("E0737", span, "`#[track_caller]` needs Rust's ABI")


def non_ascii_symbol(span: Span) -> Diagnostic:
    return error("E0754", span, "`#[no_mangle]` needs an ASCII name")


def handler_is_no_function(span: Span) -> Diagnostic:
    return error("E0718", span, "a panic handler must be a function")


def stability_outside_library(span: Span) -> Diagnostic:
    return error("E0734", span, "only the standard library may use stability attributes")
