"""From a checked crate to LLVM IR, assembly, an object file or an executable.

Invariant: after an error nothing is written, to an output or to the cache.
"""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from limonite.codegen import cache, data, roots
from limonite.codegen.link import link
from limonite.codegen.lower.function import lower_function
from limonite.codegen.placement import Placement
from limonite.codegen.unit import Unit
from limonite.hir.queries import body_owners, visibility
from limonite.query import Db
from limonite.ty.instance import Instance


def write_outputs(db: Db, outputs: dict[str, Path]) -> None:
    """The keys are "llvm-ir", "asm", "obj" and "link"."""
    if outputs.keys() - {"link"}:
        _write_own_code(db, outputs)
    if "link" in outputs and not db.sink.error_count:
        _write_executable(db, outputs["link"])


def lower_own_code(db: Db) -> Unit:
    """As with rustc, this holds the crate and what it instantiates, and refers to the library."""
    placement = Placement(db, uses_cache=False)
    unit = placement.program
    if db.options.crate_type != "bin":
        public = [each for each in body_owners(db, db.local_crate) if visibility(db, each) is None]
        items = [item for each in public if (item := roots.root_item(db, each)) is not None]
        placement.exported.update(items)
        for item in items:
            unit.symbol(item)
    roots.add_roots(unit, is_linked=False)
    _lower_pending(unit)
    return unit


def _write_own_code(db: Db, outputs: dict[str, Path]) -> None:
    unit = lower_own_code(db)
    if db.sink.error_count:
        return
    if "llvm-ir" in outputs:
        outputs["llvm-ir"].write_text(unit.module.listing(), encoding="utf-8")
    if "asm" in outputs:
        outputs["asm"].write_text(unit.module.assembly_text(), encoding="utf-8")
    if "obj" in outputs:
        outputs["obj"].write_bytes(unit.module.object_code())


def _write_executable(db: Db, output: Path) -> None:
    placement = Placement(db, uses_cache=True)
    program, packs = placement.program, [placement.unoptimised, placement.optimised]
    roots.add_roots(program, is_linked=True)
    # A unit adds only to later ones, so the back end compiles each while Python lowers the next.
    with ThreadPoolExecutor(1) as compiler:
        objects = {}
        for unit in [program, *packs]:
            if unit.pending or unit is program:
                _lower_pending(unit)
                if db.sink.error_count:
                    return
                objects[unit] = compiler.submit(unit.module.object_code)
    for pack in reversed(packs):
        if pack in objects:
            cache.add_pack(db, pack, objects[pack].result())
    db.flush()
    cached = [cache.pack_path(db, name) for name in sorted(cache.packs_used(program))]
    with TemporaryDirectory(prefix="limonite-") as folder:
        own = Path(folder, f"{program.name}.o")
        own.write_bytes(objects[program].result())
        link(db, [own, *cached], output)


def _lower_pending(unit: Unit) -> None:
    while unit.pending:
        item, symbol = unit.pending.popleft()
        unit.begin(item)
        if isinstance(item, Instance):
            lower_function(unit, item, symbol)
        else:
            data.define_static(unit, item, symbol)
