"""Turning "drop this if it is initialised" into drops that always happen.

Invariant: afterwards a `Drop` is reached only with its whole place initialised. Where that is not
known until run time, a flag records it; where only parts may remain, they are dropped one by one.
"""

from __future__ import annotations

from collections.abc import Iterable

from limonite.mir import cfg, dataflow
from limonite.mir import nodes as mir
from limonite.mir.move_paths import MovePath, MovePaths
from limonite.mir.nodes import BlockId, Place
from limonite.mir.passes.drop_ladder import DropWriter, Exit, Piece
from limonite.mir.types import place_type
from limonite.query import Db
from limonite.ty import types as t
from limonite.ty.predicates import ParamEnv
from limonite.ty.queries import adt_def, discriminants, needs_drop

_Changes = list[tuple[MovePath, bool]]


def elaborate_drops(db: Db, env: ParamEnv, body: mir.Body) -> None:
    tracked: dict[mir.Local, None] = {}
    for block in body.blocks:
        end = block.terminator
        if type(end) is mir.Drop:
            if needs_drop(db, env, place_type(body, end.place)):
                tracked[end.place.local] = None
            else:
                block.terminator = mir.Goto(end.target, end.span)
    cfg.tidy(body)
    if not tracked:
        return
    analysis = _Initialisation(db, body, MovePaths(db, body, tracked))
    states = dataflow.forward(body, analysis.on_entry(), analysis.transfer)
    elaborator = _Elaborator(DropWriter(db, env, body), analysis)
    for index, state in enumerate(states):
        block = body.blocks[index]
        if state is None:
            block.terminator = mir.Unreachable(block.terminator.span)
        elif type(block.terminator) is mir.Drop:
            elaborator.replace_drop(block, analysis.before_terminator(index, state))
    if elaborator.flags:
        _maintain_flags(body, analysis, elaborator)
    cfg.tidy(body)


class _Initialisation:
    """Which paths may be initialised (the low bits), and which may not be (the high bits)."""

    def __init__(self, db: Db, body: mir.Body, paths: MovePaths) -> None:
        self.db = db
        self.body = body
        self.paths = paths
        self.by_statement = [
            [
                paths.changed_by(each) if type(each) is mir.Assign else []
                for each in block.statements
            ]
            for block in body.blocks
        ]
        self.by_terminator = [paths.changed_by(block.terminator) for block in body.blocks]
        self._note_mutable_borrows()
        self._switched = [self._switched_enum(block) for block in body.blocks]
        self.width = len(paths.all)

    def _note_mutable_borrows(self) -> None:
        """Through one, an enum may be given a variant that a `match` had ruled out."""
        for block, by_statement in zip(self.body.blocks, self.by_statement):
            for statement, changes in zip(block.statements, by_statement):
                if type(statement) is not mir.Assign:
                    continue
                borrow = statement.value
                if isinstance(borrow, mir.Borrow | mir.RawBorrow):
                    if borrow.place.local in self.paths.roots and _is_mutable(borrow):
                        path, rest = self.paths.closest(borrow.place)
                        if path.children and not rest:
                            changes.insert(0, (path, True))

    def on_entry(self) -> int:
        roots = self.paths.roots
        return self.apply(0, [(roots[local], 0 < local <= self.body.arg_count) for local in roots])

    def apply(self, state: int, changes: _Changes) -> int:
        for path, filled in changes:
            low, high = path.mask, path.mask << self.width
            state = state & ~high | low if filled else state & ~low | high
        return state

    def before_terminator(self, block: BlockId, state: int) -> int:
        for changes in self.by_statement[block]:
            if changes:
                state = self.apply(state, changes)
        return state

    def transfer(self, block: BlockId, state: int) -> Iterable[tuple[BlockId, int]]:
        before = self.before_terminator(block, state)
        end = self.body.blocks[block].terminator
        changes = self.by_terminator[block]
        if (switched := self._switched[block]) is not None:
            assert type(end) is mir.SwitchInt
            return self._along_variants(end, switched, before)
        if not changes:
            return [(target, before) for target in cfg.successors(end)]
        interrupted = self.apply(before, [change for change in changes if not change[1]])
        if type(end) is mir.Drop and not any([before & path.mask for path, _ in changes]):
            return [(end.target, interrupted)]  # nothing is dropped, so nothing can panic
        completed = self.apply(before, changes)
        normal = normal_target(end)
        return [
            (each, completed if each == normal else interrupted) for each in cfg.successors(end)
        ]

    def _switched_enum(self, block: mir.Block) -> MovePath | None:
        end = block.terminator
        if type(end) is mir.SwitchInt and block.statements:
            read = block.statements[-1]
            if type(read) is mir.Assign and type(read.value) is mir.Discriminant:
                if not isinstance(end.operand, mir.Constant) and end.operand.place == read.place:
                    for path in self.paths.covering(read.value.place):
                        return path if path.children and type(path.ty) is t.Adt else None
        return None

    def _along_variants(
        self, end: mir.SwitchInt, enum: MovePath, state: int
    ) -> list[tuple[BlockId, int]]:
        """The fields of a variant that the value is not have nothing to drop."""
        assert type(enum.ty) is t.Adt
        tag_ty = adt_def(self.db, enum.ty.def_id).repr.int_type or t.ISIZE
        known = discriminants(self.db, enum.ty.def_id)
        masks = {
            tag_ty.to_bits(known[step.variant]): child.mask
            for step, child in enum.children.items()
            if isinstance(step, mir.Downcast)
        }
        variants = enum.mask & ~enum.bit
        edges = []
        otherwise = state
        for value, target in zip(end.values, end.targets):
            edges.append((target, state & ~(variants & ~masks.get(value, 0))))
            otherwise &= ~masks.get(value, 0)
        return [*edges, (end.otherwise, otherwise)]


