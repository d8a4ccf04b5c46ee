"""The nodes of HIR. Use them as `from limonite.hir import nodes as hir`."""

# ruff: noqa: F403
from limonite.hir.nodes.attributes import *
from limonite.hir.nodes.bodies import *
from limonite.hir.nodes.items import *
from limonite.hir.nodes.types import *
from limonite.resolve.late.meaning import *
