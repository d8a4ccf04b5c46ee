"""New names for the variables that only hygiene keeps apart.

Invariant: a variable keeps its name unless, in plain text, some use would find the wrong one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from msgspec import Struct

from limonite.base.ids import DefId
from limonite.base.span import ROOT, ExpansionKind, Span
from limonite.hir import nodes as hir
from limonite.hir import queries, visit
from limonite.query import Db

_SCOPES = (hir.Block, hir.Arm, hir.Closure, hir.If)

# A pattern that binds a name, or a use of one. A macro can repeat a span with different names.
Mention = tuple[Span, str]


class _Variables(Struct):
    """Of one body, by id."""

    mentions: dict[int, list[Mention]] = {}  # the pattern first
    clashing: dict[int, None] = {}
    # For each, the nearest rival that a use of it has had. Those further out are dealt with.
    nearest_rivals: dict[int | None, int] = {}


def renamed_variables(db: Db, owners: list[DefId]) -> dict[Mention, str]:
    renamed: dict[Mention, str] = {}
    for owner in owners:
        variables = _Variables()
        _walk(variables, queries.body(db, owner), {})
        taken = {mentions[0][1] for mentions in variables.mentions.values()}
        numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))
        meanings: dict[Mention, list[int]] = defaultdict(list)
        for local, mentions in variables.mentions.items():
            for each in mentions:
                meanings[each].append(local)
        for local in variables.clashing:
            if (pattern := variables.mentions[local][0]) not in renamed:
                numbered = (f"{pattern[1]}_{number}" for number in numbers[pattern[1]])
                fresh = next(each for each in numbered if each not in taken)
                taken.add(fresh)
                renamed |= dict.fromkeys(_tied_to(variables, meanings, pattern), fresh)
    return renamed


def _tied_to(
    variables: _Variables, meanings: dict[Mention, list[int]], start: Mention
) -> list[Mention]:
    """Where a macro repeats a mention for several variables, they must share the new name."""
    tied = [start]
    for mention in tied:
        for local in meanings.pop(mention, ()):
            tied += [each for each in variables.mentions[local] if each in meanings]
    return tied


def _walk(variables: _Variables, node: hir.Node, in_scope: dict[str, list[int]]) -> None:
    if isinstance(node, _SCOPES):
        in_scope = dict(in_scope)
    for child in in_binding_order(node):
        _walk(variables, child, in_scope)
    if isinstance(node, hir.BindingPat) and not _is_desugaring(node.span) and node.name != "self":
        variables.mentions.setdefault(node.local, []).append((node.span, node.name))
        in_scope[node.name] = [*in_scope.get(node.name, ()), node.local]
    elif isinstance(node, hir.PathExpr) and isinstance(path := node.path, hir.Path):
        if len(path.segments) == 1 and not _is_desugaring(path.span):
            _note_use(variables, path, in_scope.get(path.segments[0].name, []))


def in_binding_order(node: hir.Node) -> list[hir.Node]:
    """A node's children. A `let` binds its variables last."""
    children = visit.children(node)
    return children[1:] + children[:1] if isinstance(node, hir.LetStmt | hir.Let) else children


def _note_use(variables: _Variables, path: hir.Path, candidates: list[int]) -> None:
    """`candidates` are the variables of its name that are in scope, the nearest last."""
    meant = path.res.id if isinstance(path.res, hir.Local) else None
    if meant is not None:
        if meant not in candidates:
            return
        variables.mentions[meant].append((path.segments[0].span, path.segments[0].name))
    known = variables.nearest_rivals.get(meant)
    if candidates:
        variables.nearest_rivals[meant] = candidates[-1]
    for nearer in reversed(candidates):
        if nearer in (meant, known):
            break
        # A macro's variable gives way to the user's.
        is_users = variables.mentions[nearer][0][0].ctxt is ROOT
        variables.clashing[meant if is_users and meant is not None else nearer] = None


def _is_desugaring(span: Span) -> bool:
    expansion = span.ctxt.expansion
    return expansion is not None and expansion.kind is ExpansionKind.DESUGARING
