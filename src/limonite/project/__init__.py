"""Whole projects: what cargo does around a compiler. docs/cargo.md describes it for users.

A build goes through `manifest/`, `sources/`, `resolution/`, `plan/` and `build/`, in that order.

Invariant: the compiler is only ever run as a command, with rustc's flags.
"""
