"""The diagnostics of moves, mutability and loans. Those of regions are in `regions.errors`."""

from __future__ import annotations

from enum import StrEnum

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.span import Span
from limonite.borrowck.naming import Site
from limonite.ty import types as t


def pointer_noun(pointer: t.Ty) -> str:
    if isinstance(pointer, t.Ref):
        return "a mutable reference" if pointer.mutable else "a shared reference"
    return "a raw pointer"


def _at(code: str, site: Site, message: str, label: str) -> Diagnostic:
    return _with_capture(error(code, site.span, message, label), site)


def _also_at(diagnostic: Diagnostic, site: Site, label: str) -> Diagnostic:
    return _with_capture(diagnostic.label(site.span, label), site)


def _with_capture(diagnostic: Diagnostic, site: Site) -> Diagnostic:
    if site.inside_closure is not None:
        diagnostic.label(site.inside_closure, f"because of this use in the {site.closure_noun}")
    return diagnostic


# Moves and initialisation


def uninitialised(site: Site, name: str, verb: str, maybe: bool, declared: Span) -> Diagnostic:
    state = "may not be initialised" if maybe else "is not initialised"
    diagnostic = _at("E0381", site, f"{name} is {verb}, but {state}", f"{verb} here")
    diagnostic.label(declared, "declared here without a value")
    where = "on every path that leads to this use" if maybe else "first"
    return diagnostic.help(f"assign {name} a value {where}")


def use_after_move(
    site: Site, name: str, verb: str, is_partial: bool, ty: t.Ty, moves: list[tuple[Site, bool]]
) -> Diagnostic:
    what = "a part of it" if is_partial else "it"
    message = f"{name} is {verb} after {what} was moved"
    diagnostic = _at("E0382", site, message, f"{verb} here, after the move")
    for move, in_loop in moves:
        when = ", in an earlier iteration of the loop" if in_loop else ""
        if move == site:
            diagnostic.span_label = f"moved here{when}"
        else:
            _also_at(diagnostic, move, f"moved here{when}")
    return diagnostic.note(_not_copy(ty))


def _not_copy(ty: t.Ty) -> str:
    return f"it is moved rather than copied because `{ty}` does not implement `Copy`"


def move_out_of_borrow(span: Span, name: str, where: str, ty: t.Ty) -> Diagnostic:
    return error("E0507", span, f"cannot move out of {name}: it is {where}", _not_copy(ty))


def move_out_of_sequence(span: Span, sequence: t.Ty, ty: t.Ty) -> Diagnostic:
    noun = "array" if isinstance(sequence, t.Array) else "slice"
    return error("E0508", span, f"cannot move out of the {noun} `{sequence}`", _not_copy(ty))


def move_out_of_destructor(span: Span, owner: t.Ty, ty: t.Ty) -> Diagnostic:
    message = f"cannot move a part out of `{owner}`, which implements `Drop`"
    return error("E0509", span, message, _not_copy(ty))


# Mutability


def assigned_twice(span: Span, name: str, first: Span | None) -> Diagnostic:
    """A parameter has no `first` assignment."""
    if first is None:
        return error("E0384", span, f"cannot assign to the immutable parameter `{name}`")
    message = f"cannot assign twice to the immutable variable `{name}`"
    if first == span:
        return error("E0384", span, message, "assigned in each iteration of the loop")
    return error("E0384", span, message, "assigned again here").label(first, "first assigned here")


def immutable(span: Span, name: str, is_borrow: bool, reason: str) -> Diagnostic:
    if is_borrow:
        message = f"cannot borrow {name} as mutable: {reason}"
        return error("E0596", span, message, "cannot borrow as mutable")
    return error("E0594", span, f"cannot assign to {name}: {reason}", "cannot assign")


# Loans


class Mode(StrEnum):
    SHARED = "as shared"
    MUTABLE = "as mutable"
    UNIQUE = "uniquely by a closure"


def conflicting_borrows(
    name: str, first: Mode, earlier: Site, second: Mode, site: Site
) -> Diagnostic:
    if Mode.UNIQUE in (first, second):
        code = "E0524" if first is second else "E0500" if second is Mode.UNIQUE else "E0501"
    else:
        code = "E0499" if first is second else "E0502"
    message = f"{name} is borrowed {second} while it is already borrowed {first}"
    if earlier == site:
        return _at(code, site, message, "borrowed here in an earlier iteration of the loop")
    diagnostic = _at(code, site, message, f"borrowed {second} here")
    return _also_at(diagnostic, earlier, f"first borrowed {first} here")


def use_while_mutably_borrowed(site: Site, name: str, borrowed: Site) -> Diagnostic:
    message = f"{name} is used while it is borrowed as mutable"
    diagnostic = error("E0503", site.inside_closure or site.span, message, "used here")
    return _also_at(diagnostic, borrowed, "borrowed here")


def move_while_borrowed(site: Site, name: str, borrowed: Site) -> Diagnostic:
    diagnostic = _at("E0505", site, f"{name} is moved while it is borrowed", "moved here")
    return _also_at(diagnostic, borrowed, "borrowed here")


def assign_while_borrowed(span: Span, name: str, borrowed: Site) -> Diagnostic:
    diagnostic = error("E0506", span, f"{name} is assigned while it is borrowed", "assigned here")
    return _also_at(diagnostic, borrowed, "borrowed here")


def changed_while_tested(site: Site, name: str, is_assignment: bool, in_index: bool) -> Diagnostic:
    action = f"assign to {name}" if is_assignment else f"borrow {name} as mutable"
    place = "while it is being indexed" if in_index else "in a guard of the match that tests it"
    return _at("E0510", site, f"cannot {action} {place}", "could change here")


def does_not_live_long_enough(borrow: Span, name: str, dropped: Span) -> Diagnostic:
    diagnostic = error("E0597", borrow, f"`{name}` does not live long enough", "borrowed here")
    return diagnostic.label(dropped, f"`{name}` is dropped here, while still borrowed")


def temporary_dropped(temporary: Span, dropped: Span) -> Diagnostic:
    message = "a temporary value is dropped while it is borrowed"
    diagnostic = error("E0716", temporary, message, "this makes the temporary")
    return diagnostic.label(dropped, "it is dropped here").help(
        "give the temporary a `let` of its own, so that it lasts to the end of the block"
    )


def returns_borrow_of_local(returned: Span, borrow: Span, what: str) -> Diagnostic:
    message = f"cannot return a value that borrows {what}"
    diagnostic = error("E0515", returned, message, "what it borrows ends with this function")
    if borrow != returned:
        diagnostic.label(borrow, "borrowed here")
    return diagnostic.help("return a value that owns its data, or borrow from a parameter")


def closure_outlives_variable(site: Site, name: str) -> Diagnostic:
    message = f"this {site.closure_noun} borrows `{name}`, but may outlive it"
    return _at("E0373", site, message, f"may outlive `{name}`")


def escapes_closure(escape: Span, borrow: Span, outer: str, declared: Span) -> Diagnostic:
    diagnostic = error("E0521", escape, "a borrow escapes from the closure", "it escapes here")
    diagnostic.label(borrow, "this borrow is valid only inside the closure")
    return diagnostic.label(declared, f"`{outer}` belongs to the code outside it")


def destructor_needs_access(borrow: Span, dropped: Span, owner: t.Ty) -> Diagnostic:
    message = "this borrow may still be in use when a destructor runs"
    label = f"the destructor of `{owner}` needs exclusive access here"
    return error("E0713", borrow, message).label(dropped, label)
