"""The state of building one body: the graph so far, and the point where code is being added.

Invariant: a block is unreachable-terminated until it is given a terminator, so code that follows a
jump is simply built into a block that nothing leads to, and removed at the end.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.span import Span
from limonite.mir import nodes as mir
from limonite.mir.build.scopes import Scopes
from limonite.mir.nodes import BlockId, Place
from limonite.query import Db
from limonite.thir import nodes as thir
from limonite.traits.api import is_copy
from limonite.ty import types as t
from limonite.ty.predicates import ParamEnv
from limonite.ty.queries import needs_drop
from limonite.ty.types import Ty
from limonite.ty.values import ZERO_SIZED

UNIT_VALUE = mir.Constant(t.UNIT, ZERO_SIZED)

# The kinds of type whose values are one or two machine words, with nothing to drop.
SCALARS = frozenset({t.Int, t.Bool, t.Char, t.Float, t.Ref, t.RawPtr, t.FnPtr, t.FnDef, t.Never})


class Exit(Struct, frozen=True, eq=False):
    """A block to jump to, and how many scopes are still open there."""

    target: BlockId
    depth: int


class Breakable(Struct, frozen=True, eq=False):
    destination: Place | None
    leave: Exit
    repeat: Exit | None


class Builder:
    """`checked` bodies are borrow-checked, and mirror rustc's closely. The others are trusted, and
    do without the temporaries, storage markers and false edges that only checking needs."""

    def __init__(
        self, db: Db, env: ParamEnv, source: thir.Body, checked: bool, overflow: bool
    ) -> None:
        self.db = db
        self.env = env
        self.source = source
        self.checked = checked
        self.overflow = overflow  # whether arithmetic has checks, which an instance may yet skip
        self.body = mir.Body(source.def_id, [], [], len(source.params), source.value.span)
        self.locals = self.body.locals
        self.blocks = self.body.blocks
        self._unfinished = mir.Unreachable(self.body.span)
        self.current: BlockId = self.new_block()
        self.statements = self.blocks[self.current].statements
        self.scopes = Scopes(self.body, explicit_resume=checked)
        self.marks_all_storage = checked
        self.variables: dict[int, Place] = {}  # inside a guard, some are seen through a reference
        self.breakables: dict[int, Breakable] = {}
        self.required_consts: list[mir.Constant] = []
        self.returning = Exit(self.new_block(), 0)
        self._unit: Place | None = None

    def new_block(self) -> BlockId:
        self.blocks.append(mir.Block([], self._unfinished))
        return len(self.blocks) - 1

    def enter(self, block: BlockId) -> None:
        self.current = block
        self.statements = self.blocks[block].statements

    def end(self, terminator: mir.Terminator, following: BlockId) -> None:
        """Ends the current block, and goes on in `following`."""
        self.blocks[self.current].terminator = terminator
        self.current = following
        self.statements = self.blocks[following].statements

    def goto(self, target: BlockId, span: Span) -> None:
        """The caller goes on to `enter` another block."""
        self.blocks[self.current].terminator = mir.Goto(target, span)

    def jump(self, to: Exit, span: Span) -> None:
        """Leaves scopes, dropping what they hold. Whatever is built next is unreachable."""
        self.end(mir.Goto(self.way_to(to), span), self.new_block())

    def way_to(self, to: Exit) -> BlockId:
        return self.scopes.exit_path(to.depth, to.target)

    def exit_here(self) -> Exit:
        """A new block, outside any scope that is opened from now on."""
        return Exit(self.new_block(), len(self.scopes.stack))

    def pop_scope(self, span: Span) -> None:
        """Closes the innermost scope, dropping what it holds; `span` is the code that it covers."""
        block = self.scopes.pop(self.current, span)
        if block != self.current:
            self.enter(block)

    def temp(self, ty: Ty, span: Span) -> Place:
        self.locals.append(mir.LocalDecl(ty, span))
        return Place(len(self.locals) - 1)

    def add_local(self, decl: mir.LocalDecl) -> Place:
        self.locals.append(decl)
        return Place(len(self.locals) - 1)

    def discarded_unit(self) -> Place:
        if self._unit is None:
            self._unit = self.temp(t.UNIT, self.body.span)
        return self._unit

    def assign(self, place: Place, value: mir.Rvalue, span: Span) -> None:
        self.statements.append(mir.Assign(place, value, span))

    def compute(self, ty: Ty, value: mir.Rvalue, span: Span) -> mir.Operand:
        """Puts `value` in a new temporary, to be used once."""
        place = self.temp(ty, span)
        self.statements.append(mir.Assign(place, value, span))
        return mir.Move(place)

    def branch(self, condition: mir.Operand, if_false: BlockId, span: Span) -> None:
        """Goes on where `condition` holds."""
        following = self.new_block()
        self.end(mir.SwitchInt(condition, (0,), (if_false,), following, span), following)

    def check(
        self,
        condition: mir.Operand,
        expected: bool,
        kind: mir.AssertKind,
        span: Span,
        args: tuple[mir.Operand, ...] = (),
    ) -> None:
        following, unwind = self.new_block(), self.scopes.unwind()
        end = mir.Assert(condition, expected, kind, args, following, unwind, span)
        self.end(end, following)

    def needs_drop(self, ty: Ty) -> bool:
        return type(ty) not in SCALARS and ty is not t.UNIT and needs_drop(self.db, self.env, ty)

    def consume(self, place: Place, ty: Ty) -> mir.Operand:
        if type(ty) is t.Ref:
            return mir.Move(place) if ty.mutable else mir.Copy(place)
        if type(ty) in SCALARS or is_copy(self.db, self.env, ty):
            return mir.Copy(place)
        return mir.Move(place)


def user_type(
    annotation: thir.Annotation, projection: tuple[mir.Projection, ...] = ()
) -> mir.UserType:
    return mir.UserType(annotation.written, annotation.span, projection)
