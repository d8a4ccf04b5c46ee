"""The diagnostics of lowering."""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.ids import DefId, DefKind
from limonite.base.span import Ident, Span
from limonite.resolve.names import describe

_NOT_A_MEMBER = {
    DefKind.ASSOC_FN: "E0407",
    DefKind.ASSOC_TYPE: "E0437",
    DefKind.ASSOC_CONST: "E0438",
}
_WRONG_MEMBER_KIND = {
    DefKind.ASSOC_CONST: "E0323",
    DefKind.ASSOC_FN: "E0324",
    DefKind.ASSOC_TYPE: "E0325",
}


def unstable(span: Span, what: str) -> Diagnostic:
    return error("E0658", span, f"{what} are not part of stable Rust")


# Items


def missing_lang_item(span: Span, name: str) -> Diagnostic:
    return error(None, span, f"this needs the lang item `{name}`, which is not defined")


def duplicate_lang_item(span: Span, name: str) -> Diagnostic:
    return error("E0152", span, f"the lang item `{name}` is already defined")


def not_a_member(span: Span, member: DefId, trait: DefId) -> Diagnostic:
    message = f"the trait `{trait.name}` has no {describe(member)} `{member.name}`"
    return error(_NOT_A_MEMBER[member.kind], span, message, "not in the trait")


def wrong_member_kind(span: Span, member: DefId) -> Diagnostic:
    message = f"the trait declares `{member.name}`, but not as an {describe(member)}"
    return error(_WRONG_MEMBER_KIND[member.kind], span, message, "does not match the trait")


def member_defined_twice(span: Span, name: str) -> Diagnostic:
    return error("E0201", span, f"this impl defines `{name}` more than once")


# Types and generics


def reserved_lifetime_name(ident: Ident) -> Diagnostic:
    code = "E0262" if ident.name == "'static" else "E0637"
    return error(code, ident.span, f"`{ident.name}` cannot be the name of a lifetime parameter")


def elided_in_associated_const(span: Span, in_trait_impl: bool) -> Diagnostic:
    code = "E0195" if in_trait_impl else "elided_lifetimes_in_associated_constant"
    message = "with a lifetime in scope, an associated constant cannot leave its own unnamed"
    return error(code, span, message).help("if it is `'static`, write that")


def trait_without_dyn(span: Span) -> Diagnostic:
    diagnostic = error("E0782", span, "expected a type, found a trait")
    return diagnostic.suggest("write `dyn` for a trait object", span.start(), "dyn ")


def impl_trait_not_allowed(span: Span, place: str) -> Diagnostic:
    note = "it may stand only in the parameter and return types of functions"
    return error("E0562", span, f"`impl Trait` is not allowed in {place}").note(note)


def elided_lifetime_in_impl_trait(span: Span) -> Diagnostic:
    return unstable(span, "elided lifetimes in an `impl Trait` parameter")


def bound_in_trait_object(span: Span) -> Diagnostic:
    message = "a `dyn` type cannot put bounds on an associated type"
    return error(None, span, message).help("give the type itself, as in `Item = T`")


def parenthesized_args(span: Span) -> Diagnostic:
    return error("E0214", span, "only `Fn` traits take their arguments in parentheses")


def bad_type_pattern(span: Span) -> Diagnostic:
    return error(None, span, "a pattern type takes only ranges")


def higher_ranked_capture(span: Span) -> Diagnostic:
    return error("E0657", span, "`impl Trait` cannot capture the lifetime of an outer `for<..>`")


def lifetime_not_captured(span: Span, captures: Span) -> Diagnostic:
    message = "the bounds of `impl Trait` use a lifetime that `use<..>` does not list"
    return error(None, span, message).label(captures, "not listed here")


def bad_capture(span: Span, message: str) -> Diagnostic:
    return error(None, span, message)


# Patterns


def repeated_rest(span: Span) -> Diagnostic:
    return error(None, span, "`..` can stand only once in a tuple or slice pattern")


def misplaced_rest(span: Span) -> Diagnostic:
    note = "it belongs in a tuple or slice pattern, and only a slice pattern can name it"
    return error(None, span, "`..` is not allowed here").note(note)


def expression_in_pattern(span: Span) -> Diagnostic:
    return error(None, span, "a pattern cannot hold an arbitrary expression")


def static_in_pattern(span: Span) -> Diagnostic:
    return error("E0158", span, "a pattern cannot name a static").help("make it a `const`")


def variable_in_range_pattern(span: Span) -> Diagnostic:
    return error("E0080", span, "the ends of a range pattern must be constants", "a variable")


# Expressions


def misplaced_underscore(span: Span) -> Diagnostic:
    return error(None, span, "in an expression, `_` can stand only on the left of an assignment")


def missing_base(span: Span) -> Diagnostic:
    return error("E0797", span, "`..` needs a value to take the other fields from")


def base_in_assignee(span: Span) -> Diagnostic:
    return error(None, span, "`..value` cannot stand on the left of an assignment")


def too_many_format_arguments(span: Span) -> Diagnostic:
    return error(None, span, "a format string takes at most 65,535 arguments")


def await_outside_async(span: Span) -> Diagnostic:
    return error("E0728", span, "`.await` is allowed only in `async` functions and blocks")


def jump_outside_loop(span: Span, keyword: str) -> Diagnostic:
    return error("E0268", span, f"`{keyword}` outside a loop")


def jump_out_of_closure(span: Span, keyword: str) -> Diagnostic:
    return error("E0267", span, f"`{keyword}` cannot leave a closure or an `async` block")


def jump_needs_label(span: Span, keyword: str, in_condition: bool) -> Diagnostic:
    code, place = ("E0590", "`while` condition") if in_condition else ("E0695", "labelled block")
    return error(code, span, f"`{keyword}` in a {place} needs a label")


def break_with_value(span: Span, loop: str) -> Diagnostic:
    label = "only `loop` and labelled blocks have values"
    return error("E0571", span, f"`break` cannot give a value to a {loop}", label)


def continue_to_block(span: Span) -> Diagnostic:
    return error("E0696", span, "`continue` names a block, which is not a loop")
