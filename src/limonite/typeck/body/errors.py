"""The diagnostics of checking a body."""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.hir import nodes as hir
from limonite.resolve.names import describe
from limonite.ty.items import VariantDef
from limonite.ty.predicates import Clause
from limonite.ty.types import Tuple, Ty
from limonite.typeck.wording import counted, listed

# Inference


def mismatch(span: Span, expected: Ty, found: Ty) -> Diagnostic:
    return error("E0308", span, "mismatched types", f"expected `{expected}`, found `{found}`")


def infinite_type(span: Span, found: Ty) -> Diagnostic:
    return error("E0275", span, f"this type would have to contain itself, as in `{found}`")


def self_referential_closure(span: Span) -> Diagnostic:
    diagnostic = error("E0644", span, "this closure's type would have to contain itself")
    return diagnostic.note("a closure can neither capture itself nor take itself as an argument")


def annotations_needed(code: str, span: Span, advice: str) -> Diagnostic:
    diagnostic = error(code, span, "type annotations needed", "the type cannot be inferred")
    return diagnostic.help(advice) if advice else diagnostic


def trait_item_without_impl(span: Span, item: DefId) -> Diagnostic:
    diagnostic = error("E0790", span, f"nothing tells whose `{item.name}` this is")
    return diagnostic.help(f"name the type, as in `<Type as {item.container.name}>::{item.name}`")


def returns_bare_object(span: Span) -> Diagnostic:
    diagnostic = error("E0746", span, "a function cannot return a trait object by value")
    return diagnostic.help("return `impl Trait`, or `Box<dyn Trait>`")


def autoderef_limit(span: Span, ty: Ty) -> Diagnostic:
    return error("E0055", span, f"reached the recursion limit while dereferencing `{ty}`")


# Control flow


def missing_else(span: Span, wanted: Ty) -> Diagnostic:
    label = f"without `else` this is `()`, but `{wanted}` is expected"
    return error("E0317", span, "`if` may be missing an `else`", label)


def else_must_diverge(span: Span, found: Ty) -> Diagnostic:
    message = "the `else` of `let ... else` must not end normally"
    diagnostic = error("E0308", span, message, f"expected `!`, found `{found}`")
    return diagnostic.help("end it with `return`, `break`, `continue` or a panic")


def return_outside_function(span: Span) -> Diagnostic:
    return error("E0572", span, "`return` outside the body of a function")


def return_without_value(span: Span, wanted: Ty) -> Diagnostic:
    return error("E0069", span, f"`return;` in a function that returns `{wanted}`")


# Operators and places


def no_unary_operator(span: Span, op: str, ty: Ty) -> Diagnostic:
    return error("E0600", span, f"the operator `{op}` cannot be applied to `{ty}`")


def no_binary_operator(span: Span, op: str, left: Ty, right: Ty, assigns: bool) -> Diagnostic:
    message = f"the operator `{op}{'=' * assigns}` cannot be applied to `{left}` and `{right}`"
    return error("E0368" if assigns else "E0369", span, message)


def not_assignable(span: Span, target: Span, compound: bool) -> Diagnostic:
    diagnostic = error("E0067" if compound else "E0070", span, "invalid left side of an assignment")
    return diagnostic.label(target, "this is not a place")


def assignment_as_condition(node: hir.Assign) -> Diagnostic:
    diagnostic = error("E0308", node.span, "mismatched types", "expected `bool`, found `()`")
    return diagnostic.suggest("to compare, write `==`", node.op_span, "==")


def not_dereferenceable(span: Span, ty: Ty) -> Diagnostic:
    return error("E0614", span, f"`{ty}` cannot be dereferenced")


def not_indexable(node: hir.Index, ty: Ty) -> Diagnostic:
    diagnostic = error("E0608", node.span, f"a value of type `{ty}` cannot be indexed")
    position = node.index.span.snippet()
    if type(ty) is Tuple and position.isdecimal():
        brackets = node.base.span.end().to(node.span.end())
        diagnostic.suggest("a tuple's elements are fields", brackets, f".{position}")
    return diagnostic


