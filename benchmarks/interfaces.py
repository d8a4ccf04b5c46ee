"""Timing each other way of using limonite beside its nearest peer, on a small and a large crate.

Invariant: each row has a crate that neither side has seen, so nothing of an earlier row is reused.
"""

import shlex
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from measure import PROGRAMS, Bench, Sample, as_module, run

_LARGE = 6  # programs
_MANIFEST = '[package]\nname = "whole"\nedition = "2021"\n[lib]\npath = "whole.rs"\n'
_ENTRIES = """
/// ```
/// whole::{name}::start();
/// ```
pub fn run_{name}() {{ {name}::start() }}
#[test]
fn test_{name}() {{ {name}::start() }}
"""
_EVERY_MIR = """
crate = limonite.open_file("whole.rs", edition=2021)
[item.mir() for item in crate.items() if item.has_body]"""
_FILE = "whole.rs --edition=2021"
_RUSTC = f"rustc {_FILE}"
_LIBRARY = f"{_RUSTC} --crate-type=lib"


class Row(NamedTuple):
    """The commands are lines for a shell, in the crate's folder."""

    title: str
    ours: str
    peer_title: str
    peer: str


def _python(code: str) -> str:
    return shlex.join([sys.executable, "-c", f"import limonite\n{code}"])


ROWS = [
    Row(
        "`test FILE`",
        f"limonite test {_FILE}",
        "`rustc --test`, and the run",
        f"{_RUSTC} --test && ./whole",
    ),
    Row("`test --doc`", "limonite test --doc", "`cargo test --doc`", "cargo test --doc"),
    Row(
        "`interpret`", f"limonite interpret {_FILE}", "`rustc`, and the run", f"{_RUSTC} && ./whole"
    ),
    Row("`show mir`", f"limonite show mir {_FILE}", "`rustc --emit=mir`", f"{_RUSTC} --emit=mir"),
    Row(
        "`explore`",
        f"limonite explore {_FILE} --crate-type=lib -o page",
        "`rustc --emit=mir,llvm-ir,asm`",
        f"{_LIBRARY} --emit=mir,llvm-ir,asm",
    ),
    Row(
        "`open_file`, and each `mir()`",
        _python(_EVERY_MIR),
        "`rustc --emit=mir`",
        f"{_RUSTC} --emit=mir",
    ),
    Row(
        "`load`", _python("limonite.load('whole.rs', edition=2021)"), "`rustc -O`", f"{_LIBRARY} -O"
    ),
]


def time_interfaces(bench: Bench) -> Iterator[tuple[Row, Sample, Sample]]:
    """With the samples for the small crate and for the large one."""
    run(sys.executable, "-c", "import limonite; limonite.load_source('')")  # builds the run-time
    for row in ROWS:
        yield row, _time(bench, row, PROGRAMS[:1]), _time(bench, row, PROGRAMS[:_LARGE])


def _time(bench: Bench, row: Row, programs: list[Path]) -> Sample:
    folder = Path(mkdtemp(dir=bench.folder))
    parts = [f"#![allow(warnings)] // {folder}\n", *map(as_module, programs)]
    parts += [_ENTRIES.format(name=each.stem) for each in programs]
    parts.append(f"fn main() {{ {programs[0].stem}::start() }}\n")
    (folder / "whole.rs").write_text("".join(parts))
    (folder / "Cargo.toml").write_text(_MANIFEST)
    # Past rustup's proxies.
    start = f'cd "$0"; PATH={shlex.quote(str(Path(bench.rustc).parent))}:$PATH'
    ours, peer = [run("sh", "-ec", f"{start}; {each}", folder)[0] for each in (row.ours, row.peer)]
    return Sample(row.title, ours, peer)
