"""Fixtures that run the commands as a user would: in a process of their own."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from servers import Place

from limonite.driver.server.situation import is_comparable
from limonite.driver.server.sockets import stop_servers

SET_UP_SECONDS = 1800
COMMAND_SECONDS = 600
USUAL_CACHE = os.environ.get("LIMONITE_CACHE")


def pytest_configure(config):
    """The tests share servers of their own, which end with them."""
    os.environ.pop("LIMONITE_BACKTRACE", None)  # they compare what a user would see
    os.environ["LIMONITE_PREBUILD"] = "0"  # they need little of it, and it takes minutes
    if not hasattr(config, "workerinput"):  # parallel workers inherit the variable
        folder = os.environ["XDG_RUNTIME_DIR"] = tempfile.mkdtemp(prefix="limonite-tests-")
        config.add_cleanup(lambda: shutil.rmtree(folder))
        config.add_cleanup(stop_servers)


def run_command(name, words, *, cwd=None, env=None, stdin="", timeout=COMMAND_SECONDS):
    """`env` adds to the environment, and a value of None removes a variable."""
    start = f"from limonite.driver.entry import {name}; {name}()"
    variables = {**os.environ, "RUSTC_BOOTSTRAP": None, **(env or {})}
    if variables.get("LIMONITE_CACHE") != USUAL_CACHE:  # not worth a server of its own
        variables["LIMONITE_SERVER"] = "0"
    return subprocess.run(
        [sys.executable, "-c", start, *map(str, words)],
        cwd=cwd,
        env={key: str(value) for key, value in variables.items() if value is not None},
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )


@pytest.fixture
def place(tmp_path):
    """For tests of the server. A socket's path must be short, and `tmp_path` is not."""
    with tempfile.TemporaryDirectory() as runtime, pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_RUNTIME_DIR", runtime)
        patch.delenv("LIMONITE_SERVER", raising=False)
        if not is_comparable():
            pytest.skip("no server is used in this sandbox")
        place = Place(tmp_path, Path(runtime))
        yield place
        place.hold.unlink(missing_ok=True)
        stop_servers()


@pytest.fixture
def limonitec(tmp_path):
    return lambda *words, **how: run_command("limonitec", words, **{"cwd": tmp_path, **how})


@pytest.fixture
def limonite(tmp_path):
    return lambda *words, **how: run_command("limonite", words, **{"cwd": tmp_path, **how})


@pytest.fixture
def build(tmp_path, limonitec):
    """Compiles source text as NAME.rs, and gives what the compiler said."""

    def build(name, source, *flags, succeeds=True):
        (tmp_path / f"{name}.rs").write_text(source)
        result = limonitec(f"{name}.rs", "--edition=2021", "-Awarnings", *flags)
        assert result.returncode == (0 if succeeds else 1), result.stderr
        return result.stderr

    return build


@pytest.fixture
def run(tmp_path):
    """Runs any program in the test's folder."""

    def run(*command, env=None):
        return subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)

    return run


@pytest.fixture(scope="session")
def library():
    """Prepares the standard library. Parallel workers wait for the first on the cache's lock."""
    result = run_command("limonite", ["sysroot"], timeout=SET_UP_SECONDS)
    assert result.returncode == 0, result.stderr


@pytest.fixture
def registry(tmp_path_factory, monkeypatch):
    """A sparse registry on loopback, which stands in for crates.io."""
    from projects import Registry, isolate

    registry = Registry()
    isolate(monkeypatch, tmp_path_factory.mktemp("cargo-home"), registry)
    yield registry
    registry.close()
