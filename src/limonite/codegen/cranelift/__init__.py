"""The Cranelift back end, for quick builds without optimisation."""
