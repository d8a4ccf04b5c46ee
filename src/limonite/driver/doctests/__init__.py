"""`limonitedoc`: finding the examples in documentation, and running them as tests."""
