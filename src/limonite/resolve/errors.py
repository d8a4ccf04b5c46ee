"""What can go wrong with imports, macro names and the module graph."""

from __future__ import annotations

from collections.abc import Sequence

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.ids import DefId, DefKind
from limonite.base.span import NO_SPAN, ExpansionKind, Ident, Span
from limonite.resolve.features import Standing
from limonite.resolve.modules import Binding, Import
from limonite.resolve.names import Namespace, Res, describe
from limonite.syntax.ast import Attribute, MetaItem

_MACRO_KINDS = {
    ExpansionKind.BANG: "macro",
    ExpansionKind.ATTRIBUTE: "attribute",
    ExpansionKind.DERIVE: "derive macro",
}


def _spelled(segments: Sequence[Ident]) -> str:
    return "::".join([each.name for each in segments if not each.name.startswith("{")])


def _imported_path(failed: Import) -> str:
    if failed.source is not None:
        return _spelled([*failed.path, failed.source])
    return _spelled(failed.path)


def _where(module: DefId | None) -> str:
    if module is None:
        return "in this scope"
    return "in the crate root" if module.parent is None else f"in `{module.name}`"


# Definitions


def defined_twice(name: str, ns: int, first: Binding, second: Binding) -> Diagnostic:
    if first.span.file is second.span.file and first.span.lo > second.span.lo:
        first, second = second, first
    crates = first.is_extern_crate + second.is_extern_crate
    imports = (first.via is not None) + (second.via is not None)
    if crates:
        code = "E0259" if crates == 2 else "E0254" if imports else "E0260"
    else:
        code = ("E0428", "E0255", "E0252")[imports]
    message = f"the name `{name}` is defined multiple times"
    diagnostic = error(code, second.span, message, f"`{name}` is defined again here")
    if first.span != NO_SPAN:
        diagnostic.label(first.span, "the first definition is here")
    namespace = Namespace(ns).name.lower()
    diagnostic.note(f"a module has room for one `{name}` in its {namespace} namespace")
    return diagnostic.help("`as` gives an import another name") if imports else diagnostic


def relative_visibility(span: Span) -> Diagnostic:
    message = "a visibility's path must start with `crate`, `self` or `super` from edition 2018 on"
    return error(None, span, message)


def visibility_not_ancestor(span: Span) -> Diagnostic:
    return error("E0742", span, "a visibility can only be restricted to a module around the item")


def visibility_not_module(span: Span, found: Res) -> Diagnostic:
    return error("E0577", span, f"expected a module, found {describe(found)} `{found.name}`")


# Paths


def unresolved_segment(ident: Ident, module: DefId | None) -> Diagnostic:
    message = f"cannot find `{ident.name}` {_where(module)}"
    if module is not None:
        return error("E0433", ident.span, message, "not found")
    kind = "type" if ident.name[0].isupper() else "module or crate"
    return error("E0433", ident.span, message, f"no {kind} of this name is in scope")


def not_a_module(ident: Ident, found: Res) -> Diagnostic:
    message = f"expected a module, found {describe(found)} `{ident.name}`"
    return error("E0433", ident.span, message, "not a module")


def too_many_supers(ident: Ident) -> Diagnostic:
    message = "too many leading `super` keywords"
    return error("E0433", ident.span, message, "this goes above the crate's root")


def misplaced_keyword(ident: Ident) -> Diagnostic:
    word = "::" if ident.name.startswith("{") else ident.name
    return error("E0433", ident.span, f"`{word}` can only start a path")


def private(ident: Ident, binding: Binding) -> Diagnostic:
    res = binding.res
    what = describe(res) + (" import" if binding.via is not None or binding.is_glob else "")
    diagnostic = error("E0603", ident.span, f"{what} `{ident.name}` is private", f"private {what}")
    if binding.span != NO_SPAN:
        diagnostic.note(f"`{ident.name}` is defined here", binding.span)
    if isinstance(res, DefId) and res.kind is DefKind.CTOR:
        diagnostic.note("a constructor is private if any field is, or if it is `#[non_exhaustive]`")
    elif what == describe(res) and binding.span != NO_SPAN and binding.origin is None:
        if not binding.span.snippet().startswith("pub"):
            diagnostic.suggest("to use it here, make it public", binding.span.start(), "pub ")
    return diagnostic


def ambiguous(ident: Ident, reason: str, first: Binding, second: Binding) -> Diagnostic:
    diagnostic = error("E0659", ident.span, f"`{ident.name}` is ambiguous", "ambiguous name")
    diagnostic.note(reason)
    for binding in (first, second):
        meaning = binding.res if isinstance(binding.res, DefId) else binding.res.name
        span = None if binding.span == NO_SPAN else binding.span
        diagnostic.note(f"it could be the {describe(binding.res)} `{meaning}`", span)
    return diagnostic


# Imports


