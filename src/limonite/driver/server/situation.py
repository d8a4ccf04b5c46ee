"""What a process has from its start and a fork cannot take on. `inheritance` has the rest.

Invariant: a server serves only clients whose situation is the same as its own. It got that from the
client that started it. A client whose situation cannot be compared is not served at all.
"""

import os
import sys

PACKAGE = __file__.rsplit(os.sep, 3)[0]

# The loader, the C library or Python reads these once, or they say where the cache
# is. A server has no other variables.
_EARLY_PREFIXES = ("PYTHON", "LD_", "LC_", "MALLOC_", "GLIBC_", "LIMONITE_PREBUILD")
_EARLY_NAMES = ("LANG", "LOCPATH", "GCONV_PATH", "TZ", "HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR")
_EARLY_PATHS = ("LIMONITE_CACHE", "LIMONITE_LLVM", "LIMONITE_RUST_SRC")
_STATUS_FIELDS = ("Uid", "Gid", "Groups", "Cap", "Seccomp", "Spec", "THP", "Mems_allowed")
_PROCESS_FILES = ("limits", "cgroup", "attr/current", "personality", "oom_score_adj", "loginuid")
# A worker has more loaded than the command would, has used less time, and logs what it prints.
_UNSERVED_LIMITS = ("Max address space", "Max data size", "Max cpu time", "Max file size")


def can_be_served() -> bool:
    if os.uname().machine != "x86_64":
        return False
    if None in (sys.stdin, sys.stdout, sys.stderr):
        return False
    first_word = "".join(sys.orig_argv[1:2])
    if not sys.executable or (first_word.startswith("-") and first_word not in ("-m", "-c")):
        return False  # Python was given flags
    return is_comparable()


def is_comparable() -> bool:
    """Whether `describe` tells all that sets this process apart."""
    if os.environ.get("LD_PRELOAD"):  # as by fakeroot, which keeps state in each process
        return False
    status = _read("/proc/self/status")
    # Without privileges, seccomp and Landlock need NoNewPrivs. Their rules cannot be read back.
    if "\nTracerPid:\t0\n" not in status or "\nNoNewPrivs:\t0\n" not in status:
        return False
    limits = _read("/proc/self/limits").splitlines()
    return all(
        [line.split()[3] == "unlimited" for line in limits if line.startswith(_UNSERVED_LIMITS)]
    )


def describe() -> bytes:
    root = os.stat("/")
    status = _read("/proc/self/status").splitlines()
    facts = [
        (PACKAGE, sys.executable, sys.version),
        sys.path if sys.flags.safe_path else sys.path[1:],  # without the script's own folder
        sorted(early_variables().items()),
        [line for line in status if line.startswith(_STATUS_FIELDS)],
        [_read(f"/proc/self/{name}") for name in _PROCESS_FILES],
        [os.readlink(f"/proc/self/ns/{name}") for name in sorted(os.listdir("/proc/self/ns"))],
        (root.st_dev, root.st_ino),
        (os.getpriority(os.PRIO_PROCESS, 0), os.sched_getscheduler(0)),
        terminal_session(),
    ]
    return ascii(facts).encode()


def early_variables() -> dict[str, str]:
    names = [
        name for name in os.environ if name.startswith(_EARLY_PREFIXES) or name in _EARLY_NAMES
    ]
    variables = {name: os.environ[name] for name in names}
    for name in _EARLY_PATHS:
        if path := os.environ.get(name):
            variables[name] = os.path.join(os.getcwd(), path)
    return variables


def terminal_session() -> int | None:
    """The session, if it has a terminal. Only a process in it can join one of its jobs."""
    session, terminal = _read("/proc/self/stat").rpartition(")")[2].split()[3:5]
    return int(session) if int(terminal) else None


def _read(path: str) -> str:
    """Empty if this kernel has no such file."""
    try:
        with open(path, "rb", buffering=0) as file:
            return os.fsdecode(file.read())
    except OSError:
        return ""
