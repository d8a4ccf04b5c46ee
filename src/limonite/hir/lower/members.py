"""What `self.` or `Self::` would reach, to suggest it where a lone name does not resolve."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from limonite.base.ids import DefId
from limonite.hir import nodes as hir
from limonite.hir.lower.context import Run
from limonite.resolve.api import Namespace
from limonite.syntax import ast


def prefix_finder(
    run: Run, members: Sequence[ast.Item], impl_self: hir.Ty | None
) -> Callable[[str, Namespace], str | None]:
    return partial(_prefix, run, members, impl_self)


def _prefix(
    run: Run, members: Sequence[ast.Item], impl_self: hir.Ty | None, name: str, wanted: Namespace
) -> str | None:
    if wanted is Namespace.VALUE and name in _field_names(run, impl_self):
        return "self."
    kinds = (ast.TypeAlias,) if wanted is Namespace.TYPE else (ast.Fn, ast.Const)
    for member in members:
        if isinstance(member, kinds) and member.ident.name == name:
            return "self." if isinstance(member, ast.Fn) and member.sig.has_self else "Self::"
    return None


def _field_names(run: Run, impl_self: hir.Ty | None) -> list[str]:
    match impl_self:
        case hir.PathTy(path=hir.Path(res=DefId() as named)):
            if isinstance(adt := run.declared.get(named), ast.Struct | ast.Union):
                return [field.ident.name for field in adt.fields if field.ident]
    return []