def _is_mutable(borrow: mir.Borrow | mir.RawBorrow) -> bool:
    return (
        borrow.mutable if isinstance(borrow, mir.RawBorrow) else borrow.kind in mir.MUTABLE_BORROWS
    )


def normal_target(end: mir.Terminator) -> BlockId | None:
    """The successor in which what the terminator stores has been stored."""
    return end.target if isinstance(end, mir.Call | mir.Yield | mir.InlineAsm) else None


class _Elaborator:
    def __init__(self, writer: DropWriter, analysis: _Initialisation) -> None:
        self.writer = writer
        self.analysis = analysis
        self.flags: dict[MovePath, Place] = {}
        # Empty blocks that follow a drop, in which the dropped path's flags are to be cleared.
        self.after_drops: list[tuple[BlockId, MovePath]] = []
        self._state = 0

    def replace_drop(self, block: mir.Block, state: int) -> None:
        end = block.terminator
        assert type(end) is mir.Drop
        paths = self.analysis.paths.covering(end.place)
        if not paths:
            return  # behind a reference, say, and so always initialised
        self._state = state
        self.writer.span = end.span
        target, unwind = end.target, end.unwind
        for path in paths:
            target = self._after_drop(target, path, block.is_cleanup)
            if unwind >= 0:
                unwind = self._after_drop(unwind, path, True)
        pieces = [piece for path in paths for piece in self._pieces(path)]
        first = self.writer.ladder(pieces, Exit(target, unwind, block.is_cleanup))
        block.terminator = mir.Goto(first, end.span)

    def _after_drop(self, target: BlockId, path: MovePath, in_cleanup: bool) -> BlockId:
        block = self.writer.block(mir.Goto(target, self.writer.span), in_cleanup)
        self.after_drops.append((block, path))
        return block

    def _pieces(self, path: MovePath) -> list[Piece]:
        if not self._state & path.mask or not self.writer.needs_drop(path.ty):
            return []
        if not self._state >> self.analysis.width & path.mask:
            return [] if self._has_only_plain_variants(path) else [self.writer.whole(path.place)]
        if not path.children:
            return self._if_initialised(path, [self.writer.whole(path.place)])
        ty = path.ty
        if isinstance(ty, t.Array):
            return self._elements(path, ty)
        if isinstance(ty, t.Adt):
            adt = adt_def(self.writer.db, ty.def_id)
            if adt.is_box:
                return self._box(path)
            if adt.is_enum:
                return self._enum(path, ty)
        return self._fields(path, 0, guarded=False)

    def _has_only_plain_variants(self, path: MovePath) -> bool:
        """Whether a `match` has ruled out each that has something to drop, as `?` often does."""
        ty, is_narrowed = path.ty, self._state & path.mask != path.mask
        if not is_narrowed or not isinstance(ty, t.Adt):
            return False
        return adt_def(self.writer.db, ty.def_id).is_enum and not self._enum(path, ty)

    def _if_initialised(self, path: MovePath, pieces: list[Piece]) -> list[Piece]:
        """Guards `pieces` by the state of `path` itself, whatever that of its children."""
        if not pieces or not self._state & path.bit:
            return []
        if not self._state >> self.analysis.width & path.bit:
            return pieces
        writer = self.writer
        if path not in self.flags:
            self.flags[path] = writer.temporary(t.BOOL)
        flag = mir.Copy(self.flags[path])

        def piece(after: Exit) -> BlockId:
            dropping = writer.ladder(pieces, after)
            test = mir.SwitchInt(flag, (0,), (after.target,), dropping, writer.span)
            return writer.block(test, after.in_cleanup)

        return [piece]

    def _fields(self, path: MovePath, variant: int, guarded: bool) -> list[Piece]:
        """`guarded` says that the caller has tested the state of the value as a whole."""
        pieces: list[Piece] = []
        for index, field in self.writer.fields(path.place, path.ty, variant).items():
            if (child := path.children.get(index)) is not None:
                pieces += self._pieces(child)
            else:
                whole = [self.writer.whole(field)]
                pieces += whole if guarded else self._if_initialised(path, whole)
        return pieces

    def _enum(self, path: MovePath, ty: t.Adt) -> list[Piece]:
        variants = adt_def(self.writer.db, ty.def_id).variants
        if len(variants) == 1 and mir.Downcast(0) not in path.children:
            return self._fields(path, 0, guarded=False)
        pieces = {}
        for variant in variants:
            step = mir.Downcast(variant.index)
            if (child := path.children.get(step)) is None:
                place = path.place.project(step)
                pieces[variant.index] = self.writer.whole_fields(place, ty, variant.index)
            else:
                pieces[variant.index] = self._fields(child, variant.index, guarded=True)
        if not any(pieces.values()):
            return []
        return self._if_initialised(path, [self.writer.by_variant(path.place, ty, pieces)])

    def _box(self, path: MovePath) -> list[Piece]:
        """Its destructor only frees the memory, so it runs whatever became of the contents."""
        writer = self.writer
        shell = [writer.destructor(path.place, path.ty), *writer.whole_fields(path.place, path.ty)]
        return self._pieces(path.children[mir.DEREF]) + self._if_initialised(path, shell)

    def _elements(self, path: MovePath, ty: t.Array) -> list[Piece]:
        length = t.known_length(ty.length)
        assert length is not None, "a pattern took an array of unknown length apart"
        pieces: list[Piece] = []
        start = 0
        for index in [*sorted([key for key in path.children if isinstance(key, int)]), length]:
            if start < index:
                run = path.place.project(mir.Subslice(start, index, False))
                pieces += self._if_initialised(path, [self.writer.whole(run)])
            if index < length:
                pieces += self._pieces(path.children[index])
            start = index + 1
        return pieces[::-1]  # as rustc drops them


