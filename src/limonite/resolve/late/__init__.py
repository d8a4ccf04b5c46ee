"""Late resolution: the scopes inside items, and what a path or lifetime means in them.

Lowering makes the one walk over the AST, and asks this package at each name.
"""
