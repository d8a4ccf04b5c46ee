"""Fixtures that run the commands as a user would: in a process of their own."""

import os
import subprocess
import sys

import pytest

SET_UP_SECONDS = 1800
COMMAND_SECONDS = 600


def run_command(name, words, *, cwd=None, env=None, stdin="", timeout=COMMAND_SECONDS):
    """`env` adds to the environment, and a value of None removes a variable."""
    start = f"from limonite.driver.{name}_command import main; main()"
    variables = {**os.environ, "RUSTC_BOOTSTRAP": None, **(env or {})}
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
