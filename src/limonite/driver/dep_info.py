"""`--emit=dep-info`: the files and environment variables that a crate was read from, for `make`."""

from pathlib import Path

from limonite.expand.files import Inputs
from limonite.query import Db


def dep_info(db: Db, outputs: list[Path]) -> str:
    inputs = db.state(Inputs)
    names = [*[source.written for source in inputs.sources if source.path], *inputs.other_files]
    files = [_escaped(name) for name in dict.fromkeys(names)]
    lines = [f"{_escaped(str(output))}: {' '.join(files)}\n" for output in outputs]
    # A rule for each file keeps `make` going once one is deleted.
    lines += [f"{file}:" for file in files]
    if inputs.variables:
        lines.append("")
    for name, value in sorted(inputs.variables.items()):
        setting = name if value is None else f"{name}={value}"
        lines.append("# env-dep:" + setting.translate(_VALUE_ESCAPES))
    return "\n".join([*lines, ""])


_VALUE_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\r": "\\r"})


def _escaped(path: str) -> str:
    return path.replace(" ", "\\ ")
