"""What can go wrong in finding and loading a crate."""

from pathlib import Path

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.span import Span


def unreadable(span: Span | None, name: str, path: Path, reason: str) -> Diagnostic:
    diagnostic = error("E0786", span, f"cannot load the crate `{name}` from `{path}`: {reason}")
    return diagnostic.help(f"compile `{name}` again with this compiler")


def several(span: Span | None, name: str, paths: list[Path]) -> Diagnostic:
    diagnostic = error("E0464", span, f"there are several candidates for the crate `{name}`")
    for path in paths:
        diagnostic.note(f"one is `{path}`")
    return diagnostic.help(f"choose with `--extern {name}=PATH`")


def same_identity(span: Span | None, name: str, path: Path) -> Diagnostic:
    diagnostic = error("E0519", span, f"`{path}` cannot be told from another crate named `{name}`")
    return diagnostic.help("compile them with different `-C metadata`")


def missing_dependency(span: Span | None, name: str, user: str, is_stale: bool) -> Diagnostic:
    if is_stale:
        message = f"`{user}` was compiled against another build of the crate `{name}`"
        return error("E0460", span, message).help(f"compile `{user}` again")
    message = f"can't find crate for `{name}`, which `{user}` depends on"
    return error("E0463", span, message).help("name its folder with `-L`")
