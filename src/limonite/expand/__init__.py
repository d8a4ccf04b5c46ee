"""Conditional compilation, declarative macros, built-in macros and derives."""
