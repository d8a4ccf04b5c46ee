"""Reporting an access that violates a loan.

Invariant: each report marks three points: the borrow, the access, and whatever needs the borrow
afterwards. Which error it is depends on all three.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic
from limonite.borrowck import advice, errors, naming, overlap
from limonite.borrowck.accesses import Access, Action
from limonite.borrowck.context import Checker
from limonite.borrowck.loans import Loan
from limonite.borrowck.naming import Site
from limonite.borrowck.points import Instruction
from limonite.borrowck.regions.api import Category, LaterUse, MustOutlive
from limonite.mir import nodes as mir
from limonite.mir.types import place_type
from limonite.ty import types as t

_FAKE = (mir.BorrowKind.FAKE_SHALLOW, mir.BorrowKind.FAKE_DEEP)
_ESCAPES_WITH_CLOSURE = (
    Category.RETURN,
    Category.OPAQUE_TYPE,
    Category.CALL_ARGUMENT,
    Category.CLOSURE_UPVAR,
)
Explanation = LaterUse | MustOutlive | None


def report(cx: Checker, access: Access, loan: Loan) -> None:
    borrowed = naming.site_of(cx, loan.point, loan.place)
    key: object = (access.place, access.span)
    if access.action is Action.DROP:
        key = ("outlived", loan.place.local, borrowed)
    elif loan.kind in _FAKE:  # an assignment drops the old value, and is still one change
        key = ("disturbed", access.place.local, access.span.start())
    if key in cx.errors:
        return
    cx.blamed_loans[key] = loan.point, access
    why = cx.regions.explain(loan.point, access.point)
    if access.action is Action.DROP:
        cx.errors[key] = _outlives_owner(cx, access, loan, borrowed, why)
    elif loan.kind in _FAKE:
        cx.errors[key] = _disturbs_test(cx, access, loan)
    else:
        cx.errors[key] = _explained(cx, _conflict(cx, access, loan, borrowed), access, why)


def _conflict(cx: Checker, access: Access, loan: Loan, borrowed: Site) -> Diagnostic:
    site = naming.site_of(cx, access.point, access.place)
    name = naming.quoted(cx, access.place)
    match access.action:
        case Action.COPY | Action.INSPECT:
            return errors.use_while_mutably_borrowed(site, name, borrowed)
        case Action.MOVE:
            error = errors.move_while_borrowed(site, name, borrowed)
            if loan.kind is mir.BorrowKind.SHARED:
                advice.clone_borrowed(cx, error, borrowed.span, place_type(cx.body, access.place))
            return error
        case Action.ASSIGN | Action.REPLACE:
            return errors.assign_while_borrowed(access.span, name, borrowed)
    second = errors.Mode.MUTABLE
    if access.action is Action.SHARED_BORROW:
        second = errors.Mode.SHARED
    elif access.action is Action.UNIQUE_BORROW:
        second = errors.Mode.UNIQUE
    first = errors.Mode.MUTABLE
    if loan.kind is mir.BorrowKind.SHARED:
        first = errors.Mode.SHARED
    elif loan.kind is mir.BorrowKind.UNIQUE:
        first = errors.Mode.UNIQUE
    error = errors.conflicting_borrows(name, first, borrowed, second, site)
    if all(mir.Index in map(type, each.place.projection) for each in (access, loan)):
        error.help("indices are not compared; `split_at_mut` gives two parts that cannot overlap")
    return error


def _disturbs_test(cx: Checker, access: Access, loan: Loan) -> Diagnostic:
    holder = cx.points.nodes[loan.point]
    assert isinstance(holder, mir.Assign)
    in_index = any(
        type(node) is mir.FakeRead
        and node.place == holder.place
        and node.cause is mir.FakeReadCause.INDEX
        for node in cx.points.nodes
    )
    site = naming.site_of(cx, access.point, access.place)
    if access.action is Action.MOVE:
        return errors.move_while_borrowed(site, naming.quoted(cx, access.place), Site(loan.span))
    is_assignment = access.action in (Action.ASSIGN, Action.REPLACE)
    return errors.changed_while_tested(
        site, naming.quoted(cx, access.place), is_assignment, in_index
    )


def _outlives_owner(
    cx: Checker, access: Access, loan: Loan, borrowed: Site, why: Explanation
) -> Diagnostic:
    """The borrowed place is dropped, or its storage ends, while the loan is needed."""
    span = borrowed.inside_closure or borrowed.span
    dropped = access.span.last_character()
    name = naming.name_of(cx, loan.place)
    owner = _outermost_destructor(cx, loan.place)
    if owner is not None and not overlap.is_prefix(loan.place, access.place):
        return _explained(cx, errors.destructor_needs_access(span, dropped, owner), access, why)
    decl = cx.body.locals[loan.place.local]
    if name is not None and borrowed.inside_closure and _closure_escapes(cx, why):
        error = errors.closure_outlives_variable(borrowed, name)
        advice.move_into_closure(error, borrowed, name)
        return _explained(cx, error, access, why)
    if isinstance(why, MustOutlive) and not (why.from_closure and name):
        if why.category is Category.ASSIGNMENT and why.upvar is not None:
            outer = cx.body.upvars[why.upvar]
            return errors.escapes_closure(why.span, span, outer.name, outer.span)
        if why.category in (Category.RETURN, Category.YIELD):
            what = _describe_owner(cx, loan.place, name)
            return errors.returns_borrow_of_local(why.span, span if name else decl.span, what)
    if name is None:
        error = errors.temporary_dropped(decl.span, dropped)
    else:
        error = errors.does_not_live_long_enough(span, name, dropped)
        if decl.kind is mir.LocalKind.VARIABLE:
            error.label(decl.span, f"`{decl.name}` is declared here")
    return _explained(cx, error, access, why)


def _outermost_destructor(cx: Checker, place: mir.Place) -> t.Ty | None:
    for ty, _ in overlap.steps_with_types(cx.body, place):
        if overlap.has_destructor(cx.db, ty):
            return ty
    return None


def _closure_escapes(cx: Checker, why: Explanation) -> bool:
    """From the function, or from the block that initialises a variable."""
    if isinstance(why, MustOutlive):
        return why.category in _ESCAPES_WITH_CLOSURE and not why.from_closure
    return why is not None and _is_let(cx.points.nodes[why.point])


def _is_let(node: Instruction) -> bool:
    return type(node) is mir.FakeRead and node.cause is mir.FakeReadCause.LET


def _describe_owner(cx: Checker, place: mir.Place, name: str | None) -> str:
    if name is None:
        return "a temporary value"
    if place.projection:
        return f"the local data `{name}`"
    noun = "parameter" if place.local <= cx.body.arg_count else "local variable"
    return f"the {noun} `{name}`"


def _explained(cx: Checker, error: Diagnostic, access: Access, why: Explanation) -> Diagnostic:
    """Adds the third point: why the borrow is still needed at `access`."""
    if isinstance(why, LaterUse) and not why.is_drop:
        site = naming.site_of(cx, why.point, mir.Place(why.local))
        node = cx.points.nodes[why.point]
        if site.inside_closure is not None:
            text = f"the borrow is captured later by this {site.closure_noun}"
        elif _is_let(node):
            text = "the borrow is stored here"
        elif type(node) is mir.Call:
            text = "the borrow is used later by this call"
        else:
            text = "the borrow is used later here"
        error.label(site.inside_closure or site.span, text)
    elif isinstance(why, LaterUse):
        decl = cx.body.locals[why.local]
        holder = f"`{decl.name}`" if decl.name else "a temporary"
        text = f"the borrow may be used here, when {holder} is dropped: it is a `{decl.ty}`"
        error.label(cx.points.nodes[why.point].span.last_character(), text)
        if not decl.name:
            error.label(decl.span, "a temporary that holds the borrow is made here")
        elif access.action is Action.DROP and why.local < access.place.local:
            error.note("variables are dropped in the reverse of the order of their declarations")
    elif isinstance(why, MustOutlive):
        error.label(why.span, f"{why.category} needs the borrow to last for `{why.region}`")
        if why.introduction is not None:
            error.labels.append(why.introduction)
    return error
