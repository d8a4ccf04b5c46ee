"""Bounds on input. docs/limits.md explains each to users."""

NESTING_LIMIT = 2_000  # levels of any syntax, counting operator and method chains
DEFAULT_RECURSION_LIMIT = 128  # macro calls, trait goals, auto-deref steps and instantiations
REPETITION_LIMIT = 1_000_000  # tokens and groups that a macro writes side by side
