"""Choosing the version of each package, and keeping the choice in Cargo.lock."""
