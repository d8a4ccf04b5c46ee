"""Preparing the library's MIR on a second core, while the first warms the cache.

Machine code cannot be made ahead for a user's types, but the bodies that it is made from can.

Invariant: this changes no result, only when the work is done. So it may be stopped at any moment,
and a failure is left for the compilation that needs the body to report.
"""

import gc
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from limonite.base.diagnostics import DiagnosticSink
from limonite.base.ids import DefId
from limonite.driver.library.items import has_function_body, module_prefix
from limonite.driver.library.steps import prepare_mir
from limonite.driver.process import on_big_stack
from limonite.driver.session import open_library_session
from limonite.hir import queries as hir_queries
from limonite.query import Db

# The most used first, since the list is not always finished.
_MODULES = """
    core::option core::result core::iter::traits::iterator core::iter::adapters alloc::vec
    alloc::boxed core::slice::iter alloc::slice alloc::string core::cell alloc::rc alloc::sync
    core::ops core::array core::str::iter core::iter::sources std::collections std::sync::poison
    alloc::collections::vec_deque alloc::collections::binary_heap alloc::collections::btree
    alloc::borrow core::pin core::task core::future core::fmt::builders core::iter::range core::str
    core::char core::slice alloc::str core::tuple std::sync std::thread std::io std::path std::fs
    core::iter core::cmp core::ptr core::time core::num
""".split()  # noqa: SIM905
_BATCH = 200  # bodies between two writes to the store


@contextmanager
def prefetching() -> Iterator[None]:
    """Goes on for as long as the block does, if there is a core to spare."""
    if len(os.sched_getaffinity(0)) < 2:
        yield
        return
    start = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _main; _main()"
    with subprocess.Popen([sys.executable, "-c", start], stderr=subprocess.DEVNULL) as helper:
        try:
            yield
        finally:
            helper.kill()


def _main() -> None:
    gc.disable()
    on_big_stack(_prefetch)


def _prefetch() -> None:
    parent = os.getppid()
    db = open_library_session(DiagnosticSink())
    for count, function in enumerate(_functions(db), 1):
        prepare_mir(db, function)
        if db.sink.error_count or os.getppid() != parent:
            return
        if count % _BATCH == 0:
            db.flush()
    db.close()


def _functions(db: Db) -> Iterator[DefId]:
    for module in _MODULES:
        prefix = module_prefix(module)
        for item in hir_queries.crate_items(db, module.partition("::")[0]):
            if item.key.startswith(prefix) and has_function_body(db, item):
                yield item
