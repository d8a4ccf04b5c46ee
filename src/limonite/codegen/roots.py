"""Where a program starts, and the names that bind the library to it.

Invariant: the library reaches the allocator, the panic handler and the panic runtime only by link
names, and all of those are defined in the program's own object. So packs serve every program.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.codegen import errors
from limonite.codegen.builder import POINTER, WORD, Linkage, Parameter, Signature
from limonite.codegen.unit import Item, Unit
from limonite.crates.api import crate_info
from limonite.expand.builtin.asm_rewrite import GLOBAL_ASM
from limonite.hir import queries as hir_queries
from limonite.interp.function_facts import FUNCTION_KINDS, FunctionTraits
from limonite.interp.link_names import PANIC_HANDLER, PERSONALITY, link_name
from limonite.query import Db
from limonite.traits.api import monomorphize
from limonite.ty import queries
from limonite.ty.fold import instantiate_erased
from limonite.ty.generics import ParamKind
from limonite.ty.instance import item_instance
from limonite.ty.predicates import MONO_ENV
from limonite.ty.regions import ERASED

_EXPORT_MARKS = ("no_mangle", "export_name")
_ROOT_MARKS = (*_EXPORT_MARKS, "rustc_std_internal_symbol", "panic_handler", "used")
# What each name means when no crate defines it.
_DEFAULTS = {
    f"__rust_{name}": f"__rdl_{name}"
    for name in ("alloc", "alloc_zeroed", "dealloc", "realloc", "alloc_error_handler")
}
_ALLOCATOR_PRESENT = "__rust_no_alloc_shim_is_unstable_v2"
_C_PERSONALITY = "__gcc_personality_v0"

_INT = Parameter("i32")
_C_MAIN = Signature((_INT, Parameter(POINTER)), (_INT,))
_START = Signature(
    (Parameter(POINTER), Parameter(WORD), Parameter(POINTER), Parameter("i8")), (Parameter(WORD),)
)
_IGNORE_SIGPIPE = 0


def add_roots(unit: Unit, is_linked: bool) -> None:
    """An object that is not to be linked here leaves the library's own roots out."""
    db = unit.db
    marked = [each for mark in _ROOT_MARKS for each in hir_queries.marked_items(db, mark)]
    if (personality := hir_queries.find_lang_item(db, "eh_personality")) is not None:
        marked.append(personality)
    bindings: dict[str, str] = {}
    for definition in dict.fromkeys(marked):
        item = root_item(db, definition)
        if item is None or (not is_linked and definition.crate != db.local_crate):
            continue
        symbol, name = unit.symbol(item), link_name(db, definition)
        if name in bindings:
            db.emit(errors.duplicate_symbol(db, definition, name))
        elif name is not None:
            bindings[name] = symbol.name
    if is_linked:
        _require_runtime(db, bindings)
        _bind_names(unit, bindings)
    if db.options.crate_type == "bin":
        if "no_main" not in crate_info(db, db.local_crate).attributes:
            _define_main(unit, bindings)


def exported_names(db: Db) -> list[str]:
    """What a library shows to C: the names that the user's crates chose."""
    marked = [each for mark in _EXPORT_MARKS for each in hir_queries.marked_items(db, mark)]
    own = [each for each in marked if each.crate not in db.stored_crates and root_item(db, each)]
    return sorted({name for each in own if (name := link_name(db, each))})


def global_assembly(db: Db) -> list[DefId]:
    """The static that each `global_asm!` of the user's crates expands to."""
    kept = [each for each in hir_queries.marked_items(db, "used") if each.name == GLOBAL_ASM]
    return [each for each in kept if each.crate not in db.stored_crates]


def root_item(db: Db, definition: DefId) -> Item | None:
    """The one item that a static, or a function that is not generic, compiles to."""
    if definition.kind is DefKind.STATIC:
        return definition
    if definition.kind not in FUNCTION_KINDS:
        return None
    parameters = queries.generics_of(db, definition).params
    if any(each.kind is not ParamKind.LIFETIME for each in parameters):
        return None
    return item_instance(definition, (ERASED,) * len(parameters))


def _require_runtime(db: Db, bindings: dict[str, str]) -> None:
    """Without std, the program must supply these itself."""
    crates = hir_queries.linked_crates(db)
    if "core" in crates and PANIC_HANDLER not in bindings:
        raise db.sink.fatal(errors.required_item("`#[panic_handler]` function"))
    if "alloc" in crates and "std" not in crates and "__rust_alloc" not in bindings:
        raise db.sink.fatal(errors.required_item("`#[global_allocator]` static"))


def _bind_names(unit: Unit, bindings: dict[str, str]) -> None:
    if unit.profile.is_checked:
        from limonite.codegen.sanitize.program import bind_runtime

        bind_runtime(unit, bindings)
    for name, default in _DEFAULTS.items():
        if default in bindings:
            bindings.setdefault(name, bindings[default])
    bindings.setdefault(PERSONALITY, _C_PERSONALITY)
    for name, target in bindings.items():
        if name != target:
            unit.module.forward(name, target)
    if _ALLOCATOR_PRESENT not in bindings:
        unit.module.forward(_ALLOCATOR_PRESENT, None)


def _define_main(unit: Unit, bindings: dict[str, str]) -> None:
    """C's `main`, which hands the program's to the `start` lang item."""
    db = unit.db
    summary = hir_queries.crate_summary(db, db.local_crate)
    main = next(iter(summary.marked.get("rustc_main", ())), summary.entry)
    if main is None:
        raise db.sink.fatal(errors.no_main(unit.name))
    if "main" in bindings:
        raise db.sink.fatal(errors.duplicate_symbol(db, main, "main"))
    args = (ERASED,) * len(queries.generics_of(db, main).params)
    output = monomorphize(db, MONO_ENV, instantiate_erased(queries.fn_sig(db, main)).output, args)
    start = unit.function(item_instance(hir_queries.lang_item(db, "start"), (output,)), _START)
    pointer = queries.resolve_fn_pointer(db, MONO_ENV, main, args)
    assert pointer is not None
    b = unit.module.define_function("main", Linkage.PUBLIC, _C_MAIN, FunctionTraits())
    count, arguments = b.parameters
    passed = [unit.function(pointer), b.convert("sext", "i32", count, WORD), arguments]
    signature = _START
    if unit.profile.is_checked:
        from limonite.codegen.sanitize.program import starter

        passed.insert(0, start)
        signature, start = starter(unit, _START)
    (status,) = b.call(signature, start, [*passed, _IGNORE_SIGPIPE])
    b.leave([b.convert("trunc", WORD, status, "i32")])
    b.finish()
