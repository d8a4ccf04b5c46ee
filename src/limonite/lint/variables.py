"""`unused_variables`, `unused_assignments` and `unused_mut`.

Invariant: whatever a closure does to an outer variable counts as reading it, and so does assigning
to a part of one that has a destructor. What is declared in unreachable code is not reported.
"""

from __future__ import annotations

from msgspec import Struct

from limonite.base.diagnostics import warning
from limonite.base.ids import DefId
from limonite.base.span import ExpansionKind, Span
from limonite.hir import nodes as hir
from limonite.lint.context import LintContext, TypedBody, name_within
from limonite.lint.liveness import Liveness, assigned_variable, never_ends
from limonite.thir import nodes as thir
from limonite.thir import visit
from limonite.thir.queries import thir_body
from limonite.ty import types as t
from limonite.ty.queries import adt_def


class _Variable(Struct, eq=False):
    home: DefId  # the body or closure that declares it
    bindings: list[thir.BindingPat]  # one for each alternative of an or-pattern
    starts_empty: bool  # `let x;`
    is_read: bool = False
    is_assigned: bool = False
    needs_mut: bool = False


def check(cx: LintContext) -> None:
    for body in cx.bodies:
        if not body.nodes.of(hir.BindingPat):
            continue
        uses = _Uses(cx, body)
        uses.body(body.owner)
        reportable = {key: each for key, each in uses.variables.items() if _is_reportable(each)}
        _check_assignments(cx, body, reportable)
        for variable in reportable.values():
            if variable.bindings[0].mutable and not variable.needs_mut:
                _report_needless_mut(cx, variable.bindings[0])
            if not variable.is_read and variable.bindings[0].name != "self":
                _report_unused(cx, body, variable)


def _is_reportable(variable: _Variable) -> bool:
    binding = variable.bindings[0]
    expansion = binding.span.ctxt.expansion
    is_compilers = expansion is not None and expansion.kind is ExpansionKind.DESUGARING
    return not binding.name.startswith("_") and not is_compilers


class _Uses:
    """Finds the variables of a body and its closures, and what is done to each, in any order."""

    def __init__(self, cx: LintContext, typed: TypedBody) -> None:
        self.db = cx.db
        self.typed = typed
        self.variables: dict[int, _Variable] = {}
        self.home = typed.owner
        self.is_reachable = True

    def body(self, definition: DefId) -> None:
        body = thir_body(self.db, definition)
        assert body is not None
        outer, self.home = self.home, definition
        for node in (*body.params, body.value):
            self.visit(node)
        self.home = outer

    def visit(self, node: thir.Node) -> None:
        if type(node) is thir.Variable:
            if node.variable in self.variables:
                self.variables[node.variable].is_read = True
        elif type(node) is thir.Literal:
            pass
        elif type(node) is thir.Block:
            self._block(node)
        elif type(node) is thir.Assign or type(node) is thir.AssignOp:
            self._assignment(node)
        elif type(node) is thir.Closure:
            self.body(node.def_id)
        else:
            self._note(node)
            for child in visit.children(node):
                self.visit(child)

    def _note(self, node: thir.Node) -> None:
        if type(node) is thir.Borrow or type(node) is thir.RawBorrow:
            if node.mutable:
                self._mutate(node.place)
        elif type(node) is thir.BindingPat:
            self._declare(node, False)
        elif type(node) is thir.Match:
            for arm in node.arms:
                self._match(node.scrutinee, arm.pat)
        elif type(node) is thir.LetCondition:
            self._match(node.scrutinee, node.pat)
        elif type(node) is thir.NamedConst and node.def_id in self.typed.body.nested:
            self.body(node.def_id)
        elif type(node) is thir.AsmOperand and "out" in node.written.kind:
            if (place := node.output or node.input) is not None:
                self._mutate(place)

    def _declare(self, binding: thir.BindingPat, starts_empty: bool) -> None:
        if self.is_reachable:
            new = _Variable(self.home, [], starts_empty)
            self.variables.setdefault(binding.variable, new).bindings.append(binding)

    def _block(self, node: thir.Block) -> None:
        was_reachable = self.is_reachable
        for statement in node.statements:
            if type(statement) is thir.Let:
                self._let(statement)
            else:
                self.visit(statement)
            self.is_reachable = self.is_reachable and not never_ends(statement)
        if node.tail is not None:
            self.visit(node.tail)
        self.is_reachable = was_reachable

    def _let(self, node: thir.Let) -> None:
        if node.init is None:
            for part in visit.descendants(node.pat):
                if type(part) is thir.BindingPat:
                    self._declare(part, True)
            return
        self.visit(node.init)
        self._match(node.init, node.pat)
        if not never_ends(node):
            self.visit(node.pat)
        if node.otherwise is not None:
            self.visit(node.otherwise)

    def _match(self, scrutinee: thir.Expr, pattern: thir.Pat) -> None:
        owner = self._owner(scrutinee)
        if owner is not None and owner.bindings[0].mutable and _borrows_mutably(pattern):
            owner.needs_mut = True

    def _assignment(self, node: thir.Assign | thir.AssignOp) -> None:
        self.visit(node.value)
        target = assigned_variable(self.typed, node.target)
        variable = None if target is None else self.variables.get(target.variable)
        if variable is None or variable.home is not self.home or not self.is_reachable:
            self._mutate(node.target)
            self.visit(node.target)
            return
        variable.is_assigned = True
        # Whether an empty variable is filled more than once is for `Liveness` to say.
        if not (variable.starts_empty and type(node) is thir.Assign and node.target is target):
            variable.needs_mut = True
        place = node.target
        while type(place) is thir.Field or type(place) is thir.Index:
            if type(place) is thir.Index:
                self.visit(place.index)
            place = place.base

    def _mutate(self, place: thir.Expr) -> None:
        if (owner := self._owner(place)) is not None:
            owner.needs_mut = True

    def _owner(self, place: thir.Expr) -> _Variable | None:
        """The variable that must be `mut` for `place` to be changed."""
        while True:
            if type(place) is thir.Field or type(place) is thir.Index:
                place = place.base
            elif type(place) is thir.Deref and self._is_box(place.pointer.ty):
                place = place.pointer
            else:
                return self.variables.get(place.variable) if type(place) is thir.Variable else None

    def _is_box(self, ty: t.Ty) -> bool:
        return type(ty) is t.Adt and adt_def(self.db, ty.def_id).is_box


