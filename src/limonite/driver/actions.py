"""The steps that both commands share.

Invariant: what is wrong with the command line or the machine is said before any long work starts,
and the compiler's stages are imported only then.
"""

import os
import sys
from argparse import Namespace

from msgspec.structs import replace

from limonite.base.cores import Background
from limonite.base.ids import crate_id
from limonite.base.source import as_unicode
from limonite.codegen.llvm.download import llvm_library
from limonite.driver.host import require_linker, require_supported_platform
from limonite.driver.incremental import products
from limonite.driver.job import C_LIBRARIES, Emit, Job
from limonite.driver.library import warm_up
from limonite.driver.library.names import is_prepared, prepare_names
from limonite.driver.library.rust_src import library_source, needs_download
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.flags import json_options, remapping
from limonite.driver.outputs import check_outputs
from limonite.driver.process import on_big_stack
from limonite.driver.progress import progress_bar
from limonite.query.housekeeping import remove_old_layers
from limonite.report.reporter import Reporter

_NAMES_SHARE = 0.5  # of the time that a whole set-up takes


def configure_reports(arguments: Namespace, sink: LevelledSink) -> None:
    reporter = sink.reporter
    reporter.format = arguments.error_format
    reporter.colour = arguments.color or "auto"
    reporter.width = arguments.diagnostic_width
    if "lints" in arguments:
        sink.set_levels(arguments.lints, arguments.cap_lints)
        paths = remapping(arguments)
        reporter.name_of = lambda file: as_unicode(paths.apply(file.written, "diagnostics"))
        in_json = json_options(arguments)
        reporter.is_short_in_json = "diagnostic-short" in in_json
        if "diagnostic-rendered-ansi" in in_json:
            reporter.colour = "always"


def run_job(job: Job, sink: LevelledSink) -> None:
    """Failure shows as `sink.error_count` or an exception."""
    options = job.options
    if job.log or options.link_reports:  # work that is reused leaves no trace
        job = replace(job, incremental=None)
    require_supported_platform()
    links = Emit.LINK in job.outputs and options.crate_type == "bin"
    links = links or not job.outputs.keys().isdisjoint(C_LIBRARIES)
    if links:
        require_linker(options.linker)
    check_outputs(job.outputs, job.source.path)
    if job.needs_library:
        set_up_library(sink.reporter, warm=links)
    sink.reporter.local_crate = crate_id(options.crate_name, options.metadata)
    if products.may_skip(job) and products.replay(job, sink):
        if job.statistics:
            print("reused the whole crate", file=sys.stderr)
        return
    from limonite.driver.pipeline import compile_crate

    on_big_stack(lambda: compile_crate(job, sink))


def set_up_library(reporter: Reporter, warm: bool = True) -> None:
    """`warm` also compiles the parts of the library that most programs use."""
    if not needs_download() and is_prepared() and (not warm or warm_up.is_warm()):
        return
    with progress_bar(reporter) as progress, Background() as background:
        announce = progress or (lambda step, fraction: None)
        share = _NAMES_SHARE if warm else 1
        announce("Fetching the standard library", 0)
        library_source()
        if warm:
            background.submit(llvm_library)  # if this fails, the warm-up tries again and says why
        on_big_stack(lambda: prepare_names(lambda step, done: announce(step, done * share)))
        if warm:
            announce("Compiling the common parts of the standard library", share)
            on_big_stack(warm_up.warm_up)
    remove_old_layers()


def prebuild_library(reporter: Reporter) -> None:
    """Does at once what a server would do in the background."""
    from limonite.driver.library import prebuild

    if prebuild.is_due():
        with progress_bar(reporter) as progress:
            prebuild.prebuild(len(os.sched_getaffinity(0)), progress)
