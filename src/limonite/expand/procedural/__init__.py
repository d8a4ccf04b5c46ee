"""Procedural macros. Each macro crate is a program, which `support/macro_host` runs for us."""
