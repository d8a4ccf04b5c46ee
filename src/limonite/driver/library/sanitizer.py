"""The sanitizer's run-time, which is compiled from `support/sanitizer/` when it is first needed.

Invariant: it is one object that shows only its own names, and has its own copy of what it uses of
the library. So none of its code is checked.
"""

import subprocess

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.options import Options
from limonite.base.scratch import scratch_folder
from limonite.base.source import SUPPORT, SourceFile, read_source
from limonite.codegen.sanitize.runtime import Runtime, runtime_object
from limonite.driver.job import Emit, Job
from limonite.driver.library.names import LibraryError
from limonite.driver.options.target_cfg import target_cfg
from limonite.query import Db, Layer, provides

_ROOT = SUPPORT / "sanitizer/lib.rs"
_TABLE = "sanitizer"


@provides(runtime_object)
def _runtime_object(db: Db) -> bytes:
    store = db.stores[Layer.CODE]
    found: Runtime | None = store.get(_TABLE, "", None)
    if found is None:
        found = Runtime(_compile())
        store.put(_TABLE, "", found)
    return found.code


def _compile() -> bytes:
    from limonite.driver.pipeline import compile_crate

    options = Options(
        crate_name="sanitizer",
        crate_type="lib",
        edition=2024,
        cfg=target_cfg(debug_assertions=False, overflow_checks=False, panic="abort", unstable=True),
        unstable_features=True,
        opt_level=2,
        debug_assertions=False,
        overflow_checks=False,
        panic="abort",
        cap_lints="allow",
    )
    source, sink = (
        SourceFile(str(_ROOT), str(_ROOT), read_source(_ROOT), "sanitizer"),
        DiagnosticSink(),
    )
    with scratch_folder() as folder:
        archive = folder / "libsanitizer.a"
        compile_crate(Job(options=options, source=source, outputs={Emit.STATICLIB: archive}), sink)
        if sink.error_count:
            raise LibraryError("sanitizer", sink.diagnostics)
        return subprocess.run(["ar", "p", archive], capture_output=True, check=True).stdout
