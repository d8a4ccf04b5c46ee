"""Reusing the work of the last compilation of the same crate."""
