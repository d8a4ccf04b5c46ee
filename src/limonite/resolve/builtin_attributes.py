"""The attributes and tool namespaces that the language itself knows. They are not macros."""

TOOLS = frozenset({"clippy", "diagnostic", "miri", "rust_analyzer", "rustfmt"})

_STABLE = (
    "allow", "automatically_derived", "cfg", "cfg_attr", "cold", "collapse_debuginfo", "crate_name",
    "crate_type", "debugger_visualizer", "deny", "deprecated", "doc", "expect", "export_name",
    "feature", "forbid", "ignore", "inline", "instruction_set", "link", "link_name", "link_ordinal",
    "link_section", "macro_escape", "macro_export", "macro_use", "must_use", "naked", "no_builtins",
    "no_implicit_prelude", "no_link", "no_main", "no_mangle", "no_std", "non_exhaustive",
    "panic_handler", "path", "proc_macro", "proc_macro_attribute", "proc_macro_derive",
    "recursion_limit", "reexport_test_harness_main", "repr", "should_panic", "target_feature",
    "track_caller", "type_length_limit", "used", "warn", "windows_subsystem",
)  # fmt: skip

# Each with the feature that allows it.
GATED_ATTRIBUTES = {
    "allow_internal_unsafe": "allow_internal_unsafe",
    "allow_internal_unstable": "allow_internal_unstable",
    "cfi_encoding": "cfi_encoding",
    "compiler_builtins": "compiler_builtins",
    "const_continue": "loop_match",
    "coroutine": "coroutines",
    "coverage": "coverage_attribute",
    "custom_mir": "custom_mir",
    "default_lib_allocator": "allocator_internals",
    "export_stable": "export_stable",
    "ffi_const": "ffi_const",
    "ffi_pure": "ffi_pure",
    "force_target_feature": "effective_target_features",
    "fundamental": "fundamental",
    "lang": "lang_items",
    "linkage": "linkage",
    "loop_match": "loop_match",
    "marker": "marker_trait_attr",
    "may_dangle": "dropck_eyepatch",
    "move_size_limit": "large_assignments",
    "must_not_suspend": "must_not_suspend",
    "needs_allocator": "allocator_internals",
    "needs_panic_runtime": "needs_panic_runtime",
    "no_core": "no_core",
    "optimize": "optimize_attribute",
    "panic_runtime": "panic_runtime",
    "patchable_function_entry": "patchable_function_entry",
    "pattern_complexity_limit": "pattern_complexity_limit",
    "pin_v2": "pin_ergonomics",
    "prelude_import": "prelude_import",
    "profiler_runtime": "profiler_runtime",
    "register_tool": "register_tool",
    "sanitize": "sanitize",
    "test_runner": "custom_test_frameworks",
    "thread_local": "thread_local",
    "unstable_feature_bound": "staged_api",
}

# Outside the library, `stable` and `unstable` have an error of their own.
BUILTIN_ATTRIBUTES = frozenset([*_STABLE, *GATED_ATTRIBUTES, "stable", "unstable"])

CONST_STABILITY = ("rustc_const_stable", "rustc_const_unstable")

# Every name that starts so is reserved for the compiler and the library.
INTERNAL_PREFIX = "rustc_"
