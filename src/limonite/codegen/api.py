"""From a checked crate to LLVM IR, assembly, an object file or an executable.

Invariant: after an error nothing is written, to an output or to the cache.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from limonite.base.cores import Background, Task
from limonite.base.ids import CrateId, DefId
from limonite.base.scratch import scratch_folder
from limonite.codegen import cache, data, dependencies, errors, roots
from limonite.codegen.builder import AssemblyError, Divisible, Unsupported
from limonite.codegen.link import LINKERS, write_objects
from limonite.codegen.lower.assembly import assembler_reads_files, user_assembly
from limonite.codegen.lower.function import lower_function
from limonite.codegen.placement import Placement
from limonite.codegen.reuse import Reuse
from limonite.codegen.sanitize.runtime import runtime_object
from limonite.codegen.unit import Item, Unit
from limonite.crates.api import crate_info
from limonite.crates.archive import loaded_crates
from limonite.hir.queries import body_owners, linked_crates, visibility
from limonite.query import Db
from limonite.ty.instance import Instance
from limonite.ty.queries import static_allocation

_PackJobs = dict[str, tuple[Unit, list[Task[bytes]]]]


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
    _lower_own(placement)
    return unit


def fill_cache(db: Db, also: Sequence[Item]) -> None:
    """With the library's code that the local crate would link, if it used these items too."""
    placement = Placement(db, uses_cache=True)
    for item in also:
        placement.program.symbol(item)
    roots.add_roots(placement.program, is_linked=True)
    _lower_own(placement)
    with Background() as compiler:
        jobs = _compile_packs(db, placement, compiler)
    if not db.sink.error_count:
        _keep_packs(db, jobs)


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
    _check_panic_strategies(db)
    uses_cache = bool(db.stored_crates)  # a `#![no_core]` program has none
    placement = Placement(db, uses_cache, reuse)
    program, parts = placement.program, placement.parts
    roots.add_roots(program, is_linked=True)
    jobs: dict[Unit, list[Task[bytes]]] = {}
    packs: _PackJobs = {}
    dependency_packs = []
    # Each unit is compiled while Python lowers the next.
    with Background() as compiler:

        def compile_own(units: list[Unit]) -> None:
            for unit in units:
                if unit not in jobs and not db.sink.error_count and not db.options.founds_cache:
                    jobs[unit] = _submit(compiler, unit)

        _lower_program(placement, reuse, compile_own)
        if reuse is None and not placement.hosts_dependencies():
            compile_own([*parts, program])
        for crate, unit in _needed_dependencies(placement):
            dependency_packs.append(_compile_dependency(unit, crate, compiler, packs))
            _lower_program(placement, reuse, compile_own)
        if reuse is not None:
            reuse.define_locations(program)
        if "cdylib" in outputs:
            _check_dylib_state(db, [program, *placement.dependencies.values()])
        if db.sink.error_count:
            return
        compile_own([*parts, program])
        packs |= _compile_packs(db, placement, compiler) if uses_cache else {}
    if db.sink.error_count:
        return
    if uses_cache:
        _keep_packs(db, packs)
    if db.options.founds_cache:
        return
    used = set(dependency_packs)
    objects = _results(jobs[program])
    changed = [code for part in parts for code in _results(jobs[part])]
    if reuse is None:
        objects += changed
    else:
        reuse.record([program, *placement.dependencies.values()], parts, changed)
        objects += reuse.objects()
        used |= reuse.packs_used()
    if program.profile.is_checked:
        objects.append(runtime_object(db))
    used.update(*[cache.packs_used(unit) for unit in jobs])
    library, loose = [], []
    if used:
        cached = db.state(cache.Packs)
        library = [each for each in cached.reached(used) if each not in dependency_packs]
        objects, loose = objects + cached.objects(dependency_packs), cached.objects(library)
    with scratch_folder() as folder, Background() as background:
        if reuse is not None:
            background.submit(partial(reuse.join_packs, library, loose))
        written = write_objects(folder, objects + loose)
        for kind, output in outputs.items():
            LINKERS[kind](db, written, output)


