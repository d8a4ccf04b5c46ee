"""Running the compiler's stages over the standard library, which is the largest test there is.

Invariant: the library is correct Rust, so every failure here is a fault of the compiler. `limonite
sysroot --verify` checks it all. For work on one stage, `python -m limonite.driver.library.verify`
takes a sample, and groups the failures by cause.
"""

from __future__ import annotations

import argparse
import gc
import re
import sys
import time
import traceback
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from limonite.base.diagnostics import Diagnostic, DiagnosticSink, FatalError, Level, error
from limonite.base.ids import DefId, DefKind, def_id, stable_hash
from limonite.borrowck.regions.items import check_item_regions
from limonite.driver.body_checks import with_nested
from limonite.driver.library.items import with_inner_items
from limonite.driver.process import on_big_stack
from limonite.driver.session import open_library_session
from limonite.hir import queries as hir_queries
from limonite.mir.optimise.runtime import runtime_mir
from limonite.mir.queries import borrow_check, check_library_bodies, final_mir, mir_built
from limonite.mir.verify import verify_body
from limonite.query import Db, Layer
from limonite.query.engine import def_span, describe, query_stack_of
from limonite.ty.instance import item_instance
from limonite.typeck.collect.complete import collect_item
from limonite.typeck.collect.signatures import has_known_type
from limonite.typeck.results import typeck

CRATES = ("core", "alloc", "std")
STAGES = ("signatures", "hir", "typeck", "mir", "final", "borrowck")
_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN, DefKind.CLOSURE)
_FLUSH_EVERY = 500


def verify_library(sink: DiagnosticSink, progress: Callable[[str, float], None] | None) -> int:
    """Gives the number of bodies checked."""
    db = open_library_session(sink)
    check_library_bodies(db)
    # What is stored would skip the checks; and MIR built for checking is not the best to run.
    db.stores.pop(Layer.MEANING).close()
    items = [item for crate in CRATES for item in hir_queries.crate_items(db, crate)]
    bodies = 0
    for position, outermost in enumerate(items):
        for item in with_inner_items(db, outermost):
            bodies += check_item(db, item, STAGES[-1])
            db.emit_delayed()
        if position % _FLUSH_EVERY == 0:
            db.flush()
            if progress is not None:
                progress(f"Checking {outermost.crate}", position / len(items))
    db.close()
    return bodies


def check_item(db: Db, item: DefId, last_stage: str) -> bool:
    """Whether it has a body that was checked."""
    stages = STAGES[: STAGES.index(last_stage) + 1]
    collect_item(db, item)
    if "borrowck" in stages:
        check_item_regions(db, item)
    if "hir" not in stages or not hir_queries.has_body(db, item):
        return False
    hir_queries.body(db, item)
    if "typeck" not in stages or (item.kind is DefKind.ANON_CONST and not has_known_type(db, item)):
        return False
    if typeck(db, item).has_errors or "mir" not in stages:
        return True
    for definition in with_nested(db, item):
        faults = verify_body(db, mir_built(db, definition))
        if "final" in stages and not faults:
            faults = verify_body(db, final_mir(db, definition), is_final=True)
        if "final" in stages and not faults and definition.kind in _FUNCTIONS:
            faults = verify_body(db, runtime_mir(db, item_instance(definition), False), True)
        for fault in faults:
            db.emit(error(None, def_span(db, definition), f"broken MIR: {fault}"))
    if "borrowck" in stages:
        borrow_check(db, item)
    return True


def _failure_of(db: Db, item: DefId, stage: str, trace: bool) -> tuple[str, str] | None:
    """A cause that like failures share, and this one's details."""
    db.sink = DiagnosticSink()
    try:
        check_item(db, item, stage)
        db.emit_delayed()
    except FatalError:
        pass
    except Exception as failure:
        if trace:
            traceback.print_exception(failure, limit=-15)
        frame = traceback.extract_tb(failure.__traceback__, limit=-1)[0]
        place = f"{frame.filename.rpartition('/limonite/')[2]}:{frame.lineno}"
        queries = "".join([f" in {describe(each)}" for each in query_stack_of(failure)[:1]])
        return f"{type(failure).__name__} at {place}", f"{failure}"[:200] + queries[:200]
    errors = [each for each in db.sink.diagnostics if each.level is Level.ERROR]
    if not errors:
        return None
    cause = f"{errors[0].code or ''} {re.sub(r'`[^`]*`|[0-9]+', '_', errors[0].message)}"[:100]
    return cause, " | ".join([_brief(each) for each in errors[: 5 if trace else 1]])


def _brief(diagnostic: Diagnostic) -> str:
    place = f"{diagnostic.span}".rpartition("library/")[2]
    return f"{place}: {diagnostic.message} {diagnostic.span_label}"[:400]


def _chosen_items(db: Db, arguments: argparse.Namespace) -> list[DefId]:
    if arguments.retry:
        items = [def_id(line.split("\t")[0]) for line in arguments.retry.read_text().splitlines()]
    else:
        items = [item for crate in arguments.crates for item in hir_queries.crate_items(db, crate)]
    if arguments.match:
        items = [item for item in items if re.search(arguments.match, repr(item))]
    items.sort(key=lambda item: stable_hash(arguments.seed + item.key))
    chosen: list[DefId] = []
    for item in items:
        if len(chosen) == arguments.sample:
            break
        if arguments.stage == "signatures" or hir_queries.has_body(db, item):
            chosen.append(item)
    return chosen


def _survey(arguments: argparse.Namespace) -> int:
    db = open_library_session(DiagnosticSink())
    if arguments.stage == "borrowck":
        check_library_bodies(db)
    if not arguments.store:
        db.stores.pop(Layer.MEANING).close()
    failures: dict[str, list[tuple[DefId, str]]] = defaultdict(list)
    start = time.process_time()
    checked = 0
    for outermost in _chosen_items(db, arguments):
        for item in with_inner_items(db, outermost):
            checked += 1
            if failure := _failure_of(db, item, arguments.stage, arguments.trace):
                failures[failure[0]].append((item, failure[1]))
        if time.process_time() - start > arguments.seconds:
            break
    db.close()
    for cause, cases in sorted(failures.items(), key=lambda entry: -len(entry[1]))[:30]:
        print(f"{len(cases):5}  {cause}")
        for item, details in cases[: arguments.examples]:
            print(f"         {item}: {details}")
    rows = [
        f"{item.key}\t{cause}\t{text!r}\n" for cause in failures for item, text in failures[cause]
    ]
    if arguments.failures:
        arguments.failures.write_text("".join(rows))
    print(f"{checked - len(rows)} of {checked} passed in {time.process_time() - start:.1f} s")
    return bool(rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("stage", choices=STAGES, help="the last stage to run")
    add("--crates", nargs="+", default=CRATES)
    add("--match", metavar="REGEX", help="only the items whose path matches")
    add("--sample", type=int, metavar="N")
    add("--seed", default="", help="picks another sample")
    add("--seconds", type=float, default=float("inf"), help="stop after this much CPU time")
    add("--failures", type=Path, metavar="FILE", help="write each failure there")
    add("--retry", type=Path, metavar="FILE", help="only the items in a --failures file")
    add("--examples", type=int, default=2, metavar="N", help="shown for each cause")
    add("--trace", action="store_true", help="print tracebacks, and more errors")
    add("--store", action="store_true", help="use and fill the cache's meaning layer")
    arguments = parser.parse_args()
    gc.disable()
    return on_big_stack(lambda: _survey(arguments))


if __name__ == "__main__":
    sys.exit(main())
