"""The standard streams and, outside isolation, the host's files."""

from __future__ import annotations

import errno
import fcntl
import os
import struct
from collections.abc import Callable

from limonite.interp.encoding import Value
from limonite.interp.faults import UndefinedBehaviour, Unsupported
from limonite.interp.memory import AllocationKind, Pointer, wrapping_offset
from limonite.interp.program.libc.system import OpenDirectory, System, stands_for
from limonite.interp.program.threads import NANOSECONDS

_AT_FDCWD, _AT_SYMLINK_NOFOLLOW, _AT_REMOVEDIR = -100, 0x100, 0x200
_POLLFD_SIZE, _POLL_EVENTS, _POLL_RESULT = 8, 4, 6
_IOVEC_SIZE = 16
_STAT = struct.Struct("<3Q3I4xQ3q6q24x")
_DIRENT = struct.Struct("<QqHB256s5x")
_DT_DIR, _DT_REG, _DT_LNK, _DT_UNKNOWN = 4, 8, 10, 0


def _path(system: System, pointer: Pointer) -> bytes:
    path = system.read_string(pointer)
    if system.settings.isolated and path.startswith((b"/proc/", b"/sys/")):
        raise OSError(errno.ENOENT, "isolated")  # the library looks there for limits, and copes
    system.require_host(f"using the path `{os.fsdecode(path)}`")
    return path


def _folder(system: System, descriptor: int) -> int | None:
    return None if descriptor == _AT_FDCWD else system.host.descriptor(descriptor)


@stands_for("write", "ipz", "l")
def _write(system: System, descriptor: int, buffer: Pointer, size: int) -> int:
    return os.write(system.host.descriptor(descriptor), system.read(buffer, size))


@stands_for("pwrite64", "ipzl", "l")
def _write_at(system: System, descriptor: int, buffer: Pointer, size: int, offset: int) -> int:
    return os.pwrite(system.host.descriptor(descriptor), system.read(buffer, size), offset)


@stands_for("pread64", "ipzl", "l")
@stands_for("read", "ipz", "l")
def _read(system: System, descriptor: int, buffer: Pointer, size: int, *offset: int) -> int:
    system.memory.dereferenceable(buffer, size, "a write")
    host = system.host.descriptor(descriptor)
    data = os.pread(host, size, offset[0]) if offset else os.read(host, size)
    system.write(buffer, data)
    return len(data)


def _vectored(transfer: Callable[[System, int, Pointer, int], int]) -> Callable[..., int]:
    def each(system: System, descriptor: int, vectors: Pointer, count: int) -> int:
        total = 0
        for index in range(count):
            vector = wrapping_offset(vectors, index * _IOVEC_SIZE)
            size = system.read_int(vector, skip=8)
            total += (moved := transfer(system, descriptor, system.read_pointer(vector), size))
            if moved < size:
                break
        return total

    return each


stands_for("writev", "ipi", "l")(_vectored(_write))
stands_for("readv", "ipi", "l")(_vectored(_read))


@stands_for("puts", "p", "i")
def _puts(system: System, text: Pointer) -> int:
    return os.write(system.host.descriptor(1), system.read_string(text) + b"\n")


@stands_for("poll", "pzi", "i")
def _poll(system: System, entries: Pointer, count: int, timeout: int) -> int:
    """Only to learn that descriptors are open, as the library does at start-up."""
    for start in range(0, count * _POLLFD_SIZE, _POLLFD_SIZE):
        if system.read_int(entries, 2, start + _POLL_EVENTS):
            raise Unsupported("`poll` cannot wait for events in the interpreter")
        system.write_int(wrapping_offset(entries, start + _POLL_RESULT), 0, 2)
    return 0


@stands_for("isatty", "i", "i")
def _isatty(system: System, descriptor: int) -> int:
    if not system.host.is_open(descriptor):
        return 0
    return int(not system.settings.isolated and os.isatty(system.host.descriptor(descriptor)))


@stands_for("openat openat64", "ipi.", "i")
def _open_at(system: System, folder: int, path: Pointer, flags: int, *mode: int) -> int:
    if flags & os.O_CREAT and not mode:
        raise UndefinedBehaviour("`open` is called with `O_CREAT` and no mode")
    host = os.open(_path(system, path), flags, *mode[:1], dir_fd=_folder(system, folder))
    return system.host.adopt(host)


@stands_for("open open64", "pi.", "i")
def _open(system: System, path: Pointer, flags: int, *mode: int) -> int:
    return _open_at(system, _AT_FDCWD, path, flags, *mode)


@stands_for("close", "i", "i")
def _close(system: System, descriptor: int) -> int:
    system.host.release(descriptor)
    return 0


@stands_for("fcntl", "ii.", "i")
def _fcntl(system: System, descriptor: int, command: int, *argument: Value) -> int:
    host = system.host.descriptor(descriptor)
    if command in (fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC):
        return system.host.adopt(os.dup(host), *argument[:1])
    if command in (fcntl.F_GETFD, fcntl.F_GETFL):
        return fcntl.fcntl(host, command)
    raise Unsupported(f"`fcntl` command {command} is not available in the interpreter")


@stands_for("lseek64", "ili", "l")
def _seek(system: System, descriptor: int, offset: int, origin: int) -> int:
    return os.lseek(system.host.descriptor(descriptor), offset, origin)