def _compile_dependency(unit: Unit, crate: CrateId, compiler: Background, jobs: _PackJobs) -> str:
    """Gives the name of its pack, which is added to `jobs` unless the cache has it."""
    db, name = unit.db, dependencies.pack_name(unit, crate)
    if dependencies.take_from_cache(unit, crate, name):
        return name
    earlier_blocks = len(db.state(user_assembly))
    _lower_pending(unit)
    if assembler_reads_files(db, earlier_blocks):
        name += "-once"  # which no compilation looks for, since the name does not cover the files
    if not db.sink.error_count:
        jobs[name] = unit, _submit(compiler, unit)
    return name


def _check_panic_strategies(db: Db) -> None:
    """Code that was compiled to abort may rely on no panic passing through it."""
    if db.options.panic == "unwind" and db.options.harness != "proc-macro":
        for crate in linked_crates(db):
            if (info := crate_info(db, crate)).settings.panic == "abort":
                raise db.sink.fatal(errors.other_panic_strategy(info.name, "abort", "unwind"))


def _check_dylib_state(db: Db, units: list[Unit]) -> None:
    """A `cdylib` would share a `dylib`'s statics with its host, but ours can only copy them."""
    loaded = db.state(loaded_crates)
    for item, _ in [each for unit in units for each in unit.definitions.values()]:
        if type(item) is DefId and item.crate in loaded and loaded[item.crate].path.suffix == ".so":
            if (allocation := static_allocation(db, item)) is not None and allocation.mutable:
                db.emit(errors.copied_dylib_state(item))
                return


def _compile_packs(db: Db, placement: Placement, compiler: Background) -> _PackJobs:
    """Those that the cache lacks, by name."""
    packs = db.state(cache.Packs)
    if not db.options.founds_cache:
        packs.check_foundation()
    jobs = {}
    while (pack := placement.next_pack()) is not None:
        _lower_pending(pack)
        if db.sink.error_count:
            break
        jobs[pack.name] = pack, _submit(compiler, pack)
        db.show_status(f"Compiling parts of the standard library for the first time: {len(jobs)}")
    db.show_status("")
    return jobs


def _keep_packs(db: Db, jobs: _PackJobs) -> None:
    db.state(cache.Packs).add({name: (unit, _results(job)) for name, (unit, job) in jobs.items()})
    db.flush()


def _submit(compiler: Background, unit: Unit) -> list[Task[bytes]]:
    module = unit.take_module()
    parts = module.object_parts() if isinstance(module, Divisible) else [module.object_code]
    return [compiler.submit(part) for part in parts]


def _results(tasks: list[Task[bytes]]) -> list[bytes]:
    return [task.result() for task in tasks]


def _lower_own(placement: Placement) -> None:
    """All of the user's crates."""
    _lower_program(placement, None)
    for _, unit in _needed_dependencies(placement):
        _lower_pending(unit)
        _lower_program(placement, None)


def _needed_dependencies(placement: Placement) -> Iterator[tuple[CrateId, Unit]]:
    """Each must be lowered, and then the program again, before the next is asked for."""
    for crate, unit in placement.dependencies.items():
        placement.seal(unit)
        if unit.pending:  # whose order would follow from what else was reused
            unit.pending = deque(sorted(unit.pending, key=lambda entry: entry[1].name))
            yield crate, unit


def _lower_program(
    placement: Placement,
    reuse: Reuse | None,
    finished: Callable[[list[Unit]], None] = lambda parts: None,
) -> None:
    """`finished` is told, again and again, of the parts that will not change any more."""
    program, parts = placement.program, placement.parts
    wanted = [] if reuse is None else reuse.wanted
    while True:
        while wanted:
            program.symbol(wanted.pop())
        if (unit := next((each for each in (program, *parts) if each.pending), None)) is None:
            return
        _lower_pending(unit)
        finished([part for part in parts[:-1] if not part.pending])


def _lower_pending(unit: Unit) -> None:
    while unit.pending:
        item, symbol = unit.pending.popleft()
        unit.begin(item)
        if isinstance(item, Instance):
            lower_function(unit, item, symbol)
        else:
            data.define_static(unit, item, symbol)
