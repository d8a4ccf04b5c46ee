"""The diagnostics about items.

Invariant: each function makes a record from facts; none asks a query.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.ty.term import Term


def missing_items(span: Span, trait: DefId, names: list[str]) -> Diagnostic:
    listed = ", ".join([f"`{name}`" for name in names])
    return error("E0046", span, f"this impl of `{trait.name}` lacks {listed}", f"{listed} needed")


def self_mismatch(span: Span, name: str, in_impl: bool) -> Diagnostic:
    if in_impl:
        return error("E0185", span, f"`{name}` takes `self` here, but not in the trait")
    return error("E0186", span, f"`{name}` takes `self` in the trait, but not here")


def generic_count_mismatch(span: Span, name: str, expected: int, found: int) -> Diagnostic:
    message = f"`{name}` has {found} type or const parameters here, but {expected} in the trait"
    return error("E0049", span, message)


def generic_kind_mismatch(span: Span, name: str) -> Diagnostic:
    return error("E0053", span, f"this parameter of `{name}` is not of the kind that the trait has")


def impl_trait_mismatch(span: Span, name: str) -> Diagnostic:
    message = f"`{name}` must use `impl Trait` for exactly the parameters for which the trait does"
    return error("E0643", span, message)


def lifetime_count_mismatch(span: Span, name: str) -> Diagnostic:
    return error(
        "E0195", span, f"the lifetime parameters or bounds of `{name}` are not the trait's"
    )


def input_count_mismatch(span: Span, name: str, expected: int, found: int) -> Diagnostic:
    message = f"`{name}` has {found} parameters here, but {expected} in the trait"
    return error("E0050", span, message)


def stricter_bound(span: Span, bound: Term) -> Diagnostic:
    return error("E0276", span, f"the impl requires `{bound}`, which the trait does not")


def signature_mismatch(span: Span, name: str, expected: Term, found: Term) -> Diagnostic:
    message = f"the method `{name}` does not have the type that the trait gives it"
    return error("E0053", span, message, f"expected `{expected}`, found `{found}`")


def const_type_mismatch(span: Span, name: str, expected: Term, found: Term) -> Diagnostic:
    message = f"the constant `{name}` does not have the type that the trait gives it"
    return error("E0326", span, message, f"expected `{expected}`, found `{found}`")


def invalid_receiver(span: Span, ty: Term) -> Diagnostic:
    diagnostic = error("E0307", span, f"`self` cannot have the type `{ty}`")
    return diagnostic.help("it must be `Self`, or a pointer that dereferences to `Self`")


def unstable_receiver(span: Span, ty: Term) -> Diagnostic:
    diagnostic = error("E0658", span, f"`{ty}` as the type of `self` is not stable")
    return diagnostic.help("use `Self`, a reference, `Box`, `Rc`, `Arc` or `Pin`")


def generic_receiver(span: Span, ty: Term) -> Diagnostic:
    diagnostic = error("E0801", span, f"`self` cannot have the method's own generic type `{ty}`")
    return diagnostic.help("use a concrete type, such as `&Self` or `Box<Self>`")


def recursive_future(span: Span) -> Diagnostic:
    diagnostic = error("E0733", span, "this future contains itself, so its size is infinite")
    return diagnostic.help("put the recursive call in a box: `Box::pin(call()).await`")


def infinite_size(span: Span, adt: DefId) -> Diagnostic:
    diagnostic = error("E0072", span, f"`{adt.name}` contains itself, so its size is infinite")
    return diagnostic.help("put the inner value behind a `Box`, an `Rc` or a reference")


def infinite_layout(span: Span, adt: DefId) -> Diagnostic:
    diagnostic = error("E0391", span, f"cycle detected when computing the layout of `{adt.name}`")
    diagnostic.note("it contains itself through an associated type, so its size is infinite")
    return diagnostic.help("put the inner value behind a `Box`, an `Rc` or a reference")


def clause_needs_itself(span: Span, name: str, clause: Span | None = None) -> Diagnostic:
    diagnostic = error("E0275", span, f"overflow while checking that `{name}` is well formed")
    return diagnostic.note(f"a where clause of `{name}` names `{name}` itself", clause)


def recursive_opaque(span: Span) -> Diagnostic:
    return error("E0720", span, "this opaque type stands for a type that contains it")


def unused_parameter(span: Span, name: str) -> Diagnostic:
    diagnostic = error("E0392", span, f"the parameter `{name}` is never used")
    return diagnostic.help("remove it, or name it in a `PhantomData` field")


def union_field_needs_drop(span: Span) -> Diagnostic:
    return error("E0740", span, "a union's field must be `Copy`, a reference or `ManuallyDrop`")


def only_used_recursively(span: Span, name: str) -> Diagnostic:
    diagnostic = error(None, span, f"the parameter `{name}` is only passed on, never used")
    return diagnostic.help("remove it, or name it in a `PhantomData` field")


def not_async(span: Span, name: str) -> Diagnostic:
    return error(None, span, f"`{name}` is `async` in the trait, but here it returns no future")


def foreign_vector(span: Span, ty: Term) -> Diagnostic:
    diagnostic = error(None, span, f"passing the vector `{ty}` to foreign code is unstable")
    return diagnostic.help("pass a pointer to it")
