"""`%%rust`, for IPython and Jupyter.

Each cell is a crate and a module of its own. It depends on the earlier cells whose names it uses,
and shares their classes, so an object that one cell made is good for a later cell's functions.

Invariant: a cell's text comes first in its crate, so the lines in messages are the cell's own.
"""

from __future__ import annotations

import codecs
import fcntl
import linecache
import os
import re
import shlex
import stat
import subprocess
import sys
import termios
import time
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from limonite.api.boundary import CompileError, Error
from limonite.api.modules import as_errors, compiler_words
from limonite.base.scratch import scratch_folder
from limonite.extension import cache, loading
from limonite.extension.compiler import announce_set_up, run_compiler
from limonite.surface.nodes import SHARED_CFG

_PIECE_BYTES = 1 << 16
_PAUSE_SECONDS = 0.005
_MOST_PAUSES = 200
_MAIN = re.compile(r"^\s*(pub\s+)?fn\s+main\s*\(", re.M)
_EXPORT = re.compile(r"\b(pub|macro_export)\b")
_DEFINITION = re.compile(
    r"^pub\s+(?:const\s+)?(?:fn|struct|enum|mod|trait|type|const)\s+(\w+)", re.M
)
_STATIC_OF_EARLIER_CELL = re.compile(r"the static `cell_\w+?::(.*?)` of a `dylib`")


@dataclass(frozen=True, eq=False)
class _Cell:
    # The crate files that a user of it needs, by name, each after those that it uses; its own last.
    crates: dict[str, Path]

    @property
    def name(self) -> str:
        return list(self.crates)[-1]


def install_magic(shell: Any) -> None:
    """`shell` is IPython's `InteractiveShell`."""
    notebook = _Notebook(shell)
    shell.register_magic_function(notebook.rust, "cell", "rust")
    shell.events.register("post_execute", notebook.deliver_output)


class _Notebook:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._origins: dict[str, _Cell] = {}  # the latest cell to export each Rust name
        self._traits: set[str] = set()
        self._modules: set[ModuleType] = set()

    def deliver_output(self) -> None:
        """Keeps what Rust printed under its cell.

        Jupyter's kernel makes the standard streams pipes, and shows what a thread reads from them
        under whichever cell runs by then.
        """
        for module in self._modules:
            module.__rust_flush__()
        if self._modules and hasattr(self._shell, "kernel"):
            for _ in range(_MOST_PAUSES):
                is_read = not _has_unread_bytes(1) and not _has_unread_bytes(2)
                time.sleep(_PAUSE_SECONDS)  # in which that thread passes on what it has read
                if is_read:
                    break

    def rust(self, line: str, cell: str) -> None:
        """Compiles the cell as Rust.

        Its `pub` items enter the namespace, and later Rust cells can use them too. If it has a
        `main`, that runs. `--debug` turns optimisation off and checks on; any other word on the
        first line is a flag of `limonite build`.
        """
        flags = shlex.split(line)
        words = [each for each in flags if each != "--debug"]
        editions = [each for each in words if each.startswith("--edition")]
        words = compiler_words("--debug" not in flags, 2024, words)[len(editions) :]
        text, shared = self._with_earlier_cells(f"\n{cell}")  # the first line is `%%rust`
        name = f"cell_{cache.key_of(text, words)[:8]}"
        shown_as = f"<{name}>"
        lines = f"%%rust {line}\n{cell}".splitlines(keepends=True)
        linecache.cache[shown_as] = (len(cell), None, lines, shown_as)
        has_main = _MAIN.search(cell) is not None
        try:
            with as_errors():
                if _EXPORT.search(cell) or not has_main:
                    self._export(text, name, words + ["-Awarnings"] * has_main, shared)
                if has_main:
                    _run_main(text, name, words, shared)
        except Error as failure:
            raise _for_display(failure) from None

    def _with_earlier_cells(self, cell: str) -> tuple[str, dict[str, Path]]:
        """A trait is used without being named."""
        wanted = {*re.findall(r"\w+", cell), *self._traits} - {*_DEFINITION.findall(cell), "main"}
        used = {name: self._origins[name] for name in sorted(wanted & self._origins.keys())}
        if not used:
            return cell, {}
        imports = "".join([f"pub use ::{each.name}::r#{name}; " for name, each in used.items()])
        quiet = "#[allow(unused_imports)]"
        ending = f"\n{quiet} mod earlier_cells {{ {imports}}} {quiet} use earlier_cells::*;\n"
        crates = {name: path for each in used.values() for name, path in each.crates.items()}
        return cell + ending, crates

    def _export(self, text: str, name: str, words: list[str], shared: dict[str, Path]) -> None:
        words = [*words, f"--cfg={SHARED_CFG}"]
        module, kept = loading.load_text(text, name, f"<{name}>", words, shared)
        facts: dict[str, Any] = kept.facts
        print(*facts["warnings"], sep="", end="", file=sys.stderr)
        sys.modules[name] = module
        self._modules.add(module)
        cell = _Cell(shared | {name: kept.products["crate"]})
        self._origins |= dict.fromkeys(facts["names"], cell)
        self._traits -= facts["names"].keys()
        self._traits |= {each for each, is_trait in facts["names"].items() if is_trait}
        self._shell.push({each: getattr(module, each) for each in module.__all__ if each != "main"})
        for each, reason in facts["left_out"].items():
            self._shell.user_ns.pop(each, None)  # an earlier version must not pass for it
            if each not in self._traits:
                print(f"`{each}` is left out of Python: {reason}", file=sys.stderr)


def _has_unread_bytes(descriptor: int) -> bool:
    is_pipe = stat.S_ISFIFO(os.fstat(descriptor).st_mode)
    return is_pipe and any(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)))


def _run_main(text: str, name: str, words: list[str], shared: dict[str, Path]) -> None:
    """In a process of its own, whose output is shown as it comes."""
    announce_set_up()
    with scratch_folder() as scratch:
        root, program = scratch / "text.rs", scratch / name
        root.write_text(text, encoding="utf-8")
        externs = [f"--extern={each}={path}" for each, path in shared.items()]
        quiet = ["-Adead_code"] if _EXPORT.search(text) else []
        own = [f"{root}", f"--remap-path-prefix={root}=<{name}>", "-o", f"{program}", *quiet]
        warnings = run_compiler([*own, *words, *externs])
        print(*[each["rendered"] for each in warnings], sep="", end="", file=sys.stderr)
        pipes: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen([program], stdin=subprocess.DEVNULL, bufsize=0, **pipes) as running:
            output = running.stdout
            assert output is not None
            try:
                pieces = iter(lambda: output.read(_PIECE_BYTES), b"")
                for piece in codecs.iterdecode(pieces, "utf-8", "replace"):
                    print(piece, end="", flush=True)
            except BaseException:
                running.kill()
                raise
    if running.returncode:
        raise Error(f"`main` ended with status {running.returncode}")


def _for_display(failure: Error) -> Error:
    """IPython shows it as the commands would, without a traceback."""
    if not isinstance(failure, CompileError):
        if found := _STATIC_OF_EARLIER_CELL.search(f"{failure}"):
            problem = f"this cell reaches `{found[1]}`, a static of an earlier cell that can change"
            failure = Error(f"{problem}; put the code that uses it in that cell")
    vars(failure)["_render_traceback_"] = lambda: f"{failure}".split("\n")
    return failure
