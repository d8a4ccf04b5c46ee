"""From a checked crate to LLVM IR, assembly, an object file or an executable.

Invariant: after an error nothing is written.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from limonite.codegen import errors, roots
from limonite.codegen.builder import AssemblyError, Unsupported
from limonite.codegen.link import LINKERS
from limonite.codegen.linked import write_linked
from limonite.codegen.lower.assembly import user_assembly
from limonite.codegen.placement import Placement
from limonite.codegen.reuse import Reuse
from limonite.codegen.unit import Unit
from limonite.codegen.worklist import lower_all
from limonite.hir.queries import body_owners, visibility
from limonite.query import Db
from limonite.ty.instance import Instance


def write_outputs(db: Db, outputs: dict[str, Path], reuse: Reuse | None = None) -> None:
    """The keys are "llvm-ir", "asm", "obj", "c", and those of `LINKERS`."""
    linked = {kind: path for kind, path in outputs.items() if kind in LINKERS}
    try:
        if outputs.keys() - {"c", *linked}:
            _write_own_code(db, outputs)
        if "c" in outputs:
            _write_c(db, outputs["c"])
        if linked and not db.sink.error_count:
            write_linked(db, linked, reuse)
    except AssemblyError as failure:
        db.emit(errors.refused_assembly(str(failure), db.state(user_assembly)))
    except Unsupported as what:  # outside any function
        db.emit(errors.beyond_back_end(db.options.backend, str(what)))


def lower_own_code(db: Db, also: Sequence[Instance] = (), as_c: bool = False) -> Unit:
    """As with rustc, this holds the crate and what it instantiates, and refers to the library.

    It defines and exports each of `also`, even one that is unused, inline or the library's.
    With `as_c` it is C, and holds all that it needs of the library too.
    """
    placement = Placement(db, uses_cache=False, as_c=as_c)
    unit = placement.program
    placement.exported.update(also)
    for instance in also:
        unit.symbol(instance)
    if db.options.crate_type != "bin":
        public = [each for each in body_owners(db, db.local_crate) if visibility(db, each) is None]
        items = [item for each in public if (item := roots.root_item(db, each)) is not None]
        placement.exported.update(items)
        for item in items:
            unit.symbol(item)
    roots.add_roots(unit, is_linked=as_c)
    lower_all(placement)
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


def _write_c(db: Db, output: Path) -> None:
    unit = lower_own_code(db, as_c=True)
    if not db.sink.error_count:
        output.write_text(unit.module.listing(), encoding="utf-8")
