"""Small passes that leave less for the back ends to read.

Invariant: none changes what a program does, nor whether it has undefined behaviour.
"""

from __future__ import annotations

from limonite.mir import nodes as mir
from limonite.mir.visit import Rewriter
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.predicates import ParamEnv
from limonite.ty.queries import normalize_erasing
from limonite.ty.sorts import Sort
from limonite.ty.term import HAS_ALIAS, HAS_OPAQUE

_MARKERS = (mir.StorageLive, mir.StorageDead)
_REGISTER_TYPES = frozenset(
    {t.Int, t.Bool, t.Char, t.Float, t.Ref, t.RawPtr, t.FnPtr, t.FnDef, t.Never}
)


def remove_analysis_aids(body: mir.Body) -> None:
    """Drops what only the borrow checker reads, and branches on a literal."""
    for block in body.blocks:
        block.statements = [each for each in block.statements if not _is_aid(each)]
        end = block.terminator
        if type(end) is mir.FalseEdge or type(end) is mir.FalseUnwind:
            block.terminator = mir.Goto(end.target, end.span)
        elif type(end) is mir.SwitchInt and (value := _literal_tested(block, end)) is not None:
            target = end.targets[end.values.index(value)] if value in end.values else end.otherwise
            block.terminator = mir.Goto(target, end.span)


def _is_aid(statement: mir.Statement) -> bool:
    if type(statement) is mir.Assign:
        return type(statement.value) is mir.Borrow and statement.value.kind in mir.FAKE_BORROWS
    return type(statement) is mir.FakeRead or type(statement) is mir.AscribeUserType


def _literal_tested(block: mir.Block, end: mir.SwitchInt) -> int | None:
    tested: mir.Rvalue = end.operand
    if not isinstance(end.operand, mir.Constant) and block.statements:
        last = block.statements[-1]
        if type(last) is mir.Assign and last.place == end.operand.place:
            tested = last.value
    return tested.value if type(tested) is mir.Constant and isinstance(tested.value, int) else None


class _Revealer(Rewriter):
    def __init__(self, db: Db, env: ParamEnv) -> None:
        self.db = db
        self.env = env

    def term(self, term: Sort) -> Sort:
        return normalize_erasing(self.db, self.env, term) if term.flags & HAS_ALIAS else term


def reveal_opaque_types(db: Db, env: ParamEnv, body: mir.Body) -> None:
    if any([decl.ty.flags & HAS_OPAQUE for decl in body.locals]):
        _Revealer(db, env).body(body)


def remove_idle_markers(body: mir.Body) -> None:
    """Storage markers matter only for a local that is in memory, and not while unwinding."""
    borrowed = set()
    for block in body.blocks:
        for statement in block.statements:
            if type(statement) is mir.Assign:
                value = statement.value
                if type(value) is mir.Borrow or type(value) is mir.RawBorrow:
                    if not value.place.is_indirect:
                        borrowed.add(value.place.local)
    idle = {
        local
        for local, decl in enumerate(body.locals)
        if (type(decl.ty) in _REGISTER_TYPES or decl.ty is t.UNIT) and local not in borrowed
    }
    for block in body.blocks:
        block.statements = [
            each
            for each in block.statements
            if not isinstance(each, _MARKERS)
            or not (each.local in idle or (block.is_cleanup and type(each) is mir.StorageDead))
        ]