def negative_index(span: Span, ty: Ty) -> Diagnostic:
    diagnostic = error(None, span, f"a negative number cannot index `{ty}`")
    return diagnostic.help("to count from the end, subtract from the length")


def address_of_temporary(span: Span) -> Diagnostic:
    return error("E0745", span, "a temporary has no address to take")


def implicit_union_deref(span: Span) -> Diagnostic:
    message = "`DerefMut` is not applied by itself to a `ManuallyDrop` field of a union"
    return error(None, span, message).help("write the `*`; assigning drops the old value")


def generic_repeat_count(span: Span) -> Diagnostic:
    return error(None, span, "this constant expression depends on a generic parameter")


# Fields and struct expressions


def no_field(span: Span, name: str, ty: Ty) -> Diagnostic:
    return error("E0609", span, f"no field `{name}` on type `{ty}`")


def private_field(span: Span, name: str, ty: Ty) -> Diagnostic:
    return error("E0616", span, f"the field `{name}` of `{ty}` is private")


def method_as_field(span: Span, name: str, ty: Ty) -> Diagnostic:
    diagnostic = error("E0615", span, f"`{name}` is a method of `{ty}`, not a field")
    return diagnostic.suggest("add parentheses to call it", span.end(), "()")


def primitive_has_no_fields(span: Span, ty: Ty) -> Diagnostic:
    return error("E0610", span, f"`{ty}` is a primitive type, and has no fields")


def offset_of_variant(span: Span, name: str) -> Diagnostic:
    return error("E0795", span, f"`{name}` must be a variant that is followed by one of its fields")


def not_a_struct(span: Span, ty: Ty) -> Diagnostic:
    return error("E0071", span, f"expected a struct, variant or union, found `{ty}`")


def unknown_field_in_literal(span: Span, name: str, variant: VariantDef) -> Diagnostic:
    what = describe(variant.def_id)
    code = "E0559" if what == "variant" else "E0560"
    return error(code, span, f"the {what} `{variant.name}` has no field named `{name}`")


def field_given_twice(span: Span, name: str) -> Diagnostic:
    return error("E0062", span, f"the field `{name}` is given more than once")


def missing_fields(node: hir.StructExpr, names: Sequence[str], ty: Ty) -> Diagnostic:
    diagnostic = error("E0063", node.path.span, f"this `{ty}` lacks a value for {listed(names)}")
    fields = ", ".join([f"{name}: todo!()" for name in names])
    return _add_to_fields(diagnostic, "give each field a value", node, fields)


def literal_with_private_fields(span: Span, ty: Ty) -> Diagnostic:
    return error(None, span, f"`{ty}` has private fields, so a struct expression cannot make one")


def non_exhaustive_literal(span: Span, name: str) -> Diagnostic:
    return error("E0639", span, f"`{name}` is non-exhaustive, so only its own crate can make one")


def union_literal_fields(span: Span) -> Diagnostic:
    return error("E0784", span, "a union expression must have exactly one field")


def update_needs_struct(span: Span) -> Diagnostic:
    return error("E0436", span, "only a struct can take its remaining fields from `..base`")


# Paths and methods


def no_item(span: Span, name: str, ty: Ty, is_call: bool) -> Diagnostic:
    what = "method" if is_call else "variant or associated item"
    return error("E0599", span, f"no {what} named `{name}` found for `{ty}`")


def item_with_unmet_bound(span: Span, name: str, ty: Ty, bound: Clause) -> Diagnostic:
    diagnostic = error("E0599", span, f"`{ty}` has `{name}`, but does not meet its bounds")
    return diagnostic.note(f"it needs `{bound}`")


def private_item(span: Span, item: DefId) -> Diagnostic:
    return error("E0624", span, f"the {describe(item)} `{item.name}` is private")


