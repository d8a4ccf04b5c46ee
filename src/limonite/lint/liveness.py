"""Which writes to a variable are never read, by a backward walk over THIR.

Invariant: a state is a set of bits, two for each variable followed: whether it may yet be read,
and whether it may yet be assigned. `x += 1` does not count as a read of `x`.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.hir import nodes as hir
from limonite.lint.context import TypedBody
from limonite.thir import nodes as thir
from limonite.thir import visit
from limonite.thir.queries import thir_body
from limonite.ty import types as t
from limonite.ty.queries import needs_drop

Write = thir.Assign | thir.AssignOp | thir.BindingPat


def never_ends(statement: thir.Node | None) -> bool:
    if type(statement) is thir.Let:
        return never_ends(statement.init)
    if type(statement) is thir.NeverToAny:
        return True
    is_value = isinstance(statement, thir.Expr) and type(statement) not in thir.PLACES
    return is_value and isinstance(statement, thir.Expr) and statement.ty is t.NEVER


def assigned_variable(body: TypedBody, target: thir.Expr) -> thir.Variable | None:
    """The variable that `target` is, or is a part of that no destructor can read."""
    place = target
    while type(place) is thir.Field or type(place) is thir.Index:
        place = place.base
    if type(place) is not thir.Variable:
        return None
    return place if place is target or not needs_drop(body.db, body.env, place.ty) else None


class Liveness:
    """Each method takes the state after a node, and gives the state before it."""

    def __init__(self, typed: TypedBody, definition: DefId, variables: list[int]) -> None:
        self.assigned_twice: set[int] = set()
        self._typed = typed
        self._read_bits = {variable: 1 << 2 * index for index, variable in enumerate(variables)}
        self._writes: dict[Write, int] = {}
        self._live_writes: set[Write] = set()
        self._at_break: dict[int, int] = {}
        self._at_loop_start: dict[int, int] = {}
        body = thir_body(typed.db, definition)
        assert body is not None
        state = self._before(body.value, 0)
        for param in body.params:
            if param.pat is not None:
                self._bind(param.pat, state)

    def dead_writes(self) -> list[tuple[Write, int]]:
        """Each with its variable."""
        writes = reversed(self._writes.items())
        return [(write, variable) for write, variable in writes if write not in self._live_writes]

    def _before(self, node: thir.Node | None, after: int) -> int:
        if node is None or type(node) is thir.Literal:
            return after
        if type(node) is thir.Variable:
            return after | self._read_bits.get(node.variable, 0)
        match node:
            case thir.Block():
                return self._block(node, after)
            case thir.Assign() | thir.AssignOp():
                return self._before(node.value, self._assign(node, after))
            case thir.If():
                branches = self._before(node.then, after), self._before(node.otherwise, after)
                return self._condition(node.condition, *branches)
            case thir.Logical():
                return self._condition(node, after, after)
            case thir.Match():
                return self._match(node, after)
            case thir.Loop():
                return self._loop(node, after)
            case thir.Break():
                return self._before(node.value, self._at_break[node.label])
            case thir.Continue():
                return self._at_loop_start[node.label]
            case thir.Closure():
                closure = self._typed.body.nested[node.def_id]
                assert isinstance(closure, hir.Closure)
                return after | sum([self._read_bits.get(each, 0) for each in closure.upvars])
        if never_ends(node):
            after = 0
        for child in reversed(visit.children(node)):
            after = self._before(child, after)
        return after

    def _write(self, write: Write, variable: int, after: int) -> None:
        self._writes[write] = variable
        if after & self._read_bits[variable]:
            self._live_writes.add(write)

    def _assign(self, node: thir.Assign | thir.AssignOp, after: int) -> int:
        target = assigned_variable(self._typed, node.target)
        if target is None or target.variable not in self._read_bits:
            return self._before(node.target, after)
        self._write(node, target.variable, after)
        read = self._read_bits[target.variable]
        if node.target is target and type(node) is thir.Assign:
            if after & read << 1:
                self.assigned_twice.add(target.variable)
            return after & ~read | read << 1
        # The indices are read, but the variable itself is not.
        return self._before(node.target, after) & ~read | after & read

    def _bind(self, pattern: thir.Pat, after: int, has_value: bool = True) -> int:
        before = after
        for part in visit.descendants(pattern):
            if type(part) is thir.BindingPat and part.variable in self._read_bits:
                if has_value:
                    self._write(part, part.variable, after)
                read = self._read_bits[part.variable]
                before &= ~(read | read << 1)
        return before

    def _block(self, node: thir.Block, after: int) -> int:
        if node.label is not None:
            self._at_break[node.label] = after
        steps: list[thir.Node | None] = []
        for statement in (*node.statements, node.tail):
            steps.append(statement)
            if never_ends(statement):
                break
        for step in reversed(steps):
            if type(step) is thir.Let:
                bound = self._bind(step.pat, after, step.init is not None)
                after = self._before(step.init, bound | self._before(step.otherwise, 0))
            else:
                after = self._before(step, after)
        return after

    def _condition(self, node: thir.Expr, if_true: int, if_false: int) -> int:
        if type(node) is thir.Scope:
            return self._condition(node.value, if_true, if_false)
        if type(node) is thir.LetCondition:
            return self._before(node.scrutinee, self._bind(node.pat, if_true) | if_false)
        if type(node) is thir.Logical:
            right = self._condition(node.right, if_true, if_false)
            outcomes = (right, if_false) if node.is_and else (if_true, right)
            return self._condition(node.left, *outcomes)
        return self._before(node, if_true | if_false)

    def _match(self, node: thir.Match, after: int) -> int:
        later_arms = 0
        for arm in reversed(node.arms):
            state = self._before(arm.body, after)
            if arm.guard is not None:
                state = self._condition(arm.guard, state, later_arms)
            later_arms |= self._bind(arm.pat, state)
        return self._before(node.scrutinee, later_arms)

    def _loop(self, node: thir.Loop, after: int) -> int:
        """States only grow, so an inner loop may start from what the last visit found."""
        self._at_break[node.label] = after
        while True:
            start = self._at_loop_start.setdefault(node.label, 0)
            self._at_loop_start[node.label] = start | self._before(node.body, start)
            if self._at_loop_start[node.label] == start:
                return start
