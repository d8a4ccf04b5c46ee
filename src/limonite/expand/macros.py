"""Macro definitions, in the form that is stored with a crate.

Invariant: a `Macro` holds only token trees and plain values. Its rules are compiled on first use,
so a library macro that no program calls costs next to nothing.
"""

from msgspec import Struct

from limonite.base.hygiene import register
from limonite.base.ids import CrateId, DefId
from limonite.base.span import Expansion, ExpansionKind, Span, Transparency
from limonite.expand.context import ExpandContext
from limonite.expand.rules.definition import Rule, read_rules
from limonite.expand.trees import string_value, words_in
from limonite.query import Db
from limonite.syntax import ast
from limonite.syntax.errors import unstable
from limonite.syntax.tokens import Group, TokenTree

MacroKind = ExpansionKind  # BANG, ATTRIBUTE or DERIVE

_BUILTIN_ATTRIBUTES = frozenset({
    "alloc_error_handler", "autodiff_forward", "autodiff_reverse", "bench", "cfg_accessible",
    "cfg_eval", "contracts_ensures", "contracts_requires", "define_opaque", "derive",
    "derive_const", "eii", "eii_declaration", "global_allocator", "test", "test_case", "unsafe_eii",
})  # fmt: skip

_TRANSPARENCIES = {
    '"transparent"': Transparency.TRANSPARENT,
    '"semiopaque"': Transparency.SEMI_OPAQUE,
    '"opaque"': Transparency.OPAQUE,
}


class Macro(Struct, eq=False):
    def_id: DefId
    module: DefId
    span: Span
    edition: int
    transparency: Transparency
    kind: ExpansionKind = ExpansionKind.BANG
    builtin: str = ""  # the compiler's name for it; empty for a declarative macro
    rules: tuple[Rule, ...] = ()  # empty if built in, or if the definition has errors
    helper_attributes: tuple[str, ...] = ()  # inert on the item that this derive is applied to
    allow_internal_unstable: tuple[str, ...] = ()
    allow_internal_unsafe: bool = False
    local_inner_macros: bool = False
    unstable_feature: str | None = None  # what a user needs to call this macro of the library
    procedure: int | None = None  # a procedural macro's place in its program's list
    deprecation: str | None = None  # the note of its `#[deprecated]`, which may be empty

    @property
    def name(self) -> str:
        return self.def_id.name

    @property
    def is_malformed(self) -> bool:
        return not (self.rules or self.builtin) and self.procedure is None

    @property
    def is_derive_attribute(self) -> bool:
        return self.builtin in ("derive", "derive_const")


def macro_programs(db: Db) -> dict[CrateId, bytes]:
    """For `db.state`: the executable of each procedural macro crate that has been loaded."""
    return {}


def define_macro(cx: ExpandContext, item: ast.MacroDef, def_id: DefId, module: DefId) -> Macro:
    """`item`'s attributes have been configured. `module` is the `mod` or block that holds it."""
    transparency = Transparency.SEMI_OPAQUE if item.is_macro_rules else Transparency.OPAQUE
    macro = Macro(def_id, module, item.span, item.span.edition(cx.edition), transparency)
    for attribute in item.attrs:
        _apply_attribute(macro, attribute)
    if not macro.builtin:
        macro.rules = read_rules(cx, item)
    elif not cx.allows("rustc_attrs", item.span):
        cx.emit(unstable(item.span, "rustc_attrs", "`#[rustc_builtin_macro]`"))
    return macro


def new_expansion(cx: ExpandContext, macro: Macro, key: int, call_site: Span) -> Expansion:
    """`key` comes from `ExpansionKeys`. For a derive, `call_site` is its path in the list."""
    expansion = Expansion(
        key,
        macro.kind,
        macro.name,
        call_site,
        macro.span,
        macro.edition,
        macro.def_id,
        macro.module,
        macro.allow_internal_unstable,
        macro.allow_internal_unsafe,
        macro.local_inner_macros,
    )
    return register(cx.db.shared, expansion)


def _apply_attribute(macro: Macro, attribute: ast.Attribute) -> None:
    match attribute.name:
        case "rustc_builtin_macro":
            # `#[rustc_builtin_macro(Name, attributes(helper))]`; all of the list is optional.
            words = words_in(attribute.args)
            macro.builtin = words[0] if words else macro.name
            macro.helper_attributes = words[2:]
            if macro.builtin in _BUILTIN_ATTRIBUTES:
                macro.kind = ExpansionKind.ATTRIBUTE
            elif macro.builtin[0].isupper():
                macro.kind = ExpansionKind.DERIVE
        case "rustc_macro_transparency" if attribute.args:
            macro.transparency = _TRANSPARENCIES.get(attribute.args[-1].text, macro.transparency)
        case "allow_internal_unstable":
            macro.allow_internal_unstable += words_in(attribute.args)
        case "allow_internal_unsafe":
            macro.allow_internal_unsafe = True
        case "unstable":
            macro.unstable_feature = _text_named("feature", attribute.args)
        case "deprecated":
            whole = string_value(attribute.args[-1]) if attribute.args else None
            macro.deprecation = _text_named("note", attribute.args) or whole or ""
        case "macro_export":
            macro.local_inner_macros = "local_inner_macros" in words_in(attribute.args)


def _text_named(name: str, args: list[TokenTree]) -> str | None:
    """From `(name = "text", ...)`."""
    trees = args[0].trees if args and isinstance(args[0], Group) else []
    for key, value in zip(trees, trees[2:]):
        if key.text == name:
            return string_value(value)
    return None
