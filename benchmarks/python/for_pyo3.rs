//! Some of `kernels.rs`, bound with PyO3.

use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;

#[allow(dead_code)]
mod kernels;

fn with_samples<T>(buffer: PyBuffer<f64>, kernel: fn(&[f64]) -> T) -> T {
    assert!(buffer.is_c_contiguous());
    kernel(unsafe { std::slice::from_raw_parts(buffer.buf_ptr().cast(), buffer.item_count()) })
}

#[pyfunction]
fn add(a: i64, b: i64) -> i64 {
    kernels::add(a, b)
}

#[pyfunction]
fn last_level(samples: PyBuffer<f64>) -> f64 {
    with_samples(samples, kernels::last_level)
}

#[pyfunction]
fn count_above(samples: PyBuffer<f64>) -> usize {
    with_samples(samples, kernels::count_above)
}

#[pyfunction]
fn primes_below(limit: usize) -> Vec<usize> {
    kernels::primes_below(limit)
}

#[pymodule]
fn for_pyo3(_: Python, module: &PyModule) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(add, module)?)?;
    module.add_function(wrap_pyfunction!(last_level, module)?)?;
    module.add_function(wrap_pyfunction!(count_above, module)?)?;
    module.add_function(wrap_pyfunction!(primes_below, module)?)
}
