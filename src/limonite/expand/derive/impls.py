"""The `impl` around a derive's methods.

Invariant: every type parameter is bound by the trait, whether or not a field needs that, and so is
every `T::Assoc` that a field's type mentions.
"""

from typing import Any, TypeVar

from msgspec import structs

from limonite.base.span import Span
from limonite.expand.derive.subject import Subject
from limonite.expand.quote import Trees
from limonite.syntax import ast, visit
from limonite.syntax.parser import Parser, parse_items

N = TypeVar("N", bound=ast.Node)
TraitPath = tuple[str, str]  # a module of core, and a trait in it

COPY: TraitPath = ("marker", "Copy")

# These say how the type is to be linted or how stable it is, which holds for its impls as well.
_INHERITED_ATTRIBUTES = ("allow", "warn", "deny", "forbid", "expect", "stable", "unstable")


def copy_of(node: N) -> N:
    """A deep copy, since no node may be in two places."""
    copy = structs.replace(node)
    for name in visit.CHILD_FIELDS[type(node)]:
        value = getattr(node, name)
        if type(value) is list:
            setattr(copy, name, [copy_of(child) for child in value])
        elif value is not None:
            setattr(copy, name, copy_of(value))
    if hasattr(node, "attrs"):
        attributed: Any = copy
        attributed.attrs = list(attributed.attrs)
    return copy


def trait_path(span: Span, trait: TraitPath) -> ast.Path:
    return ast.simple_path(span, "$crate", *trait)


def marker_impl(subject: Subject, trait: TraitPath) -> ast.Impl:
    """An impl with no methods, and no bounds but the type's own."""
    return _impl(subject, trait, [], [])


def trait_impl(
    subject: Subject, trait: TraitPath, methods: Trees, bounds: list[TraitPath] | None = None
) -> ast.Impl:
    """`bounds` replaces the usual ones: the trait, and `Copy` if fields must be copied out."""
    if bounds is None:
        bounds = [trait, COPY] if subject.is_packed else [trait]
    items = parse_items(Parser(subject.cx.parse, methods, subject.span), ast.ItemContext.IMPL)
    impl = _impl(subject, trait, items, bounds)
    impl.is_const = subject.is_const
    return impl


def _impl(
    subject: Subject, trait: TraitPath, items: list[ast.Item], bounds: list[TraitPath]
) -> ast.Impl:
    item, span = subject.item, subject.span
    attrs = [ast.Attribute(span, "automatically_derived", span, [])]
    attrs += [attribute for attribute in item.attrs if attribute.name in _INHERITED_ATTRIBUTES]
    generics = _generics(subject, bounds)
    return ast.Impl(
        span, attrs, None, generics, trait_path(span, trait), _self_type(subject), items
    )


def _generics(subject: Subject, bounds: list[TraitPath]) -> ast.Generics:
    span = subject.span
    generics = copy_of(subject.item.generics)

    def written() -> list[ast.Bound]:
        return [ast.TraitBound(span, [], trait_path(span, bound)) for bound in bounds]

    names = set()
    for param in generics.params:
        if not isinstance(param, ast.LifetimeParam):
            param.default = None
        if isinstance(param, ast.TypeParam):
            param.bounds = written() + param.bounds
            names.add(param.ident.name)
    if names and bounds:
        for field in subject.fields:
            for binder, ty in _projections(field.definition.ty, names, []):
                binder = [copy_of(param) for param in binder]
                generics.predicates.append(ast.BoundPredicate(span, binder, copy_of(ty), written()))
    return generics


def _projections(
    node: ast.Node, parameters: set[str], binder: list[ast.GenericParam]
) -> list[tuple[list[ast.GenericParam], ast.Ty]]:
    """Each `T::Assoc` within `node`, with the lifetimes that are bound around it."""
    found: list[tuple[list[ast.GenericParam], ast.Ty]] = []
    if isinstance(node, ast.FnPtrTy | ast.TraitBound):
        binder = binder + node.binder
    elif isinstance(node, ast.PathTy):
        segments = node.path.segments
        if node.qself is not None:
            base = node.qself.ty if node.qself.position == 0 else None
            segments = base.path.segments + segments if isinstance(base, ast.PathTy) else []
        if len(segments) > 1 and segments[0].ident.name in parameters:
            found.append((binder, node))
    for child in visit.children(node):
        found += _projections(child, parameters, binder)
    return found


def _self_type(subject: Subject) -> ast.Ty:
    item = subject.item
    args: list[ast.Lifetime | ast.Ty | ast.AnonConst | ast.AssocConstraint] = []
    for param in item.generics.params:
        name = param.ident
        if isinstance(param, ast.LifetimeParam):
            args.append(ast.Lifetime(name.span, name.name))
        else:
            args.append(ast.PathTy(name.span, None, ast.simple_path(name.span, name.name)))
    path = ast.simple_path(item.ident.span, item.ident.name)
    path.span = item.ident.span.with_ctxt(subject.span.ctxt)
    if args:
        path.segments[0].args = ast.AngleArgs(path.span, args)
    return ast.PathTy(path.span, None, path)


def assert_field_types(subject: Subject, impl: ast.Impl, helper: TraitPath) -> None:
    """Begins the impl's method with `let _: Helper<FieldType>;`, which demands the trait."""
    method = impl.items[0]
    if not isinstance(method, ast.Fn) or not isinstance(method.body, ast.Block):
        return  # a library's body, which is trusted
    seen = set()
    checks: list[ast.Stmt] = []
    for field in subject.fields:
        ty, span = field.definition.ty, field.span
        name = simple_type_name(ty)
        if name is None or name not in seen:
            seen.add(name)
            path = trait_path(span, helper)
            path.segments[-1].args = ast.AngleArgs(span, [copy_of(ty)])
            checks.append(ast.LetStmt(span, [], ast.WildPat(span), ast.PathTy(span, None, path)))
    method.body.stmts[:0] = checks


def simple_type_name(ty: ast.Ty) -> str | None:
    """The name of a type that is written as one word."""
    if not isinstance(ty, ast.PathTy) or ty.qself is not None or len(ty.path.segments) != 1:
        return None
    segment = ty.path.segments[0]
    return segment.ident.name if segment.args is None else None
