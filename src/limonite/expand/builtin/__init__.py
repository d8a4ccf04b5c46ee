"""The macros that the library declares with `#[rustc_builtin_macro]`, other than derives."""
