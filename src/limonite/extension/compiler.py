"""Running `limonitec` for a module.

Invariant: the compiler is a process of its own, so its memory, threads and faults are not the
importer's. Nothing is printed, but for a notice before the standard library is set up.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from limonite.base.installation import PACKAGE

Message = dict[str, Any]  # a diagnostic, in rustc's JSON

# The user's folder leaves the path, where a file of theirs could hide one of Python's.
_START = f"""import sys
sys.path[: not sys.flags.safe_path] = [{str(PACKAGE.parent)!a}]
from limonite.driver.entry import limonitec
limonitec()"""


class BuildError(Exception):
    """`errors` are those in the user's code; without any, the text says what went wrong."""

    def __init__(self, text: str, errors: Sequence[Message] = ()) -> None:
        super().__init__(text)
        self.errors = list(errors)


def announce(text: str) -> None:
    print(f"limonite: {text}", file=sys.stderr, flush=True)


def announce_set_up() -> None:
    """Says so if the compiler is about to set itself up."""
    from limonite.driver.library.rust_src import needs_download
    from limonite.driver.library.warm_up import is_warm

    if (is_absent := needs_download()) or not is_warm():
        work = "downloading and preparing" if is_absent else "preparing"
        announce(f"{work} Rust's standard library, which takes a minute or two, once")


def run_compiler(
    words: Sequence[str], folder: Path | None = None, environment: Mapping[str, str] | None = None
) -> list[Message]:
    """Gives the warnings. `environment` is whole."""
    done = subprocess.run(
        [sys.executable, "-c", _START, "--error-format=json", *words],
        cwd=folder,
        env=os.environ if environment is None else environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    lines = done.stderr.decode(errors="replace").split("\n")
    messages = [json.loads(line) for line in lines if line.startswith('{"$message_type"')]
    if not done.returncode:
        return [each for each in messages if each["spans"]]
    errors = without_summary([each for each in messages if each["level"] == "error"])
    text = "".join([each["rendered"] for each in errors]) or "\n".join(lines)
    is_in_code = done.returncode == 1 and any([each["spans"] for each in errors])
    text = text.strip().removeprefix("error: ") or f"the compiler ended with {done.returncode}"
    raise BuildError(text, errors if is_in_code else ())


def without_summary(errors: list[Message]) -> list[Message]:
    return [each for each in errors if not each["message"].startswith("aborting due to")]
