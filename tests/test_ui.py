"""Runs each Rust file under tests/ui, other than those in a folder named `auxiliary`.

A file with marks must report exactly the marked errors:

    let a: u8 = "x"; //~ ERROR E0308    an error on this line, with this code or text in it
    //~^ ERROR                          on the line above; one `^` for each line up
    //~| ERROR                          on the same line as the mark before
    //~? ERROR                          on no line of this file

Any other file is built and run, once as it is and once with `-O -Zvalidate-mir`. It must exit
with 0, and print NAME.stdout if that exists.
Comments of these forms change that:

    //@ edition: 2018                   the default is 2021
    //@ flags: -O --cfg fast
    //@ check-pass                      only check it
    //@ exit: 101                       negative for a signal
    //@ stderr: text                    the program's stderr contains this
    //@ stable                          compile without RUSTC_BOOTSTRAP=1

A file may hold many small programs, each after a line `//--- its name`. Each is a crate of its own,
so that no error hides another, and is given to `limonitec` in this process, which is much quicker.
None is run: one without marks need only compile. The directives above the first program hold for
all that do not give their own.
"""

import gc
import json
import re
import shlex
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest

from limonite.driver.commands.limonitec import limonitec
from limonite.driver.process import run_command

ROOT = Path(__file__).parent / "ui"
SEPARATOR = "\n//--- "
SOURCES = {
    path: path.read_text(encoding="utf-8-sig")
    for path in sorted(ROOT.rglob("*.rs"))
    if "auxiliary" not in path.parts
}
FILES = [path for path, source in SOURCES.items() if SEPARATOR not in source]
COLLECTIONS = [path for path, source in SOURCES.items() if SEPARATOR in source]
DIRECTIVES = {"edition", "flags", "check-pass", "exit", "stderr", "stable"}
PROGRAM_SECONDS = 60
OPTIMISED = ["-O", "-Zvalidate-mir"]


class Mark(NamedTuple):
    line: int | None
    text: str


class Error(NamedTuple):
    line: int | None
    code: str
    message: str


def read_directives(source):
    found = dict(re.findall(r"^//@ *([\w-]+):? *(.*?)\s*$", source, re.MULTILINE))
    assert found.keys() <= DIRECTIVES, f"unknown directives: {found.keys() - DIRECTIVES}"
    return found


def read_marks(source):
    marks = []
    for number, text in enumerate(source.split("\n"), 1):
        for comment in text.split("//~")[1:]:
            found = re.fullmatch(r"(\^*|\||\?) *ERROR:?(.*)", comment.strip())
            assert found, f"line {number}: malformed mark"
            where, expected = found.groups()
            if where == "|":
                line = marks[-1].line
            else:
                line = None if where == "?" else number - len(where)
            marks.append(Mark(line, expected.strip()))
    return marks


def reported_errors(records, file):
    errors = []
    for record in records:
        if record["level"] != "error" or record["message"].startswith("aborting due to"):
            continue
        span = next((span for span in record["spans"] if span["is_primary"]), None)
        while span and span["file_name"] != file:
            span = span["expansion"] and span["expansion"]["span"]
        code = record["code"]["code"] if record["code"] else ""
        errors.append(Error(span and span["line_start"], code, record["message"]))
    return errors


def mismatches(marks, errors):
    """Each mark takes one error; the most particular marks choose first."""
    unmarked, missing = list(errors), []
    for mark in sorted(marks, key=lambda mark: -len(mark.text)):
        for error in unmarked:
            if error.line == mark.line and mark.text in f"{error.code} {error.message}":
                unmarked.remove(error)
                break
        else:
            missing.append(mark)
    return [f"not reported: {mark}" for mark in missing] + [f"not marked: {e}" for e in unmarked]


def is_run(path):
    source = SOURCES[path]
    return not read_marks(source) and "check-pass" not in read_directives(source)


def name_of(path):
    return str(path.relative_to(ROOT))


@pytest.mark.parametrize("path", FILES, ids=name_of)
def test_ui(path, limonite, tmp_path, request):
    check_file(path, [], limonite, tmp_path, request)


@pytest.mark.parametrize("path", list(filter(is_run, FILES)), ids=name_of)
def test_optimised(path, limonite, tmp_path, request):
    check_file(path, OPTIMISED, limonite, tmp_path, request)


def check_file(path, flags, limonite, tmp_path, request):
    source = SOURCES[path]
    directives, marks = read_directives(source), read_marks(source)
    if "#![no_core]" not in source:
        request.getfixturevalue("library")
    program = tmp_path / path.stem
    compiled = limonite(
        *(["check"] if "check-pass" in directives else ["build", "-o", program]),
        path.name,
        f"--edition={directives.get('edition', '2021')}",
        "--error-format=json",
        *flags,
        *shlex.split(directives.get("flags", "")),
        cwd=path.parent,
        env={"RUSTC_BOOTSTRAP": None if "stable" in directives else "1"},
    )
    assert compiled.returncode in (0, 1), compiled.stderr
    records = [json.loads(line) for line in compiled.stderr.splitlines()]
    if problems := mismatches(marks, reported_errors(records, path.name)):
        rendered = [record["rendered"] for record in records]
        pytest.fail("\n".join([*problems, "", *rendered]), pytrace=False)
    assert compiled.returncode == (1 if marks else 0)
    if not marks and "check-pass" not in directives:
        check_run(program, path.with_suffix(".stdout"), directives)


@pytest.mark.parametrize("path", COLLECTIONS, ids=name_of)
def test_collection(path, library, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    header, *programs = SOURCES[path].split(SEPARATOR)
    problems = []
    for program in programs:
        name, _, source = program.partition("\n")
        directives = read_directives(header) | read_directives(source)
        monkeypatch.setenv("RUSTC_BOOTSTRAP", "0" if "stable" in directives else "1")
        status = compile_here(source, directives)
        records = [json.loads(line) for line in capsys.readouterr().err.splitlines()]
        marks = read_marks(source)
        found = mismatches(marks, reported_errors(records, "program.rs"))
        if status != (1 if marks else 0):
            found.append(f"the exit status is {status}")
        problems += [f"{name}: {problem}" for problem in found]
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)


def compile_here(source, directives):
    Path("program.rs").write_text(source, encoding="utf-8")
    words = ["program.rs", f"--edition={directives.get('edition', '2021')}", "--error-format=json"]
    gc.disable()  # as the command does
    try:
        return run_command(limonitec, [*words, *shlex.split(directives.get("flags", ""))])
    finally:
        gc.enable()


def check_run(program, expected_stdout, directives):
    ran = subprocess.run(
        [program],
        cwd=program.parent,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=PROGRAM_SECONDS,
    )
    stderr = ran.stderr.decode(errors="replace")
    assert ran.returncode == int(directives.get("exit", 0)), stderr
    assert directives.get("stderr", "") in stderr
    if expected_stdout.exists():
        assert ran.stdout.decode() == expected_stdout.read_bytes().decode()


def test_marks_name_their_lines():
    source = "a //~ ERROR E0308\nb\n//~^ ERROR two words\n//~| ERROR\n//~? ERROR E0601"
    assert read_marks(source) == [(1, "E0308"), (2, "two words"), (2, ""), (None, "E0601")]


def test_missing_and_unmarked_errors_both_fail():
    errors = [Error(1, "E0308", "mismatched types"), Error(1, "E0425", "not found")]
    assert mismatches([Mark(1, ""), Mark(1, "E0308")], errors) == []
    assert len(mismatches([Mark(1, "E0308")], errors)) == 1
    assert len(mismatches([Mark(1, "E0308"), Mark(2, "E0425")], errors)) == 2
