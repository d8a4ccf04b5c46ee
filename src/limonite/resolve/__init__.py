"""Definitions, modules, imports, the expansion loop and late name resolution."""
