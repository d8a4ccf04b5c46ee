"""The names of Rust 1.95's lints and lint groups, and their default levels.

Invariant: every name that rustc knows is here, so that none is called unknown.
"""

ALLOW, EXPECT, WARN, FORCE_WARN, DENY, FORBID = LEVELS = (
    "allow", "expect", "warn", "force-warn", "deny", "forbid",
)  # fmt: skip
WARNINGS = "warnings"  # stands for every lint whose level is `warn`

_BY_DEFAULT = {
    ALLOW: """
        absolute_paths_not_starting_with_crate ambiguous_negative_literals
        closure_returning_async_block deprecated_in_future deprecated_safe_2024
        deref_into_dyn_supertrait edition_2024_expr_fragment_specifier elided_lifetimes_in_paths
        explicit_outlives_requirements ffi_unwind_calls fuzzy_provenance_casts if_let_rescope
        impl_trait_overcaptures impl_trait_redundant_captures keyword_idents_2018
        keyword_idents_2024 let_underscore_drop linker_messages lossy_provenance_casts
        macro_use_extern_crate meta_variable_misuse missing_copy_implementations
        missing_debug_implementations missing_docs missing_unsafe_on_extern
        multiple_supertrait_upcastable must_not_suspend non_ascii_idents
        non_exhaustive_omitted_patterns redundant_imports redundant_lifetimes
        resolving_to_items_shadowing_supertrait_items rust_2021_incompatible_closure_captures
        rust_2021_incompatible_or_patterns rust_2021_prefixes_incompatible_syntax
        rust_2021_prelude_collisions rust_2024_guarded_string_incompatible_syntax
        rust_2024_incompatible_pat rust_2024_prelude_collisions shadowing_supertrait_items
        single_use_lifetimes tail_expr_drop_order trivial_casts trivial_numeric_casts unit_bindings
        unnameable_types unqualified_local_imports unreachable_pub unsafe_attr_outside_unsafe
        unsafe_code unsafe_op_in_unsafe_fn unstable_features unused_crate_dependencies
        unused_extern_crates unused_import_braces unused_lifetimes unused_macro_rules
        unused_qualifications unused_results variant_size_differences
        """,
    WARN: """
        aarch64_softfloat_neon ambiguous_derive_helpers ambiguous_glob_imported_traits
        ambiguous_glob_imports ambiguous_glob_reexports ambiguous_import_visibilities
        ambiguous_panic_imports ambiguous_wide_pointer_comparisons anonymous_parameters
        array_into_iter asm_sub_register async_fn_in_trait bad_asm_style bare_trait_objects
        boxed_slice_into_iter break_with_label_and_loop clashing_extern_declarations
        coherence_leak_check confusable_idents const_evaluatable_unchecked
        const_item_interior_mutations const_item_mutation dangling_pointers_from_locals
        dangling_pointers_from_temporaries dead_code deprecated deprecated_where_clause_location
        double_negations dropping_copy_types dropping_references drop_bounds
        duplicate_macro_attributes dyn_drop ellipsis_inclusive_range_patterns
        exported_private_dependencies forbidden_lint_groups forgetting_copy_types
        forgetting_references for_loops_over_fallibles function_casts_as_integer
        function_item_references hidden_glob_reexports improper_ctypes improper_ctypes_definitions
        improper_gpu_kernel_arg incomplete_features inline_always_mismatching_target_features
        inline_no_sanitize integer_to_ptr_transmutes internal_eq_trait_method_impls
        internal_features invalid_doc_attributes invalid_from_utf8 invalid_nan_comparisons
        invalid_value irrefutable_let_patterns large_assignments late_bound_lifetime_arguments
        malformed_diagnostic_attributes malformed_diagnostic_format_literals map_unit_fn
        mismatched_lifetime_syntaxes misplaced_diagnostic_attributes missing_abi
        missing_gpu_kernel_export_name mixed_script_confusables named_arguments_used_positionally
        non_camel_case_types non_contiguous_range_endpoints non_fmt_panics non_local_definitions
        non_shorthand_field_patterns non_snake_case non_upper_case_globals noop_method_call
        no_mangle_generic_items opaque_hidden_inferred_bound overlapping_range_endpoints
        path_statements private_bounds private_interfaces ptr_to_integer_transmute_in_consts
        redundant_semicolons refining_impl_trait_internal refining_impl_trait_reachable
        renamed_and_removed_lints repr_c_enums_larger_than_int rtsan_nonblocking_async
        self_constructor_from_outer_item special_module_name stable_features static_mut_refs
        suspicious_double_ref_op trivial_bounds type_alias_bounds tyvar_behind_raw_pointer
        uncommon_codepoints unconditional_recursion uncovered_param_in_projection unexpected_cfgs
        unfulfilled_lint_expectations ungated_async_fn_track_caller uninhabited_static
        unknown_diagnostic_attributes unknown_lints unnameable_test_items unnecessary_transmutes
        unpredictable_function_pointer_comparisons unreachable_cfg_select_predicates
        unreachable_code unreachable_patterns unstable_name_collisions unstable_syntax_pre_expansion
        unsupported_calling_conventions unused_allocation unused_assignments
        unused_associated_type_bounds unused_attributes unused_braces unused_comparisons
        unused_doc_comments unused_features unused_imports unused_labels unused_macros
        unused_must_use unused_mut unused_parens unused_unsafe unused_variables unused_visibilities
        useless_ptr_null_checks uses_power_alignment varargs_without_pattern warnings while_true
        """,
    DENY: """
        ambiguous_associated_items arithmetic_overflow binary_asm_labels bindings_with_variant_name
        conflicting_repr_hints dangerous_implicit_autorefs default_overrides_default_fields
        dependency_on_unit_never_type_fallback deref_nullptr elided_lifetimes_in_associated_constant
        enum_intrinsics_non_enums explicit_builtin_cfgs_in_flags ill_formed_attribute_input
        incomplete_include ineffective_unstable_trait_impl invalid_atomic_ordering
        invalid_from_utf8_unchecked invalid_macro_export_arguments invalid_null_arguments
        invalid_reference_casting invalid_type_param_default legacy_derive_helpers
        let_underscore_lock long_running_const_eval
        macro_expanded_macro_exports_accessed_by_absolute_paths mutable_transmutes named_asm_labels
        never_type_fallback_flowing_into_unsafe no_mangle_const_items out_of_scope_macro_calls
        overflowing_literals patterns_in_fns_without_body proc_macro_derive_resolution_fallback
        pub_use_of_private_extern_crate repr_transparent_non_zst_fields
        semicolon_in_expressions_from_macros soft_unstable test_unstable_lint
        text_direction_codepoint_in_comment text_direction_codepoint_in_literal unconditional_panic
        undropped_manually_drops unknown_crate_types useless_deprecated
        """,
}