def ambiguous_item(span: Span, name: str, items: Sequence[DefId]) -> Diagnostic:
    diagnostic = error("E0034", span, f"more than one item named `{name}` applies here")
    for item in items:
        diagnostic.note(f"it could be `{item}`")
    return diagnostic


def ambiguous_number(span: Span, name: str, ty: Ty) -> Diagnostic:
    diagnostic = error("E0689", span, f"`{name}` is called on the ambiguous number type `{ty}`")
    return diagnostic.help("give the number a type, as in `2_i32` or `2.0_f64`")


def method_of_range_end(span: Span, name: str, bounds: Span) -> Diagnostic:
    diagnostic = error("E0689", span, f"`{name}` is called on the end of this range")
    return diagnostic.suggest("put the range in parentheses", bounds, f"({bounds.snippet()})")


def explicit_destructor(span: Span) -> Diagnostic:
    return error("E0040", span, "a destructor cannot be called explicitly").help(
        "use `drop(value)`"
    )


def not_callable_on_object(span: Span, name: str) -> Diagnostic:
    return error(None, span, f"`{name}` needs `Self: Sized`, so a trait object cannot call it")


def struct_variant_as_value(span: Span, variant: DefId) -> Diagnostic:
    return error(
        "E0533", span, f"the variant `{variant.name}` has named fields, so it needs `{{}}`"
    )


def self_is_no_constructor(span: Span) -> Diagnostic:
    return error(None, span, "`Self` is a constructor only for a tuple or unit struct")


def outer_self_constructor(span: Span, ty: Ty) -> Diagnostic:
    diagnostic = error("E0401", span, "an inner item cannot use the generic `Self` around it")
    return diagnostic.help(f"name the type, `{ty.head.name}`")


def private_constructor(span: Span, ty: Ty) -> Diagnostic:
    return error("E0603", span, f"the constructor of `{ty}` is private")


# Calls


def not_callable(span: Span, ty: Ty) -> Diagnostic:
    return error("E0618", span, f"expected a function, found `{ty}`")


def untupled_call(span: Span) -> Diagnostic:
    return error("E0059", span, "the arguments of a call through an `Fn` trait must be a tuple")


def wrong_argument_count(
    span: Span, wanted: int, given: int, variadic: bool, tupled: bool
) -> Diagnostic:
    code = "E0060" if variadic else "E0057" if tupled else "E0061"
    takes = f"{'at least ' * variadic}{counted(wanted, 'argument')}"
    return error(code, span, f"this takes {takes}, but is given {given}")


def wrong_arguments(span: Span, mismatches: Sequence[tuple[hir.Expr, Ty, Ty]]) -> Diagnostic:
    diagnostic = error("E0308", span, "the arguments of this call have the wrong types")
    for argument, expected, found in mismatches:
        diagnostic.label(argument.span, f"expected `{expected}`, found `{found}`")
    return diagnostic


def variadic_argument(span: Span, ty: Ty, promoted: str) -> Diagnostic:
    diagnostic = error("E0617", span, f"`{ty}` cannot be passed to a variadic function")
    return diagnostic.help(f"cast it to {promoted}")


def closure_arity(span: Span, wanted: int, given: int) -> Diagnostic:
    message = f"this closure should take {counted(wanted, 'argument')}, but takes {given}"
    return error("E0593", span, message)


def intrinsic_as_pointer(span: Span) -> Diagnostic:
    return error("E0308", span, "an intrinsic cannot become a function pointer")


# Casts


def non_primitive_cast(span: Span, source: Ty, target: Ty) -> Diagnostic:
    return error("E0605", span, f"`as` cannot convert `{source}` to `{target}`")


def invalid_cast(span: Span, source: Ty, target: Ty) -> Diagnostic:
    return error("E0606", span, f"casting `{source}` as `{target}` is invalid")


def thin_to_wide_cast(span: Span, source: Ty, target: Ty) -> Diagnostic:
    return error("E0607", span, f"the thin pointer `{source}` cannot become the wide `{target}`")


