"""The host's files and folders.

Invariant: every path goes through `_path`, which refuses it in isolation.
"""

from __future__ import annotations

import errno
import fcntl
import os
import struct
import time
from collections.abc import Callable

from limonite.interp.encoding import Value
from limonite.interp.faults import UndefinedBehaviour
from limonite.interp.memory import AllocationKind, Pointer, wrapping_offset
from limonite.interp.program.libc.streams import close
from limonite.interp.program.libc.system import OpenDirectory, System, stands_for
from limonite.interp.program.libc.timing import read_timespec
from limonite.interp.program.threads import NANOSECONDS

_AT_FDCWD, _AT_SYMLINK_NOFOLLOW, _AT_REMOVEDIR = -100, 0x100, 0x200
_UTIME_NOW, _UTIME_OMIT = (1 << 30) - 1, (1 << 30) - 2
_TIMESPEC_SIZE = 16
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


@stands_for("openat openat64", "ipi.", "i")
def _open_at(system: System, folder: int, path: Pointer, flags: int, *mode: int) -> int:
    if flags & os.O_CREAT and not mode:
        raise UndefinedBehaviour("`open` is called with `O_CREAT` and no mode")
    host = os.open(_path(system, path), flags, *mode[:1], dir_fd=_folder(system, folder))
    return system.host.adopt(host)


@stands_for("open open64", "pi.", "i")
def _open(system: System, path: Pointer, flags: int, *mode: int) -> int:
    return _open_at(system, _AT_FDCWD, path, flags, *mode)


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
_forward("ftruncate ftruncate64", "il", os.ftruncate)
_forward("fchmod", "iu", os.fchmod)
_forward("flock", "ii", fcntl.flock)
_forward("mkdir", "pu", os.mkdir)
_forward("chmod", "pu", os.chmod)
_forward("rmdir", "p", os.rmdir)
_forward("unlink", "p", os.unlink)
_forward("chdir", "p", os.chdir)
_forward("rename", "pp", os.rename)
_forward("symlink", "pp", os.symlink)


@stands_for("access", "pi", "i")
def _access(system: System, path: Pointer, mode: int) -> int:
    name = _path(system, path)
    os.stat(name)  # which says why, if it is not there
    if not os.access(name, mode):
        raise OSError(errno.EACCES, "not allowed")
    return 0


@stands_for("unlinkat", "ipi", "i")
def _unlink_at(system: System, folder: int, path: Pointer, flags: int) -> int:
    remove = os.rmdir if flags & _AT_REMOVEDIR else os.unlink
    remove(_path(system, path), dir_fd=_folder(system, folder))
    return 0


@stands_for("linkat", "ipipi", "i")
def _link_at(
    system: System, folder: int, old: Pointer, target: int, new: Pointer, flags: int
) -> int:
    os.link(
        _path(system, old),
        _path(system, new),
        src_dir_fd=_folder(system, folder),
        dst_dir_fd=_folder(system, target),
        follow_symlinks=bool(flags),
    )
    return 0


@stands_for("futimens", "ip", "i")
def _set_times(system: System, descriptor: int, times: Pointer) -> int:
    host = system.host.descriptor(descriptor)

    def chosen(index: int, old: int) -> int:
        given = wrapping_offset(times, index * _TIMESPEC_SIZE)
        special = {_UTIME_NOW: time.time_ns(), _UTIME_OMIT: old}
        return special.get(system.read_int(given, skip=8), read_timespec(system, given))

    status = os.fstat(host)
    os.utime(host, ns=(chosen(0, status.st_atime_ns), chosen(1, status.st_mtime_ns)))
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
    return close(system, descriptor)
