"""What the GCC and Cranelift back ends share: the operations that only LLVM has built in."""
