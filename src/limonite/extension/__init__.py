"""Rust crates as CPython extension modules. Start at `build.py`.

`glue/` writes Rust from a crate's `Surface`, and `runtime/` is the Rust crate that the glue calls.
"""
