"""The diagnostics of lexing, parsing and validating: those with a code, or with several users."""

import re

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.limits import NESTING_LIMIT
from limonite.base.span import Span
from limonite.syntax.ast import Attribute
from limonite.syntax.literals import LiteralError
from limonite.syntax.tokens import DOC, IDENT, KEYWORDS, LIFETIME, Group, TokenTree


def describe(tree: TokenTree) -> str:
    """A tree as it is named after "found"."""
    if type(tree) is Group and tree.is_invisible:
        return f"a macro's `{tree.text[1:].removesuffix('_2021')}` fragment"
    if tree.kind == DOC:
        return "a doc comment"
    if tree.kind == LIFETIME:
        return f"the lifetime `{tree.text}`"
    if tree.kind == IDENT and tree.text in KEYWORDS and tree.text != "_":
        return f"the keyword `{tree.text}`"
    return f"`{tree.text}`"


def unstable(span: Span, feature: str, what: str) -> Diagnostic:
    return error("E0658", span, f"{what} is unstable").note(f"it needs the feature `{feature}`")


def unread(span: Span, feature: str, what: str) -> Diagnostic:
    """For what is refused whatever features the crate enables."""
    return unstable(span, feature, what).note("limonite does not support it")


def nested_too_deeply(span: Span) -> Diagnostic:
    message = f"this is nested more than {NESTING_LIMIT} levels deep"
    return error(None, span, message).note("each step of an operator or method chain is a level")


def bad_literal(fault: LiteralError, span: Span) -> Diagnostic:
    at = Span(span.file, span.lo + fault.offset, span.hi, span.ctxt)
    diagnostic = error("E0768" if fault.is_empty else None, at, fault.message)
    text = span.snippet()
    if re.fullmatch(r"""b?'[^'"\\]{2,}'""", text):
        diagnostic.suggest("a string has double quotes", span, text.replace("'", '"'))
    elif "is not an escape" in fault.message:
        diagnostic.help('a backslash is written `\\\\`, except in a raw string: `r"..."`')
    return diagnostic


def not_unsafe_attribute(attribute: Attribute) -> Diagnostic:
    return error(None, attribute.name_span, f"`{attribute.name}` is not an unsafe attribute")


def unnamed_varargs(dots: Span) -> Diagnostic:
    found = warning(
        "varargs_without_pattern", dots, "outside an `extern` block, `...` needs a name"
    )
    return found.fix("give it one", dots.start(), "_: ")


def const_in_trait(span: Span) -> Diagnostic:
    return error("E0379", span, "a trait's functions cannot be `const`")


def pattern_in_foreign_fn(span: Span) -> Diagnostic:
    return error("E0130", span, "a foreign function cannot take patterns")


def pattern_without_body(span: Span) -> Diagnostic:
    return error("E0642", span, "a function without a body cannot take patterns")


def unsafe_inherent_impl(span: Span) -> Diagnostic:
    return error("E0197", span, "an inherent impl cannot be `unsafe`")


def unsafe_negative_impl(span: Span) -> Diagnostic:
    return error("E0198", span, "a negative impl cannot be `unsafe`")


def generic_auto_trait(span: Span) -> Diagnostic:
    return error("E0567", span, "an auto trait cannot have parameters")


def bounded_auto_trait(span: Span) -> Diagnostic:
    return error("E0568", span, "an auto trait cannot have bounds")


def item_in_auto_trait(span: Span) -> Diagnostic:
    return error("E0380", span, "an auto trait cannot have items")


def pattern_in_fn_pointer(span: Span) -> Diagnostic:
    return error("E0561", span, "a function pointer type cannot take patterns")


def several_object_lifetimes(span: Span) -> Diagnostic:
    return error("E0226", span, "a trait object can have only one lifetime bound")


def nested_impl_trait(span: Span) -> Diagnostic:
    return error("E0666", span, "`impl Trait` cannot be an argument of `impl Trait`")


def old_range_pattern(span: Span) -> Diagnostic:
    return error("E0783", span, "since edition 2021, an inclusive range is written with `..=`")


def documents_nothing(span: Span) -> Diagnostic:
    return error("E0585", span, "this doc comment documents nothing")


def unended_range(span: Span) -> Diagnostic:
    return error("E0586", span, "an inclusive range needs an end")


def async_in_2015(span: Span) -> Diagnostic:
    return error("E0670", span, "`async fn` needs edition 2018 or later")


def numbered_field_shorthand(span: Span) -> Diagnostic:
    return error("E0769", span, "a numbered field needs a pattern, as in `0: x`")


def not_a_bound(span: Span) -> Diagnostic:
    return error("E0178", span, "only a bound can come before a `+` in a type")


def misplaced_dots(span: Span) -> Diagnostic:
    return error("E0743", span, "`...` can only be a whole parameter")


def reserved_typeof(span: Span) -> Diagnostic:
    return error("E0516", span, "`typeof` is reserved, but means nothing")


def abi_of_other_target(span: Span, abi: str) -> Diagnostic:
    return error("E0570", span, f"the ABI `{abi}` is not one of this target's")


def unknown_abi(span: Span, abi: str) -> Diagnostic:
    return error("E0703", span, f"there is no ABI named `{abi}`")


def late_inner_doc(span: Span) -> Diagnostic:
    return error("E0753", span, "an inner doc comment must come first in what it documents")


def unknown_restriction(span: Span) -> Diagnostic:
    message = "a visibility is `pub(crate)`, `pub(super)`, `pub(self)` or `pub(in path)`"
    return error("E0704", span, message)


def needless_visibility(span: Span, reason: str) -> Diagnostic:
    return error("E0449", span, "a visibility is not allowed here").note(reason)


def documents_no_item(span: Span, in_module: bool) -> Diagnostic:
    return error(None if in_module else "E0584", span, "this doc comment documents nothing")


_UNTERMINATED = {
    "comment": "E0758",
    "string": "E0765",
    "byte string": "E0766",
    "raw string": "E0748",
    "character literal": "E0762",
    "byte literal": "E0763",
}


def unterminated(span: Span, what: str) -> Diagnostic:
    return error(_UNTERMINATED[what], span, f"this {what} never ends")
