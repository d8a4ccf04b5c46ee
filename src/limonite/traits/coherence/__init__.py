"""The rules that leave at most one impl for any goal, whatever other crates add."""
