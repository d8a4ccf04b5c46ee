"""What debuggers are told under `-g`, as LLVM's metadata.

Invariant: each type has the form and the name that rustc gives it, since debuggers and their
pretty-printers go by those. Nothing is described until a function or a static needs it.
"""
