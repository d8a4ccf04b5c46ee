"""The lints that `cargo fix --edition` asks for: code that a later edition refuses or changes.

Invariant: a fix that is marked certain keeps the program's meaning in both editions.
"""
