// The built-in macros that make literals.
macro_rules! here {
    () => { line!() };
}

mod inner {
    pub const PATH: &str = module_path!();
}

fn main() {
    assert_eq!((line!(), column!(), here!()), (11, 26, 11));
    assert!(file!().ends_with("builtin.rs"));
    assert_eq!(inner::PATH, "builtin::inner");
    assert_eq!(concat!("a", 1, -2.5, true, 'é', 0x10u8, stringify!(x + y)), "a1-2.5trueé16x + y");
    assert_eq!(option_env!("LIMONITE_TEST_NEVER_SET"), None);
    assert!(include_str!("builtin.rs").starts_with("// The built-in"));
    assert_eq!(include_bytes!("builtin.rs")[0], b'/');
    assert!(matches!("ab", concat!("a", "b")));
}
