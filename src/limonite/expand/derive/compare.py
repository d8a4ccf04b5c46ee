"""The derives that compare or hash: `PartialEq`, `Eq`, `PartialOrd`, `Ord` and `Hash`.

Invariant: variants without fields get no arm of their own; their discriminants say it all.
"""

from limonite.expand.derive.impls import (
    assert_field_types,
    marker_impl,
    simple_type_name,
    trait_impl,
)
from limonite.expand.derive.subject import Case, Field, Subject
from limonite.expand.quote import Trees, joined, quote
from limonite.syntax import ast

_SCALARS = frozenset({
    "bool", "char", "f16", "f32", "f64", "f128", "i8", "i16", "i32", "i64", "i128", "isize",
    "u8", "u16", "u32", "u64", "u128", "usize",
})  # fmt: skip


def partial_eq(subject: Subject) -> list[ast.Impl]:
    tests = []
    if len(subject.cases) > 1:
        mine, theirs = subject.discriminant("self"), subject.discriminant("__other")
        tests.append(subject.quote("$mine == $theirs", mine=mine, theirs=theirs))
    arms = [(case, _fields_equal(subject, case)) for case in subject.cases if case.fields]
    if arms:
        tests.append(subject.match_both(arms, subject.quote("true")))
    method = subject.quote(
        "#[inline] fn eq(&self, __other: &Self) -> $crate::primitive::bool { $body }",
        body=joined(subject.span, "&&", tests) or subject.quote("true"),
    )
    return [
        marker_impl(subject, ("marker", "StructuralPartialEq")),
        trait_impl(subject, ("cmp", "PartialEq"), method),
    ]


def _fields_equal(subject: Subject, case: Case) -> Trees:
    """Scalars go first: they are cheap, and may settle it."""
    fields = sorted(case.fields, key=lambda f: simple_type_name(f.definition.ty) not in _SCALARS)
    tests = [
        quote(f.span, "$a == $b", a=subject.place(f, "self"), b=subject.place(f, "__other"))
        for f in fields
    ]
    return joined(subject.span, "&&", tests)


def eq(subject: Subject) -> list[ast.Impl]:
    if subject.cx.library or not subject.fields:
        return [trait_impl(subject, ("cmp", "Eq"), [])]
    impl = trait_impl(subject, ("cmp", "Eq"), subject.quote("fn assert_fields_are_eq(&self) {}"))
    assert_field_types(subject, impl, ("cmp", "AssertParamIsEq"))
    return [impl]


def partial_ord(subject: Subject) -> list[ast.Impl]:
    body = _lexicographic(
        subject,
        compare="$crate::cmp::PartialOrd::partial_cmp($mine, $theirs)",
        equal=subject.quote("$crate::option::Option::Some($crate::cmp::Ordering::Equal)"),
    )
    method = subject.quote(
        """#[inline] fn partial_cmp(&self, __other: &Self)
            -> $crate::option::Option<$crate::cmp::Ordering> { $body }""",
        body=body,
    )
    return [trait_impl(subject, ("cmp", "PartialOrd"), method)]


def ord_(subject: Subject) -> list[ast.Impl]:
    body = _lexicographic(
        subject,
        compare="$crate::cmp::Ord::cmp($mine, $theirs)",
        equal=subject.quote("$crate::cmp::Ordering::Equal"),
    )
    method = subject.quote(
        "#[inline] fn cmp(&self, __other: &Self) -> $crate::cmp::Ordering { $body }", body=body
    )
    return [trait_impl(subject, ("cmp", "Ord"), method)]


def _lexicographic(subject: Subject, compare: str, equal: Trees) -> Trees:
    """Fields decide between values of one variant, and discriminants between variants."""

    def compare_field(field: Field) -> Trees:
        mine, theirs = subject.reference(field, "self"), subject.reference(field, "__other")
        return quote(field.span, compare, mine=mine, theirs=theirs)

    def compare_fields(case: Case) -> Trees:
        result = compare_field(case.fields[-1])
        for field in reversed(case.fields[:-1]):
            template = "match $first { $equal => $rest, __order => __order }"
            result = subject.quote(template, first=compare_field(field), equal=equal, rest=result)
        return result

    by_variant = equal
    if len(subject.cases) > 1:
        mine = subject.quote("&$value", value=subject.discriminant("self"))
        theirs = subject.quote("&$value", value=subject.discriminant("__other"))
        by_variant = subject.quote(compare, mine=mine, theirs=theirs)
    arms = [(case, compare_fields(case)) for case in subject.cases if case.fields]
    return subject.match_both(arms, by_variant) if arms else by_variant


def hash_(subject: Subject) -> list[ast.Impl]:
    feed = "$crate::hash::Hash::hash($value, __state);"
    body = []
    if len(subject.cases) > 1:
        body += subject.quote(feed, value=subject.quote("&$tag", tag=subject.discriminant("self")))
    arms = []
    for case in subject.cases:
        calls = []
        for field in case.fields:
            calls += quote(field.span, feed, value=subject.reference(field, "self"))
        if calls:
            arms.append((case, subject.quote("{ $calls }", calls=calls)))
    if arms:
        otherwise = subject.quote("{}") if len(arms) < len(subject.cases) else None
        body += subject.match_self(arms, otherwise)
    method = subject.quote(
        "#[inline] fn hash<$H: $crate::hash::Hasher>(&self, __state: &mut $H) { $body }",
        H=subject.unused_type_name("__H"),
        body=body,
    )
    return [trait_impl(subject, ("hash", "Hash"), method)]
