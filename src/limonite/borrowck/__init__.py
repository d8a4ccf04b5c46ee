"""Moves, regions, loans and the drop checker."""
