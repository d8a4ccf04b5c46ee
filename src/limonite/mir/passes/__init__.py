"""The passes that turn MIR as built into the final MIR that runs."""
