"""What a program inherits from the command that runs it, and how a command is interrupted."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

pytestmark = pytest.mark.usefixtures("library")

LIMONITE = [sys.executable, "-m", "limonite"]
PRINTS_ENVIRONMENT = """
fn main() {
    println!("{:?}", option_env!("LC_CTYPE"));
    for (name, value) in std::env::vars_os() {
        println!("{}={}", name.display(), value.display());
    }
}
"""


@pytest.mark.parametrize("locale", [{}, {"LC_CTYPE": "C"}, {"LC_CTYPE": "C.UTF-8"}])
def test_the_program_gets_the_environment_as_it_was_given(tmp_path, locale):
    (tmp_path / "main.rs").write_text(PRINTS_ENVIRONMENT)
    given = {name: value for name, value in os.environ.items() if "\n" not in value}
    given = {name: given[name] for name in given if not name.startswith(("LC_", "LANG"))} | locale
    output = subprocess.check_output([*LIMONITE, "run", "main.rs"], cwd=tmp_path, env=given)
    compiled_in, *lines = output.decode().splitlines()
    assert compiled_in == (f'Some("{locale["LC_CTYPE"]}")' if locale else "None")
    assert dict(line.split("=", 1) for line in lines) == given


def test_the_program_gets_the_open_files_and_none_of_the_compilers(tmp_path):
    (tmp_path / "main.rs").write_text("""
        fn main() {
            let open = |number: &u32| std::fs::exists(format!("/proc/self/fd/{number}")).unwrap();
            print!("{:?}", (3..200).filter(open).collect::<Vec<_>>());
        }
    """)
    with open(tmp_path / "main.rs") as file:
        command, number = [*LIMONITE, "run", "main.rs"], file.fileno()
        output = subprocess.check_output(command, cwd=tmp_path, pass_fds=[number], text=True)
    assert output == f"[{number}]"


def test_a_closed_stream_does_no_harm(tmp_path):
    (tmp_path / "main.rs").write_text('fn main() { let idle = 1; println!("lost") }')
    for closed in ("<&-", ">&-", "2>&-"):
        command = ["sh", "-c", f'"$@" {closed}', "sh", *LIMONITE, "run", "main.rs"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_build_says_nothing_and_leaves_nothing(tmp_path, number):
    (tmp_path / "main.rs").write_text("fn main() {}")
    (tmp_path / "linker").write_text("#!/bin/sh\ntouch linking; exec sleep 60\n")
    (tmp_path / "linker").chmod(0o755)
    (tmp_path / "scratch").mkdir()
    build = subprocess.Popen(
        [*LIMONITE, "run", "main.rs", "-Clinker=./linker"],
        cwd=tmp_path,
        env=os.environ | {"TMPDIR": str(tmp_path / "scratch")},
        stderr=subprocess.PIPE,
        process_group=0,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    )
    while not (tmp_path / "linking").exists() and build.poll() is None:
        time.sleep(0.02)
    build.send_signal(number)
    assert build.wait() == -number
    with suppress(ProcessLookupError):
        os.killpg(build.pid, signal.SIGKILL)  # the linker, unless a server's worker took it along
    assert build.communicate()[1] == b""
    assert not os.listdir(tmp_path / "scratch")


@pytest.mark.parametrize("command", ["limonite", "limonitec"])
def test_an_interrupt_while_the_compiler_loads_shows_no_traceback(command):
    script = f"""if True:
        import signal, sys
        signal.signal(signal.SIGINT, signal.default_int_handler)
        from limonite.driver.entry import {command}
        sys.addaudithook(lambda event, _: event == "import" and signal.raise_signal(signal.SIGINT))
        {command}()
    """
    result = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (result.returncode, result.stderr) == (-signal.SIGINT, b"")
