"""What the lints share: the crate at each stage, walked once and sorted by kind of node.

Invariant: the crate has no error, so every table of its types is complete. The lists here leave
out what a derive wrote.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from typing import Any, TypeVar

from limonite.base.diagnostics import Diagnostic, DiagnosticSink
from limonite.base.ids import DefId, DefKind
from limonite.base.operators import UnOp
from limonite.base.source import SourceFile
from limonite.base.span import ExpansionKind, Span
from limonite.hir import nodes as hir
from limonite.hir import queries as hir_queries
from limonite.hir import visit as hir_visit
from limonite.lint.attributes import is_derived
from limonite.lint.levels import Levels
from limonite.lint.parts import Part, Use
from limonite.query import Db
from limonite.resolve.api import ExpandedCrate
from limonite.syntax import ast
from limonite.syntax import visit as ast_visit
from limonite.syntax.lexer import tokenize
from limonite.syntax.parser import ParseContext, ParseError, parse_meta
from limonite.syntax.tokens import TokenTree
from limonite.ty import types as t
from limonite.ty.fold import erase_regions
from limonite.ty.layout.nodes import Layout, LayoutError
from limonite.ty.predicates import MONO_ENV, ParamEnv
from limonite.ty.queries import adt_def, layout_of, normalize_erasing, param_env
from limonite.ty.term import HAS_TY_PARAM
from limonite.typeck.results import typeck

N = TypeVar("N")
M = TypeVar("M")
LibraryCall = tuple[hir.Expr, str, tuple[hir.Expr, ...]]  # with its diagnostic name and arguments


class Nodes:
    """The nodes of a tree, by their class."""

    def __init__(self) -> None:
        self.by_kind: defaultdict[type, list[Any]] = defaultdict(list)

    def of(self, kind: type[N]) -> list[N]:
        return self.by_kind.get(kind, [])

    def of_either(self, first: type[N], second: type[M]) -> list[N | M]:
        return [*self.of(first), *self.of(second)]


def hir_nodes(root: hir.Node) -> Nodes:
    nodes = Nodes()
    pending = [root]
    for node in pending:
        nodes.by_kind[type(node)].append(node)
        pending += hir_visit.children(node)
    return nodes


class TypedBody:
    """A body with its closures and inline constants."""

    def __init__(self, db: Db, owner: DefId) -> None:
        self.db = db
        self.owner = owner
        self.body = hir_queries.body(db, owner)
        self.types = typeck(db, owner)
        self.nodes = hir_nodes(self.body)

    @property
    def env(self) -> ParamEnv:
        return param_env(self.db, self.owner)

    @cached_property
    def parents(self) -> dict[hir.Node, hir.Node]:
        nodes = [node for same_kind in self.nodes.by_kind.values() for node in same_kind]
        return {child: node for node in nodes for child in hir_visit.children(node)}

    def type_of(self, node: hir.Numbered) -> t.Ty:
        return self.types.node_types.get(node.id, t.ERROR_TYPE)

    def named_by(self, node: hir.Numbered) -> DefId | None:
        """What a path, method call, struct expression or pattern names."""
        found = self.types.resolutions.get(node.id)
        path = getattr(node, "path", None)
        if found is None and type(path) is hir.Path and type(path.res) is DefId:
            return path.res
        return found

    def callee(self, node: hir.Expr) -> DefId | None:
        """The function that a call or a method call names."""
        if type(node) is hir.Call and type(node.callee) is hir.PathExpr:
            found = self.named_by(node.callee)
            return found if found and found.kind in (DefKind.FN, DefKind.ASSOC_FN) else None
        return self.named_by(node) if type(node) is hir.MethodCall else None

    def initialiser(self, value: hir.Expr) -> hir.Expr:
        """What an immutable variable was set to, if `value` names one; otherwise `value`."""
        while type(value) is hir.PathExpr and type(value.path) is hir.Path:
            res = value.path.res
            if type(res) is not hir.Local or res.id not in self._initialisers:
                break
            value = self._initialisers[res.id]
        return value

    @cached_property
    def _initialisers(self) -> dict[int, hir.Expr]:
        return {
            let.pat.local: let.init
            for let in self.nodes.of(hir.LetStmt)
            if type(let.pat) is hir.BindingPat and let.init is not None and not let.pat.mutable
        }

    def field(self, ty: t.Ty, variant: int, index: int) -> DefId | None:
        if type(ty) is not t.Adt:
            return None
        return adt_def(self.db, ty.def_id).variants[variant].fields[index].def_id

    def accessed_field(self, node: hir.Field) -> DefId | None:
        base = self.types.adjusted_type(node.base.id)
        return self.field(base, 0, self.types.field_indices[node.id])

    def listed_field(
        self, whole: hir.StructExpr | hir.StructPat, part: hir.ExprField | hir.PatField
    ) -> DefId | None:
        variant, index = self.types.variants[whole.id], self.types.field_indices[part.id]
        return self.field(self.type_of(whole), variant, index)


class LintContext:
    def __init__(self, db: Db, levels: Levels, expanded: ExpandedCrate, part: Part | None) -> None:
        self.db = db
        self.part = part
        self.uses: list[Use] = []
        self.scanned: set[DefId] = set()  # see `Part.scanned`
        self.passed: set[DefId] = set()  # the bodies that an earlier compilation found clean
        self.edition = db.options.edition
        self.gated = expanded.gated
        self.levels = levels
        self.root = expanded.root
        self.resolver = expanded.resolver
        self._tokens: dict[SourceFile, list[TokenTree]] = {}
        self._bodies: dict[DefId, TypedBody] = {}
        self._signatures: dict[DefId, Nodes] = {}
        self._library_calls: dict[TypedBody, list[LibraryCall]] = {}

    def emit(self, lint: Diagnostic) -> None:
        self.db.emit(lint)

    @cached_property
    def syntax(self) -> Nodes:
        nodes = Nodes()
        pending: list[ast.Node] = [self.root] if self.part is None else [*self.part.syntax]
        for node in pending:
            if not is_derived(node):
                nodes.by_kind[type(node)].append(node)
                pending += ast_visit.children(node)
        return nodes

    @cached_property
    def files(self) -> list[SourceFile]:
        """Those of the crate's root and of its modules."""
        if self.part is not None:
            return self.part.files
        items = [item for module in self.syntax.of(ast.Mod) for item in module.items]
        written = [each.span.file for each in (self.root, *items) if is_written(each.span)]
        return list(dict.fromkeys(written))

    def tokens(self, file: SourceFile) -> list[TokenTree]:
        """Reads the file again, which only a rare lint may ask for."""
        if file not in self._tokens:
            self._tokens[file] = tokenize(file, self.edition, DiagnosticSink())
        return self._tokens[file]

    def meta(self, attribute: ast.Attribute) -> ast.MetaItem | None:
        try:
            return parse_meta(ParseContext(DiagnosticSink(), self.edition), attribute)
        except ParseError:
            return None

    @cached_property
    def attributed(self) -> list[tuple[Any, ast.Node | None]]:
        """Each node that has attributes, with the trait, impl or foreign block that holds it."""
        nodes = self.syntax
        holders: list[Any] = [*nodes.of_either(ast.Trait, ast.Impl), *nodes.of(ast.ForeignMod)]
        parents = {item: holder for holder in holders for item in holder.items}
        return [
            (node, parents.get(node))
            for kind, same_kind in nodes.by_kind.items()
            if hasattr(kind, "attrs")
            for node in same_kind
            if node.attrs
        ]

    @cached_property
    def all_items(self) -> list[hir.Item]:
        """Derived ones too."""
        db, part = self.db, self.part
        listed = hir_queries.crate_items(db, db.local_crate) if part is None else part.items
        return [hir_queries.item(db, each) for each in listed]

    @cached_property
    def items(self) -> list[hir.Item]:
        derived: set[DefId | None] = set()
        for item in self.all_items:
            if item.def_id.parent in derived or is_from_derive(item.span):
                derived.add(item.def_id)
        return [item for item in self.all_items if item.def_id not in derived]

    @cached_property
    def bodies(self) -> list[TypedBody]:
        """For a lint that judges each body alone: not those that an earlier compilation passed."""
        found = [self.body(item.def_id) for item in self.items if item.def_id not in self.passed]
        return [body for body in found if body is not None]

    @cached_property
    def all_bodies(self) -> list[TypedBody]:
        """For a lint that gathers facts from the whole crate."""
        found = [self.body(item.def_id) for item in self.items]
        return [body for body in found if body is not None]

    def body(self, owner: DefId) -> TypedBody | None:
        if owner not in self._bodies:
            if not hir_queries.has_body(self.db, owner) or typeck(self.db, owner).has_errors:
                return None
            self._bodies[owner] = TypedBody(self.db, owner)
        return self._bodies[owner]

    def signature(self, item: hir.Item) -> Nodes:
        if item.def_id not in self._signatures:
            self._signatures[item.def_id] = hir_nodes(item)
        return self._signatures[item.def_id]

    def written(self, kind: type[N]) -> list[N]:
        """In signatures and in `bodies`."""
        trees = [self.signature(item) for item in self.items] + [each.nodes for each in self.bodies]
        return [node for nodes in trees for node in nodes.of(kind)]

    def as_lowered(self, kind: type[N]) -> list[N]:
        """As `written`, for a lint that runs before types are known."""
        owners = [item.def_id for item in self.items if hir_queries.has_body(self.db, item.def_id)]
        trees = [hir_nodes(hir_queries.body(self.db, owner)) for owner in owners]
        return [
            node for nodes in [*map(self.signature, self.items), *trees] for node in nodes.of(kind)
        ]

    def is_in_trait_impl(self, definition: DefId) -> bool:
        parent = definition.parent
        if parent is None or parent.kind is not DefKind.IMPL:
            return False
        return hir_queries.item_as(self.db, parent, hir.ImplItem).trait is not None

    def diagnostic_name(self, definition: DefId | None) -> str | None:
        """What the library calls an item for the sake of lints."""
        if definition is None or definition.crate not in self.db.stored_crates:
            return None
        return hir_queries.attrs(self.db, definition).text("rustc_diagnostic_item")

    def is_marked(self, definition: DefId | None, attribute: str) -> bool:
        return definition is not None and hir_queries.attrs(self.db, definition).has(attribute)

    def wrapped_by(self, name: str, ty: t.Ty) -> t.Ty | None:
        """The `T` of an `Option<T>` or the like, whose diagnostic name is `name`."""
        if type(ty) is not t.Adt or self.diagnostic_name(ty.def_id) != name:
            return None
        inner = ty.args[0]
        return inner if isinstance(inner, t.Ty) else None

    def library_calls(self, body: TypedBody) -> list[LibraryCall]:
        """Those of functions that have a diagnostic name. A receiver is the first argument."""
        if body not in self._library_calls:
            self._library_calls[body] = [
                (
                    call,
                    name,
                    call.args if isinstance(call, hir.Call) else (call.receiver, *call.args),
                )
                for call in body.nodes.of_either(hir.Call, hir.MethodCall)
                if (name := self.diagnostic_name(body.callee(call))) is not None
            ]
        return self._library_calls[body]


