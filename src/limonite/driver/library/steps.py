"""One step of prebuilding the library, in a process of its own: `prebuild` starts them.

A step is a slice of the library, for its MIR and the machine code of what is not generic, or else a
program, for the instances that it uses.

Invariant: it stores just what a compilation would on first need, and saves as it goes, so it may be
stopped at any moment.
"""

from pathlib import Path

from limonite.base.ids import DefId, DefKind
from limonite.base.source import SourceFile, read_source
from limonite.codegen.linked import fill_cache
from limonite.codegen.roots import root_item
from limonite.driver.library.items import has_function_body, module_prefix, with_inner_items
from limonite.driver.library.names import LibraryError
from limonite.driver.library.prebuild import PROGRAMS, SLICES
from limonite.driver.lint_levels import LevelledSink
from limonite.driver.options.flags import FlagParser, add_compiler_flags
from limonite.driver.options.make_job import make_job
from limonite.driver.pipeline import check_crate
from limonite.driver.process import on_big_stack, run_process
from limonite.driver.session import open_session
from limonite.hir import queries as hir_queries
from limonite.interp.function_facts import function_facts
from limonite.mir import nodes as mir
from limonite.mir.optimise.runtime import runtime_mir
from limonite.query import Db
from limonite.ty.instance import item_instance
from limonite.ty.types import FnDef

_COMMON = Path(__file__).with_name("common.rs")
# Links every crate of the library, and uses none.
_EMPTY = "extern crate proc_macro; #[test] fn empty() {}"
_MACROS = "#[proc_macro] pub fn same(input: Stream) -> Stream { input }"
_CRATES = ("std", "alloc", "core", "hashbrown", "test", "proc_macro")
# The processor's intrinsics are a quarter of all bodies. A program uses a handful, or none.
_LEFT_OUT = tuple(map(module_prefix, ("core::core_arch", "core::core_simd")))
_BATCH = 200  # functions between two writes to the cache


def prepare_mir(db: Db, function: DefId) -> None:
    for definition in (function, *hir_queries.body(db, function).nested):
        if definition.kind is not DefKind.INLINE_CONST:
            function_facts(db, definition)
            for ub_checks in (True, False):
                for callee in _callees(runtime_mir(db, item_instance(definition), ub_checks)):
                    function_facts(db, callee)


def _callees(body: mir.Body) -> list[DefId]:
    ends = [block.terminator for block in body.blocks]
    called = [end.function for end in ends if type(end) is mir.Call]
    return [
        each.ty.def_id for each in called if type(each) is mir.Constant and type(each.ty) is FnDef
    ]


def _do_step(name: str, sink: LevelledSink) -> None:
    if name == "macros":
        source = f"extern crate proc_macro; use proc_macro::TokenStream as Stream; {_MACROS}"
        db = _checked(source, ["--crate-type=proc-macro"], sink)
    elif name in PROGRAMS:
        db = _checked(read_source(_COMMON), [f'--cfg=part="{name}"'], sink)
    else:
        db = _checked(_EMPTY, ["--test"], sink)
    _require_success(db)
    if name in PROGRAMS:
        fill_cache(db, [])
    else:
        functions = _functions_of_slice(db, SLICES.index(name))
        for start in range(0, len(functions), _BATCH):
            _prebuild(db, functions[start : start + _BATCH])
    _require_success(db)
    db.close()


def _require_success(db: Db) -> None:
    if db.sink.error_count:
        raise LibraryError("std", db.sink.diagnostics)


def _checked(text: str, flags: list[str], sink: LevelledSink) -> Db:
    parser = FlagParser()
    add_compiler_flags(parser, default_edition="2024")
    sink.set_levels([], "allow")
    arguments = parser.parse_args([*flags, "--crate-name=prebuilt", "--cap-lints=allow"])
    job = make_job(arguments, SourceFile("prebuilt.rs", "", text), sink)
    db = open_session(job.options, sink)
    check_crate(db, job)
    return db


def _functions_of_slice(db: Db, index: int) -> list[DefId]:
    listed = [item for crate in _CRATES for item in hir_queries.crate_items(db, crate)]
    items = [item for item in listed if not item.key.startswith(_LEFT_OUT)]
    start, end = [len(items) * edge // len(SLICES) for edge in (index, index + 1)]
    functions = [item for item in items[start:end] if has_function_body(db, item)]
    return [each for each in functions if not hir_queries.attrs(db, each).has("unstable")]


def _prebuild(db: Db, functions: list[DefId]) -> None:
    roots = []
    for outermost in functions:
        for function in with_inner_items(db, outermost):
            if has_function_body(db, function):
                prepare_mir(db, function)
                roots.append(root_item(db, function))
    fill_cache(db, [each for each in roots if each is not None])


def _command(words: list[str], sink: LevelledSink) -> int:
    on_big_stack(lambda: _do_step(words[0], sink))
    return 0


if __name__ == "__main__":
    run_process(_command)
