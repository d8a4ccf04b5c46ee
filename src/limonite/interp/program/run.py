"""A program's life: what runs before and after `main`, and the verdict.

Invariant: a fault ends the run with exactly one diagnostic; leaks are reported only after a run
that has ended well. A run leaves the compilation and the host process as it found them.
"""

from __future__ import annotations

from typing import Any

from msgspec.structs import replace

from limonite.base.ids import DefId, DefKind
from limonite.hir.queries import attrs, crate_summary, lang_item, marked_items
from limonite.interp.encoding import Value
from limonite.interp.faults import (
    Abort,
    AlreadyReported,
    Fault,
    LimitReached,
    Unsupported,
    located,
)
from limonite.interp.link_names import exported_items
from limonite.interp.machine import function_at
from limonite.interp.memory import AllocationKind, wrapping_offset
from limonite.interp.program import errors, signatures
from limonite.interp.program.libc import pthreads
from limonite.interp.program.libc.system import Exit, c_signature
from limonite.interp.program.machine import ProgramMachine
from limonite.interp.program.observation import Hook, Outcome, culprit_of
from limonite.interp.program.settings import Settings
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.ty.instance import item_instance
from limonite.ty.layout.api import POINTER_SIZE
from limonite.ty.layout.nodes import LayoutError
from limonite.ty.predicates import MONO_ENV
from limonite.ty.queries import generics_of, resolve_fn_pointer
from limonite.ty.regions import ERASED
from limonite.ty.values import StaticRef

_FAILURE = 1
_DEFAULT_SIGPIPE = 0
_GRACE_TURNS = 256  # how often the main thread lets the others run before it gives up on them
_MOST_LEAKS_SHOWN = 10


def execute(db: Db, settings: Settings, hook: Hook | None = None) -> Outcome:
    """Runs the local crate, which has been checked. Only a constant's error is emitted."""
    machine = ProgramMachine(db, settings, hook)
    with machine.system.host as host:
        outcome = _run(machine)
        stdout, stderr = host.captured()
    return replace(outcome, stdout=stdout, stderr=stderr)


def _run(machine: ProgramMachine) -> Outcome:
    status: list[int] = []
    try:
        machine.scheduler.spawn(lambda: status.append(_main_thread(machine)))
        machine.scheduler.run()
    except Exit as request:
        return Outcome(request.status)
    except RecursionError:
        return _failed(machine, Abort("the stack has overflowed"))
    except (Fault, LayoutError) as problem:
        return _failed(machine, located(problem))
    leak = _check_leaks(machine) if machine.settings.leaks else None
    return leak or Outcome(status[0])


def _failed(machine: ProgramMachine, fault: Fault) -> Outcome:
    if isinstance(fault, AlreadyReported | LimitReached):
        return Outcome(_FAILURE, is_finished=isinstance(fault, AlreadyReported))
    culprit = None if fault.bytes is None else culprit_of(machine, *fault.bytes)
    report = errors.run_failed(machine.db, fault, culprit)
    return Outcome(_FAILURE, diagnostics=(report,), culprit=culprit)


def _main_thread(machine: ProgramMachine) -> int:
    db, system = machine.db, machine.system
    count, arguments = len(machine.settings.arguments), system.arguments()
    for static in marked_items(db, "used"):
        section = attrs(db, static).text("link_section") or ""
        if static.kind is DefKind.STATIC and section.startswith(".init_array"):
            try:
                _run_initialisers(machine, static, [count, arguments, 0])
            except Fault as fault:
                located(fault).stack.append((item_instance(static), def_span(db, static)))
                raise
    summary = crate_summary(db, db.local_crate)
    main = next(iter(summary.marked.get("rustc_main", ())), summary.entry)
    if (own_main := exported_items(db).get("main")) is not None:
        taken = len(signatures.signature_of(db, item_instance(own_main)).inputs)
        result = machine.callee(item_instance(own_main))(*[count, arguments, 0][:taken])
    elif main is not None:
        result = _start(machine, main, count, arguments)
    else:
        raise Unsupported("the program has no `main` function")
    pthreads.run_destructors(system)
    for _ in range(_GRACE_TURNS if machine.settings.preemption_rate else 0):
        machine.scheduler.give_way()
    return result & 0xFF if type(result) is int else 0


def _start(machine: ProgramMachine, main: DefId, count: int, arguments: Value) -> Value:
    db = machine.db
    instance = resolve_fn_pointer(db, MONO_ENV, main, (ERASED,) * len(generics_of(db, main).params))
    assert instance is not None
    start = item_instance(lang_item(db, "start"), (signatures.signature_of(db, instance).output,))
    pointer = machine.globals.pointer_to(instance)
    return machine.callee(start)(pointer, count, arguments, _DEFAULT_SIGPIPE)


def _run_initialisers(machine: ProgramMachine, static: DefId, args: list[Value]) -> None:
    """The C library passes `argc`, `argv` and `envp`, which a function is free to ignore."""
    db, system = machine.db, machine.system
    table = machine.globals.pointer_to(StaticRef(static))
    for offset in range(0, table.allocation.size, POINTER_SIZE):
        function = system.read_pointer(wrapping_offset(table, offset))
        taken = len(signatures.signature_of(db, function_at(function)).inputs)
        system.call_back(function, c_signature("ipp"[:taken], ""), *args[:taken])


def _check_leaks(machine: ProgramMachine) -> Outcome | None:
    """Memory is leaked if no static, nor a thread-local of the main thread, leads to it."""
    if running := len(machine.scheduler.unfinished):
        return Outcome(_FAILURE, diagnostics=(errors.threads_left_running(running),))
    live = machine.memory.listed.values()
    heaps = (AllocationKind.HEAP, AllocationKind.C_HEAP)
    pending: list[Any] = [each for each in live if each.kind not in heaps]
    pending += machine.system.kept_on_purpose
    reached = set(pending)
    while pending:
        found = {pointer.allocation for pointer in pending.pop().pointers or () if pointer}
        pending += found - reached
        reached |= found
    leaked = [each for each in live if each not in reached][:_MOST_LEAKS_SHOWN]
    if not leaked:
        return None
    reports = tuple([errors.leaked(each.size, each.born) for each in leaked])
    culprit = culprit_of(machine, leaked[0], 0, leaked[0].size)
    return Outcome(_FAILURE, diagnostics=reports, culprit=culprit)
