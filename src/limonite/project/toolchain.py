"""The compiler as a command, and what the configuration says of its target.

Invariant: the commands are those of this very installation, whatever `PATH` holds.
"""

from __future__ import annotations

import os
import shlex
import sys
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from limonite.base.files import write_whole
from limonite.base.installation import SETTINGS, cache_root, installation
from limonite.project.config import Config
from limonite.project.digests import fingerprint
from limonite.project.errors import ProjectError, unsupported
from limonite.project.platforms import TRIPLE, Cfg, holds
from limonite.project.request import Listener
from limonite.query.housekeeping import mark_used

# It is a shell script and a Python program at once, so the path of Python may be any.
_LAUNCHER = """\
#!/bin/sh
'''exec' {python} "$0" "$@"
' '''
from limonite.driver.entry import {name}

{name}()
"""
_CACHE_TAG = b"Signature: 8a477f597d28d172789f06886806bc55\n# Backups can leave this folder out.\n"
_COMPILERS = ("rustc", "rustdoc")
_WRAPPERS = ("rustc-wrapper", "rustc-workspace-wrapper")
_BUILD_KEYS = ("jobs", "target", "target-dir", "rustflags", "rustdocflags", "incremental")


def shared_folder() -> Path:
    """Where what all projects can use is kept."""
    return cache_root() / "units"


def write_commands(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("limonite", "limonitec", "limonitedoc"):
        text = os.fsencode(_LAUNCHER.format(python=shlex.quote(sys.executable), name=name))
        if not (folder / name).exists() or (folder / name).read_bytes() != text:
            write_whole(folder / name, text, is_executable=True)


def _variable(key: str) -> str:
    return key.upper().replace("-", "_")


def _is_ours(command: str) -> bool:
    """The sysroot, which is in the cache, has limonite under rustc's name."""
    return Path(command).name.startswith("limonite") or Path(command).is_relative_to(cache_root())


def command_words(folder: Path, name: str) -> list[str]:
    """With no shell, which would drop a variable such as `CARGO_BIN_EXE_my-app`."""
    return [sys.executable, str(folder / name)]


class Toolchain:
    def __init__(self, config: Config, target_folder: Path) -> None:
        self._config = config
        self._target_folder = target_folder
        self._cfgs: dict[tuple[str, ...], Cfg] = {}
        self.environment = {**config.environment, **config.variables()}
        for key in (*_COMPILERS, *_WRAPPERS):
            self.environment.pop(_variable(key), None)

    def check_settings(self, listener: Listener) -> None:
        """To run limonite is to choose the compiler, but a wrapper may change what is built."""
        config = self._config
        for key in (*_COMPILERS, *_WRAPPERS):
            named, setting, place = config.environment.get(_variable(key)), _variable(key), None
            if named is None:
                named, setting = config.get(str, "build", key), f"build.{key}"
                place = config.place("build", key)
            if not named or _is_ours(named) or Path(named).name == "sccache":  # which only caches
                continue
            if key in _WRAPPERS:
                remedy = f"set `{_variable(key)}=` to build without it, or use cargo"
                raise unsupported(f"the wrapper `{named}`, set as `{setting}`", place, remedy)
            problem = f"limonite compiles this itself, not with `{named}`, set as `{setting}`"
            listener.warning(ProjectError(problem, "", place))
        for table in config.tables("build"):
            for key in sorted(set(table) - {*_BUILD_KEYS, *_COMPILERS, *_WRAPPERS}):
                listener.warning(table.error(f"`{table.name(key)}` is not used", "", key))

    @cached_property
    def version(self) -> str:
        """Changes whenever the same flags could give other outputs."""
        return fingerprint(installation(), [self.environment.get(each) for each in SETTINGS])

    @cached_property
    def own_folder(self) -> Path:
        """Within the target folder, which cargo may be using too."""
        folder = self._target_folder / "limonite"
        try:
            self._target_folder.mkdir(parents=True, exist_ok=True)
        except OSError as failure:
            problem = f"cannot make the folder `{self._target_folder}`: {failure.strerror}"
            raise ProjectError(problem, "choose another with `--target-dir`") from failure
        if not os.listdir(self._target_folder):
            write_whole(self._target_folder / "CACHEDIR.TAG", _CACHE_TAG)
        write_commands(folder / "bin")
        return folder

    def command(self, name: str) -> str:
        """As one word, for a variable."""
        return f"{self.own_folder}/bin/{name}"

    def words(self, name: str) -> list[str]:
        return command_words(self.own_folder / "bin", name)

    def cfg(self, flags: tuple[str, ...]) -> Cfg:
        """The conditions that hold under `flags`."""
        if flags not in self._cfgs:
            kept = shared_folder() / "cfg" / fingerprint(self.version, flags)
            text = kept.read_text() if mark_used(kept) else ""
            if "unix" not in text.split():  # it is missing or damaged
                text = self._ask_for_cfg(flags)
                with suppress(OSError):
                    kept.parent.mkdir(parents=True, exist_ok=True)
                    write_whole(kept, text.encode())
            parts = [line.partition("=") for line in text.splitlines()]
            self._cfgs[flags] = frozenset([(name, v[1:-1] if v else None) for name, _, v in parts])
        return self._cfgs[flags]

    def _ask_for_cfg(self, flags: tuple[str, ...]) -> str:
        import subprocess

        words = [*self.words("limonitec"), "--print=cfg", *flags]
        ended = subprocess.run(words, env=self.environment, capture_output=True, text=True)
        if ended.returncode:
            problem = f"the compiler refuses the flags `{shlex.join(flags)}`"
            reason = ended.stderr.strip().removeprefix("error: ")
            raise ProjectError(f"{problem}: {reason}", "see RUSTFLAGS and .cargo/config.toml")
        return ended.stdout

    @cached_property
    def rustflags(self) -> tuple[str, ...]:
        # Flags may be for a `cfg(..)` that other flags turn on.
        return self._flags("rustflags", self._flags("rustflags", None))

    @cached_property
    def rustdocflags(self) -> tuple[str, ...]:
        return self._flags("rustdocflags", self.rustflags)

    def _flags(self, key: str, others: tuple[str, ...] | None) -> tuple[str, ...]:
        """From the first of four places that has any."""
        config = self._config
        if (text := config.environment.get(f"CARGO_ENCODED_{key.upper()}")) is not None:
            return tuple(text.split("\x1f")) if text else ()
        if (text := config.environment.get(key.upper())) is not None:
            return tuple(text.split())
        tables = [TRIPLE] if others is None else self._platforms(others)
        words = [word for name in tables for word in config.words("target", name, key)]
        return tuple(words or config.words("build", key))

    def target_command(self, key: str) -> list[str]:
        """The `linker` or the `runner`. Empty if none is set."""
        given = [
            self._config.command("target", each, key) for each in self._platforms(self.rustflags)
        ]
        return next(filter(None, given), [])

    def _platforms(self, flags: tuple[str, ...]) -> list[str]:
        """The names under `[target]` that mean this machine."""
        found = [TRIPLE]
        for table in self._config.tables("target"):
            for name in [each for each in table if each.startswith("cfg(")]:
                try:
                    found += [name] if holds(name, self.cfg(flags)) else []
                except ValueError:
                    raise table.error(f"`{name}` is not a condition", "", name) from None
        return [TRIPLE, *sorted(set(found[1:]))]