def unresolved_import(failed: Import, missing: Ident, module: DefId | None) -> Diagnostic:
    if missing is failed.source:
        span, path = failed.span, _imported_path(failed)
    else:
        span, path = missing.span, _spelled(failed.path)
    label = f"no `{missing.name}` {_where(module)}"
    return error("E0432", span, f"unresolved import `{path}`", label)


def as_missing_crate(name: Ident, diagnostic: Diagnostic) -> None:
    diagnostic.help(f"if it is a file beside this one, declare it: `mod {name.name};`")
    diagnostic.help(f"if it is a crate, add it to the dependencies: `cargo add {name.name}`")


def import_from_non_module(failed: Import, found: Res) -> Diagnostic:
    last = failed.path[-1]
    label = f"{describe(found)} `{last.name}` is not a module"
    return error("E0432", last.span, f"unresolved import `{_spelled(failed.path)}`", label)


def undetermined_import(failed: Import) -> Diagnostic:
    diagnostic = error(None, failed.span, "cannot determine what this import means")
    return diagnostic.note("its path depends on imports that depend on it")


def bad_glob(failed: Import, reason: str) -> Diagnostic:
    return error("E0432", failed.span, f"unresolved import `{_spelled(failed.path)}::*`", reason)


def private_reexport(failed: Import, source: Ident, ns: int, binding: Binding) -> Diagnostic:
    message = f"`{source.name}` is less visible than this import, and cannot be re-exported"
    if binding.is_extern_crate and failed.visibility is None:
        return error("pub_use_of_private_extern_crate", failed.span, message)
    diagnostic = error("E0365" if ns == Namespace.TYPE else "E0364", failed.span, message)
    if ns == Namespace.MACRO:
        return diagnostic.help("a `macro_rules!` is public only with `#[macro_export]`")
    return diagnostic.help(f"declare the {describe(binding.res)} with `pub`")


def self_outside_braces(span: Span) -> Diagnostic:
    diagnostic = error("E0429", span, "`self` can only be imported within a `{ }` list")
    return diagnostic.help("leave out the `::self`")


def unnamed_import(ident: Ident) -> Diagnostic:
    diagnostic = error(None, ident.span, f"an import of `{ident.name}` needs a name")
    return diagnostic.suggest("give it one", ident.span.end(), " as name")


def extern_prelude_imported(span: Span) -> Diagnostic:
    return error(None, span, "the list of all crates cannot be imported")


def crate_not_found(name: Ident) -> Diagnostic:
    return error("E0463", name.span, f"can't find crate for `{name.name}`", "can't find crate")


def extern_crate_shadows(span: Span) -> Diagnostic:
    return error(None, span, "an `extern crate` that a macro wrote cannot hide a crate in scope")


def macro_use_below_root(span: Span) -> Diagnostic:
    return error("E0468", span, "an `extern crate` that loads macros must be at the crate's root")


def macro_use_shadows(span: Span, name: str) -> Diagnostic:
    return error(None, span, f"a `#[macro_use]` that a macro wrote cannot hide the macro `{name}`")


def macro_use_of_self(span: Span) -> Diagnostic:
    return error(None, span, "`#[macro_use]` is not supported on `extern crate self`")


def imported_macro_not_found(span: Span) -> Diagnostic:
    return error("E0469", span, "the crate exports no macro of this name")


# Macros and attributes


TEXTUAL_SCOPE = "this `macro_rules!` is in scope only below itself, to the end of its module"


def macro_not_found(ident: Ident, kind: ExpansionKind) -> Diagnostic:
    return error(None, ident.span, f"cannot find {_MACRO_KINDS[kind]} `{ident.name}` in this scope")


def wrong_macro_kind(
    segments: Sequence[Ident], expected: ExpansionKind, found: ExpansionKind
) -> Diagnostic:
    span = segments[0].span.to(segments[-1].span)
    found_words = f"{_MACRO_KINDS[found]} `{_spelled(segments)}`"
    return error(None, span, f"expected {_MACRO_KINDS[expected]}, found {found_words}")


def misplaced_attribute_macro(segments: Sequence[Ident]) -> Diagnostic:
    span = segments[0].span.to(segments[-1].span)
    return error(None, span, f"the attribute macro `{_spelled(segments)}` only applies to items")


def undetermined_macro(ident: Ident) -> Diagnostic:
    diagnostic = error(None, ident.span, f"cannot determine which macro `{ident.name}` is")
    return diagnostic.note("its meaning depends on imports that depend on this call")


def recursion_limit(span: Span, macro: str, limit: int) -> Diagnostic:
    diagnostic = error(None, span, f"recursion limit reached while expanding `{macro}!`")
    larger = max(2, limit * 2)
    return diagnostic.help(f'raise it with `#![recursion_limit = "{larger}"]` at the crate\'s root')


def unremovable_expression(span: Span) -> Diagnostic:
    return error(None, span, "`cfg` cannot remove an expression in this position")


def features_on_stable(span: Span) -> Diagnostic:
    return error("E0554", span, "`#![feature]` may not be used on the stable release channel")


