"""Importing this installs the package's query providers."""

# ruff: noqa: F401
import limonite.mir.build.bodies
import limonite.mir.passes.pipeline
import limonite.mir.promote
import limonite.mir.shims.providers
