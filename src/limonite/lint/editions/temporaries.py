"""Temporaries that edition 2024 drops sooner: those of an `if let`, and those of a block's value.

Invariant: only a temporary that is borrowed or looked into counts. Any other is moved away.
"""

from __future__ import annotations

from limonite.base.diagnostics import Edit, warning
from limonite.base.operators import BinOp
from limonite.base.span import Span
from limonite.borrowck.initialisation import initialisation_of
from limonite.hir import nodes as hir
from limonite.hir.visit import children, find_all
from limonite.lint.context import LintContext, TypedBody, between, is_place, is_written
from limonite.lint.editions.drops import has_significant_drop
from limonite.mir import nodes as mir
from limonite.typeck.results import Adjust

_BORROWS = (Adjust.BORROW, Adjust.RAW_BORROW, Adjust.OVERLOADED_DEREF)
_WITH_OWN_SCOPE = (hir.Closure, hir.DropTemps, hir.If, hir.Loop, hir.ConstBlock)


def _temporaries(body: TypedBody, node: hir.Node, is_kept: bool = False) -> list[hir.Expr]:
    """Those that outlive the evaluation of `node`. `is_kept` says that it is used as a place."""
    found = []
    if isinstance(node, hir.Expr) and not is_place(node):
        steps = body.types.adjustments.get(node.id, ())
        is_kept = is_kept or any([step.kind in _BORROWS for step in steps])
        if is_kept and has_significant_drop(body, body.type_of(node)):
            found.append(node)
    match node:
        case hir.AddrOf(operand=base) | hir.Field(base=base):
            return found + _temporaries(body, base, True)
        case hir.Index():
            return found + _temporaries(body, node.base, True) + _temporaries(body, node.index)
        case hir.Match():
            return found + _temporaries(body, node.scrutinee, node.source is hir.MatchSource.MATCH)
        case hir.Block():
            return found + ([] if node.tail is None else _temporaries(body, node.tail))
        case hir.If(condition=hir.Let(init=scrutinee)):
            return found + _temporaries(body, scrutinee, True)
        case hir.Binary(op=BinOp.AND | BinOp.OR):
            return found
    for child in () if isinstance(node, _WITH_OWN_SCOPE) else children(node):
        found += _temporaries(body, child)
    return found


def check_if_let(cx: LintContext) -> None:
    for body in cx.bodies if cx.edition < 2024 else ():
        branches = body.nodes.of(hir.If)
        links = {each.otherwise for each in branches}
        loops = {loop.body.tail for loop in body.nodes.of(hir.Loop) if loop.source == "while"}
        for first in branches:
            if first not in links and first not in loops:
                _check_chain(cx, body, first)


def _check_chain(cx: LintContext, body: TypedBody, first: hir.If) -> None:
    """One fix serves an `if` and its `else if`s, since the edits to them all end in one place."""
    heads: list[tuple[Span, hir.Expr]] = []
    edits: list[Edit] = []
    closers = ""
    link: hir.Expr | None = first
    is_after_else = False
    while type(link) is hir.If and link.otherwise is not None:
        let = link.condition
        kept = _temporaries(body, let.init, True) if type(let) is hir.Let else []
        if type(let) is hir.Let and kept:
            heads.append((link.span.to(let.init.span), kept[0]))
            edits += _as_match(link, let, link.otherwise, is_after_else)
            closers += " }" * (1 + is_after_else)
        link, is_after_else = link.otherwise, not kept
    if heads:
        message = (
            "from edition 2024 on, a temporary here is dropped before the `else`, not after it"
        )
        found = warning("if_let_rescope", heads[0][0], message)
        for _, value in heads:
            found.label(value.span, f"this `{body.type_of(value)}` has a destructor")
        if is_written(first.span):
            found.fix_all("a `match` keeps the order", [*edits, (first.span.end(), closers)])
        cx.emit(found)


def _as_match(link: hir.If, let: hir.Let, otherwise: hir.Expr, is_after_else: bool) -> list[Edit]:
    """All but the closing braces. A `match` can be an arm, but cannot follow an `else`."""
    scrutinee, then = let.init.span.source_call_site(), link.then.span
    head = link.span.start().to(scrutinee.start())
    pattern, _, opening = head.snippet().partition("let")[2].rpartition("=")
    start = "{ match" if is_after_else else "match"
    return [
        (head, f"{start} {opening.lstrip()}"),
        (then.start(), f"{{ {pattern.strip()} => "),
        (
            between(then, otherwise.span),
            between(then, otherwise.span).snippet().replace("else", "_ =>", 1),
        ),
    ]


def check_tails(cx: LintContext) -> None:
    for body in cx.bodies if cx.edition < 2024 else ():
        extending = _extending_blocks(body)
        for block in body.nodes.of(hir.Block):
            if block.tail is None or block in extending or not block.stmts:
                continue
            lets = [each.pat for each in block.stmts if type(each) is hir.LetStmt]
            variables = [
                variable
                for pattern in lets
                for variable in find_all(pattern, hir.BindingPat)
                if is_written(variable.span) and has_significant_drop(body, body.type_of(variable))
            ]
            kept = _temporaries(body, block.tail) if variables else []
            dropped = _dropped_variables(body) if kept else set()
            if variables := [each for each in variables if each.span in dropped]:
                for value in kept:
                    _report_tail(cx, body, value, variables)


def _extending_blocks(body: TypedBody) -> set[hir.Node | None]:
    """In `let x = { &make() }`, the temporary lives as long as `x` in every edition."""
    values = [let.init for let in body.nodes.of(hir.LetStmt)]
    return {each for each in values if type(each) is hir.Block and type(each.tail) is hir.AddrOf}


def _dropped_variables(body: TypedBody) -> set[Span]:
    """Those that may still hold a value when their scope ends."""
    found = set()
    for definition in (body.owner, *body.body.nested):
        state = initialisation_of(body.db, definition)
        points, code = state.points, state.points.body
        for block, end in zip(code.blocks, points.ends):
            drop = block.terminator
            if type(drop) is mir.Drop and not block.is_cleanup:
                if state.may_be_initialised(drop.place.local, end):
                    found.add(code.locals[drop.place.local].span)
    return found


def _report_tail(
    cx: LintContext, body: TypedBody, value: hir.Expr, variables: list[hir.BindingPat]
) -> None:
    message = "from edition 2024 on, this temporary is dropped before the block's variables"
    label = f"this `{body.type_of(value)}` has a destructor"
    found = warning("tail_expr_drop_order", value.span, message, label)
    for variable in variables:
        found.label(variable.span, f"so has `{variable.name}`, which is dropped first now")
    cx.emit(found.help("if the order matters, give the temporary a variable of its own"))
