"""Types and paths as a programmer would write them.

Invariant: `finding.find_items` finds every path that `item_path` has given. The compiler's own
printer may ask no query, so it knows neither an impl's type nor a parameter's default.
"""

from __future__ import annotations

import re
from pathlib import PurePath

from limonite.base.ids import DefId, DefKind, crate_root
from limonite.query import Db, query
from limonite.query.engine import def_span
from limonite.show.locations import position, written_span
from limonite.ty import fold, queries
from limonite.ty import types as t
from limonite.ty.instance import Instance, InstanceKind
from limonite.ty.predicates import TraitRef
from limonite.ty.regions import Region
from limonite.ty.term import Args, Term

_LIBRARY_MODULES = re.compile(r"(?<![\w:])(core|alloc|std)::([a-z0-9_]+::)*(?=[A-Z])")
_CLOSURES = (DefKind.CLOSURE, DefKind.INLINE_CONST)


class KnownPaths(dict[str, dict[DefId, None]]):
    """Those that have been shown. Some are of items in library bodies, which no table lists."""

    def __init__(self, db: Db) -> None:
        super().__init__()


def spell(db: Db, term: Term) -> str:
    return f"{for_reading(db, term)}"


def _verbatim(text: str) -> t.Param:
    """A type that prints as `text`."""
    return t.Param(0, text)


@query
def for_reading(db: Db, term: Term) -> Term:
    """A term that prints well, and is good for nothing else."""
    if type(term) is t.FnDef:
        return _verbatim(f"fn {{{applied_path(db, term.def_id, term.args)}}}")
    if isinstance(term, t.Closure | t.CoroutineClosure | t.Coroutine):
        noun = "async body" if isinstance(term, t.Coroutine) else "closure"
        span = written_span(def_span(db, term.def_id), term.def_id.crate)
        where = "" if span is None else f"@{PurePath(span.file.name).name}:{position(span)}"
        return _verbatim(f"{{{noun}{where}}}")
    args = term.args
    if isinstance(term, t.Adt | TraitRef):
        args = _without_defaults(db, term.def_id, args)
    return term.with_args(tuple([for_reading(db, arg) for arg in args]))


def _without_defaults(db: Db, definition: DefId, args: Args) -> Args:
    params = queries.generics_of(db, definition).params
    count = len(args)
    while 0 < count <= len(params) == len(args) and params[count - 1].has_default:
        default = fold.subst(queries.param_default(db, params[count - 1].def_id), args)
        if fold.erase_regions(default) is not fold.erase_regions(args[count - 1]):
            break
        count -= 1
    return args[:count]


def trait_text(db: Db, trait_ref: TraitRef) -> str:
    """Without its `Self`."""
    args = _without_defaults(db, trait_ref.def_id, trait_ref.args)
    return trait_ref.def_id.name + _arguments(db, args[1:])


def _arguments(db: Db, args: Args, opener: str = "<") -> str:
    texts = [spell(db, arg) for arg in args if not isinstance(arg, Region)]
    return f"{opener}{', '.join(texts)}>" if texts else ""


@query
def item_path(db: Db, definition: DefId) -> str:
    """Such as `shapes::Stack::push` or `<Square as core::fmt::Debug>::fmt`: each name by where it
    is defined, and without the local crate."""
    path = applied_path(db, definition, None)
    db.state(KnownPaths).setdefault(path, {})[definition] = None
    return path


def short_path(path: str) -> str:
    """For people: without the library's modules before a type or a trait."""
    return _LIBRARY_MODULES.sub("", path)


def instance_path(db: Db, instance: Instance) -> str:
    is_plain = instance.kind in (InstanceKind.ITEM, InstanceKind.DROP_GLUE)
    path = applied_path(db, instance.def_id, instance.args)
    return path if is_plain else f"{path} ({instance.kind})"