def known_layout(db: Db, ty: t.Ty) -> Layout | None:
    """None if it depends on a parameter."""
    if ty.flags & HAS_TY_PARAM:
        return None
    try:
        return layout_of(db, normalize_erasing(db, MONO_ENV, erase_regions(ty)))
    except LayoutError:
        return None


def known_size(db: Db, ty: t.Ty) -> int | None:
    """None if it is unsized, or depends on a parameter."""
    layout = known_layout(db, ty)
    return layout.size if layout is not None and layout.sized else None


def without_blocks(value: hir.Expr) -> hir.Expr:
    """The `x` of `{ x }`."""
    while type(value) is hir.Block and not value.stmts and value.tail is not None:
        value = value.tail
    return value


def between(first: Span, second: Span) -> Span:
    """From the end of one to the start of the other."""
    return first.end().to(second.start())


def without_references(ty: t.Ty) -> t.Ty:
    while type(ty) is t.Ref:
        ty = ty.pointee
    return ty


def is_place(node: hir.Expr) -> bool:
    if type(node) is hir.PathExpr:
        res = getattr(node.path, "res", None)
        return type(res) is hir.Local or (type(res) is DefId and res.kind is DefKind.STATIC)
    is_deref = type(node) is hir.Unary and node.op is UnOp.DEREF
    return is_deref or isinstance(node, hir.Field | hir.Index)


def is_from_derive(span: Span) -> bool:
    return span.ctxt.expansion is not None and span.ctxt.expansion.kind is ExpansionKind.DERIVE


def is_written(span: Span) -> bool:
    """Whether it is as the user typed it, and not the work of a macro or a desugaring."""
    return span.ctxt.expansion is None


def name_within(span: Span, name: str) -> Span:
    """The name in a binding such as `ref mut name @ ..`; all of `span` if that cannot be told."""
    before = span.snippet().partition("@")[0].rstrip()
    if not before.endswith(name) or before.endswith(f"#{name}"):
        return span
    end = span.lo + len(before)
    return Span(span.file, end - len(name), end, span.ctxt)


def in_words(names: list[str]) -> str:
    """As in "`a`, `b` and `c`"."""
    quoted = [f"`{name}`" for name in names]
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
