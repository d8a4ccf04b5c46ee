"""The Rust that makes a crate an extension module. Start at `module.py`.

Invariant: the glue is a crate like any other, so the compiler checks its types and borrows. It
knows the user's crate as `user`, and the run-time as `rt`.
"""
