"""Constant evaluation: the compile-time machine, and what becomes of its results."""
