"""Prebuilding the library, so that no program waits for a part that it is the first to use.

`limonite sysroot` does it on every core. Otherwise an idle server does, on one, at low priority.

Invariant: this changes no result, only when the work is done. Each step is marked once it is done,
and locked while it runs, so any number of these may share the work or be stopped.
"""

import fcntl
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path

from limonite.base.setup import SetupError
from limonite.driver.library import warm_up
from limonite.driver.library.names import is_prepared, tidy_stores
from limonite.driver.library.rust_src import library_source, needs_download
from limonite.driver.progress import Progress
from limonite.query import Layer
from limonite.query.versions import layer_folder

# The parts of `common.rs`, and a crate of procedural macros.
PROGRAMS = ("integers", "values", "maps", "words", "counts", "system", "macros")
SLICES = tuple([f"slice-{index}" for index in range(24)])
_STEPS = (*PROGRAMS, *SLICES)
_ALL_DONE = "all.done"
_LOWEST_PRIORITY = 19


def _folder() -> Path:
    return layer_folder(Layer.CODE, library_source()) / warm_up.PREBUILT


def is_due() -> bool:
    """Whether there is more to do, and all is ready for it."""
    if os.environ.get("LIMONITE_PREBUILD") == "0" or needs_download() or not is_prepared():
        return False
    folder = _folder()
    is_ready = warm_up.is_warm() and os.access(folder.parent, os.W_OK)
    return is_ready and not (folder / _ALL_DONE).exists()


def prebuild(cores: int, progress: Progress | None = None) -> None:
    """Raises `SetupError` if a step fails."""
    folder = _folder()
    folder.mkdir(exist_ok=True)
    pool = ThreadPoolExecutor(cores)
    try:
        jobs = [pool.submit(run_step, name, folder) for name in _STEPS]
        for count, job in enumerate(as_completed(jobs), 1):
            job.result()
            if progress is not None:
                progress("Compiling the rest of the standard library", count / len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)
    tidy_stores()
    (folder / _ALL_DONE).touch()


def run_step(name: str, folder: Path) -> None:
    """`folder` has the marks."""
    with (folder / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (mark := folder / f"{name}.done").exists():
            return
        command = [sys.executable, "-P", "-m", "limonite.driver.library.steps", name]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if done.returncode:
            problem = f"cannot prebuild the standard library:\n{done.stderr.strip()}"
            raise SetupError(problem, "programs can be built without that, only more slowly")
        mark.touch()


def _end_with_input() -> None:
    os.read(0, 1)  # Python would abort if it ended while this thread held `sys.stdin`'s lock
    os.killpg(0, signal.SIGTERM)


if __name__ == "__main__":
    # A server starts this, and closes its input to stop it.
    os.setsid()
    os.setpriority(os.PRIO_PROCESS, 0, _LOWEST_PRIORITY)
    with suppress(OSError):  # Linux may share the processors out by session first
        Path("/proc/self/autogroup").write_text(str(_LOWEST_PRIORITY))
    threading.Thread(target=_end_with_input, daemon=True).start()
    prebuild(cores=1)
    os._exit(0)
