"""The errors of the built-in derives."""

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.span import Span


def not_for_unions(span: Span, trait: str) -> Diagnostic:
    return error(None, span, f"`{trait}` cannot be derived for a union")


def no_default_variant(span: Span) -> Diagnostic:
    message = "deriving `Default` for an enum needs a default variant"
    return error("E0665", span, message).help("put `#[default]` on a unit variant")


def several_defaults(span: Span, variants: list[Span]) -> Diagnostic:
    diagnostic = error(None, span, "only one variant can be the default")
    for variant in variants:
        diagnostic.label(variant, "marked `#[default]`")
    return diagnostic


def misplaced_default(span: Span) -> Diagnostic:
    return error(None, span, "`#[default]` applies only to unit variants")


def open_default(span: Span) -> Diagnostic:
    return error(None, span, "the default variant cannot be `#[non_exhaustive]`")


def malformed_default(span: Span) -> Diagnostic:
    return error(None, span, "write `#[default]` once, with no arguments")
