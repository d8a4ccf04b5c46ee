"""A place with servers of its own, and a linker that tells what process it was started from."""

import json
import os
import socket
import struct
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

PATIENCE_SECONDS = 120
# Notes how it and the compiler are set up, and waits for as long as there is a file `hold`.
LINKER = """\
import ctypes, json, os, signal, sys, time
compiler = os.getppid()
read = lambda path: open(path, errors="replace").read()
status = dict(line.split(":", 1) for line in read(f"/proc/{compiler}/status").splitlines())
files = {}
for number in os.listdir(f"/proc/{compiler}/fd"):
    try:
        if not int(read(f"/proc/{compiler}/fdinfo/{number}").split()[3], 8) & os.O_CLOEXEC:
            files[number] = os.readlink(f"/proc/{compiler}/fd/{number}")
    except FileNotFoundError:
        pass
terminal = read("/proc/self/stat").rpartition(")")[2].split()[4:6]
found = {
    "served": "server.resident" in read(f"/proc/{compiler}/cmdline"),
    "compiler": compiler,
    "linker": os.getpid(),
    "inherited": {
        "environment": {k: v for k, v in os.environ.items() if k != "LIMONITE_SERVER"},
        "folder": os.getcwd(),
        "umask": status["Umask"],
        "limits": read("/proc/self/limits"),
        "niceness": os.nice(0),
        "policy": os.sched_getscheduler(0),
        "disk priority": ctypes.CDLL(None).syscall(252, 1, 0),
        "processors": sorted(os.sched_getaffinity(0)),
        "ignored": int(status["SigIgn"], 16) & 0x7FFFFFFF,
        "blocked": sorted(signal.pthread_sigmask(signal.SIG_BLOCK, [])),
        "files": files,
        "in the foreground": terminal[0] != "0" and int(terminal[1]) == os.getpgrp(),
    },
}
with open(f"{HOME}/noted-{compiler}", "w") as file:
    json.dump(found, file)
os.rename(file.name, f"{HOME}/link-{compiler}")
while os.path.exists(f"{HOME}/hold"):
    time.sleep(0.02)
os.execvp("cc", ["cc", *sys.argv[1:]])
"""


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def state_of(process):
    """As `ps` shows it. One that has gone counts as a zombie."""
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return "Z"


def has_ended(process):
    return state_of(process) in "ZX"


class Place:
    def __init__(self, folder, runtime):
        self.folder = folder
        self.sockets = runtime / f"limonite-server-{os.geteuid()}"
        self.scratch = folder / "scratch"
        self.scratch.mkdir()
        self.hold = folder / "hold"
        linker = folder / "linker"
        linker.write_text(f"#!{sys.executable} -IS\nHOME = {str(folder)!r}\n{LINKER}")
        linker.chmod(0o755)
        (folder / "main.rs").write_text('fn main() { let idle = 1; println!("ran") }')
        self.build = [str(folder / "main.rs"), f"-Clinker={linker}"]

    def start(self, command, *words, env=None, python=(), wrapper=(), **how):
        start = f"from limonite.driver.entry import {command}; {command}()"
        usual = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [*wrapper, sys.executable, *python, "-c", start, *words],
            env={**os.environ, "TMPDIR": str(self.scratch), **(env or {})},
            text=True,
            # Without the terminal that the tests may be run from.
            **{"cwd": self.folder, "start_new_session": True, **usual, **how},
        )

    def run(self, *words, **how):
        """The status, and both outputs. These end only once no process holds their pipes."""
        process = self.start(*words, **how)
        output, errors = process.communicate(timeout=PATIENCE_SECONDS)
        return process.returncode, output, errors

    def warm(self, **how):
        """Gives the process id of the server that this starts, once it has loaded."""
        before = self.servers()
        assert self.run("limonitec", "-V", **how)[0] == 0
        [server] = wait_for(lambda: self.servers() - before)
        return server

    def servers(self):
        found = set()
        for path in self.sockets.glob("*"):
            with suppress(OSError), socket.socket(socket.AF_UNIX) as connection:
                connection.connect(str(path))
                if connection.recv(1):
                    peer = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
                    found.add(struct.unpack("3i", peer)[0])
        return found

    def link(self):
        """What the linker noted, when it has."""
        [path] = wait_for(lambda: list(self.folder.glob("link-*")))
        found = json.loads(path.read_text())
        path.unlink()
        return found
