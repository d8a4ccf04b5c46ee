"""Tokens, token trees, the AST and the parser."""