_GROUPS = {
    "deprecated_safe": """
        deprecated_safe_2024
        """,
    "future_incompatible": """
        internal_eq_trait_method_impls aarch64_softfloat_neon ambiguous_associated_items
        ambiguous_derive_helpers ambiguous_glob_imported_traits ambiguous_glob_imports
        ambiguous_import_visibilities ambiguous_panic_imports coherence_leak_check
        conflicting_repr_hints const_evaluatable_unchecked elided_lifetimes_in_associated_constant
        forbidden_lint_groups ill_formed_attribute_input invalid_macro_export_arguments
        invalid_type_param_default late_bound_lifetime_arguments legacy_derive_helpers
        macro_expanded_macro_exports_accessed_by_absolute_paths out_of_scope_macro_calls
        patterns_in_fns_without_body proc_macro_derive_resolution_fallback
        pub_use_of_private_extern_crate repr_c_enums_larger_than_int repr_transparent_non_zst_fields
        self_constructor_from_outer_item semicolon_in_expressions_from_macros soft_unstable
        uncovered_param_in_projection uninhabited_static unstable_name_collisions
        unstable_syntax_pre_expansion unsupported_calling_conventions varargs_without_pattern
        """,
    "keyword_idents": """
        keyword_idents_2018 keyword_idents_2024
        """,
    "let_underscore": """
        let_underscore_drop let_underscore_lock
        """,
    "nonstandard_style": """
        non_camel_case_types non_snake_case non_upper_case_globals
        """,
    "refining_impl_trait": """
        refining_impl_trait_reachable refining_impl_trait_internal
        """,
    "rust_2018_compatibility": """
        keyword_idents_2018 anonymous_parameters absolute_paths_not_starting_with_crate
        tyvar_behind_raw_pointer
        """,
    "rust_2018_idioms": """
        bare_trait_objects unused_extern_crates ellipsis_inclusive_range_patterns
        elided_lifetimes_in_paths explicit_outlives_requirements
        """,
    "rust_2021_compatibility": """
        ellipsis_inclusive_range_patterns array_into_iter non_fmt_panics bare_trait_objects
        rust_2021_incompatible_closure_captures rust_2021_incompatible_or_patterns
        rust_2021_prefixes_incompatible_syntax rust_2021_prelude_collisions
        """,
    "rust_2024_compatibility": """
        keyword_idents_2024 edition_2024_expr_fragment_specifier boxed_slice_into_iter
        impl_trait_overcaptures if_let_rescope static_mut_refs
        dependency_on_unit_never_type_fallback deprecated_safe_2024 missing_unsafe_on_extern
        never_type_fallback_flowing_into_unsafe rust_2024_guarded_string_incompatible_syntax
        rust_2024_incompatible_pat rust_2024_prelude_collisions tail_expr_drop_order
        unsafe_attr_outside_unsafe unsafe_op_in_unsafe_fn
        """,
    "unknown_or_malformed_diagnostic_attributes": """
        malformed_diagnostic_attributes malformed_diagnostic_format_literals
        misplaced_diagnostic_attributes unknown_diagnostic_attributes
        """,
    "unused": """
        unused_imports unused_variables unused_visibilities unused_assignments dead_code unused_mut
        unreachable_code unreachable_patterns unused_must_use unused_unsafe path_statements
        unused_attributes unused_macros unused_macro_rules unused_allocation unused_doc_comments
        unused_extern_crates unused_features unused_labels unused_parens unused_braces
        redundant_semicolons map_unit_fn
        """,
}

