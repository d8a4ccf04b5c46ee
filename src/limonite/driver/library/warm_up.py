"""Warming the cache, so that a user's first program does not pay for the parts of std that all use.

Invariant: asking whether it has been done imports none of the compiler's stages. It comes before
any other link, so that every cache starts with the same machine code.
"""

import fcntl
import gc
import os
from pathlib import Path
from shutil import rmtree

from msgspec.structs import replace

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.options import Options
from limonite.base.scratch import scratch_folder
from limonite.base.source import SourceFile, read_source
from limonite.codegen import WARM_MARK
from limonite.driver.job import Emit, Job
from limonite.driver.library.names import LibraryError, tidy_stores
from limonite.driver.library.rust_src import library_source
from limonite.driver.options.target_cfg import target_cfg
from limonite.query import Layer
from limonite.query.versions import layer_folder

PREBUILT = "prebuilt"  # the folder, beside the mark, of the marks of `prebuild`
_PROGRAM = Path(__file__).with_name("warm_up.rs")


def _marker() -> Path:
    return layer_folder(Layer.CODE, library_source()) / WARM_MARK


def is_warm() -> bool:
    """Or as warm as it can be made."""
    marker = _marker()
    folder = next(each for each in marker.parents if each.exists())
    return marker.exists() or not os.access(folder, os.W_OK)


def debug_options(crate_name: str) -> Options:
    """Those of a build with no flags."""
    cfg = target_cfg(debug_assertions=True, overflow_checks=True, unstable=False)
    return Options(crate_name=crate_name, edition=2024, cfg=cfg)


def warm_up() -> None:
    """Compiles one program. The library's names are ready; call it on the big-stack thread."""
    from limonite.driver.library.prefetch import prefetching
    from limonite.driver.pipeline import compile_crate

    marker = _marker()
    marker.parent.mkdir(parents=True, exist_ok=True)
    options = replace(debug_options("warm_up"), cap_lints="allow", founds_cache=True)
    source = SourceFile(_PROGRAM.name, str(_PROGRAM), read_source(_PROGRAM))
    with marker.with_name("lock").open("w") as lock, scratch_folder() as folder:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if marker.exists():
            return
        gc.collect()  # what preparing the names left behind
        sink = DiagnosticSink()
        job = Job(options=options, source=source, outputs={Emit.LINK: folder / "warm_up"})
        with prefetching():
            compile_crate(job, sink)
        if sink.error_count:
            raise LibraryError("std", sink.diagnostics)
        tidy_stores()
        rmtree(marker.with_name(PREBUILT), ignore_errors=True)  # its packs were discarded
        marker.touch()