def _forward(names: str, inputs: str, function: Callable[..., object]) -> None:
    """For a call that gives only success. Pointers are paths; a leading `i` is a descriptor."""

    def call(system: System, *args: Value) -> int:
        passed = [_path(system, arg) if kind == "p" else arg for kind, arg in zip(inputs, args)]
        if inputs[0] == "i":
            passed[0] = system.host.descriptor(args[0])
        function(*passed)
        return 0

    stands_for(names, inputs, "i")(call)


_forward("fsync fdatasync", "i", os.fsync)
_forward("ftruncate64", "il", os.ftruncate)
_forward("fchmod", "iu", os.fchmod)
_forward("flock", "ii", fcntl.flock)
_forward("mkdir", "pu", os.mkdir)
_forward("chmod", "pu", os.chmod)
_forward("rmdir", "p", os.rmdir)
_forward("unlink", "p", os.unlink)
_forward("chdir", "p", os.chdir)
_forward("rename", "pp", os.rename)
_forward("symlink", "pp", os.symlink)


@stands_for("unlinkat", "ipi", "i")
def _unlink_at(system: System, folder: int, path: Pointer, flags: int) -> int:
    remove = os.rmdir if flags & _AT_REMOVEDIR else os.unlink
    remove(_path(system, path), dir_fd=_folder(system, folder))
    return 0


def _put_status(system: System, result: Pointer, status: os.stat_result) -> int:
    times = (status.st_atime_ns, status.st_mtime_ns, status.st_ctime_ns)
    data = _STAT.pack(
        *(status.st_dev, status.st_ino, status.st_nlink),
        *(status.st_mode, status.st_uid, status.st_gid, status.st_rdev),
        *(status.st_size, status.st_blksize, status.st_blocks),
        *[part for moment in times for part in divmod(moment, NANOSECONDS)],
    )
    system.write(result, data)
    return 0


@stands_for("fstat64", "ip", "i")
def _fstat(system: System, descriptor: int, result: Pointer) -> int:
    return _put_status(system, result, os.fstat(system.host.descriptor(descriptor)))


@stands_for("fstatat64", "ippi", "i")
def _stat_at(system: System, folder: int, path: Pointer, result: Pointer, flags: int) -> int:
    follow, host = not flags & _AT_SYMLINK_NOFOLLOW, _folder(system, folder)
    return _put_status(
        system, result, os.stat(_path(system, path), dir_fd=host, follow_symlinks=follow)
    )


@stands_for("stat64", "pp", "i")
def _stat(system: System, path: Pointer, result: Pointer) -> int:
    return _stat_at(system, _AT_FDCWD, path, result, 0)


@stands_for("lstat64", "pp", "i")
def _lstat(system: System, path: Pointer, result: Pointer) -> int:
    return _stat_at(system, _AT_FDCWD, path, result, _AT_SYMLINK_NOFOLLOW)


@stands_for("getcwd", "pz", "p")
def _getcwd(system: System, buffer: Pointer, size: int) -> Pointer:
    if system.settings.isolated:
        raise OSError(errno.EACCES, "isolated")
    path = os.getcwdb()
    if len(path) >= size:
        raise OSError(errno.ERANGE, "no room")
    system.write(buffer, path + b"\0")
    return buffer


@stands_for("readlink", "ppz", "l")
def _readlink(system: System, path: Pointer, buffer: Pointer, size: int) -> int:
    target = os.readlink(_path(system, path))[:size]
    system.write(buffer, target)
    return len(target)


@stands_for("realpath", "pp", "p")
def _realpath(system: System, path: Pointer, buffer: Pointer) -> Pointer:
    real = os.path.realpath(_path(system, path), strict=True) + b"\0"
    if not buffer:
        return system.new_bytes(real, AllocationKind.C_HEAP)
    system.write(buffer, real)
    return buffer


@stands_for("fdopendir", "i", "p")
def _open_directory_from(system: System, descriptor: int) -> Pointer:
    with os.scandir(system.host.descriptor(descriptor)) as entries:
        records = [_directory_record(entry) for entry in entries]
    handle = system.new_bytes(b"\0")
    system.directories[handle.address] = OpenDirectory(records[::-1], descriptor)
    return handle


def _directory_record(entry: os.DirEntry[str]) -> bytes:
    kind = _DT_UNKNOWN
    if entry.is_symlink():
        kind = _DT_LNK
    elif entry.is_dir() or entry.is_file():
        kind = _DT_DIR if entry.is_dir() else _DT_REG
    return _DIRENT.pack(entry.inode(), 0, _DIRENT.size, kind, os.fsencode(entry.name))


@stands_for("opendir", "p", "p")
def _open_directory(system: System, path: Pointer) -> Pointer:
    return _open_directory_from(system, _open(system, path, os.O_RDONLY | os.O_DIRECTORY))


def _directory(system: System, handle: Pointer) -> OpenDirectory:
    found = system.directories.get(system.memory.address(handle))
    if found is None:
        raise UndefinedBehaviour("a directory is used that is not open")
    return found


@stands_for("readdir64", "p", "p")
def _read_directory(system: System, handle: Pointer) -> Pointer:
    directory = _directory(system, handle)
    if directory.entry is not None:
        system.free(directory.entry)
    directory.entry = system.new_bytes(directory.remaining.pop()) if directory.remaining else None
    return directory.entry or 0


@stands_for("dirfd", "p", "i")
def _descriptor_of(system: System, handle: Pointer) -> int:
    return _directory(system, handle).descriptor


@stands_for("closedir", "p", "i")
def _close_directory(system: System, handle: Pointer) -> int:
    descriptor = _directory(system, handle).descriptor
    del system.directories[system.memory.address(handle)]
    return _close(system, descriptor)
