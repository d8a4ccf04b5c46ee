"""Terms as Rust source would spell them, for messages.

Invariant: printing asks no query, so it is safe in any state, and inside a cycle.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.ty import predicates as p
from limonite.ty import regions as r
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.term import Args, Binder, CanonicalVar, Term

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


def show(term: Term, depth: int = 0) -> str:
    if fixed := _FIXED.get(type(term)):
        return fixed
    if depth > _MAX_DEPTH:
        return "..."
    if isinstance(term, t.Ty):
        return _type(term, depth + 1)
    if isinstance(term, p.Predicate):
        return _predicate(term, depth + 1)
    return _other(term, depth)


def _list(terms: Args, depth: int) -> str:
    return ", ".join([show(term, depth) for term in terms])


def _path(definition: DefId, args: Args, depth: int, extra: tuple[str, ...] = ()) -> str:
    shown = [show(arg, depth) for arg in args if not _is_anonymous_region(arg)] + list(extra)
    return f"{definition.name}<{', '.join(shown)}>" if shown else definition.name


def _is_anonymous_region(term: Term) -> bool:
    return isinstance(term, r.Region) and show(term) == "'_"


def _type(ty: t.Ty, depth: int) -> str:
    match ty:
        case t.Int() | t.Float() | t.Param():
            return ty.name
        case t.Adt() | t.Foreign():
            return _path(ty.def_id, ty.args, depth)
        case t.Array():
            return f"[{show(ty.element, depth)}; {show(ty.length, depth)}]"
        case t.Slice():
            return f"[{show(ty.element, depth)}]"
        case t.Tuple():
            return f"({_list(ty.args, depth)}{',' if len(ty.args) == 1 else ''})"
        case t.RawPtr():
            return f"*{'mut' if ty.mutable else 'const'} {show(ty.pointee, depth)}"
        case t.Ref():
            region = "" if _is_anonymous_region(ty.region) else f"{show(ty.region)} "
            return f"&{region}{'mut ' if ty.mutable else ''}{show(ty.pointee, depth)}"
        case t.PatternType():
            ends = [show(bound, depth) for bound in ty.bounds]
            ranges = [f"{start}..={end}" for start, end in zip(ends[::2], ends[1::2])]
            return f"{show(ty.base, depth)} is {' | '.join(ranges) or '!null'}"
        case t.FnDef():
            return f"fn item {{{ty.def_id}{f'<{_list(ty.args, depth)}>' if ty.args else ''}}}"
        case t.FnPtr():
            return show(ty.signature, depth)
        case t.Dynamic():
            return _dynamic(ty, depth)
        case t.Closure() | t.CoroutineClosure():
            return f"{{closure {ty.def_id}}}"
        case t.Coroutine():
            return f"{{async body {ty.def_id}}}"
        case t.Projection():
            return _projection(ty.def_id, ty.args, depth)
        case t.Opaque():
            return f"{{impl Trait of {ty.def_id.parent}}}"
    return _unknown(ty, depth)


def _projection(definition: DefId, args: Args, depth: int) -> str:
    if definition.kind is DefKind.OPAQUE_TYPE:
        return f"{{impl Trait of <{show(args[0], depth)}>::{definition.container.name}}}"
    trait = _path(definition.container, args[1:], depth)
    return f"<{show(args[0], depth)} as {trait}>::{definition.name}"


def _dynamic(ty: t.Dynamic, depth: int) -> str:
    bounds = [trait.name for trait in ty.auto_traits]
    if ty.principal is not None:
        values = [bound.value for bound in ty.projections]
        constraints = tuple(
            [f"{value.def_id.name} = {show(value.term, depth)}" for value in values]
        )
        principal = ty.principal.value
        bounds.insert(0, _path(principal.def_id, principal.args, depth, constraints))
    return f"dyn {' + '.join(bounds)}"


def _predicate(predicate: p.Predicate, depth: int) -> str:
    match predicate:
        case p.TraitRef():
            trait = _path(predicate.def_id, predicate.args[1:], depth)
            return f"{show(predicate.self_ty, depth)}: {trait}"
        case p.ProjectionPredicate():
            alias = _projection(predicate.def_id, predicate.alias_args, depth)
            return f"{alias} == {show(predicate.term, depth)}"
        case p.TypeOutlives() | p.RegionOutlives() | p.ConstHasType():
            return f"{show(predicate.args[0], depth)}: {show(predicate.args[1], depth)}"
    return _unknown(predicate, depth)


def _other(term: Term, depth: int) -> str:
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
            names = _list(tuple([r.BoundRegion(0, var) for var in range(term.count)]), depth)
            return f"for<{names}> " * bool(names) + show(term.value, depth)
        case t.FnSig():
            return _signature(term, depth)
        case t.ExistentialTrait():
            return _path(term.def_id, term.args, depth)
        case Instance():
            shim = "" if term.kind is InstanceKind.ITEM else f" ({term.kind})"
            return f"{term.def_id}{f'<{_list(term.args, depth)}>' if term.args else ''}{shim}"
        case CanonicalVar():
            return f"^{term.index}"
    return _unknown(term, depth)


def _value(const: t.Value) -> str:
    if isinstance(const.value, int):
        if isinstance(const.ty, t.Int):
            return str(const.ty.from_bits(const.value))
        if const.ty is t.BOOL:
            return "true" if const.value else "false"
        if const.ty is t.CHAR:
            return f"'{chr(const.value)}'"
    return f"{const.ty}{const.value}"


def _signature(signature: t.FnSig, depth: int) -> str:
    qualifiers = "unsafe " * signature.unsafe
    if signature.abi != "Rust":
        qualifiers += f'extern "{signature.abi}" '
    inputs = _list(signature.inputs, depth) + ", ..." * signature.variadic
    output = "" if signature.output is t.UNIT else f" -> {show(signature.output, depth)}"
    return f"{qualifiers}fn({inputs}){output}"


def _unknown(term: Term, depth: int) -> str:
    head = "" if term.head is None else f"[{term.head}]"
    return f"{type(term).__name__}{head}({_list(term.args, depth)})"
