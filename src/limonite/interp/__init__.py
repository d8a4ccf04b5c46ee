"""The memory model and the MIR evaluator behind constants."""
