"""The LLVM back end: IR as text, compiled through llvmlite."""
