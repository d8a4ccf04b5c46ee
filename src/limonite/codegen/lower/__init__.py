"""Lowering one instance of MIR to the builder's instructions."""
