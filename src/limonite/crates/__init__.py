"""Finding, reading and writing compiled crates."""
