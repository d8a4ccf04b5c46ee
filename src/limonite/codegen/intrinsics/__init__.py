"""The functions that the library declares with `#[rustc_intrinsic]`."""
