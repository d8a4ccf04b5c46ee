"""From MIR instances to machine code and a linked executable."""
