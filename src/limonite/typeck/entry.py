"""The checks of a program's `main`, its panic handler and its allocator.

Invariant: once these pass, `main` can be handed to the `start` lang item as `fn() -> T`.
"""

from __future__ import annotations

from limonite.base.diagnostics import error
from limonite.base.ids import DefId, crate_name, crate_root
from limonite.crates.api import crate_info
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.query import Db
from limonite.query.engine import def_span
from limonite.traits.fulfill import Cause, Fulfillment
from limonite.traits.infer import InferCtx
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased
from limonite.ty.predicates import EMPTY_ENV, TraitRef
from limonite.ty.regions import ERASED
from limonite.ty.term import HAS_ERROR, HAS_FREE_REGION, Binder
from limonite.typeck import errors


def check_entry(db: Db) -> None:
    crate = db.local_crate
    _check_panic_handlers(db)
    _check_allocators(db)
    if db.options.crate_type != "bin" or "no_main" in crate_info(db, crate).attributes:
        return
    main = hir_queries.crate_summary(db, crate).entry
    if main is None:
        db.emit(errors.no_main(def_span(db, crate_root(crate)).end(), crate_name(crate)))
    elif _check_header(db, hir_queries.item_as(db, main, hir.FnItem)):
        _check_signature(db, main)


def _check_header(db: Db, item: hir.FnItem) -> bool:
    generics = item.generics
    written = [param for param in generics.params if not param.synthetic]
    if hir_queries.is_foreign(item.def_id):
        fault = error(None, item.span, "`main` cannot be declared in an `extern` block")
    elif written:
        fault = errors.generic_main(written[0].span)
    elif generics.predicates and not generics.params:
        fault = errors.main_with_where_clause(generics.predicates[0].span)
    elif item.is_async:
        fault = errors.async_main(item.span)
    elif (
        attribute := item.attrs.get("track_caller") or item.attrs.get("target_feature")
    ) is not None:
        fault = error(None, attribute.span, f"`main` cannot have `#[{attribute.name}]`")
    else:
        return True
    db.emit(fault)
    return False


def _check_signature(db: Db, main: DefId) -> None:
    item = hir_queries.item_as(db, main, hir.FnItem)
    signature = erase_regions(instantiate_erased(queries.fn_sig(db, main)))
    if signature.inputs or signature.unsafe or signature.abi != "Rust":
        db.emit(errors.wrong_main(item.span, str(signature)))
    termination = hir_queries.find_lang_item(db, "termination")
    if termination is not None:
        pending = Fulfillment(InferCtx(db, EMPTY_ENV))
        cause = Cause(item.decl.output_span)
        pending.add(TraitRef(termination, (pending.normalize(signature.output, cause),)), cause)
        pending.finish()


def _check_panic_handlers(db: Db) -> None:
    handlers = hir_queries.marked_items(db, "panic_handler")
    for handler in handlers:
        item = hir_queries.item(db, handler)
        if handler.crate != db.local_crate or not isinstance(item, hir.FnItem):
            continue
        others = [each for each in handlers if each.crate != db.local_crate] or handlers
        if others[0] is not handler:
            db.emit(errors.second_panic_handler(item.span, crate_name(others[0].crate)))
        elif queries.generics_of(db, handler).params:
            db.emit(error(None, item.span, "a `#[panic_handler]` cannot be generic"))
        elif not _is_handler_signature(db, queries.fn_sig(db, handler)):
            db.emit(errors.wrong_panic_handler(item.span))


def _check_allocators(db: Db) -> None:
    """One in each of two dependencies is reported at the root of the crate that joins them."""
    allocators = [
        each
        for each in hir_queries.marked_items(db, "rustc_std_internal_symbol")
        if each.name == "__rust_alloc"  # which the attribute's expansion defines
    ]
    if len(allocators) > 1:
        first, *_, last = sorted(allocators, key=lambda each: each.crate == db.local_crate)
        culprit = last if last.crate == db.local_crate else crate_root(db.local_crate)
        fault = error(None, def_span(db, culprit), "a program has only one `#[global_allocator]`")
        db.emit(fault.note(f"the first is in the crate `{crate_name(first.crate)}`"))


def _is_handler_signature(db: Db, signature: Binder[t.FnSig]) -> bool:
    info = t.Adt(hir_queries.lang_item(db, "panic_info"), (ERASED,))
    if signature.flags & HAS_FREE_REGION:
        return False  # it must accept every lifetime
    found = instantiate_erased(signature)
    return found.args == (t.Ref(ERASED, info, False), t.NEVER) or bool(found.flags & HAS_ERROR)
