"""The diagnostics of type privacy."""

from limonite.base.diagnostics import Diagnostic, error
from limonite.base.ids import DefId
from limonite.base.span import Span
from limonite.resolve.names import describe
from limonite.ty.types import Ty
from limonite.typeck.wording import listed


def private_in_public(span: Span, private: DefId, declared: Span) -> Diagnostic:
    message = f"the private {describe(private)} `{private.name}` is in a public interface"
    found = error("E0446", span, message, "more visible than what it names")
    return found.label(declared, f"`{private.name}` is declared here")


def private_type(span: Span, private: DefId) -> Diagnostic:
    message = f"the {describe(private)} `{private.name}` is private"
    return error(None, span, message, "its type mentions that")


def private_fields(span: Span, names: list[str], ty: Ty) -> Diagnostic:
    noun, verb = ("field", "is") if len(names) == 1 else ("fields", "are")
    return error("E0451", span, f"the {noun} {listed(names)} of `{ty}` {verb} private")
