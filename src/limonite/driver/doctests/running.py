"""Compiling and running documentation tests.

Starting a compiler and linking cost far more than a test's own code, so tests that can be modules
of one program are compiled together. Each still runs in a process of its own.

Invariant: only a test's own program can fail it. One that does not compile or pass as a module is
tried again by itself.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from subprocess import CompletedProcess

from msgspec import Struct

from limonite.driver.doctests.programs import Program
from limonite.project.build.processes import Processes, ending
from limonite.project.testing.harness import Report, Verdict
from limonite.project.toolchain import command_words, write_commands

_ENTRY = (
    "pub fn __run() -> ::std::process::ExitCode { ::std::process::Termination::report(main()) }"
)
_CHOICE = "LIMONITE_DOCTEST"  # the variable that tells a program of many tests which to run
_DISPATCH = """\
{crates}
{modules}
fn main() -> ::std::process::ExitCode {{
    match ::std::env::var("{choice}").unwrap().as_str() {{
{arms}
        _ => unreachable!(),
    }}
}}
"""
_MOST_ATTEMPTS = 3  # at compiling a group, each without the tests that were blamed before


class Setup(Struct, frozen=True, kw_only=True):
    words: list[str]  # for the compiler
    run_folder: Path
    runner: list[str]
    only_compiles: bool
    miri_flags: list[str] | None  # None if the tests run natively
    jobs: int


def run_programs(programs: list[Program], setup: Setup, scratch: Path, report: Report) -> None:
    groups: dict[object, list[Program]] = {}
    for program in programs:
        is_merged = program.can_be_a_module and (
            setup.miri_flags is None or not _runs(program, setup)
        )
        key = (program.edition, program.crates) if is_merged else program
        groups.setdefault(key, []).append(program)
    write_commands(scratch)
    with ThreadPoolExecutor(setup.jobs) as pool:
        runner = _Runner(programs, setup, scratch, report, pool)
        for group in sorted(groups.values(), key=len, reverse=True):
            runner.later(runner.test_together, group)
        for future in runner.futures:  # which grows
            future.result()


def manner_of(program: Program, setup: Setup) -> str:
    if "compile_fail" in program.test.block.switches:
        return "compile fail"
    return "" if _runs(program, setup) else "compile"


def _runs(program: Program, setup: Setup) -> bool:
    switches = program.test.block.switches
    return not setup.only_compiles and switches.isdisjoint(("no_run", "compile_fail"))


class _Runner:
    def __init__(
        self,
        programs: list[Program],
        setup: Setup,
        scratch: Path,
        report: Report,
        pool: ThreadPoolExecutor,
    ) -> None:
        self._numbers = {program: number for number, program in enumerate(programs)}
        self._setup = setup
        self._scratch = scratch
        self._report = report
        self._pool = pool
        self._processes = Processes()
        self.futures: list[Future[None]] = []

    def later(self, work: Callable[..., None], *arguments: object) -> None:
        self.futures.append(self._pool.submit(work, *arguments))

    def test_together(self, group: list[Program]) -> None:
        for _ in range(_MOST_ATTEMPTS):
            if len(group) < 2:
                break
            executable, ended = self._compile_together(group)
            if not ended.returncode:
                for program in group:
                    self.later(self._test_as_module, program, executable)
                return
            blamed = re.findall(rb"(?m)/module_(\d+)\.rs:\d+:\d+: error", ended.stderr)
            numbers = set(map(int, blamed))
            if not numbers:
                break
            for program in [each for each in group if self._numbers[each] in numbers]:
                self.later(self._test_alone, program)
            group = [each for each in group if self._numbers[each] not in numbers]
        for program in group:
            self.later(self._test_alone, program)

    def _compile_together(self, group: list[Program]) -> tuple[Path, CompletedProcess[bytes]]:
        numbers = [self._numbers[each] for each in group]
        remaps = []
        for number, program in zip(numbers, group):
            path = self._scratch / f"module_{number}.rs"
            path.write_text(program.text(with_crates=False) + _ENTRY, encoding="utf-8")
            remaps.append(f"--remap-path-prefix={path}={program.test.file}")
        root = self._scratch / f"group_{numbers[0]}.rs"
        text = _DISPATCH.format(
            crates=group[0].crates,
            modules="\n".join([f"mod module_{each};" for each in numbers]),
            choice=_CHOICE,
            arms="\n".join([f'        "{each}" => module_{each}::__run(),' for each in numbers]),
        )
        root.write_text(text, encoding="utf-8")
        words = [*remaps, "--remap-path-scope=macro", "--error-format=short"]
        return root.with_suffix(""), self._compile(group[0], root, words)

    def _test_as_module(self, program: Program, executable: Path) -> None:
        if not _runs(program, self._setup):
            self._conclude(program, "", "")
            return
        ended = self._execute([str(executable)], {_CHOICE: str(self._numbers[program])})
        if self._fault(program, ended):
            self._test_alone(program)
        else:
            self._conclude(program, "", _output(ended))

    def _test_alone(self, program: Program) -> None:
        switches, setup = program.test.block.switches, self._setup
        root = self._scratch / f"test_{self._numbers[program]}.rs"
        root.write_text(program.text(), encoding="utf-8")
        words = [f"--remap-path-prefix={root}={program.test.file}"]
        words += ["--test"] * ("test_harness" in switches)
        if setup.miri_flags is not None and _runs(program, setup):
            command = [*command_words(self._scratch, "limonite"), "interpret"]
            command += self._words(program, root)
            ended = self._execute([*command, *words, *setup.miri_flags], {})
            self._conclude(program, self._fault(program, ended), _output(ended))
            return
        ended = self._compile(program, root, words)
        if "compile_fail" in switches and ended.returncode in (0, 1):
            fault = "" if ended.returncode else "It compiles, but it is marked `compile_fail`."
            self._conclude(program, fault, "")
        elif ended.returncode:
            self._conclude(program, "The test does not compile.", _output(ended))
        elif _runs(program, setup):
            ended = self._execute([str(root.with_suffix(""))], {})
            self._conclude(program, self._fault(program, ended), _output(ended))
        else:
            self._conclude(program, "", "")
        root.with_suffix("").unlink(missing_ok=True)

    def _words(self, program: Program, root: Path) -> list[str]:
        return [
            str(root),
            "--crate-name=rust_out",
            f"--edition={program.edition}",
            *self._setup.words,
        ]

    def _compile(self, program: Program, root: Path, words: list[str]) -> CompletedProcess[bytes]:
        command = [*command_words(self._scratch, "limonitec"), *self._words(program, root), *words]
        return self._processes.run([*command, "-o", str(root.with_suffix(""))], Path(), os.environ)

    def _execute(self, command: list[str], variables: dict[str, str]) -> CompletedProcess[bytes]:
        setup = self._setup
        return self._processes.run(
            [*setup.runner, *command], setup.run_folder, os.environ | variables
        )

    def _fault(self, program: Program, ended: CompletedProcess[bytes]) -> str:
        status = ended.returncode
        if "should_panic" in program.test.block.switches:
            if not status:
                return "It ran to its end, but it is marked `should_panic`."
            # As with rustdoc any failure will do, but not a report of undefined behaviour.
            if status != 1 or not self._may_be_a_report():
                return ""
        return f"The test ended with {ending(status)}." if status else ""

    def _may_be_a_report(self) -> bool:
        is_sanitized = any(["sanitizer" in word for word in self._setup.words])
        return is_sanitized or self._setup.miri_flags is not None

    def _conclude(self, program: Program, fault: str, output: str) -> None:
        verdict = Verdict.FAILED if fault else Verdict.OK
        text = f"{output}{fault}\n" if fault else output
        self._report.add(program.test.name, verdict, text, manner_of(program, self._setup))


def _output(ended: CompletedProcess[bytes]) -> str:
    return (ended.stdout + ended.stderr).decode(errors="replace")
