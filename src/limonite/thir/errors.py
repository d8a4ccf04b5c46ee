"""The diagnostics of THIR building, exhaustiveness and unsafety checking."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.span import Span
from limonite.thir import nodes as thir
from limonite.ty.types import Ty

_WITNESSES_SHOWN = 3


def generic_constant_in_pattern(span: Span) -> Diagnostic:
    message = "a constant in a pattern cannot depend on generic parameters"
    return error("E0158", span, message, "its value is not known here")


def constant_not_structural(span: Span, ty: Ty) -> Diagnostic:
    message = f"a constant of type `{ty}` cannot be used as a pattern"
    return error(None, span, message).note("the type must have `#[derive(PartialEq)]`")


def unsized_constant(span: Span, ty: Ty) -> Diagnostic:
    message = f"a `{ty}` cannot be used as a pattern"
    return error(None, span, message).note("of unsized types, only slices and `str` can")


def nan_in_pattern(span: Span) -> Diagnostic:
    message = "NaN cannot be used as a pattern"
    return error(None, span, message, "it equals nothing").help("use `is_nan` in a guard")


def bound_out_of_range(span: Span, ty: Ty) -> Diagnostic:
    return error(None, span, f"this literal is out of range for `{ty}`")


def empty_range(span: Span, inclusive: bool) -> Diagnostic:
    if inclusive:
        return error("E0030", span, "the start of this range is greater than its end")
    return error("E0579", span, "the start of this range is not less than its end")


def _list_witnesses(witnesses: list[str]) -> str:
    shown = [f"`{each}`" for each in witnesses[:_WITNESSES_SHOWN]]
    if len(witnesses) > len(shown):
        shown.append(f"{len(witnesses) - len(shown)} more")
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def not_exhaustive(node: thir.Match, witnesses: list[str]) -> Diagnostic:
    missing, scrutinee = _list_witnesses(witnesses), node.scrutinee
    message = f"this `match` does not cover {missing}"
    found = error("E0004", scrutinee.span, message, f"{missing} not covered")
    found.note(f"the value has the type `{scrutinee.ty}`")
    if any(arm.guard is not None for arm in node.arms):
        found.note("an arm with a guard does not count")
    close = node.span.last_character()
    if close.ctxt.expansion is not None or close.snippet() != "}":
        return found.help("add an arm for what is missing")
    arm = f"{' | '.join(witnesses) if len(witnesses) <= _WITNESSES_SHOWN else '_'} => todo!(),"
    before = close.file.text[node.span.lo : close.lo]
    written = before.rstrip()
    gap = before[len(written) :]
    comma = "" if written.endswith((",", "{")) or "//" in written.rpartition("\n")[2] else ","
    end = node.span.lo + len(written)
    addition = f"{comma}{gap}    {arm}" if "\n" in gap else f"{comma} {arm}"
    return found.suggest("add an arm for what is missing", Span(close.file, end, end), addition)


def refutable(span: Span, ty: Ty, position: str, witnesses: list[str]) -> Diagnostic:
    message = f"the pattern of {position} must match every value"
    found = error("E0005", span, message, f"{_list_witnesses(witnesses)} not covered")
    return found.note(f"the value has the type `{ty}`")


def suggest_let_else(found: Diagnostic, init: Span) -> None:
    if init.ctxt.expansion is None:
        found.suggest("say what to do if it does not match", init.end(), " else { todo!() }")


def unreachable_pattern(span: Span) -> Diagnostic:
    label = "earlier patterns match all that this does"
    return warning("unreachable_patterns", span, "unreachable pattern", label)


def irrefutable_let(span: Span) -> Diagnostic:
    found = warning("irrefutable_let_patterns", span, "this pattern always matches")
    return found.help("a plain `let` would do")


def binding_with_variant_name(span: Span, enum: str, name: str) -> Diagnostic:
    message = f"`{name}` here is a new variable, not the variant of `{enum}`"
    found = warning("bindings_with_variant_name", span, message)
    return found.suggest("to match the variant, name its enum", span, f"{enum}::{name}")


def moved_and_borrowed(span: Span, name: str, other: Span) -> Diagnostic:
    found = error(None, span, f"`{name}` moves a value that the same pattern borrows", "moved here")
    return found.label(other, "borrowed here")


def borrowed_and_moved(span: Span, name: str, other: Span) -> Diagnostic:
    message = f"the same pattern moves out of the value that `{name}` borrows"
    return error(None, span, message, "borrowed here").label(other, "moved here")


def borrowed_twice(span: Span, name: str, other: Span) -> Diagnostic:
    message = f"`{name}` and another binding borrow the same value, and one of them is mutable"
    return error(None, span, message, "borrowed here").label(other, "and also here")


def needs_unsafe(span: Span, operation: str, reason: str) -> Diagnostic:
    message = f"{operation} needs an `unsafe` block or function"
    return error("E0133", span, message, "unsafe operation").note(reason)


def unsafe_in_unsafe_fn(span: Span, operation: str, reason: str, body: Span | None) -> Diagnostic:
    """`body` is given for the first such operation of a function, whose fix serves them all."""
    message = f"{operation} should be in an `unsafe` block, even in an `unsafe fn`"
    found = warning("unsafe_op_in_unsafe_fn", span, message).note(reason)
    if body is None or not body.snippet().startswith("{"):
        return found
    return found.fix_all("wrap the whole body", [(body.start(), "{ unsafe "), (body.end(), "}")])


def unused_unsafe(block: Span) -> Diagnostic:
    keyword = Span(block.file, block.lo, min(block.hi, block.lo + len("unsafe")), block.ctxt)
    return warning("unused_unsafe", keyword, "this `unsafe` block is not needed")


def safe_in_old_editions(call: Span, operation: str) -> Diagnostic:
    message = f"from edition 2024 on, {operation} needs an `unsafe` block"
    edits = [(call.start(), "unsafe { "), (call.end(), " }")]
    advice = "add one, and check what the function's documentation requires"
    return warning("deprecated_safe_2024", call, message).fix_all(advice, edits)
