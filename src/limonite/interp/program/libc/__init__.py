"""Stand-ins for the C functions that the standard library calls."""