def cast_to_bool(span: Span, source: Ty) -> Diagnostic:
    return error("E0054", span, f"`{source}` cannot be cast as `bool`").help("compare it instead")


def cast_to_char(span: Span, source: Ty) -> Diagnostic:
    return error("E0604", span, f"only `u8` can be cast as `char`, not `{source}`")


def cast_to_unsized(span: Span, source: Ty, target: Ty) -> Diagnostic:
    return error("E0620", span, f"`{source}` cannot be cast as the unsized type `{target}`")


def cast_of_unknown_pointer(span: Span) -> Diagnostic:
    return error("E0641", span, "this cast involves a pointer to an unknown kind of type")


def cast_of_enum_with_drop(span: Span, source: Ty) -> Diagnostic:
    return error(None, span, f"`{source}` implements `Drop`, so it cannot be cast to an integer")


def cast_adds_auto_trait(span: Span, trait: DefId) -> Diagnostic:
    return error("E0804", span, f"a pointer cast cannot add `{trait.name}` to a trait object")


# Patterns


def explicit_under_implicit_borrow(span: Span, what: str) -> Diagnostic:
    message = f"{what} cannot be written within a pattern that borrows implicitly"
    return error(None, span, message).help("match the outer reference with `&`")


def range_of_wrong_type(span: Span, ty: Ty) -> Diagnostic:
    return error("E0029", span, f"a range pattern needs numbers or characters, not `{ty}`")


def not_a_unit_pattern(span: Span, item: DefId) -> Diagnostic:
    message = f"expected a unit struct, unit variant or constant, found the {describe(item)}"
    return error("E0533", span, message)


def not_a_tuple_pattern(span: Span, item: DefId) -> Diagnostic:
    return error("E0164", span, f"expected a tuple struct or variant, found the {describe(item)}")


def wrong_field_count(span: Span, name: str, wanted: int, given: int) -> Diagnostic:
    message = f"this pattern has {counted(given, 'field')}, but `{name}` has {wanted}"
    return error("E0023", span, message)


def unknown_field_in_pattern(span: Span, name: str, variant: VariantDef) -> Diagnostic:
    code = "E0769" if variant.is_tuple and not name.isdecimal() else "E0026"
    return error(code, span, f"`{variant.name}` has no field named `{name}`")


def field_bound_twice(span: Span, name: str) -> Diagnostic:
    return error("E0025", span, f"the field `{name}` is matched more than once")


def unmentioned_fields(
    pat: hir.StructPat, visible: Sequence[str], variant: VariantDef
) -> Diagnostic:
    if visible:
        code = "E0769" if variant.is_tuple and not pat.fields else "E0027"
        diagnostic = error(code, pat.span, f"this pattern does not mention {listed(visible)}")
    else:
        message = f"this pattern needs `..`, as `{variant.name}` has private fields"
        diagnostic = error(None, pat.span, message)
    return _add_to_fields(diagnostic, "ignore the other fields", pat, "..")


def _add_to_fields(
    diagnostic: Diagnostic, text: str, node: hir.StructPat | hir.StructExpr, addition: str
) -> Diagnostic:
    if node.span.ctxt.expansion is not None:
        return diagnostic
    if not node.fields:
        return diagnostic.suggest(text, node.span.last_character().start(), f" {addition} ")
    last = node.fields[-1].span
    has_comma = last.file.text[last.hi : node.span.hi].lstrip().startswith(",")
    if has_comma:
        after = last.file.text.index(",", last.hi) + 1
        return diagnostic.suggest(text, Span(last.file, after, after), f" {addition}")
    return diagnostic.suggest(text, last.end(), f", {addition}")


def non_exhaustive_pattern(span: Span, name: str) -> Diagnostic:
    return error("E0638", span, f"this pattern needs `..`, as `{name}` is non-exhaustive")


