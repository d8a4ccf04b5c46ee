"""What an attribute stands on, and where each may stand.

Invariant: only what rustc refuses is refused. It merely warns of many misplaced attributes, which
old crates have, so an attribute that is not listed here is allowed anywhere.
"""

from enum import StrEnum

from msgspec import Struct

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.span import Span
from limonite.query import Db
from limonite.resolve.attributes import errors
from limonite.resolve.attributes.forms import INTEGER_REPRS, LINT_LEVELS, text_of
from limonite.syntax import ast, gates
from limonite.syntax.errors import unread, unstable


class Target(StrEnum):
    """The values are how messages name it."""

    ARM = "a match arm"
    ASSOCIATED_CONST = "an associated constant"
    ASSOCIATED_TYPE = "an associated type"
    CLOSURE = "a closure"
    CRATE = "a crate"
    ENUM = "an enum"
    EXTERN_CRATE = "an `extern crate`"
    EXPRESSION = "an expression"
    FIELD = "a field"
    FIELD_USE = "a field of a literal or a pattern"
    FN = "a function"
    FOREIGN_FN = "a foreign function"
    FOREIGN_MOD = "an `extern` block"
    FOREIGN_STATIC = "a foreign static"
    GENERIC_PARAM = "a generic parameter"
    IMPL = "an impl"
    MACRO = "a macro"
    METHOD = "a method"
    MOD = "a module"
    OTHER_ITEM = "this kind of item"
    PARAM = "a parameter"
    REQUIRED_METHOD = "a method without a body"
    STATEMENT = "a statement"
    STATIC = "a static"
    STRUCT = "a struct"
    TRAIT_METHOD = "a trait's method"
    UNION = "a union"
    VARIANT = "a variant"


class Subject(Struct, frozen=True):
    """A node with attributes, as their checks see it."""

    db: Db
    features: frozenset[str]
    node: ast.Node
    parent: ast.Node | None
    attrs: list[ast.Attribute]
    target: Target

    def attribute(self, name: str) -> ast.Attribute | None:
        return next((each for each in self.attrs if each.name == name), None)

    def report(self, span: Span, message: str, code: str | None = None) -> None:
        self.db.emit(error(code, span, message))

    def require(self, feature: str, span: Span, what: str) -> None:
        if not gates.is_allowed(feature, self.features, span):
            self.db.emit(unstable(span, feature, what))


_T = Target
_BY_CLASS: dict[type, Target] = {
    **dict.fromkeys((ast.LifetimeParam, ast.TypeParam, ast.ConstParam), _T.GENERIC_PARAM),
    **dict.fromkeys((ast.AttributedExpr, ast.ExprStmt), _T.EXPRESSION),
    **dict.fromkeys((ast.ExprField, ast.PatField), _T.FIELD_USE),
    ast.Arm: _T.ARM,
    ast.Enum: _T.ENUM,
    ast.ExternCrate: _T.EXTERN_CRATE,
    ast.FieldDef: _T.FIELD,
    ast.File: _T.CRATE,
    ast.ForeignMod: _T.FOREIGN_MOD,
    ast.Impl: _T.IMPL,
    ast.MacroDef: _T.MACRO,
    ast.Mod: _T.MOD,
    ast.Param: _T.PARAM,
    ast.Struct: _T.STRUCT,
    ast.Union: _T.UNION,
    ast.Variant: _T.VARIANT,
}


def target_of(node: ast.Node, parent: ast.Node | None) -> Target:
    is_associated = isinstance(parent, ast.Trait | ast.Impl)
    match node:
        case ast.Fn() if isinstance(parent, ast.ForeignMod):
            return _T.FOREIGN_FN
        case ast.Fn(body=None):
            return _T.REQUIRED_METHOD
        case ast.Fn() if isinstance(parent, ast.Impl) and parent.trait is None:
            return _T.METHOD
        case ast.Fn():
            return _T.TRAIT_METHOD if is_associated else _T.FN
        case ast.Static():
            return _T.FOREIGN_STATIC if isinstance(parent, ast.ForeignMod) else _T.STATIC
        case ast.Const() if is_associated:
            return _T.ASSOCIATED_CONST
        case ast.TypeAlias() if is_associated:
            return _T.ASSOCIATED_TYPE
        case ast.AttributedExpr() | ast.ExprStmt():
            if isinstance(node.expr, ast.ClosureExpr | ast.AsyncBlockExpr):
                return _T.CLOSURE
    other = _T.OTHER_ITEM if isinstance(node, ast.ItemBase) else _T.STATEMENT
    return _BY_CLASS.get(type(node), other)


