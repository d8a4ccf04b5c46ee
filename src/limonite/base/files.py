"""Writing a file so that nobody ever sees a part of it.

Invariant: a write that fails names its file, and leaves the folder as it was.
"""

import os
from pathlib import Path


def write_whole(
    path: Path, contents: bytes, is_executable: bool = False, head: bytes = b""
) -> None:
    """Puts a new file in the place of whatever `path` names. Raises `OSError`.

    `head` comes before `contents`, which saves copying a large one to join them.
    """
    partial = path.with_name(f".limonite-{os.urandom(6).hex()}")
    mode = 0o777 if is_executable else 0o666
    try:
        descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
        try:
            with open(descriptor, "wb") as file:
                file.writelines([head, contents])
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as failure:
        raise cannot_write(path, failure) from failure


def cannot_write(path: Path, cause: Exception) -> OSError:
    reason = cause.strerror if isinstance(cause, OSError) else None
    return OSError(f"cannot write `{path}`: {reason or cause}")
