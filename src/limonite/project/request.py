"""What a command or a caller asks of a project, and how it hears of the work.

Invariant: the defaults are those of a plain `cargo build`, and a plain `Listener` says nothing.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from limonite.project.errors import ProjectError

if TYPE_CHECKING:
    from limonite.project.build.products import Product
    from limonite.project.plan.units import Unit


class Request(Struct, frozen=True, kw_only=True):
    profile: str = "dev"
    features: tuple[str, ...] = ()
    all_features: bool = False
    default_features: bool = True
    packages: tuple[str, ...] = ()  # as `-p` names them
    whole_workspace: bool = False
    excluded: tuple[str, ...] = ()
    # For every crate of the program, but not for build scripts, macros and what those use.
    flags: tuple[str, ...] = ()
    environment: dict[str, str] = {}  # added to the process's own
    config: tuple[str, ...] = ()  # as `--config` gives them
    triple: str | None = None
    target_folder: Path | None = None
    jobs: int | None = None
    locked: bool = False
    offline: bool = False
    keep_going: bool = False
    ignore_rust_version: bool = False


class Listener:
    """Any thread may call these."""

    def before_download(self, what: str) -> None:
        """Comes before each use of the network, and may raise to prevent it."""

    def before_compiling(self) -> None:
        """Comes once, and only if there is work. Otherwise the first compiler sets std up."""

    def status(self, verb: str, text: str) -> None:
        """A step, such as "Compiling" and "log v0.4.17"."""

    def detail(self, verb: str, text: str) -> None:
        """A step that only the curious want."""

    def progress(self, verb: str, done: int, total: int, names: list[str]) -> None:
        """`names` are in hand. The last call of a job has `done == total`."""

    def warning(self, warning: ProjectError) -> None:
        """About the project, not its code."""

    def message(self, unit: Unit, message: dict[str, Any]) -> None:
        """From the compiler, in rustc's JSON, with colours in `rendered`."""

    def finished(self, unit: Unit, product: Product, files: list[Path]) -> None:
        """`files` are the outputs, where users look for them."""
