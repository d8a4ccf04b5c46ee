"""Every lint pass, with the lints that it raises.

Invariant: a pass is named, not imported, so one whose lints are all allowed costs nothing. Each
lint of the registry is listed here, with a pass or with the reason that it has none.
"""

from collections.abc import Callable
from importlib import import_module

from limonite.lint.context import LintContext

# These need only syntax and names, and so run before any type is checked.
EARLY = {
    "macros.check_unused": "unused_macros unused_macro_rules",
    "macros.check_variables": "meta_variable_misuse",
    "delimiters.check": "unused_parens unused_braces",
    "spelling.check_labels": "unused_labels break_with_label_and_loop",
    "spelling.check_forms": """
        while_true redundant_semicolons double_negations non_shorthand_field_patterns""",
    "spelling.check_negative_literals": "ambiguous_negative_literals",
    "spelling.check_import_braces": "unused_import_braces",
    "spelling.check_doc_comments": "unused_doc_comments",
    "spelling.check_unsafe_code": "unsafe_code",
    "spelling.check_dropped_syntax": "unstable_syntax_pre_expansion",
    "characters.check_text_direction": """
        text_direction_codepoint_in_comment text_direction_codepoint_in_literal""",
    "characters.check_names": """
        non_ascii_idents uncommon_codepoints confusable_idents mixed_script_confusables""",
    "declarations.check": """
        deprecated_where_clause_location special_module_name unused_visibilities
        ungated_async_fn_track_caller unnameable_test_items""",
    "declarations.check_abis": "missing_abi unsupported_calling_conventions",
    "idle_attributes.check": """
        unused_attributes invalid_macro_export_arguments ill_formed_attribute_input
        ambiguous_derive_helpers""",
    "tool_attributes.check": """
        invalid_doc_attributes malformed_diagnostic_attributes malformed_diagnostic_format_literals
        misplaced_diagnostic_attributes unknown_diagnostic_attributes""",
    "signatures.check_trait_parameters": "patterns_in_fns_without_body anonymous_parameters",
    "messages.check_named_arguments": "named_arguments_used_positionally",
    "assembly.check_text": "named_asm_labels binary_asm_labels bad_asm_style",
    "lifetime_uses.check": "single_use_lifetimes unused_lifetimes",
    "lifetimes.check_hidden": "elided_lifetimes_in_paths",
    "extern_crates.check": "macro_use_extern_crate unused_crate_dependencies",
    "editions.tokens.check_keywords": "keyword_idents_2018 keyword_idents_2024",
    "editions.tokens.check_reserved": """
        rust_2021_prefixes_incompatible_syntax rust_2024_guarded_string_incompatible_syntax""",
    "editions.tokens.check_fragments": "edition_2024_expr_fragment_specifier",
    "editions.forms.check_old": "ellipsis_inclusive_range_patterns bare_trait_objects",
    "editions.forms.check_paths": "absolute_paths_not_starting_with_crate",
    "editions.forms.check_unsafe": "missing_unsafe_on_extern unsafe_attr_outside_unsafe",
}
KNOWN_PANICS = "arithmetic_overflow unconditional_panic"
# These run once the whole crate is known to have no error.
LATE = {
    "imports.check": """
        unused_imports unused_extern_crates redundant_imports unused_qualifications
        ambiguous_glob_imported_traits""",
    "globs.check": "ambiguous_glob_reexports hidden_glob_reexports ambiguous_import_visibilities",
    "lifetimes.check_syntaxes": "mismatched_lifetime_syntaxes",
    "outlives.check_redundant": "redundant_lifetimes",
    "outlives.check_inferable": "explicit_outlives_requirements",
    "deprecated.check": "deprecated deprecated_in_future",
    "unreachable.check": "unreachable_code",
    "variables.check": "unused_variables unused_assignments unused_mut",
    "known_panics.check": KNOWN_PANICS,
    "recursion.check": "unconditional_recursion",
    "dead_code.check": "dead_code",
    "interfaces.check_private_mentions": "private_interfaces private_bounds",
    "interfaces.check_unreachable_pub": "unreachable_pub",
    "interfaces.check_unnameable": "unnameable_types",
    "interfaces.check_debug_impls": "missing_debug_implementations",
    "interfaces.check_copy_impls": "missing_copy_implementations",
    "interfaces.check_bounds": "type_alias_bounds async_fn_in_trait",
    "interfaces.check_docs": "missing_docs",
    "impls.check_placement": "non_local_definitions",
    "impls.check_library_traits": "deref_into_dyn_supertrait internal_eq_trait_method_impls",
    "opaque_types.check_refinements": """
        refining_impl_trait_reachable refining_impl_trait_internal""",
    "opaque_types.check_hidden_bounds": "opaque_hidden_inferred_bound",
    "naming.check": "non_camel_case_types non_snake_case non_upper_case_globals",
    "literals.check": "overflowing_literals unused_comparisons",
    "representation.check": """
        repr_transparent_non_zst_fields uninhabited_static repr_c_enums_larger_than_int""",
    "representation.check_variant_sizes": "variant_size_differences",
    "results.check": "unused_must_use unused_results path_statements",
    "results.check_bindings": "let_underscore_drop unit_bindings",
    "misuse.check_calls": """
        dropping_references dropping_copy_types forgetting_references forgetting_copy_types
        undropped_manually_drops mutable_transmutes enum_intrinsics_non_enums unused_allocation""",
    "misuse.check_values": """
        let_underscore_lock invalid_nan_comparisons deref_nullptr for_loops_over_fallibles""",
    "misuse.check_global_places": "static_mut_refs const_item_mutation",
    "misuse.check_items": "no_mangle_const_items useless_deprecated",
    "misuse.check_closures": "closure_returning_async_block",
    "methods.check": """
        noop_method_call suspicious_double_ref_op map_unit_fn const_item_interior_mutations""",
    "dangling.check": "dangling_pointers_from_temporaries dangling_pointers_from_locals",
    "reference_casts.check": "invalid_reference_casting",
    "transmutes.check": """
        integer_to_ptr_transmutes ptr_to_integer_transmute_in_consts unnecessary_transmutes""",
    "assembly.check_operands": "asm_sub_register",
    "atomics.check": "invalid_atomic_ordering",
    "casts.check": "trivial_casts trivial_numeric_casts",
    "ffi.check": "improper_ctypes improper_ctypes_definitions",
    "foreign.check_clashes": "clashing_extern_declarations",
    "foreign.check_unwinding": "ffi_unwind_calls",
    "messages.check_panics": "non_fmt_panics",
    "pointers.check_nulls": "invalid_null_arguments useless_ptr_null_checks",
    "pointers.check_comparisons": """
        ambiguous_wide_pointer_comparisons unpredictable_function_pointer_comparisons""",
    "pointers.check_function_addresses": "function_item_references function_casts_as_integer",
    "pointers.check_autorefs": "dangerous_implicit_autorefs",
    "ranges.check": "overlapping_range_endpoints non_contiguous_range_endpoints",
    "signatures.check_bounds": "drop_bounds dyn_drop unused_associated_type_bounds",
    "signatures.check_symbols": "no_mangle_generic_items",
    "validity.check": "invalid_value invalid_from_utf8 invalid_from_utf8_unchecked",
    "editions.captures.check": "rust_2021_incompatible_closure_captures",
    "editions.methods.check_into_iter": "array_into_iter boxed_slice_into_iter",
    "editions.methods.check_prelude": "rust_2021_prelude_collisions rust_2024_prelude_collisions",
    "editions.opaque_captures.check": "impl_trait_overcaptures impl_trait_redundant_captures",
    "editions.patterns.check": "rust_2024_incompatible_pat",
    "editions.temporaries.check_if_let": "if_let_rescope",
    "editions.temporaries.check_tails": "tail_expr_drop_order",
}
# These read only the files' text, so they look at the whole crate even for a part of it.
BY_TEXT = (
    "characters.check_text_direction", "characters.check_names", "editions.tokens.check_keywords",
    "editions.tokens.check_reserved",
)  # fmt: skip
# These relate a body to the rest of the crate in ways that `parts` does not follow.
NEVER_IN_PARTS = """
    unused_macro_rules single_use_lifetimes unused_lifetimes redundant_imports
    unused_qualifications"""