def _borrows_mutably(pattern: thir.Node) -> bool:
    """Of the matched place itself, and not of what a reference in it points to."""
    if type(pattern) is thir.BindingPat and pattern.by_ref is hir.ByRef.MUT:
        return True
    if type(pattern) is thir.DerefPat:
        return False
    return any([_borrows_mutably(part) for part in visit.children(pattern)])


def _check_assignments(cx: LintContext, body: TypedBody, variables: dict[int, _Variable]) -> None:
    by_home: dict[DefId, list[int]] = {}
    for key, variable in variables.items():
        if variable.is_assigned:
            by_home.setdefault(variable.home, []).append(key)
    for home, assigned in by_home.items():
        liveness = Liveness(body, home, assigned)
        for key in liveness.assigned_twice:
            variables[key].needs_mut = True
        for write, key in liveness.dead_writes():
            variable = variables[key]
            if variable.is_read or type(write) is not thir.BindingPat:
                message = f"the value given to `{variable.bindings[0].name}` here is never read"
                found = warning("unused_assignments", write.span, message)
                cx.emit(found.help("it may be overwritten before it is read"))


def _report_needless_mut(cx: LintContext, binding: thir.BindingPat) -> None:
    span = binding.span
    found = warning("unused_mut", span, f"`{binding.name}` does not need to be mutable")
    text = span.snippet()
    if text.startswith("mut") and span.ctxt.expansion is None:
        keyword = Span(span.file, span.lo, span.hi - len(text[len("mut") :].lstrip()), span.ctxt)
        found.fix("remove the `mut`", keyword, "")
    cx.emit(found)


def _report_unused(cx: LintContext, body: TypedBody, variable: _Variable) -> None:
    first = variable.bindings[0]
    name, span = first.name, name_within(first.span, first.name)
    if variable.is_assigned:
        found = warning("unused_variables", span, f"`{name}` is assigned to, but never used")
        cx.emit(found.help(f"if that is meant, name it `_{name}`"))
        return
    found = warning("unused_variables", span, f"the variable `{name}` is never used")
    shorthand = {field.pat.span for field in body.nodes.of(hir.PatField) if field.shorthand}
    if len(variable.bindings) > 1 or span.snippet() != name or span.ctxt.expansion is not None:
        found.help(f"if that is meant, name it `_{name}`")
    elif first.span in shorthand:
        found.fix("if that is meant, ignore the field", first.span, f"{name}: _")
    else:
        found.fix("if that is meant, begin its name with an underscore", span, f"_{name}")
    cx.emit(found)
