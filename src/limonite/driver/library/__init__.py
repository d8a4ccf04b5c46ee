"""The standard library's set-up: its source, and what the cache holds of it."""