_DEFINED_FNS = {_T.FN, _T.METHOD, _T.TRAIT_METHOD}
_ALL_FNS = _DEFINED_FNS | {_T.REQUIRED_METHOD, _T.FOREIGN_FN, _T.CLOSURE}
# rustc once let any attribute stand on these.
_TOLERANT = {_T.FIELD, _T.ARM, _T.MACRO}
_ALL_BUT_CRATES = set(Target) - {_T.CRATE}
_DATA_TYPES = {_T.STRUCT, _T.ENUM, _T.UNION}

_TARGETS: dict[str, set[Target]] = {
    **dict.fromkeys(("automatically_derived", "macro_export", "path"), _ALL_BUT_CRATES),
    **dict.fromkeys(("proc_macro", "proc_macro_attribute", "proc_macro_derive"), {_T.FN, _T.CRATE}),
    "collapse_debuginfo": {_T.MACRO},
    "debugger_visualizer": {_T.MOD, _T.CRATE},
    "export_name": _DEFINED_FNS | _TOLERANT | {_T.STATIC},
    "inline": _ALL_FNS | _TOLERANT | {_T.ASSOCIATED_CONST},
    "link_ordinal": {_T.FOREIGN_FN, _T.FOREIGN_STATIC},
    "may_dangle": {_T.GENERIC_PARAM},
    "naked": _DEFINED_FNS,
    "no_link": _TOLERANT | {_T.EXTERN_CRATE},
    "no_mangle": set(Target) - {_T.CLOSURE},
    "non_exhaustive": _TOLERANT | {_T.STRUCT, _T.ENUM, _T.VARIANT},
    "target_feature": _DEFINED_FNS | _TOLERANT | {_T.STATEMENT},
    "track_caller": _ALL_FNS | _TOLERANT,
    "used": {_T.STATIC},
}
_REPR_TARGETS: dict[str, set[Target]] = {
    "packed": {_T.STRUCT, _T.UNION},
    "simd": {_T.STRUCT},
    **dict.fromkeys(INTEGER_REPRS, {_T.ENUM}),
}


def misplacement(attribute: ast.Attribute, target: Target) -> Diagnostic | None:
    name = attribute.name
    if target is _T.PARAM:
        is_allowed = name in LINT_LEVELS
    else:
        is_allowed = name not in _TARGETS or target in _TARGETS[name]
    if is_allowed:
        return None
    if name == "doc":
        return error(None, attribute.span, "a parameter cannot be documented")
    return error(None, attribute.span, f"`#[{name}]` cannot be used on {target}")


def check_crate_type(subject: Subject, meta: ast.MetaItem) -> None:
    if text_of(meta) == "sdylib":
        subject.db.emit(unread(meta.span, "export_stable", "the crate type `sdylib`"))


def check_deprecated(subject: Subject, meta: ast.MetaItem) -> None:
    if subject.target in (_T.EXTERN_CRATE, _T.FIELD_USE, _T.FOREIGN_MOD, _T.GENERIC_PARAM):
        message = f"`#[deprecated]` has no effect on {subject.target}"
        subject.report(meta.span, message, "useless_deprecated")


def check_repr(subject: Subject, meta: ast.MetaItem) -> None:
    is_item = isinstance(subject.node, ast.ItemBase | ast.File)
    if not meta.items and is_item and subject.target not in _DATA_TYPES:
        has_code = subject.target not in (_T.CRATE, *_DEFINED_FNS)
        subject.db.emit(errors.empty_repr(meta.span, subject.target, has_code))
    for hint in meta.items or []:
        targets = _REPR_TARGETS.get(hint.name, _DATA_TYPES)
        if subject.target not in targets:
            kinds = " or ".join(sorted(targets))
            subject.db.emit(errors.misplaced_repr(hint.span, hint.name, kinds))
        elif hint.name == "simd":
            subject.require("repr_simd", meta.span, "`repr(simd)`")
