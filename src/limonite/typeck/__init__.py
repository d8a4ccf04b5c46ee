"""Signatures from syntax, and the type checking of items and bodies."""
