//@ edition: 2018
//@ flags: -C debug-assertions
// Before 2021, a lone argument of `panic!` or `assert!` is the payload, not a format string.
use std::panic::catch_unwind;

fn main() {
    let payload = catch_unwind(|| panic!(7_u8)).unwrap_err();
    assert_eq!(payload.downcast_ref::<u8>(), Some(&7));
    let payload = catch_unwind(|| debug_assert!(false, "{}")).unwrap_err();
    assert_eq!(payload.downcast_ref::<&str>(), Some(&"{}"));
    let payload = catch_unwind(|| assert!(1 + 1 == 3)).unwrap_err();
    assert_eq!(payload.downcast_ref::<&str>(), Some(&"assertion failed: 1 + 1 == 3"));
}
