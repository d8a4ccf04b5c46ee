"""`limonite clean`: removing a target folder.

Invariant: only a folder that is marked as a cache is removed, so a wrong setting loses nothing.
"""

from pathlib import Path
from shutil import rmtree

from limonite.project.build.products import forget_product
from limonite.project.errors import ProjectError


def clean(folder: Path, home: Path) -> None:
    """The shared runs of its build scripts are forgotten too, so they look at the machine anew."""
    if not folder.exists():
        return
    if not (folder / "CACHEDIR.TAG").is_file() or home.resolve().is_relative_to(folder.resolve()):
        problem = f"`{folder}` was not made as a target folder, so it may hold other files"
        raise ProjectError(problem, "look at it, and remove it yourself")
    for made in folder.glob("limonite/units/*/out"):
        forget_product(made.parent)
    if folder.is_symlink():
        folder.unlink()
    else:
        rmtree(folder)
