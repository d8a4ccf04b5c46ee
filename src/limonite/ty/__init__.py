"""Interned types, generics, predicates, layout, instances and constant values."""
