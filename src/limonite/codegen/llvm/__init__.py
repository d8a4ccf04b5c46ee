"""The LLVM back end: IR as text, compiled through LLVM's C interface."""
