"""The abstract syntax tree. Use it as `from limonite.syntax import ast`, then `ast.CallExpr`.

Invariant: nodes are mutable and hash by identity, and no node is in two places. Every node's first
field is its span, and children are in source order, which is the order `visit` walks them in.
"""

from limonite.syntax.ast.common import *  # noqa: F403
from limonite.syntax.ast.exprs import *  # noqa: F403
from limonite.syntax.ast.items import *  # noqa: F403
from limonite.syntax.ast.patterns import *  # noqa: F403
from limonite.syntax.ast.types import *  # noqa: F403
