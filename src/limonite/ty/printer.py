"""Terms as Rust source would spell them, exactly.

Invariant: printing asks no query, so it is safe in any state, and inside a cycle.
"""

from __future__ import annotations

from contextvars import ContextVar

from limonite.base.ids import DefId, DefKind
from limonite.ty import predicates as p
from limonite.ty import regions as r
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.term import Args, Binder, Term

_FIXED: dict[type[Term], str] = {
    t.Bool: "bool",
    t.Char: "char",
    t.Str: "str",
    t.Never: "!",
    t.ErrorType: "{type error}",
    t.ErrorConst: "{const error}",
    t.TyVar: "_",
    t.ConstVar: "_",
    t.IntVar: "{integer}",
    t.FloatVar: "{float}",
    r.StaticRegion: "'static",
}
# Types can grow exponentially by sharing; a message shows only their upper levels.
_MAX_DEPTH = 8


class Printer:
    """`depth` counts the levels of the term that are above."""

    def show(self, term: Term, depth: int = 0) -> str:
        if fixed := _FIXED.get(type(term)):
            return fixed
        if depth > _MAX_DEPTH:
            return "..."
        if isinstance(term, t.Ty):
            return self._type(term, depth + 1)
        if isinstance(term, p.Predicate):
            return self._predicate(term, depth + 1)
        return self._other(term, depth)

    def _written(self, definition: DefId, args: Args) -> Args:
        """Those of a type's or a trait's arguments that are shown."""
        return args

    def _list(self, terms: Args, depth: int) -> str:
        return ", ".join([self.show(term, depth) for term in terms])

    def _path(self, definition: DefId, args: Args, depth: int, extra: tuple[str, ...] = ()) -> str:
        shown = [self.show(arg, depth) for arg in args if not _is_anonymous_region(arg)]
        shown += extra
        return f"{definition.name}<{', '.join(shown)}>" if shown else definition.name

    def _type(self, ty: t.Ty, depth: int) -> str:
        match ty:
            case t.Int() | t.Float() | t.Param():
                return ty.name
            case t.Adt() | t.Foreign():
                return self._path(ty.def_id, self._written(ty.def_id, ty.args), depth)
            case t.Array():
                return f"[{self.show(ty.element, depth)}; {self.show(ty.length, depth)}]"
            case t.Slice():
                return f"[{self.show(ty.element, depth)}]"
            case t.Tuple():
                return f"({self._list(ty.args, depth)}{',' if len(ty.args) == 1 else ''})"
            case t.RawPtr():
                return f"*{'mut' if ty.mutable else 'const'} {self.show(ty.pointee, depth)}"
            case t.Ref():
                region = "" if _is_anonymous_region(ty.region) else f"{self.show(ty.region)} "
                return f"&{region}{'mut ' if ty.mutable else ''}{self.show(ty.pointee, depth)}"
            case t.PatternType():
                ends = [self.show(bound, depth) for bound in ty.bounds]
                ranges = [f"{start}..={end}" for start, end in zip(ends[::2], ends[1::2])]
                return f"{self.show(ty.base, depth)} is {' | '.join(ranges) or '!null'}"
            case t.FnDef():
                return (
                    f"fn item {{{ty.def_id}{f'<{self._list(ty.args, depth)}>' if ty.args else ''}}}"
                )
            case t.FnPtr():
                return self.show(ty.signature, depth)
            case t.Dynamic():
                return self._dynamic(ty, depth)
            case t.Closure() | t.CoroutineClosure():
                return f"{{closure {ty.def_id}}}"
            case t.Coroutine():
                return f"{{async body {ty.def_id}}}"
            case t.Projection():
                return self._projection(ty.def_id, ty.args, depth)
            case t.Opaque():
                return f"{{impl Trait of {ty.def_id.parent}}}"
        return self._unknown(ty, depth)

    def _projection(self, definition: DefId, args: Args, depth: int) -> str:
        if definition.kind is DefKind.OPAQUE_TYPE:
            return f"{{impl Trait of <{self.show(args[0], depth)}>::{definition.container.name}}}"
        trait = self._path(definition.container, args[1:], depth)
        return f"<{self.show(args[0], depth)} as {trait}>::{definition.name}"

    def _dynamic(self, ty: t.Dynamic, depth: int) -> str:
        bounds = [trait.name for trait in ty.auto_traits]
        if ty.principal is not None:
            values = [bound.value for bound in ty.projections]
            constraints = tuple(
                [f"{value.def_id.name} = {self.show(value.term, depth)}" for value in values]
            )
            principal = ty.principal.value
            bounds.insert(0, self._path(principal.def_id, principal.args, depth, constraints))
        return f"dyn {' + '.join(bounds)}"

    def _predicate(self, predicate: p.Predicate, depth: int) -> str:
        match predicate:
            case p.TraitRef():
                trait = self._path(
                    predicate.def_id, self._written(predicate.def_id, predicate.args)[1:], depth
                )
                return f"{self.show(predicate.self_ty, depth)}: {trait}"
            case p.ProjectionPredicate():
                alias = self._projection(predicate.def_id, predicate.alias_args, depth)
                return f"{alias} == {self.show(predicate.term, depth)}"
            case p.WellFormed():
                return f"{self.show(predicate.term, depth)} is well formed"
            case p.Subtype():
                return f"{self.show(predicate.sub, depth)} <: {self.show(predicate.sup, depth)}"
            case p.TypeOutlives() | p.RegionOutlives():
                return (
                    f"{self.show(predicate.args[0], depth)}: {self.show(predicate.args[1], depth)}"
                )
        return self._unknown(predicate, depth)

    def _other(self, term: Term, depth: int) -> str:
        match term:
            case r.EarlyRegion() | t.ConstParam():
                return term.name
            case r.BoundRegion():
                return f"'{chr(ord('a') + term.var % 26)}{term.depth or ''}"
            case r.Region():
                return "'_"
            case t.Value():
                return _value(term)
            case t.Unevaluated():
                return f"{{{term.def_id}}}"
            case Binder():
                names = self._list(
                    tuple([r.BoundRegion(0, var) for var in range(term.count)]), depth
                )
                return f"for<{names}> " * bool(names) + self.show(term.value, depth)
            case t.FnSig():
                return self._signature(term, depth)
            case t.ExistentialTrait():
                return self._path(term.def_id, term.args, depth)
            case Instance():
                shim = "" if term.kind is InstanceKind.ITEM else f" ({term.kind})"
                return (
                    f"{term.def_id}{f'<{self._list(term.args, depth)}>' if term.args else ''}{shim}"
                )
            case t.Hole():
                return "_"
        return self._unknown(term, depth)

    def _signature(self, signature: t.FnSig, depth: int) -> str:
        qualifiers = "unsafe " * signature.unsafe
        if signature.abi != "Rust":
            qualifiers += f'extern "{signature.abi}" '
        inputs = self._list(signature.inputs, depth) + ", ..." * signature.variadic
        output = "" if signature.output is t.UNIT else f" -> {self.show(signature.output, depth)}"
        return f"{qualifiers}fn({inputs}){output}"

    def _unknown(self, term: Term, depth: int) -> str:
        head = "" if term.head is None else f"[{term.head}]"
        return f"{type(term).__name__}{head}({self._list(term.args, depth)})"


def _is_anonymous_region(term: Term) -> bool:
    return isinstance(term, r.Region) and repr(term) == "'_"


def _value(const: t.Value) -> str:
    if isinstance(const.value, int):
        if isinstance(const.ty, t.Int):
            return str(const.ty.from_bits(const.value))
        if const.ty is t.BOOL:
            return "true" if const.value else "false"
        if const.ty is t.CHAR:
            return f"'{chr(const.value)}'"
    return f"{const.ty}{const.value}"


# What `str` of a term uses; `repr` is always exact. See `ty.describe`.
CURRENT: ContextVar[Printer] = ContextVar("printer")
EXACT = Printer()
