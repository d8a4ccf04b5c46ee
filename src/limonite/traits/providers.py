"""Importing this module installs the package's query providers."""

from limonite.traits import drop, environment, instances, vtables

__all__ = ["drop", "environment", "instances", "vtables"]
