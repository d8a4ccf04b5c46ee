"""Writing wheels and source archives. Hatchling does that, with the metadata and the Python files.

Invariant: the project's own `[tool.hatch]` settings win over those that are chosen here. Only an
editable install writes into the project, and only its modules and their stubs.
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any

from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from limonite.api.boundary import Error
from limonite.base.files import write_whole
from limonite.base.scratch import scratch_folder
from limonite.wheel.contents import build_contents
from limonite.wheel.layout import Layout

_RUST = ["*.rs", "Cargo.toml", "Cargo.lock"]
_SELECTIONS = {"include", "only-include", "packages"}


class _Builder(WheelBuilder):
    tag: str
    added: dict[str, str]  # by each file, its path in the wheel

    def get_default_build_data(self) -> dict[str, Any]:
        own = {"pure_python": False, "tag": self.tag, "force_include": self.added}
        return super().get_default_build_data() | own

    def get_default_tag(self) -> str:
        return self.tag


def write_wheel(layout: Layout, folder: str, is_editable: bool) -> str:
    """Gives its file's name."""
    with _hatchlings_errors():
        WheelBuilder(f"{layout.root}", config=layout.pyproject).metadata.validate_fields()
    contents = build_contents(layout)
    is_editable = is_editable and bool(layout.packages)
    config, target = _configuration(layout, "wheel", _RUST)
    if _SELECTIONS.isdisjoint([*target, *config["tool"]["hatch"]["build"]]):
        target["packages"] = [os.path.relpath(each, layout.root) for each in layout.packages]
        target["bypass-selection"] = not layout.packages
    target.setdefault("dev-mode-dirs", [f"{layout.python_source}"])
    builder = _Builder(f"{layout.root}", config=config)
    builder.tag, builder.added = contents.tag, {}
    with scratch_folder() as scratch:
        for path, data in contents.files.items():
            package = layout.python_source / path.partition("/")[0]
            is_in_place = is_editable and package in layout.packages
            file = (layout.python_source if is_in_place else scratch) / path
            file.parent.mkdir(parents=True, exist_ok=True)
            write_whole(file, data, is_executable=path.endswith(".so"))
            builder.added |= {} if is_in_place else {f"{file}": path}
        return _built(builder, folder, "editable" if is_editable else "standard")


def write_sdist(layout: Layout, folder: str) -> str:
    config, _ = _configuration(layout, "sdist", [])
    return _built(SdistBuilder(f"{layout.root}", config=config), folder, "standard")


def _configuration(
    layout: Layout, kind: str, unwanted: list[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The whole, and the table of that target. It leaves out what earlier builds wrote."""
    config = table = deepcopy(layout.pyproject)
    for key in ("tool", "hatch", "build", "targets", kind):
        table = table.setdefault(key, {})
    places = [layout.python_source / name.replace(".", "/") for name in layout.modules]
    products = [f"/{os.path.relpath(each, layout.root)}.*.so" for each in places]
    crates = [layout.root, *[each.parent for each in layout.modules.values()]]
    targets = [each / "target" for each in crates if (each / "Cargo.toml").is_file()]
    products += [f"/{os.path.relpath(each, layout.root)}" for each in targets]
    own = table.get("exclude", config["tool"]["hatch"]["build"].get("exclude", []))
    table["exclude"] = [*unwanted, *products, *own]
    return config, table


def _built(builder: WheelBuilder | SdistBuilder, folder: str, version: str) -> str:
    with _hatchlings_errors():
        [path] = builder.build(directory=folder, versions=[version])
    return Path(path).name


@contextmanager
def _hatchlings_errors() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as failure:
        raise Error(f"pyproject.toml: {failure}") from None
