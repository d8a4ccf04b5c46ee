"""The PEP 517 back end: `build-backend = "limonite.wheel"`. docs/rust-in-python.md describes it.

Invariant: only these hooks are public. What is wrong with a project ends the build with a message,
and no traceback.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from limonite.api.boundary import Error
from limonite.api.modules import as_errors
from limonite.wheel import packing
from limonite.wheel.layout import Layout, read_layout

__all__ = ["build_editable", "build_sdist", "build_wheel"]

_Settings = Mapping[str, object] | None


def build_wheel(
    wheel_directory: str, config_settings: _Settings = None, metadata_directory: str | None = None
) -> str:
    with _project(config_settings) as layout:
        return packing.write_wheel(layout, wheel_directory, is_editable=False)


def build_editable(
    wheel_directory: str, config_settings: _Settings = None, metadata_directory: str | None = None
) -> str:
    with _project(config_settings) as layout:
        return packing.write_wheel(layout, wheel_directory, is_editable=True)


def build_sdist(sdist_directory: str, config_settings: _Settings = None) -> str:
    with _project(config_settings) as layout:
        return packing.write_sdist(layout, sdist_directory)


@contextmanager
def _project(settings: _Settings) -> Iterator[Layout]:
    os.environ.setdefault("LIMONITE_SERVER", "0")  # it would outlive pip's temporary environment
    try:
        if settings:
            raise Error(f"there is no setting `{min(settings)}`; use `[tool.limonite]`")
        with as_errors():
            yield read_layout(Path.cwd())
    except Error as failure:
        raise SystemExit(f"error: {f'{failure}'.removeprefix('error: ')}") from None
