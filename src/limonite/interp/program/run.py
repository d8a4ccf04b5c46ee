"""A program's life: what runs before and after `main`, and the verdict.

Invariant: a fault ends the run with exactly one diagnostic; leaks are reported only after a run
that has ended well.
"""

from __future__ import annotations

from collections.abc import Generator

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import attrs, crate_summary, lang_item, marked_items
from limonite.interp import calls, encoding, evaluator
from limonite.interp.encoding import Value
from limonite.interp.faults import AlreadyReported, Fault, Unsupported
from limonite.interp.link_names import exported_items
from limonite.interp.machine import function_at, static_type
from limonite.interp.memory import Allocation, AllocationKind
from limonite.interp.program import errors, signatures
from limonite.interp.program.libc import pthreads
from limonite.interp.program.libc.system import Exit, c_signature
from limonite.interp.program.libc.table import stand_in
from limonite.interp.program.machine import ProgramMachine
from limonite.interp.program.settings import Settings
from limonite.interp.program.threads import Call, Script
from limonite.query import Db
from limonite.ty.instance import item_instance
from limonite.ty.layout.api import POINTER_SIZE
from limonite.ty.layout.nodes import LayoutError
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import generics_of, layout_of, resolve_fn_pointer
from limonite.ty.regions import ERASED
from limonite.ty.types import USIZE, RawPtr
from limonite.ty.values import StaticRef

_FAILURE = 1
_DEFAULT_SIGPIPE = 0
_GRACE_TURNS = 256  # how often the main thread lets the others run before it gives up on them
_MOST_LEAKS_SHOWN = 10


def interpret(db: Db, settings: Settings) -> int:
    """Runs the local crate, which has been checked, and gives its exit status."""
    machine = ProgramMachine(db, settings)
    status: list[int] = []
    try:
        machine.scheduler.spawn(_main_thread(machine, status))
        machine.scheduler.run()
        if settings.leaks:
            _check_leaks(machine)
    except Exit as request:
        return request.status
    except (Fault, LayoutError) as problem:
        fault = evaluator.as_fault(problem)
        fault.stack = fault.stack or evaluator.stack_of(machine.frame)
        if not isinstance(fault, AlreadyReported):
            db.emit(errors.run_failed(db, fault))
        return _FAILURE
    return status[0]


def _main_thread(machine: ProgramMachine, status: list[int]) -> Script:
    db, system = machine.db, machine.system
    count, arguments = len(machine.settings.arguments), system.arguments()
    for initialiser in _initialisers(machine):
        function = function_at(initialiser)
        # The C library passes `argc`, `argv` and `envp`, which a function is free to ignore.
        taken = len(signatures.signature_of(db, function).inputs)
        callee = machine.through_pointer(c_signature("ipp"[:taken], ""), function)
        yield callee, [count, arguments, 0][:taken]
    summary = crate_summary(db, db.local_crate)
    main = next(iter(summary.marked.get("rustc_main", ())), summary.entry)
    if (own_main := exported_items(db).get("main")) is not None:
        taken = len(signatures.signature_of(db, item_instance(own_main)).inputs)
        result = yield (
            calls.callee_for(machine, item_instance(own_main)),
            [count, arguments][:taken],
        )
    elif main is not None:
        result = yield from _start(machine, main, [count, arguments, _DEFAULT_SIGPIPE])
    else:
        raise Unsupported("the program has no `main` function")
    status.append(result & 0xFF if type(result) is int else 0)
    yield from pthreads.run_destructors(system)
    for _ in range(_GRACE_TURNS):
        if len(machine.scheduler.unfinished) > 1:
            yield stand_in(system, "sched_yield")[1], []


def _start(
    machine: ProgramMachine, main: DefId, rest: list[Value]
) -> Generator[Call, Value, Value]:
    db = machine.db
    instance = resolve_fn_pointer(db, MONO_ENV, main, (ERASED,) * len(generics_of(db, main).params))
    assert instance is not None
    start = item_instance(lang_item(db, "start"), (signatures.signature_of(db, instance).output,))
    return (yield calls.callee_for(machine, start), [machine.globals.pointer_to(instance), *rest])


def _initialisers(machine: ProgramMachine) -> list[Value]:
    db, found = machine.db, []
    decode = encoding.decoder(machine.memory, layout_of(db, RawPtr(USIZE, False)))
    for static in marked_items(db, "used"):
        section = attrs(db, static).text("link_section") or ""
        if static.kind is DefKind.STATIC and section.startswith(".init_array"):
            size = layout_of(db, static_type(db, static)).size
            contents = machine.memory.load(machine.globals.pointer_to(StaticRef(static)), size, 1)
            found += [decode(contents, offset) for offset in range(0, size, POINTER_SIZE)]
    return found


def _check_leaks(machine: ProgramMachine) -> None:
    """Memory is leaked if no static, nor a thread-local of the main thread, leads to it."""
    db, heap = machine.db, machine.memory.heap
    if machine.scheduler.unfinished:
        db.emit(errors.threads_left_running(len(machine.scheduler.unfinished)))
        return
    pending: list[Allocation] = machine.globals.allocations()
    pending += [each for each in heap if each.kind is AllocationKind.RUNTIME]
    reached = set(pending)
    while pending:
        found = {pointer.allocation for pointer in pending.pop().pointers or () if pointer}
        pending += found - reached
        reached |= found
    for leaked in [each for each in heap if each not in reached][:_MOST_LEAKS_SHOWN]:
        db.emit(errors.leaked(leaked.size, machine.spans.get(leaked.born)))
