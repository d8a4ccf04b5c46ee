//! Some of `kernels.rs`, as a library for C.

#[allow(dead_code)]
mod kernels;

#[no_mangle]
extern "C" fn add(a: i64, b: i64) -> i64 {
    kernels::add(a, b)
}

#[no_mangle]
unsafe extern "C" fn last_level(start: *const f64, length: usize) -> f64 {
    kernels::last_level(std::slice::from_raw_parts(start, length))
}

#[no_mangle]
unsafe extern "C" fn count_above(start: *const f64, length: usize) -> usize {
    kernels::count_above(std::slice::from_raw_parts(start, length))
}