DEFAULTS = {name: level for level, names in _BY_DEFAULT.items() for name in names.split()}
GROUPS = {group: tuple(names.split()) for group, names in _GROUPS.items()}
GROUPS["bad_style"] = GROUPS["nonstandard_style"]

_FROM_2024 = {"static_mut_refs": DENY, "unsafe_op_in_unsafe_fn": WARN}

# These are unknown without their features.
GATED = {
    **dict.fromkeys(
        ("fuzzy_provenance_casts", "lossy_provenance_casts"), "strict_provenance_lints"
    ),
    **dict.fromkeys(
        ("resolving_to_items_shadowing_supertrait_items", "shadowing_supertrait_items"),
        "supertrait_item_shadowing",
    ),
    "default_overrides_default_fields": "default_field_values",
    "multiple_supertrait_upcastable": "multiple_supertrait_upcastable",
    "must_not_suspend": "must_not_suspend",
    "non_exhaustive_omitted_patterns": "non_exhaustive_omitted_patterns_lint",
    "test_unstable_lint": "test_unstable_lint",
    "unqualified_local_imports": "unqualified_local_imports",
}
ONLY_FOR_THE_CRATE = frozenset({
    "confusable_idents", "mixed_script_confusables", "non_ascii_idents", "uncommon_codepoints",
    "unused_crate_dependencies",
})  # fmt: skip
# The names that rustdoc's lints once had, of which only rustdoc speaks.
IGNORED = frozenset({
    "broken_intra_doc_links", "invalid_codeblock_attributes", "invalid_html_tags",
    "missing_crate_level_docs", "missing_doc_code_examples", "non_autolinks", "private_doc_tests",
    "private_intra_doc_links",
})  # fmt: skip