def implementation(db: Db, user: DefId, item: DefId, args: Args) -> tuple[DefId, Args]:
    """For a trait's item, the impl's or the closure, where the code of `user` tells which it is."""
    # After an error an impl may be broken, and finding the item is not worth another message.
    if item.container.kind is not DefKind.TRAIT or not args or db.sink.error_count:
        return item, args
    env = queries.revealed_env(db, user)
    normal = tuple([queries.normalize_erasing(db, env, fold.erase_regions(arg)) for arg in args])
    found = queries.resolve_instance(db, env, item, normal)
    if found is None or found.kind is not InstanceKind.ITEM:
        return item, args
    return found.def_id, found.args


def applied_path(db: Db, definition: DefId, args: Args | None) -> str:
    """As a caller would write it, such as `Vec::<u8>::push`. Without `args`, as `item_path`."""
    parent = definition.parent
    if parent is None:
        return "crate" if definition.crate == db.local_crate else definition.name
    if definition.kind is DefKind.CTOR:
        return applied_path(db, parent, args)
    if definition.kind is DefKind.IMPL:
        return _impl_path(db, definition, args)
    if definition.kind is DefKind.TRAIT and args:
        return _as_trait(db, TraitRef(definition, args))
    name, inherited = _own_name(definition), args
    if args and definition.kind is not DefKind.VARIANT:
        count = queries.generics_of(db, definition).parent_count
        inherited = args[:count]
        if definition.kind not in _CLOSURES:  # its own arguments are only its parts
            name += _arguments(db, _without_defaults(db, definition, args)[count:], "::<")
    if parent.kind is DefKind.FOREIGN_MOD:
        parent = parent.container
    if parent is crate_root(db.local_crate):
        return name
    return f"{applied_path(db, parent, inherited)}::{name}"


def _own_name(definition: DefId) -> str:
    number = definition.disambiguator
    if not definition.name:
        return f"{{{definition.kind.name.lower()}#{number}}}"
    return f"{definition.name}#{number}" if number else definition.name


def _impl_path(db: Db, impl: DefId, args: Args | None) -> str:
    header = queries.impl_header(db, impl)
    subject: Term = header.trait_ref or header.self_ty
    subject = fold.erase_regions(fold.subst(subject, args) if args else subject)
    if args is None:  # many types and traits share a name, such as `Iter` or `Write`
        return _qualified_impl(db, subject)
    if type(subject) is TraitRef:
        return _as_trait(db, subject)
    if type(subject) is t.Adt:
        written = _without_defaults(db, subject.def_id, subject.args)
        return subject.def_id.name + _arguments(db, written, "::<")
    return _as_segment(spell(db, subject))


def _as_trait(db: Db, trait_ref: TraitRef) -> str:
    return f"<{spell(db, trait_ref.self_ty)} as {trait_text(db, trait_ref)}>"


def _as_segment(ty: str) -> str:
    return ty if ty.isidentifier() else f"<{ty}>"


def _qualified_impl(db: Db, subject: Term) -> str:
    if type(subject) is TraitRef:
        own, *rest = _without_defaults(db, subject.def_id, subject.args)
        return f"<{_qualified(db, own)} as {_qualified_name(db, subject.def_id, tuple(rest))}>"
    if type(subject) is not t.Adt:
        return _as_segment(f"{_qualified(db, subject)}")
    written = _without_defaults(db, subject.def_id, subject.args)
    # `impl<T> Stack<T>` needs no arguments to tell it from its siblings, as `impl Stack<u8>` does.
    is_general = all([isinstance(each, t.Param | t.ConstParam | Region) for each in written])
    return _qualified_name(db, subject.def_id, () if is_general else written)


def _qualified(db: Db, term: Term) -> Term:
    if type(term) is not t.Adt:
        return term.with_args(tuple([_qualified(db, arg) for arg in term.args]))
    return _verbatim(
        _qualified_name(db, term.def_id, _without_defaults(db, term.def_id, term.args))
    )


def _qualified_name(db: Db, definition: DefId, args: Args) -> str:
    qualified = tuple([_qualified(db, arg) for arg in args])
    return applied_path(db, definition, None) + _arguments(db, qualified)
