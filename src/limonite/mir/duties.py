"""What checking a body for undefined behaviour asks: which locals are memory, and where borrows
are made and protected. The interpreter and the sanitizer both go by it.

The library makes no borrow that would at once be replaced by another just like it. That halves
their number. The user's code makes them all, so that a report has the exact line.

Invariant: it holds whatever the generic arguments, so all instances of a body share it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection

from msgspec import Struct

from limonite.hir.queries import attrs, is_foreign
from limonite.mir import nodes as mir
from limonite.mir import visit
from limonite.mir.types import operand_type, place_type
from limonite.mir.visit import Use
from limonite.query import Db, query
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.queries import adt_def

_BORROWING = (Use.SHARED_BORROW, Use.MUT_BORROW, Use.RAW_BORROW)
_ADDRESSING = (*_BORROWING, Use.SET_DISCRIMINANT)
_IDLE_ENDS = (mir.Goto, mir.Return, mir.UnwindResume)
_WRITTEN = (InstanceKind.ITEM, InstanceKind.BY_MOVE_BODY)  # as opposed to a shim


class Duties(Struct, frozen=True):
    borrowed: frozenset[mir.Local]
    addressed: frozenset[mir.Local]  # borrowed, or written in part: these need memory
    marked: frozenset[mir.Local]  # those whose memory comes and goes with storage markers
    set_once: frozenset[mir.Local]
    renewing: frozenset[mir.Assign]  # those that give each reference in their value a new borrow
    forwarded: frozenset[mir.Local]  # arguments that it takes only to give to its one callee


def is_users(db: Db, instance: Instance) -> bool:
    return instance.def_id.crate not in db.stored_crates and instance.kind in _WRITTEN


@query
def duties_of(db: Db, body: mir.Body, is_users: bool) -> Duties:
    borrowed: set[mir.Local] = set()
    addressed: set[mir.Local] = set()
    marked: set[mir.Local] = set()
    stores = Counter(range(1, body.arg_count + 1))
    reads: Counter[mir.Local] = Counter()
    for block in body.blocks:
        for node in (*block.statements, block.terminator):
            for place, use in visit.uses(node):
                if use is Use.STORAGE_LIVE or use is Use.STORAGE_DEAD:
                    marked.add(place.local)
                elif use is Use.STORE and not place.projection:
                    stores[place.local] += 1
                else:
                    reads[place.local] += 1
                    if (use is Use.STORE or use in _ADDRESSING) and not place.is_indirect:
                        addressed.add(place.local)
                        if use in _BORROWING:
                            borrowed.add(place.local)
    set_once = frozenset([local for local in stores if stores[local] == 1]) - addressed
    used_once = set() if is_users else {local for local in set_once if reads[local] == 1}
    assignments = [
        each for block in body.blocks for each in block.statements if type(each) is mir.Assign
    ]
    passed_on = used_once and used_once & _borrowed_again(body, assignments)
    return Duties(
        frozenset(borrowed),
        frozenset(addressed),
        frozenset(marked.difference(range(body.arg_count + 1))),
        set_once,
        frozenset([each for each in assignments if _renews(db, body, each, passed_on, is_users)]),
        _forwarded(db, body, used_once),
    )


def protected_arguments(
    instance: Instance,
    duties: Duties,
    with_borrows: Collection[mir.Local],
    refers_to_nothing: Callable[[mir.Local], bool],
) -> Collection[mir.Local]:
    """Which of the arguments that hold borrows get new ones, which last for the whole call."""
    if not duties.forwarded or instance.kind is InstanceKind.DROP_GLUE:
        return with_borrows
    # The callee renews and protects them, for all of this call in which anything happens.
    others = [local for local in with_borrows if local not in duties.forwarded]
    return others if all([refers_to_nothing(local) for local in others]) else with_borrows


def _renews(
    db: Db, body: mir.Body, node: mir.Assign, passed_on: set[mir.Local], is_users: bool
) -> bool:
    """`passed_on` are the temporaries whose one use gives them a new borrow anyway."""
    value = node.value
    if type(value) is mir.Borrow:
        return node.place.local not in passed_on
    if type(value) is mir.Copy or type(value) is mir.Move:
        # A temporary's borrows are as good as new.
        is_variable = body.locals[value.place.local].kind is mir.LocalKind.VARIABLE
        return (is_variable or bool(value.place.projection)) and node.place.local not in passed_on
    if type(value) is mir.RawBorrow:
        # A `Box` whose allocator may be another is as good as a raw pointer.
        pointer = last_pointer(body, value.place)
        return pointer is None or type(pointer) is t.Ref or is_global_box(db, pointer)
    return is_users and type(value) is mir.Aggregate


def is_global_box(db: Db, ty: t.Ty) -> bool:
    """Another allocator may keep pointers of its own to what it hands out."""
    if type(ty) is not t.Adt or not adt_def(db, ty.def_id).is_box:
        return False
    allocator = ty.args[-1]
    return type(allocator) is t.Adt and adt_def(db, allocator.def_id).lang == "global_alloc_ty"


def last_pointer(body: mir.Body, place: mir.Place) -> t.Ty | None:
    """The type of the last one that it follows."""
    if not place.is_indirect:
        return None
    last = len(place.projection) - 1 - place.projection[::-1].index(mir.DEREF)
    return place_type(body, mir.Place(place.local, place.projection[:last]))


def _forwarded(db: Db, body: mir.Body, used_once: set[mir.Local]) -> frozenset[mir.Local]:
    """None, unless the body touches no memory and all that it does is make one call."""
    ends = [block.terminator for block in body.blocks if type(block.terminator) not in _IDLE_ENDS]
    if len(ends) != 1 or type(call := ends[0]) is not mir.Call:
        return frozenset()
    callee = operand_type(body, call.function)
    if type(callee) is not t.FnDef or is_foreign(callee.def_id):
        return frozenset()
    if attrs(db, callee.def_id).has("rustc_intrinsic"):
        return frozenset()
    sources: dict[mir.Local, mir.Local] = {}
    for node in [call, *[each for block in body.blocks for each in block.statements]]:
        if type(node) is mir.Assign and (source := _same_pointer(body, node)) is not None:
            sources[node.place.local] = source
        elif any([place.is_indirect or use in _ADDRESSING for place, use in visit.uses(node)]):
            return frozenset()
    found = set()
    for arg in call.args:
        local = None if isinstance(arg, mir.Constant) or arg.place.projection else arg.place.local
        while local is not None and local in used_once:
            if 0 < local <= body.arg_count:
                found.add(local)
            local = sources.get(local)
    return frozenset(found)


def _same_pointer(body: mir.Body, node: mir.Assign) -> mir.Local | None:
    """The local that this copies, or reborrows whole and as the same kind, into another."""
    value = node.value
    if node.place.projection or not isinstance(value, mir.Borrow | mir.Copy | mir.Move):
        return None
    is_whole = value.place.projection == ((mir.DEREF,) if type(value) is mir.Borrow else ())
    is_alike = body.locals[value.place.local].ty is body.locals[node.place.local].ty
    return value.place.local if is_whole and is_alike else None


def _borrowed_again(body: mir.Body, assignments: list[mir.Assign]) -> set[mir.Local]:
    """The locals that are an argument of a call, or are reborrowed whole and as the same kind."""
    found = {
        arg.place.local
        for block in body.blocks
        if type(block.terminator) is mir.Call
        for arg in block.terminator.args
        if not isinstance(arg, mir.Constant) and not arg.place.projection
    }
    for each in assignments:
        if type(each.value) is mir.Borrow and (source := _same_pointer(body, each)) is not None:
            found.add(source)
    if any([type(each.value) is mir.RawBorrow for each in assignments]):
        # A raw pointer outlives a two-phase borrow of the same place, but not a plain one.
        two_phase = [
            each
            for each in assignments
            if type(each.value) is mir.Borrow and each.value.kind is mir.BorrowKind.TWO_PHASE
        ]
        found -= {place.local for each in two_phase for place, _ in visit.uses(each)}
    return found