RENAMED = {
    "async_idents": "keyword_idents_2018",
    "bare_trait_object": "bare_trait_objects",
    "disjoint_capture_migration": "rust_2021_incompatible_closure_captures",
    "elided_lifetime_in_path": "elided_lifetimes_in_paths",
    "elided_named_lifetimes": "mismatched_lifetime_syntaxes",
    "exceeding_bitshifts": "arithmetic_overflow",
    "non_fmt_panic": "non_fmt_panics",
    "or_patterns_back_compat": "rust_2021_incompatible_or_patterns",
    "overlapping_patterns": "overlapping_range_endpoints",
    "redundant_semicolon": "redundant_semicolons",
    "repr_transparent_external_private_fields": "repr_transparent_non_zst_fields",
    "single_use_lifetime": "single_use_lifetimes",
    "static_mut_ref": "static_mut_refs",
    "temporary_cstring_as_ptr": "dangling_pointers_from_temporaries",
    "unstable_name_collision": "unstable_name_collisions",
    "unused_doc_comment": "unused_doc_comments",
    "unused_tuple_struct_fields": "dead_code",
}

# Some became hard errors, and some moved to rustdoc.
REMOVED = frozenset(
    [
        "abi_unsupported_vector_types",
        "bad_repr",
        "box_pointers",
        "byte_slice_in_packed_struct_with_derive",
        "cenum_impl_drop_cast",
        "coinductive_overlap_in_coherence",
        "const_err",
        "const_eval_mutable_ptr_in_final_value",
        "const_patterns_without_partial_eq",
        "deprecated_attr",
        "deprecated_cfg_attr_crate_type_name",
        "drop_with_repr_extern",
        "duplicate_macro_exports",
        "duplicate_matcher_binding_name",
        "extra_requirement_in_impl",
        "fat_ptr_transmutes",
        "hr_lifetime_in_assoc_type",
        "illegal_floating_point_constant_pattern",
        "illegal_floating_point_literal_pattern",
        "illegal_struct_or_enum_constant_pattern",
        "implied_bounds_entailment",
        "inaccessible_extern_crate",
        "incoherent_fundamental_impls",
        "indirect_structural_match",
        "intra_doc_link_resolution_failure",
        "invalid_alignment",
        "legacy_constructor_visibility",
        "legacy_directory_ownership",
        "legacy_imports",
        "lifetime_underscore",
        "missing_fragment_specifier",
        "mutable_borrow_reservation_conflict",
        "negate_unsigned",
        "nested_impl_trait",
        "nontrivial_structural_match",
        "overlapping_inherent_impls",
        "parenthesized_params_in_types_and_modules",
        "plugin_as_library",
        "pointer_structural_match",
        "private_in_public",
        "private_no_mangle_fns",
        "private_no_mangle_statics",
        "ptr_cast_add_auto_to_object",
        "raw_pointer_derive",
        "raw_pointer_deriving",
        "rustdoc",
        "safe_extern_statics",
        "safe_packed_borrows",
        "super_or_self_in_global_path",
        "suspicious_auto_trait_impls",
        "transmute_from_fn_item_types",
        "unaligned_references",
        "undefined_naked_function_abi",
        "unknown_features",
        "unsigned_negation",
        "unsupported_fn_ptr_calling_conventions",
        "unsupported_naked_functions",
        "wasm_c_abi",
        "where_clauses_object_safety",
        "writes_through_immutable_pointer",
    ]
)

TOOLS = frozenset({"clippy", "diagnostic", "miri", "rust_analyzer", "rustc", "rustdoc", "rustfmt"})

# Other lints are silent about what another crate's macro wrote, which the user cannot change.
REPORTED_IN_FOREIGN_MACROS = frozenset({
    "arithmetic_overflow", "deprecated", "missing_docs", "unconditional_panic", "unreachable_code",
    "deprecated_in_future", "long_running_const_eval", "non_local_definitions", "unexpected_cfgs",
    "unpredictable_function_pointer_comparisons",
    *GROUPS["future_incompatible"],
})  # fmt: skip


def default_level(name: str, edition: int) -> str:
    if edition >= 2024 and name in _FROM_2024:
        return _FROM_2024[name]
    return DEFAULTS[name]


def lints_named(name: str) -> tuple[str, ...]:
    """The lint, or the group's lints; none for a name that is unknown or was removed."""
    name = RENAMED.get(name, name)
    return (name,) if name in DEFAULTS else GROUPS.get(name, ())
