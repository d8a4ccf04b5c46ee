"""The text of `type_name`.

Invariant: it is rustc's, to the character, since programs print it and tests compare it.
"""

from __future__ import annotations

from limonite.base.ids import DefId, DefKind
from limonite.query import Db
from limonite.traits.api import elaborate
from limonite.ty import types as t
from limonite.ty.fold import erase_regions, subst
from limonite.ty.instance import Instance
from limonite.ty.predicates import ProjectionPredicate, TraitRef, unbind
from limonite.ty.queries import generics_of, impl_header, param_default, trait_def
from limonite.ty.regions import BoundRegion, Region
from limonite.ty.term import Args, Term

_UNNAMED = {
    DefKind.CLOSURE: "{{closure}}",
    DefKind.CTOR: "{{constructor}}",
    DefKind.FOREIGN_MOD: "{{extern}}",
    DefKind.ANON_CONST: "{{constant}}",
    DefKind.INLINE_CONST: "{{constant}}",
}
_ESCAPES = {"\0": r"\0", "\t": r"\t", "\n": r"\n", "\r": r"\r", "'": r"\'", "\\": r"\\"}
_NOMINAL = (t.Adt, t.Foreign, t.FnDef, t.Closure, t.CoroutineClosure, t.Coroutine)
_BARE_IN_PATHS = (t.Adt, t.Foreign, t.Bool, t.Char, t.Int, t.Float, t.Str)


def name_of_type(db: Db, term: Term) -> str:
    match term:
        case t.Coroutine() if t.CLOSURE_KINDS.get(term.kind_ty) is t.ClosureKind.FN_ONCE:
            return _path(db, term.def_id, term.args) + "::{{call_once}}"
        case t.Value() if term.ty is t.CHAR and isinstance(term.value, int):
            return f"'{_ESCAPES.get(chr(term.value), chr(term.value))}'"
        case _ if isinstance(term, (*_NOMINAL, t.Projection)):
            return _path(db, term.head, term.args)
        case t.Ref():
            region = "'_ " if type(term.region) is BoundRegion else ""
            return f"&{region}{'mut ' * term.mutable}{name_of_type(db, term.pointee)}"
        case t.RawPtr():
            return f"*{'mut' if term.mutable else 'const'} {name_of_type(db, term.pointee)}"
        case t.Array():
            return f"[{name_of_type(db, term.element)}; {name_of_type(db, term.length)}]"
        case t.Slice():
            return f"[{name_of_type(db, term.element)}]"
        case t.Tuple():
            return f"({_list(db, term.args)}{',' * (len(term.args) == 1)})"
        case t.FnPtr():
            return _signature(db, term.signature.value)
        case t.Dynamic():
            return _trait_object(db, term)
        case Region():
            return "'_"
        case t.Param() | t.ConstParam():
            return "_"
    return str(term)


def name_of_instance(db: Db, instance: Instance) -> str:
    return _path(db, instance.def_id, instance.args)


def _list(db: Db, terms: Args) -> str:
    return ", ".join([name_of_type(db, term) for term in terms])


def _returning(db: Db, output: Term) -> str:
    return "" if output is t.UNIT else f" -> {name_of_type(db, output)}"


def _signature(db: Db, signature: t.FnSig) -> str:
    qualifiers = "unsafe " * signature.unsafe
    if signature.abi != "Rust":
        qualifiers += f'extern "{signature.abi}" '
    inputs = _list(db, signature.inputs) + ", ..." * signature.variadic
    return f"{qualifiers}fn({inputs}){_returning(db, signature.output)}"


def _trait_object(db: Db, ty: t.Dynamic) -> str:
    bounds = sorted([_path(db, trait, ()) for trait in ty.auto_traits])
    if ty.principal is not None:
        trait, values = ty.principal.value, [bound.value for bound in ty.projections]
        name = _path(db, trait.def_id, ())
        if trait_def(db, trait.def_id).paren_sugar and len(values) == 1:
            name += f"({_list(db, trait.args[0].args)}){_returning(db, values[0].term)}"
        else:
            own_args = (t.SELF, *trait.args)
            own = _own_arguments(db, trait.def_id, own_args)
            implied = [unbind(each) for each in elaborate(db, [TraitRef(trait.def_id, own_args)])]
            fixed = [each.def_id for each in implied if type(each) is ProjectionPredicate]
            values = [value for value in values if value.def_id not in fixed]
            values.sort(key=lambda value: value.def_id.name)
            own += [f"{value.def_id.name} = {name_of_type(db, value.term)}" for value in values]
            name = _with_arguments(name, own)
        bounds.insert(0, name)
    return f"dyn {' + '.join(bounds)}"


def _with_arguments(name: str, arguments: list[str]) -> str:
    return f"{name}<{', '.join(arguments)}>" if arguments else name


def _own_arguments(db: Db, definition: DefId, args: Args) -> list[str]:
    """Without `Self`, and without the last ones where they are the defaults."""
    generics = generics_of(db, definition)
    own = [param for param in generics.own_params if param.def_id is not definition]
    while own and own[-1].has_default:
        default = erase_regions(subst(param_default(db, own[-1].def_id), args))
        if default is not args[own[-1].index]:
            break
        own.pop()
    return [name_of_type(db, args[param.index]) for param in own]


def _path(db: Db, definition: DefId, args: Args) -> str:
    """`args` are empty for the items around a nested one, which inherits nothing from them."""
    parent, kind = definition.parent, definition.kind
    if parent is None:
        return definition.name
    if kind is DefKind.IMPL:
        return _impl(db, definition, args)
    if kind in _UNNAMED or kind is DefKind.VARIANT:
        return f"{_path(db, parent, args)}::{_UNNAMED.get(kind, definition.name)}"
    if not args:
        return f"{_path(db, parent, ())}::{definition.name}"
    inherited = args[: generics_of(db, definition).parent_count]
    if parent.kind is DefKind.TRAIT:
        prefix = _qualified(db, inherited[0], TraitRef(parent, inherited))
    else:
        prefix = _path(db, parent, inherited)
    return _with_arguments(f"{prefix}::{definition.name}", _own_arguments(db, definition, args))


def _qualified(db: Db, self_ty: Term, trait: TraitRef | None) -> str:
    name = name_of_type(db, self_ty)
    if trait is not None:
        return f"<{name} as {_path(db, trait.def_id, trait.args)}>"
    return name if isinstance(self_ty, _BARE_IN_PATHS) else f"<{name}>"


def _impl(db: Db, impl: DefId, args: Args) -> str:
    header, args = impl_header(db, impl), args or generics_of(db, impl).identity
    self_ty = subst(header.self_ty, args)
    trait = None if header.trait_ref is None else subst(header.trait_ref, args)
    named = (_characteristic(self_ty), None if trait is None else trait.def_id)
    if impl.parent in [each.parent for each in named if each is not None]:
        return _qualified(db, self_ty, trait)
    of_trait = "" if trait is None else f"{_path(db, trait.def_id, trait.args)} for "
    return f"{_path(db, impl.container, ())}::<impl {of_trait}{name_of_type(db, self_ty)}>"


def _characteristic(ty: Term) -> DefId | None:
    """The definition that a type is mostly about."""
    if isinstance(ty, _NOMINAL):
        return ty.def_id
    if isinstance(ty, t.Dynamic):
        return None if ty.principal is None else ty.principal.value.def_id
    found = [_characteristic(part) for part in ty.args if not isinstance(ty, t.FnPtr)]
    return next((each for each in found if each is not None), None)
