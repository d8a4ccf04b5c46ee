"""From a checked crate to LLVM IR, assembly, an object file or an executable.

Invariant: after an error nothing is written, to an output or to the cache.
"""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from limonite.codegen import cache, data, errors, roots
from limonite.codegen.builder import AssemblyError, Divisible, Module, Unsupported
from limonite.codegen.link import LINKERS
from limonite.codegen.lower.assembly import user_assembly
from limonite.codegen.lower.function import lower_function
from limonite.codegen.placement import Placement
from limonite.codegen.reuse import Reuse
from limonite.codegen.unit import Unit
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
            _write_linked(db, linked, reuse)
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


def _write_c(db: Db, output: Path) -> None:
    unit = lower_own_code(db, as_c=True)
    if not db.sink.error_count:
        output.write_text(unit.module.listing(), encoding="utf-8")


def _write_linked(db: Db, outputs: dict[str, Path], reuse: Reuse | None) -> None:
    placement = Placement(db, uses_cache=True, reuse=reuse)
    program, functions = placement.program, placement.functions
    roots.add_roots(program, is_linked=True)
    _lower_own(placement, reuse)
    objects = _compile_units(db, placement)
    if db.sink.error_count:
        return
    packs = [pack for pack in (placement.optimised, placement.unoptimised) if pack in objects]
    for pack in packs:
        cache.add_pack(db, pack, objects[pack][0])
    db.flush()
    if packs:
        cache.trim_packs(db)
    own, used = objects[program], cache.packs_used(program)
    if reuse is not None:
        reuse.record(program, functions, objects[functions][0] if functions in objects else b"")
        own += reuse.kept.objects.values()
        used |= cache.packs_used(functions) | reuse.packs_used()
    with TemporaryDirectory(prefix="limonite-") as folder:
        paths = [Path(folder, f"{program.name}.{number}.o") for number in range(len(own))]
        for path, code in zip(paths, own):
            path.write_bytes(code)
        paths += [cache.pack_path(db, name) for name in sorted(used)]
        for kind, output in outputs.items():
            LINKERS[kind](db, paths, output)


def _compile_units(db: Db, placement: Placement) -> dict[Unit, list[bytes]]:
    """A unit adds only to later ones, so each is compiled while Python lowers the next."""
    program, objects = placement.program, {}
    with ThreadPoolExecutor(1) as compiler:
        for unit in (placement.functions, program, placement.unoptimised, placement.optimised):
            _lower_pending(unit)
            if db.sink.error_count:
                return {}
            if unit.references or unit is program:
                objects[unit] = compiler.submit(_object_files, unit.module)
    return {unit: job.result() for unit, job in objects.items()}


def _object_files(module: Module) -> list[bytes]:
    return module.object_parts() if isinstance(module, Divisible) else [module.object_code()]


def _lower_own(placement: Placement, reuse: Reuse | None) -> None:
    program, functions = placement.program, placement.functions
    wanted = [] if reuse is None else reuse.wanted
    while program.pending or functions.pending or wanted:
        while wanted:
            program.symbol(wanted.pop())
        _lower_pending(program)
        _lower_pending(functions)
    if reuse is not None:
        reuse.define_locations(program)


def _lower_pending(unit: Unit) -> None:
    while unit.pending:
        item, symbol = unit.pending.popleft()
        unit.begin(item)
        if isinstance(item, Instance):
            lower_function(unit, item, symbol)
        else:
            data.define_static(unit, item, symbol)