def unknown_feature(entry: MetaItem) -> Diagnostic:
    return error("E0635", entry.span, f"there is no feature named `{entry.name}`")


def removed_feature(entry: MetaItem) -> Diagnostic:
    return error("E0557", entry.span, f"the feature `{entry.name}` has been removed")


def repeated_feature(entry: MetaItem) -> Diagnostic:
    return error("E0636", entry.span, f"the feature `{entry.name}` is enabled already")


def feature_enabled(entry: MetaItem) -> Diagnostic:
    return warning("unstable_features", entry.span, "this enables an unstable feature")


def doubtful_feature(entry: MetaItem, standing: Standing) -> Diagnostic:
    lint, reason = {
        Standing.STABLE: ("stable_features", "is stable, and needs no attribute"),
        Standing.INCOMPLETE: ("incomplete_features", "is incomplete, and may be unsound"),
        Standing.INTERNAL: ("internal_features", "is meant only for the compiler and its library"),
    }[standing]
    return warning(lint, entry.span, f"the feature `{entry.name}` {reason}")


def malformed_feature(span: Span) -> Diagnostic:
    return error("E0565", span, "a feature is named by one word")


def unstable(span: Span, feature: str, what: str) -> Diagnostic:
    diagnostic = error("E0658", span, f"{what} is experimental")
    return diagnostic.note(f"it needs the unstable feature `{feature}`")


def unstable_item(ident: Ident, feature: str) -> Diagnostic:
    message = f"`{ident.name}` is part of the unstable library feature `{feature}`"
    return error("E0658", ident.span, message)


def attribute_value_not_literal(span: Span) -> Diagnostic:
    return error(None, span, "an attribute's value must be a literal")


def imported_attribute(ident: Ident) -> Diagnostic:
    return error(None, ident.span, "a built-in or tool attribute cannot be used through an import")


def macro_use_arguments(span: Span) -> Diagnostic:
    return error(None, span, "on a module, `#[macro_use]` takes no list")


def non_ascii_crate(name: Ident) -> Diagnostic:
    return error(None, name.span, f"a crate's name must be ASCII, and `{name.name}` is not")


def private_procedural_macro(span: Span, attribute: str) -> Diagnostic:
    return error(None, span, f"a function with `#[{attribute}]` must be `pub`")


def malformed_derive_declaration(span: Span) -> Diagnostic:
    diagnostic = error(None, span, "malformed `proc_macro_derive` attribute")
    return diagnostic.help("write `#[proc_macro_derive(Name)]`, or add `attributes(helper, ...)`")


def ambiguous_helper(name: Ident, derive: Span) -> Diagnostic:
    message = f"`{name.name}` is ambiguous"
    diagnostic = error("E0659", name.span, message, "ambiguous name")
    return diagnostic.note("it names an attribute macro, and a helper of this derive", derive)


def early_derive_helper(span: Span, name: str) -> Diagnostic:
    message = f"`{name}` is not an attribute here: a derive's helper must come after the `derive`"
    return warning("legacy_derive_helpers", span, message)


def reserved_attribute(span: Span) -> Diagnostic:
    return error(None, span, "attributes whose names start with `rustc` are the compiler's own")


def reserved_macro_name(span: Span, name: str) -> Diagnostic:
    return error(None, span, f"no attribute macro may be named `{name}`")


def macro_out_of_scope(ident: Ident) -> Diagnostic:
    message = f"the macro `{ident.name}` is not in scope for the attributes of its own module"
    return error("out_of_scope_macro_calls", ident.span, message).help("import it with `use`")


def expanded_export_by_path(ident: Ident, binding: Binding) -> Diagnostic:
    lint = "macro_expanded_macro_exports_accessed_by_absolute_paths"
    message = f"a macro defines and exports `{ident.name}`, so its own crate cannot name it by path"
    return error(lint, ident.span, message).note("it is defined here", binding.span)


def ambiguous_panic(ident: Ident) -> Diagnostic:
    message = f"`{ident.name}!` could be core's or std's: one is imported, and one in the prelude"
    return warning("ambiguous_panic_imports", ident.span, message)


def lost_on_macro_call(attribute: Attribute) -> Diagnostic:
    if attribute.name == "doc" and attribute.args and attribute.args[0].text != "(":
        found = warning("unused_doc_comments", attribute.span, "a macro call cannot be documented")
        return found.help("have the macro put the comment on the item that it writes")
    message = f"`#[{attribute.name}]` has no effect on a macro call, nor on what that expands to"
    return warning("unused_attributes", attribute.span, message)


def within_unsafe(diagnostic: Diagnostic, attribute: Attribute) -> Diagnostic:
    """Adds the fix for an attribute that lacks its `unsafe(..)`."""
    name = attribute.name_span
    last = attribute.args[-1].span if attribute.args else name
    edits = [(name.start(), "unsafe("), (last.end(), ")")]
    return diagnostic.fix_all("write it inside `unsafe(..)`", edits)