def _maintain_flags(body: mir.Body, analysis: _Initialisation, elaborator: _Elaborator) -> None:
    flags = elaborator.flags
    flagged = sum([path.bit for path in flags])
    every_path = analysis.paths.all

    def updates(changes: _Changes) -> list[mir.Statement]:
        return [
            mir.Assign(flags[every_path[index]], mir.Constant(t.BOOL, int(filled)), body.span)
            for path, filled in changes
            for index in dataflow.members(path.mask & flagged)
        ]

    for index, by_statement in enumerate(analysis.by_statement):
        block = body.blocks[index]
        statements: list[mir.Statement] = []
        for statement, changes in zip(block.statements, by_statement):
            statements += [statement, *updates(changes)]
        block.statements = statements
        end = block.terminator
        if isinstance(end, mir.Call | mir.Yield | mir.InlineAsm):
            changes = analysis.by_terminator[index]
            statements += updates([change for change in changes if not change[1]])
            on_return = updates([change for change in changes if change[1]])
            if on_return and end.target is not None:
                jump = mir.Goto(end.target, end.span)
                end.target = body.add_block(mir.Block(on_return, jump, block.is_cleanup))
    for index, path in elaborator.after_drops:
        body.blocks[index].statements = updates([(path, False)])
    roots = analysis.paths.roots
    on_entry = updates([(roots[local], 0 < local <= body.arg_count) for local in roots])
    body.blocks[mir.START_BLOCK].statements[:0] = on_entry
