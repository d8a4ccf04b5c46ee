"""What is known of foreign functions, by their names.

Invariant: a function that is not listed here may do anything with all that it can reach.
"""

from __future__ import annotations

from limonite.codegen.sanitize.runtime import PREFIX, Mode

ALLOCATOR = ("__rust_alloc", "__rust_alloc_zeroed", "__rust_dealloc", "__rust_realloc")
SYSCALL, SYSCALL_ARGUMENTS = "syscall", 7
DECLARED_SEVERAL_WAYS = ("signal",)  # C takes a function where the `libc` crate takes an integer
SPIN_HINT = "llvm.x86.sse2.pause"

# The run-time answers these for any caller, so the memory that they use stays checked.
_ANSWERED = frozenset({
    "malloc", "calloc", "realloc", "posix_memalign", "free",
    "memcpy", "memmove", "memset", "memcmp", "memchr", "strlen", "strnlen", "read", "write",
    "signal", "sigaction", "fork", "exit", "sched_yield", "clock_gettime",
})  # fmt: skip
# And these for the library alone, since it knows only the library's use of them.
_ANSWERED_FOR_LIBRARY = frozenset({
    "pthread_create", "pthread_join", "pthread_detach", "pthread_key_create",
    "sched_getaffinity", "clock_nanosleep", SYSCALL,
})  # fmt: skip
# The library's calls that may wait for another thread, or order two. The rest keep their turn.
_BLOCKING = frozenset({
    "readv", "pread64", "preadv", "writev", "pwrite64", "pwritev", "sendfile64", "splice",
    "open64", "openat64", "close", "flock", "fcntl", "ioctl", "poll", "fsync", "fdatasync",
    "accept4", "connect", "recv", "recvfrom", "recvmsg", "send", "sendto", "sendmsg", "shutdown",
    "getaddrinfo", "getpwuid_r", "posix_spawnp", "waitid", "waitpid", "pause", "dl_iterate_phdr",
    "stat64", "lstat64", "fstat64", "readdir64", "rename", "mkdir", "unlink", "rmdir",
})  # fmt: skip

# The run-time calls these itself, so a program's own definitions would run without their turn.
NEEDED = _ANSWERED | _ANSWERED_FOR_LIBRARY | {
    "bcmp", "mmap", "munmap", "mprotect", "dlsym", "poll", "sigaltstack", "_exit",
}  # fmt: skip


def stand_in(name: str, is_library: bool) -> str | None:
    """The run-time's function that is called instead."""
    is_answered = name in _ANSWERED or name in ALLOCATOR
    return (
        f"{PREFIX}c_{name}"
        if is_answered or (is_library and name in _ANSWERED_FOR_LIBRARY)
        else None
    )


def mode_of(name: str, is_library: bool) -> Mode:
    if not is_library:
        return Mode.UNKNOWN
    return Mode.BLOCKING if name in _BLOCKING else Mode.QUIET
