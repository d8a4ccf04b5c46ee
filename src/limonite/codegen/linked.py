"""Making what is linked: the objects of a program, its dependencies and the library, and the link.

Invariant: after an error nothing is written, to an output or to the cache.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from limonite.base.cores import Background, Task
from limonite.base.ids import CrateId, DefId
from limonite.base.scratch import scratch_folder
from limonite.codegen import cache, dependencies, errors, roots
from limonite.codegen.builder import Divisible
from limonite.codegen.kept_parts import KeptParts
from limonite.codegen.link import LINKERS, write_objects
from limonite.codegen.lower.assembly import assembler_reads_files, user_assembly
from limonite.codegen.placement import Placement
from limonite.codegen.reuse import Reuse
from limonite.codegen.sanitize.runtime import runtime_object
from limonite.codegen.unit import Item, Unit
from limonite.codegen.worklist import lower_all, lower_pending, lower_program, needed_dependencies
from limonite.crates.api import crate_info
from limonite.crates.archive import loaded_crates
from limonite.hir.queries import linked_crates
from limonite.query import Db
from limonite.ty.queries import static_allocation

_PackJobs = dict[str, tuple[Unit, list[Task[bytes]]]]
_FIRST_TIME = "Compiling parts of the standard library for the first time"


def fill_cache(db: Db, also: Sequence[Item]) -> None:
    """With the library's code that the local crate would link, if it used these items too."""
    placement = Placement(db, uses_cache=True)
    for item in also:
        placement.program.symbol(item)
    roots.add_roots(placement.program, is_linked=True)
    lower_all(placement)
    jobs: _PackJobs = {}
    with Background() as compiler:
        _compile_remaining_packs(db, placement, compiler, jobs)
    if not db.sink.error_count:
        _add_packs(db, jobs)
        _save_packs(db)


def write_linked(db: Db, outputs: dict[str, Path], reuse: Reuse | None) -> None:
    _check_panic_strategies(db)
    uses_cache = bool(db.stored_crates)  # a `#![no_core]` program has none
    placement = Placement(db, uses_cache, reuse)
    program = placement.program
    roots.add_roots(program, is_linked=True)
    jobs: dict[Unit, list[Task[bytes]]] = {}
    packs: _PackJobs = {}
    dependency_packs = []
    # Each unit is compiled while Python lowers the next.
    with Background() as compiler:

        def compile_own(units: list[Unit]) -> None:
            for unit in units:
                if unit not in jobs and not db.sink.error_count and not db.options.founds_cache:
                    jobs[unit] = _submit(compiler, unit, is_own=True)
            # These give LLVM the most to do for the least lowering, so it is to have them early.
            _compile_packs(db, placement.next_single_pack, compiler, packs)

        lower_program(placement, reuse, compile_own)
        if reuse is None and not placement.hosts_dependencies():
            compile_own(placement.own_units())
        for crate, unit in needed_dependencies(placement):
            dependency_packs.append(_compile_dependency(unit, crate, compiler, packs))
            lower_program(placement, reuse, compile_own)
        if reuse is not None:
            reuse.move_locations(program)
        if "cdylib" in outputs:
            _check_dylib_state(db, [program, *placement.dependencies.values()])
        if db.sink.error_count:
            return
        compile_own(placement.own_units())
        if uses_cache:
            _compile_remaining_packs(db, placement, compiler, packs)
    if db.sink.error_count:
        return
    if uses_cache:
        _add_packs(db, packs)
    if db.options.founds_cache:
        _save_packs(db)
        return
    own = {unit: _results(tasks) for unit, tasks in jobs.items()}
    _link(placement, reuse, own, dependency_packs, outputs)


def _link(
    placement: Placement,
    reuse: Reuse | None,
    own: dict[Unit, list[bytes]],
    dependency_packs: list[str],
    outputs: dict[str, Path],
) -> None:
    """`own` has the objects of `placement.own_units`."""
    program, db = placement.program, placement.program.db
    used = set(dependency_packs)
    objects = [code for unit in placement.own_units() for code in own[unit]]
    archives = []
    if reuse is not None:
        reuse.note_compiled([*own, *placement.dependencies.values()])
        archives = [each.path for each in reuse.archives()]
        used |= reuse.packs_used()
    if program.profile.is_checked:
        objects.append(runtime_object(db))
    used.update(*[cache.packs_used(unit) for unit in own])
    library, loose = [], []
    if used:
        cached = db.state(cache.Packs)
        library = [each for each in cached.reached(used) if each not in dependency_packs]
        objects, loose = objects + cached.objects(dependency_packs), cached.objects(library)
    with scratch_folder() as folder, Background() as background:
        if reuse is not None:
            background.submit(partial(reuse.join_packs, library, loose))
        written = write_objects(folder, objects + loose, archives)
        if db.stored_crates:
            written.chores.append(partial(_save_packs, db))
        if reuse is not None:
            written.chores.append(partial(_keep_code, placement, reuse, own))
        for kind, output in outputs.items():
            LINKERS[kind](db, written, output)
        written.do_chores()


def _keep_code(placement: Placement, reuse: Reuse, own: dict[Unit, list[bytes]]) -> None:
    reuse.keep(placement.parts, [code for part in placement.parts for code in own[part]])
    for unit in placement.statics.values():
        reuse.keep([unit], own[unit], has_statics=True)


def _compile_dependency(unit: Unit, crate: CrateId, compiler: Background, jobs: _PackJobs) -> str:
    """Gives the name of its pack, which is added to `jobs` unless the cache has it."""
    db, name = unit.db, dependencies.pack_name(unit, crate)
    if dependencies.take_from_cache(unit, crate, name):
        return name
    earlier_blocks = len(db.state(user_assembly))
    lower_pending(unit)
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


def _compile_remaining_packs(
    db: Db, placement: Placement, compiler: Background, jobs: _PackJobs
) -> None:
    if not db.options.founds_cache:
        db.state(cache.Packs).check_foundation()
    _compile_packs(db, placement.next_pack, compiler, jobs)


def _compile_packs(
    db: Db, next_pack: Callable[[], Unit | None], compiler: Background, jobs: _PackJobs
) -> None:
    """Adds to `jobs` those that the cache lacks."""
    count = len(jobs)
    while not db.sink.error_count and (pack := next_pack()) is not None:
        lower_pending(pack)
        if not db.sink.error_count:
            jobs[pack.name] = pack, _submit(compiler, pack)
            db.show_status(f"{_FIRST_TIME}: {len(jobs)}")
    if len(jobs) > count:
        db.show_status("")


def _add_packs(db: Db, jobs: _PackJobs) -> None:
    db.state(cache.Packs).add({name: (unit, _results(job)) for name, (unit, job) in jobs.items()})


def _save_packs(db: Db) -> None:
    db.state(cache.Packs).save()
    db.flush()


def _submit(compiler: Background, unit: Unit, is_own: bool = False) -> list[Task[bytes]]:
    module = unit.take_module()
    kept = unit.db.state(KeptParts)
    is_kept = kept.earlier is not None and is_own
    parts = (
        module.object_parts(kept if is_kept else None)
        if isinstance(module, Divisible)
        else [module.object_code]
    )
    return [compiler.submit(part) for part in parts]


def _results(tasks: list[Task[bytes]]) -> list[bytes]:
    return [task.result() for task in tasks]
