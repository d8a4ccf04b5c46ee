"""The lints that no earlier stage raises, and the level of every lint."""
