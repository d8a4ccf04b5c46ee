"""Types and goals that are given as text. Each is lowered as a hidden item of the crate.

Invariant: the crate's items and diagnostics are the same afterwards. A name that is not in scope
is imported if only one thing has it, and privacy does not apply.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from limonite.base.diagnostics import FatalError, Level
from limonite.base.ids import DefId, DefKind, crate_root
from limonite.base.source import SourceFile
from limonite.base.span import NO_SPAN, Ident
from limonite.hir import queries as hir_queries
from limonite.hir.lower.context import Run
from limonite.hir.lower.items import lower_module
from limonite.query import Db
from limonite.resolve import api as resolve
from limonite.resolve.suggestions import importable_paths
from limonite.show.finding import own_sink, resolver_for
from limonite.show.subject import NotShown, Subject
from limonite.syntax import ast, visit
from limonite.syntax.parser import ParseContext, parse_file
from limonite.ty import fold, queries
from limonite.ty import types as t
from limonite.ty.generics import ParamKind
from limonite.ty.predicates import MONO_ENV, Clause
from limonite.ty.regions import ERASED

T = TypeVar("T")

_NEED_EXPANDING = (ast.MacroTy, ast.MacroExpr, ast.MacroPat, ast.MacroStmt, ast.ItemBase)
_EXCUSED = ("E0603", "E0658")  # private, and unstable
# A capitalised name that starts a path, and is not that of an associated type in `Item = ..`.
_FIRST_SEGMENT = re.compile(r"(?<![\w'])(?<!::)[A-Z]\w*\b(?!\s*=)")
# Gives a reference without a lifetime something to mean.
_BARE_REFERENCE = re.compile(r"&(?!\s*')")


def read_type(subject: Subject, text: str) -> t.Ty:
    """Normalised, with regions erased."""
    db = subject.db
    root = crate_root(db.local_crate)
    item = f"fn probe(_: *const ({_with_imports(subject, root, text, [])})) {{}}"

    def pointee(db: Db, probe: DefId) -> t.Ty:
        pointer = fold.instantiate_erased(queries.fn_sig(db, probe)).inputs[0]
        assert isinstance(pointer, t.RawPtr)
        return queries.normalize_erasing(db, MONO_ENV, fold.erase_regions(pointer.pointee))

    return _probe(subject, root, text, item, pointee)


def read_goals(subject: Subject, text: str, inside: DefId) -> list[Clause]:
    """With regions erased. They may name the generic parameters of `inside`."""
    db = resolver_for(subject, text).db
    is_local = inside.crate == db.local_crate
    module = resolve.enclosing_mod(inside) if is_local else crate_root(db.local_crate)
    params = {
        each.name: each
        for each in queries.generics_of(db, inside).params
        if not each.synthetic and each.name not in ("Self", "'_")
    }
    declared = [name for name, each in params.items() if each.kind is ParamKind.LIFETIME]
    for name, each in params.items():
        if each.kind is ParamKind.TYPE:
            declared.append(f"{name}: ?Sized")
        elif each.kind is ParamKind.CONST:
            declared.append(f"const {name}: {queries.type_of(db, each.def_id)}")
    bounds = _with_imports(subject, module, text, list(params))
    if "(" not in bounds:  # in `Fn(&u8)` the reference is higher-ranked
        bounds = _BARE_REFERENCE.sub("&'static ", bounds)

    def goals(db: Db, probe: DefId) -> list[Clause]:
        own = queries.generics_of(db, probe).params
        args = tuple([params[p.name].as_term() if p.name in params else ERASED for p in own])
        clauses = queries.own_predicates(db, probe)
        return [fold.erase_regions(fold.subst(each, args)) for each in clauses]

    item = f"fn probe<{', '.join(declared)}>() where {bounds} {{}}"
    return _probe(subject, module, text, item, goals)


def _with_imports(subject: Subject, module: DefId, text: str, bound: list[str]) -> str:
    resolver = resolver_for(subject, text)
    scope, namespace = resolve.module_of(resolver, module), resolve.Namespace.TYPE

    def full_path(found: re.Match[str]) -> str:
        name = found[0]
        if name in bound or resolve.lookup_lexical(
            resolver, scope, Ident(name, NO_SPAN), namespace, True
        ):
            return name
        paths = importable_paths(resolver, scope, name, namespace, lambda _: True)
        paths = [each for each in paths if each.startswith("crate::")] or paths
        if len(paths) > 1:
            raise NotShown(f"`{name}` could be {' or '.join([f'`{each}`' for each in paths])}")
        return paths[0] if paths else name

    return _FIRST_SEGMENT.sub(full_path, text)


def _probe(
    subject: Subject, module: DefId, text: str, item: str, ask: Callable[[Db, DefId], T]
) -> T:
    db, resolver = subject.db, resolver_for(subject, text)
    probe = module.child(DefKind.FN, "{probe}", len(resolver.definitions))
    answers = []
    with own_sink(db) as sink, suppress(FatalError):
        file = SourceFile("<argument>", "", item)
        nodes = parse_file(ParseContext(sink, resolver.edition), file).items
        if len(nodes) == 1 and not sink.error_count and _is_plain(nodes[0]):
            resolver.definitions[nodes[0]] = probe
            resolver.visibilities[probe] = None
            lower_module(Run(resolver, dict(hir_queries.lang_items(db))), module, nodes)
            answers.append(ask(db, probe))
    reasons = [
        each.message
        for each in sink.diagnostics
        if each.level is Level.ERROR and each.code not in _EXCUSED
    ]
    if reasons or not answers:
        raise NotShown(": ".join([f"cannot read `{text}`", *reasons[:1]]))
    return answers[0]


def _is_plain(node: ast.Node) -> bool:
    """Nothing expands a probe, so it may hold no macro call and no item."""
    children = visit.children(node)
    return all([not isinstance(child, _NEED_EXPANDING) and _is_plain(child) for child in children])
