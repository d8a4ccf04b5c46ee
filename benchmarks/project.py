"""Timing a Cargo project's debug build under cargo, with each compiler.

Invariant: the project is copied first, since it is edited.
"""

import re
import shutil
import threading
from contextlib import suppress
from pathlib import Path

from measure import Bench, BenchmarkError, Sample, run

_EDITS = 5
_MAIN = re.compile(r"^fn main\(\).*\{$", re.MULTILINE)


def time_project(bench: Bench, original: Path) -> tuple[Sample, list[Sample], int]:
    """The build from clean, those after edits, and limonite's largest process in megabytes."""
    folder = shutil.copytree(
        original, bench.folder / "project", ignore=shutil.ignore_patterns("target", ".git")
    )
    main = next((each for each in sorted(folder.rglob("main.rs"), key=_depth)), None)
    if main is None or not _MAIN.search(text := main.read_text()):
        raise BenchmarkError(f"`{original}` has no main.rs with a `fn main`")

    def build(name: str) -> Sample:
        seconds = [
            run("env", "-C", folder, f"RUSTC={compiler}", "cargo", "build", "--target-dir", target)
            for compiler, target in ((bench.limonitec, "ours"), (bench.rustc, "theirs"))
        ]
        return Sample(name, seconds[0][0], seconds[1][0])

    watch = _MemoryWatch()
    clean = build("from clean")
    megabytes = watch.finish()
    edits = []
    for number in range(_EDITS + 1):
        main.write_text(_MAIN.sub(rf"\g<0> std::hint::black_box({number});", text))
        edits.append(build(f"edit {number}"))
    return clean, edits[1:], megabytes


def _depth(path: Path) -> int:
    return len(path.parts)


class _MemoryWatch:
    """The server's workers are not our descendants, so they are looked for."""

    def __init__(self) -> None:
        self._kilobytes = 0
        self._is_over = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    def _watch(self) -> None:
        while not self._is_over.wait(0.25):
            for process in Path("/proc").glob("[0-9]*"):
                with suppress(OSError):
                    if b"limonite.driver.server" in (process / "cmdline").read_bytes():
                        for peak in re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text()):
                            self._kilobytes = max(self._kilobytes, int(peak))

    def finish(self) -> int:
        self._is_over.set()
        self._thread.join()
        return self._kilobytes >> 10
