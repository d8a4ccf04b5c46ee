"""Lowering the expanded AST to HIR.

One walk both resolves names, through `resolve.late`, and builds nodes. `lower_crate` and
`lazy.lower_lazy_body` are the ways in.
"""

from limonite.hir.lower.crate import lower_crate

__all__ = ["lower_crate"]
