"""The checks of privacy that need types. Those of names are `resolve`'s."""
