"""The sanitizer and the interpreter give generated programs one verdict, at one line.

`SEEDS=100..120 pytest tests/test_two_engines.py` tries others.
"""

import os
import re

import pytest
from generated_unsafe import program

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.options import Aliasing, Options
from limonite.base.source import SourceFile
from limonite.driver.job import Job
from limonite.driver.options.target_cfg import target_cfg
from limonite.driver.pipeline import check_crate
from limonite.driver.process import on_big_stack
from limonite.driver.session import open_session
from limonite.interp.program.run import execute
from limonite.interp.program.settings import Settings

pytestmark = pytest.mark.usefixtures("library")

CASES = 40
SEEDS = range(*map(int, os.environ.get("SEEDS", "0..1").split("..")))
MODELS = {Aliasing.STACKED: [], Aliasing.TREE: ["-Zmiri-tree-borrows"]}


def interpreted(source, model):
    """The line of each case's report, or None. The program is checked once for them all."""
    cfg = target_cfg(debug_assertions=True, overflow_checks=True, unstable=False)
    options = Options(edition=2021, cfg=cfg, cap_lints="allow")
    db = open_session(options, DiagnosticSink())
    check_crate(db, Job(options=options, source=SourceFile("main.rs", "", source), outputs={}))
    lines = []
    for case in range(CASES):
        settings = Settings(arguments=("main", str(case)), aliasing=model, leaks=False)
        spans = [each.span for each in execute(db, settings).diagnostics]
        lines.append(spans[0].file.position(spans[0].lo)[0] if spans else None)
    db.close()
    return lines


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("seed", SEEDS)
def test_verdicts_and_lines_are_equal(build, run, seed, model):
    source = program(seed, CASES)
    build("main", source, "-Zsanitizer=undefined", "-Zmiri-ignore-leaks", *MODELS[model])
    found = []
    for case in range(CASES):
        ran = run("./main", str(case))
        place = re.match(r"error: Undefined Behavior.*\n *--> main.rs:(\d+)", ran.stderr)
        assert ran.returncode == bool(place), ran.stderr
        found.append(place and int(place[1]))
    assert found == on_big_stack(lambda: interpreted(source, model))
    assert CASES // 10 <= found.count(None) <= CASES - CASES // 10  # both kinds are there
