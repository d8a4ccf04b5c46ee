"""Lowering the expanded AST to HIR.

One walk both resolves names, through `resolve.late`, and builds nodes. `crate.lower_crate` and
`lazy.lower_lazy_body` are the ways in.
"""
