"""The errors of conditional compilation, module files and macro calls in general."""

from limonite.base.diagnostics import Diagnostic, error, warning
from limonite.base.span import Expansion, Ident, Span
from limonite.syntax import ast
from limonite.syntax.errors import describe
from limonite.syntax.tokens import TokenTree


def malformed(attribute: ast.Attribute, usage: str, code: str | None = None) -> Diagnostic:
    message = f"malformed `{attribute.name}` attribute"
    return error(code, attribute.span, message).help(f"write it as `{usage}`")


def without_list(attribute: ast.Attribute, usage: str) -> Diagnostic:
    """Wrong delimiters are a syntax error, which has no code."""
    is_delimited = bool(attribute.args) and attribute.args[0].text in ("[", "{")
    return malformed(attribute, usage, None if is_delimited else "E0539")


def not_one_predicate(attribute: ast.Attribute) -> Diagnostic:
    return malformed(attribute, "#[cfg(predicate)]", "E0805")


def bad_predicate(span: Span, is_meta_item: bool = False) -> Diagnostic:
    """`is_meta_item` says that it parses, though not as a predicate."""
    code = "E0539" if is_meta_item else None
    forms = '`name`, `name = "value"`, `all(..)`, `any(..)`, `not(..)`, `true` or `false`'
    return error(code, span, "malformed `cfg` predicate").help(f"a predicate is {forms}")


def cfg_value(span: Span, is_literal: bool) -> Diagnostic:
    return error("E0539" if is_literal else None, span, "a `cfg` value must be a string literal")


def unknown_predicate(span: Span, name: str) -> Diagnostic:
    return error("E0537", span, f"`{name}(..)` is not a `cfg` predicate")


def not_takes_one(span: Span) -> Diagnostic:
    return error("E0805", span, "`not` takes exactly one predicate")


def unreadable(span: Span | None, path: str, cause: Exception) -> Diagnostic:
    if isinstance(cause, UnicodeDecodeError):
        return error(None, span, f"`{path}` is not valid UTF-8 at byte {cause.start}")
    reason = cause.strerror if isinstance(cause, OSError) else str(cause)
    return error(None, span, f"cannot read `{path}`: {reason}")


def circular_modules(span: Span, path: str) -> Diagnostic:
    return error(None, span, f"circular modules: `{path}` contains itself")


def module_in_block(span: Span) -> Diagnostic:
    return error(None, span, "a module in a block needs a body, or a `#[path]` for its file")


def non_ascii_module(name: Ident) -> Diagnostic:
    message = f"the module `{name.name}` has a non-ASCII name, so its file needs a `#[path]`"
    return error("E0754", name.span, message)


def two_module_files(span: Span, name: str, flat: str, nested: str) -> Diagnostic:
    message = f"the module `{name}` has two files: `{flat}` and `{nested}`"
    return error("E0761", span, message).help("delete or rename one of them")


def no_module_file(span: Span, name: str, flat: str, nested: str) -> Diagnostic:
    message = f"file not found for module `{name}`"
    return error("E0583", span, message).help(f"create `{flat}` or `{nested}`")


def empty_expansion(span: Span, position: str) -> Diagnostic:
    return error(None, span, f"this call stands in {position} position, but expands to nothing")


def leftover_tokens(first: TokenTree, expansion: Expansion, position: str) -> Diagnostic:
    message = f"`{expansion.name}!` leaves {describe(first)} over, after one whole {position}"
    return error(None, first.span, message).label(expansion.call_site, "in this call")


def wrong_position(expansion: Expansion, position: str) -> Diagnostic:
    return error(None, expansion.call_site, f"`{expansion.name}!` cannot be in {position} position")


def not_for_members(span: Span, name: str) -> Diagnostic:
    return error(None, span, f"`#[{name}]` cannot be used in a trait, an impl or an `extern` block")


def conditional_crate_attribute(attribute: ast.Attribute) -> Diagnostic:
    diagnostic = error(None, attribute.span, f"`{attribute.name}` cannot be inside `cfg_attr`")
    return diagnostic.help(f"pass `--{attribute.name.replace('_', '-')}` to the compiler instead")


def derive_target(span: Span, target: Span) -> Diagnostic:
    message = "`derive` applies only to structs, enums and unions"
    return error("E0774", span, message).label(target, "this is none of them")


def derive_literal(span: Span) -> Diagnostic:
    return error("E0777", span, "expected a trait's name in `derive`, found a literal")


def derive_arguments(span: Span) -> Diagnostic:
    return error(None, span, "`derive` takes plain paths, with no arguments or values")


def macro_panicked(expansion: Expansion, message: str) -> Diagnostic:
    diagnostic = error(
        None, expansion.call_site, f"the procedural macro `{expansion.name}` panicked"
    )
    return diagnostic.help(f"message: {message}") if message else diagnostic


def macro_died(expansion: Expansion, how: str) -> Diagnostic:
    message = f"the procedural macro `{expansion.name}` ended its process, with {how}"
    return error(None, expansion.call_site, message)


def macro_not_built(span: Span, crate: str) -> Diagnostic:
    diagnostic = error(None, span, f"the macros of `{crate}` were only checked, and cannot be run")
    return diagnostic.help(f"compile `{crate}` with `--emit=link`")


def bad_test(span: Span, reason: str) -> Diagnostic:
    return error(None, span, f"a test function {reason}")


def semicolon_in_expression(semicolon: Span, expansion: Expansion) -> Diagnostic:
    message = f"`{expansion.name}!` is used as an expression, but its output ends with `;`"
    found = warning("semicolon_in_expressions_from_macros", semicolon, message)
    return found.help("remove this `;`, or make the call a statement")


def repeated_attribute(attribute: ast.Attribute) -> Diagnostic:
    message = f"`#[{attribute.name}]` is given more than once"
    return warning("duplicate_macro_attributes", attribute.span, message)


def unreachable_predicate(span: Span) -> Diagnostic:
    message = "this branch is never chosen, as an earlier one always is"
    return warning("unreachable_cfg_select_predicates", span, message)


def empty_cfg_attr(attribute: ast.Attribute) -> Diagnostic:
    return warning("unused_attributes", attribute.span, "this `#[cfg_attr]` lists no attribute")
