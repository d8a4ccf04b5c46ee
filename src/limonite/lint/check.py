"""Running the lints on a user's crate.

Invariant: a pass runs only on a crate without errors, and only if one of its lints is on somewhere.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId
from limonite.lint import (
    assembly,
    atomics,
    casts,
    dead_code,
    delimiters,
    deprecated,
    ffi,
    idle_attributes,
    imports,
    interfaces,
    known_panics,
    lifetimes,
    literals,
    messages,
    methods,
    misuse,
    naming,
    pointers,
    ranges,
    recursion,
    reference_casts,
    representation,
    results,
    signatures,
    spelling,
    unreachable,
    validity,
    variables,
)
from limonite.lint.attributes import read_levels
from limonite.lint.context import LintContext
from limonite.lint.levels import Levels
from limonite.lint.registry import ALLOW, lints_named
from limonite.lint.sink import LintSink
from limonite.query import Db
from limonite.resolve.api import ExpandedCrate

# Each pass, with the lints that it raises.
_PASSES: dict[Callable[[LintContext], None], str] = {
    imports.check_imports: "unused_imports",
    imports.check_macros: "unused_macros",
    delimiters.check: "unused_parens unused_braces",
    spelling.check_labels: "unused_labels",
    spelling.check_forms: """
        while_true redundant_semicolons double_negations non_shorthand_field_patterns""",
    spelling.check_old_forms: "ellipsis_inclusive_range_patterns bare_trait_objects",
    spelling.check_doc_comments: "unused_doc_comments",
    spelling.check_unsafe_code: "unsafe_code",
    spelling.check_text_direction: """
        text_direction_codepoint_in_comment text_direction_codepoint_in_literal""",
    lifetimes.check: "mismatched_lifetime_syntaxes",
    deprecated.check: "deprecated",
    unreachable.check: "unreachable_code",
    variables.check: "unused_variables unused_assignments unused_mut",
    known_panics.check: "arithmetic_overflow unconditional_panic",
    recursion.check: "unconditional_recursion",
    dead_code.check: "dead_code",
    interfaces.check_private_mentions: "private_interfaces private_bounds",
    interfaces.check_unreachable_pub: "unreachable_pub",
    interfaces.check_debug_impls: "missing_debug_implementations",
    interfaces.check_bounds: "type_alias_bounds async_fn_in_trait",
    interfaces.check_docs: "missing_docs",
    naming.check: "non_camel_case_types non_snake_case non_upper_case_globals",
    literals.check: "overflowing_literals unused_comparisons",
    representation.check: "repr_transparent_non_zst_fields uninhabited_static",
    results.check: "unused_must_use unused_results path_statements",
    misuse.check_calls: """
        dropping_references dropping_copy_types forgetting_references forgetting_copy_types
        undropped_manually_drops mutable_transmutes enum_intrinsics_non_enums""",
    misuse.check_values: """
        let_underscore_lock invalid_nan_comparisons deref_nullptr for_loops_over_fallibles""",
    methods.check: """
        noop_method_call suspicious_double_ref_op dangling_pointers_from_temporaries map_unit_fn""",
    reference_casts.check: "invalid_reference_casting",
    misuse.check_global_places: "static_mut_refs const_item_mutation",
    misuse.check_items: "no_mangle_const_items useless_deprecated",
    assembly.check: "named_asm_labels binary_asm_labels",
    atomics.check: "invalid_atomic_ordering",
    casts.check: "trivial_casts trivial_numeric_casts",
    ffi.check: "improper_ctypes improper_ctypes_definitions",
    idle_attributes.check: """
        unused_attributes invalid_macro_export_arguments ill_formed_attribute_input""",
    messages.check_panics: "non_fmt_panics",
    messages.check_named_arguments: "named_arguments_used_positionally",
    pointers.check_nulls: "invalid_null_arguments useless_ptr_null_checks",
    pointers.check_comparisons: """
        ambiguous_wide_pointer_comparisons unpredictable_function_pointer_comparisons""",
    pointers.check_function_addresses: "function_item_references function_casts_as_integer",
    pointers.check_autorefs: "dangerous_implicit_autorefs",
    ranges.check: "overlapping_range_endpoints non_contiguous_range_endpoints",
    signatures.check_trait_parameters: "patterns_in_fns_without_body anonymous_parameters",
    signatures.check_drop_bounds: "drop_bounds dyn_drop",
    signatures.check_symbols: "no_mangle_generic_items",
    validity.check: """
        invalid_value integer_to_ptr_transmutes invalid_from_utf8 invalid_from_utf8_unchecked""",
}
_RAISED_ELSEWHERE = """
    bindings_with_variant_name conflicting_repr_hints forbidden_lint_groups irrefutable_let_patterns
    legacy_derive_helpers pub_use_of_private_extern_crate renamed_and_removed_lints
    unfulfilled_lint_expectations unknown_lints unreachable_patterns unsafe_op_in_unsafe_fn
    unused_unsafe warnings unknown_crate_types elided_lifetimes_in_associated_constant
    self_constructor_from_outer_item ambiguous_glob_imports ambiguous_associated_items
    late_bound_lifetime_arguments unexpected_cfgs invalid_type_param_default
    never_type_fallback_flowing_into_unsafe dependency_on_unit_never_type_fallback
    const_evaluatable_unchecked out_of_scope_macro_calls incomplete_include
    macro_expanded_macro_exports_accessed_by_absolute_paths"""

CHECKED_LINTS = frozenset(" ".join([*_PASSES.values(), _RAISED_ELSEWHERE]).split())


def holding_lints(db: Db) -> AbstractContextManager[None]:
    """Wraps all the checking of a crate. With a sink that knows no levels, no lint runs."""
    if isinstance(db.sink, LintSink):
        return db.sink.checking(db.local_crate, db.options.edition)
    return nullcontext()


def read_lint_levels(db: Db, expanded: ExpandedCrate) -> None:
    if isinstance(db.sink, LintSink):
        read_levels(db.sink, expanded.root, expanded.resolver.preludes.tools)


def lints_looked_for(db: Db) -> str:
    levels = db.sink.levels if isinstance(db.sink, LintSink) else None
    if levels is None:
        return ""
    return " ".join(
        sorted([lint for lint in _looked_for_everywhere(levels) if levels.may_fire(lint)])
    )


def _looked_for_everywhere(levels: Levels) -> frozenset[str]:
    if levels.only_metadata:
        return CHECKED_LINTS.difference(_PASSES[known_panics.check].split())
    return CHECKED_LINTS


def run_lints(db: Db, expanded: ExpandedCrate, passed: set[DefId]) -> None:
    """`passed` are the bodies that are known to raise none of `lints_looked_for`."""
    if isinstance(db.sink, LintSink) and not db.sink.error_count:
        _run_passes(LintContext(db, db.sink.levels, expanded, passed))


def _run_passes(cx: LintContext) -> None:
    for run, lints in _PASSES.items():
        if any([cx.levels.may_fire(lint) for lint in lints.split()]):
            run(cx)
    for lint, flag in cx.levels.flags.settings.items():
        if flag.name == lint and flag.level != ALLOW and lint not in CHECKED_LINTS:
            cx.emit(warning(None, None, f"limonite does not look for `{lint}` yet"))
    for expected in cx.levels.expectations:
        named = lints_named(expected.name)
        if named and not expected.has_fired and _looked_for_everywhere(cx.levels).issuperset(named):
            message = f"the lint `{expected.name}` was expected here, but was not raised"
            found = warning("unfulfilled_lint_expectations", expected.span, message)
            cx.emit(found.note(expected.reason) if expected.reason else found)
