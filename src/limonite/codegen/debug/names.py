"""The names of types, as rustc spells them in DWARF.

Invariant: a name has full paths and all its arguments, and no region. Pretty-printers build the
name of one type from that of another, so the spelling never varies with where it is used.
"""

from __future__ import annotations

from limonite.base.ids import DefId
from limonite.codegen.symbols import Symbols
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.interp.function_facts import path_names
from limonite.query import Db
from limonite.traits.api import monomorphize
from limonite.ty import types as t
from limonite.ty.fold import instantiate_erased
from limonite.ty.predicates import MONO_ENV
from limonite.ty.printer import EXACT
from limonite.ty.queries import fn_sig
from limonite.ty.regions import Region
from limonite.ty.term import Args, Binder, Term

_LONGEST = 4000  # characters. By sharing its parts, a type can have a name of any length.
_ENVIRONMENTS = {
    hir.ClosureKind.CLOSURE: "closure_env",
    hir.ClosureKind.ASYNC_CLOSURE: "async_closure_env",
    hir.ClosureKind.ASYNC_BLOCK: "async_block_env",
    hir.ClosureKind.ASYNC_FN_BODY: "async_fn_env",
    hir.ClosureKind.ASYNC_CLOSURE_BODY: "async_closure_env",
}

Anonymous = t.Closure | t.CoroutineClosure | t.Coroutine


class Names(dict[Term, str]):
    """The full name of each type or constant; get it with `db.state(Names)`."""

    def __init__(self, db: Db) -> None:
        super().__init__()
        self._db = db
        self._symbols = db.state(Symbols)

    def __missing__(self, term: Term) -> str:
        name = self._spell(term)
        if len(name) > _LONGEST:
            name = f"{name[:_LONGEST]}...{self._symbols.identity(term)[0]}"
        self[term] = name
        return name

    def own(self, ty: t.Adt | t.Foreign | Anonymous) -> str:
        """Without the path of what it is defined in."""
        definition = ty.def_id
        if isinstance(ty, t.Adt | t.Foreign):
            return definition.name + self.arguments(ty.args)
        kind = "closure_env"
        if type(ty) is not t.Closure:
            kind = _ENVIRONMENTS[hir_queries.closure(self._db, definition).kind]
        return f"{{{kind}#{definition.disambiguator}}}{self.arguments(ty.parent_args)}"

    def arguments(self, args: Args, *more: str) -> str:
        shown = [*[self[each] for each in args if not isinstance(each, Region)], *more]
        return f"<{', '.join(shown)}>" if shown else ""

    def signature(self, ty: t.FnDef | t.FnPtr) -> t.FnSig:
        if isinstance(ty, t.FnPtr):
            return monomorphize(self._db, MONO_ENV, instantiate_erased(ty.signature), ())
        written = instantiate_erased(fn_sig(self._db, ty.def_id))
        return monomorphize(self._db, MONO_ENV, written, ty.args)

    def path(self, definition: DefId) -> str:
        return "::".join(path_names(self._db, definition))

    def _spell(self, term: Term) -> str:
        match term:
            case t.Adt() | t.Foreign() | t.Closure() | t.CoroutineClosure() | t.Coroutine():
                return f"{self.path(term.def_id.container)}::{self.own(term)}"
            case t.Ref():
                return f"&{'mut ' * term.mutable}{self[term.pointee]}"
            case t.RawPtr():
                return f"*{'mut' if term.mutable else 'const'} {self[term.pointee]}"
            case t.Tuple():
                return f"({', '.join([self[each] for each in term.elements])})"
            case t.Array():
                return f"[{self[term.element]}; {self[term.length]}]"
            case t.Slice():
                return f"[{self[term.element]}]"
            case t.FnDef() | t.FnPtr():
                return self._function(self.signature(term))
            case t.Dynamic():
                return self._dynamic(term)
            case t.PatternType():
                return self[term.base]
        return EXACT.show(term)

    def _function(self, signature: t.FnSig) -> str:
        inputs = [self[each] for each in signature.inputs] + ["..."] * signature.variadic
        abi = "" if signature.abi == "Rust" else f'extern "{signature.abi}" '
        output = "" if signature.output is t.UNIT else f" -> {self[signature.output]}"
        return f"{'unsafe ' * signature.unsafe}{abi}fn({', '.join(inputs)}){output}"

    def _dynamic(self, ty: t.Dynamic) -> str:
        bounds = sorted([self.path(each) for each in ty.auto_traits])
        if ty.principal is not None:
            fixed = [instantiate_erased(each) for each in ty.projections]
            values = [f"{each.def_id.name}={self[each.term]}" for each in fixed]
            bounds.insert(0, self.trait(ty.principal, *values))
        return f"(dyn {' + '.join(bounds)})" if len(bounds) > 1 else f"dyn {bounds[0]}"

    def trait(self, principal: Binder[t.ExistentialTrait], *values: str) -> str:
        trait = instantiate_erased(principal)
        return self.path(trait.def_id) + self.arguments(trait.args, *values)
