"""Terms as a programmer would write them, for messages: `Vec<u8>`, `impl Future<Output = u8>`.

Invariant: this changes only `str` of a term, and only within `describing`, so nothing but a
diagnostic may depend on that text.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from limonite.base.ids import DefId, DefKind
from limonite.query import Db
from limonite.query.engine import def_span, is_running
from limonite.ty import queries
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, instantiate_erased, subst
from limonite.ty.predicates import ProjectionPredicate, TraitRef, unbind
from limonite.ty.printer import CURRENT, Printer
from limonite.ty.term import Args


@contextmanager
def describing(db: Db) -> Iterator[None]:
    token = CURRENT.set(_Describer(db))
    try:
        yield
    finally:
        CURRENT.reset(token)


class _Describer(Printer):
    """Where the query that it would ask is the one that is reporting, it prints exactly."""

    def __init__(self, db: Db) -> None:
        self.db = db

    def _written(self, definition: DefId, args: Args) -> Args:
        """Leaves out the last arguments while they are their parameters' defaults."""
        db, count = self.db, len(args)
        params = queries.generics_of(db, definition).params if args else ()
        while count and params[count - 1].has_default:
            param = params[count - 1].def_id
            if is_running(db, queries.param_default, param):
                break
            default = subst(queries.param_default(db, param), args)
            if erase_regions(default) is not erase_regions(args[count - 1]):
                break
            count -= 1
        return args[:count]

    def _path(self, definition: DefId, args: Args, depth: int, extra: tuple[str, ...] = ()) -> str:
        if definition.kind is DefKind.TRAIT and args and type(args[0]) is t.Tuple:
            if queries.trait_def(self.db, definition).paren_sugar:
                outputs = [each.partition(" = ")[2] for each in extra]
                output = "".join([f" -> {each}" for each in outputs if each != "()"])
                return f"{definition.name}({self._list(args[0].args, depth)}){output}"
        return super()._path(definition, args, depth, extra)

    def _type(self, ty: t.Ty, depth: int) -> str:
        db = self.db
        if isinstance(ty, t.Closure | t.CoroutineClosure | t.Coroutine):
            what = "async block" if type(ty) is t.Coroutine else "closure"
            return f"{{{what} at {def_span(db, ty.def_id)!r}}}"
        if type(ty) is t.FnDef and not is_running(db, queries.fn_sig, ty.def_id):
            signature = subst(instantiate_erased(queries.fn_sig(db, ty.def_id)), ty.args)
            named = ty.def_id.container if ty.def_id.kind is DefKind.CTOR else ty.def_id
            return f"{self.show(signature, depth)} {{{named.name}}}"
        if isinstance(ty, t.Opaque | t.Projection) and ty.def_id.kind is DefKind.OPAQUE_TYPE:
            if not is_running(db, queries.item_bounds, ty.def_id):
                return f"impl {self._bounds(ty, depth)}"
        return super()._type(ty, depth)

    def _bounds(self, opaque: t.Opaque | t.Projection, depth: int) -> str:
        declared = queries.item_bounds(self.db, opaque.def_id)
        bounds = [unbind(subst(clause, opaque.args)) for clause in declared]
        shown = []
        for bound in bounds:
            if type(bound) is TraitRef and bound.self_ty.head is opaque.def_id:
                constraints = [
                    f"{each.def_id.name} = {self.show(each.term, depth)}"
                    for each in bounds
                    if type(each) is ProjectionPredicate
                    and each.alias_args[: len(bound.args)] == bound.args
                    if self._constrains(bound.def_id, each.def_id)
                ]
                args = self._written(bound.def_id, bound.args)[1:]
                shown.append(self._path(bound.def_id, args, depth, tuple(constraints)))
        return " + ".join([each for each in shown if each != "Sized"]) or "Sized"

    def _constrains(self, trait: DefId, item: DefId) -> bool:
        """`Fn` and `FnMut` take their `Output` from `FnOnce`."""
        return item.container is trait or queries.trait_def(self.db, trait).paren_sugar
