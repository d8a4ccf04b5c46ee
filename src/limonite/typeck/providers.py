"""Importing this installs the package's query providers."""

# ruff: noqa: F401
import limonite.typeck.body.providers
from limonite.typeck.collect import generics, items, opaques, predicates, signatures, variance
