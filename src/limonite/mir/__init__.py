"""The control-flow graph form of a body: building it, and the passes over it."""
