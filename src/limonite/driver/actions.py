"""The steps that both commands share.

Invariant: what is wrong with the command line or the machine is said before any long work starts,
and the compiler's stages are imported only then.
"""

from argparse import Namespace

from limonite.base.ids import crate_id
from limonite.driver.host import require_linker, require_supported_platform
from limonite.driver.job import Emit, Job
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.outputs import check_outputs
from limonite.driver.process import on_big_stack
from limonite.driver.progress import progress_bar
from limonite.driver.rust_src import library_source, needs_download
from limonite.report.reporter import Reporter


def configure_reports(arguments: Namespace, sink: LevelledSink) -> None:
    sink.reporter.format = arguments.error_format
    sink.reporter.colour = arguments.color
    if "lints" in arguments:
        sink.set_levels(arguments.lints, arguments.cap_lints)


def run_job(job: Job, sink: LevelledSink) -> None:
    """Failure shows as `sink.error_count` or an exception."""
    options = job.options
    require_supported_platform()
    if Emit.LINK in job.outputs and options.crate_type == "bin":
        require_linker(options.linker)
    check_outputs(job.outputs, job.source.path)
    if job.needs_library:
        set_up_library(sink.reporter)
    sink.reporter.local_crate = crate_id(options.crate_name, options.metadata)
    from limonite.driver.pipeline import compile_crate

    on_big_stack(lambda: compile_crate(job, sink))


def set_up_library(reporter: Reporter) -> None:
    if needs_download():
        with progress_bar(reporter) as progress:
            if progress is not None:
                progress("Downloading the standard library", 0)
            library_source()
    else:
        library_source()
    from limonite.driver.set_up import library_is_ready, prepare_library

    if not library_is_ready():
        with progress_bar(reporter) as progress:
            on_big_stack(lambda: prepare_library(progress))
