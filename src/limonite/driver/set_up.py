"""What the first run does before it compiles anything.

Invariant: asking whether it has been done imports none of the compiler's stages.
"""

from collections.abc import Callable

from limonite.driver.library import is_prepared, prepare_names

Progress = Callable[[str, float], None]


def library_is_ready() -> bool:
    return is_prepared()


def prepare_library(progress: Progress | None) -> None:
    prepare_names(progress)
