"""Prebuilding the library: its steps are shared, and change no program."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from servers import has_ended, wait_for

from limonite.base.setup import SetupError
from limonite.driver.library import prebuild, rust_src
from limonite.driver.progress import StatusLine
from limonite.driver.server.workers import Workers

pytestmark = pytest.mark.usefixtures("library")


@pytest.fixture
def steps_run(monkeypatch, tmp_path):
    """Steps only note their names. One fails while there is a file `fault` that names it."""
    names = []

    def run(command, **how):
        names.append(command[-1])
        fault = tmp_path / "fault"
        failed = fault.exists() and fault.read_text() == command[-1]
        return subprocess.CompletedProcess(command, failed, "", "the reason")

    monkeypatch.setattr(subprocess, "run", run)
    monkeypatch.setattr(prebuild, "_folder", lambda: tmp_path / "prebuilt")
    monkeypatch.delenv("LIMONITE_PREBUILD")
    return names


def test_rivals_do_each_step_once(steps_run):
    assert prebuild.is_due()
    with ThreadPoolExecutor() as pool:
        list(pool.map(prebuild.prebuild, [1, 2, 3]))
    assert sorted(steps_run) == sorted([*prebuild.PROGRAMS, *prebuild.SLICES])
    assert not prebuild.is_due()


def test_a_failed_step_is_reported_and_done_again(steps_run, tmp_path):
    (tmp_path / "fault").write_text("maps")
    with pytest.raises(SetupError, match="the reason"):
        prebuild.prebuild(1)
    assert prebuild.is_due()
    (tmp_path / "fault").unlink()
    prebuild.prebuild(1)
    assert (steps_run.count("integers"), steps_run.count("maps")) == (1, 2)


@pytest.mark.parametrize("step", ["system", "macros", prebuild.SLICES[0], prebuild.SLICES[-1]])
def test_a_step_changes_no_program(step, build, tmp_path):
    source = "fn main() { std::sync::mpsc::channel().0.send(std::env::temp_dir()).unwrap() }"
    build("main", source)
    before = (tmp_path / "main").read_bytes()
    prebuild.run_step(step, tmp_path)
    build("main", source)
    assert (tmp_path / "main").read_bytes() == before


def test_the_common_instances_are_valid_rust(limonite):
    result = limonite("check", Path(prebuild.__file__).with_name("common.rs"), "-Awarnings")
    assert (result.returncode, result.stderr) == (0, "")


def children(process):
    """Those that prebuild."""
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            parent = int((folder / "stat").read_text().rpartition(")")[2].split()[1])
            if parent == process and b"prebuild" in (folder / "cmdline").read_bytes():
                found.append(int(folder.name))
    return found


def test_an_idle_server_prebuilds_at_low_priority_until_a_client_comes(place, monkeypatch):
    monkeypatch.delenv("LIMONITE_PREBUILD")
    if not prebuild.is_due():
        pytest.skip("this cache has been prebuilt")
    server = place.warm()
    [helper] = wait_for(lambda: children(server))
    wait_for(lambda: os.getpriority(os.PRIO_PROCESS, helper) == 19)
    assert place.run("limonitec", "-V")[0] == 0
    wait_for(lambda: has_ended(helper))


def test_a_status_line_appears_only_for_long_work_and_is_wiped(monkeypatch, capsys):
    def shown(times):
        line = StatusLine()
        for now, text in zip(times, ["a", "b", "c", ""]):
            monkeypatch.setattr(time, "monotonic", lambda now=now: now)
            line.show(text)
        return capsys.readouterr().err

    assert shown([0, 0.1, 0.2, 5]) == ""
    assert shown([0, 2, 2.01, 2.02]) == "\rb\x1b[K\r\x1b[K"


def test_a_prebuilder_whose_cache_has_gone_does_not_abort(tmp_path):
    reader, writer = os.pipe()
    variables = {**os.environ, "LIMONITE_RUST_SRC": str(rust_src.library_source())}
    with open(reader) as given, open(writer, "w"):
        command = [sys.executable, "-m", prebuild.__name__]
        variables["LIMONITE_CACHE"] = str(tmp_path / "gone")
        done = subprocess.run(command, stdin=given, env=variables, capture_output=True)
    assert done.returncode == 1


def test_a_server_does_not_fill_a_cache_that_was_emptied(monkeypatch, tmp_path):
    monkeypatch.setenv("LIMONITE_CACHE", str(tmp_path))
    monkeypatch.setattr(rust_src, "_fetch", lambda *_: pytest.fail("the source was fetched"))
    monkeypatch.setattr(Workers, "_fork", lambda self: None)
    workers = Workers(None, None)
    workers._lacking = [("names", ["a row"])]
    while workers.has_chores:
        workers.do_a_chore()
    assert not list(tmp_path.iterdir())
