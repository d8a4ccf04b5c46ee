"""The built-in derives."""
