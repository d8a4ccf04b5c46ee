"""The memory model and the MIR evaluator, and constant evaluation on top of them."""
