"""Checking items apart from their bodies."""
