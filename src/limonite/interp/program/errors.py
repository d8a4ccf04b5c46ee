"""The interpreter's reports.

Invariant: a report points first at the user's own line, then at the history of the memory, and
ends with the calls that led there, as `file:line:column`.
"""

from __future__ import annotations

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.span import Span
from limonite.interp.faults import Abort, Fault, UndefinedBehaviour
from limonite.interp.program.observation import Culprit
from limonite.interp.program.threads import Deadlock
from limonite.interp.type_names import name_of_instance
from limonite.query import Db

_MOST_FRAMES = 40
_HEADINGS = {
    UndefinedBehaviour: "Undefined Behavior",
    Deadlock: "deadlock",
    Abort: "abnormal termination",
}


def run_failed(db: Db, fault: Fault, culprit: Culprit | None) -> Diagnostic:
    stack = fault.stack
    own = [
        index for index, frame in enumerate(stack) if frame[0].def_id.crate not in db.stored_crates
    ]
    span = stack[own[0] if own else 0][1] if stack else None
    heading = _HEADINGS.get(type(fault), "unsupported operation")
    diagnostic = error(None, span, f"{heading}: {fault.message}")
    if culprit is not None:
        fault.after("the memory was allocated here", culprit.allocation.allocated_at)
        fault.after("and freed here", culprit.allocation.freed_at)
    for event, where in fault.history:
        diagnostic.note(event, where)
    # What lies beyond the user's outermost function is only the library starting it.
    shown = stack[: own[-1] + 1] if own else stack
    lines = [
        f"{name_of_instance(db, instance)} at {where.source_call_site()}"
        for instance, where in shown
    ]
    if len(lines) > _MOST_FRAMES:
        lines[_MOST_FRAMES:] = [f"and {len(lines) - _MOST_FRAMES} more"]
    if lines:
        diagnostic.note("\n  ".join(["the calls, innermost first:", *lines]))
    return diagnostic


def leaked(size: int, span: Span | None) -> Diagnostic:
    amount = "1 byte is" if size == 1 else f"{size} bytes are"
    diagnostic = error(None, span, f"memory leaked: {amount} never freed", "allocated here")
    return diagnostic.help("`-Zmiri-ignore-leaks` turns this check off")


def threads_left_running(count: int) -> Diagnostic:
    others = "another thread" if count == 1 else f"{count} other threads"
    diagnostic = error(None, None, f"the main thread has ended without waiting for {others}")
    return diagnostic.help("`-Zmiri-ignore-leaks` allows that")
