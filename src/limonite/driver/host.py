"""What limonite needs of the machine that it runs on.

Invariant: a missing piece is a `SetupError` whose text says what to do about it.
"""

import os
import sys

from limonite.base.setup import SetupError
from limonite.driver.options.target_cfg import TARGET_TRIPLE


def require_supported_platform() -> None:
    machine = os.uname().machine if os.name == "posix" else "unknown"
    has_glibc = os.name == "posix" and _has_glibc()
    if sys.platform != "linux" or machine != "x86_64" or not has_glibc:
        raise SetupError(
            f"limonite builds programs only on {TARGET_TRIPLE}, and this machine is"
            f" {sys.platform} on {machine}, {'with' if has_glibc else 'without'} glibc",
            "use an x86-64 Linux machine or container that has glibc, such as Debian or Fedora",
        )


def require_linker(linker: str) -> None:
    from shutil import which

    if which(linker) is None:
        raise SetupError(
            f"the linker `{linker}` was not found",
            "install a C compiler (`apt install gcc` or `dnf install gcc`),"
            " or name another with `-C linker=PATH`",
        )


def _has_glibc() -> bool:
    try:
        return bool(os.confstr("CS_GNU_LIBC_VERSION"))
    except (ValueError, OSError):
        return False
