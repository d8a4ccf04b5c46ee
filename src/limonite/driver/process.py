"""The process around a command: its stack, its failures and its end.

Invariant: the status is 0, 1 for a fault in the input or the machine, or 101 for a fault of the
compiler. No Python traceback is shown unless LIMONITE_BACKTRACE=1.
"""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn, TypeVar

from limonite.base.diagnostics import Diagnostic, FatalError, error
from limonite.base.setup import SetupError
from limonite.base.version import VERSION
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.flags import UsageError
from limonite.driver.program import ENDING_SIGNALS, end_by, execute, restore_environment
from limonite.driver.server import handover
from limonite.report.reporter import Reporter

T = TypeVar("T")

FAILURE = 1
INTERNAL_ERROR = 101

_STACK_BYTES = 512 << 20  # address space only, until it is used
_RECURSION_LIMIT = 1_000_000
_QUERIES_SHOWN = 20
_PYTHON_FRAMES_SHOWN = 100

# Takes the command line's words, and returns an exit status for when no error was reported.
Command = Callable[[list[str], LevelledSink], int]


def run_process(command: Command) -> NoReturn:
    """Leaves without Python's clean-up, which would free millions of objects one by one."""
    restore_environment()
    os._exit(run_to_end(command))


def run_to_end(command: Command) -> int:
    """Gives the exit status, and leaves nothing to do but exit."""
    gc.disable()  # nearly everything that a compilation makes lives until its end
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # it was closed; Rust's programs do the same about that
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _end_by_signal)
    try:
        status = run_command(command, sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        status = 128 + signal.SIGPIPE
    except OSError as failure:
        print(f"error: cannot write to standard output: {failure.strerror}", file=sys.stderr)
        status = FAILURE
    with suppress(OSError):
        sys.stderr.flush()
    atexit._run_exitfuncs()  # removes the temporary folders that are still there
    return status


def run_program(command: list[str]) -> int:
    """Gives its exit status. The program is alone in a temporary folder."""
    sys.stdout.flush()
    sys.stderr.flush()
    if handover.client is not None:
        handover.answer(command)
    return execute(command)


def _end_by_signal(number: int, frame: object) -> None:
    """Raises nothing, which Python might print or swallow, and lets a shell see the cause."""
    signal.signal(number, signal.SIG_IGN)  # a worker hears it from the terminal and the client
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # the work in hand is about to fail
    atexit._run_exitfuncs()
    end_by(number)


def run_command(command: Command, words: list[str]) -> int:
    reporter = Reporter(sys.stderr)
    sink = LevelledSink(reporter)
    try:
        status = command(words, sink)
    except SystemExit as leaving:  # from `--help` or `--version`
        return int(leaving.code or 0)
    except FatalError:
        status = FAILURE
    except BrokenPipeError:
        raise
    except Exception as failure:
        return _report_failure(failure, reporter)
    reporter.summarise()
    return FAILURE if sink.error_count else status


def on_big_stack(work: Callable[[], T]) -> T:
    """The compiler recurses as deeply as its input nests."""
    results: list[T] = []
    failures: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as failure:
            failures.append(failure)

    sys.setrecursionlimit(_RECURSION_LIMIT)
    usual_size = threading.stack_size(_STACK_BYTES)
    thread = threading.Thread(target=run, name="compiler", daemon=True)
    thread.start()
    threading.stack_size(usual_size)
    thread.join()
    if failures:
        raise failures[0]
    return results[0]


def _report_failure(failure: Exception, reporter: Reporter) -> int:
    if isinstance(failure, UsageError | SetupError):
        diagnostic = error(None, None, str(failure))
        if isinstance(failure, SetupError):
            diagnostic.help(failure.remedy)
        reporter.write(diagnostic)
        return FAILURE
    if os.environ.get("LIMONITE_BACKTRACE") == "1":
        import traceback

        traceback.print_exception(failure, limit=-_PYTHON_FRAMES_SHOWN)
    if isinstance(failure, OSError):
        reporter.write(error(None, None, str(failure)))
    elif isinstance(failure, MemoryError):
        reporter.write(error(None, None, "the compiler ran out of memory"))
    else:
        reporter.write(_internal_error(failure))
        return INTERNAL_ERROR
    return FAILURE


def _internal_error(failure: Exception) -> Diagnostic:
    from traceback import extract_tb

    from limonite.query.engine import describe, query_stack_of

    summary = ": ".join(filter(None, [type(failure).__name__, str(failure)]))
    diagnostic = error(None, None, f"internal compiler error: {summary}")
    frame = extract_tb(failure.__traceback__, limit=-1)[0]
    place = frame.filename.rpartition(f"{os.sep}limonite{os.sep}")[2]
    diagnostic.note(f"this is a bug in limonite {VERSION}, at {place}:{frame.lineno}")
    queries = query_stack_of(failure)
    for query in queries[:_QUERIES_SHOWN]:
        diagnostic.note(f"while computing {describe(query)}")
    if len(queries) > _QUERIES_SHOWN:
        diagnostic.note(f"and {len(queries) - _QUERIES_SHOWN} more queries")
    return diagnostic.help("set LIMONITE_BACKTRACE=1 to see where in the compiler it happened")
