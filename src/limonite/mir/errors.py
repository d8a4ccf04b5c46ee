"""The diagnostics of the checks on MIR, other than the borrow checker's."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.span import Span
from limonite.ty.types import Ty


def not_const(span: Span, what: str, context: str) -> Diagnostic:
    found = error("E0015", span, f"{what} is not allowed in {context}", "not a constant operation")
    return found.note("only `const fn`s, constructors and built-in operators run at compile time")


def pointer_call_in_const(span: Span, context: str) -> Diagnostic:
    return error(None, span, f"calling a function pointer is not allowed in {context}")


def unstable_in_const(span: Span, what: str, context: str) -> Diagnostic:
    return error("E0658", span, f"{what} is not allowed in {context} on stable Rust")


def not_stable_as_const(span: Span, function: str, feature: str) -> Diagnostic:
    found = error(None, span, f"`{function}` is not yet stable as a `const fn`")
    return found.note(f"it is part of the unstable feature `{feature}`")


def panic_needs_text(span: Span) -> Diagnostic:
    return error(None, span, "at compile time, the argument of `panic!` must be a `&str`")


def destructor_in_const(span: Span, ty: Ty, context: str, dropped: Span) -> Diagnostic:
    message = f"the destructor of `{ty}` cannot run at compile time"
    found = error("E0493", span, message, f"this value cannot be dropped in {context}")
    return found.label(dropped, "it is dropped here")


def escaping_mutable_borrow(span: Span, context: str) -> Diagnostic:
    message = f"the final value of {context} cannot borrow a temporary mutably"
    found = error("E0764", span, message, "this temporary would live as long as the program")
    return found.help("for global state that changes, use a `static` with a lock or an atomic")


def escaping_cell_borrow(span: Span, context: str) -> Diagnostic:
    message = f"the final value of {context} cannot borrow a temporary with interior mutability"
    found = error("E0492", span, message, "this temporary would live as long as the program")
    return found.help("put the value in a `static` of its own, and borrow that")


def pointer_to_integer(span: Span) -> Diagnostic:
    found = error(None, span, "a pointer cannot be cast to an integer at compile time")
    return found.note("addresses are not known until the program runs")


def pointer_comparison(span: Span) -> Diagnostic:
    found = error(None, span, "pointers cannot be compared at compile time")
    return found.note("addresses are not known until the program runs")


def thread_local_in_const(span: Span) -> Diagnostic:
    return error("E0625", span, "a thread-local static cannot be used at compile time")


def unsized_move(span: Span, ty: Ty) -> Diagnostic:
    message = f"a value of type `{ty}` cannot be moved"
    return error("E0161", span, message, "its size is not known at compile time")


def unaligned_reference(span: Span) -> Diagnostic:
    message = "a reference to a field of a packed struct may be unaligned"
    return error("E0793", span, message).help("copy the field, or take `&raw const` of it")


def only_checked(crate: str) -> Diagnostic:
    found = error(None, None, f"the crate `{crate}` was only checked, so its file holds no code")
    return found.help(f"compile `{crate}` with `--emit=link`")
