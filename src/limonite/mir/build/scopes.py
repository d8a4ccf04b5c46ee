"""Drop scopes: what is to be dropped, and the blocks that drop it on each way out.

Invariant: a block that drops something is made once for each pair of what follows it and where it
unwinds to. So all unwinding shares one tree of cleanup blocks, and all jumps to one target share
another. A drop is scheduled even if the value may be moved by then; elaboration sorts that out.
"""

from __future__ import annotations

from limonite.base.span import Span
from limonite.mir import nodes as mir
from limonite.mir.nodes import BlockId, Local, Unwind


class Scope:
    __slots__ = ("cleanup", "cleanup_count", "drops", "outer_temporaries", "root", "span")

    def __init__(self, span: Span, outer_temporaries: Scope | None) -> None:
        self.span = span
        self.root: object = None  # the expression, if the scope is that of exactly one
        self.outer_temporaries = outer_temporaries
        # In the order scheduled. `local` drops the value; `~local` ends the storage.
        self.drops: list[Local] = []
        # Where to unwind to, given the outer scopes and the first `cleanup_count` drops.
        self.cleanup: Unwind | None = None
        self.cleanup_count = 0


class Scopes:
    def __init__(self, body: mir.Body, explicit_resume: bool) -> None:
        self._blocks = body.blocks
        self._span = body.span
        self._resume: BlockId | None = None
        self._cleanups: dict[tuple[Local, Unwind], BlockId] = {}
        self._exits: dict[tuple[Local, BlockId, Unwind], BlockId] = {}
        self._coroutine_drop: BlockId | None = None
        self._bare_unwind = self._resume_block() if explicit_resume else mir.UNWIND_CONTINUE
        self.temporaries = Scope(body.span, None)  # where an ordinary temporary is dropped
        self.stack = [self.temporaries]
        # Where the variables of each `let` statement are dropped; None for never.
        self.of_let: dict[int, Scope | None] = {}

    def push(self, span: Span) -> Scope:
        scope = Scope(span, None)
        self.stack.append(scope)
        return scope

    def push_temporaries(self, span: Span) -> Scope:
        """Opens a scope that also takes the temporaries made within it."""
        scope = self.temporaries = Scope(span, self.temporaries)
        self.stack.append(scope)
        return scope

    def schedule_storage_end(self, scope: Scope, local: Local) -> None:
        scope.drops.append(~local)

    def schedule_drop(self, scope: Scope, local: Local) -> None:
        scope.drops.append(local)
        for inner in reversed(self.stack):
            if inner is scope:
                break
            inner.cleanup = None

    def cancel_drops(self, scope: Scope, moved: set[Local]) -> None:
        """For values of the innermost scope that are about to be moved away."""
        scope.drops = [local for local in scope.drops if local not in moved]
        scope.cleanup = None

    def forget(self) -> None:
        """Closes the innermost scope, all of whose values are about to be moved away."""
        self.stack.pop()

    def pop(self, block: BlockId, span: Span) -> BlockId:
        """Closes the innermost scope at the end of `block`; gives the block to go on in."""
        scope = self.stack.pop()
        if scope.outer_temporaries is not None:
            self.temporaries = scope.outer_temporaries
        if not scope.drops:
            return block
        blocks, end = self._blocks, span.last_character()
        values = [local for local in scope.drops if local >= 0]
        unwinds = [self.unwind()] if values else []
        for local in values[:-1]:
            unwinds.append(self._cleanup(local, unwinds[-1], scope.span))
        for local in reversed(scope.drops):
            if local < 0:
                blocks[block].statements.append(mir.StorageDead(~local, end))
            else:
                following = self._add(mir.Block([], blocks[block].terminator))
                blocks[block].terminator = mir.Drop(mir.Place(local), following, unwinds.pop(), end)
                block = following
        return block

    def unwind(self, depth: int | None = None) -> Unwind:
        """Where a panic goes from here, or from where only `depth` scopes are open."""
        stack = self.stack
        stop = len(stack) if depth is None else depth
        start = stop
        while start and stack[start - 1].cleanup is None:
            start -= 1
        cleanup = self._bare_unwind
        for index in range(max(start - 1, 0), stop):
            scope = stack[index]
            if scope.cleanup is None:
                scope.cleanup_count = 0
            else:
                cleanup = scope.cleanup
            if scope.cleanup_count != len(scope.drops):
                for local in scope.drops[scope.cleanup_count :]:
                    if local >= 0:
                        cleanup = self._cleanup(local, cleanup, scope.span)
                scope.cleanup_count = len(scope.drops)
            scope.cleanup = cleanup
        return cleanup

    def exit_path(self, depth: int, target: BlockId) -> BlockId:
        """A block that leaves all but the outer `depth` scopes, and then goes to `target`."""
        unwind: Unwind | None = None
        for scope in self.stack[depth:]:
            for local in scope.drops:
                if local < 0:
                    target = self._exit_step(local, target, mir.UNWIND_UNREACHABLE, scope.span)
                    continue
                if unwind is None:
                    unwind = self.unwind(depth)
                target = self._exit_step(local, target, unwind, scope.span)
                unwind = self._cleanup(local, unwind, scope.span)
        return target

    def coroutine_drop_path(self) -> BlockId:
        if self._coroutine_drop is None:
            self._coroutine_drop = self._add(mir.Block([], mir.CoroutineDrop(self._span)))
        return self.exit_path(0, self._coroutine_drop)

    def _exit_step(self, local: Local, target: BlockId, unwind: Unwind, span: Span) -> BlockId:
        found = self._exits.get((local, target, unwind))
        if found is None:
            end = span.last_character()
            if local < 0:
                block = mir.Block([mir.StorageDead(~local, end)], mir.Goto(target, end))
            else:
                block = mir.Block([], mir.Drop(mir.Place(local), target, unwind, end))
            found = self._exits[local, target, unwind] = self._add(block)
        return found

    def _cleanup(self, local: Local, following: Unwind, span: Span) -> BlockId:
        found = self._cleanups.get((local, following))
        if found is None:
            target = self.as_block(following)
            drop = mir.Drop(mir.Place(local), target, mir.UNWIND_TERMINATE, span.last_character())
            found = self._cleanups[local, following] = self._add(mir.Block([], drop, True))
        return found

    def as_block(self, unwind: Unwind) -> BlockId:
        return unwind if unwind >= 0 else self._resume_block()

    def _resume_block(self) -> BlockId:
        if self._resume is None:
            self._resume = self._add(mir.Block([], mir.UnwindResume(self._span), True))
        return self._resume

    def _add(self, block: mir.Block) -> BlockId:
        self._blocks.append(block)
        return len(self._blocks) - 1