def union_pattern_fields(span: Span) -> Diagnostic:
    return error(None, span, "a union pattern must have exactly one field, and no `..`")


def object_bound_by_value(span: Span, ty: Ty) -> Diagnostic:
    return error("E0033", span, f"a pattern cannot take the trait object out of `{ty}`")


def not_a_sequence(span: Span, ty: Ty) -> Diagnostic:
    return error("E0529", span, f"expected an array or slice, found `{ty}`")


def wrong_array_length(span: Span, least: int, length: int, has_rest: bool) -> Diagnostic:
    needs = f"{'at least ' * has_rest}{counted(least, 'element')}"
    message = f"this pattern needs {needs}, but the array has {length}"
    return error("E0528" if has_rest else "E0527", span, message)


def array_of_unknown_length(span: Span) -> Diagnostic:
    return error("E0730", span, "an array whose length is not fixed cannot be matched")


# Inline assembly


def asm_output_is_no_place(span: Span) -> Diagnostic:
    return error(None, span, "an output of `asm!` must be a place that can be assigned to")


def asm_operand_type(span: Span, ty: Ty) -> Diagnostic:
    diagnostic = error(None, span, f"a value of type `{ty}` cannot be an operand of `asm!`")
    return diagnostic.note("only numbers, thin pointers and SIMD vectors can")


def asm_register_class(span: Span, ty: Ty, register: str) -> Diagnostic:
    return error(None, span, f"a register of the class `{register}` cannot hold a `{ty}`")


def asm_inout_types_differ(span: Span) -> Diagnostic:
    return error(None, span, "the input and the output of this operand differ in size")


def asm_constant_type(span: Span, ty: Ty) -> Diagnostic:
    return error(None, span, f"a `const` operand must be an integer, not `{ty}`")


def asm_symbol(span: Span) -> Diagnostic:
    return error(None, span, "a `sym` operand must name a function or a static")


# Opaque types


def not_a_defining_use(span: Span, used: Ty) -> Diagnostic:
    return error("E0792", span, f"`{used}` defines an opaque type only for distinct parameters")


def hidden_types_differ(span: Span, first: Ty, second: Ty) -> Diagnostic:
    return error(None, span, f"this opaque type is defined as both `{first}` and `{second}`")


def hidden_binders_differ(span: Span, earlier: Span) -> Diagnostic:
    message = "this use gives the opaque type another hidden type than an earlier one does"
    diagnostic = error(None, span, message, "its bound lifetimes are not the earlier use's")
    return diagnostic.label(earlier, "the earlier use").help("name the type once, in an alias")


def recursive_opaque(span: Span) -> Diagnostic:
    return error("E0720", span, "this opaque type would contain itself")


def unconstrained_opaque(span: Span) -> Diagnostic:
    return error(None, span, "nothing defines this opaque type")


def fallback_reaches_unsafe(span: Span) -> Diagnostic:
    message = "a type in this unsafe operation is decided only by code that never returns"
    diagnostic = warning("never_type_fallback_flowing_into_unsafe", span, message)
    diagnostic.note("it is taken to be `()` before edition 2024, and `!` from then on")
    return diagnostic.help("write the type")


def depends_on_unit_fallback(span: Span) -> Diagnostic:
    message = "this function compiles only while a type that nothing decides is taken to be `()`"
    diagnostic = warning("dependency_on_unit_never_type_fallback", span, message)
    return diagnostic.note("from edition 2024 on it is `!`").help("write the type")


def unknown_behind_raw_pointer(span: Span) -> Diagnostic:
    message = "from edition 2018 on, the type behind this pointer must be known by now"
    return warning("tyvar_behind_raw_pointer", span, message)


def unstable_namesake(span: Span, name: str) -> Diagnostic:
    message = f"the standard library may gain a `{name}` that would be chosen here instead"
    found = warning("unstable_name_collisions", span, message)
    return found.help(f"name the trait, as in `Trait::{name}(..)`")
