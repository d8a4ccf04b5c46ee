"""Making the library's MIR smaller before code generation.

Each body is optimised once, while still generic, and stored. That pays on every later build: most
of the library is tiny wrappers, and each one that is inlined is an instance less to compile. The
interpreter never sees the result, since inlining hides undefined behaviour and stack frames.
"""