# These point into a function's signature, but are about its body.
ABOUT_BODIES = ("unused_variables", "unused_assignments", "unused_mut", "unconditional_recursion")
# The stage that has the facts at hand raises these.
RAISED_ELSEWHERE = """
    ambiguous_associated_items ambiguous_glob_imports ambiguous_panic_imports
    bindings_with_variant_name coherence_leak_check conflicting_repr_hints
    const_evaluatable_unchecked dependency_on_unit_never_type_fallback deprecated_safe_2024
    duplicate_macro_attributes elided_lifetimes_in_associated_constant
    explicit_builtin_cfgs_in_flags forbidden_lint_groups incomplete_features incomplete_include
    internal_features invalid_type_param_default irrefutable_let_patterns
    late_bound_lifetime_arguments legacy_derive_helpers linker_messages long_running_const_eval
    macro_expanded_macro_exports_accessed_by_absolute_paths never_type_fallback_flowing_into_unsafe
    out_of_scope_macro_calls pub_use_of_private_extern_crate renamed_and_removed_lints
    rust_2021_incompatible_or_patterns self_constructor_from_outer_item
    semicolon_in_expressions_from_macros stable_features tyvar_behind_raw_pointer
    uncovered_param_in_projection unexpected_cfgs unfulfilled_lint_expectations unknown_crate_types
    unknown_lints unreachable_cfg_select_predicates unreachable_patterns unsafe_op_in_unsafe_fn
    unstable_features unstable_name_collisions unused_unsafe varargs_without_pattern"""
# No stable program for this target can raise these, any more than the registry's `GATED`.
WITHOUT_OCCASION = """
    aarch64_softfloat_neon exported_private_dependencies improper_gpu_kernel_arg
    ineffective_unstable_trait_impl inline_always_mismatching_target_features inline_no_sanitize
    large_assignments missing_gpu_kernel_export_name rtsan_nonblocking_async soft_unstable
    trivial_bounds unused_features uses_power_alignment"""
# The code that this is about is always an error here.
ALWAYS_ERRORS = "proc_macro_derive_resolution_fallback"

CHECKED_LINTS = frozenset(" ".join([*EARLY.values(), *LATE.values(), RAISED_ELSEWHERE]).split())


def load(name: str) -> Callable[[LintContext], None]:
    module, _, function = name.rpartition(".")
    run: Callable[[LintContext], None] = getattr(import_module(f"limonite.lint.{module}"), function)
    return run
